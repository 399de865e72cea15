"""The small SVG plots: rows in the tree's regions, and curves."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from html import escape
from math import ceil, floor

import numpy as np

from ..models.nodes import Node
from ..models.toy import Traced
from .rows import holders
from .text import colour, count, num


@dataclass
class Frame:
    """A plot area: data ranges mapped onto pixels, with room for ticks on the left and below."""

    xs: tuple[float, float]
    ys: tuple[float, float]
    width: int
    height: int
    left: int = 32

    def x(self, value: float) -> float:
        return round(self.left + _share(value, self.xs) * (self.width - self.left - 12), 1)

    def y(self, value: float) -> float:
        return round(self.height - 20 - _share(value, self.ys) * (self.height - 40), 1)

    def label(self, x: float, y: float, text: str, anchor: str = "middle") -> str:
        return f'<text class="xt-small" x="{x}" y="{y}" text-anchor="{anchor}">{text}</text>'

    def line(self, xs: Sequence[float], ys: Sequence[float], tint: str, kind: str = "") -> str:
        points = " ".join(f"{self.x(x)},{self.y(y)}" for x, y in zip(xs, ys))
        return f'<polyline class="xt-line {kind}" style="--c:{tint}" points="{points}"/>'

    def dot(self, x: float, y: float, kind: str, more: str = "") -> str:
        return f'<circle class="xt-dot {kind}" cx="{self.x(x)}" cy="{self.y(y)}" r="4.5" {more}/>'

    def svg(
        self, title: str, alt: str, marks: str, xticks: dict[float, str], yticks: Sequence[float]
    ) -> str:
        x0, x1, y0, y1 = *map(self.x, self.xs), *map(self.y, self.ys)
        ticks = [self.label(self.x(x), y0 + 15, text) for x, text in xticks.items()]
        ticks += [self.label(x0 - 5, self.y(y) + 4, num(y), "end") for y in yticks]
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="xt-plot" role="img" '
            f'viewBox="0 0 {self.width} {self.height}" aria-label="{escape(alt)}">'
            f'<path class="xt-edge" d="M{x0} {y1}V{y0}H{x1}"/>{"".join(ticks)}'
            f'<text x="2" y="12">{title}</text>{marks}</svg>'
        )


def _share(value: float, span: tuple[float, float]) -> float:
    return float((value - span[0]) / (span[1] - span[0]))


def padded(values: np.ndarray) -> tuple[float, float]:
    return float(values.min()) - 0.3, float(values.max()) + 0.3


def whole_numbers(span: tuple[float, float]) -> range:
    return range(ceil(span[0]), floor(span[1]) + 1)


def feature_name(feature: int, name: str) -> str:
    return f'<tspan fill="{colour(feature)}">■</tspan> {escape(name)}'


def scatter(tree: Traced, made: Collection[int] | None = None, lit: str = "") -> str:
    """The rows by their first two features, cut by the splits `made` (all, unless given)."""
    frame = Frame(padded(tree.X[:, 0]), padded(tree.X[:, 1]), 205, 255, left=22)
    regions, cuts = [], []

    def draw(node: Node, low: list[float], high: list[float], path: str) -> None:
        path += f" n{node.id}"
        if node.children and (made is None or node.id in made):
            below, above = high.copy(), low.copy()
            below[node.feature] = above[node.feature] = node.value
            cuts.append(
                frame.line((above[0], below[0]), (above[1], below[1]), colour(node.feature))
            )
            draw(node.children[0], low, below, path)
            draw(node.children[1], above, high, path)
            return
        x, y = frame.x(low[0]), frame.y(high[1])
        kind = " xt-up" * (made is None and node.value > 0) + " xt-lit" * (lit in path.split())
        regions.append(
            f'<rect class="xt-region{kind}" data-lit="{path}" x="{x}" y="{y}" '
            f'width="{frame.x(high[0]) - x:.1f}" height="{frame.y(low[1]) - y:.1f}"/>'
        )

    draw(tree.root, [frame.xs[0], frame.ys[0]], [frame.xs[1], frame.ys[1]], "")
    dots = [
        frame.dot(x[0], x[1], "xt-one" * bool(label), f'data-lit="{nodes}"')
        for x, label, nodes in zip(tree.X, tree.y, holders(tree))
    ]
    across, up = (feature_name(i, name) for i, name in enumerate(tree.names))
    key = frame.label(frame.width - 12, 12, "● y = 1   ○ y = 0", "end")
    key += f'<text x="{frame.width}" y="{frame.height - 5}" text-anchor="end">{across}</text>'
    xticks = {float(x): num(x) for x in whole_numbers(frame.xs) if frame.x(x) < frame.width - 34}
    alt = (
        f"The rows plotted by {' and '.join(tree.names)}, cut into {count(len(regions), 'region')}"
    )
    return frame.svg(
        up, alt, "".join([*regions, *cuts, *dots, key]), xticks, whole_numbers(frame.ys)
    )
