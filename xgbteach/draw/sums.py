"""Sums that a calculator confirms: one formula is both printed and worked out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

from markupsafe import Markup, escape

from .markup import html, tag
from .text import Notation, decimals, notation_of, printed

PYTHON = str.maketrans({"−": "-", "×": "*", "÷": "/", "²": "**2", "[": "(", "]": ")"})
MOST_EXTRA_DIGITS = 8


@dataclass(frozen=True)
class Sum:
    """A formula with its numbers put in, which are written in `notation`."""

    left: Markup
    sign: str
    result: str
    notation: Notation

    def __str__(self) -> str:
        return f"{self.left} {self.sign} {self.result}"

    def markup(self, kind: str | None = None) -> Markup:
        """With the result in bold, and styled by `kind`."""
        return html("{} {} {}", self.left, self.sign, tag("b", self.result, class_=kind))


@lru_cache(4096, typed=True)
def worked(formula: str, *values: float, result: float, notation: Notation | None = None) -> Sum:
    """`formula`, such as "{}² ÷ ({} + {})", is typed in our source. Markup may hold tags.

    The `values` get the fewest digits that give `result` as it is printed. Where none do, or
    where whole digits of the result are rounded away, the sign is ≈.
    """
    calculate, around = _read(formula)
    usual = notation or notation_of([*values, result])
    places, shown = decimals(result, usual.extra), _typed(result, usual.extra)
    used, sign = usual, "≈"
    for extra in range(MOST_EXTRA_DIGITS + 1):
        try:
            found = calculate([_typed(value, extra) for value in values])
            rounded = found.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP) if shown else found
        except ArithmeticError:  # such as 0 ÷ 0
            continue
        if rounded == shown:
            used = Notation(extra, usual.exponents)
            sign = "=" if places >= 0 or found == shown else "≈"
            break
    numbers = map(_bracketed, map(used.spell, values), around, around[1:])
    return Sum(escape(formula).format(*numbers), sign, usual.spell(result), used)


def added_up(first: float, more: Sequence[float], result: float, kind: str | None = None) -> Sum:
    """Such as `1 − 2 + 3 = 2`. `kind` styles all but the first term."""
    rest = tag("span", (" − {}" if term < 0 else " + {}" for term in more), class_=kind)
    return worked("{}" + rest, first, *map(abs, more), result=result)


def _typed(value: float, extra: int) -> Decimal:
    """The number that a reader would type into a calculator."""
    return Decimal(repr(printed(value, extra)))


def _bracketed(number: str, before: str, after: str) -> str:
    """In brackets, if a square or the sign before it could be misread."""
    is_squared = after.startswith("²")
    hides_sign = number[0] == "−" and (is_squared or before.strip("(["))
    return f"({number})" if hides_sign or (is_squared and "e" in number) else number


@lru_cache(256, typed=True)
def _read(formula: str) -> tuple[Callable[[list[Decimal]], Decimal], list[str]]:
    """The formula as a function, and the text around its numbers."""
    text = escape(formula).striptags()
    code = text.translate(PYTHON).format(*(f"x[{place}]" for place in range(text.count("{}"))))
    return eval(f"lambda x: {code}"), text.split("{}")
