"""From a file to a table: find the header and the cells, whatever the format."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import filterfalse, islice
from os import PathLike
from pathlib import Path
from statistics import multimode
from typing import Any
from zipfile import BadZipFile, ZipFile

import chardet
import clevercsv
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from python_calamine import CalamineError, CalamineWorkbook

from ..model.rows import listing
from .columns import find_column, typed

MAX_MB, MAX_COLUMNS, MAX_CELLS = 500, 2000, 250_000_000
TOP = 200  # rows in which the separator and the header are looked for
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
    start = _header(top)
    columns = [
        pd.Series([None if cell == "" else cell for cell in cells], dtype=float)
        if all(type(cell) in (float, int) or cell == "" for cell in cells)
        else pd.Series(map(_spelled, cells), dtype="str")
        for cells in zip(*rows[start + 1 :])
    ]
    table = pd.DataFrame(dict(enumerate(columns)))
    return _named(table.set_axis(table.index + start + 1), top[start])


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
    start = _header(top)
    width = len(top[start])
    _limit(width, MAX_COLUMNS, "columns")

    uneven: dict[int, list[str]] = {}

    def set_aside(row: Any) -> str:
        uneven[row.number - 1] = next(csv.reader([row.text], delimiter=separator))
        return "skip"

    names = [str(i) for i in range(width)]
    table = pyarrow.csv.read_csv(
        pa.py_buffer(text.encode() + b"\n"),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    ).to_pandas()
    if long := [n for n, cells in uneven.items() if n > start and "".join(cells[width:]).strip()]:
        raise ValueError(f"Row {long[0] + 1} has more cells than the header has names.")
    table.index = pd.RangeIndex(len(table) + len(uneven)).difference(list(uneven))
    if short := {n: (cells + [""] * width)[:width] for n, cells in uneven.items() if n > start}:
        table = pd.concat([table, pd.DataFrame(short.values(), list(short), names)]).sort_index()
    table = _named(table.loc[start + 1 :], top[start])
    return table, "." if separator == "," else None


def _header(top: Sequence[Sequence[str]]) -> int:
    """The first row that spans the table. Titles and notes above it fill fewer cells."""
    filled = [[i for i, cell in enumerate(row) if cell.strip()] for row in top]
    if not any(filled):
        raise ValueError("The file is empty.")
    last = max(multimode(cells[-1] for cells in filled if cells))
    first = min(cells[0] for cells in filled if cells)
    spans = [bool(c) and c[-1] >= last and 2 * len(c) > last - first for c in filled]
    if not any(spans):
        raise ValueError("No row names the columns: add a header above the data.")
    return spans.index(True)


def _named(table: pd.DataFrame, header: Sequence[str]) -> pd.DataFrame:
    for _ in range(min(TOP, len(table))):
        if not _is_footer([str(c).strip() for c in table.iloc[-1].dropna()], table.shape[1]):
            break
        table = table.iloc[:-1]
    names = [name.strip() for name in header[: table.shape[1]]]
    numbers = pd.to_numeric(pd.Series(names).str.replace(",", "."), errors="coerce").dropna()
    if 2 * len(numbers) > len(names) and not (numbers.diff().dropna() == 1).all():
        raise ValueError(f"The first row holds data ({listing(names, 3)}): add a row of names.")
    if twice := [name for name, n in Counter(names).items() if name and n > 1]:
        raise ValueError(f"Two columns are named {listing(twice)}: rename one.")
    used = [
        bool(name) or table.iloc[:, i].replace("", None).notna().any()
        for i, name in enumerate(names)
    ]
    return table.set_axis([name or f"column {i + 1}" for i, name in enumerate(names)], axis=1).loc[
        :, used
    ]


def _is_footer(cells: list[str], width: int) -> bool:
    """A row of totals, or a lone note under a table of three or more columns."""
    first, *rest = [cell for cell in cells if cell] or [""]
    note = width > 2 and not rest and bool(re.match(r"[^-\d].*[ :`]", first))
    return not first or note or first.casefold().rstrip(":") in ("total", "totals", "grand total")
