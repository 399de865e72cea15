"""A booster's trees as flat NumPy arrays, one entry per node."""

from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import xgboost as xgb

from ..core.nodes import category_codes
from ..core.settings import gbtree_of
from . import ubjson
from .pipeline import column_names, cross_fits, unwrap

VERSION = tuple(map(int, xgb.__version__.split(".")[:2]))
DAMAGED = "The model is damaged: its trees and features do not fit together."
Labels = dict[int, list[Any]]  # feature -> its categories, in the order of their codes


class Forest:
    """All trees end to end: node `n` of tree `t` is entry `starts[t] + n` of each array.

    `holder` is the estimator, Pipeline or search that the booster came in.
    """

    def __init__(self, booster: xgb.Booster, holder: Any = None) -> None:
        learner = ubjson.parse(booster.save_raw("ubj"))["learner"]
        shape, outer = learner["learner_model_param"], learner["gradient_booster"]
        model = gbtree_of(learner)["model"]
        self.trees: list[dict[str, Any]] = model["trees"]  # under the keys of XGBoost's JSON
        if any(int(tree["tree_param"]["size_leaf_vector"]) > 1 for tree in self.trees):
            raise ValueError(
                "Multi-output trees are not supported: "
                "train with multi_strategy='one_output_per_tree'."
            )

        self.booster = booster
        self.estimator, self.transformers = unwrap(holder)
        self.cross_fits = cross_fits(self.transformers)
        self.missing: float = getattr(self.estimator, "missing", np.nan)
        self.names = column_names(booster, self.transformers)
        self.true_false = {i for i, kind in enumerate(booster.feature_types or []) if kind == "i"}
        self.objective: str = learner["objective"]["name"]
        self.scales_positives = "reg_loss_param" in learner["objective"]  # by scale_pos_weight
        self.base_score = np.array(shape["base_score"].strip("[]").split(","), np.float32)
        self.outputs = max(int(shape["num_class"]), int(shape["num_target"]))
        self.parallel = int(model["gbtree_model_param"]["num_parallel_tree"])
        tree_weights = outer.get("weight_drop", model.get("weight_drop", []))
        self.dropout = any(weight != 1 for weight in tree_weights)

        # One entry for each round, and for each tree.
        self.round_starts = np.array(model["iteration_indptr"], int)  # a round's first tree
        self.rounds = len(self.round_starts) - 1
        self.group = np.array(model["tree_info"], int)  # a tree's class or target
        self.starts = np.cumsum([0, *(len(tree["left_children"]) for tree in self.trees)])

        # One entry for each node.
        self.tree = np.repeat(np.arange(len(self.trees)), np.diff(self.starts))
        left = self._column("left_children", int)
        self.forks = left != -1
        self.left = left + self.starts[self.tree]
        self.right = self._column("right_children", int) + self.starts[self.tree]
        self.feature = self._column("split_indices", int)
        self.value = self._column("split_conditions", np.float32)  # a threshold, or a leaf's value
        self.gain = self._column("loss_changes", np.float32)
        self.cover = self._column("sum_hessian", np.float32)
        self.base_weight = self._column("base_weights", np.float32)
        self.blanks_left = self._column("default_left", bool)
        self.depth = np.full(len(left), -1)  # pruning leaves dead nodes behind, which stay -1
        self.parent = np.full(len(left), -1)

        self._check_sizes()
        self._walk()
        self.splits = np.flatnonzero(self.forks & (self.depth >= 0))

    def __len__(self) -> int:
        return len(self.group)

    @cached_property
    def codes(self) -> dict[int, list[int]]:
        """For each categorical split, the codes of the categories that go right."""
        codes: dict[int, list[int]] = {}
        for start, tree in zip(self.starts.tolist(), self.trees):
            codes |= {start + node: own for node, own in category_codes(tree).items()}
        return codes

    def node_id(self, at: Any) -> Any:
        """The number that entry `at` has within its tree."""
        return at - self.starts[self.tree[at]]

    def family(self, at: int) -> list[int]:
        """A split's children and then itself, in the order of the formula. A leaf stands alone."""
        return [int(self.left[at]), int(self.right[at]), at] if self.forks[at] else [at]

    def round_of(self, tree: Any) -> Any:
        return np.searchsorted(self.round_starts, tree, side="right") - 1

    def entries(self, first: int, stop: int) -> slice:
        """The nodes of the rounds from `first` up to `stop`."""
        return slice(self.starts[self.round_starts[first]], self.starts[self.round_starts[stop]])

    def children(self, entries: slice) -> tuple[np.ndarray, np.ndarray]:
        """Where each of `entries` has its two children among them. A leaf has 0 for both."""
        forks = self.forks[entries]
        left = np.where(forks, self.left[entries] - entries.start, 0)
        right = np.where(forks, self.right[entries] - entries.start, 0)
        return left, right

    def carry_up(self, sums: np.ndarray, entries: slice) -> None:
        """Given the leaves' `sums` among `entries`, fill in each split as its children's sum."""
        depth, forks = self.depth[entries], self.forks[entries]
        left, right = self.children(entries)
        for level in reversed(range(depth.max(initial=0))):
            at = np.flatnonzero(forks & (depth == level))
            sums[at] = sums[left[at]] + sums[right[at]]

    def gains(self, score: np.ndarray, entries: slice) -> np.ndarray:
        """Left + right − parent, from a `score` for each of `entries`. A leaf has NaN."""
        left, right = self.children(entries)
        return np.where(self.forks[entries], score[left] + score[right] - score, np.nan)

    def _column(self, key: str, dtype: type) -> np.ndarray:
        return np.concatenate([[], *(t[key] for t in self.trees)], dtype=dtype, casting="unsafe")

    def _check_sizes(self) -> None:
        kinds = self.booster.feature_types or self.names
        if not len(self.names) == len(kinds) == self.booster.num_features():
            raise ValueError(DAMAGED)
        if ((self.group < 0) | (self.group >= self.outputs)).any():
            raise ValueError(DAMAGED)

    def _walk(self) -> None:
        """Visit every tree from its root, and refuse the shapes that would crash XGBoost."""
        level, depth, visits = self.starts[:-1], 0, 0
        while len(level):
            self.depth[level] = depth
            visits += len(level)
            forks = level[self.forks[level]]
            parents = np.concatenate([forks, forks])
            level = np.concatenate([self.left[forks], self.right[forks]])
            tree, feature = self.tree[parents], self.feature[parents]
            inside = (level > self.starts[tree]) & (level < self.starts[tree + 1])
            known = (feature >= 0) & (feature < len(self.names))
            if not (inside & known).all() or visits + len(level) > len(self.depth):
                raise ValueError(DAMAGED)
            self.parent[level] = parents
            depth += 1
        if visits != (self.depth >= 0).sum():  # some node has two parents
            raise ValueError(DAMAGED)


def categorical_features(booster: xgb.Booster) -> list[int]:
    return [feature for feature, kind in enumerate(booster.feature_types or []) if kind == "c"]


def category_labels(booster: xgb.Booster) -> Labels:
    """The labels that the model stores. Before XGBoost 3.1, or trained on arrays, it has none."""
    labels: Labels = {}
    if not categorical_features(booster):
        return labels
    stored = booster.get_categories(export_to_arrow=True)
    if stored.empty():
        return labels
    for feature, (_, array) in enumerate(stored.to_arrow()):
        with suppress(ValueError):  # XGBoost 3.2 cuts labels short unless all are ASCII
            own = [] if array is None else array.to_pylist()
            if own and (VERSION > (3, 2) or str(own).isascii()):
                labels[feature] = own
    return labels
