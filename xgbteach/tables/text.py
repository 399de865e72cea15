"""The cells of a text file. chardet finds its encoding, CleverCSV its dialect, and pandas reads it.

The first two are slow to import, so each waits until it is needed.
"""

import csv
import re
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from .footer import without_notes
from .header import find_header, named
from .numbers import settle_decimal
from .reading import GLANCE, Reading, option

GLANCE_LETTERS = 2_000_000  # so that one endless line is not read whole
SAMPLE_LINES, SAMPLE_LETTERS = 40, 500  # CleverCSV is slow on more
LINED_UP = re.compile(r"[^,;]*\d  +-?\d")  # two numbers with several spaces between them
LIKE_R = re.compile(r'"|1\b.*\n2\b')  # each row starts with its name, in quotes or counted from 1
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


def read_text(path: Path, reading: Reading) -> pd.DataFrame:
    encoding = reading.encoding or _encoding_of(path, reading)
    lines = _first_lines(path, encoding)
    dialect = _dialect_of(lines)
    if dialect["delimiter"] not in ", ":  # where semicolons are used, so are decimal commas
        reading.usual_decimal = None

    top = list(csv.reader((line + "\n" for line in lines), **dialect))
    is_name_short = len(top) > 1 and 1 < len(top[0]) == len(top[1]) - 1 and top[1][-1]
    if row_names := bool(is_name_short and LIKE_R.match("\n".join(lines[1:3]))):
        reading.notes.append("The row names, which have no name in the header, are left out.")
        top[0].insert(0, "")
    start, names = find_header(top, reading)
    settle_decimal(chain(*top[start:]), reading)
    cells = pd.read_csv(
        path,
        encoding=encoding,
        **dialect | {"delimiter": dialect["delimiter"].replace(" ", r"\s+")},
        skiprows=start,
        skip_blank_lines=False,
        names=range(len(names)),
        dtype=pd.ArrowDtype(pa.string()),
        na_values=[""],
        keep_default_na=False,
    )
    cells = cells.set_axis(cells.index + start).drop(columns=[0] if row_names else [])
    return without_notes(named(cells, names), reading)


def _encoding_of(path: Path, reading: Reading) -> str:
    """A table has too few words to tell one code page from another, so only one is offered."""
    import chardet

    content = path.read_bytes()
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)
    if content and found["confidence"] < 0.5:
        advice = f"If letters come out garbled, give {option('encoding')}"
        reading.notes.append(f"The encoding is unsure, and taken as {found['encoding']}. {advice}.")
    return found["encoding"] or "utf-8"


def _first_lines(path: Path, encoding: str) -> list[str]:
    with path.open(encoding=encoding) as file:
        lines = file.read(GLANCE_LETTERS).removeprefix("\ufeff").split("\n")[:GLANCE]
    if any("\0" in line for line in lines):
        raise ValueError(f"{path.name} holds zero bytes, so it is not {encoding} text.")
    if len(lines) > 2 and all(LINED_UP.match(line) for line in lines[1:9] if line):
        return [line.expandtabs() for line in lines]  # a tab is then only more space
    return lines


def _dialect_of(lines: list[str]) -> dict[str, Any]:
    """Under the names that both the csv module and pandas take."""
    import clevercsv

    starts = [line[:SAMPLE_LETTERS].strip(" ") for line in lines if line.strip()]
    sample = [re.sub(" +", " ", start) + "\n" for start in starts]

    # Commas come last, as they may be decimal marks in every line too.
    in_every_line = [mark for mark in "\t;," if all(mark in line for line in sample)]
    candidates = in_every_line[:1] or list(",;\t| " if " " in sample[0] else ",;\t|")
    skip_spaces = not in_every_line or any(f"{candidates[0]} " in line for line in lines)
    found = clevercsv.Detector().detect("".join(sample[:SAMPLE_LINES]), delimiters=candidates)
    return {
        "delimiter": (found and found.delimiter) or candidates[0],
        "quotechar": "'" if found and found.quotechar == "'" else '"',
        "escapechar": "\\" if found and found.escapechar == "\\" else None,
        "skipinitialspace": skip_spaces,
    }
