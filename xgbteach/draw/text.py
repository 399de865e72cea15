"""Numbers, names and colours, written the same way in every picture."""

from collections.abc import Iterable
from functools import lru_cache
from html import escape
from math import copysign
from unicodedata import east_asian_width

import numpy as np

# After Okabe and Ito, with a blue that also stands out on a dark page.
COLOURS = ("#1c87c9", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#999933", "#888888")


def colour(feature: int) -> str:
    return COLOURS[feature % len(COLOURS)]


def chip(feature: int, name: str) -> str:
    """A feature's name beside its colour."""
    return f'<span class="xt-chip" style="--c:{colour(feature)}">{escape(name)}</span>'


def printed(value: float) -> float:
    """The number that a reader sees: three decimals, fewer if it is large, more if it is tiny."""
    size = abs(value)
    if size >= 1e6 or size < 0.01:
        return float(f"{value:.4g}" if size > 1 else f"{value:.2g}") + 0.0
    # A half rounds up, whichever way float32 missed it.
    return round(float(value) + copysign(1e-6, value), 3 if size < 100 else 2 if size < 1000 else 0)


@lru_cache(4096)
def num(value: float) -> str:
    shown = printed(value)
    text = f"{shown / 1e6:,.4g}M" if 1e6 <= abs(shown) < 1e10 else f"{shown:,.6g}"
    return text.replace("-", "−")


def exact(value: float) -> str:
    """The shortest spelling of a float32, so that a threshold sends no row the wrong way."""
    return str(np.float32(value)).removesuffix(".0").replace("-", "−")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def joined(items: Iterable[object]) -> str:
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}" if most else last


@lru_cache(4096)
def width(text: str) -> float:
    """About how many ems `text` takes in a sans-serif font."""
    return sum(
        1 if c in "MWmw@%" or east_asian_width(c) == "W" else
        0.32 if c in " .,·:ijlft" else 0.72 if c.isupper() or c in "<−" else 0.58
        for c in text
    )  # fmt: skip


def shortened(text: str, ems: float) -> str:
    if width(text) <= ems:
        return text
    text = text[: int(ems / 0.32)]
    while width(text) > ems - 1:
        text = text[:-1]
    return text + "…"
