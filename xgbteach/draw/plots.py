"""A small SVG plot: marks at data positions, inside two axes."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from markupsafe import Markup
from matplotlib.ticker import MaxNLocator

from .colours import tint
from .markup import Content, classes, html, svg, tag
from .text import PLAIN, num, plain, shortened, width

Span = tuple[float, float]
Ticks = Mapping[Any, str]  # a place on the axis -> its label
TOP, RIGHT = 22, 10  # pixels around the plot area
SMALL = 11  # the type size of ticks


@lru_cache(1024)
def round_values(span: Span, most: int) -> list[float]:
    """Up to about `most` + 1 round numbers inside `span`."""
    found = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(*span)
    return [float(f"{value:.12g}") for value in found if span[0] <= value <= span[1]]


def ticks(span: Span, most: int = 4) -> Ticks:
    values = round_values(span, most)
    if len(set(map(num, values))) < len(values):  # close together, and far from 0
        return {value: plain(value) for value in values}
    return {value: num(value) for value in values}


def padded(values: Iterable[float], share: float = 0.08) -> Span:
    """The range of `values`, and a little more."""
    known = [float(value) for value in values if not np.isnan(value)] or [0]
    low, high = min(known), max(known)
    room = share * (high - low or abs(high) or 1)
    return low - room, high + room


def feature_title(feature: int, name: str, ems: float = 12) -> Markup:
    square = tag("tspan", "■", class_="xt-key", style=tint(feature))
    return html("{} {}", square, shortened(name, ems))


@dataclass
class Plot:
    """`title` names the vertical axis, above it, and `across` the horizontal one, below it."""

    xs: Span
    ys: Span
    _: KW_ONLY
    width: int
    height: int
    title: Content = None
    across: Content = None
    xticks: Ticks | None = None
    yticks: Ticks | None = None
    right: int = RIGHT
    marks: list[Markup] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.xticks is None:
            self.xticks = ticks(self.xs, max(3, self.width // 75))
        if self.yticks is None:
            self.yticks = ticks(self.ys, max(3, self.height // 55))
        self.left = 10 + round(SMALL * PLAIN * max(map(width, self.yticks.values()), default=0))
        self.bottom = self.height - (34 if self.across else 19)

    def x(self, value: float) -> float:
        share = (value - self.xs[0]) / (self.xs[1] - self.xs[0])
        return round(float(self.left + share * (self.width - self.right - self.left)), 1)

    def y(self, value: float) -> float:
        share = (value - self.ys[0]) / (self.ys[1] - self.ys[0])
        return round(float(self.bottom - share * (self.bottom - TOP)), 1)

    def line(self, xs: Iterable[float], ys: Iterable[float], kind: str = "", **more: Any) -> None:
        points = " ".join(f"{self.x(x):g},{self.y(y):g}" for x, y in zip(xs, ys))
        self.marks.append(tag("polyline", class_=classes("xt-line", kind), points=points, **more))

    def level(self, y: float, kind: str = "xt-thin") -> None:
        """A horizontal line from side to side."""
        self.line(self.xs, (y, y), kind)

    def box(self, xs: Span, ys: Span, kind: str, **more: Any) -> None:
        left, right = sorted(map(self.x, xs))
        top, bottom = sorted(map(self.y, ys))
        size = {"width": round(right - left, 1), "height": round(bottom - top, 1)}
        self.marks.append(tag("rect", class_=kind, x=left, y=top, **size, **more))

    def dot(self, x: float, y: float, kind: str = "", **more: Any) -> None:
        centre = {"cx": self.x(x), "cy": self.y(y)}
        self.marks.append(tag("circle", class_=classes("xt-dot", kind), r=4.5, **centre, **more))

    def arrow(self, start: Span, end: Span, kind: str = "", **more: Any) -> None:
        """From one point to another. One that is too short for a head is a plain line."""
        x0, y0, x1, y1 = self.x(start[0]), self.y(start[1]), self.x(end[0]), self.y(end[1])
        path = f"M{x0} {y0}L{x1} {y1}"
        length = float(np.hypot(x1 - x0, y1 - y0))
        if length > 5:
            dx, dy = 5 * (x0 - x1) / length, 5 * (y0 - y1) / length  # back along the shaft
            for turn in (-0.7, 0.7):  # and out to either side
                path += f"M{x1} {y1}l{dx + turn * dy:.1f} {dy - turn * dx:.1f}"
        self.marks.append(tag("path", class_=classes("xt-line", kind), d=path, **more))

    def text(
        self,
        x: float,
        y: float,
        words: Content,
        *,
        anchor: str = "middle",
        shift: Span = (0, 0),
        kind: str = "",
        **more: Any,
    ) -> None:
        """`shift` moves the words right and down from their point, in pixels."""
        at = {"x": round(self.x(x) + shift[0], 1), "y": round(self.y(y) + shift[1], 1)}
        kind = f"xt-label {kind}".strip()
        self.marks.append(tag("text", words, class_=kind, text_anchor=anchor, **at, **more))

    def corner(self, words: Content, anchor: str, down: float, kind: str = "") -> None:
        """Words at the left ("start") or right ("end") edge, `down` pixels below the top."""
        x, shift = (self.xs[0], 6) if anchor == "start" else (self.xs[1], 0)
        self.text(x, self.ys[1], words, anchor=anchor, shift=(shift, down), kind=kind)

    @contextmanager
    def answer(self, keys: str | None = "answer") -> Iterator[None]:
        """The marks that are drawn meanwhile stay hidden until one of the `keys` is reached."""
        first = len(self.marks)
        yield
        self.marks[first:] = [tag("g", self.marks[first:], data_answer=keys)]

    def svg(self, alt: str, role: str = "img", **more: Any) -> Markup:
        return svg(
            tag("g", self._axes()),  # so that the marks keep their places when the ticks change
            self.marks,
            class_="xt-plot",
            viewBox=f"0 0 {self.width} {self.height}",
            style=f"--w:{self.width}",
            role=role,
            aria_label=alt,
            **more,
        )

    def _axes(self) -> list[Markup]:
        right = self.width - self.right
        return [
            tag("path", class_="xt-edge", d=f"M{self.left} {TOP}V{self.bottom}H{right}"),
            *self._ticks_across(),
            *self._ticks_up(),
            tag("text", self.title, x=1, y=12),
            tag("text", self.across, x=right, y=self.height - 4, text_anchor="end"),
        ]

    def _ticks_across(self) -> Iterator[Markup]:
        """From the left. A label that would touch the one before is left out."""
        last_end = -np.inf
        for value, words in (self.xticks or {}).items():
            half = 0.56 * SMALL * width(words)
            x = min(max(self.x(value), half), self.width - half)
            if x - half > last_end + 3:
                yield _tick(words, round(x, 1), self.bottom + 14, "middle")
                last_end = x + half

    def _ticks_up(self) -> Iterator[Markup]:
        """From the bottom, in the same way."""
        last_y = np.inf
        for value, words in sorted((self.yticks or {}).items()):
            y = self.y(value)
            if y <= last_y - SMALL:
                yield _tick(words, self.left - 5, y + 4, "end")
                last_y = y


def _tick(words: str, x: float, y: float, anchor: str) -> Markup:
    return tag("text", words, class_="xt-small", x=x, y=y, text_anchor=anchor)


def apart(places: list[float], gap: float, low: float, high: float) -> list[float]:
    """Positions for labels, near `places` but at least `gap` apart, between `low` and `high`."""
    order = sorted(range(len(places)), key=places.__getitem__)
    moved = list(places)
    for label in order:
        moved[label] = max(moved[label], low)
        low = moved[label] + gap
    for label in reversed(order):
        moved[label] = min(moved[label], high)
        high = moved[label] - gap
    return moved
