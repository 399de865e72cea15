"""The notebooks that a command line names, in reading order."""

import re
import warnings
from collections.abc import Sequence
from pathlib import Path

from .notebooks import page_name

VISIBLE = "[!.]*"  # the pattern of a name that is no checkpoint, or otherwise hidden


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
