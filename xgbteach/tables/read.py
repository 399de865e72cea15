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

from .binary import read_parquet, read_workbook
from .footer import typed_without_totals
from .reading import MAX_MB, Reading, option, require_within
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
    if not path.is_file():
        raise FileNotFoundError(f"There is no file at {path}.")
    require_within(path.stat().st_size / 1e6, MAX_MB, "MB")
    if path.suffix.lower() in (".pkl", ".pickle", ".joblib"):
        raise ValueError(f"{path.name} is a pickle, which can run code and is never opened.")
    read_cells = READERS.get(path.suffix.lower(), read_text)
    try:
        return typed_without_totals(read_cells(path, reading), reading).reset_index(drop=True)
    except NOT_A_TABLE as error:
        raise ValueError(f"{path.name} cannot be read as a table: {_in_brief(error)}") from None
    except UnicodeError:
        raise ValueError(f"{path.name} has another encoding: give {option('encoding')}.") from None
    finally:
        for note in reading.notes:
            warnings.warn(note, stacklevel=2)


def _in_brief(error: Exception) -> str:
    """The first line of a library's message, without the jargon of pandas' parser."""
    line = str(error).splitlines()[0].removeprefix("Error tokenizing data. C error: ")
    return line[:200].replace("EOF inside string starting at", "a quote stays open after")
