"""Where a table starts, and whether its first row holds the names of its columns."""

from itertools import zip_longest
from statistics import multimode

import pandas as pd

from .columns import require_different
from .looks import is_gap, is_value, is_year
from .reading import MAX_COLUMNS, Reading, option, require_within

Row = list[str]


def find_header(top: list[Row], reading: Reading) -> tuple[int, Row]:
    """The file's first row of data, counted from 0, and each column's name, which may be empty."""
    rows = [[cell.strip() for cell in row] for row in top]
    if not any(map(any, rows)):
        raise ValueError("The file is empty.")
    first = _first_row(rows)
    if any(map(any, rows[:first])):
        reading.notes.append(f"The titles above row {first + 1} are left out.")

    head, width = rows[first], max(map(len, rows[first:]))
    require_within(width, MAX_COLUMNS, "columns")
    for number, row in enumerate(rows[first:], first + 1):
        if any(row[len(head) :]):
            raise ValueError(f"Row {number} has more cells than row {first + 1}.")
    if _is_header(rows[first:], reading):
        return first + 1, head + [""] * (width - len(head))
    return first, [""] * width


def named(cells: pd.DataFrame, names: Row) -> pd.DataFrame:
    """`cells` under these names, less any column that has neither a name nor a value."""
    kept = [place for place in cells if names[place] or cells[place].count()]
    names = [names[place] or f"column {place + 1}" for place in kept]
    require_different(names)
    return cells[kept].set_axis(names, axis=1)


def _first_row(rows: list[Row]) -> int:
    """Where the table starts. A title above it fills fewer cells than the usual row."""
    filled = [len(row) - row.count("") for row in rows]
    usual = max(multimode(size for size in filled if size > 1), default=1)
    first = next(place for place, size in enumerate(filled) if size >= usual)
    if not _names_over_values(rows[first:]):  # then the table may start with a row that has gaps
        first = next(place for place, size in enumerate(filled) if size >= usual / 2)
    mostly_unnamed = first and filled[first - 1] and len(rows[first - 1]) >= usual
    return first - 1 if mostly_unnamed and not _starts_with_names(rows[first:]) else first


def _is_header(rows: list[Row], reading: Reading) -> bool:
    """As the user says, or else as the first row looks. Any doubt is told."""
    if reading.header is not None:
        return reading.header
    if not _starts_with_names(rows):
        reading.notes.append(f"The first row is read as data. Or give {option('header', True)}.")
        return False
    if any(map(is_value, rows[0])) or (_words_that_recur(rows) and not _names_over_values(rows)):
        reading.notes.append(f"The first row is read as names. Or give {option('header', False)}.")
    return True


def _starts_with_names(rows: list[Row]) -> bool:
    """Without numbers to go by, a row of words is data if half of them come again below."""
    are_new_words = not any(map(is_value, rows[0])) and _words_that_recur(rows) < len(rows[0]) / 2
    return are_new_words or _names_over_values(rows)


def _words_that_recur(rows: list[Row]) -> int:
    return sum(head in below for head, *below in zip_longest(*rows) if head)


def _names_over_values(rows: list[Row]) -> bool:
    """Whether half of the columns of numbers or dates start with a word, a year, or 0, 1, 2…"""
    numbers = [cell for cell in rows[0] if is_value(cell)]
    counts_columns = len(numbers) > 2 and numbers == [str(n) for n in range(len(numbers))]
    only_years, votes = all(map(is_year, numbers)), []
    for head, *below in zip_longest(*rows, fillvalue=""):
        cells = [cell for cell in below if not is_gap(cell)]
        if not is_gap(head) and len([*filter(is_value, cells)]) > len(cells) / 2:
            is_year_of_column = only_years and not any(map(is_year, cells))
            votes.append(not is_value(head) or counts_columns or is_year_of_column)
    return any(votes) and sum(votes) >= len(votes) / 2
