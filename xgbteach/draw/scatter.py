"""An example's rows as points, in the regions that a tree's splits cut out."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import chain, product
from math import cos, sin, sqrt

import numpy as np
from markupsafe import Markup

from ..core.columns import Column
from ..core.example import Example
from ..core.nodes import Node
from ..core.trace import Tree
from .markup import html, tag, together
from .plots import Plot, Span, Ticks, feature_title, padded, ticks
from .rows import holders
from .text import cells, count, shortened, tint, width


@dataclass
class Scale:
    """A column along an axis. Words get a strip each, and so do blanks, below the rest."""

    column: Column
    known: Span
    blank: Span | None

    @classmethod
    def of(cls, column: Column, unedited: Column | None = None) -> "Scale":
        """The scale stays that of the `unedited` column while it holds every value."""
        if column.words:
            low, high = -0.5, len(column.words) - 0.5
        else:
            low, high = padded((unedited or column).values)
            if ((column.values < low) | (column.values > high)).any():
                low, high = padded([low, high, *column.values])
        if not np.isnan((unedited or column).values).any():
            return cls(column, (low, high), None)
        return cls(column, (low, high), (low - (high - low) / 4, low))

    @property
    def span(self) -> Span:
        return (self.blank or self.known)[0], self.known[1]

    def strips(self) -> list[Span]:
        found = [(code - 0.5, code + 0.5) for code in range(len(self.column.words))] or [self.known]
        return [self.blank, *found] if self.blank else found

    def positions(self) -> list[float]:
        return np.nan_to_num(self.column.values, nan=np.mean(self.blank or 0)).tolist()

    def ticks(self, most: int = 4) -> Ticks:
        found = {float(np.mean(self.blank)): "blank"} if self.blank else {}
        if self.column.words:
            return found | {code: shortened(w, 4.5) for code, w in enumerate(self.column.words)}
        if self.column.is_zero_or_one:
            return {0: "0", 1: "1"}
        return found | dict(ticks(self.known, most))

    def cut(self, strips: list[Span], node: Node) -> tuple[list[Span], list[Span]]:
        """The parts of `strips` that a split on this column sends left, and right."""
        left: list[Span] = []
        right: list[Span] = []
        for low, high in strips:
            if (low, high) == self.blank:
                (left if node.blanks_left else right).append((low, high))
            elif node.parts_blanks:
                (right if node.blanks_left else left).append((low, high))
            elif node.categories is not None:
                listed = self.column.words[round(low + 0.5)] in node.categories
                (left if listed == node.listed_left else right).append((low, high))
            else:
                middle = min(max(node.value, low), high)
                left.append((low, middle))
                right.append((middle, high))
        return left, right


def label_styles(example: Example) -> list[str]:
    """How full each row's dot is: empty for the lowest label, and full for the highest."""
    low, high = (0, 1) if example.label.is_zero_or_one else (example.y.min(), example.y.max())
    return [f"--full:{100 * (y - low) / (high - low or 1):.0f}%" for y in example.y.tolist()]


def label_key(example: Example) -> str:
    """What an empty and a full dot mean."""
    target = shortened(example.target, 5)
    if not example.label.is_zero_or_one:
        return f"{target}: ○ low ● high"
    no, yes = [shortened(word, 4) for word in example.label.words] or ["0", "1"]
    return f"{target}: ○ {no}\u2002● {yes}"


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
    scales = [
        Scale.of([*example.columns, example.label][i], [*original.columns, original.label][i])
        for i in axes
    ]
    plot = _empty_plot(example, axes, *scales)

    cuts: list[tuple[Span, Span, int]] = []

    def divide(node: Node, region: list[list[Span]], path: list[int]) -> None:
        """`region` holds the strips along each axis that `node` covers."""
        path = [*path, node.id]
        if node.feature in axes and (made is None or node.id in made):
            axis = axes.index(node.feature)
            left, right = scales[axis].cut(region[axis], node)
            borders = set(chain(*left)) & set(chain(*right))
            for border, length in product(sorted(borders), region[1 - axis]):
                ends = ((border, border), length) if axis == 0 else (length, (border, border))
                cuts.append((*ends, node.feature))
            for child, strips in zip(node.children, (left, right)):
                divide(child, [strips, region[1]] if axis == 0 else [region[0], strips], path)
            return
        kind = "xt-region"
        if made is None and all(leaf.value > 0 for leaf in node.leaves()):
            kind += " xt-up"
        if lit in path:
            kind += " xt-marked"
        for xs, ys in product(*region):
            plot.box(xs, ys, kind, data_lit=" ".join(f"n{at}" for at in path))

    divide(tree.root, [scale.strips() for scale in scales], [])
    for xs, ys, feature in cuts:
        plot.line(xs, ys, style=tint(feature))
    _add_points(plot, tree, scales, draggable=unedited is not None)

    names = " and ".join(scale.column.name for scale in scales)
    alt = f"The rows plotted by {names}, with {count(len(cuts), 'cut')}"
    if unedited is None:
        return plot.svg(alt)
    moves = [_moves(axes[0], scales[0], plot.x), _moves(axes[1], scales[1], plot.y)]
    return plot.svg(alt, "group", data_axes=json.dumps(moves))


def _empty_plot(example: Example, axes: tuple[int, int], across: Scale, up: Scale) -> Plot:
    below = feature_title(axes[0], across.column.name, 14)
    if up.column is example.label:
        above = together(shortened(example.target, 15))
    else:
        key = label_key(example)
        name = feature_title(axes[1], up.column.name, max(4, 14 - width(key)))
        above = name + tag("tspan", key, class_="xt-small", x=203, text_anchor="end")
    return Plot(across.span, up.span, 205, 262, above, below, across.ticks(3), up.ticks())


def spread(plot: Plot, xs: list[float], ys: list[float]) -> Iterator[tuple[float, float]]:
    """The points' pixels. Those that would hide each other move a little, in a spiral."""
    taken: Counter[tuple[int, int]] = Counter()
    for x, y in zip(map(plot.x, xs), map(plot.y, ys)):
        earlier = taken[round(x / 4), round(y / 4)]
        taken[round(x / 4), round(y / 4)] += 1
        radius, angle = 7 * sqrt(earlier), 2.4 * earlier
        yield round(x + radius * cos(angle), 1), round(y + radius * sin(angle), 1)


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
        step = 10.0 ** np.floor(np.log10((high - low) / 50))
        if (np.nan_to_num(scale.column.values) % 1 == 0).all():  # whole numbers stay whole
            step = max(step, 1.0)
    return {
        "column": column,
        "values": [low, high],
        "pixels": [pixel(low), pixel(high)],
        "step": step,
    }
