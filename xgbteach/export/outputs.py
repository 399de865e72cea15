"""A cell's outputs as JupyterLab shows them, or a note where a page cannot."""

import json
import re
from collections.abc import Mapping
from typing import Any

from bs4 import BeautifulSoup
from markupsafe import Markup
from nbconvert.filters import ansi2html
from nbformat import NotebookNode

from ..draw.markup import tag, together
from .context import PageContext
from .maths import set_aside
from .notebooks import picture_address
from .prose import markdown, offline, parsed
from .run import model_of

PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp")
FETCHES = re.compile(r"https?://[^\s\"']*(cdn|\.js\b)|require(js)?\(\[")
BOXES = ("BoxModel", "VBoxModel", "HBoxModel", "GridBoxModel")
FOLDED_BOXES = ("AccordionModel", "TabModel", "StackModel")


def outputs(holder: Mapping[str, Any], cell: NotebookNode, context: PageContext) -> Markup:
    """The outputs of `holder`: the cell itself, or an Output widget in it."""
    return together(_output(output, cell, context) for output in holder.get("outputs", []))


def _output(output: Mapping[str, Any], cell: NotebookNode, context: PageContext) -> Markup:
    if model := model_of(output):
        return _widget(model, cell, context)
    if "data" in output:
        return _richest(output, cell, context)
    return _text(output.get("text") or "\n".join(output.get("traceback", [])))


def _richest(output: Mapping[str, Any], cell: NotebookNode, context: PageContext) -> Markup:
    data = output["data"]
    if "text/html" in data:
        soup = parsed(data["text/html"])
        if not _needs_network(soup):
            for words in list(soup.strings):  # neither scripts nor comments
                words.replace_with(set_aside(words))
            return tag("div", offline(soup, cell, context), class_="output scroll", tabindex=0)
    if prose := data.get("text/markdown") or data.get("text/latex"):
        return markdown(prose, cell, context)
    for kind in PICTURES:
        if kind in data:
            return _picture(kind, data[kind], output.get("metadata", {}).get(kind, {}), cell)
    if "application/json" in data:
        return _text(json.dumps(data["application/json"], indent=2, ensure_ascii=False))
    if unknown := sorted(set(data) - {"text/plain"}):
        return tag("p", context.missing(cell, f"This output ({unknown[0]}) needs Jupyter."))
    return _text(data.get("text/plain", ""))


def _needs_network(soup: BeautifulSoup) -> bool:
    """Whether it loads a script, or is empty but for code that names one on the web."""
    if soup.select("script[src]"):
        return True
    code = [script.text for script in soup.select("script")]
    code += [str(frame["srcdoc"]) for frame in soup.select("iframe[srcdoc]")]
    return any(map(FETCHES.search, code)) and not soup.select("table, img, svg, pre")


def _picture(kind: str, content: str, about: Mapping[str, Any], cell: NotebookNode) -> Markup:
    alt = cell.metadata.get("alt") or about.get("alt") or f"The picture of cell {cell.number}"
    picture = tag("img", alt=alt, src=picture_address(kind, content), width=about.get("width"))
    return tag("div", picture, class_="output")


def _text(text: str) -> Markup:
    return tag("pre", Markup(ansi2html(text)), class_="output", tabindex=0) if text else Markup()


def _widget(model: str, cell: NotebookNode, context: PageContext) -> Markup:
    widgets = context.widgets
    if model in widgets.figures:
        return Markup(widgets.figures[model])
    state = widgets.states.get(model, {})
    kind = state.get("_model_name")
    if kind in BOXES:
        return together(_widget(child, cell, context) for child in widgets.children(model))
    if kind in FOLDED_BOXES:
        return _panels(model, cell, context)
    if kind == "OutputModel":
        return outputs(state, cell, context)
    if kind == "HTMLModel":
        return _richest({"data": {"text/html": state["value"]}}, cell, context)
    if kind == "HTMLMathModel":
        return markdown(state["value"], cell, context)
    if kind == "LabelModel":
        return tag("p", state["value"])
    if kind == "ImageModel" and state["format"] != "url" and model in widgets.buffers:
        content = widgets.buffers[model][("value",)]["data"]
        return _picture(f"image/{state['format']}", content, {}, cell)
    name, value = state.get("description"), state.get("value")
    note = f"The control “{name}” needs Jupyter." if name else "This widget needs Jupyter."
    if name and isinstance(value, int | float):
        note += f" Here it is at {value}."
    return tag("p", context.missing(cell, note))


def _panels(model: str, cell: NotebookNode, context: PageContext) -> Markup:
    """Tabs and accordions: what JupyterLab shows only on a click is folded here too."""
    state = context.widgets.states[model]
    titles = dict(enumerate(state.get("titles", [])))
    panels = []
    for place, child in enumerate(context.widgets.children(model)):
        is_open = place == state.get("selected_index")
        title = tag("summary", titles.get(place) or f"Part {place + 1}")
        content, kind = _widget(child, cell, context), "selected" if is_open else None
        panels.append(tag("details", title, content, open=is_open, class_=kind))
    return together(panels)
