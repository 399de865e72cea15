"""Numbers as people write them: with either decimal mark, grouped thousands, a sign or a unit."""

import re
from collections.abc import Iterable

import pandas as pd

from .reading import Reading, option

GROUPING = {".": "[, '’]", ",": "[. '’]"}  # by decimal mark: what may stand between thousands
CHOICES = r"[1-9]\d?(,[1-9]\d?)?"  # 1,2 may be two answers to one question
UNIT = re.compile(r"(?<=\d)( [^\W\d]|[^\W\dA-Z]| ?°)\D{0,6}$")  # 5 L or 5kg, but not flat 5A


def _spelling(mark: str) -> str:
    """The pattern of a number that has this decimal mark, or needs none."""
    gap, point = GROUPING[mark], re.escape(mark)
    grouped = rf"[1-9]\d{{0,2}}({gap}\d\d\d?)*{gap}\d\d\d"  # 1,200 or India's 12,34,567
    digits = rf"((\d+|{grouped})({point}\d*)?|{point}\d+)"
    return rf"([-+]?{digits}([eE][-+]?\d+)?( ?%)?|[-+]?[iI]nf)"


SPELLINGS = {mark: _spelling(mark) for mark in GROUPING}


def settle_decimal(cells: Iterable[str], reading: Reading) -> None:
    """For the whole file, take the mark that some cells need, if no cell needs the other."""
    telling = {c for c in cells if ("." in c or "," in c) and not re.fullmatch(CHOICES, c)}
    point, comma = (set(filter(re.compile(SPELLINGS[mark]).fullmatch, telling)) for mark in ".,")
    if comma > point and reading.usual_decimal:  # the separator says otherwise: trust neither
        reading.usual_decimal = None
    elif comma > point or point > comma:
        reading.decimal = reading.decimal or ("," if comma > point else ".")


class Numbers:
    """The distinct cells of a column, tried as numbers."""

    def __init__(self, cells: pd.Series) -> None:
        self.cells = cells
        bare = cells.str.replace("[\u00a0\u202f]", " ", regex=True).str.replace("−", "-")
        found = UNIT.search(bare.iloc[0])
        self.unit = found[0] if found and bare.str.endswith(found[0]).all() else ""
        # Only the first sign that is found goes, so a column of two currencies stays text.
        if found := re.search("[€$£¥]", "".join(bare[:100])):
            bare = bare.str.replace(f"^([-+(]?)[{found[0]}] ?| ?[{found[0]}]$", r"\1", regex=True)
        bare = bare.str.removesuffix(self.unit) if self.unit else bare
        # Accounts write −5 as (5), or as 5.00-.
        self.bare = bare.str.replace(r"^\((.*)\)$|^(\d.*[.,]\d+)-$", r"-\1\2", regex=True)
        self.fit_by_mark = {mark: self.bare.str.fullmatch(SPELLINGS[mark]) for mark in SPELLINGS}
        self.fit = max(self.fit_by_mark.values(), key=pd.Series.sum)  # which cells are numbers

    def decimal_mark(self, reading: Reading) -> str | None:
        """For cells that all fit. None, if they are more likely to be lists such as 1,2."""
        name, likely = str(self.cells.name), reading.decimal or reading.usual_decimal
        marks = [mark for mark, fit in self.fit_by_mark.items() if fit.all()]
        if len(marks) == 2:  # as 1,234 does, and 1.234 unless the separator speaks for a point
            doubtful = self.cells[self.bare.str.contains("," if likely else "[.,]")]
            if len(doubtful) and not reading.decimal:
                raise ValueError(
                    f"{doubtful.iloc[0]!r} in {name!r} may have decimals or thousands: "
                    f"give {option('decimal', '.')} or {option('decimal', ',')}."
                )
            return likely or "."
        if likely != "," and self.cells.str.fullmatch(CHOICES).all():
            if likely:
                reading.notes.append(f"{name!r} is read as text. Or give {option('decimal', ',')}.")
                return None
            reading.notes.append(f"{name!r} is read as decimals. Or give {option('text', name)}.")
        return marks[0]

    def values(self, mark: str, reading: Reading) -> pd.Series:
        if unit := self.unit.strip():
            reading.notes.append(f"The unit {unit!r} is left out of {self.cells.name!r}.")
        digits = self.bare.str.replace(f"{GROUPING[mark]}|%", "", regex=True)
        numbers = digits.str.replace(mark, ".").astype("Float64").astype(float)
        return numbers.mask(self.bare.str.endswith("%"), numbers / 100)
