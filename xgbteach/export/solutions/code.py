"""The answers that code holds: marked statements, filled-in functions, and Questions."""

import ast
import re

from nbformat import NotebookNode

from ..notebooks import Cells, Tell, changed, is_kept
from ..source import calls, parse
from .marks import MARKED_LINE

Function = ast.FunctionDef | ast.Lambda
BLANK = ast.Constant(...)
WITHHELD = "# An exercise stood here. It is on this lesson's page, without its answer."
HARMLESS = re.compile(r"import |from xgbteach ")  # unlike `from key import answer`


def tree_of(cell: NotebookNode) -> ast.Module:
    return parse(cell.source if cell.cell_type == "code" else "")


def question_cells(cells: Cells) -> set[int]:
    """The numbers of the cells that make a Question, or that show one made earlier."""
    found: set[int] = set()
    for cell in [cell for cell in cells if not is_kept(cell)]:
        tree = tree_of(cell)
        if any(calls(function, "Question") for function in _functions(tree)):
            raise ValueError(
                f"cell {cell.number}: a function makes a Question, so its answer cannot be parted "
                "from the code. Call xt.Question in the cell that asks it."
            )
        shows_own = any(isinstance(node, ast.Name) for node in _given_to("exercise", tree))
        if calls(tree, "Question") or (found and shows_own):
            found.add(cell.number)
    return found


def without_question(cell: NotebookNode, asks: bool) -> NotebookNode:
    imports = filter(HARMLESS.match, map(ast.unparse, tree_of(cell).body))
    return changed(cell, source="\n".join([*imports, WITHHELD]) if asks else cell.source)


def checked_names(cells: Cells) -> set[str]:
    given = [node for cell in cells for node in _given_to("check", tree_of(cell))]
    return {node.id for node in given if isinstance(node, ast.Name)}


def without_answers(cell: NotebookNode, checked: set[str], tell: Tell) -> NotebookNode:
    """`...` for each statement that ends in `# SOLUTION`, and in a function for `xt.check`."""
    if cell.cell_type != "code" or is_kept(cell):
        return cell
    lines = cell.source.split("\n")
    statements = [node for node in ast.walk(tree_of(cell)) if isinstance(node, ast.stmt)]
    for node in sorted(statements, key=lambda node: -node.lineno):
        own = "\n".join(lines[node.lineno - 1 : node.end_lineno])
        if not hasattr(node, "body") and MARKED_LINE.search(own):
            stub: ast.stmt = ast.Pass()
            if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Return):
                stub, node.value = node, BLANK
            _overwrite(lines, node.lineno - 1, node.end_lineno or 0, stub)
    if MARKED_LINE.search("\n".join(lines)):
        raise ValueError(
            f"cell {cell.number}: “# SOLUTION” does not end a simple statement, so the answer "
            "cannot be parted from the code. Put it between # BEGIN SOLUTION and # END SOLUTION."
        )
    tree = parse("\n".join(lines))
    if _fills_in(tree, checked):
        for statement in reversed(tree.body):
            _empty_functions(statement, lines)
    if "\n".join(lines) != cell.source:
        tell(cell, "the filled-in code")
    return changed(cell, source="\n".join(lines))


def _given_to(function: str, tree: ast.AST) -> list[ast.AST]:
    given = [node for call in calls(tree, function) for node in [*call.args, *call.keywords]]
    return [node for root in given for node in ast.walk(root)]


def _functions(tree: ast.AST) -> list[Function]:
    return [node for node in ast.walk(tree) if isinstance(node, Function)]


def _fills_in(tree: ast.AST, checked: set[str]) -> bool:
    answers = _given_to("check", tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name in checked:
            answers.append(node)
        elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in checked:
            answers.append(node.value)
    return any(_is_filled(node) for node in answers if isinstance(node, Function))


def _is_filled(function: Function) -> bool:
    results = [node.value for node in ast.walk(function) if isinstance(node, ast.Return)]
    if isinstance(function, ast.Lambda):
        results = [function.body]
    return any(node and ast.unparse(node) not in ("...", "None") for node in results)


def _empty_functions(statement: ast.stmt, lines: list[str]) -> None:
    """The helpers beside an answer are part of it, as are the comments after its last line."""
    filled = [function for function in _functions(statement) if _is_filled(function)]
    for function in filled:
        if isinstance(function, ast.Lambda):
            function.body = BLANK
        else:
            docstring = function.body[:1] if ast.get_docstring(function) else []
            function.body = [*docstring, ast.Return(BLANK)]
    if filled:
        first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
        last = statement.end_lineno or first
        comments = re.match(r"(\s*^[ \t]+#.*\n)*", "\n".join(lines[last:]) + "\n", re.MULTILINE)
        _overwrite(lines, first - 1, last + (comments[0].count("\n") if comments else 0), statement)


def _overwrite(lines: list[str], start: int, stop: int, statement: ast.stmt) -> None:
    indent = lines[start].removesuffix(lines[start].lstrip())
    lines[start:stop] = [indent + ast.unparse(statement)]
