"""From columns of text to numbers, dates and categories. Nothing ambiguous is guessed."""

import re
import warnings
from collections.abc import Collection
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa

from ..models.rows import listing

BLANKS = ["", "na", "n/a", "nan", "null", "<na>", "#n/a", "#div/0!", "#value!", "#num!", "#ref!"]
NO_NUMBER = ["?", "-", "–", "—", "--", ".", "none", "missing"]  # blanks, among numbers or dates
SPELLINGS = {  # by decimal mark; the other mark may group thousands
    mark: rf"[-+]?((\d+|[1-9]\d{{0,2}}(\{other}\d{{2,3}})*\{other}\d{{3}})(\{mark}\d*)?|\{mark}\d+)"
    r"([eE][-+]?\d+)?%?"
    for mark, other in (".,", ",.")
}
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY_AND_MONTH = r"(\d{1,2})[-/.](\d{1,2})[-/.](?:\d{4}|\d{2})"
DATE = (
    rf"(?i)(\d{{4}}[-/.]\d\d?[-/.]\d\d?|{DAY_AND_MONTH}|\d\d?[- ]{MONTH}[-, ]+\d{{2,4}}"
    rf"|{MONTH} \d\d?,? \d{{4}})([T, ]+\d\d?:\d\d.*)?"
)
STRAYS = 10  # a column of numbers with more kinds of text than this is a column of codes


def find_column(table: pd.DataFrame, name: str) -> str:
    """The column called `name`, in any letter case."""
    alike = [c for c in table.columns if c.casefold() == name.strip().casefold()]
    if name not in table.columns and len(alike) != 1:
        raise ValueError(f"There is no column {name!r}. The columns: {listing(table.columns, 60)}.")
    return name if name in table.columns else alike[0]


def typed(
    table: pd.DataFrame,
    decimal: str | None,
    usual: str | None,
    dates: str | None,
    text: Collection[str],
) -> pd.DataFrame:
    """`usual` is the decimal mark to assume where the cells do not settle it.

    The index of `table` counts the file's rows from 0, for messages.
    """
    columns: dict[str, pd.Series] = {}
    readings: dict[str, dict[str, pd.Series]] = {}  # column -> decimal mark -> its numbers
    days: dict[str, pd.Series] = {}
    spread: dict[str, pd.Index] = {}  # column -> for each row, the first row with the same cell
    for name, column in table.items():
        columns[name] = column
        if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype):
            if name not in text:
                continue
        elif name not in text and (found := _plain_numbers(column)):
            readings[name] = found
            continue
        # From here on each distinct cell is read once, under the first row that holds it.
        codes = pd.factorize(column := column.astype("str"), use_na_sentinel=False)[0]
        cells = column.iloc[np.unique(codes, return_index=True)[1]].str.strip()
        spread[name], counts = cells.index[codes], pd.Series(np.bincount(codes), cells.index)
        cells = cells.mask(cells.str.lower().isin(BLANKS))
        values = cells.mask(cells.str.lower().isin(NO_NUMBER)).dropna()
        if name not in text and (found := _numbers(values, counts)):
            readings[name] = found
        elif name not in text and _all_fit(values, values.str.fullmatch(DATE), counts, "a date"):
            days[name] = values
        else:
            columns[name] = cells.astype("category")

    settled = {next(iter(found)) for found in readings.values() if len(found) == 1}
    mark = decimal or (settled.pop() if len(settled) == 1 else None)
    for name, found in readings.items():
        first, *other = found.values()
        if other and not first.equals(other[0]):
            cell = table[name][first.index[(first != other[0]) & first.notna()][0]]
            if not (mark or (usual and usual in cell)):
                raise ValueError(
                    f"{cell!r} in {name!r} may have decimals or thousands: "
                    "give decimal='.' or ',' (--decimal)."
                )
            first = found[mark or str(usual)]
        columns[name] = first
    order = dates or _date_order(days)
    columns |= {name: _dates(values, order) for name, values in days.items()}
    columns |= {n: columns[n].reindex(rows).set_axis(table.index) for n, rows in spread.items()}
    result = pd.DataFrame(columns, table.index).dropna(how="all").reset_index(drop=True)
    return pd.DataFrame({name: _whole(column) for name, column in result.items()})


def _plain_numbers(cells: pd.Series) -> dict[str, pd.Series]:
    """The common case, in one pass: Python's own spelling, where no dot could group thousands."""
    with suppress(pa.ArrowException):
        cells = cells.astype("str")
        numbers = pd.Series(pa.array(cells).cast(pa.float64()).to_numpy(False), cells.index)
        if not cells.str.contains(".", regex=False).any():
            return {".": numbers, ",": numbers}
        if not cells.head(1000).dropna().str.fullmatch(SPELLINGS[","]).all():
            return {".": numbers}
    return {}


def _numbers(values: pd.Series, counts: pd.Series) -> dict[str, pd.Series]:
    """The column's numbers under each decimal mark that can read all of it."""
    if not values.str.contains(r"\d").any():
        return {}
    unit = re.search(r"(?<=\d) ?([^\W\d]|°)[^\d]{0,6}$", values.iloc[0])  # such as " kg"
    bare = (
        values.str.removesuffix(unit[0]) if unit and values.str.endswith(unit[0]).all() else values
    )
    bare = bare.str.replace("[€$£¥ \u00a0\u202f'’]", "", regex=True).str.replace("−", "-")
    bare = bare.str.replace(r"^\(?(.*\d)[)-]$", r"-\1", regex=True)  # accountants' (5) and 5-
    fits = {mark: bare.str.fullmatch(pattern) for mark, pattern in SPELLINGS.items()}
    if not _all_fit(values, max(fits.values(), key=pd.Series.sum), counts, "a number"):
        return {}
    scale = 1 + 99 * bare.str.endswith("%")
    return {
        mark: bare.str.replace(f"[{other}%]", "", regex=True).str.replace(",", ".").astype(float)
        / scale
        for mark, other in (".,", ",.")
        if fits[mark].all()
    }


def _all_fit(values: pd.Series, fits: pd.Series, counts: pd.Series, kind: str) -> bool:
    """Whether all `values` are of this kind. Where only most rows are, the user is told."""
    if fits.all() or np.average(fits, weights=counts[values.index]) < 0.5:
        return bool(len(values) and fits.all())
    strays = values[~fits]
    fault = f"{strays.iloc[0]!r} in row {strays.index[0] + 1} of {values.name!r} is not {kind}"
    if strays.nunique() <= STRAYS:
        raise ValueError(
            f"{fault} like the others: mend it, or give text=[{values.name!r}] (--text)."
        )
    warnings.warn(
        f"{fault}, nor are {len(strays) - 1:,} other values, so it is read as text.", stacklevel=4
    )
    return False


def _date_order(days: dict[str, pd.Series]) -> str:
    """Whether days or months come first, by the parts over 12 in all the file's dates."""
    cells = pd.concat([pd.Series(dtype="str"), *days.values()]).drop_duplicates()
    cells = cells[cells.str.match(DAY_AND_MONTH)]
    first, second = (part.astype(int) for _, part in cells.str.extract(DAY_AND_MONTH).items())
    day_first, month_first = (first > 12).any(), (second > 12).any()
    if day_first == month_first and (first != second).any():
        raise ValueError(
            f"In dates such as {cells[first != second].iloc[0]!r} the day or the month may come "
            "first: give dates='dmy' or 'mdy' (--dates)."
        )
    return "dmy" if day_first else "mdy"


def _dates(values: pd.Series, order: str) -> pd.Series:
    cells = values
    if order == "dmy":  # pandas' own dayfirst would also swap the parts of 2024/01/02
        cells = values.str.replace(r"^(\d\d?)([-/.])(\d\d?)([-/.])", r"\3\2\1\4", regex=True)
    days = pd.to_datetime(cells, format="mixed", errors="coerce", utc=True).dt.tz_localize(None)
    if days.isna().any():
        row = days.isna().idxmax()
        raise ValueError(f"{values[row]!r} in row {row + 1} of {values.name!r} is not a real date.")
    return days


def _whole(column: pd.Series) -> pd.Series:
    whole = (
        column.dtype == float and (column.abs() < 2**53).all() and (column == column.round()).all()
    )
    return column.astype("int64") if whole else column
