"""From a file to a table: first its cells under their names, then what the cells hold."""

import csv
import warnings
from collections.abc import Collection
from os import PathLike
from pathlib import Path
from zipfile import BadZipFile

import pandas as pd
import pyarrow as pa
from python_calamine import CalamineError

from ...models.files import PICKLE_SUFFIXES
from .binary import read_parquet, read_workbook
from .cells import typed, whole_as_integers
from .footer import without_totals
from .reading import MAX_MB, Reading, require_within
from .text import read_text

READERS = {".parquet": read_parquet, ".xlsx": read_workbook, ".xlsm": read_workbook}
NOT_A_TABLE = (pd.errors.ParserError, pa.ArrowException, CalamineError, BadZipFile, csv.Error)


def read_table(
    path: str | PathLike[str],
    *,
    decimal: str | None = None,
    dates: str | None = None,
    text: Collection[str] = (),
    encoding: str | None = None,
    header: bool | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx or Parquet file into columns of numbers, dates and categories.

    A warning says what was left out. In a doubt, a message says which to give: `decimal` ("." or
    ","), `dates` ("dmy" or "mdy"), `text` (columns to keep as typed), `encoding` or `header`.
    """
    path = Path(path).expanduser()
    reading = Reading(decimal, dates, text, encoding, header)
    _check_file(path)
    read_cells = READERS.get(path.suffix.lower(), read_text)
    try:
        table = typed(read_cells(path, reading), reading)
        if table.empty:
            raise ValueError("The table has no rows of data.")
        return whole_as_integers(without_totals(table, reading))
    except NOT_A_TABLE as error:
        raise ValueError(f"{path.name} cannot be read as a table: {_in_brief(error)}") from None
    except UnicodeError:
        raise ValueError(f"{path.name} is not text in that encoding: give another.") from None
    finally:
        for note in reading.notes:
            warnings.warn(note, stacklevel=2)


def _check_file(path: Path) -> None:
    if not path.is_file():
        raise FileNotFoundError(f"There is no file at {path}.")
    require_within(path.stat().st_size / 1e6, MAX_MB, "MB")
    if path.suffix.lower() in PICKLE_SUFFIXES:
        raise ValueError(f"{path.name} is a pickle, which can run code and is never opened.")


def _in_brief(error: Exception) -> str:
    """The first line of a library's message, without the jargon of pandas' parser."""
    line = str(error).splitlines()[0].removeprefix("Error tokenizing data. C error: ")
    return line[:200].replace("EOF inside string starting at", "a quote stays open after")
