"""What an author has marked, folded or put out of sight, and the cells without it.

Every cut is found in the untouched notebook, so no mark can hide another by going first.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from nbformat import NotebookNode

from ..folds import TAGS, Place, folds, parts
from ..notebooks import Cells, Tell, changed, is_kept, tags

SECRET_TAGS = {"solution", "solutions", "answer", "answers", "hide-cell"}
FIRST_LINES = {
    "code": re.compile(r"\s*#+ *(solution\b|(hidden( test)?|ignore)[ #]*$)", re.I | re.M),
    "markdown": re.compile(r"\s*(#+ *(solution|ignore)[ :#]*$|\*\*solution:?\*\*)", re.I | re.M),
}
REGION = r"(?P<side>BEGIN|END)[ _](?P<kind>SOLUTION|HIDDEN[ _]TESTS|TESTS|MARK[ _]SCHEME)\b"
LEAD = r"(?:#+|=+|(?P<html><!--)|^(?=(?-i:BEGIN |END )))[ \t]*"
MARK = re.compile(rf"{LEAD}{REGION}(?(html).*?(?:-->|$)|.*)", re.I | re.M)
MARKED_LINE = re.compile(r"#+ *SOLUTION( NO PROMPT)?[ \t]*$", re.I | re.M)
PROMPT = re.compile(r"^.*# *(BEGIN|END) PROMPT.*\n?", re.M)  # Otter's quotes around starter code
FOLDING_CODE = re.compile(r"<details\b|\bAccordion\(", re.I)
HEADING = re.compile(r"^(#{1,6}) ", re.M)
YOUR_CODE = "pass  # your code here"


class Removal(NamedTuple):
    cell: int  # its index
    letters: slice
    what: str
    instead: str = ""


def without_marked(cells: Cells, asking: set[int], tell: Tell) -> Cells:
    cuts = defaultdict(list)
    for cut in [*_whole_cells(cells, asking), *_regions(cells), *_folds(cells), *_asides(cells)]:
        if not is_kept(cells[cut.cell]) or cut.what == "a comment":
            cuts[cut.cell].append(cut)
    public = []
    for index, cell in enumerate(cells):
        text, place = "", 0
        for cut in sorted(cuts[index], key=lambda cut: (cut.letters.start, -cut.letters.stop)):
            if cut.letters.stop > place:  # or it has gone already, inside a larger cut
                tell(cell, cut.what)
                text += cell.source[place : cut.letters.start] + cut.instead
                place = cut.letters.stop
        text += cell.source[place:]
        if text.strip() or not place:
            public.append(changed(cell, source=text, outputs=[]))  # the author's run saved them
    return public


def is_collapsed(cell: NotebookNode, part: str) -> bool:
    """In JupyterLab, or by Jupyter Book's tag."""
    about = cell.metadata.get("jupyter", {})
    hidden = about.get("source_hidden" if part == "input" else "outputs_hidden")
    return not is_kept(cell) and (bool(hidden) or f"hide-{part}" in tags(cell))


def _whole_cells(cells: Cells, asking: set[int]) -> Iterator[Removal]:
    """A cell that is `asking` a Question may be collapsed, since its code is withheld anyway."""
    collapsed = 0  # the level of the collapsed heading, which hides all up to the next as high
    for index, cell in enumerate(cells):
        prose = TAGS.sub("", cell.source) if cell.cell_type == "markdown" else ""
        level = min(map(len, HEADING.findall(prose)), default=7)
        if collapsed and level > collapsed:
            reason = "is under a collapsed heading"
        else:
            collapsed = level if cell.metadata.get("jp-MarkdownHeadingCollapsed") else 0
            reason = _reason_to_remove(cell)
        if not reason and is_collapsed(cell, "input") and cell.number not in asking:
            reason = "is collapsed"
        if reason:
            yield Removal(index, slice(0, len(cell.source)), f"the cell, which {reason}")


def _reason_to_remove(cell: NotebookNode) -> str:
    if found := SECRET_TAGS & tags(cell):
        return f"is tagged {min(found)}"
    if _is_raw(cell):
        return "is raw"
    if line := FIRST_LINES[cell.cell_type].match(cell.source):
        return f"starts with “{line[0].strip()}”"
    if cell.metadata.get("nbgrader", {}).get("solution") and not _marks_its_solution(cell):
        return "is an answer in nbgrader"
    if cell.metadata.get("slideshow", {}).get("slide_type") == "notes":
        return "holds the speaker's notes"
    if cell.cell_type == "code" and FOLDING_CODE.search(cell.source):
        return "makes a folded block"
    return ""


def _is_raw(cell: NotebookNode) -> bool:
    return cell.cell_type == "raw" or cell.source.startswith("```otter")


def _marks_its_solution(cell: NotebookNode) -> bool:
    kinds = [mark["kind"].upper() for mark in MARK.finditer(cell.source)]
    has_line = cell.cell_type == "code" and bool(MARKED_LINE.search(cell.source))
    return kinds.count("SOLUTION") > 1 or has_line


def _regions(cells: Cells) -> Iterator[Removal]:
    """From BEGIN to END. As in Otter, a cell between raw ones stays if it has marks of its own."""
    opened: list[tuple[Place, str, str]] = []
    for index, cell in enumerate(cells):
        for mark in MARK.finditer("" if is_kept(cell) else cell.source):
            kind = mark["kind"].upper()
            if mark["side"].upper() == "BEGIN":
                leaves_room = cell.cell_type == "code" and mark[0].upper().endswith("SOLUTION")
                opened.append(((index, mark.start()), kind, YOUR_CODE if leaves_room else ""))
                continue
            if not opened or opened[-1][1] != kind:
                raise ValueError(f"cell {cell.number}: END {kind} has no BEGIN {kind}.")
            start, _, instead = opened.pop()
            is_otters = kind == "SOLUTION" and _is_raw(cells[start[0]])
            for i, part in parts(cells, start, (index, mark.end())):
                if not (is_otters and _marks_its_solution(cells[i])):
                    yield Removal(i, part, f"the marked {kind.lower()}", instead * (i == start[0]))
    for (index, _), kind, _ in opened:
        raise ValueError(f"cell {cells[index].number}: BEGIN {kind} has no END {kind}.")


def _folds(cells: Cells) -> Iterator[Removal]:
    for fold in folds(cells):
        if not is_kept(cells[fold.start[0]]):
            what = f"the folded block “{' '.join(fold.label.split())}”"
            yield from (Removal(i, part, what) for i, part in parts(cells, fold.start, fold.end))


def _asides(cells: Cells) -> Iterator[Removal]:
    for index, cell in enumerate(cells):
        if cell.cell_type == "markdown" or cell.source.lower().startswith(("%%html", "%%markdown")):
            found = [(tag, "a comment") for tag in TAGS.finditer(cell.source) if tag["comment"]]
        else:
            found = [(line, "the marks of a prompt") for line in PROMPT.finditer(cell.source)]
        yield from (Removal(index, slice(*mark.span()), what) for mark, what in found)
