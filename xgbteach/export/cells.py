"""A notebook's cells as the body of a page, with each answer folded until it is asked for."""

from itertools import groupby

from markupsafe import Markup
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ..draw.markup import tag, together
from .context import PageContext
from .folds import folds, within
from .notebooks import Cells, is_kept, source_is_hidden, tags
from .outputs import outputs
from .prose import markdown
from .run import model_of
from .solutions.code import WITHHELD
from .solutions.drawn import without_secrets
from .source import calls, calls_us, parse

LONG_LINE = 79  # characters: more do not fit the reading column


def body(cells: Cells, context: PageContext) -> Markup:
    """Each cell closes its own elements, so a fold over several cells is put together here."""
    pieces, place = [], (0, 0)
    for fold in folds(cells):
        if fold.start >= place and fold.start[0] != fold.end[0]:
            pieces.append(_flow(within(cells, place, fold.start), context))
            inside = body(within(cells, *fold.inside), context)
            pieces.append(_folded(Markup(fold.label).striptags(), inside))
            place = fold.end
    return together(pieces, _flow(within(cells, place, (len(cells), 0)), context))


def _flow(cells: Cells, context: PageContext) -> Markup:
    pieces = []
    for is_reveal, run in groupby(cells, key=lambda cell: "reveal" in tags(cell)):
        html = together(_cell(cell, context) for cell in run)
        if is_reveal and html:
            html = _folded("Show the answer", html, "reveal guessed")
        pieces.append(html)
    return together(pieces)


def _folded(label: str, content: Markup, kind: str = "reveal") -> Markup:
    return tag("details", tag("summary", label), tag("div", content, class_="flow"), class_=kind)


def _cell(cell: NotebookNode, context: PageContext) -> Markup:
    if cell.cell_type == "code":
        html = together(_code(cell, context), outputs(cell, cell, context))
    elif source_is_hidden(cell) or not cell.source.strip():
        return Markup()
    elif cell.cell_type == "raw":
        html = tag("pre", cell.source, class_="output", tabindex=0)
    else:
        html = markdown(cell.source, cell, context)
    public = html if context.solutions or is_kept(cell) else without_secrets(html)
    if public != html:
        context.removed(cell, "the answers, notes and folds in what it shows")
    return public


def _code(cell: NotebookNode, context: PageContext) -> Markup:
    if not context.code or source_is_hidden(cell) or not cell.source.strip():
        return Markup()
    tree = parse(cell.source)
    asks = calls(tree, "Question")
    are_figures = all(model_of(output) in context.widgets.figures for output in cell.outputs)
    only_shows = (
        (cell.outputs or asks) and are_figures and tree.body and all(map(calls_us, tree.body))
    )
    if only_shows or cell.source.endswith(WITHHELD):
        return Markup()
    coloured = Markup(highlight(cell.source, PythonLexer(), HtmlFormatter(nowrap=True)))
    is_long = max(map(len, cell.source.splitlines())) > LONG_LINE
    kind = "highlight long" if is_long else "highlight"
    block = tag("div", tag("pre", coloured, tabindex=0), class_=kind)
    return _folded("Show the code, which holds the answer", block) if asks else block
