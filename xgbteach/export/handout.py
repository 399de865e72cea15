"""Run a notebook and write it as one offline page: the command and the nbconvert exporter."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert.exporters import Exporter
from traitlets import Bool

from ..course import lessons
from ..show.frozen import EXPORTING
from .cells import cell_html, finish
from .page import page, write


class HandoutExporter(Exporter):
    """`jupyter nbconvert --to handout`, and Handout in JupyterLab's export menu."""

    export_from_notebook = "Handout"
    output_mimetype = "text/html"
    solutions = Bool(True, help="Keep answers and speaker notes.").tag(config=True)
    code = Bool(True, help="Show the code.").tag(config=True)

    def _file_extension_default(self) -> str:
        return ".html"

    def from_notebook_node(self, nb: Any, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        resources = self._init_resources(resources)
        about = resources["metadata"]
        path = Path(about.get("path") or ".", f"{about['name']}.ipynb")
        return handout(deepcopy(nb), path, self.solutions, self.code)[1], resources


def handout(
    notebook: nbformat.NotebookNode,
    path: Path,
    solutions: bool,
    code: bool,
    siblings: Sequence[Path] = (),
) -> tuple[str, str]:
    """The title and the page of `notebook`, which runs in the folder of `path`."""
    _run(notebook, path)
    cells = [c for c in notebook.cells if solutions or "solution" not in c.metadata.get("tags", [])]
    html = "\n".join(cell_html(cell, path.parent, code) for cell in cells)
    body = finish(html, solutions, [sibling.name for sibling in siblings])
    title = body.h1.text if body.h1 else path.stem
    return title, page("page.html", title, body=str(body))


def _run(notebook: nbformat.NotebookNode, path: Path) -> None:
    # With no folders to search, the kernel is this Python, which is known to have xgbteach.
    kernel = AsyncKernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), transport_encryption="auto"
    )
    started: list[int] = []
    client = NotebookClient(
        notebook,
        kernel,
        store_widget_state=False,
        coalesce_streams=True,
        on_cell_start=lambda cell, cell_index: started.append(cell_index),
    )
    try:
        client.execute(cwd=path.parent, env=os.environ | {EXPORTING: "1"}, cleanup_kc=True)
    except (CellExecutionError, DeadKernelError) as error:
        fault = f"{error.ename}: {error.evalue}" if isinstance(error, CellExecutionError) else error
        line = notebook.cells[started[-1]].source.strip().partition("\n")[0]
        raise ValueError(f"{path.name}, cell {started[-1] + 1} ({line}): {fault}") from None


def _read(path: Path) -> nbformat.NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise ValueError(f"{path} is not a Jupyter notebook.") from None


def write_handouts(notebooks: list[Path], output: Path, no_solutions: bool, no_code: bool) -> None:
    """Without `notebooks`, the whole course and an index. One that fails does not stop the rest."""
    paths = notebooks or lessons.notebooks()
    targets = {f"{path.stem}.html": (path, _read(path)) for path in paths}
    if len(targets) < len(paths):
        raise ValueError("Two of the notebooks have the same name, so their handouts would too.")

    def export(name: str) -> str:
        path, notebook = targets[name]
        print(f"Running {path.name}\n", end="", flush=True)
        title, html = handout(notebook, path, not no_solutions, not no_code, paths)
        write(output / name, html)
        return title

    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        jobs = {name: pool.submit(export, name) for name in targets}
    if faults := [str(job.exception()) for job in jobs.values() if job.exception()]:
        raise ValueError("\n".join(faults))
    if not notebooks:
        pages = {name: job.result() for name, job in jobs.items()}
        write(
            output / "index.html", page("index.html", "XGBoost's feature importances", pages=pages)
        )
