"""The parts of a plot that a tree's splits cut out, and the lines between them."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import chain

from ..core.nodes import Node
from .plots import Span
from .scale import Scale


@dataclass(frozen=True)
class Region:
    """The strips along each axis that a node covers."""

    node: Node
    path: list[int]  # the ids from the top down to this node
    across: list[Span]
    up: list[Span]


@dataclass(frozen=True)
class Border:
    xs: Span
    ys: Span
    feature: int


class Regions:
    """Follows the splits `made` down from `top`, as far as they are on the columns `axes`."""

    def __init__(
        self, top: Node, made: Collection[int], axes: tuple[int, int], across: Scale, up: Scale
    ) -> None:
        self.made, self.axes, self.across, self.up = made, axes, across, up
        self.undivided: list[Region] = []
        self.borders: list[Border] = []
        self._divide(Region(top, [top.id], across.strips(), up.strips()))

    def _divide(self, region: Region) -> None:
        node = region.node
        if node.id not in self.made or node.feature not in self.axes:
            self.undivided.append(region)
            return
        if node.feature == self.axes[0]:
            left, right = self.across.cut(region.across, node)
            for x in _where_they_meet(left, right):
                self.borders += [Border((x, x), ys, node.feature) for ys in region.up]
            halves = replace(region, across=left), replace(region, across=right)
        else:
            left, right = self.up.cut(region.up, node)
            for y in _where_they_meet(left, right):
                self.borders += [Border(xs, (y, y), node.feature) for xs in region.across]
            halves = replace(region, up=left), replace(region, up=right)
        for child, half in zip(node.children, halves):
            self._divide(replace(half, node=child, path=[*region.path, child.id]))


def _where_they_meet(left: list[Span], right: list[Span]) -> list[float]:
    return sorted(set(chain(*left)) & set(chain(*right)))
