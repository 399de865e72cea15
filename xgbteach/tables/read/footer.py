"""Where a table ends: notes are known by their words, and totals by their arithmetic."""

import re

import numpy as np
import pandas as pd

from .looks import is_gap, is_value
from .reading import GLANCE, Reading

TOTAL = re.compile(r"(grand )?(totals?|sum|average|avg|mean)\b.*", re.IGNORECASE)
NOTE = re.compile(r"[*©`]|# |(source|note)s?:", re.IGNORECASE)
BEYOND_CHANCE = 6  # so many cells do not add up to the row under them by accident


def without_notes(cells: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """The cells, less the last rows that are plainly no data. The first row always stays."""
    tail = cells.tail(GLANCE).dropna(how="all")
    for row in reversed(tail.index[1:]):
        if not _is_note(tail, row):
            break
        reading.notes.append(f"Row {row + 1} is a note or a total, and is left out.")
        cells = cells.loc[: row - 1]
    return cells


def _is_note(tail: pd.DataFrame, row: int) -> bool:
    label = str(tail.loc[row].iloc[0])
    if is_gap(label):
        return False
    stands_alone = len(tail.columns) > 1 and tail.loc[row].count() == 1
    if is_value(str(tail.iloc[0, 0])):  # under numbers, any word is out of place
        return TOTAL.fullmatch(label) is not None or (stands_alone and not is_value(label))
    after_empty_row = row - 1 not in tail.index
    return stands_alone and (after_empty_row or NOTE.match(label) is not None)


def without_totals(table: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """The table, less any last rows whose numbers are the sums or means of those above."""
    labelled = _labelled_totals(table)
    end = len(table) - max(labelled, 1)
    numbers = table.select_dtypes("number")
    row, above = numbers.iloc[end].dropna(), numbers.iloc[:end]

    if not labelled and not _can_only_be_sums(row, above):
        return table
    if labelled and not _holds_sums_or_means(row, above):
        reading.notes.append("The last row is named like a total but is none, so it is kept.")
        return table
    reading.notes.append("The totals at the end of the table are left out.")
    table = table.iloc[:end].copy()
    for name in table.select_dtypes("category"):
        table[name] = table[name].cat.remove_unused_categories()
    return table


def _labelled_totals(table: pd.DataFrame) -> int:
    """How many last rows have a word like "Total" in the first column of words.

    A word that comes earlier too is a label, such as the grade "Average".
    """
    words = table.tail(GLANCE).select_dtypes("category")
    if words.empty:
        return 0
    labels = [str(cell) for cell in words.iloc[:, 0]]
    totals = 0
    while len(labels) > 2:
        label = labels.pop()
        if not TOTAL.fullmatch(label) or label in labels:
            break
        totals += 1
    return totals


def _holds_sums_or_means(row: pd.Series, above: pd.DataFrame) -> bool:
    means = [name for name, value in row.items() if _rounds_to(above[name].mean(), value)]
    return bool(_summed(row, above)) or len(means) > len(row) / 2


def _rounds_to(exact: float, written: float) -> bool:
    """To as many decimals as were written, and so closely that it is hardly chance."""
    _, _, decimals = np.format_float_positional(written).partition(".")
    rounding = 0.5 / 10 ** len(decimals) + 1e-9 * abs(exact)
    return abs(exact - written) <= min(rounding, 0.05 * abs(exact))


def _can_only_be_sums(row: pd.Series, above: pd.DataFrame) -> bool:
    """Without a label, most of the row must be sums, and larger than what they add up."""
    largest = above[:GLANCE][row.index].abs().max()
    summed = _summed(row[row.abs() > largest], above)
    terms = int(np.count_nonzero(above[summed]))
    return len(summed) > len(row) / 2 and terms >= BEYOND_CHANCE


def _summed(row: pd.Series, above: pd.DataFrame) -> list[str]:
    """The columns in which `row` holds the sum of the rows above."""
    return [name for name, value in row.items() if np.isclose(value, above[name].sum(), rtol=1e-3)]
