"""From columns of text to numbers, dates and categories. Each distinct cell is read once."""

import pandas as pd
import pyarrow as pa

from ..columns import find_columns, is_text
from .dates import DATE, as_dates
from .looks import BLANKS, NO_VALUE
from .numbers import Numbers
from .reading import GLANCE, Reading

LONG_CODE = 16  # digits
CODE = rf"(0\d\d+|\d{{{LONG_CODE},}})"  # digits that a number would lose
STRAYS = 10  # a column of numbers with more kinds of text than this is a column of codes


def typed(table: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """The index of `table` counts the file's rows from 0, for messages."""
    as_text = find_columns(table, reading.text)
    for name, column in table.items():
        is_unread = column.dtype.kind in "OU" and not is_text(column)
        if is_unread or name in as_text:
            table[name] = _converted(column, name in as_text, reading)
    return table.dropna(how="all").reset_index(drop=True)


def whole_as_integers(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype({name: "int64" for name, column in table.items() if _is_whole(column)})


def _is_whole(column: pd.Series) -> bool:
    if column.dtype != float or not float(column.iloc[0]).is_integer():
        return False
    return (column.abs() < 2**53).all() and column.equals(column.round())


def _converted(column: pd.Series, as_text: bool, reading: Reading) -> pd.Series:
    if not as_text and (numbers := _whole_numbers(column)) is not None:
        return numbers
    as_strings = column.convert_dtypes().astype("string[pyarrow]")
    coded = as_strings.astype("category")
    distinct = pd.Series(coded.cat.categories, name=column.name).str.strip()  # indexed by code
    if as_text:
        value_by_code = _as_categories(distinct[distinct != ""])
    else:
        value_by_code = _values(distinct, coded, reading)
    # A code without a value, such as an empty cell's −1, gives a blank.
    return value_by_code.reindex(coded.cat.codes).set_axis(column.index)


def _whole_numbers(column: pd.Series) -> pd.Series | None:
    """The quick way, for a text file's counts and serial numbers."""
    if column.dtype != pd.ArrowDtype(pa.string()) or not column.count():
        return None
    cells = pa.array(column)
    try:
        cells[:GLANCE].cast(pa.int64())  # Arrow takes long to fail on a whole column
        numbers = cells.cast(pa.int64())
    except pa.ArrowInvalid:
        return None
    length = column.str.len()
    if length.max() >= LONG_CODE or (column.str.startswith("0") & (length > 2)).any():
        return None
    return pd.Series(numbers.to_numpy(zero_copy_only=False), column.index)


def _values(cells: pd.Series, column: pd.Series, reading: Reading) -> pd.Series:
    """The distinct `cells` of `column` as numbers, dates or words. Blanks are left out."""
    filled = cells[~cells.str.lower().isin(NO_VALUE)]
    if filled.str.contains(r"\d").any() and not filled.str.fullmatch(CODE).any():
        numbers = Numbers(filled)
        if _all_fit(numbers.fit, "a number", column, reading):
            if mark := numbers.decimal_mark(reading):
                return numbers.values(mark, reading)
        elif _all_fit(filled.str.fullmatch(DATE), "a date", column, reading):
            return as_dates(filled, reading)

    blank = cells.isin(BLANKS)
    if blank.all():
        return pd.Series(dtype=float)
    if filled.str.fullmatch("[A-Z]{2,5}").sum() > len(filled) / 2:  # among EU and APAC, NA is one
        blank &= cells != "NA"
    return _as_categories(cells[~blank])


def _as_categories(cells: pd.Series) -> pd.Series:
    return cells.astype(str).astype("category")


def _all_fit(fit: pd.Series, kind: str, column: pd.Series, reading: Reading) -> bool:
    """Whether all distinct cells are of this kind. Where only most rows are, the user is told."""
    if not fit.any():
        return False
    if fit.all():
        return True
    fitting = column[column.cat.codes.isin(fit.index[fit])]
    strays = column[column.cat.codes.isin(fit.index[~fit])]
    if len(strays) > len(fitting):
        return False

    fault = f"row {strays.index[0] + 1} of {column.name!r} is not {kind} like most others"
    if strays.nunique() <= STRAYS:
        option = f"text=[{column.name!r}] (--text)"
        raise ValueError(f"{strays.iloc[0]!r} in {fault}: mend it, or give {option}.")
    reading.notes.append(f"The cell in {fault}, so the column is read as text.")
    return False
