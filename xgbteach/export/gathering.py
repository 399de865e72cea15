"""The notebooks that a command line names, in reading order."""

import re
import warnings
from collections.abc import Sequence
from pathlib import Path

from .notebooks import page_name

VISIBLE = "[!.]*"  # the pattern of a name that is no checkpoint, or otherwise hidden


def gather(given: Sequence[Path]) -> list[Path]:
    """Each notebook once, whether it is named itself or by its folder."""
    named = [notebook for path in given for notebook in _named_by(path)]
    paths = list({path.resolve(): path for path in named}.values())
    _warn_of_subfolders(given)
    _require_distinct_pages(paths)
    return paths


def notebooks_in(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"{VISIBLE}.ipynb"), key=lambda path: reading_order(path.name))


def reading_order(name: str) -> str:
    """By name, with week2 before week10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name.casefold())


def _named_by(path: Path) -> list[Path]:
    if not path.exists():
        raise ValueError(f"There is no notebook or folder {path}.")
    found = notebooks_in(path) if path.is_dir() else [path]
    if not found:
        raise ValueError(f"There is no notebook in {path}.")
    return found


def _warn_of_subfolders(given: Sequence[Path]) -> None:
    for folder in given:
        for deeper in sorted(folder.glob(VISIBLE)):
            if deeper not in given and notebooks_in(deeper):
                warnings.warn(f"The notebooks in {deeper} are left out.", stacklevel=1)


def _require_distinct_pages(paths: Sequence[Path]) -> None:
    by_page: dict[str, Path] = {}
    for path in paths:
        first = by_page.setdefault(page_name(path).casefold(), path)
        if first != path:
            raise ValueError(f"{first} and {path} would be the same page.")
