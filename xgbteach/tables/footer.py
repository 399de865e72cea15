"""Where a table ends: notes are known by their words, and totals by words and arithmetic."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from .cells import typed
from .looks import is_gap, is_value
from .reading import GLANCE, Reading

TOTAL = re.compile(r" *(grand |sub)?(totals?|sum|summe|gesamt)\b", re.IGNORECASE)
MEAN = re.compile(r" *(average|avg|mean)\b", re.IGNORECASE)
NOTE = re.compile(r"[*©`]|# |(source|note)s?:", re.IGNORECASE)


def without_notes(cells: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """The cells, less any last rows that hold nothing but a remark in the first column."""
    tail = cells.tail(GLANCE).dropna(how="all")
    for row in reversed(tail.index[1:]):
        label = str(tail.loc[row].iloc[0])
        stands_alone = tail.loc[row].count() == 1 < len(tail.columns) and not is_gap(label)
        stands_apart = row - 1 not in tail.index or is_value(str(tail.iloc[0, 0]))
        if not stands_alone or is_value(label) or not (stands_apart or NOTE.match(label)):
            break
        reading.notes.append(f"Row {row + 1} is a note, and is left out.")
        cells = cells.loc[: row - 1]
    return cells


def typed_without_totals(cells: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """Last rows go only if they are labelled as totals, and are. A word that recurs is a grade."""
    cells = cells.dropna(how="all")
    unlabelled, labels = cells.copy(), {}
    for row in reversed(range(len(cells))[2:][-5:]):
        words = [str(cell) for cell in cells.iloc[row]]
        places = [at for at, word in enumerate(words) if TOTAL.match(word) or MEAN.match(word)]
        if not places or cells.iloc[:row, places[0]].isin([words[places[0]]]).any():
            break
        labels[row] = words[places[0]]
        unlabelled.iloc[row, places[0]] = None  # the word may stand among numbers

    if labels:
        numbers = typed(unlabelled, replace(reading, notes=[])).select_dtypes("number")
        numbers = numbers.reindex(cells.index)
        for end in sorted(labels):
            last = range(end, len(cells))
            if all(
                _is_as_labelled(labels[r], numbers.iloc[r].dropna(), numbers[:end]) for r in last
            ):
                reading.notes.append("The totals at the end of the table are left out.")
                return typed(cells[:end], reading)
        reading.notes.append("The last row is named like a total but is none, so it is kept.")
    table = typed(cells, reading)
    numbers = table.select_dtypes("number")
    if len(table) > 3 and _sums(numbers.iloc[-1].dropna(), numbers[:-1]).mean() > 0.5:
        reading.notes.append("The last row may hold sums. It is not named Total, so it is kept.")
    return table


def _is_as_labelled(label: str, row: pd.Series, above: pd.DataFrame) -> bool:
    """A total needs one sum. In a mean, most numbers are means, rounded as they are written."""
    if TOTAL.match(label):
        return bool(_sums(row, above).any())
    decimals = np.array([len(np.format_float_positional(n).split(".")[1]) for n in row * 1.0])
    rounding = np.minimum(0.5 / 10.0**decimals, 0.05 * row.abs()) + 1e-9 * row.abs()
    return bool(((above[row.index].mean() - row).abs() <= rounding).sum() > len(row) / 2)


def _sums(row: pd.Series, above: pd.DataFrame) -> pd.Series:
    """Which of its numbers are the sum of several above."""
    terms = above[row.index].astype(float).fillna(0)
    return ((terms != 0).sum() > 1) & np.isclose(row.astype(float), terms.sum(), rtol=1e-3)
