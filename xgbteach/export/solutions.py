"""A notebook that has run, without its answers. The page and the download both come from it."""

import re
from collections.abc import Sequence

from nbformat import NotebookNode

from . import folds, source
from .notebooks import Tell, changed, hide_source, is_kept, tags

SECRET, INSTEAD = "xt-secret", "xt-no-solutions"  # classes: left out, and shown in its place
SOLUTION_TAGS = {"solution", "solutions", "answer", "answers"}
FOLDING_CODE = re.compile(r"<details\b|\bAccordion\(", re.IGNORECASE)
MARKED_CODE = re.compile(  # nbgrader's marks
    r"^([ \t]*)#+ *BEGIN (SOLUTION|HIDDEN TESTS).*?(#+ *END \2[^\n]*|\Z)",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
MARKUP_CELLS = ("%%html", "%%markdown")
WITHHELD = "# An exercise stood here. It is on this lesson's page, without its answer."


def without_solutions(cells: Sequence[NotebookNode], tell: Tell) -> list[NotebookNode]:
    """Folds go first, while the cells that open and close them are all still there."""
    cells = _without_folds(cells, tell)
    checked = {name for cell in cells for name in source.names_given(_code(cell), "check")}
    filled = {name for cell in cells for name in source.filled_names(_code(cell))}
    answered = checked & filled
    withheld = answered | _names_of_solutions(cells)
    asking = [cell for cell in cells if source.calls(_code(cell), "Question")]
    questions = {name for cell in asking for name in source.names_assigned(cell.source)}
    public = []
    for cell in cells:
        if is_kept(cell):
            public.append(cell)
        elif reason := _reason_to_remove(cell):
            tell(cell, reason)
        elif cell.cell_type == "code":
            cell = _without_filled_code(cell, answered, tell)
            cell = _without_results(cell, withheld, tell)
            cell = _without_question(cell, questions, tell)
            public.append(_without_collapsed(cell, tell))
        elif cell.source.strip():
            public.append(cell)
    return public


def _code(cell: NotebookNode) -> str:
    return cell.source if cell.cell_type == "code" else ""


def _without_folds(cells: Sequence[NotebookNode], tell: Tell) -> list[NotebookNode]:
    comments = folds.comments(cells)
    for span in comments:
        tell(cells[span.start.cell], "a comment")
    cells = folds.without(cells, comments)

    secret = [fold for fold in folds.folds(cells) if not is_kept(cells[fold.whole.start.cell])]
    for fold in secret:
        first, last = cells[fold.whole.start.cell], cells[fold.whole.end.cell]
        reach = "" if first is last else f", up to cell {last.number}"
        tell(first, f"the folded block “{' '.join(fold.label.split())}”{reach}")
    return folds.without(cells, [fold.whole for fold in secret])


def _reason_to_remove(cell: NotebookNode) -> str | None:
    if found := {*SOLUTION_TAGS, "hide-cell"} & tags(cell):
        return f"the cell, which is tagged {min(found)}"
    if cell.metadata.get("slideshow", {}).get("slide_type") == "notes":
        return "the speaker's notes"
    if cell.cell_type == "raw":
        return "the raw cell"
    if cell.cell_type == "markdown" and _is_collapsed(cell, "input"):
        return "the collapsed cell"
    if FOLDING_CODE.search(_code(cell)):
        return "the cell, which makes a folded block"
    return None


def _without_filled_code(cell: NotebookNode, answered: set[str], tell: Tell) -> NotebookNode:
    if cell.source.lower().startswith(MARKUP_CELLS) and "<!--" in cell.source:
        tell(cell, "a comment")
        return changed(cell, source=re.sub(r"(?s)<!--.*?(-->|\Z)", "", cell.source))
    blank = source.blanked(_unmarked(cell.source), answered)
    if blank != cell.source:
        tell(cell, "the filled-in code, and its output")
        return changed(cell, source=blank, outputs=[])
    return cell


def _names_of_solutions(cells: Sequence[NotebookNode]) -> set[str]:
    """The variables and functions that only a solution defines."""
    everywhere, in_public = set(), set()
    for cell in cells:
        everywhere |= source.names_assigned(_code(cell))
        if is_kept(cell):
            in_public |= source.names_assigned(_code(cell))
        elif not SOLUTION_TAGS & tags(cell):
            in_public |= source.names_assigned(_unmarked(_code(cell)))
    return everywhere - in_public


def _unmarked(code: str) -> str:
    return MARKED_CODE.sub(r"\1...", code)


def _without_results(cell: NotebookNode, withheld: set[str], tell: Tell) -> NotebookNode:
    """What a cell prints with the help of a solution gives that solution away."""
    used = withheld & source.names_read(cell.source)
    if not used or not cell.outputs:
        return cell
    tell(cell, f"the output, which uses the solution's {min(used)}")
    return changed(cell, outputs=[])


def _without_question(cell: NotebookNode, questions: set[str], tell: Tell) -> NotebookNode:
    """The exercise stays on the page, but the code that makes it holds its answer."""
    if source.calls(cell.source, "Question"):
        tell(cell, "the code of a Question")
    elif not questions & source.names_given(cell.source, "exercise"):
        return cell
    return changed(cell, source=f"{source.imports(cell.source)}\n{WITHHELD}".strip())


def _without_collapsed(cell: NotebookNode, tell: Tell) -> NotebookNode:
    if _is_collapsed(cell, "input"):
        tell(cell, "the collapsed code")
        cell = hide_source(cell)
    if _is_collapsed(cell, "output"):
        tell(cell, "the collapsed output")
        cell = changed(cell, outputs=[])
    return cell


def _is_collapsed(cell: NotebookNode, part: str) -> bool:
    """In JupyterLab, or by Jupyter Book's tag."""
    about = cell.metadata.get("jupyter", {})
    hidden = about.get("source_hidden" if part == "input" else "outputs_hidden")
    return bool(hidden) or f"hide-{part}" in tags(cell)
