"""A notebook as data: reading it, its cells' tags, and the copy that a reader downloads."""

import json
from collections.abc import Callable
from pathlib import Path, PurePath
from textwrap import dedent
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode

from ..show.assets import data_address

Tell = Callable[[NotebookNode, str], None]  # hears what was removed from which cell

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
PUBLIC = ("tags", "alt", "slideshow", "jupyter")  # the cell metadata that a download keeps
NOT_A_NOTEBOOK = (nbformat.ValidationError, nbformat.NBFormatError, nbformat.reader.NotJSONError)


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


def hide_source(cell: NotebookNode) -> NotebookNode:
    """Marked as nbconvert marks a cell whose input is to be removed."""
    return changed(cell, metadata={**cell.metadata, "transient": {"remove_source": True}})


def source_is_hidden(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("transient", {}).get("remove_source"))


def without_tagged(cells: list[NotebookNode], tell: Tell) -> list[NotebookNode]:
    """Follow Jupyter Book's tags, which need no setting."""
    kept = []
    for cell in cells:
        for tag in sorted(tags(cell) & {"remove-cell", "remove-input", "remove-output"}):
            tell(cell, f"the {tag.removeprefix('remove-')}, which is tagged {tag}")
        if "remove-input" in tags(cell):
            cell = hide_source(cell)
        if "remove-output" in tags(cell):
            cell = changed(cell, outputs=[])
        if "remove-cell" not in tags(cell):
            kept.append(cell)
    return kept


def download(notebook: NotebookNode) -> str:
    """A new notebook, built from what is public, so that nothing unseen travels with it."""
    cells = [cell for cell in notebook.cells if not source_is_hidden(cell)]
    about = {"kernelspec": KERNEL, "xgbteach": notebook.metadata.get("xgbteach", {})}
    public = [_public(cell, f"cell-{place}") for place, cell in enumerate(cells, start=1)]
    whole = {"cells": public, "metadata": about, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole, indent=1)


def _public(cell: NotebookNode, identity: str) -> dict[str, object]:
    about = {key: cell.metadata[key] for key in PUBLIC if key in cell.metadata}
    public = {"cell_type": cell.cell_type, "id": identity, "metadata": about, "source": cell.source}
    if cell.cell_type == "code":
        return public | {"execution_count": None, "outputs": []}
    attached = cell.get("attachments", {})
    used = {name: attached[name] for name in attached if name in unquote(cell.source)}
    if used:
        public["attachments"] = used
    return public


def page_name(notebook: PurePath) -> str:
    return f"{notebook.stem}.html"


def picture_address(kind: str, content: str) -> str:
    """A notebook stores a picture in base64, except that SVG may be kept as text."""
    if "<" in content:
        return data_address(kind, content.encode())
    return f"data:{kind};base64,{content.strip()}"
