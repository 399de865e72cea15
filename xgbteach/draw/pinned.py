"""The rows in a panel of any width. Features scroll between the row number and the label."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import ceil
from typing import Any

from markupsafe import Markup

from ..core.example import Example
from .markup import Content, tag
from .rows import label_cells, rows_table
from .text import PLAIN, cells, width

TYPE, PADDING = 12, 8  # pixels: the type size, and the space around a cell
EM = PLAIN * TYPE
ROW_NUMBER, FRAME = 32, 8  # pixels for the first column, and for the frame around a label
WIDEST = 540  # pixels for a whole table
Columns = Mapping[str, Sequence[str]]  # the computed ones, such as g and h


def table_width(example: Example, more: Columns) -> int:
    """Pixels for the whole table and a digit or two more or, if it must scroll, for less."""
    features, pinned = _widths(example, more)
    always = ROW_NUMBER + sum(pinned) + 18
    if always + sum(features) <= WIDEST + 18:
        return always + sum(features)
    return max(420, always + max(features))


def pinned_rows(
    example: Example,
    more: Columns,
    attributes: Sequence[Mapping[str, Any]],
    labels: Sequence[Content] | None = None,
) -> Markup:
    """The arguments are those of `rows_table`. linked.css lays the table out from its widths."""
    features, pinned = _widths(example, more)
    kinds = [None, *["xt-feature"] * len(features), "xt-target", *[None] * len(more)]
    widths = zip(kinds, [ROW_NUMBER, *features, *pinned])
    columns = [tag("col", class_=kind, style=_length("own", own)) for kind, own in widths]
    table = rows_table(example, more, labels=labels, attributes=attributes, columns=columns)

    pixels = {f"right{i}": right for i, right in enumerate(accumulate(reversed(pinned)), 1)}
    pixels |= {"pinned": ROW_NUMBER + sum(pinned), "features": sum(features), "each": max(features)}
    style = "".join(_length(name, value) for name, value in pixels.items())
    return tag(
        "div",
        table,
        class_="xt-pinned",
        style=f"{style}--count:{len(example)}",
        data_pinned=len(pinned),
        tabindex=0,
        role="group",
        aria_label="The rows",
    )


def _length(name: str, pixels: int) -> str:
    """In ems, so that the table grows with its type."""
    return f"--{name}:{pixels / TYPE:.3f}em;"


def _widths(example: Example, more: Columns) -> tuple[list[int], list[int]]:
    """Pixels for each feature, and for the label and each computed column."""
    pinned = [_width(example.target, label_cells(example), 130) + FRAME]
    pinned += [_width(name, texts, WIDEST) for name, texts in more.items()]
    for wrap_at in (250, 130):  # long words wrap sooner in a table that has to scroll
        features = [
            _width(column.name, cells(column), wrap_at if column.words else WIDEST)
            for column in example.columns
        ]
        if ROW_NUMBER + sum(features) + sum(pinned) <= WIDEST:
            break
    return features, pinned


def _width(name: str, texts: Sequence[str], wrap_at: int) -> int:
    return ceil(max(_heading(name), min(EM * max(map(width, texts)), wrap_at))) + PADDING


def _heading(name: str) -> float:
    """A name wraps between its words, to about three lines."""
    longest = max(map(width, name.split()), default=0)
    return min(EM * max(longest, width(name) / 2.4), 130)
