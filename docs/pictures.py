"""Draws the pictures in the lessons' prose, and attaches them: python docs/pictures.py"""

import io
from base64 import b64encode
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat

import xgbteach as xt
from xgbteach.draw.colours import colour
from xgbteach.draw.text import num

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
TITLES = {"weight": "By weight: the garden", "total_gain": "By total_gain: the size"}


def two_answers():
    scores = xt.importance(xt.flats().train())
    figure, axes = plt.subplots(1, 2, figsize=(6.4, 1.7), dpi=110, layout="constrained")
    figure.get_layout_engine().set(w_pad=0.12, h_pad=0.1)
    for ax, (metric, title) in zip(axes, TITLES.items()):
        bars = ax.barh(scores.index, scores[metric], color=[colour(i) for i in range(3)])
        ax.bar_label(bars, map(num, scores[metric]), padding=4, fontsize=12)
        ax.set_title(title, loc="left", fontsize=13, fontweight="bold")
        ax.set(xticks=[], xlim=(0, 1.4 * scores[metric].max()), ylim=(2.5, -0.5))
        ax.tick_params(length=0, labelsize=12)
        ax.spines[["top", "right", "bottom"]].set_visible(False)
    return figure


def votes():
    """The new yes votes that a step of 0.01 brings among 10,000, and those that raise p."""
    figure, axes = plt.subplots(1, 3, figsize=(6.4, 2.9), dpi=110, layout="constrained")
    figure.get_layout_engine().set(w_pad=0.12, h_pad=0.08)
    for ax, tenths in zip(axes, [1, 5, 8]):
        places = [(x + 0.5, y + 0.5) for x in range(10) for y in range(tenths)]
        keep = ax.scatter(*zip(*places[: tenths**2]), s=62, color="#b8b8b8")
        extra = ax.scatter(*zip(*places[tenths**2 :]), s=62, color="#d55e00")
        ax.set_title(f"p = {tenths / 10}", fontsize=13, fontweight="bold")
        ax.set_xlabel(f"{10 * tenths} new, {tenths * (10 - tenths)} raise it", fontsize=12)
        ax.set(xlim=(0, 10), ylim=(0, 10), xticks=[], yticks=[], aspect=1)
    words = ["keeps the share of yes", "raises it"]
    figure.legend([keep, extra], words, loc="outside lower center", ncols=2, fontsize=12)
    return figure


def attach(lesson, cell_id, name, figure):
    (path,) = NOTEBOOKS.glob(f"{lesson}_*.ipynb")
    notebook = nbformat.read(path, as_version=4)
    figure.savefig(png := io.BytesIO(), format="png")
    (cell,) = (cell for cell in notebook.cells if cell.id == cell_id)
    cell.attachments = {name: {"image/png": b64encode(png.getvalue()).decode()}}
    nbformat.write(notebook, path)


if __name__ == "__main__":
    attach("01", "title", "two-answers.png", two_answers())
    attach("03", "votes", "votes.png", votes())
