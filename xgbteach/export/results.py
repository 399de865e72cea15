"""What a cell prints with the help of a solution gives that solution away."""

import ast
from collections.abc import Sequence

from nbformat import NotebookNode

from . import source
from .notebooks import Tell, changed, is_kept


def without_results(
    public: Sequence[NotebookNode], original: Sequence[NotebookNode], tell: Tell
) -> list[NotebookNode]:
    """The `public` cells, less the outputs that rest on code which only the `original` has."""
    uses = _uses(original, {cell.number: cell.source for cell in public})
    cells = []
    for cell in public:
        used = uses.get(cell.number)
        # An exercise may be built from its answer: it loses that answer as it is drawn.
        if (
            used
            and cell.outputs
            and not is_kept(cell)
            and not source.calls(cell.source, "exercise")
        ):
            tell(cell, f"the output, which uses the solution's {min(used)}")
            cell = changed(cell, outputs=[])
        cells.append(cell)
    return cells


def _uses(original: Sequence[NotebookNode], public: dict[int, str]) -> dict[int, set[str]]:
    """By cell number, the names that it reads while they hold a solution, or a result of one."""
    withheld: set[str] = set()
    uses: dict[int, set[str]] = {}
    for cell in original:
        if cell.cell_type != "code":
            continue
        shown = {
            ast.dump(statement) for statement in source.parse(public.get(cell.number, "")).body
        }
        uses[cell.number] = set()
        for statement in source.parse(cell.source).body:
            used = withheld & source.reads(statement)
            if used or ast.dump(statement) not in shown:
                withheld |= source.defines(statement)
            else:
                withheld -= source.defines(statement)
            uses[cell.number] |= used
    return uses
