"""Draws the picture that opens lesson 1, and puts it in the notebook: python docs/pictures.py"""

import io
from base64 import b64encode
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat

import xgbteach as xt
from xgbteach.draw.colours import colour
from xgbteach.draw.text import num

LESSON = Path(__file__).parents[1] / "notebooks" / "01_five_importances.ipynb"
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
    figure.savefig(png := io.BytesIO(), format="png")
    return png.getvalue()


if __name__ == "__main__":
    notebook = nbformat.read(LESSON, as_version=4)
    picture = {"image/png": b64encode(two_answers()).decode()}
    notebook.cells[0].attachments = {"two-answers.png": picture}
    nbformat.write(notebook, LESSON)
