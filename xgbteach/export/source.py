"""What a code cell does, read from its syntax tree, and its answers taken out."""

import ast
import re
from collections.abc import Callable
from copy import copy
from functools import lru_cache
from importlib import import_module

OUR_NAMES = dir(import_module("..", __package__))
SCOPES = (ast.FunctionDef, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
MAGIC = re.compile(r"^[ \t]*(%+\w+( +-\w+( +\d+)?)* )")  # such as `%timeit -n 3 `


@lru_cache(256)
def parse(source: str) -> ast.Module:
    """Each statement keeps its line and column, and `%time f(x)` counts as `f(x)`.

    Any other line that is not Python counts as `pass`, so the rest of its cell is still read.
    """
    lines = source.split("\n")
    while True:
        try:
            return ast.parse("\n".join(lines))
        except SyntaxError as error:
            filled = [place for place, line in enumerate(lines) if line]
            number = error.lineno or len(lines)
            place = max((place for place in filled if place < number), default=filled[0])
            lines[place] = _less_of(lines[place])


def _less_of(line: str) -> str:
    """A line that does not parse loses its magic, then becomes `pass`, and then is emptied."""
    indent = line.removesuffix(line.lstrip(" \t"))
    if magic := MAGIC.match(line):
        return indent + "0;".ljust(len(magic[1])) + line[magic.end() :]
    return "" if line == indent + "pass" else indent + "pass"


def calls(source: str, name: str) -> list[ast.Call]:
    """Each `name(…)` and `xt.name(…)`."""
    nodes = ast.walk(parse(source))
    return [node for node in nodes if isinstance(node, ast.Call) and _callee(node) == name]


def only_calls_us(source: str) -> bool:
    """Whether the cell does nothing but call xgbteach, and perhaps import it."""
    statements = parse(source).body
    return bool(statements) and all(map(_calls_us, statements))


def imports(source: str) -> str:
    statements = parse(source).body
    kept = [node for node in statements if isinstance(node, ast.Import | ast.ImportFrom)]
    return "\n".join(map(ast.unparse, kept))


def names_given(source: str, function: str) -> set[str]:
    """The variables in the arguments of each call of `function`."""
    given = [node for call in calls(source, function) for node in _arguments(call)]
    return {node.id for root in given for node in ast.walk(root) if isinstance(node, ast.Name)}


def names_defined(source: str) -> set[str]:
    return defines(parse(source))


def defines(node: ast.AST) -> set[str]:
    """The names that running this code gives a value, apart from those local to a scope in it."""
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return {name}
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
    return set() if isinstance(node, SCOPES) else _in_children(node, defines)


def reads(node: ast.AST) -> set[str]:
    """The names that this code takes from around it. `x += 1` takes x."""
    match node:
        case ast.Name(id=name, ctx=ast.Load()):
            return {name}
        case ast.AugAssign(target=ast.Name(id=name)):
            return {name} | reads(node.value)
    local = _in_children(node, defines) if isinstance(node, SCOPES) else set()
    return _in_children(node, reads) - local


def _in_children(node: ast.AST, names: Callable[[ast.AST], set[str]]) -> set[str]:
    return {name for child in ast.iter_child_nodes(node) for name in names(child)}


def strings(source: str) -> set[str]:
    constants = [node for node in ast.walk(parse(source)) if isinstance(node, ast.Constant)]
    return {constant.value for constant in constants if isinstance(constant.value, str)}


def filled_names(source: str) -> set[str]:
    """The functions that the cell defines, apart from those that return only `...`."""
    names = set()
    for statement in parse(source).body:
        match statement:
            case ast.FunctionDef(name=name) if _is_filled(statement):
                names.add(name)
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda(body=body)):
                if not _is_blank(body):
                    names.add(name)
    return names


def blanked(source: str, answered: set[str]) -> str:
    """The cell with `...` in each `answered` function, and in the helpers defined beside it."""
    statements = parse(source).body
    answers = [node for call in calls(source, "check") for node in _arguments(call)]
    if answered & filled_names(source):
        answers += [node.value if isinstance(node, ast.Assign) else node for node in statements]
    lines = source.encode().split(b"\n")  # the tree counts columns in bytes
    for node in sorted(answers, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        if isinstance(node, ast.Lambda) and not _is_blank(node.body):
            _overwrite(lines, node, f"lambda {ast.unparse(node.args)}: ...")
        elif isinstance(node, ast.FunctionDef) and _is_filled(node):
            _overwrite(lines, node, _stub(node))
    return b"\n".join(lines).decode()


def _callee(call: ast.expr) -> str | None:
    match call:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return None


def _calls_us(statement: ast.stmt) -> bool:
    match statement:
        case ast.Import(names=[ast.alias(name="xgbteach")]):
            return True
        case ast.Expr(value=call):
            return _callee(call) in OUR_NAMES
        case ast.Assign(value=call):
            return _callee(call) == "Question"
    return False


def _arguments(call: ast.Call) -> list[ast.expr | ast.stmt]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def _is_blank(value: ast.expr | None) -> bool:
    return value is None or (isinstance(value, ast.Constant) and value.value in (None, ...))


def _is_filled(function: ast.AST) -> bool:
    returns = [node for node in ast.walk(function) if isinstance(node, ast.Return)]
    return not all(_is_blank(node.value) for node in returns)


def _stub(function: ast.FunctionDef) -> str:
    stub = copy(function)
    docstring = function.body[:1] if ast.get_docstring(function) else []
    stub.body = [*docstring, ast.Return(ast.Constant(...))]
    stub.decorator_list = []  # they stay in the source, above the function's first line
    return ast.unparse(stub)


def _overwrite(lines: list[bytes], node: ast.expr | ast.stmt, text: str) -> None:
    first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
    after = lines[last][node.end_col_offset :]
    if isinstance(node, ast.FunctionDef):
        after = b""
        last = _end_of_body(lines, last)
    lines[first : last + 1] = [lines[first][: node.col_offset] + text.encode() + after]


def _end_of_body(lines: list[bytes], last_statement: int) -> int:
    """Indented comments after a function's last statement are still its own."""
    end = last_statement
    for place in range(last_statement + 1, len(lines)):
        if not lines[place].strip():
            continue
        if not lines[place].startswith((b" ", b"\t")):
            break
        end = place
    return end
