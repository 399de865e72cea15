"""A column along the axis of a plot, and the regions into which splits cut two such axes."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from os.path import commonprefix

import numpy as np

from ..core.columns import Column
from ..core.nodes import Node
from .plots import Span, Ticks, padded, ticks
from .text import shortened


@dataclass
class Scale:
    """Words get a strip each, and so do blanks, below the rest."""

    column: Column
    known: Span
    blank: Span | None

    @classmethod
    def of(cls, column: Column, unedited: Column | None = None) -> "Scale":
        """The scale stays that of the `unedited` column while it holds every value."""
        unedited = unedited or column
        if column.words:
            low, high = -0.5, len(column.words) - 0.5
        else:
            low, high = padded(unedited.values)
            if ((column.values < low) | (column.values > high)).any():
                low, high = padded([low, high, *column.values])
        if not unedited.has_blanks:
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

    def ticks(self, most: int = 4, ems: float = 4.5) -> Ticks:
        """About `most` numbers, or each word in `ems`."""
        found = {float(np.mean(self.blank)): "blank"} if self.blank else {}
        if self.column.words:
            return found | dict(enumerate(_told_apart(self.column.words, ems)))
        if self.column.is_zero_or_one:
            return {0: "0", 1: "1"}
        return found | dict(ticks(self.known, most))

    def cut(self, strips: list[Span], node: Node) -> tuple[list[Span], list[Span]]:
        """The parts of `strips` that a split on this column sends left, and right."""
        left: list[Span] = []
        right: list[Span] = []
        for strip in strips:
            goes_left = self._goes_left(strip, node)
            if goes_left is None:
                low, high = strip
                middle = min(max(node.value, low), high)
                left.append((low, middle))
                right.append((middle, high))
            elif goes_left:
                left.append(strip)
            else:
                right.append(strip)
        return left, right

    def _goes_left(self, strip: Span, node: Node) -> bool | None:
        """None for a strip of numbers, which a threshold divides."""
        if strip == self.blank:
            return node.blanks_left
        if node.parts_blanks:
            return not node.blanks_left
        if node.categories is None:
            return None
        word = self.column.words[round(strip[0] + 0.5)]
        return (word in node.categories) == node.listed_left


def _told_apart(words: Sequence[str], ems: float) -> Iterator[str]:
    """Words that would read alike when cut lose the beginning that they share."""
    for word in words:
        alike = [other for other in words if shortened(other, ems) == shortened(word, ems)]
        start = commonprefix(alike) if len(alike) > 1 else ""  # noqa: RUF071 (letters, not paths)
        shared = len(start.rstrip("0123456789"))
        yield shortened(f"…{word[shared:]}" if shared else word, ems)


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
