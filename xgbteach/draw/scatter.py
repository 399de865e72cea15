"""An example's rows as points, in the regions that a tree's splits cut out."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, product
from math import cos, sin, sqrt
from typing import Any

import numpy as np
from markupsafe import Markup

from ..core.example import Example
from ..core.nodes import Node
from ..core.trace import Tree
from .colours import tint
from .markup import classes, html, isolated, tag, together
from .node_words import pick_of
from .plots import Plot, Span, feature_title
from .rows import holders
from .scale import Scale
from .text import cells, count, magnitude, shortened, width

Size = tuple[int, int]  # in pixels


def scatter(tree: Tree, axes: tuple[int, int], size: Size, unedited: Example | None) -> Markup:
    """The whole tree's regions. Given the `unedited` rows, the points can be dragged."""
    picture = Scatter(tree, axes, size, unedited)
    picture.add_regions(tree.root, tree.root.splits(), shaded=True)
    picture.add_points(range(len(tree.example)), draggable=unedited is not None)
    if unedited is None:
        return picture.svg()
    across = _moves(axes[0], picture.across, picture.plot.x, unedited)
    up = _moves(axes[1], picture.up, picture.plot.y, unedited)
    return picture.svg(role="group", data_axes=json.dumps([across, up]))


class Scatter:
    """A plot of the columns `axes`. Its scales stay those of the `unedited` rows, if they can."""

    def __init__(
        self,
        tree: Tree,
        axes: tuple[int, int],
        size: Size = (205, 262),
        unedited: Example | None = None,
    ) -> None:
        self.tree, self.axes = tree, axes
        now, before = tree.example.all_columns, (unedited or tree.example).all_columns
        self.across, self.up = (Scale(now[place], before[place]) for place in axes)
        self.plot = _empty_plot(tree.example, axes, self.across, self.up, size)
        self.cuts = 0

    def add_regions(
        self, top: Node, made: Iterable[Node], shaded: bool = False, lit: int | None = None
    ) -> None:
        """Those of the splits `made`, from `top` down. Shade marks where every leaf is above 0."""
        cutting = {split.id for split in made if split.feature in self.axes}

        def divide(node: Node, path: list[int], xs: list[Span], ys: list[Span]) -> None:
            """`xs` and `ys` are the strips along each axis that the node covers."""
            if node.id not in cutting:
                is_up = shaded and all(leaf.value > 0 for leaf in node.leaves())
                kind = "xt-region" + " xt-up" * is_up + " xt-marked" * (lit in path)
                for box in product(xs, ys):
                    self.plot.box(*box, kind, data_lit=" ".join(map(pick_of, path)))
                return
            is_across = node.feature == self.axes[0]
            left, right = self.across.cut(xs, node) if is_across else self.up.cut(ys, node)
            for child, half in zip(node.children, (left, right)):
                divide(child, [*path, child.id], *((half, ys) if is_across else (xs, half)))
            meeting = [(at, at) for at in sorted(set(chain(*left)) & set(chain(*right)))]
            for border in product(meeting, ys) if is_across else product(xs, meeting):
                self.plot.line(*border, style=tint(node.feature))
                self.cuts += 1

        # As one group, so that the points after it keep their places in the page, and the focus.
        with self.plot.answer(keys=None):
            divide(top, [top.id], self.across.strips(), self.up.strips())

    def add_points(
        self, rows: Iterable[int], ringed: int | None = None, draggable: bool = False
    ) -> None:
        pixels = list(spread(self.plot, self.across.positions(), self.up.positions()))
        styles, picks = label_styles(self.tree.example), holders(self.tree)
        for row in rows:
            values = (f"{s.column.name} {cells(s.column)[row]}" for s in (self.across, self.up))
            name = f"Row {row}: {', '.join(values)}"
            x, y = pixels[row]
            point = tag(
                "g",
                tag("title", name),
                html('<circle class="xt-grip" r="9"/><circle class="xt-dot" r="4.5"/>'),
                class_=classes("xt-point", "xt-ringed" if row == ringed else None),
                style=styles[row],
                transform=f"translate({x:.1f} {y:.1f})",
                data_row=row,
                data_lit=picks[row],
                **(_handle(name) if draggable else {}),
            )
            self.plot.marks.append(point)

    def svg(self, **more: Any) -> Markup:
        names = f"{self.across.column.name} and {self.up.column.name}"
        return self.plot.svg(f"The rows plotted by {names}, with {count(self.cuts, 'cut')}", **more)


def _empty_plot(
    example: Example, axes: tuple[int, int], across: Scale, up: Scale, size: Size
) -> Plot:
    w, h = size
    ems = (w - 16) / 13
    above = feature_title(axes[1], up.column.name, ems)
    if up.column is example.label:
        above = together(shortened(example.target, ems))
    each_word = (w - 40) / 12.5 / len(across.strips())
    xticks, yticks = across.ticks(w // 70, max(4.5, each_word)), up.ticks(ems=ems / 3)
    plot = Plot(across.span, up.span, width=w, height=h, title=above, xticks=xticks, yticks=yticks)

    plot.bottom = h - 48  # for the ticks, the name and the key, on a line each
    below = feature_title(axes[0], across.column.name, ems)
    plot.marks.append(tag("text", below, x=w - plot.right, y=h - 19, text_anchor="end"))
    plot.marks.append(tag("text", label_key(example, ems), class_="xt-small", x=1, y=h - 4))
    return plot


def _handle(name: str) -> dict[str, object]:
    spoken = f"{name}. Move it with the arrow keys."
    return {"role": "button", "tabindex": 0, "data_drag": True, "aria_label": spoken}


def _moves(
    column: int, scale: Scale, pixel: Callable[[float], float], unedited: Example
) -> dict[str, object]:
    """What the browser needs to turn a place on this axis into a value of its column."""
    start, (low, high) = unedited.all_columns[column], scale.known
    if scale.column.words or start.is_zero_or_one:
        low, high, step = 0, max(1, len(scale.column.words) - 1), 1.0
    else:
        step = 10.0 ** magnitude((high - low) / 50)
        if (np.nan_to_num(start.values) % 1 == 0).all():  # whole numbers stay whole
            step = max(step, 1.0)
    return {
        "column": column,
        "values": [low, high],
        "pixels": [pixel(low), pixel(high)],
        "step": step,
        "blankBelow": scale.blank and scale.blank[1],
        "unedited": [None if np.isnan(value) else value for value in start.values.tolist()],
    }


def label_styles(example: Example) -> list[str]:
    """How full each row's dot is: empty for the lowest label, and full for the highest."""
    low, high = example.label.ends
    return [f"--full:{100 * (y - low) / (high - low or 1):.0f}%" for y in example.y.tolist()]


def label_key(example: Example, ems: float = 16) -> str:
    """What an empty and a full dot mean, in about `ems`."""
    low, high = example.label.words or ("0", "1")
    if not example.label.is_zero_or_one:
        low, high = "low", "high"
    low, high = (isolated(shortened(word, ems / 4.5)) for word in (low, high))
    dots = f"○ {low}\u2002● {high}"
    return f"{isolated(shortened(example.target, ems - width(dots) - 1))}: {dots}"


def spread(plot: Plot, xs: list[float], ys: list[float]) -> Iterator[tuple[float, float]]:
    """The points' pixels. Those that would hide each other move a little, in a spiral."""
    taken: Counter[tuple[int, int]] = Counter()
    for x, y in zip(map(plot.x, xs), map(plot.y, ys)):
        earlier = taken[round(x / 4), round(y / 4)]
        taken[round(x / 4), round(y / 4)] += 1
        radius, angle = 7 * sqrt(earlier), 2.4 * earlier
        yield round(x + radius * cos(angle), 1), round(y + radius * sin(angle), 1)
