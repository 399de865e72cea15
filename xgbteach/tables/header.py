"""Where a table starts and ends. A report prints the notes, so they never quote a cell."""

import re
from itertools import zip_longest
from statistics import multimode

import numpy as np
import pandas as pd

from ..models.rows import listing
from .columns import NO_NUMBER, Reading

TOP = 200  # rows in which the header, or the footer, is looked for
is_value = re.compile(r"\W*\d[\d.,'’\s]*([eE][-+]?\d+)?[%)€]?|\d+[-/.]\w+[-/.]\d+.*").fullmatch
is_year = re.compile(r"(18|19|20)\d\d").fullmatch
is_total = re.compile(r"(?i)(grand )?(totals?|sum|average|avg|mean)\b.*").fullmatch
ROW_NAMES = "\0"  # stands for the name that R leaves out


def find_header(top: list[list[str]], reading: Reading) -> tuple[int, list[str]]:
    """The first row of data, and a name for each column, which may be empty."""
    rows = [[cell.strip() for cell in row] for row in top]
    filled = {i: np.flatnonzero(row) for i, row in enumerate(rows) if any(row)}
    if not filled:
        raise ValueError("The file is empty.")
    usual = max(multimode(len(cells) for cells in filled.values() if len(cells) > 1), default=1)
    first = next(i for i in filled if len(filled[i]) >= usual)
    if not _above_values(rows[first:]):  # then the table may start with a row that has gaps
        first = next(i for i in filled if 2 * len(filled[i]) >= usual)
    if first - 1 in filled and len(rows[first - 1]) >= usual and not _has_names(rows[first:]):
        first -= 1
    if first > min(filled):
        reading.notes.append(f"The titles above row {first + 1} are left out.")

    head, width = rows[first], max(map(len, rows[first:]))
    header = _has_names(rows[first:]) if reading.header is None else reading.header
    if reading.header is None and not header:
        reading.notes.append("No header: the columns are numbered. Or give header=True (--header).")
    elif reading.header is None and any(map(is_value, head)):
        reading.notes.append("The first row is read as names. Or give header=False (--no-header).")
    if header and reading.like_r and 1 < len(head) == width - 1 < usual:
        reading.notes.append("The row names, which have no name in the header, are left out.")
        head = [ROW_NAMES, *head]
    if long := [i for i, cells in filled.items() if i > first and cells[-1] >= len(head)]:
        raise ValueError(f"Row {long[0] + 1} has more cells than row {first + 1}.")
    return (first + 1, head + [""] * (width - len(head))) if header else (first, [""] * width)


def _above_values(rows: list[list[str]]) -> bool:
    """Whether the first row has words above numbers, or just years or 0, 1, 2 above others."""
    numbers = [cell for cell in rows[0] if is_value(cell)]
    counting = len(numbers) > 2 and numbers == [str(n) for n in range(len(numbers))]
    votes = []
    for name, *cells in zip_longest(*rows, fillvalue=""):
        cells = [cell for cell in cells if cell.lower() not in NO_NUMBER]
        if name.lower() not in NO_NUMBER and 2 * len(list(filter(is_value, cells))) > len(cells):
            years = all(map(is_year, numbers)) and not any(map(is_year, cells))
            votes.append(name not in numbers or counting or years)
    return any(votes) and 2 * sum(votes) >= len(votes)


def _has_names(rows: list[list[str]]) -> bool:
    """Without numbers to go by, a row of words is data if half of them come again below."""
    again = [name for name, *cells in zip_longest(*rows) if name and name in cells]
    is_data = any(map(is_value, rows[0])) or 2 * len(again) >= len(rows[0])
    return _above_values(rows) or not is_data


def named(table: pd.DataFrame, names: list[str], reading: Reading) -> pd.DataFrame:
    """The cells under `names`, less any notes below and any column with neither name nor value."""
    used = [i for i in table if names[i] != ROW_NAMES and (names[i] or table[i].count())]
    table = table[used].set_axis([names[i] or f"column {i + 1}" for i in used], axis=1)
    if twice := table.columns[table.columns.duplicated()].unique().tolist():
        raise ValueError(f"Two columns are named {listing(twice)}: rename one.")
    last = table.tail(TOP).dropna(how="all")
    for row in last.index[:0:-1]:
        label, alone = str(last.loc[row].iloc[0]), last.loc[row].count() == 1 < len(used)
        if is_value(str(last.iloc[0, 0])):  # a word under numbers
            note = is_total(label) or (alone and not is_value(label))
        else:
            note = alone and (
                row - 1 not in last.index or re.match(r"(?i)[*©`]|# |(source|note)s?:", label)
            )
        if not note or label.lower() in NO_NUMBER:
            break
        reading.notes.append(f"Row {row + 1} is a note or a total, and is left out.")
        table = table.loc[: row - 1]
    return table


def without_totals(table: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """The table, less any last rows whose numbers are the sums or means of those above."""
    if table.empty:
        raise ValueError("The table has no rows of data.")
    words = table.tail(TOP).select_dtypes("category")
    labels, end = [str(cell) for cell in words.iloc[:, :1].to_numpy().flat], len(table)
    while end > 2 and labels and is_total(label := labels.pop()) and label not in labels:
        end -= 1
    called, end = end < len(table), min(end, len(table) - 1)
    last = table.select_dtypes("number").iloc[end].dropna()
    above = table[last.index][:end]
    sums = [n for n in last.index if called or abs(last[n]) > above[n][:TOP].abs().max()]
    sums = [n for n in sums if np.isclose(last[n], above[n].sum(), rtol=1e-3)]
    if called:
        total = sums or np.isclose(last, above.mean(), rtol=0.05).sum() > len(last) / 2
    else:  # so many cells do not add up by chance
        total = len(sums) > len(last) / 2 and np.count_nonzero(above[sums]) >= 6
    if total:
        reading.notes.append("The totals at the end of the table are left out.")
        return table[:end].apply(
            lambda c: c.cat.remove_unused_categories() if c.dtype == "category" else c
        )
    if called:
        reading.notes.append("The last row is named like a total but is none, so it is kept.")
    return table
