"""A column of an example along the axis of a plot."""

from collections.abc import Iterator, Sequence
from os.path import commonprefix

import numpy as np

from ..core.columns import Column
from ..core.nodes import Node
from .plots import Span, Ticks, padded, ticks
from .text import shortened


class Scale:
    """Words get a strip each, and so do blanks, below the rest."""

    def __init__(self, column: Column, unedited: Column | None = None) -> None:
        """The scale stays that of the `unedited` column while it holds every value."""
        unedited = unedited or column
        if column.words:
            low, high = -0.5, len(column.words) - 0.5
        else:
            low, high = padded(unedited.values)
            if ((column.values < low) | (column.values > high)).any():
                low, high = padded([low, high, *column.values])
        self.column, self.known = column, (low, high)
        self.blank = (low - (high - low) / 4, low) if unedited.has_blanks else None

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
            return found | dict(enumerate(told_apart(self.column.words, ems)))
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


def told_apart(words: Sequence[str], ems: float) -> Iterator[str]:
    """Words that would read alike when cut lose the beginning that they share."""
    for word in words:
        alike = [other for other in words if shortened(other, ems) == shortened(word, ems)]
        start = commonprefix(alike) if len(alike) > 1 else ""  # noqa: RUF071 (letters, not paths)
        shared = len(start.rstrip("0123456789"))
        yield shortened(f"…{word[shared:]}" if shared else word, ems)
