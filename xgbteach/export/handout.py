"""One notebook as one offline page: the exporter behind the command, nbconvert and the menu."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from markupsafe import Markup
from nbconvert.exporters import TemplateExporter
from nbformat import NotebookNode
from traitlets import Bool, Unicode, default

from . import notebooks
from .cells import body
from .context import PageContext
from .outline import HOME, Entry, entry_of, sections
from .page import page
from .prose import parsed
from .run import Runner, run
from .solutions.running import run_without_solutions


@dataclass
class Handout:
    """What may be published of a notebook."""

    notebook: NotebookNode
    context: PageContext
    entry: Entry

    def render(self, course: Sequence[Entry] = (), has_home: bool = False) -> str:
        """`course` is the pages that lie together, in reading order."""
        context = self.context
        context.pages = [entry.page for entry in course] + [HOME] * has_home
        content = parsed(body(self.notebook.cells, context))
        title = content.select_one("h1:not(details *)")
        if title and title.text.split() == self.entry.title.split():
            title.extract()  # the page's header shows it
        return page(
            "lesson.html",
            self.entry.title,
            entry=self.entry,
            lede=self.notebook.metadata.get("xgbteach", {}).get("summary"),
            sections=sections(content),
            body=Markup(str(content)),
            course=course,
            has_home=has_home,
            solutions=context.solutions,
            file=context.path.name,
            download=context.code and notebooks.download(self.notebook, context.attachments),
        )


class HandoutExporter(TemplateExporter):
    """`jupyter nbconvert --to handout`, and Handout in JupyterLab's export menu."""

    export_from_notebook = "Handout"
    output_mimetype = "text/html"
    file_extension = Unicode(".html").tag(config=True)
    solutions = Bool(True, help="Keep answers and speaker notes.").tag(config=True)
    code = Bool(True, help="Show the code.").tag(config=True)

    @default("default_preprocessors")
    def _all_but_running(self) -> list[str]:
        """A handout always runs its notebook itself, and first."""
        usual = TemplateExporter.default_preprocessors.default()
        return [name for name in usual if not name.endswith(".ExecutePreprocessor")]

    def from_notebook_node(self, nb: Any, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        resources = self._init_resources(resources)
        about = resources["metadata"]
        path = Path(about.get("path") or ".", f"{about['name']}.ipynb")
        handout = self.handout(notebooks.prepared(nb, path.name), path)
        html = handout.render()
        for line in handout.context.removal_lines() + handout.context.warnings:
            self.log.warning("%s", line)
        return html, resources

    def handout(self, notebook: NotebookNode, path: Path, runner: Runner | None = None) -> Handout:
        """Solutions go before the run. Other cells go after it, since later ones may need them."""
        runner = runner or partial(run, path, self.config)
        code = self.code and not (self.exclude_input or self.exclude_code_cell)
        context, cells = PageContext(path, self.solutions, code), notebook.cells
        try:
            if self.solutions:
                context.widgets = runner(cells, None)
            else:
                cells = run_without_solutions(cells, context, runner)
        except ValueError as error:
            raise ValueError(f"{path.name}, {error}") from None
        public = notebooks.changed(notebook, cells=notebooks.without_tagged(cells, context.removed))
        resources = self._init_resources({"metadata": {"name": path.stem, "path": path.parent}})
        for preprocessor in self._preprocessors:
            public, resources = preprocessor(public, resources)
        excluded = {
            "markdown": self.exclude_markdown,
            "code": self.exclude_code_cell,
            "raw": self.exclude_raw,
        }
        for place, cell in enumerate(public.cells, start=1):
            cell.setdefault("number", place)  # a preprocessor may have added it
            if self.exclude_output:
                cell.outputs = []
        public.cells = [cell for cell in public.cells if not excluded.get(cell.cell_type)]
        return Handout(public, context, entry_of(public, path))
