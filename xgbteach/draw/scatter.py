"""An example's rows as points, in the regions that a tree's splits cut out."""

import json
from collections.abc import Callable, Iterable
from itertools import product
from typing import Any

import numpy as np
from markupsafe import Markup

from ..core.example import Example
from ..core.nodes import Node
from ..core.trace import Tree
from .colours import tint
from .dots import label_key, label_styles, spread
from .markup import classes, html, tag, together
from .node_words import pick_of
from .plots import Plot, feature_title
from .regions import Regions
from .rows import holders
from .scale import Scale
from .text import cells, count, magnitude, shortened, width


def scatter(tree: Tree, axes: tuple[int, int]) -> Markup:
    picture = Scatter(tree, axes)
    picture.add_all_regions()
    picture.add_points(range(len(tree.example)))
    return picture.svg()


def draggable_scatter(tree: Tree, axes: tuple[int, int], unedited: Example) -> Markup:
    picture = Scatter(tree, axes, unedited)
    picture.add_all_regions()
    picture.add_points(range(len(tree.example)), draggable=True)
    across = _moves(axes[0], picture.across, picture.plot.x)
    up = _moves(axes[1], picture.up, picture.plot.y)
    return picture.svg(role="group", data_axes=json.dumps([across, up]))


class Scatter:
    """A plot of the columns `axes`. Its scales stay those of the `unedited` rows, if they can."""

    def __init__(self, tree: Tree, axes: tuple[int, int], unedited: Example | None = None) -> None:
        self.tree, self.axes = tree, axes
        now, before = tree.example.all_columns, (unedited or tree.example).all_columns
        self.across, self.up = (Scale.of(now[place], before[place]) for place in axes)
        self.plot = _empty_plot(tree.example, axes, self.across, self.up)
        self.cuts = 0

    def add_all_regions(self) -> None:
        self.add_regions(self.tree.root, self.tree.root.splits(), shaded=True)

    def add_regions(
        self, top: Node, made: Iterable[Node], shaded: bool = False, lit: int | None = None
    ) -> None:
        """Those of the splits `made`, from `top` down. Shade marks where every leaf is above 0."""
        regions = Regions(top, [split.id for split in made], self.axes, self.across, self.up)
        for region in regions.undivided:
            kind = "xt-region"
            if shaded and all(leaf.value > 0 for leaf in region.node.leaves()):
                kind += " xt-up"
            if lit in region.path:
                kind += " xt-marked"
            for xs, ys in product(region.across, region.up):
                self.plot.box(xs, ys, kind, data_lit=" ".join(map(pick_of, region.path)))
        for border in regions.borders:
            self.plot.line(border.xs, border.ys, style=tint(border.feature))
        self.cuts += len(regions.borders)

    def add_points(
        self, rows: Iterable[int], ringed: int | None = None, draggable: bool = False
    ) -> None:
        xs, ys = self.across.positions(), self.up.positions()
        pixels = list(spread(self.plot, xs, ys))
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
                **(_handle(name, xs[row], ys[row]) if draggable else {}),
            )
            self.plot.marks.append(point)

    def svg(self, **more: Any) -> Markup:
        names = f"{self.across.column.name} and {self.up.column.name}"
        return self.plot.svg(f"The rows plotted by {names}, with {count(self.cuts, 'cut')}", **more)


def _empty_plot(example: Example, axes: tuple[int, int], across: Scale, up: Scale) -> Plot:
    below = feature_title(axes[0], across.column.name, 14)
    if up.column is example.label:
        above = together(shortened(example.target, 15))
    else:
        key = label_key(example)
        name = feature_title(axes[1], up.column.name, max(4, 14 - width(key)))
        above = name + tag("tspan", key, class_="xt-small", x=203, text_anchor="end")
    return Plot(
        across.span,
        up.span,
        width=205,
        height=262,
        title=above,
        across=below,
        xticks=across.ticks(3),
        yticks=up.ticks(),
    )


def _handle(name: str, x: float, y: float) -> dict[str, object]:
    return {
        "role": "button",
        "tabindex": 0,
        "data_drag": json.dumps([x, y]),
        "aria_label": f"{name}. Move it with the arrow keys.",
    }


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
