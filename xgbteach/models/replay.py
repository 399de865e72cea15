"""Rebuild every stored cover, gain and leaf from the rows, and check each against XGBoost's."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..core import formulas
from ..core.objectives import SQUARED_ERROR
from .equations import ROUNDING
from .load import ModelLike, read_forest
from .routing import Routing, RowOptions, Visit, split_params
from .steps import Steps

ROW_ROUNDING = 5e-7  # how far float32 can move one row's g or h, as a share of its size


def replay(model: ModelLike, X: Any, y: Any, **params: Any) -> pd.DataFrame:
    """A row for each node, recomputed from the rows. `agrees` says that XGBoost stored the same.

    `params` supplies what the model does not remember: `sample_weight`, `base_margin` and
    `missing`. `learning_rate`, `reg_lambda` and `reg_alpha` are solved for, unless given too.
    """
    forest = read_forest(model)
    options, params = split_params(forest, params)
    nodes = Replayer(Steps(forest, params), X, y, options).rounds(0, forest.rounds)
    table = {
        "tree": forest.tree,
        "node": forest.node_id(np.arange(len(forest.tree))),
        "rows": nodes.sums.rows,
        "G": nodes.sums.G,
        "H": nodes.sums.H,
        "gain": np.where(forest.forks, nodes.value, np.nan),
        "leaf": np.where(forest.forks, np.nan, nodes.value),
        "agrees": nodes.agrees,
    }
    return pd.DataFrame({name: column[forest.depth >= 0] for name, column in table.items()})


@dataclass(frozen=True)
class NodeSums:
    """For each node, sums over the rows that reach it."""

    rows: np.ndarray
    G: np.ndarray
    H: np.ndarray
    rounding: np.ndarray  # the most that float32 can have moved G


@dataclass(frozen=True)
class Rebuilt:
    """The nodes `entries` of the forest, worked out from the rows."""

    entries: slice
    sums: NodeSums
    value: np.ndarray  # a split's gain, or a leaf's value
    cover_agrees: np.ndarray
    agrees: np.ndarray


class Replayer:
    """A model with its training rows."""

    def __init__(self, steps: Steps, X: Any, y: Any, options: RowOptions) -> None:
        self.forest, self.settings, self.rate = steps.forest, steps.settings, steps.rate
        self.routing = Routing(self.forest, X, y, options, self.settings.scale_pos_weight)
        self.knows_h = self.routing.objective and not steps.has_custom_objective
        self.h_is_exact = self.routing.objective is SQUARED_ERROR

    def rounds(self, first: int, stop: int) -> Rebuilt:
        """Rebuild the trees of the rounds from `first` up to `stop`."""
        forest = self.forest
        entries, sums = forest.entries(first, stop), self._sums(first, stop)
        forks, (left, right) = forest.forks[entries], forest.children(entries)

        step = formulas.best_step(sums.G, sums.H, self.settings)
        score = formulas.score(sums.G, sums.H, self.settings)
        gain, leaf = forest.gains(score, entries), self.rate * step

        # How far float32 can have moved XGBoost's numbers from ours: each has its own rounding,
        # and that of the rows' g and h which went into it.
        of_H = 0 if self.h_is_exact else sums.rounding
        of_G = sums.rounding + abs(step) * of_H
        of_step = ROUNDING * abs(step) + of_G / formulas.curvature(sums.H, self.settings)
        of_score = ROUNDING * score + 2 * abs(step) * of_G
        cover_agrees = abs(sums.H - forest.cover[entries]) <= ROUNDING * sums.H + of_H
        leaf_agrees = abs(leaf - forest.value[entries]) <= self.rate * of_step
        gain_slack = of_score + of_score[left] + of_score[right]
        gain_agrees = abs(gain - forest.gain[entries]) <= gain_slack
        gain_agrees &= cover_agrees[left] & cover_agrees[right]

        agrees = cover_agrees & np.where(forks, gain_agrees, leaf_agrees)
        return Rebuilt(entries, sums, np.where(forks, gain, leaf), cover_agrees, agrees)

    def rules_out(self, rebuilt: Rebuilt) -> bool:
        """Whether the covers cannot be those of these rows, or of a sample of them."""
        if not self.knows_h or self.forest.cross_fits:
            return False
        cover, H = self.forest.cover[rebuilt.entries], rebuilt.sums.H
        weight, share = self.routing.weight[:, 0], self.settings.subsample
        if self.routing.y is None:  # h is at most 1
            H = rebuilt.sums.rows * weight.max() * max(1, self.settings.scale_pos_weight)
        elif share < 1 and rebuilt.entries.start == 0:
            chance = np.sqrt(share * (1 - share) * weight @ weight) / weight.sum()
            if abs(cover[0] / H[0] - share) > 6 * chance:
                return True
        return bool((cover > 1.001 * H + 1e-3)[self.forest.depth[rebuilt.entries] >= 0].any())

    def _sums(self, first: int, stop: int) -> NodeSums:
        entries = self.forest.entries(first, stop)
        size = entries.stop - entries.start
        sums = NodeSums(np.zeros(size, int), np.zeros(size), np.zeros(size), np.zeros(size))
        for visit in self.routing.visits(first, stop):
            own = slice(visit.entries.start - entries.start, visit.entries.stop - entries.start)
            sums.rows[own] = visit.by_leaf()
            sums.G[own] = visit.by_leaf(visit.g)
            sums.H[own] = self._covers(visit, sums.rows[own])
            sizes = abs(visit.g) if self.h_is_exact else visit.weight
            sums.rounding[own] = ROW_ROUNDING * visit.by_leaf(sizes)
        for column in (sums.rows, sums.G, sums.H, sums.rounding):
            self.forest.carry_up(column, entries)
        return sums

    def _covers(self, visit: Visit, rows: np.ndarray) -> np.ndarray:
        """The leaves' H, by the form of h that comes closest to what the tree stores."""
        stored = self.forest.cover[visit.entries]
        return min(map(visit.by_leaf, visit.hessians), key=lambda H: abs(H - stored) @ rows)
