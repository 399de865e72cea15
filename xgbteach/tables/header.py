"""Where a table starts and ends among the titles, notes and totals around it."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import multimode

import pandas as pd

from ..models.rows import listing

TOP = 200  # rows in which the header, or the footer, is looked for


def find_header(top: Sequence[Sequence[str]]) -> int:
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


def named(table: pd.DataFrame, header: Sequence[str]) -> pd.DataFrame:
    """The cells under `header`, less any footer and any column with neither name nor value."""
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
    names = [name or f"column {i + 1}" for i, name in enumerate(names)]
    return table.set_axis(names, axis=1).loc[:, used]


def _is_footer(cells: list[str], width: int) -> bool:
    """A row of totals, or a lone note under a table of three or more columns."""
    first, *rest = [cell for cell in cells if cell] or [""]
    note = width > 2 and not rest and bool(re.match(r"[^-\d].*[ :`]", first))
    return not first or note or first.casefold().rstrip(":") in ("total", "totals", "grand total")
