"""Notebooks with ready outputs, and their pages, made without a kernel."""

import json
from base64 import b64decode
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from traitlets.config import Config

from xgbteach.export.handout import HandoutExporter
from xgbteach.export.notebooks import prepared
from xgbteach.export.run import VIEW, Widgets

PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="  # noqa: E501


def prose(text, **metadata):
    return new_markdown_cell(text, metadata=metadata)


def code(source, *bundles, **metadata):
    outputs = [new_output("display_data", data=bundle) for bundle in bundles]
    return new_code_cell(source, outputs=outputs, metadata=metadata)


def view(model):
    return {VIEW: {"model_id": model}, "text/plain": "Widget()"}


def save(path, *cells, **metadata):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells), metadata=metadata), path)
    return path


class Page:
    def __init__(self, html):
        self.html = html
        self.soup = BeautifulSoup(html, "html.parser")
        self.article = self.soup.article

    @classmethod
    def at(cls, path):
        return cls(path.read_text("utf-8"))

    @property
    def download(self):
        return b64decode(self.soup.select_one("a[download]")["href"].partition(",")[2]).decode()

    @property
    def sources(self):
        return [cell["source"] for cell in json.loads(self.download)["cells"]]

    def links(self, selector):
        return [link["href"] for link in self.soup.select(selector)]


def render(
    *cells,
    path=Path("mine.ipynb"),
    widgets=None,
    runner=None,
    config=None,
    metadata=None,
    **options,
):
    notebook = prepared(new_notebook(cells=list(cells), metadata=metadata or {}), path.name)
    exporter = HandoutExporter(Config(config or {}), **options)

    def with_ready_outputs(running, _):
        for cell in running:
            cell.outputs = cells[cell.number - 1].get("outputs", [])
        return widgets or Widgets()

    handout = exporter.handout(notebook, path, runner or with_ready_outputs)
    page = Page(handout.render())
    page.entry = handout.entry
    page.warnings = handout.context.warnings
    page.removals = handout.context.removals
    return page
