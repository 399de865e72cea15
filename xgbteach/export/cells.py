"""A notebook's cells as the body of a page, with each answer folded until it is asked for."""

from collections.abc import Sequence
from itertools import groupby

from markupsafe import Markup
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ..draw.markup import tag, together
from . import folds, source
from .context import PageContext
from .notebooks import source_is_hidden, tags
from .outputs import outputs
from .prose import markdown
from .solutions import WITHHELD
from .widgets import model_of

LONG_LINE = 79  # characters: more do not fit the reading column


def body(cells: Sequence[NotebookNode], context: PageContext) -> Markup:
    """Each cell closes its own elements, so a fold over several cells is put together here."""
    pieces = []
    whole = folds.everything(cells)
    start = whole.start
    for fold in folds.folds(cells):
        if fold.whole.start.cell != fold.whole.end.cell:
            pieces.append(_flow(folds.within(cells, folds.Span(start, fold.whole.start)), context))
            label = Markup(fold.label).striptags()
            pieces.append(_folded(label, body(folds.within(cells, fold.inside), context)))
            start = fold.whole.end
    pieces.append(_flow(folds.within(cells, folds.Span(start, whole.end)), context))
    return together(pieces)


def _flow(cells: Sequence[NotebookNode], context: PageContext) -> Markup:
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
        return together(_code(cell, context), outputs(cell, cell, context))
    if source_is_hidden(cell) or not cell.source.strip():
        return Markup()
    if cell.cell_type == "raw":
        return tag("pre", cell.source, class_="output", tabindex=0)
    return markdown(cell.source, cell, context)


def _code(cell: NotebookNode, context: PageContext) -> Markup:
    if not context.code or source_is_hidden(cell) or not cell.source.strip():
        return Markup()
    if cell.source.endswith(WITHHELD) or _only_shows_figures(cell, context):
        return Markup()
    coloured = Markup(highlight(cell.source, PythonLexer(), HtmlFormatter(nowrap=True)))
    is_long = max(map(len, cell.source.splitlines())) > LONG_LINE
    kind = "highlight long" if is_long else "highlight"
    block = tag("div", tag("pre", coloured, tabindex=0), class_=kind)
    if source.calls(cell.source, "Question"):
        return _folded("Show the code, which holds the answer", block)
    return block


def _only_shows_figures(cell: NotebookNode, context: PageContext) -> bool:
    are_figures = all(model_of(output) in context.widgets.figures for output in cell.outputs)
    asks = bool(cell.outputs or source.calls(cell.source, "Question"))
    return asks and are_figures and source.only_calls_us(cell.source)
