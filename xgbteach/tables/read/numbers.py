"""Numbers as people write them: with either decimal mark, grouped thousands, a sign or a unit."""

import re
from collections.abc import Iterable

import pandas as pd

from .reading import Reading

GROUPING = {".": "[, '’]", ",": "[. '’]"}  # by decimal mark: what may stand between thousands
CHOICES = r"[1-9]\d?(,[1-9]\d?)?"  # 1,2 may be two answers to one question
CURRENCY = re.compile("[€$£¥]")
UNIT = re.compile(
    r"""
    (?<=\d)
    ( [ ][^\W\d]    # 5 kg, 5 L
    | [^\W\dA-Z]    # 5kg, but not flat 5A
    | [ ]?°
    ) \D{0,6} $
    """,
    re.VERBOSE,
)


def _spelling(mark: str) -> str:
    """The pattern of a number that has this decimal mark, or needs none."""
    gap, point = GROUPING[mark], re.escape(mark)
    grouped = rf"[1-9]\d{{0,2}}({gap}\d\d\d?)*{gap}\d\d\d"  # 1,200 or India's 12,34,567
    digits = rf"((\d+|{grouped})({point}\d*)?|{point}\d+)"
    return rf"([-+]?{digits}([eE][-+]?\d+)?( ?%)?|[-+]?[iI]nf)"


SPELLINGS = {mark: _spelling(mark) for mark in GROUPING}


def settle_decimal(cells: Iterable[str], reading: Reading) -> None:
    """For the whole file, take the mark that some cells need, if no cell needs the other."""
    telling = {cell for cell in cells if "." in cell or "," in cell}
    telling -= _matching(CHOICES, telling)
    with_point, with_comma = _matching(SPELLINGS["."], telling), _matching(SPELLINGS[","], telling)
    needs_point, needs_comma = with_point - with_comma, with_comma - with_point

    if needs_point and not needs_comma:
        reading.decimal = reading.decimal or "."
    elif needs_comma and not needs_point:
        if reading.usual_decimal:  # the separator says otherwise, so neither is trusted
            reading.usual_decimal = None
        else:
            reading.decimal = reading.decimal or ","


def _matching(pattern: str, cells: set[str]) -> set[str]:
    return set(filter(re.compile(pattern).fullmatch, cells))


class Numbers:
    """The distinct cells of a column, tried as numbers."""

    def __init__(self, cells: pd.Series) -> None:
        self.cells = cells
        spelled = cells.str.replace("[\u00a0\u202f]", " ", regex=True).str.replace("−", "-")
        self.unit = _shared_unit(spelled)
        self.bare = _with_minus_in_front(_without_unit(_without_currency(spelled), self.unit))
        self.fit_by_mark = {mark: self.bare.str.fullmatch(SPELLINGS[mark]) for mark in SPELLINGS}

    @property
    def fit(self) -> pd.Series:
        """Which cells are numbers, by the decimal mark that suits the most."""
        return max(self.fit_by_mark.values(), key=pd.Series.sum)

    def decimal_mark(self, reading: Reading) -> str | None:
        """For cells that all fit. None, if they are more likely to be lists such as 1,2."""
        marks = [mark for mark, fit in self.fit_by_mark.items() if fit.all()]
        if len(marks) == 2:
            self._refuse_doubt(reading)
            return reading.likely_decimal or "."

        if self.cells.str.fullmatch(CHOICES).all():
            if reading.likely_decimal == ".":
                reading.notes.append(f"{self.cells.name!r} is read as text. Or give decimal=','.")
                return None
            if reading.likely_decimal is None:
                reading.notes.append(
                    f"{self.cells.name!r} is read as decimals. Or give it as text."
                )
        return marks[0]

    def _refuse_doubt(self, reading: Reading) -> None:
        """1,234 fits either mark, and so does 1.234 unless the separator speaks for a point."""
        if reading.decimal:
            return
        doubtful = self.cells[self.bare.str.contains("," if reading.usual_decimal else "[.,]")]
        if len(doubtful):
            raise ValueError(
                f"{doubtful.iloc[0]!r} in {self.cells.name!r} may have decimals or thousands: "
                "give decimal='.' or ',' (--decimal)."
            )

    def values(self, mark: str, reading: Reading) -> pd.Series:
        if self.unit:
            unit, name = self.unit.strip(), self.cells.name
            reading.notes.append(f"The unit {unit!r} is left out of {name!r}.")
        digits = self.bare.str.replace(f"{GROUPING[mark]}|%", "", regex=True)
        numbers = digits.str.replace(mark, ".").astype("Float64").astype(float)
        return numbers.mask(self.bare.str.endswith("%"), numbers / 100)


def _shared_unit(cells: pd.Series) -> str:
    """Such as " kg", where every cell ends in it."""
    found = UNIT.search(cells.iloc[0])
    return found[0] if found and cells.str.endswith(found[0]).all() else ""


def _without_unit(cells: pd.Series, unit: str) -> pd.Series:
    return cells.str.replace(rf"(\d){re.escape(unit)}$", r"\1", regex=True)


def _without_currency(cells: pd.Series) -> pd.Series:
    """Only the first sign that is found goes, so a column of two currencies stays text."""
    found = CURRENCY.search("".join(cells[:100]))
    if not found:
        return cells
    sign = re.escape(found[0])
    return cells.str.replace(f"^([-+(]?){sign} ?| ?{sign}$", r"\1", regex=True)


def _with_minus_in_front(cells: pd.Series) -> pd.Series:
    """Accounts write −5 as (5), or as 5.00-."""
    cells = cells.str.replace(r"^\((.*)\)$", r"-\1", regex=True)
    return cells.str.replace(r"^(\d.*[.,]\d+)-$", r"-\1", regex=True)
