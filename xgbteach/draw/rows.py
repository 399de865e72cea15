"""The rows of a small example as a table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from ..core.example import Example
from ..core.trace import Tree
from .colours import chip
from .markup import Content, each, isolated, tag
from .node_words import pick_of
from .text import cells, magnitude, minus, nums


def holders(tree: Tree) -> list[str]:
    """For each row, the picks of the nodes that hold it."""
    picks: list[list[str]] = [[] for _ in range(len(tree.example))]
    for node, rows in tree.members.items():
        for row in rows.tolist():
            picks[row].append(pick_of(node))
    return [" ".join(own) for own in picks]


def table(
    kind: str, heads: Iterable[Content], lines: Iterable[Markup], columns: Sequence[Markup] = ()
) -> Markup:
    """`columns` are `col` elements, which give widths."""
    head = tag("tr", (tag("th", text, scope="col") for text in heads))
    group = tag("colgroup", columns) if columns else None
    return tag("table", group, tag("thead", head), tag("tbody", lines), class_=kind)


def aligned(values: np.ndarray) -> list[str]:
    """Computed numbers, all with the same decimals: about four digits for the largest."""
    largest = float(abs(values).max())
    if largest >= 1e6 or 0 < largest < 0.01:
        return nums(values.tolist())
    most = int(np.clip(3 - magnitude(largest or 1), 1, 3))
    rounded = values.astype(float).round(most) + 0.0  # adding 0 turns −0 into 0
    decimals = next(d for d in range(most + 1) if (rounded.round(d) == rounded).all())
    return [minus(f"{value:.{decimals}f}") for value in rounded.tolist()]


def g_and_h(tree: Tree) -> dict[str, list[str]]:
    return {"g": aligned(tree.g), "h": aligned(tree.h)}


def label_cells(example: Example) -> list[str]:
    """A label that is a word also shows the number that XGBoost is given for it."""
    words = cells(example.label)
    if not example.label.words:
        return words
    return [f"{isolated(word)} = {value:.0f}" for word, value in zip(words, example.y)]


def rows_table(
    example: Example,
    more: Mapping[str, Sequence[Content]] | None = None,
    *,
    labels: Sequence[Content] | None = None,
    features: Sequence[int] | None = None,
    order: Iterable[int] | None = None,
    attributes: Sequence[Mapping[str, Any]] | None = None,
    columns: Sequence[Markup] = (),
) -> Markup:
    """The features, the label and `more` columns. `attributes` has an entry for each row.

    `labels` stands in for the label's cells, and `features` and `order` pick columns and rows.
    """
    more = more or {}
    if features is None:
        features = range(len(example.columns))
    content = [
        *(cells(example.columns[feature]) for feature in features),
        labels or label_cells(example),
        *more.values(),
    ]
    lines = [
        tag(
            "tr",
            tag("th", row, scope="row"),
            each("td", (column[row] for column in content)),
            **(attributes[row] if attributes else {}),
        )
        for row in order or range(len(example))
    ]
    names = [chip(feature, example.names[feature]) for feature in features]
    return table("xt-rows", ["row", *names, example.target, *more], lines, columns)
