"""A notebook that has run, without its answers. The page and the download both come from it."""

import re
from collections.abc import Sequence

from nbformat import NotebookNode

from . import folds, source
from .notebooks import Tell, changed, hide_source, is_kept, tags
from .results import without_results

SECRET, INSTEAD = "xt-secret", "xt-no-solutions"  # classes: left out, and shown in its place
SOLUTION_TAGS = {"solution", "solutions", "answer", "answers"}
FOLDING_CODE = re.compile(r"<details\b|\bAccordion\(", re.IGNORECASE)
MARKED = re.compile(  # nbgrader's marks
    r"^([ \t]*)#+ *BEGIN (SOLUTION|HIDDEN TESTS).*?(#+ *END \2[^\n]*|\Z)",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
MARKUP_CELLS = ("%%html", "%%markdown")
WITHHELD = "# An exercise stood here. It is on this lesson's page, without its answer."


def without_solutions(cells: Sequence[NotebookNode], tell: Tell) -> list[NotebookNode]:
    """Folds go first, while the cells that open and close them are all still there."""
    public = _without_answers(_without_folds(cells, tell), tell)
    public = without_results(public, cells, tell)
    return _without_hidden(public, tell)


def _without_answers(cells: Sequence[NotebookNode], tell: Tell) -> list[NotebookNode]:
    """What is tagged or marked as a solution, and the exercises that have been filled in."""
    checked = {name for cell in cells for name in source.names_given(_code(cell), "check")}
    filled = {name for cell in cells for name in source.filled_names(_code(cell))}
    public = []
    for cell in cells:
        if is_kept(cell):
            public.append(cell)
        elif found := SOLUTION_TAGS & tags(cell):
            tell(cell, f"the cell, which is tagged {min(found)}")
        elif cell.cell_type == "code":
            public.append(_without_filled_code(cell, checked & filled, tell))
        elif MARKED.search(cell.source):
            tell(cell, "the marked solution")
            public.append(changed(cell, source=MARKED.sub("", cell.source)))
        else:
            public.append(cell)
    return public


def _without_hidden(cells: Sequence[NotebookNode], tell: Tell) -> list[NotebookNode]:
    """What the author put out of sight may hold an answer too, as does the code of a Question."""
    asking = [cell for cell in cells if source.calls(_code(cell), "Question")]
    questions = {name for cell in asking for name in source.names_defined(cell.source)}
    collapsed = folds.under_collapsed_headings(cells)
    public = []
    for cell in cells:
        if is_kept(cell):
            public.append(cell)
        elif cell.number in collapsed:
            tell(cell, "the cell, which is under a collapsed heading")
        elif reason := _reason_to_remove(cell):
            tell(cell, reason)
        elif cell.cell_type == "code":
            public.append(_without_collapsed(_without_question(cell, questions, tell), tell))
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
    if "hide-cell" in tags(cell):
        return "the cell, which is tagged hide-cell"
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
    blank = source.blanked(MARKED.sub(r"\1...", cell.source), answered)
    if blank != cell.source:
        tell(cell, "the filled-in code, and its output")
        return changed(cell, source=blank, outputs=[])
    return cell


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
