"""Where a notebook's prose is folded or commented out. A fold may run over several cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nbformat import NotebookNode

from .notebooks import changed

# Code comes first, so that a tag that is only quoted is passed over.
MARKS = re.compile(
    r"""
      ^[ ]*(?P<fence>```+(?=[^`\n]*$)|~~~+).*?^[ ]*(?P=fence)
    | (?P<ticks>`+)[^\n]+?(?P=ticks)
    | (?P<comment><!--.*?(?:-->|\Z) | ^\[[^\]\n]*\]:[ ]*(?:\#|<>)[ ][^\n]*)
    | (?P<open><details\b[^>]*>(?:\s*<summary\b[^>]*>(?P<label>.*?)</summary>)?)
    | (?P<close></details\s*>)
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
HEADING = re.compile(r"^(#{1,6}) ", re.MULTILINE)


@dataclass(frozen=True, order=True)
class Place:
    cell: int
    letter: int


@dataclass(frozen=True, order=True)
class Span:
    start: Place
    end: Place


@dataclass(frozen=True)
class Fold:
    whole: Span
    inside: Span
    label: str


def comments(cells: Sequence[NotebookNode]) -> list[Span]:
    return [span for span, mark in _marks(cells) if mark["comment"]]


def folds(cells: Sequence[NotebookNode]) -> list[Fold]:
    """The outermost `<details>`. One that is never closed ends with its cell, as in Jupyter."""
    found = []
    opened: list[tuple[Span, str]] = []
    for span, mark in _marks(cells):
        if mark["open"]:
            opened.append((span, mark["label"] or "Details"))
        elif mark["close"] and opened:
            first, label = opened.pop()
            found.append(Fold(Span(first.start, span.end), Span(first.end, span.start), label))
    for first, label in opened:
        end = Place(first.start.cell, len(cells[first.start.cell].source))
        found.append(Fold(Span(first.start, end), Span(first.end, end), label))
    outermost: list[Fold] = []
    for fold in sorted(found, key=lambda fold: fold.whole):
        if not outermost or fold.whole.end > outermost[-1].whole.end:
            outermost.append(fold)
    return outermost


def under_collapsed_headings(cells: Sequence[NotebookNode]) -> set[int]:
    """The numbers of the cells that JupyterLab hides, up to the next heading that is as high."""
    hidden, collapsed_level = set(), None
    for cell in cells:
        level = _heading_level(cell)
        if collapsed_level and (level is None or level > collapsed_level):
            hidden.add(cell.number)
        elif cell.metadata.get("jp-MarkdownHeadingCollapsed"):
            collapsed_level = level
        else:
            collapsed_level = None
    return hidden


def _heading_level(cell: NotebookNode) -> int | None:
    """That of the highest heading in a cell of prose: 2 for `##`."""
    if cell.cell_type != "markdown":
        return None
    return min(map(len, HEADING.findall(MARKS.sub("", cell.source))), default=None)


def everything(cells: Sequence[NotebookNode]) -> Span:
    return Span(Place(0, 0), Place(len(cells), 0))


def within(cells: Sequence[NotebookNode], span: Span) -> list[NotebookNode]:
    """The cells that `span` touches, each cut down to the part inside it."""
    pieces = []
    for index in range(span.start.cell, min(span.end.cell + 1, len(cells))):
        cell = cells[index]
        start = span.start.letter if index == span.start.cell else 0
        end = span.end.letter if index == span.end.cell else None
        pieces.append(changed(cell, source=cell.source[start:end]))
    return pieces


def without(cells: Sequence[NotebookNode], spans: Sequence[Span]) -> list[NotebookNode]:
    """The cells with `spans`, which are in order, cut out of them."""
    whole = everything(cells)
    starts = [whole.start, *(span.end for span in spans)]
    ends = [*(span.start for span in spans), whole.end]
    kept: dict[int, NotebookNode] = {}
    for start, end in zip(starts, ends):
        for piece in within(cells, Span(start, end)):
            if piece.number in kept:
                kept[piece.number].source += piece.source
            else:
                kept[piece.number] = piece
    return list(kept.values())


def _marks(cells: Sequence[NotebookNode]) -> Iterator[tuple[Span, re.Match[str]]]:
    for index, cell in enumerate(cells):
        if cell.cell_type == "markdown":
            for mark in MARKS.finditer(cell.source):
                yield Span(Place(index, mark.start()), Place(index, mark.end())), mark
