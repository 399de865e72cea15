"""The tree and the importances for matplotlib, where a picture goes into a report or a slide."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import BoxStyle, FancyBboxPatch

from ..core.metrics import METRICS
from ..models.features import FeatureGroups, Groups
from ..models.forest import category_labels
from ..models.load import ModelLike, as_booster, read_round
from ..models.nodes import subtree
from ..models.scores import importance
from .colours import distinct
from .layout import FONT, Box, branches, extent, lay_out
from .node_words import in_full
from .text import Notation, shortened, width

DPI = 130
ACROSS = 10  # the most leaves and folded branches that stay readable side by side
BARS = 30
GREY = "0.55"


def plot_tree(
    model: ModelLike,
    tree: int = 0,
    ax: Axes | None = None,
    levels: int | None = None,
    *,
    X: Any = None,
) -> Axes:
    """Draw one tree. Below `levels` it is folded; by default as many levels show as can be read.

    Given a Pipeline's raw table `X`, the splits read in its words and units.
    """
    forest, place = read_round(model, tree)
    features, labels = FeatureGroups(forest, X), category_labels(as_booster(model))
    root = subtree(forest, features, labels, int(forest.starts[place]))
    if levels is None:
        depths = sorted(node.depth for node in root.splits())
        levels = depths[ACROSS - 1] if len(depths) >= ACROSS else None
    boxes = lay_out(root, levels, in_full, blanks=features.with_blanks(range(len(forest.names))))
    w, h = (side + 8 for side in extent(boxes))
    if ax is None:
        figure = plt.figure(figsize=(max(w, 120) / 90, (h + 30) / 90), dpi=DPI)
        ax = figure.add_axes((0, 0, 1, h / (h + 30)))
    ax.set(xlim=(-4, w - 4), ylim=(h - 4, -4), aspect="equal")
    ax.set_axis_off()
    title = f"Tree {tree}, top levels" if any(box.folded for box in boxes) else f"Tree {tree}"
    ax.set_title(title, fontsize=11, y=1)
    room = ax.get_window_extent()
    points_per_pixel = min(room.width / w, room.height / h) * 72 / ax.figure.dpi
    _draw_boxes(ax, boxes, size=0.88 * FONT * points_per_pixel)
    return ax


def _draw_boxes(ax: Axes, boxes: list[Box], size: float) -> None:
    style = _as_typed(line for box in boxes for line in box.lines)
    lines = branches(boxes)
    ends = [(line.start, line.end) for line in lines]
    ax.add_collection(LineCollection(ends, color=GREY, linewidth=size / 10), autolim=False)
    for line in lines:
        side = "right" if line.left else "left"
        ax.text(*line.label_at, line.label, ha=side, va="center", size=0.9 * size, **style)

    splits = [box for box in boxes if box.node.children and not box.folded]
    colours = distinct({box.node.feature: box.node.feature for box in splits})
    for box in boxes:
        tint = GREY if box.folded else colours.get(box.node.feature, GREY)
        corner = box.x - box.width / 2, box.y - box.height / 2
        shape = BoxStyle("round", pad=0, rounding_size=4 if box.node.children else 12)
        fill = to_rgba(tint, 0.12)
        ax.add_artist(FancyBboxPatch(corner, box.width, box.height, shape, ec=tint, fc=fill))
        ax.text(box.x, box.y, "\n".join(box.lines), ha="center", va="center", size=size, **style)


def plot_importance(
    model: ModelLike,
    metric: str | None = None,
    ax: Any = None,
    *,
    X: Any = None,
    groups: Groups = None,
) -> Any:
    """Bars for one metric on one Axes or, without `metric`, for all five on five.

    Up to 30 features show, ordered by `metric` or else by total_gain. `X` and `groups`
    are those of `importance`.
    """
    if metric not in (None, *METRICS):
        raise ValueError(f"metric must be one of {', '.join(METRICS)}, not {metric!r}.")
    table = importance(model, X, groups=groups)
    names, scores = table.index, {name: table[name].to_numpy() for name in METRICS}
    metrics = [metric] if metric else list(METRICS)
    order = np.argsort(-scores[metric or "total_gain"], kind="stable")[:BARS].tolist()
    labels = [shortened(names[feature], 18) for feature in order]
    if ax is None:
        ax = _new_panels(labels, len(metrics))
    elif isinstance(ax, Axes) and not metric:  # five panels share the one Axes that was given
        ax.set_axis_off()
        ax = np.array([ax.inset_axes((i / 5, 0, 0.18, 1)) for i in range(5)])
    if np.size(ax) != len(metrics):
        raise ValueError("ax must be one Axes or, without a metric, five.")

    panels = np.ravel(ax)
    colours = list(distinct({feature: feature for feature in order}).values())
    for name, panel in zip(metrics, panels):
        _draw_bars(panel, scores[name][order], scores["weight"][order] > 0, colours)
        panel.set_title(name, loc="left", fontsize=11, y=1)
    panels[0].set_yticks(range(len(order)), labels, **_as_typed(labels))
    if len(names) > BARS:
        title = f"{metrics[0]}\ntop {BARS} of {len(names):,}"
        panels[0].set_title(title, loc="left", fontsize=9, y=1)
    return ax


def _new_panels(labels: list[str], panels: int) -> Any:
    """Sizes are in inches, with room on the left for the longest label."""
    left, tall = 0.25 + 0.14 * max(map(width, labels)), 0.55 + 0.3 * len(labels)
    wide = left + (4 if panels == 1 else 6.5)
    margins = {"left": left / wide, "right": 0.99, "top": 1 - 0.45 / tall, "bottom": 0.1 / tall}
    return plt.subplots(1, panels, figsize=(wide, tall), dpi=DPI, gridspec_kw=margins)[1]


def _draw_bars(panel: Axes, values: np.ndarray, used: np.ndarray, colours: list[str]) -> None:
    panel.barh(range(len(values)), values, color=colours)
    spell = Notation(0, exponents=values.max() >= 1e7).spell
    texts = [spell(value) if is_used else "unused" for value, is_used in zip(values, used)]
    for place, (value, text) in enumerate(zip(values, texts)):
        panel.text(value, place, f" {text}", va="center", size=9)
    room = panel.get_window_extent().width * 72 / panel.figure.dpi
    share = min(0.8, 10 * (max(map(width, texts)) + 0.6) / room)  # what the numbers need
    panel.set(xlim=(0, (values.max() or 1) / (1 - share)), ylim=(len(values) - 0.5, -0.5))
    panel.set(xticks=[], yticks=[])
    panel.spines[["top", "right", "bottom"]].set_visible(False)


def _as_typed(texts: Iterable[str]) -> dict[str, Any]:
    """Text settings that leave `$` alone and borrow the glyphs that the default font lacks."""
    extra = {_font_with(c) for text in texts for c in text if ord(c) > 0x2FF}
    return {"parse_math": False, "family": [*plt.rcParams["font.family"], *sorted(extra)]}


@cache
def _font_with(character: str) -> str:
    fonts = sorted(font_manager.fontManager.ttflist, key=lambda f: f.name != "DejaVu Sans")
    for font in fonts:
        plain = font.weight == 400 and font.style == "normal" and "Last Resort" not in font.name
        if plain and font_manager.get_font(font.fname).get_char_index(ord(character)):
            return font.name
    return "DejaVu Sans"
