"""An example's rows as points, in the regions that a tree's splits cut out."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from itertools import chain, product

import numpy as np
from markupsafe import Markup

from ..core.example import Example
from ..core.nodes import Node
from ..core.trace import Tree
from .colours import tint
from .dots import label_key, label_styles, spread
from .markup import html, tag, together
from .plots import Plot, Span, feature_title
from .rows import holders
from .scale import Scale
from .text import cells, count, magnitude, shortened, width

Region = dict[int, list[Span]]  # for the column across, then the one up: the strips that it covers


def scatter(
    tree: Tree,
    axes: tuple[int, int] = (0, 1),
    made: Collection[int] | None = None,
    lit: int | None = None,
    unedited: Example | None = None,
) -> Markup:
    """The rows by the columns `axes`, cut by the splits `made` (all, unless given).

    A single feature is plotted against the label. With the `unedited` rows, points can be dragged.
    """
    example, original = tree.example, unedited or tree.example
    scales = [Scale.of(example.all_columns[i], original.all_columns[i]) for i in axes]
    plot = _empty_plot(example, axes, *scales)

    regions = _Regions(plot, dict(zip(axes, scales)), made, lit)
    regions.divide(tree.root, {axis: scale.strips() for axis, scale in zip(axes, scales)}, [])
    for xs, ys, feature in regions.cuts:
        plot.line(xs, ys, style=tint(feature))
    _add_points(plot, tree, scales, draggable=unedited is not None)

    names = " and ".join(scale.column.name for scale in scales)
    alt = f"The rows plotted by {names}, with {count(len(regions.cuts), 'cut')}"
    if unedited is None:
        return plot.svg(alt)
    moves = [_moves(axes[0], scales[0], plot.x), _moves(axes[1], scales[1], plot.y)]
    return plot.svg(alt, "group", data_axes=json.dumps(moves))


@dataclass
class _Regions:
    """Follows a tree down, paints the regions that it ends in, and collects the cuts between."""

    plot: Plot
    scales: dict[int, Scale]
    made: Collection[int] | None
    lit: int | None
    cuts: list[tuple[Span, Span, int]] = field(default_factory=list)

    def divide(self, node: Node, region: Region, above: list[int]) -> None:
        path, feature = [*above, node.id], node.feature
        is_made = self.made is None or node.id in self.made
        if feature not in self.scales or not is_made:
            self._paint(node, region, path)
            return
        left, right = self.scales[feature].cut(region[feature], node)
        borders = sorted(set(chain(*left)) & set(chain(*right)))
        lines = region | {feature: [(border, border) for border in borders]}  # strips of no width
        self.cuts += [(xs, ys, feature) for xs, ys in product(*lines.values())]
        for child, strips in zip(node.children, (left, right)):
            self.divide(child, region | {feature: strips}, path)

    def _paint(self, node: Node, region: Region, path: list[int]) -> None:
        kind = "xt-region"
        if self.made is None and all(leaf.value > 0 for leaf in node.leaves()):
            kind += " xt-up"
        if self.lit in path:
            kind += " xt-marked"
        for xs, ys in product(*region.values()):
            self.plot.box(xs, ys, kind, data_lit=" ".join(f"n{at}" for at in path))


def _empty_plot(example: Example, axes: tuple[int, int], across: Scale, up: Scale) -> Plot:
    below = feature_title(axes[0], across.column.name, 14)
    if up.column is example.label:
        above = together(shortened(example.target, 15))
    else:
        key = label_key(example)
        name = feature_title(axes[1], up.column.name, max(4, 14 - width(key)))
        above = name + tag("tspan", key, class_="xt-small", x=203, text_anchor="end")
    return Plot(across.span, up.span, 205, 262, above, below, across.ticks(3), up.ticks())


def _add_points(plot: Plot, tree: Tree, scales: list[Scale], draggable: bool) -> None:
    across, up = (scale.positions() for scale in scales)
    styles, picks = label_styles(tree.example), holders(tree)
    for row, (x, y) in enumerate(spread(plot, across, up)):
        place = ", ".join(f"{s.column.name} {cells(s.column)[row]}" for s in scales)
        handle = {}
        if draggable:
            handle = {
                "role": "button",
                "tabindex": 0,
                "data_drag": json.dumps([across[row], up[row]]),
                "aria_label": f"Row {row}: {place}. Move it with the arrow keys.",
            }
        plot.marks.append(
            tag(
                "g",
                tag("title", f"Row {row}: {place}"),
                html('<circle class="xt-grip" r="9"/><circle class="xt-dot" r="4.5"/>'),
                class_="xt-point",
                style=styles[row],
                transform=f"translate({x:.1f} {y:.1f})",
                data_row=row,
                data_lit=picks[row],
                **handle,
            )
        )


def _moves(column: int, scale: Scale, pixel: Callable[[float], float]) -> dict[str, object]:
    """What the browser needs to turn a place on this axis into a value of its column."""
    low, high = scale.known
    if scale.column.words or scale.column.is_zero_or_one:
        low, high, step = 0, max(1, len(scale.column.words) - 1), 1.0
    else:
        step = 10.0 ** magnitude((high - low) / 50)
        if (np.nan_to_num(scale.column.values) % 1 == 0).all():  # whole numbers stay whole
            step = max(step, 1.0)
    return {
        "column": column,
        "values": [low, high],
        "pixels": [pixel(low), pixel(high)],
        "step": step,
    }
