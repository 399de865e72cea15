"""A question, and the marks by which a browser judges an answer to it."""

import re
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from math import isclose, isfinite
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np
from markupsafe import Markup

from ..draw.text import printed

NUMBER = re.compile(r"[-−]?\d+(?:\.\d+)?")
RIGHT = "✓ Right."
CLOSE = "✗ Close. Keep more digits as you work: three decimals are enough."


@dataclass(repr=False)
class Question:
    """An exercise of your own, for `xt.exercise`. All its words are shown as plain text.

    `slips` maps typical wrong answers to what went wrong. If `right` is a number, the learner
    types one, which may be off by rounding, or by `within` if that is given. If `right` is text,
    the learner chooses between it and the slips.
    """

    text: str
    right: float | str
    slips: Mapping[Any, str] = field(default_factory=dict)
    solution: str = ""
    _: KW_ONLY
    within: float | None = None
    picture: Markup | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        if not isinstance(self.text, str) or not self.text.strip():
            raise ValueError("A Question starts with its text: xt.Question(text, right, slips).")
        if not isinstance(self.slips, Mapping):
            raise TypeError("slips is a dict, from each wrong answer to what went wrong.")
        if self.within is not None and not 0 <= self.within < np.inf:
            raise ValueError("within is how far off an answer may be: 0 or more.")
        self.right = _as_answer(self.right)
        self.slips = {_as_answer(slip): str(why) for slip, why in self.slips.items()}
        if self.is_choice and not self.slips:
            raise ValueError("An answer in words is a choice: give the other choices as slips.")
        for slip in self.slips:
            if isinstance(slip, str) != self.is_choice:
                raise TypeError("The right answer and the slips must be all numbers, or all text.")
            if _same(slip, self.right):
                raise ValueError(f"The slip {slip!r} is the right answer: leave it out.")

    def __repr__(self) -> str:
        """Only what is asked: a cell that ends with a Question must not print its answer."""
        return f"Question({self.text!r})"

    @property
    def is_choice(self) -> bool:
        return isinstance(self.right, str)

    @property
    def choices(self) -> list[str]:
        """Sorted, so that the place of the right one tells nothing."""
        return sorted([str(self.right), *self.slips], key=str.casefold)


@dataclass(frozen=True)
class Mark:
    """What is said to an answer that is no further than `within` from `value`."""

    value: float | str
    within: float
    says: str
    kind: Literal["right", "wrong"] = "wrong"


def marks(question: Question) -> list[Mark]:
    """The first mark that fits an answer is its verdict."""
    right = question.right
    if isinstance(right, str):
        slips = [Mark(slip, 0, f"✗ {why}") for slip, why in question.slips.items()]
        return [Mark(right, 0, RIGHT, "right"), *slips]

    slips = [Mark(s, _allowed(s, question), f"✗ {why}") for s, why in question.slips.items()]
    if question.within is not None:
        wide = Mark(right, question.within + 1e-9 * abs(right), RIGHT, "right")
        narrow = replace(wide, within=min(wide.within, _allowed(right, question)))
        return [narrow, *slips, wide]  # a slip inside `within` is still a slip
    return [Mark(right, _allowed(right, question), RIGHT, "right"), *slips, *_near_misses(right)]


def numbers_in(text: str) -> list[float]:
    return [float(number.replace("−", "-")) for number in NUMBER.findall(text)]


def _rounding(value: float) -> float:
    """Two decimals; more for a small number, and fewer for a large one that is not a count."""
    size = abs(value)
    allowed = min(0.0051, 0.03 * size) + 1e-12
    if isinstance(value, int):
        return allowed
    return max(allowed, size / 1000)


def _allowed(value: float, question: Question) -> float:
    """Rounding, but never so much that another answer, or a number in the question, fits."""
    limits = [_rounding(value)]
    for other in [float(question.right), *question.slips]:
        if other != value:
            limits.append(0.499 * abs(other - value))
    for number in numbers_in(question.text):
        if not _same(number, printed(value)) and not _same(number, value):
            limits.append(0.99 * abs(number - value))
    return min(limits)


def _near_misses(right: float) -> list[Mark]:
    """What rounding too early gives. A whole number has no such thing."""
    if _same(right, round(right)):
        return []
    found = [Mark(right, 0.02 * abs(right), CLOSE)]
    for decimals in (0, 1, 2):
        rounded = round(1.000001 * right, decimals)  # so that a half rounds up
        if isclose(rounded, right, rel_tol=0.1):
            found.append(Mark(rounded, 1e-9, CLOSE))
    return found


def _same(one: float | str, other: float | str) -> bool:
    if isinstance(one, str) or isinstance(other, str):
        return one == other
    return isclose(one, other, rel_tol=1e-6)


def _as_answer(value: object) -> float | str:
    if isinstance(value, str | bool | np.bool_):
        return str(value)
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real) and isfinite(value):
        return float(value)
    raise TypeError(f"An answer is one finite number, or text, and not {value!r}.")
