"""A booster's trees as flat NumPy arrays, one entry per node."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, pairwise
from typing import Any

import jiter
import numpy as np
import xgboost as xgb

VERSION = tuple(map(int, xgb.__version__.split(".")[:2]))
PIECE = 100  # rounds read at once
COLUMNS: dict[str, type] = {
    **dict.fromkeys(["left_children", "right_children", "split_indices"], int),
    **dict.fromkeys(["split_conditions", "loss_changes", "sum_hessian"], np.float32),
    "default_left": bool,
}


def feature_names(booster: xgb.Booster) -> list[str]:
    return list(booster.feature_names or (f"f{i}" for i in range(booster.num_features())))


def _read(booster: xgb.Booster) -> dict[str, Any]:
    """The model's JSON in one flat dict, with the nodes of its trees in arrays."""
    learner = jiter.from_json(bytes(booster.save_raw("json")))["learner"]
    outer = learner["gradient_booster"]
    model = outer.get("gbtree", outer)["model"]  # dart nests its trees before XGBoost 3.3
    trees = model["trees"]
    if any(int(tree["tree_param"]["size_leaf_vector"]) > 1 for tree in trees):
        raise ValueError(
            "Multi-output trees are not supported: train with multi_strategy='one_output_per_tree'."
        )
    model["nodes"] = [len(tree["left_children"]) for tree in trees]
    model["round_sizes"] = np.diff(model["iteration_indptr"])
    for key, dtype in COLUMNS.items():
        model[key] = np.fromiter(chain.from_iterable(tree.pop(key) for tree in trees), dtype)
    for tree in trees:  # never used, and as large as the rest
        del tree["base_weights"], tree["parents"], tree["split_type"]
    return learner | learner["learner_model_param"] | outer | model


class Forest:
    """All trees end to end: node `n` of tree `t` is entry `starts[t] + n` of each array."""

    def __init__(self, booster: xgb.Booster) -> None:
        self.booster, self.names = booster, feature_names(booster)
        self.rounds = booster.num_boosted_rounds()
        if self.rounds <= PIECE:
            pieces = [_read(booster)]
        else:  # XGBoost writes one piece while the one before it is parsed
            cuts = (self.cut(r, min(r + PIECE, self.rounds)) for r in range(0, self.rounds, PIECE))
            with ThreadPoolExecutor(2) as pool:
                pieces = list(pool.map(_read, cuts))

        def column(key: str, dtype: type | None = None) -> np.ndarray:
            return np.concatenate([np.asarray(piece[key], dtype) for piece in pieces])

        model, trees = pieces[0], [tree for piece in pieces for tree in piece["trees"]]
        self.objective: str = model["objective"]["name"]
        self.base_score = np.array(model["base_score"].strip("[]").split(","), np.float32)
        self.outputs = max(int(model["num_class"]), int(model["num_target"]))
        self.parallel = int(model["gbtree_model_param"]["num_parallel_tree"])
        self.dropout = any(w != 1 for piece in pieces for w in piece.get("weight_drop", []))

        self.group = column("tree_info", int)  # per tree: its class or target
        self.round_starts = np.append(0, column("round_sizes", int).cumsum())  # their first trees
        self.starts = np.append(0, column("nodes", int).cumsum())

        self.tree = np.repeat(np.arange(len(trees)), np.diff(self.starts))
        left = column("left_children")
        self.left = left + self.starts[self.tree]
        self.right = column("right_children") + self.starts[self.tree]
        self.forks = left != -1
        self.feature = column("split_indices")
        self.value = column("split_conditions")  # a threshold, or a leaf's value
        self.gain = column("loss_changes")
        self.cover = column("sum_hessian")
        self.blanks_left = column("default_left")
        self.codes: dict[int, list[int]] = {  # the categories that go right
            int(start) + node: tree["categories"][first : first + size]
            for start, tree in zip(self.starts, trees)
            for node, first, size in zip(
                tree["categories_nodes"], tree["categories_segments"], tree["categories_sizes"]
            )
        }

        self.depth = np.full(len(left), -1)  # pruning leaves dead nodes behind, which stay -1
        self.parent = np.full(len(left), -1)
        self._walk()
        self.splits = np.flatnonzero(self.forks & (self.depth >= 0))

    def _walk(self) -> None:
        """Visit every tree from its root, and refuse the shapes that would crash XGBoost."""
        damaged = ValueError("The model is damaged: its trees and features do not fit together.")
        kinds = self.booster.feature_types or self.names
        sound = len(self.names) == len(kinds) == self.booster.num_features()
        if not sound or ((self.group < 0) | (self.group >= self.outputs)).any():
            raise damaged
        level, depth, reached = self.starts[:-1], 0, 0
        while len(level):
            self.depth[level] = depth
            reached += len(level)
            parents = np.tile(level[self.forks[level]], 2)
            half = len(parents) // 2
            level = np.concatenate([self.left[parents[:half]], self.right[parents[half:]]])
            tree, feature = self.tree[parents], self.feature[parents]
            inside = (level > self.starts[tree]) & (level < self.starts[tree + 1])
            known = (feature >= 0) & (feature < len(self.names))
            if not (inside & known).all() or reached + len(level) > len(self.depth):
                raise damaged
            self.parent[level] = parents
            depth += 1
        if reached != (self.depth >= 0).sum():
            raise damaged

    def __len__(self) -> int:
        return len(self.group)

    def cut(self, first: int, stop: int) -> xgb.Booster:
        """The booster of the rounds from `first` up to `stop`."""
        return self.booster if stop - first == self.rounds else self.booster[first:stop]

    def round_of(self, tree: Any) -> Any:
        return np.searchsorted(self.round_starts, tree, side="right") - 1

    def trees_of(self, first: int, stop: int) -> Iterator[range]:
        """The trees of each round from `first` up to `stop`."""
        return (range(a, b) for a, b in pairwise(self.round_starts[first : stop + 1]))
