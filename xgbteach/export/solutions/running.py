"""The student's notebook, and its run. A page shows no output of code that is withheld."""

import builtins
import keyword
import re
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_output

from ..context import PageContext
from ..notebooks import Cells, changed, is_kept, tags
from ..run import VIEW, Runner, Watch
from . import code
from .marks import is_collapsed, without_marked

# Reading the code cannot find an answer that comes through an alias or an import. These do.
GUARDS = {
    "Question(": """
def refuse(*_, **__):
    raise Unparted("a Question is made out of sight. Call xt.Question in the cell that asks it.")
xgbteach.Question = refuse""",
    "def ": """
def check(*given, **named):
    from xgbteach.public import check
    if verdict := check(*given, **named):
        raise Unparted("xt.check is given a right answer. Mark it as a solution.")
    return verdict
xgbteach.check = check""",
}
WAITS = "This cell runs once the exercise is solved, or the code that is left out is back."
UNASKED = "The exercise that stood here could not be made without the solutions."
_output = partial(new_output, "display_data")
NAMES_WHAT_IT_LACKS = ("NameError", "ImportError", "ModuleNotFoundError", "FileNotFoundError")


def run_without_solutions(cells: Cells, context: PageContext, run: Runner) -> Cells:
    """A Question's cell holds its answer, so it runs in a second kernel, for its exercise alone."""
    asking, checked = code.question_cells(cells), code.checked_names(cells)
    unsolved = without_marked(cells, asking, context.removed)
    unsolved = [code.without_answers(cell, checked, context.removed) for cell in unsolved]
    questions = {cell.number: cell for cell in unsolved if cell.number in asking}
    public = [code.without_question(cell, cell.number in asking) for cell in unsolved]
    context.widgets = run([_guards(cells), *public], _watcher(cells, public))
    needed = [cell for cell in unsolved if cell.number <= max(questions, default=0)]
    asked = run(needed, _watcher(cells, needed, asking)) if needed else context.widgets
    context.widgets.figures |= asked.figures
    for cell in public:
        ran, note = questions.get(cell.number, cell), WAITS
        if ran is not cell:
            context.removed(cell, "the code of a Question, and all it shows but the exercise")
            forms = [key for key in asked.shown_in([ran]) if "xt-ask" in asked.figures.get(key, "")]
            cell.outputs, note = [_output({VIEW: {"model_id": key}}) for key in forms], UNASKED
        if ran.get("waits") or (ran is not cell and "failure" in ran):
            context.warn(cell, f"{note} ({ran.failure})")
            cell.outputs = [output for output in cell.outputs if output.output_type != "error"]
            cell.outputs.append(_output({"text/html": f'<span class="missing">{note}</span>'}))
        if is_collapsed(cell, "output") and cell.get("outputs"):
            context.removed(cell, "the collapsed output")
            cell.outputs = []
    return public


def _guards(cells: Cells) -> NotebookNode:
    """An answer in a cell tagged `keep` is published on purpose, so its guard is left off."""
    kept = "".join(cell.source for cell in cells if is_kept(cell) and cell.cell_type == "code")
    guards = "import xgbteach\nclass Unparted(BaseException): ..."
    guards += "".join(guard for word, guard in GUARDS.items() if word not in kept)
    return changed(new_code_cell(f"exec({guards!r}, {{}})"), number=0)


def _watcher(whole: Cells, running: Cells, asking: Collection[int] = ()) -> Watch:
    """A failure is put down to a solution if the cell shares a word with code that was taken out,
    or with a cell that does. This chooses between a note and a stop: no secret depends on it.
    """
    sources = {cell.number: cell.source for cell in running}
    imports = "\n".join(re.findall(r"(?m)^(?:import|from) .*", "\n".join(sources.values())))
    common = {*dir(builtins), *keyword.kwlist, *_words(imports)}
    gone = [c for c in whole if c.cell_type == "code" and c.source != sources.get(c.number)]
    touched: set[str] = set()

    def watch(cell: NotebookNode, message: Mapping[str, Any]) -> None:
        reply = message["content"]
        if asking and cell.number not in asking:
            cell.outputs = []  # or its figures would be frozen again, for nothing
        while gone and gone[0].number <= cell.number:
            touched.update(_words(gone.pop(0).source) - common)
        error, clue = reply.get("ename"), cell.source
        if error == "Unparted":
            raise ValueError(f"cell {cell.number}: {reply['evalue']}")
        if error in NAMES_WHAT_IT_LACKS:
            clue = " ".join(reply["evalue"].split("'")[1:2])
        if error:
            cell.failure = f"{error}: {reply['evalue']}"
        if touched & _words(clue):
            touched.update(_words(cell.source) - common)
            if error and "raises-exception" not in tags(cell):
                cell.waits = True
                cell.metadata = cell.metadata | {"tags": [*sorted(tags(cell)), "raises-exception"]}

    return watch


def _words(source: str) -> set[str]:
    return set(re.findall(r"(?<![.\w])[^\W\d]\w*", re.sub("#.*", "", source)))
