"""Notebooks as data: finding and reading them, their tags, and the copy for download."""

import json
import re
import warnings
from collections.abc import Callable, Collection, Sequence
from pathlib import Path, PurePath
from textwrap import dedent

import nbformat
from nbformat import NotebookNode

from ..show.assets import data_address

Cells = list[NotebookNode]
Tell = Callable[[NotebookNode, str], None]  # hears what was removed from which cell

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
PUBLIC = ("tags", "alt", "slideshow", "jupyter")  # the cell metadata that a download keeps
NOT_A_NOTEBOOK = (nbformat.ValidationError, nbformat.NBFormatError, nbformat.reader.NotJSONError)
VISIBLE = "[!.]*"  # the pattern of a name that is no checkpoint, or otherwise hidden


def read(path: Path) -> NotebookNode:
    try:
        notebook = nbformat.convert(nbformat.reader.reads(path.read_text("utf-8-sig")), 4)
        return prepared(notebook, path.name)
    except (AttributeError, KeyError, TypeError, UnicodeError, *NOT_A_NOTEBOOK):
        raise ValueError(f"{path} is not a Jupyter notebook.") from None


def prepared(notebook: NotebookNode, name: str) -> NotebookNode:
    """A copy whose cells know their number, so that a message can name them after others go."""
    about = notebook.metadata
    language = about.get("kernelspec", {}).get("language")
    language = language or about.get("language_info", {}).get("name") or "python"
    if "python" not in language.lower():
        raise ValueError(f"{name} is written in {language}, and only Python can be exported.")
    if not isinstance(about.get("xgbteach", {}), dict):
        raise ValueError(f'In the metadata of {name}, "xgbteach" must hold a summary and minutes.')
    copy = nbformat.from_dict(notebook)
    for number, cell in enumerate(copy.cells, start=1):
        cell.number = number
        cell.source = cell.source.replace("\r\n", "\n")
        if cell.cell_type == "code":
            cell.source = dedent(cell.source)  # as IPython runs it
    return copy


def changed(cell: NotebookNode, **changes: object) -> NotebookNode:
    return NotebookNode({**cell, **changes})


def tags(cell: NotebookNode) -> set[str]:
    """`Remove_Cell` counts as `remove-cell`."""
    return {tag.strip().lower().replace("_", "-") for tag in cell.metadata.get("tags", [])}


def is_kept(cell: NotebookNode) -> bool:
    return "keep" in tags(cell)


def source_is_hidden(cell: NotebookNode) -> bool:
    """As nbconvert marks a cell whose input is to be removed."""
    return bool(cell.metadata.get("transient", {}).get("remove_source"))


def without_tagged(cells: Cells, tell: Tell) -> Cells:
    """Follow Jupyter Book's tags, which need no setting."""
    kept = []
    for cell in cells:
        for tag in sorted(tags(cell) & {"remove-cell", "remove-input", "remove-output"}):
            tell(cell, f"the {tag.removeprefix('remove-')}, which is tagged {tag}")
        if "remove-input" in tags(cell):
            cell = changed(cell, metadata=cell.metadata | {"transient": {"remove_source": True}})
        if "remove-output" in tags(cell):
            cell = changed(cell, outputs=[])
        if "remove-cell" not in tags(cell):
            kept.append(cell)
    return kept


def download(notebook: NotebookNode, shown: Collection[tuple[int, str]]) -> str:
    """The address of a new notebook, built from what is public, so nothing unseen goes with it."""
    cells = []
    for place, cell in enumerate(notebook.cells, start=1):
        public = {"cell_type": cell.cell_type, "id": f"cell-{place}", "source": cell.source}
        public["metadata"] = {key: cell.metadata[key] for key in PUBLIC if key in cell.metadata}
        attached = cell.get("attachments", {})
        if cell.cell_type == "code":
            public |= {"execution_count": None, "outputs": []}
        elif used := {name: attached[name] for name in attached if (cell.number, name) in shown}:
            public["attachments"] = used
        if not source_is_hidden(cell):
            cells.append(public)
    about = {"kernelspec": KERNEL, "xgbteach": notebook.metadata.get("xgbteach", {})}
    whole = {"cells": cells, "metadata": about, "nbformat": 4, "nbformat_minor": 5}
    return data_address("application/x-ipynb+json", json.dumps(whole, indent=1).encode())


def page_name(notebook: PurePath) -> str:
    return f"{notebook.stem}.html"


def picture_address(kind: str, content: str) -> str:
    """A notebook stores a picture in base64, except that SVG may be kept as text."""
    if "<" in content:
        return data_address(kind, content.encode())
    return f"data:{kind};base64,{content.strip()}"


def gather(given: Sequence[Path]) -> list[Path]:
    """Each notebook once, whether it is named itself or by its folder."""
    by_page: dict[str, Path] = {}
    for path in given:
        if not path.exists():
            raise ValueError(f"There is no notebook or folder {path}.")
        if path.is_dir() and not notebooks_in(path):
            raise ValueError(f"There is no notebook in {path}.")
        for notebook in notebooks_in(path) if path.is_dir() else [path]:
            first = by_page.setdefault(page_name(notebook).casefold(), notebook)
            if first.resolve() != notebook.resolve():
                raise ValueError(f"{first} and {notebook} would be the same page.")
        for deeper in sorted(path.glob(VISIBLE)):
            if deeper not in given and notebooks_in(deeper):
                warnings.warn(f"The notebooks in {deeper} are left out.", stacklevel=1)
    return list(by_page.values())


def notebooks_in(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"{VISIBLE}.ipynb"), key=lambda path: reading_order(path.name))


def reading_order(name: str) -> str:
    """By name, with week2 before week10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name.casefold())
