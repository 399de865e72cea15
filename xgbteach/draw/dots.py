"""Rows as dots: how full each is drawn, and where it moves so as not to hide another."""

from collections import Counter
from collections.abc import Iterator
from math import cos, sin, sqrt

from ..core.example import Example
from .markup import isolated
from .plots import Plot
from .text import shortened, width


def label_styles(example: Example) -> list[str]:
    """How full each row's dot is: empty for the lowest label, and full for the highest."""
    low, high = example.label.ends
    return [f"--full:{100 * (y - low) / (high - low or 1):.0f}%" for y in example.y.tolist()]


def label_key(example: Example, ems: float = 16) -> str:
    """What an empty and a full dot mean, in about `ems`."""
    low, high = example.label.words or ("0", "1")
    if not example.label.is_zero_or_one:
        low, high = "low", "high"
    low, high = (isolated(shortened(word, ems / 4.5)) for word in (low, high))
    dots = f"○ {low}\u2002● {high}"
    return f"{isolated(shortened(example.target, ems - width(dots) - 1))}: {dots}"


def spread(plot: Plot, xs: list[float], ys: list[float]) -> Iterator[tuple[float, float]]:
    """The points' pixels. Those that would hide each other move a little, in a spiral."""
    taken: Counter[tuple[int, int]] = Counter()
    for x, y in zip(map(plot.x, xs), map(plot.y, ys)):
        earlier = taken[round(x / 4), round(y / 4)]
        taken[round(x / 4), round(y / 4)] += 1
        radius, angle = 7 * sqrt(earlier), 2.4 * earlier
        yield round(x + radius * cos(angle), 1), round(y + radius * sin(angle), 1)
