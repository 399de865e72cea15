"""Where a table starts, and whether its first row holds the names of its columns."""

from dataclasses import dataclass
from itertools import zip_longest
from statistics import multimode

import pandas as pd

from ...core.names import require_different
from .looks import is_gap, is_value, is_year
from .reading import Reading

Row = list[str]


@dataclass(frozen=True)
class Header:
    data_starts: int  # at this row of the file, counted from 0
    names: Row  # one for each column, which may be empty
    row_names: bool = False  # the first column only names the rows, as R writes them

    def over(self, cells: pd.DataFrame) -> pd.DataFrame:
        """`cells` under these names, less any column that has neither a name nor a value."""
        places = cells.columns[1:] if self.row_names else cells.columns
        kept = [place for place in places if self.names[place] or cells[place].count()]
        names = [self.names[place] or f"column {place + 1}" for place in kept]
        require_different(names)
        return cells[kept].set_axis(names, axis=1)


def find_header(top: list[Row], reading: Reading, may_name_rows: bool = False) -> Header:
    rows = [[cell.strip() for cell in row] for row in top]
    if not any(map(any, rows)):
        raise ValueError("The file is empty.")
    first = _first_row(rows)
    if any(map(any, rows[:first])):
        reading.notes.append(f"The titles above row {first + 1} are left out.")

    head, width = rows[first], max(map(len, rows[first:]))
    is_header = _is_header(rows[first:], reading)
    one_name_short = len(head) > 1 and len(head) + 1 == width == _usual_size(rows)
    row_names = is_header and may_name_rows and one_name_short
    if row_names:
        reading.notes.append("The row names, which have no name in the header, are left out.")
        head = ["", *head]
    for number, row in enumerate(rows[first:], first + 1):
        if any(row[len(head) :]):
            raise ValueError(f"Row {number} has more cells than row {first + 1}.")

    if not is_header:
        return Header(first, [""] * width)
    return Header(first + 1, head + [""] * (width - len(head)), row_names)


def _first_row(rows: list[Row]) -> int:
    """Where the table starts. A title above it fills fewer cells than the usual row."""
    usual = _usual_size(rows)

    def first_to_fill(cells: float) -> int:
        return next(place for place, row in enumerate(rows) if _size(row) >= cells)

    first = first_to_fill(usual)
    if not _names_over_values(rows[first:]):  # then the table may start with a row that has gaps
        first = first_to_fill(usual / 2)
    if first > 0 and not _starts_with_names(rows[first:]):
        above = rows[first - 1]
        if any(above) and len(above) >= usual:  # a header in which most names are left empty
            return first - 1
    return first


def _size(row: Row) -> int:
    """How many cells are filled."""
    return len(row) - row.count("")


def _usual_size(rows: list[Row]) -> int:
    """Rows of a single cell are titles and notes, unless there are no others."""
    sizes = [size for size in map(_size, rows) if size > 1]
    return max(multimode(sizes), default=1)


def _is_header(rows: list[Row], reading: Reading) -> bool:
    """As the user says, or else as the first row looks. Any doubt is told."""
    if reading.header is not None:
        return reading.header
    if not _starts_with_names(rows):
        reading.notes.append("No header: the columns are numbered. Or give header=True (--header).")
        return False
    could_be_words_of_data = _words_that_recur(rows) and not _names_over_values(rows)
    if any(map(is_value, rows[0])) or could_be_words_of_data:
        reading.notes.append("The first row is read as names. Or give header=False (--no-header).")
    return True


def _starts_with_names(rows: list[Row]) -> bool:
    """Without numbers to go by, a row of words is data if half of them come again below."""
    if _names_over_values(rows):
        return True
    if any(map(is_value, rows[0])):
        return False
    return _words_that_recur(rows) < len(rows[0]) / 2


def _words_that_recur(rows: list[Row]) -> int:
    return sum(head in below for head, *below in zip_longest(*rows) if head)


def _names_over_values(rows: list[Row]) -> bool:
    """Whether at least half of the columns of numbers or dates have a name in the first row.

    Numbers can be names too: 0, 1, 2…, or years above cells that are not years.
    """
    numbers = [cell for cell in rows[0] if is_value(cell)]
    counts_columns = len(numbers) > 2 and numbers == [str(n) for n in range(len(numbers))]
    only_years = all(map(is_year, numbers))

    named = []
    for head, *below in zip_longest(*rows, fillvalue=""):
        cells = [cell for cell in below if not is_gap(cell)]
        if is_gap(head) or sum(map(is_value, cells)) <= len(cells) / 2:
            continue
        is_year_of_column = only_years and not any(map(is_year, cells))
        named.append(not is_value(head) or counts_columns or is_year_of_column)
    return any(named) and sum(named) >= len(named) / 2
