"""From columns of text to numbers, dates and categories. Each distinct cell is read once."""

from datetime import timedelta

import pandas as pd

from .columns import find_columns, is_text
from .dates import DATE, as_dates
from .looks import BLANKS, NO_VALUE
from .numbers import Numbers
from .reading import Reading, option

CODE = r"(0\d\d+|\d{16,})"  # digits that a number would lose
STRAYS = 10  # a column of numbers with more kinds of text than this is a column of codes


def typed(cells: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """The index of `cells` counts the file's rows from 0, for messages."""
    as_text, columns = find_columns(cells, reading.text), {}
    for name, column in cells.items():
        if column.dtype == object or column.dtype.kind == "m":
            column = _in_seconds(column.astype(object), reading).infer_objects()
        is_unread = column.dtype.kind in "OU" and not is_text(column)
        columns[name] = (
            _converted(column, name in as_text, reading) if is_unread or name in as_text else column
        )
    table = pd.DataFrame(columns).dropna(how="all")
    if table.empty:
        raise ValueError("The table has no rows of data.")
    return table.astype({name: "int64" for name, column in table.items() if _is_whole(column)})


def _in_seconds(cells: pd.Series, reading: Reading) -> pd.Series:
    if not any(isinstance(cell, timedelta) for cell in cells):
        return cells
    reading.notes.append(f"The durations in {cells.name!r} are read as seconds.")
    seconds = cells.dropna().map(lambda c: c.total_seconds() if isinstance(c, timedelta) else c)
    return seconds.reindex(cells.index)


def _is_whole(column: pd.Series) -> bool:
    return column.dtype == float and (column.abs() < 2**53).all() and column.equals(column.round())


def _converted(column: pd.Series, as_text: bool, reading: Reading) -> pd.Series:
    codes, distinct = pd.factorize(column.convert_dtypes().astype("string[pyarrow]"))
    cells = pd.Series(distinct, name=column.name).str.strip()  # indexed by code
    if as_text:
        value_by_code = cells[cells != ""].astype(str).astype("category")
    else:
        value_by_code = _values(cells, pd.Series(codes, column.index), reading)
    # A code without a value, such as an empty cell's −1, gives a blank.
    return value_by_code.reindex(codes).set_axis(column.index)


def _values(cells: pd.Series, codes: pd.Series, reading: Reading) -> pd.Series:
    """A column's distinct `cells` as numbers, dates or words. Blanks are left out."""
    filled = cells[~cells.str.lower().isin(NO_VALUE)]
    if filled.str.contains(r"\d").any() and not filled.str.fullmatch(CODE).any():
        numbers = Numbers(filled)
        if _all_fit(filled, numbers.fit, "a number", codes, reading):
            if mark := numbers.decimal_mark(reading):
                return numbers.values(mark, reading)
        elif _all_fit(filled, filled.str.fullmatch(DATE), "a date", codes, reading):
            return as_dates(filled, reading)

    blank = cells.isin(BLANKS)
    if blank.all():
        return pd.Series(dtype=float)
    if filled.str.fullmatch("[A-Z]{2,5}").sum() > len(filled) / 2:  # among EU and APAC, NA is one
        blank &= cells != "NA"
    return cells[~blank].astype(str).astype("category")


def _all_fit(
    cells: pd.Series, fit: pd.Series, kind: str, codes: pd.Series, reading: Reading
) -> bool:
    """Whether all `cells` are of this kind. Where only most rows are, the user is told."""
    strays = codes[codes.isin(fit.index[~fit])]
    if strays.empty or len(strays) > codes.isin(fit.index[fit]).sum():
        return strays.empty
    fault = f"row {strays.index[0] + 1} of {cells.name!r} is not {kind} like most others"
    if strays.nunique() <= STRAYS:
        advice = f"mend it, or give {option('text', str(cells.name))}"
        raise ValueError(f"{cells[strays.iloc[0]]!r} in {fault}: {advice}.")
    reading.notes.append(f"The cell in {fault}, so the column is read as text.")
    return False
