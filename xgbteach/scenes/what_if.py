"""A learner's edits to the rows: making them, offering them, and saying what they did."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from ..core.columns import LARGEST
from ..core.example import Example
from ..core.metrics import Scores, leaders
from ..draw.markup import html, tag
from ..draw.rows import label_cells
from ..draw.text import cells, chip, joined, num
from .scene import link

Edit = Sequence[Any]  # [row, [[column, value], …]]; the label is the column after the features
NEEDS_PYTHON = "Training on these rows needs Python: open this notebook in Jupyter. "


def edited(example: Example, edits: Sequence[Edit]) -> Example:
    for row, changes in edits:
        for column, value in changes:
            example = example.changed(row, column, value)
    return example


def flips(
    original: Example, example: Example, edits: Sequence[Edit], offline: bool
) -> list[Markup]:
    """A button for each label. A page holds one flip at a time, so there it undoes the last."""
    buttons = []
    for row, text in enumerate(label_cells(example)):
        flip = [row, [[len(example.columns), 1 - int(example.y[row])]]]
        if not offline:
            after = [*edits, flip]
        else:
            after = [flip] if example.y[row] == original.y[row] else []
        name = f"Flip the label of row {row}, now {text}"
        buttons.append(tag("button", text, data_set=link(edits=after), aria_label=name))
    return buttons


def number_boxes(example: Example) -> list[Markup]:
    texts = [text.replace("−", "-") for text in cells(example.label)]
    return [
        tag(
            "input",
            type="number",
            step="any",
            min=-LARGEST,
            max=LARGEST,
            required=True,
            value=text,
            style=f"width:{max(map(len, texts)) + 1.5}ch",
            data_type=f"[{row},{len(example.columns)}]",
            aria_label=f"The label of row {row}",
        )
        for row, text in enumerate(texts)
    ]


def fixed_labels(example: Example, why: str) -> list[Markup]:
    """Labels that cannot be changed here, and say `why` when they are tried."""
    return [tag("button", text, data_says=why) for text in label_cells(example)]


def what_changed(before: Example, after: Example, edit: Edit) -> Markup:
    row, changes = edit
    old, new = ([*example.columns, example.label] for example in (before, after))
    moves = (
        f"{new[column].name} {cells(old[column])[row]} → {cells(new[column])[row]}"
        for column, _ in changes
    )
    return html("Row {}: {}.", row, joined(moves))


def effect(names: Sequence[str], before: Scores, after: Scores) -> Markup:
    """The one change in the five metrics that a learner would most want to hear of."""

    def named(features: np.ndarray) -> Markup:
        return joined(
            chip(feature, names[feature]) for feature in np.flatnonzero(features).tolist()
        )

    def verb(features: np.ndarray) -> str:
        return "is" if features.sum() == 1 else "are"

    was_used, is_used = before["weight"] > 0, after["weight"] > 0
    if was_used.any() and not is_used.any():
        return html("The tree no longer splits.")
    if (dropped := was_used & ~is_used).any():
        return html("{} {} no longer used.", named(dropped), verb(dropped))
    if (added := is_used & ~was_used).any():
        return html("{} {} now used.", named(added), verb(added))
    for metric in ("total_gain", "gain", "weight", "total_cover", "cover"):
        first = leaders(after[metric])
        if first.sum() == 1 and (first != leaders(before[metric])).any():
            return html("{} now leads on {}.", named(first), metric)
    for metric in ("total_gain", "total_cover", "weight"):
        feature = int(abs(after[metric] - before[metric]).argmax())
        old, new = before[metric][feature], after[metric][feature]
        if num(old) != num(new):
            way = "rose" if new > old else "fell"
            who = chip(feature, names[feature])
            return html("The {} of {} {} from {} to {}.", metric, who, way, num(old), num(new))
    return html("No importance changed.")
