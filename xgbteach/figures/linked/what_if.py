"""A learner's edits to the rows: making them, offering them, and saying what they did."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from ...core.columns import LARGEST
from ...core.example import Example
from ...core.metrics import Scores, leaders
from ...draw.colours import chip
from ...draw.markup import html, isolated, tag
from ...draw.rows import label_cells
from ...draw.text import cells, joined, num
from ..scene import link

# [row, [[column, value], …]]. The label is the column after the features. A value is a number,
# None for a blank, or FLIP for the other label, whichever the row has by then.
Edit = Sequence[Any]
FLIP = "flip"
NEEDS_PYTHON = "Training on these rows needs Python: open this notebook in Jupyter. "


def edited(example: Example, edits: Sequence[Edit]) -> Example:
    for row, changes in edits:
        for column, value in changes:
            if value == FLIP:
                value = 1 - example.y[row]
            example = example.changed(row, column, np.nan if value is None else value)
    return example


def live_labels(original: Example, now: Example) -> list[Markup]:
    """Something to change each label with."""
    if not original.label.is_zero_or_one:
        return _number_boxes(now)
    return _flip_buttons(now, [{"data_edit": json.dumps(flip)} for flip in _flips(now)])


def offline_labels(original: Example, now: Example, at_opening: bool) -> list[Markup]:
    """A page holds one flip at a time, and only of the rows that it opens with."""
    if not (at_opening and original.label.is_zero_or_one):
        why = NEEDS_PYTHON if at_opening else NEEDS_PYTHON + "Press Reset to flip the first rows."
        return [tag("button", text, data_says=why) for text in label_cells(now)]
    outcomes = [[] if done else [flip] for done, flip in zip(now.y != original.y, _flips(now))]
    return _flip_buttons(now, [{"data_set": link(edits=edits)} for edits in outcomes])


def _flips(example: Example) -> list[Edit]:
    return [[row, [[example.label_place, FLIP]]] for row in range(len(example))]


def _flip_buttons(example: Example, actions: Sequence[dict[str, str]]) -> list[Markup]:
    return [
        tag("button", text, aria_label=f"Flip the label of row {row}, now {text}", **action)
        for row, (text, action) in enumerate(zip(label_cells(example), actions))
    ]


def _number_boxes(example: Example) -> list[Markup]:
    """Text boxes, because a browser's own number box drops a decimal comma without a word."""
    return [
        tag(
            "input",
            value=text,
            max=LARGEST,
            autocomplete="off",
            data_type=f"[{row},{example.label_place}]",
            aria_label=f"The label of row {row}",
        )
        for row, text in enumerate(cells(example.label))
    ]


def what_changed(before: Example, after: Example, edit: Edit) -> Markup:
    row, changes = edit
    old, new = before.all_columns, after.all_columns
    words = ((new[at].name, cells(old[at])[row], cells(new[at])[row]) for at, _ in changes)
    moves = ("{} {} → {}".format(*map(isolated, own)) for own in words)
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
