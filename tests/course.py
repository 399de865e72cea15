"""The lessons, run once in this process, and their figures."""

import ast
import re
from functools import cache

import nbformat
import numpy as np
from helpers import soup

from xgbteach.server import lessons

LESSONS = {path.stem[:2]: path for path in lessons.notebooks() if path.stem[:2].isdigit()}


def read(lesson):
    return nbformat.read(LESSONS[lesson], as_version=4)


def run_cell(source, scope):
    """The value that Jupyter would show."""
    *first, last = ast.parse(source).body
    shown = isinstance(last, ast.Expr)
    exec(compile(ast.Module(first if shown else [*first, last], []), "cell", "exec"), scope)
    return eval(ast.unparse(last), scope) if shown else None


@cache
def after(lesson):
    """The notebook's variables after each code cell, by cell id. `_` is what the cell shows."""
    scope, seen = {}, {}
    for cell in read(lesson).cells:
        if cell.cell_type == "code":
            shown = run_cell(cell.source, scope)
            seen[cell.id] = scope | {"_": shown}
    return seen


def at(lesson, cell, **state):
    """A lesson's figure, moved from its opening to a state that its handout holds too."""
    return moved(after(lesson)[cell]["_"], **state)


def moved(figure, **state):
    for control in figure.scene.controls:
        if control.name in state and control.coarse:
            assert state[control.name] in [control.value, *control.coarse]
    figure.set(**figure.scene.opening | state)
    return figure


def text(lesson, cell, **state):
    """With its answers, and a space between any two elements."""
    return soup(at(lesson, cell, **state)).get_text(" ", strip=True)


def number(words):
    return float(re.sub("[★ ,]", "", words).replace("−", "-"))


def measures(figure):
    heads = [th.text for th in soup(figure).select(".xt-scores thead th")][1:]
    rows = soup(figure).select(".xt-scores tbody tr")
    numbers = [[number((td.b or td).text) for td in row.select("td")] for row in rows]
    return dict(zip(heads, np.array(numbers).T))
