"""Dates as people write them. pandas reads them, once the order of day and month is known."""

import pandas as pd

from .reading import Reading, option

MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
EITHER_ORDER = r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)"  # 15/03/2024, or 3/15/24
SPELLINGS = [
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",  # 2024-03-15
    EITHER_ORDER,
    rf"\d\d?[- ]{MONTH}[-, ]+\d{{2,4}}",  # 15 Mar 2024
    rf"{MONTH} \d\d?,? \d{{4}}",  # March 15, 2024
]
TIME = r"[T, ]+\d\d?:\d\d.*"
DATE = f"(?i)({'|'.join(SPELLINGS)})({TIME})?"
YEARS_AHEAD = 20  # a due date may lie so far ahead


def as_dates(cells: pd.Series, reading: Reading) -> pd.Series:
    month_first = r"\2/\1/\3" if _order(cells, reading) == "dmy" else r"\1/\2/\3"
    respelled = cells.str.replace(EITHER_ORDER, month_first, regex=True)
    days = pd.to_datetime(respelled, format="mixed", errors="coerce", utc=True)
    if days.isna().any():
        raise ValueError(f"{cells[days.isna()].iloc[0]!r} in {cells.name!r} is not a real date.")
    return _in_their_century(days.dt.tz_localize(None), cells, reading)


def _order(cells: pd.Series, reading: Reading) -> str | None:
    """A number above 12 is no month. The first order so shown holds for doubtful columns too."""
    parts = cells[cells.str.match(EITHER_ORDER)].str.extract(EITHER_ORDER).astype(int)
    first, second = parts[0], parts[1]
    months = {"dmy": second, "mdy": first}
    possible = [order for order, month in months.items() if (month <= 12).all()]
    doubtful = parts.index[first != second]

    if len(possible) == 1:
        (order,) = possible
        reading.dates = reading.dates or order
        if order != reading.dates:
            reading.notes.append(f"{cells.name!r} is read as {order}, as no other order fits it.")
        return order
    if reading.dates not in possible and len(doubtful):
        raise ValueError(
            f"In dates such as {cells[doubtful[0]]!r} the day or the month may come first: "
            f"keep to one order, and give {option('dates', 'dmy')} or {option('dates', 'mdy')}."
        )
    return reading.dates


def _in_their_century(days: pd.Series, cells: pd.Series, reading: Reading) -> pd.Series:
    """A two-digit year that lies ahead is a past one, as of a birth, unless all look due soon."""
    now = pd.Timestamp.now()
    has_two_digits = ~cells.str.contains(r"^[^:]*\d{4}").astype(bool)
    ahead = has_two_digits & (days > now)
    if not ahead.any():
        return days
    if not days[has_two_digits].dt.year.between(2000, now.year + YEARS_AHEAD).all():
        days = days.mask(ahead, days - pd.DateOffset(years=100))
    years = f"{days.min().year} to {days.max().year}"
    reading.notes.append(f"The two-digit years in {cells.name!r} are read as {years}.")
    return days
