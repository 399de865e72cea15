"""An example's model, with each row's part in each tree. XGBoost says where the rows go."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
import xgboost as xgb

from .example import Example, train
from .formulas import best_step, gain, score, sums_of
from .metrics import Scores, stored_scores
from .nodes import Node, read_tree
from .objectives import OBJECTIVES, Objective
from .settings import Settings, gbtree_of

# How far float32 can move a number of a small table, as a share of its size.
GAIN_ROUNDING, LEAF_ROUNDING = 1e-4, 1e-3


@dataclass
class Tree:
    """One tree, and each row as that tree found it."""

    example: Example
    objective: Objective
    settings: Settings
    root: Node
    members: dict[int, np.ndarray]  # node id -> its rows
    margin: np.ndarray
    prediction: np.ndarray
    g: np.ndarray
    h: np.ndarray

    def path(self, row: int) -> list[Node]:
        """The nodes that a row passes, from the root to its leaf."""
        return [node for node in self.root.walk() if row in self.members[node.id]]


class Model:
    """`params` are those of `Example.train`. Trees count from 0."""

    def __init__(self, example: Example, **params: Any) -> None:
        rows, params = example.matrix(), example.parameters(**params)
        self.example, self.params = example, params
        self.booster = train(rows, **params)
        self.settings = Settings.of(self.booster, {})

        learner = json.loads(self.booster.save_raw("json"))["learner"]
        words = {i: column.words for i, column in enumerate(example.columns)}
        self._stored = gbtree_of(learner)["model"]["trees"]
        self.objective = OBJECTIVES[learner["objective"]["name"]]
        self.roots = [read_tree(arrays, example.names, words) for arrays in self._stored]

        self._start = self.objective.margin(np.float32(params["base_score"]))
        self.leaves, self.margins = self.route(rows)

    def route(self, rows: xgb.DMatrix) -> tuple[np.ndarray, np.ndarray]:
        return route(self.booster, self._stored, self._start, rows)

    def scores(self, trees: int | None = None) -> Scores:
        """XGBoost's five scores, over the first `trees` trees or all of them."""
        return stored_scores(self.booster if trees is None else self.booster[:trees])

    def splits(self, trees: int | None = None) -> list[Node]:
        return [node for root in self.roots[:trees] for node in root.splits()]

    def tree(self, number: int = 0) -> Tree:
        root, margin = self.roots[number], self.margins[number]
        prediction = self.objective.prediction(margin)
        g = self.objective.g(prediction, self.example.y.astype(np.float32))
        h = self.objective.h(prediction)
        members = members_of(root, self.leaves[number])
        tree = Tree(
            self.example, self.objective, self.settings, root, members, margin, prediction, g, h
        )

        for node in root.upwards():
            rows = members[node.id]
            sums = sums_of(g[rows], h[rows])
            node.rows, node.G, node.H = len(rows), sums.G, sums.H
            if node.children:
                _work_out_split(node, self.settings)
                _describe_split(node, tree)
            else:
                _work_out_leaf(node, self.settings)
        return tree


def route(
    booster: xgb.Booster, stored: list[dict[str, Any]], start: float, rows: xgb.DMatrix
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's leaf in each tree, and its margin before each tree and after the last.

    `stored` holds the trees of XGBoost's JSON, in which a leaf's "condition" is its value.
    """
    found = booster.predict(rows, pred_leaf=True, validate_features=False)
    leaves = found.reshape(rows.num_row(), -1).T.astype(int)
    steps = [np.take(tree["split_conditions"], leaf) for tree, leaf in zip(stored, leaves)]
    starts = np.full(rows.num_row(), start)
    return leaves, np.array([starts, *steps], np.float32).cumsum(axis=0)


def members_of(root: Node, leaves: np.ndarray) -> dict[int, np.ndarray]:
    """The rows of each node, given the leaf that each row reached."""
    reached: dict[int, np.ndarray] = {}
    for node in root.upwards():
        if node.children:
            left, right = node.children
            reached[node.id] = reached[left.id] | reached[right.id]
        else:
            reached[node.id] = leaves == node.id
    return {node: np.flatnonzero(rows) for node, rows in reached.items()}


def _work_out_split(node: Node, settings: Settings) -> None:
    left, right = node.children
    node.rebuilt = gain(left.sums, right.sums, settings)
    # XGBoost works in float32, so a gain is only as exact as the scores that it comes from.
    size = sum(score(side.G, side.H, settings) for side in node.children)
    node.agrees = bool(abs(node.rebuilt - node.gain) <= GAIN_ROUNDING * size)


def _work_out_leaf(node: Node, settings: Settings) -> None:
    node.rebuilt = float(settings.eta * best_step(node.G, node.H, settings))
    if node.G == 0:  # its errors cancel, and what XGBoost stored is only rounding
        node.value = 0.0
    node.agrees = abs(node.rebuilt - node.value) <= LEAF_ROUNDING * abs(node.value)


def _describe_split(node: Node, tree: Tree) -> None:
    """Note what a split does to the table's own values, so that it can be put in their words."""
    column = tree.example.columns[node.feature]
    left, right = (column.values[tree.members[side.id]] for side in node.children)
    left, right = left[~np.isnan(left)], right[~np.isnan(right)]
    # A split that names some words may part only blanks here, and yet part words of other rows.
    names_some_words = 0 < len(node.categories or []) < len(column.words)
    if not (len(left) and len(right)) and not names_some_words:
        node.parts_blanks = True
    elif not column.words:
        node.between = float(left.max()), float(right.min())
    elif not column.is_text:
        node.categories = [column.words[1]]
    elif node.categories:
        # Name the side with fewer words. Of two words name the later: "is yes", and not "is no".
        others = [word for word in column.words if word not in node.categories]
        if len(others) < len(node.categories) or others == [column.words[-1]]:
            node.categories, node.listed_left = others, True
