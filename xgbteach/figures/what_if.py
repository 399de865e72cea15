"""A learner's edits to the rows: making them, offering them, and saying what they did."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from ..core.columns import LARGEST
from ..core.example import Example
from ..core.metrics import Scores, leaders
from ..draw.colours import chip
from ..draw.markup import html, tag
from ..draw.rows import label_cells
from ..draw.text import cells, joined, num
from .scene import link

Edit = Sequence[Any]  # [row, [[column, value], …]]; the label is the column after the features
NEEDS_PYTHON = "Training on these rows needs Python: open this notebook in Jupyter. "


def edited(example: Example, edits: Sequence[Edit]) -> Example:
    for row, changes in edits:
        for column, value in changes:
            example = example.changed(row, column, value)
    return example


def live_labels(original: Example, now: Example, edits: Sequence[Edit]) -> list[Markup]:
    """Something to change each label with."""
    if not original.label.is_zero_or_one:
        return _number_boxes(now)
    return _flip_buttons(now, [[*edits, _flip(now, row)] for row in range(len(now))])


def offline_labels(original: Example, now: Example, at_opening: bool) -> list[Markup]:
    """A page holds one flip at a time, and only of the rows that it opens with."""
    if not original.label.is_zero_or_one:
        return _fixed_labels(now, NEEDS_PYTHON)
    if not at_opening:
        return _fixed_labels(now, NEEDS_PYTHON + "Press Reset to flip the first rows.")
    is_flipped = now.y != original.y
    outcomes = [[] if is_flipped[row] else [_flip(now, row)] for row in range(len(now))]
    return _flip_buttons(now, outcomes)


def _flip(example: Example, row: int) -> Edit:
    return [row, [[example.label_place, 1 - int(example.y[row])]]]


def _flip_buttons(example: Example, outcomes: Sequence[Sequence[Edit]]) -> list[Markup]:
    """`outcomes` holds, for each row, the edits that its button leads to."""
    buttons = []
    for row, (text, edits) in enumerate(zip(label_cells(example), outcomes)):
        name = f"Flip the label of row {row}, now {text}"
        buttons.append(tag("button", text, data_set=link(edits=edits), aria_label=name))
    return buttons


def _number_boxes(example: Example) -> list[Markup]:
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
            data_type=f"[{row},{example.label_place}]",
            aria_label=f"The label of row {row}",
        )
        for row, text in enumerate(texts)
    ]


def _fixed_labels(example: Example, why: str) -> list[Markup]:
    """Labels that cannot be changed here, and say `why` when they are tried."""
    return [tag("button", text, data_says=why) for text in label_cells(example)]


def what_changed(before: Example, after: Example, edit: Edit) -> Markup:
    row, changes = edit
    old, new = before.all_columns, after.all_columns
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
