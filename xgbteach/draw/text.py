"""Numbers and names, written the same way in every picture."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import copysign, floor, inf, log10
from typing import NamedTuple
from unicodedata import east_asian_width

import numpy as np
from markupsafe import Markup

from ..core.columns import Column
from .markup import Content, together

NARROWEST = 0.32  # letter, in ems
PLAIN, BOLD = 1.1, 1.24  # the widest common font, as a multiple of `width`


def magnitude(value: float) -> int:
    """The power of ten of the first digit: 2 for 350, and −1 for 0.35."""
    return floor(log10(abs(value)))


def settled(value: float) -> float:
    """The result of a sum, without the 1e-17 that float64 leaves in place of 0."""
    return round(value, 12)


def decimals(value: float, extra: int = 0) -> int:
    """Three, but fewer if the value is large and more if it is tiny. −3 rounds to thousands."""
    size = abs(value)
    if 0 < size < 0.01:
        return extra + 1 - magnitude(size)
    if 1e7 <= size < inf:
        return extra + 3 - magnitude(size)
    return extra + (0 if size >= 1000 else 2 if size >= 100 else 3)


def printed(value: float, extra: int = 0) -> float:
    """The number that a reader sees. A half rounds up, whichever way float32 missed it."""
    places = decimals(value, extra)
    nudge = copysign(10.0 ** -max(6, places + 3), value)
    return round(float(value) + nudge, places) + 0.0  # adding 0 turns −0 into 0


class Notation(NamedTuple):
    """How the numbers of one sum or one column are written."""

    extra: int  # digits beyond the usual
    exponents: bool

    def spell(self, value: float) -> str:
        shown = printed(value, self.extra)
        if self.exponents and shown and not 0.01 <= abs(shown) < 1000:
            return minus(np.format_float_scientific(shown, trim="-"))
        digits = f"{shown:,.{max(0, decimals(value, self.extra))}f}"
        return minus(digits.rstrip("0").rstrip(".") if "." in digits else digits)


def notation_of(values: Iterable[float]) -> Notation:
    """Plain digits, unless one of the values would then be too long to read."""
    return Notation(0, any(0 < abs(value) < 1e-9 or abs(value) >= 1e15 for value in values))


@lru_cache(4096)
def num(value: float) -> str:
    return notation_of([value]).spell(value)


def nums(values: Sequence[float]) -> list[str]:
    """A column, in one notation."""
    return list(map(notation_of(values).spell, values))


def signed(value: float) -> str:
    """With its sign, as a change is written."""
    return f"+{num(value)}" if printed(value) > 0 else num(value)


def minus(text: str) -> str:
    return text.replace("-", "−")


def plain(value: float | np.floating) -> str:
    """Every digit that the value needs, with an exponent only where it is huge or tiny."""
    if value == 0:
        return "0"
    if isinstance(value, int):
        return minus(str(value))
    if 1e-7 < abs(float(value)) < 1e15:
        return minus(np.format_float_positional(value, trim="-"))
    return minus(np.format_float_scientific(value, trim="-"))


def threshold(value: float, below: float, above: float) -> str:
    """A threshold, rounded as far as still leaves `below` under it and `above` not."""
    first = 1 - magnitude(value) if 0 < abs(value) < 0.01 else 3
    for places in range(first, first + 7):
        shown = round(float(str(np.float32(value))), places)
        if below < shown <= above:
            return plain(shown)
    return plain(above)


@lru_cache(256)
def cells(column: Column) -> list[str]:
    """A column as a table shows it: its own words, or numbers with as many decimals as differ."""
    values = column.values.tolist()
    known = {value for value in values if not np.isnan(value)}
    if column.words:
        spelled = {value: column.words[int(value)] for value in known}
    else:
        places = _cell_decimals(known)
        spelled = {value: minus(f"{round(value, places) + 0.0:.{places}f}") for value in known}
    return [spelled.get(value, "blank") for value in values]


def _cell_decimals(values: set[float]) -> int:
    """As typed, if that is short. Otherwise three decimals, or as many as tell the values apart."""
    largest = max(map(abs, values), default=0)
    enough = max(3, 2 - magnitude(largest or 1))
    for places in range(enough + 12):
        rounded = {round(value, places) for value in values}
        if rounded == values or (places >= enough and len(rounded) == len(values)):
            break
    return places


def count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def joined(items: Iterable[Content]) -> Markup:
    """Such as "a, b and c"."""
    *most, last = map(together, items)
    if not most:
        return last
    return together(Markup(", ").join(most), " and ", last)


@lru_cache(4096)
def width(text: str) -> float:
    """About how many ems `text` takes in a sans-serif font."""
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter in "MWmw@%" or east_asian_width(letter) in ("W", "F"):
        return 1
    if letter in " .,·:ijlft":
        return NARROWEST
    if letter.isupper() or letter in "<>−+&":
        return 0.72
    return 0.58


def shortened(text: str, ems: float) -> str:
    if width(text) <= ems:
        return text
    text = text[: int(ems / NARROWEST)]
    while width(text) > ems - 1:
        text = text[:-1]
    return text + "…"
