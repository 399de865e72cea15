"""The ten-row example, and a tree of it with everything that a figure explains."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import xgboost as xgb

from ..core.search import Cut, candidates
from ..core.settings import Settings
from .nodes import Node, tree_nodes
from .replay import Replayer

# XGBoost's defaults before 2.0, which give the numbers that older tutorials print.
CLASSIC = {"base_score": 0.5, "tree_method": "exact", "nthread": 1}
# The 300-tree classifier of lesson 3.
CLASSIFIER: dict[str, Any] = {"objective": "binary:logistic", "eta": 0.07, "num_boost_round": 300}


def toy_data(
    data_seed: int = 0, label_seed: int = 0, rows: int = 10, features: int = 2
) -> tuple[np.ndarray, np.ndarray]:
    """Random rows `X` and random 0/1 labels `y`. Leaves NumPy's global generator alone."""
    X = np.random.RandomState(data_seed).randn(rows, features)
    return X, np.random.RandomState(label_seed).randint(0, 2, rows)


def train_toy(
    max_depth: int = 3, data_seed: int = 0, label_seed: int = 0, **params: Any
) -> xgb.Booster:
    """Train on `toy_data`. `params` are XGBoost's, and `num_boost_round` is 1 unless given."""
    return train(*toy_data(data_seed, label_seed), max_depth=max_depth, **params)


def train(X: np.ndarray, y: np.ndarray, num_boost_round: int = 1, **params: Any) -> xgb.Booster:
    """`xgb.train` without its callbacks and final copy, which on ten rows are half its time."""
    rows = xgb.DMatrix(X, y, nthread=1)
    booster = xgb.Booster(CLASSIC | params, [rows])
    for round_ in range(num_boost_round):
        booster.update(rows, round_)
    return booster


@dataclass
class Traced:
    """One tree of a small single-output model, with each row's part in it."""

    booster: xgb.Booster
    names: list[str]
    settings: Settings
    X: np.ndarray
    y: np.ndarray
    p: np.ndarray  # each row's prediction before this tree
    g: np.ndarray
    h: np.ndarray
    root: Node
    members: dict[int, np.ndarray]  # node id -> its rows

    def cuts(self, node: Node) -> list[Cut]:
        rows = self.members[node.id]
        return candidates(self.X[rows], self.g[rows], self.h[rows], self.settings)


def trace(replayer: Replayer, tree: int = 0) -> Traced:
    forest, X, y = replayer.forest, replayer.rows.data, replayer.y
    assert y is not None
    rebuilt = replayer.rounds(tree, tree + 1)
    root = tree_nodes(forest, tree, rebuilt=rebuilt)
    members = {root.id: np.arange(len(X))}
    for node in root.splits():
        rows = members[node.id]
        yes = X[rows, node.feature] < np.float32(node.value)
        members[node.children[0].id], members[node.children[1].id] = rows[yes], rows[~yes]
    y, p, g, h = (column[:, 0] for column in (y, rebuilt.p, rebuilt.g, rebuilt.h))
    return Traced(forest.booster, forest.names, replayer.settings, X, y, p, g, h, root, members)


def trace_toy(max_depth: int = 3, data_seed: int = 0, label_seed: int = 0, **params: Any) -> Traced:
    X, y = toy_data(data_seed, label_seed)
    return trace(Replayer(train(X, y, max_depth=max_depth, **params), X, y))
