"""From a file to a table: its cells, whatever the format."""

import csv
import io
import re
from collections.abc import Collection
from itertools import filterfalse, islice
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import chardet
import clevercsv
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from python_calamine import CalamineError, CalamineWorkbook

from .columns import find_column, typed
from .header import TOP, find_header, named

MAX_MB, MAX_COLUMNS, MAX_CELLS = 500, 2000, 250_000_000
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "gb18030", "cp932", "cp949")


def read_table(
    path: str | PathLike[str],
    *,
    decimal: str | None = None,
    dates: str | None = None,
    text: Collection[str] = (),
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx or Parquet file into columns of numbers, dates and categories.

    Where the file is ambiguous, an error says which of these to give: `decimal` ("." or ","),
    `dates` ("dmy" or "mdy"), or `text` (the columns to keep as text).
    """
    path = Path(path).expanduser()
    if decimal not in (None, ".", ",") or dates not in (None, "dmy", "mdy"):
        raise ValueError("decimal must be '.' or ',', and dates 'dmy' or 'mdy'.")
    if not path.is_file():
        raise FileNotFoundError(f"There is no file at {path}.")
    _limit(path.stat().st_size / 1e6, MAX_MB, "MB")
    suffix = path.suffix.lower()
    usual: str | None = "."
    if suffix in (".pkl", ".pickle", ".joblib"):
        raise ValueError(f"{path.name} is a pickle, which can run code and is never opened.")
    try:
        if suffix == ".parquet":
            table = _parquet(path)
        elif suffix in (".xlsx", ".xlsm"):
            table = _workbook(path)
        else:
            table, usual = _delimited(path, encoding)
    except (pa.ArrowException, CalamineError, BadZipFile, csv.Error, clevercsv.Error) as error:
        cause = str(error).splitlines()[0][:200]
        raise ValueError(f"{path.name} cannot be read as a table: {cause}") from None
    text = [find_column(table, name) for name in ([text] if isinstance(text, str) else text)]
    table = typed(table, decimal, usual, dates, text)
    if table.empty:
        raise ValueError(f"{path.name} has no rows of data.")
    return table


def _limit(size: float, limit: int, unit: str) -> None:
    if size > limit:
        raise ValueError(f"The table has {size:,.0f} {unit}, and the limit is {limit:,}.")


def _parquet(path: Path) -> pd.DataFrame:
    with pyarrow.parquet.ParquetFile(path) as file:
        _limit(file.metadata.num_columns, MAX_COLUMNS, "columns")
        _limit(file.metadata.num_columns * file.metadata.num_rows, MAX_CELLS, "cells")
        table = file.read().to_pandas(date_as_object=False)
    return table.reset_index(drop=table.index.names == [None]).rename(columns=str)


def _workbook(path: Path) -> pd.DataFrame:
    """The sheet with the most cells. A column that is all numbers stays so; others become text."""
    with ZipFile(path) as archive:
        _limit(sum(part.file_size for part in archive.infolist()) / 1e6, 2 * MAX_MB, "MB unpacked")
    with CalamineWorkbook.from_path(path) as book:
        sheets = [book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names]
        sheet = max(sheets, key=lambda s: s.height * s.width)
        _limit(sheet.width, MAX_COLUMNS, "columns")
        rows = sheet.to_python(skip_empty_area=False)
    top = [[_spelled(cell) for cell in row] for row in rows[:TOP]]
    start = find_header(top)
    columns = [
        pd.Series([None if cell == "" else cell for cell in cells], dtype=float)
        if all(type(cell) in (float, int) or cell == "" for cell in cells)
        else pd.Series(map(_spelled, cells), dtype="str")
        for cells in zip(*rows[start + 1 :])
    ]
    table = pd.DataFrame(dict(enumerate(columns)))
    return named(table.set_axis(table.index + start + 1), top[start])


def _spelled(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _delimited(path: Path, encoding: str | None) -> tuple[pd.DataFrame, str | None]:
    """The cells as text, and the decimal mark that goes with their separator, if one does."""
    data = path.read_bytes()
    # Only the distinct cells that are not ASCII say anything about the encoding.
    foreign = b"".join(islice((line for line in io.BytesIO(data) if not line.isascii()), TOP))
    cells = dict.fromkeys(filterfalse(bytes.isascii, re.split(b'[,;\t"\r\n]', foreign)))
    encoding = encoding or chardet.detect(b" ".join(cells), include_encodings=ENCODINGS)["encoding"]
    try:
        text = data.decode(encoding or "utf-8").removeprefix("\ufeff").replace("\0", "")
    except (UnicodeDecodeError, LookupError):
        raise ValueError(f"{path.name} is not text in {encoding or 'a known encoding'}.") from None
    lines = list(islice(io.StringIO(text[:2_000_000], newline=None), TOP))
    sample = "".join(line[:500].rstrip("\n") + "\n" for line in lines[:40] if line.strip())
    dialect = clevercsv.Detector().detect(sample, delimiters=list(",;\t|")) if sample else None
    separator = (dialect and dialect.delimiter) or ","
    top = list(csv.reader(lines, delimiter=separator))
    start = find_header(top)
    width = len(top[start])
    _limit(width, MAX_COLUMNS, "columns")

    uneven: dict[int, list[str]] = {}

    def set_aside(row: Any) -> str:
        uneven[row.number - 1] = next(csv.reader([row.text], delimiter=separator))
        return "skip"

    names = [str(i) for i in range(width)]
    table = pyarrow.csv.read_csv(
        pa.py_buffer(text.encode() + b"\n\n"),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.large_string()),
            null_values=[""],
            strings_can_be_null=True,
        ),
    ).to_pandas()
    if long := [n for n, cells in uneven.items() if n > start and "".join(cells[width:]).strip()]:
        raise ValueError(f"Row {long[0] + 1} has more cells than the header has names.")
    table.index = pd.RangeIndex(len(table) + len(uneven)).difference(list(uneven))
    last = len(table) + len(uneven) - 1  # the empty row added above, unless a quote swallowed it
    if last in uneven or table.loc[last].notna().any():
        raise ValueError(f"A quote in row {last + 1} is never closed.")
    if short := {n: (cells + [""] * width)[:width] for n, cells in uneven.items() if n > start}:
        table = pd.concat([table, pd.DataFrame(short.values(), list(short), names)]).sort_index()
    table = named(table.loc[start + 1 :], top[start])
    return table, "." if separator == "," else None
