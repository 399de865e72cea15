"""What a code cell calls, read from its syntax tree."""

import ast
import re
from contextlib import suppress

TIMED = re.compile(r"^([ \t]*)%%?time(?:it)?(?: +-\w+(?: +\d+)?)* ", re.MULTILINE)
NOT_PYTHON = re.compile(r"^([ \t]*)(?:[\w, ]+= *)?[!%?](?:\\\n|.)*", re.MULTILINE)


def parse(source: str) -> ast.Module:
    """Each statement keeps its lines. `%time f(x)` counts as `f(x)`, and other magic as `pass`."""
    untimed = TIMED.sub(r"\1", source)
    plain = NOT_PYTHON.sub(lambda found: found[1] + "pass" + "\n" * found[0].count("\n"), untimed)
    for text in (source, plain):
        with suppress(SyntaxError, ValueError):
            return ast.parse(text)
    return ast.Module([], [])


def calls(root: ast.AST, name: str) -> list[ast.Call]:
    """Each `name(…)` and `xt.name(…)`."""
    return [node for node in ast.walk(root) if isinstance(node, ast.Call) and _callee(node) == name]


def _callee(call: ast.expr) -> str | None:
    match call:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return None


def calls_us(statement: ast.stmt) -> bool:
    """Whether it does nothing but call xgbteach, or import it."""
    match statement:
        case ast.Import(names=[ast.alias(name="xgbteach")]):
            return True
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("xt" | "xgbteach")))):
            return True
        case ast.Assign(value=call):
            return _callee(call) == "Question"
    return False
