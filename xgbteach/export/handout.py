"""One notebook as one offline page: the exporter behind the command, nbconvert and the menu."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import Markup
from nbconvert.exporters import TemplateExporter
from nbformat import NotebookNode
from traitlets import Bool, default

from ..show.assets import data_address
from . import notebooks, source
from .cells import body
from .context import PageContext
from .outline import Course, Entry, entry_of, sections
from .page import page
from .prose import parsed
from .run import run
from .solutions import without_solutions
from .widgets import Widgets


@dataclass(frozen=True)
class Rendered:
    html: str
    removals: list[str]
    warnings: list[str]


@dataclass
class Handout:
    """What may be published of a notebook."""

    notebook: NotebookNode
    context: PageContext
    entry: Entry

    def render(self, course: Course) -> Rendered:
        """What is left out, or cannot be shown, is only known once the cells have been drawn."""
        self.context.pages = course.pages
        content = parsed(body(self.notebook.cells, self.context))
        title = content.select_one("h1:not(details *)")
        if title and title.text.split() == self.entry.title.split():
            title.extract()  # the page's header shows it
        html = page(
            "lesson.html",
            self.entry.title,
            entry=self.entry,
            lede=self.notebook.metadata.get("xgbteach", {}).get("summary"),
            sections=sections(content),
            body=Markup(str(content)),
            course=course,
            previous=course.neighbour(self.entry, -1),
            next=course.neighbour(self.entry, +1),
            file=self.context.path.name,
            download=self._download(),
            needs=self._files_named(),
        )
        return Rendered(html, self.context.removal_lines(), self.context.warnings)

    def _download(self) -> str | None:
        """The notebook is inside the page, so it can never replace the author's own file."""
        if not self.context.code:
            return None
        return data_address("application/x-ipynb+json", notebooks.download(self.notebook).encode())

    def _files_named(self) -> list[str]:
        """The author's data is never published unasked, so the page says what else is needed."""
        cells = [cell for cell in self.notebook.cells if not notebooks.source_is_hidden(cell)]
        code = [cell.source for cell in cells if cell.cell_type == "code"]
        texts = {text for cell in code for text in source.strings(cell)}
        # Unlike Path.is_file, this takes a text that is too long for a name.
        return sorted(text for text in texts if os.path.isfile(self.context.path.parent / text))  # noqa: PTH113


class HandoutExporter(TemplateExporter):
    """`jupyter nbconvert --to handout`, and Handout in JupyterLab's export menu."""

    export_from_notebook = "Handout"
    output_mimetype = "text/html"
    solutions = Bool(True, help="Keep answers and speaker notes.").tag(config=True)
    code = Bool(True, help="Show the code.").tag(config=True)

    @default("file_extension")
    def _file_extension_default(self) -> str:
        return ".html"

    @default("default_preprocessors")
    def _all_but_running(self) -> list[str]:
        """A handout always runs its notebook, first and once."""
        usual = TemplateExporter.default_preprocessors.default()
        return [name for name in usual if not name.endswith(".ExecutePreprocessor")]

    def from_notebook_node(self, nb: Any, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        resources = self._init_resources(resources)
        about = resources["metadata"]
        path = Path(about.get("path") or ".", f"{about['name']}.ipynb")
        notebook = notebooks.prepared(nb, path.name)
        handout = self.handout(notebook, path, run(notebook, path, self.config))
        rendered = handout.render(Course())
        for line in rendered.removals + rendered.warnings:
            self.log.warning("%s", line)
        return rendered.html, resources

    def handout(self, notebook: NotebookNode, path: Path, widgets: Widgets) -> Handout:
        """Cells are removed after they have run, since later ones may need them."""
        code = self.code and not (self.exclude_input or self.exclude_code_cell)
        context = PageContext(path, self.solutions, code, widgets)
        cells = notebook.cells
        if not self.solutions:
            cells = without_solutions(cells, context.removed)
        cells = notebooks.without_tagged(cells, context.removed)
        public = notebooks.changed(notebook, cells=cells)
        resources = self._init_resources({"metadata": {"name": path.stem, "path": path.parent}})
        for preprocessor in self._preprocessors:
            public, resources = preprocessor(public, resources)
        public.cells = self._without_excluded(public.cells)
        return Handout(public, context, entry_of(public, path))

    def _without_excluded(self, cells: list[NotebookNode]) -> list[NotebookNode]:
        excluded = {
            "markdown": self.exclude_markdown,
            "code": self.exclude_code_cell,
            "raw": self.exclude_raw,
        }
        for place, cell in enumerate(cells, start=1):
            cell.setdefault("number", place)  # a preprocessor may have added it
            if self.exclude_output:
                cell.outputs = []
        return [cell for cell in cells if not excluded.get(cell.cell_type)]
