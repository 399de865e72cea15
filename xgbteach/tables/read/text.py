"""The cells of a text file. chardet finds its encoding, CleverCSV its dialect, and pandas reads it.

The first two are slow to import, so each waits until it is needed.
"""

import csv
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import chain, filterfalse, islice, zip_longest
from pathlib import Path

import pandas as pd
import pyarrow as pa

from .footer import without_notes
from .header import Header, find_header
from .numbers import settle_decimal
from .reading import GLANCE, MAX_COLUMNS, Reading, require_within

GLANCE_LETTERS = 2_000_000  # so that one endless line is not read whole
SAMPLE_LINES, SAMPLE_LETTERS = 40, 500  # CleverCSV is slow on more
LINED_UP = re.compile(r"[^,;]*\d  +-?\d")  # two numbers with several spaces between them
PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?(e-\d+)?")
PLAIN_BLANKS = ["", "NA"]


@dataclass(frozen=True)
class Dialect:
    """Under the names that both the csv module and pandas take."""

    delimiter: str
    quotechar: str
    escapechar: str | None
    skipinitialspace: bool


def read_text(path: Path, reading: Reading) -> pd.DataFrame:
    encoding = reading.encoding or _encoding_of(path)
    lines = _first_lines(path, encoding)
    dialect = _dialect_of(lines)
    if dialect.delimiter not in (",", " "):  # where semicolons are used, so are decimal commas
        reading.usual_decimal = None

    top = list(csv.reader((line + "\n" for line in lines), **asdict(dialect)))
    header = find_header(top, reading, may_name_rows=_written_like_r(lines))
    require_within(len(header.names), MAX_COLUMNS, "columns")
    columns = list(zip_longest(*top[header.data_starts :], fillvalue=""))
    settle_decimal(chain(*columns), reading)

    # pandas reads decimals far faster than we can convert them from text.
    plain = []
    if reading.likely_decimal == "." and not reading.text:
        plain = [place for place, cells in enumerate(columns) if _are_plain_decimals(cells)]
    try:
        cells = _cells(path, encoding, dialect, header, as_numbers=plain)
    except ValueError:  # a column that began with plain numbers holds something else further down
        cells = _cells(path, encoding, dialect, header, as_numbers=[])
    return without_notes(header.over(cells), reading)


def _encoding_of(path: Path) -> str:
    """Only the distinct cells that are not ASCII say anything about it."""
    import chardet

    with path.open("rb") as file:
        lines = list(islice(filterfalse(bytes.isascii, file), GLANCE))
    cells = re.split(b'[,;\t"\r\n]', b"".join(lines))
    telling = dict.fromkeys(cell for cell in cells if not cell.isascii())
    found = chardet.detect(b" ".join(telling), encoding_era=chardet.EncodingEra.MODERN_WEB)
    return found["encoding"] or "utf-8"


def _first_lines(path: Path, encoding: str) -> list[str]:
    with path.open(encoding=encoding) as file:
        lines = file.read(GLANCE_LETTERS).removeprefix("\ufeff").split("\n")[:GLANCE]
    if any("\0" in line for line in lines):
        raise ValueError(f"{path.name} holds zero bytes, so it is not {encoding} text.")
    if _is_lined_up(lines):  # then a tab is only more space
        return [line.expandtabs() for line in lines]
    return lines


def _is_lined_up(lines: list[str]) -> bool:
    """Whether the rows under the first are padded with spaces, so that their columns line up."""
    return len(lines) > 2 and all(LINED_UP.match(line) for line in lines[1:9] if line)


def _dialect_of(lines: list[str]) -> Dialect:
    import clevercsv

    starts = [line[:SAMPLE_LETTERS].strip(" ") for line in lines if line.strip()]
    if not starts:
        raise ValueError("The file is empty.")
    sample = [re.sub(" +", " ", start) + "\n" for start in starts]

    # Commas come last, as they may be decimal marks in every line too.
    in_every_line = [mark for mark in "\t;," if all(mark in line for line in sample)]
    if in_every_line:
        candidates = in_every_line[:1]
        skip_spaces = any(f"{candidates[0]} " in line for line in lines)
    else:
        candidates = list(",;\t| " if " " in sample[0] else ",;\t|")
        skip_spaces = True

    found = clevercsv.Detector().detect("".join(sample[:SAMPLE_LINES]), delimiters=candidates)
    if found is None:
        return Dialect(candidates[0], '"', None, skip_spaces)
    return Dialect(
        delimiter=found.delimiter or candidates[0],
        quotechar="'" if found.quotechar == "'" else '"',
        escapechar="\\" if found.escapechar == "\\" else None,
        skipinitialspace=skip_spaces,
    )


def _written_like_r(lines: list[str]) -> bool:
    """R starts each row with its name, which is in quotes or else counts from 1."""
    rows = "\n".join(lines[1:3])
    return rows.startswith('"') or re.match(r"1\b.*\n2\b", rows) is not None


def _are_plain_decimals(cells: Sequence[str]) -> bool:
    """Whole numbers do not count: a cell further down, such as 02134, may show them to be codes."""
    filled = [cell for cell in cells if cell not in PLAIN_BLANKS]
    return all(map(PLAIN_NUMBER.fullmatch, filled)) and any("." in cell for cell in filled)


def _cells(
    path: Path, encoding: str, dialect: Dialect, header: Header, as_numbers: list[int]
) -> pd.DataFrame:
    """Everything under the header, as text but for the columns `as_numbers`."""
    places = range(len(header.names))
    kinds = dict.fromkeys(places, pd.ArrowDtype(pa.string())) | dict.fromkeys(as_numbers, float)
    blanks = {place: PLAIN_BLANKS if place in as_numbers else [""] for place in places}
    cells = pd.read_csv(
        path,
        encoding=encoding,
        delimiter=r"\s+" if dialect.delimiter == " " else dialect.delimiter,
        quotechar=dialect.quotechar,
        escapechar=dialect.escapechar,
        skipinitialspace=dialect.skipinitialspace,
        skiprows=header.data_starts,
        skip_blank_lines=False,
        names=list(places),
        dtype=kinds,
        na_values=blanks,
        keep_default_na=False,
    )
    return cells.set_axis(cells.index + header.data_starts)
