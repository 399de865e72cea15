"""A different pencil-and-paper worksheet for each student, and the key to them all."""

from collections.abc import Collection, Iterator, Sequence
from hashlib import sha256
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd

from ..core.metrics import METRICS
from ..draw.markup import isolated
from ..draw.text import num, printed
from ..export.files import guard, write
from ..export.page import page
from ..tables.read import read_table
from .invented import invented_variants
from .prepared import prepare
from .sampled import sampled_sheets
from .sheet import Sheet

MOST = 500
FILES = ["worksheets.html", "answers.html", "answers.csv"]


def write_worksheets(
    output: Path,
    count: int,
    seed: int,
    table: Path | None = None,
    target: str | None = None,
    force: bool = False,
    keep: Collection[str] = (),
    drop: Collection[str] = (),
    **reading: Any,  # the options of `read_table`
) -> None:
    if not 1 <= count <= MOST or seed < 0:
        raise ValueError(f"--count must be from 1 to {MOST}, and --seed 0 or more.")
    if table is None and (target is not None or keep or drop or reading):
        raise ValueError("The options for a table need one: give --table too.")
    sheets_page, key_page, key_csv = (output / file for file in FILES)
    source, name, note = f"worksheet {seed}", f"set {seed}", ""
    if table is not None:
        rows = read_table(table, **reading)  # first, as it refuses a missing or too large file
        if key_csv.exists() and key_csv.samefile(table):
            raise ValueError(f"{key_csv} is the table itself: choose another output.")
        source += f" {sha256(table.read_bytes()).hexdigest()} {target}"
        source += "".join(map(str, sorted(reading.items())))
        name = f"{isolated(table.stem)}, {name}"
    guard(sheets_page, source, force)
    guard(key_page, source, force, beside=[key_csv])

    supply: Iterator[Sheet] = map(Sheet, invented_variants(seed))
    if table is not None:
        rows, start, note = prepare(rows, target, keep, drop)
        supply = sampled_sheets(rows, start, seed)
    sheets = list(islice(supply, count))
    if len(sheets) < count:
        fault = f"gives only {len(sheets)} different sheets: lower --count"
        raise ValueError(f"{table} {fault if sheets else 'has no split that XGBoost can find'}.")
    answers = _csv(sheets)
    heads = answers.partition("\n")[0]
    if key_csv.exists() and not force and not key_csv.read_text("utf-8").startswith(f"{heads}\n"):
        raise ValueError(f"{key_csv} is for other columns: choose another output, or use --force.")

    values = {"sheets": sheets, "name": name, "note": note, "metrics": METRICS, "num": num}
    write(sheets_page, page("worksheets.html", f"XGBoost worksheets, {name}", **values), source)
    key = page("answers.html", f"XGBoost answers, {name}", **values)
    write(key_page, key, source, beside={key_csv: answers})


def _csv(sheets: Sequence[Sheet]) -> str:
    """No heading starts with a user's text, so a spreadsheet takes none for a formula."""
    heads = [f"{metric} of {name}" for metric in METRICS for name in sheets[0].names]
    lines = [[printed(sheet.gain), *chain(*sheet.values.values())] for sheet in sheets]
    key = pd.DataFrame(lines, range(1, len(lines) + 1), ["top gain", *heads])
    text = key.to_csv(index_label="sheet", float_format="%.12g", lineterminator="\n")
    return text if text.isascii() else "\ufeff" + text  # without it, Excel garbles other letters
