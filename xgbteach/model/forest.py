"""A booster's trees as flat NumPy arrays, one entry per node."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any

import jiter
import numpy as np
import xgboost as xgb


def feature_names(booster: xgb.Booster) -> list[str]:
    return list(booster.feature_names or (f"f{i}" for i in range(booster.num_features())))


class Forest:
    """All trees end to end: node `n` of tree `t` is entry `starts[t] + n` of each array."""

    def __init__(self, booster: xgb.Booster) -> None:
        learner = jiter.from_json(bytes(booster.save_raw("json")))["learner"]
        outer = learner["gradient_booster"]
        model = outer.get("gbtree", outer)["model"]  # dart nests its trees before XGBoost 3.3
        trees = model["trees"]
        if any(int(tree["tree_param"]["size_leaf_vector"]) > 1 for tree in trees):
            raise ValueError(
                "Multi-output trees are not supported: "
                "train with multi_strategy='one_output_per_tree'."
            )

        def column(key: str, dtype: type) -> np.ndarray:
            return np.fromiter(chain.from_iterable(tree[key] for tree in trees), dtype)

        self.booster = booster
        self.names = feature_names(booster)
        self.objective: str = learner["objective"]["name"]
        sizes = learner["learner_model_param"]
        self.base_score = np.array(sizes["base_score"].strip("[]").split(","), np.float32)
        self.outputs = max(int(sizes["num_class"]), int(sizes["num_target"]))
        self.parallel = int(model["gbtree_model_param"]["num_parallel_tree"])
        self.dropout = any(w != 1 for w in model.get("weight_drop", outer.get("weight_drop", [])))
        self.encoding: list[dict[str, Any]] = model.get("cats", {}).get("enc", [])

        self.group = np.array(model["tree_info"], int)  # per tree: its class or target
        self.round_starts = np.array(model["iteration_indptr"], int)  # per round: its first tree
        self.rounds = len(self.round_starts) - 1
        self.starts = np.cumsum([0] + [len(tree["left_children"]) for tree in trees])

        self.tree = np.repeat(np.arange(len(trees)), np.diff(self.starts))
        left = column("left_children", int)
        self.left = left + self.starts[self.tree]
        self.right = column("right_children", int) + self.starts[self.tree]
        self.forks = left != -1
        self.feature = column("split_indices", int)
        self.value = column("split_conditions", np.float32)  # a threshold, or a leaf's value
        self.gain = column("loss_changes", np.float32)
        self.cover = column("sum_hessian", np.float32)
        self.blanks_left = column("default_left", bool)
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
        damaged = ValueError("The model is damaged: its nodes do not form trees.")
        if (self.group < 0).any() or (self.group >= self.outputs).any():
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
