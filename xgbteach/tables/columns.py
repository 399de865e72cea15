"""From columns of text to numbers, dates and categories. Each distinct cell is read once."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import pandas as pd

from ..models.rows import listing

BLANKS = ["", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A"]
NO_NUMBER = {*map(str.lower, BLANKS), "?", "-", "–", "—", "--", ".", "none", "missing"}
NO_NUMBER |= {"#div/0!", "#value!", "#num!", "#ref!"}
SPELLINGS = {  # by decimal mark; the other mark, a space or an apostrophe may group thousands
    mark: rf"([-+]?((\d+|[1-9]\d{{0,2}}({gap}\d\d\d?)*{gap}\d{{3}})(\{mark}\d*)?|\{mark}\d+)"
    r"([eE][-+]?\d+)?( ?%)?|[-+]?[iI]nf)"
    for mark, gap in {".": "[, '’]", ",": "[. '’]"}.items()
}
CODE = r"(0\d\d+|\d{16,})"  # digits that a number would lose
CHOICES = r"[1-9]\d?(,[1-9]\d?)?"  # 1,2 may be two answers to one question
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY_AND_MONTH = r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)"
DATE = (
    rf"(?i)(\d{{4}}[-/.]\d\d?[-/.]\d\d?|{DAY_AND_MONTH}|\d\d?[- ]{MONTH}[-, ]+\d{{2,4}}"
    rf"|{MONTH} \d\d?,? \d{{4}})([T, ]+\d\d?:\d\d.*)?"
)
STRAYS = 10  # a column of numbers with more kinds of text than this is a column of codes


@dataclass
class Reading:
    """The options of `read_table`, filled in as the file settles them, and what is to be said."""

    decimal: str | None
    dates: str | None
    text: Collection[str]
    encoding: str | None
    header: bool | None
    usual: str | None = "."  # the decimal mark that goes with the separator, if one does
    like_r: bool = False  # whether each row may start with a name that the header lacks
    notes: list[str] = field(default_factory=list)

    def settle_decimal(self, cells: Iterable[str]) -> None:
        """Take the mark that some cells need, where no cell needs the other."""
        marked = {cell for cell in cells if not re.fullmatch(CHOICES, cell)}
        dot, comma = (set(filter(re.compile(p).fullmatch, marked)) for p in SPELLINGS.values())
        if comma > dot and self.usual:  # the cells and the separator disagree
            self.usual = None
        elif not self.decimal and (dot > comma or comma > dot):
            self.decimal = "." if dot > comma else ","


def find_column(table: pd.DataFrame, name: str) -> str:
    """The column called `name`, in any letter case."""
    alike = [c for c in table.columns if c.casefold() == name.strip().casefold()]
    if name not in table.columns and len(alike) != 1:
        raise ValueError(f"There is no column {name!r}. The columns: {listing(table.columns, 60)}.")
    return name if name in table.columns else alike[0]


def typed(table: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """The index of `table` counts the file's rows from 0, for messages."""
    text = [find_column(table, name) for name in reading.text]
    for name, column in table.items():
        if name not in text and (column.dtype.kind not in "OU" or column.dtype == "category"):
            continue
        column = column.convert_dtypes().astype("string[pyarrow]").astype("category")
        cells = pd.Series(column.cat.categories, name=name).str.strip()
        read = cells[cells != ""] if name in text else _read(cells, column, reading)
        if read.dtype == "string":
            read = read.astype(str).astype("category")
        table[name] = read.reindex(cells.index).array.take(column.cat.codes, allow_fill=True)
    return table.dropna(how="all").reset_index(drop=True)


def _read(cells: pd.Series, column: pd.Series, reading: Reading) -> pd.Series:
    """The distinct cells of `column` as numbers, dates or words, less those that are blank."""
    values = cells[~cells.str.lower().isin(NO_NUMBER)]
    if values.str.contains(r"\d").any() and not values.str.fullmatch(CODE).any():
        if (numbers := _numbers(values, column, reading)) is not None:
            return numbers
        if _all_fit(values.str.fullmatch(DATE), column, "a date", reading):
            return _dates(values, reading)
    codes = 2 * values.str.fullmatch("[A-Z]{2,5}").sum() > len(values)  # then NA is one, like EU
    return cells[~cells.isin(BLANKS) | ((cells == "NA") & codes)]


def _numbers(values: pd.Series, column: pd.Series, reading: Reading) -> pd.Series | None:
    bare = values.str.replace("[\u00a0\u202f]", " ", regex=True).str.replace("−", "-")
    ending = re.search(r"(?<=\d)( [^\W\d]|[^\W\dA-Z]| ?°)\D{0,6}$", bare.iloc[0])  # such as " kg"
    unit = ending[0] if ending and bare.str.endswith(ending[0]).all() else ""
    if sign := re.search("[€$£¥]", "".join(bare[:100])):
        bare = bare.str.replace(f"^([-+(]?)[{sign[0]}] ?| ?[{sign[0]}]$", r"\1", regex=True)
    bare = bare.str.replace(rf"(\d){re.escape(unit)}$", r"\1", regex=True)
    bare = bare.str.replace(r"^\((.*)\)$|^(\d.*[.,]\d+)-$", r"-\1\2", regex=True)  # (5) and 5.00-
    fits = {mark: bare.str.fullmatch(pattern) for mark, pattern in SPELLINGS.items()}
    if not _all_fit(max(fits.values(), key=pd.Series.sum), column, "a number", reading):
        return None
    mark = reading.decimal or reading.usual
    if fits["."].all() != fits[","].all():
        if mark != "," and values.str.fullmatch(CHOICES).all():
            if mark == ".":
                reading.notes.append(f"{values.name!r} is read as text. Or give decimal=','.")
                return None
            reading.notes.append(f"{values.name!r} is read as decimals. Or give it as text.")
        mark = "." if fits["."].all() else ","
    elif not reading.decimal and (marked := bare.str.contains("," if mark else "[.,]")).any():
        doubt = f"{values[marked].iloc[0]!r} in {values.name!r} may have decimals or thousands"
        raise ValueError(f"{doubt}: give decimal='.' or ',' (--decimal).")
    if unit:
        reading.notes.append(f"The unit {unit.strip()!r} is left out of {values.name!r}.")
    digits = bare.str.replace("[.% '’]" if mark == "," else "[,% '’]", "", regex=True)
    numbers = digits.str.replace(",", ".").astype("Float64").astype(float)
    return numbers.mask(bare.str.endswith("%"), numbers / 100)


def _all_fit(fits: pd.Series, column: pd.Series, kind: str, reading: Reading) -> bool:
    """Whether all distinct cells are of this kind. Where only most rows are, the user is told."""
    if fits.all() or not fits.any():
        return bool(fits.any())
    strays = column[column.cat.codes.isin(fits.index[~fits])]
    if len(strays) <= column.cat.codes.isin(fits.index[fits]).sum():
        fault = f"row {strays.index[0] + 1} of {column.name!r} is not {kind} like most others"
        if strays.nunique() <= STRAYS:
            option = f"text=[{column.name!r}] (--text)"
            raise ValueError(f"{strays.iloc[0]!r} in {fault}: mend it, or give {option}.")
        reading.notes.append(f"The cell in {fault}, so the column is read as text.")
    return False


def _dates(values: pd.Series, reading: Reading) -> pd.Series:
    parts = values[values.str.match(DAY_AND_MONTH)].str.extract(DAY_AND_MONTH).astype(int)
    orders = [order for order, month in (("dmy", 1), ("mdy", 0)) if (parts[month] <= 12).all()]
    if len(orders) == 1:  # which also holds for the file's later columns
        reading.dates = orders[0]
    elif reading.dates not in orders and len(differ := parts.index[parts[0] != parts[1]]):
        doubt = f"In dates such as {values[differ[0]]!r} the day or the month may come first"
        raise ValueError(f"{doubt}: keep to one order, and give dates='dmy' or 'mdy' (--dates).")
    month_first = r"\2/\1/\3" if reading.dates == "dmy" else r"\1/\2/\3"
    cells = values.str.replace(DAY_AND_MONTH, month_first, regex=True)
    days = pd.to_datetime(cells, format="mixed", errors="coerce", utc=True).dt.tz_localize(None)
    if days.isna().any():
        raise ValueError(f"{values[days.isna()].iloc[0]!r} in {values.name!r} is not a real date.")
    now, short = pd.Timestamp.now(), ~values.str.contains(r"^[^:]*\d{4}").astype(bool)
    if (ahead := short & (days > now)).any():
        due = days[short].dt.year.between(2000, now.year + 20).all()  # or else births, say
        days = days if due else days.mask(ahead, days - pd.DateOffset(years=100))
        years = f"{days.min().year} to {days.max().year}"
        reading.notes.append(f"The two-digit years in {values.name!r} are read as {years}.")
    return days
