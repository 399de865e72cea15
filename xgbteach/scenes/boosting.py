"""Boosting, round by round: each row's p and h, the current tree, and the totals so far."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ..draw.plots import Frame
from ..draw.rows import rows_table
from ..draw.text import colour, count, num
from ..models.forest import Forest
from ..models.replay import Replayer
from ..models.toy import CLASSIFIER, toy_data, trace, train
from .parts import leaf_reasons, linked_view
from .scene import Control, Scene

LAST = CLASSIFIER["num_boost_round"]


def boosting(data_seed: int = 0, label_seed: int = 0) -> Scene:
    """The 300-tree classifier on the ten rows, stopped after any round."""
    X, y = toy_data(data_seed, label_seed)

    @cache
    def trained(objective: str) -> Replayer:
        params: dict[str, Any] = CLASSIFIER | {"objective": objective}
        return Replayer(train(X, y, max_depth=3, **params), X, y)

    def view(rounds: int, objective: str) -> str:
        forest = trained(objective).forest
        tree = replace(trace(trained(objective), rounds - 1), booster=forest.cut(0, rounds))
        at = forest.splits[forest.tree[forest.splits] < rounds]
        splits = list(zip(*(a[at].tolist() for a in (forest.feature, forest.gain, forest.cover))))
        reasons = leaf_reasons(tree)
        note = (
            f"<b>Round {rounds}:</b> the root has {count(len(X), 'row')} and cover "
            f"{num(tree.root.cover)}. "
        ) + (f"The scores add up {count(len(at), 'split')} so far." if tree.root.children else
             f"It {reasons[0]}.")  # fmt: skip
        side = rows_table(tree, ("y", "p", "h")) + f"<div>{_history(forest, rounds, len(X))}</div>"
        return linked_view(tree, note, side, reasons, splits)

    steps = [*range(1, 21), 25, 30, 40, 50, 75, 100, 150, 200, LAST]
    controls = [
        Control("rounds", 1, steps),
        Control("objective", "binary:logistic", ["binary:logistic", "reg:squarederror"]),
    ]
    caption = "One round of boosting: the rows before it, its tree, and the scores up to it."
    return Scene(caption, [view], controls, height=490)


def _history(forest: Forest, rounds: int, rows: int) -> str:
    """The root's cover and each feature's total_gain, against rounds on a log scale."""
    drawn = np.unique(np.geomspace(1, rounds, 40).round().astype(int)) - 1
    x, span = np.log(drawn + 1).tolist(), (-0.3, float(np.log(LAST)))
    ticks = {float(np.log(tick)): str(tick) for tick in (1, 10, 100)}

    frame, cover = Frame(span, (0, 1.15 * rows), 190, 128, 26), forest.cover[forest.starts[drawn]]
    marks = frame.line(span, (rows, rows), "gray", "xt-dashed")
    marks += frame.label(frame.x(span[1]), frame.y(rows) + 13, "rows", "end")
    marks += frame.line(x, cover.tolist(), "currentColor") + frame.dot(x[-1], cover[-1], "")
    plots = frame.svg("root cover, by round", "The root's cover by round", marks, ticks, [0, rows])

    at = forest.splits
    gains = np.zeros((len(forest.names), LAST))
    np.add.at(gains, (forest.feature[at], forest.tree[at]), forest.gain[at])
    totals = gains.cumsum(axis=1)
    frame, marks = Frame(span, (0, 1.2 * totals.max() or 1), 190, 128, 26), ""
    label_y, early = np.inf, rounds < 50
    for feature in np.argsort(totals[:, rounds - 1]).tolist():  # from the lowest line up
        total = totals[feature, drawn].tolist()
        label_y = min(label_y - 12, frame.y(total[-1]) - 3)
        marks += frame.line(x, total, colour(feature)) + frame.dot(x[-1], total[-1], "")
        label_x = frame.x(x[-1]) + (7 if early else -7)
        marks += frame.label(label_x, label_y, forest.names[feature], "start" if early else "end")
    top = [0, round(float(totals.max()), 1)]
    return plots + frame.svg("total_gain, by round", "total_gain by round", marks, ticks, top)
