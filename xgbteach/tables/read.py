"""From a file to a table, whatever the format. A slow import waits until it is needed."""

import csv
import encodings
import re
import warnings
from collections.abc import Collection
from itertools import chain, islice, zip_longest
from os import PathLike
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import pandas as pd
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from .columns import Reading, typed
from .header import TOP, find_header, named, without_totals

MAX_MB, MAX_COLUMNS, MAX_CELLS = 500, 2000, 250_000_000
is_plain = re.compile(r"(-?(0|[1-9]\d{0,14})(\.\d+)?(e-\d+)?|NA)?").fullmatch  # pandas reads these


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
    if decimal not in (None, ".", ",") or dates not in (None, "dmy", "mdy") or type(header) is int:
        raise ValueError("decimal must be '.' or ',', dates 'dmy' or 'mdy', header True or False.")
    if encoding and not encodings.search_function(encoding.lower()):
        raise ValueError(f"There is no encoding called {encoding!r}.")
    if not path.is_file():
        raise FileNotFoundError(f"There is no file at {path}.")
    _limit(path.stat().st_size / 1e6, MAX_MB, "MB")
    if (suffix := path.suffix.lower()) in (".pkl", ".pickle", ".joblib"):
        raise ValueError(f"{path.name} is a pickle, which can run code and is never opened.")
    reading = Reading(decimal, dates, [text] if isinstance(text, str) else text, encoding, header)
    reader = {".parquet": _parquet, ".xlsx": _workbook, ".xlsm": _workbook}.get(suffix, _delimited)
    try:
        table = without_totals(typed(reader(path, reading), reading), reading)
        return table.astype({name: "int64" for name, column in table.items() if _is_whole(column)})
    except (pd.errors.ParserError, pa.ArrowException, CalamineError, BadZipFile, csv.Error) as bad:
        cause = str(bad).splitlines()[0].split("C error: ")[-1][:200]
        cause = cause.replace("EOF inside string starting at", "a quote stays open after")
        raise ValueError(f"{path.name} cannot be read as a table: {cause}") from None
    except UnicodeError:
        raise ValueError(f"{path.name} is not text in that encoding: give another.") from None
    finally:
        for note in reading.notes:
            warnings.warn(note, stacklevel=2)


def _limit(size: float, limit: int, unit: str) -> None:
    if size > limit:
        raise ValueError(f"The table has {size:,.0f} {unit}, and the limit is {limit:,}.")


def _is_whole(column: pd.Series) -> bool:
    likely = column.dtype == float and all(map(float.is_integer, column[:9]))
    return likely and (column.abs() < 2**53).all() and column.equals(column.round())


def _parquet(path: Path, _: Reading) -> pd.DataFrame:
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path) as file:
        _limit(file.metadata.num_columns, MAX_COLUMNS, "columns")
        _limit(file.metadata.num_columns * file.metadata.num_rows, MAX_CELLS, "cells")
        table = file.read().to_pandas(date_as_object=False)
    return table.reset_index(drop=table.index.names == [None]).rename(columns=str)


def _workbook(path: Path, reading: Reading) -> pd.DataFrame:
    with ZipFile(path) as archive:
        _limit(sum(part.file_size for part in archive.infolist()) / 1e6, 2 * MAX_MB, "MB unpacked")
    with CalamineWorkbook.from_path(path) as book:
        sheets = [book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names]
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
        _limit(sheet.width, MAX_COLUMNS, "columns")
        rows = [list(map(_as_typed, row)) for row in sheet.to_python(skip_empty_area=False)]
    if len(sheets) > 1:
        reading.notes.append(f"Only the largest sheet, {sheet.name!r}, is read.")
    reading.settle_decimal(cell for cell in chain(*rows[:TOP]) if isinstance(cell, str))
    start, names = find_header([list(map(str, row)) for row in rows[:TOP]], reading)
    cells = pd.DataFrame(rows, dtype=object)[start:]
    return named(cells.where(cells != ""), names, reading).infer_objects()


def _as_typed(cell: object) -> object:
    return int(cell) if isinstance(cell, float) and str(cell).endswith(".0") else cell


def _delimited(path: Path, reading: Reading) -> pd.DataFrame:
    import chardet
    import clevercsv

    if not reading.encoding:  # only the distinct cells that are not ASCII say anything about it
        with path.open("rb") as raw:
            foreign = b"".join(islice((line for line in raw if not line.isascii()), TOP))
        cells = dict.fromkeys(c for c in re.split(b'[,;\t"\r\n]', foreign) if not c.isascii())
        found = chardet.detect(b" ".join(cells), encoding_era=chardet.EncodingEra.MODERN_WEB)
        reading.encoding = found["encoding"] or "utf-8"
    with path.open(encoding=reading.encoding) as file:
        lines = file.read(2_000_000).removeprefix("\ufeff").split("\n")[:TOP]
    if "\0" in "".join(lines):
        raise ValueError(f"{path.name} holds zero bytes, so it is not {reading.encoding} text.")
    if lines[2:] and all(re.match(r"[^,;]*\d  +-?\d", line) for line in lines[1:9] if line):
        lines = [line.expandtabs() for line in lines]  # columns lined up, with any kind of space
    sample = [re.sub(" +", " ", line[:500].strip(" ")) + "\n" for line in lines if line.strip()]
    everywhere = [mark for mark in "\t;," if all(mark in line for line in sample)]
    separators = everywhere[:1] or list(",;\t| " if " " in sample[0] else ",;\t|")
    dialect = clevercsv.Detector().detect("".join(sample[:40]) or ",", delimiters=separators)
    form: dict = {
        "delimiter": (dialect and dialect.delimiter) or separators[0],
        "quotechar": "'" if dialect and dialect.quotechar == "'" else '"',
        "escapechar": "\\" if dialect and dialect.escapechar == "\\" else None,
        "skipinitialspace": not everywhere or f"{everywhere[0]} " in "".join(lines),
    }
    reading.usual = "." if form["delimiter"] in ", " else None
    reading.like_r = re.match(r'"|1\b.*\n2\b', "\n".join(lines[1:3])) is not None
    top = list(csv.reader((line + "\n" for line in lines), **form))
    start, names = find_header(top, reading)
    _limit(len(names), MAX_COLUMNS, "columns")
    columns = list(zip_longest(*top[start:], fillvalue=""))
    reading.settle_decimal(chain(*columns))

    as_text = dict.fromkeys(range(len(names)), pd.ArrowDtype(pa.string()))
    form |= {"names": list(as_text), "skiprows": start, "skip_blank_lines": False}
    form |= {"encoding": reading.encoding, "keep_default_na": False}
    form["delimiter"] = form["delimiter"].replace(" ", r"\s+")
    dots = (reading.decimal or reading.usual) == "." and not reading.text
    plain = {i: float for i, cells in enumerate(columns) if dots and all(map(is_plain, cells))}
    blanks = {i: ["", "NA"] if i in plain else [""] for i in as_text}
    try:
        table = pd.read_csv(path, dtype=as_text | plain, na_values=blanks, **form)
    except ValueError:  # a column that began with plain numbers holds something else further down
        table = pd.read_csv(path, dtype=as_text, na_values=[""], **form)
    return named(table.set_axis(table.index + start), names, reading)
