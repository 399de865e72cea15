"""Where a notebook's prose is folded. A fold may run over several cells."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .notebooks import Cells, changed

Place = tuple[int, int]  # a cell's index, and a letter's

# Code comes first, so that a tag that is only quoted is passed over.
CODE = r"^[ >]*(?P<fence>```+(?=[^`\n]*$)|~~~+).*?^[ >]*(?P=fence)|(?P<ticks>`+)[^\n]+?(?P=ticks)"
TAGS = re.compile(
    rf"""{CODE}
    | (?P<comment><!--.*?(?:-->|\Z) | ^\[[^\]\n]*\]:[ ]*(?:\#|<>)[ ][^\n]*)
    | (?P<open><details\b[^>]*>(?:\s*<summary\b[^>]*>(?P<label>.*?)</summary>)?)
    | (?P<close></details\s*>)
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE | re.IGNORECASE,
)


class Fold(NamedTuple):
    start: Place
    end: Place
    inside: tuple[Place, Place]
    label: str


def folds(cells: Cells) -> list[Fold]:
    """In order of their start. One that is never closed ends with its cell, as in Jupyter."""
    found: list[Fold] = []
    opened: list[Fold] = []
    for index, cell in enumerate(cells):
        for tag in TAGS.finditer(cell.source if cell.cell_type == "markdown" else ""):
            before, after, end = (index, tag.start()), (index, tag.end()), (index, len(cell.source))
            if tag["open"]:
                opened.append(Fold(before, end, (after, end), tag["label"] or "Details"))
            elif tag["close"] and opened:
                fold = opened.pop()
                found.append(fold._replace(end=after, inside=(fold.inside[0], before)))
    return sorted(found + opened)


def parts(cells: Cells, start: Place, end: Place) -> Iterator[tuple[int, slice]]:
    """The index of each cell from `start` to `end`, and its letters that lie between them."""
    for index in range(start[0], min(end[0] + 1, len(cells))):
        first = start[1] if index == start[0] else 0
        yield index, slice(first, end[1] if index == end[0] else len(cells[index].source))


def within(cells: Cells, start: Place, end: Place) -> Cells:
    return [changed(cells[i], source=cells[i].source[part]) for i, part in parts(cells, start, end)]
