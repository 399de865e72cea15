"""Rebuild every stored cover, gain and leaf from the rows, and check each against XGBoost's."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..core import formulas
from ..core.objectives import SQUARED_ERROR
from .equations import ROUNDING
from .load import ModelLike, read_forest
from .routing import Routing, Visit, split_params
from .steps import Steps

ROW_ROUNDING = 5e-7  # how far float32 can move one row's g or h, as a share of its size


def replay(model: ModelLike, X: Any, y: Any, **params: Any) -> pd.DataFrame:
    """A row for each node, recomputed from the rows. `agrees` says that XGBoost stored the same.

    `params` supplies what the model does not remember: `sample_weight`, `base_margin` and
    `missing`. `learning_rate`, `reg_lambda` and `reg_alpha` are solved for, unless given too.
    """
    forest = read_forest(model)
    options, params = split_params(forest, params)
    nodes = rebuild(Routing(Steps(forest, params), X, y, options), 0, forest.rounds)
    table = {
        "tree": forest.tree,
        "node": forest.node_id(np.arange(len(forest.tree))),
        "rows": nodes.rows,
        "G": nodes.G,
        "H": nodes.H,
        "gain": np.where(forest.forks, nodes.value, np.nan),
        "leaf": np.where(forest.forks, np.nan, nodes.value),
        "agrees": nodes.agrees,
    }
    return pd.DataFrame({name: column[forest.depth >= 0] for name, column in table.items()})


@dataclass(frozen=True)
class Rebuilt:
    """The nodes `entries` of the forest, worked out from the rows that reach them."""

    entries: slice
    rows: np.ndarray
    G: np.ndarray
    H: np.ndarray
    value: np.ndarray  # a split's gain, or a leaf's value
    cover_agrees: np.ndarray
    agrees: np.ndarray


def rebuild(routing: Routing, first: int, stop: int) -> Rebuilt:
    """The trees of the rounds from `first` up to `stop`."""
    forest, settings, rate = routing.forest, routing.steps.settings, routing.steps.rate
    entries = forest.entries(first, stop)
    forks, (left, right) = forest.forks[entries], forest.children(entries)
    rows, G, H, rounding = routing.sums(first, stop, partial(_at_leaves, routing), count=4)

    step = formulas.best_step(G, H, settings)
    score = formulas.score(G, H, settings)
    gain, leaf = forest.gains(score, entries), rate * step

    # How far float32 can have moved XGBoost's numbers from ours: each has its own rounding,
    # and that of the rows' g and h which went into it.
    of_H = 0 if routing.objective is SQUARED_ERROR else rounding
    of_G = rounding + abs(step) * of_H
    of_step = ROUNDING * abs(step) + of_G / formulas.curvature(H, settings)
    of_score = ROUNDING * score + 2 * abs(step) * of_G
    cover_agrees = abs(H - forest.cover[entries]) <= ROUNDING * H + of_H
    leaf_agrees = abs(leaf - forest.value[entries]) <= rate * of_step
    gain_slack = of_score + of_score[left] + of_score[right]
    gain_agrees = abs(gain - forest.gain[entries]) <= gain_slack
    gain_agrees &= cover_agrees[left] & cover_agrees[right]

    agrees = cover_agrees & np.where(forks, gain_agrees, leaf_agrees)
    value = np.where(forks, gain, leaf)
    return Rebuilt(entries, rows.astype(int), G, H, value, cover_agrees, agrees)


def _at_leaves(routing: Routing, visit: Visit) -> list[np.ndarray]:
    """Each leaf's rows, its G, its H, and the most that float32 can have moved its G."""
    rows, stored = visit.by_leaf(), routing.forest.cover[visit.entries]
    # Of the forms of h, the closest to what the tree stores. A sample stores less, but never more.
    forms = map(visit.by_leaf, visit.hessians)
    H = min(forms, key=lambda H: np.maximum(H - stored, 1000 * (stored - H)) @ rows)
    sizes = abs(visit.g) if routing.objective is SQUARED_ERROR else visit.weight
    return [rows, visit.by_leaf(visit.g), H, ROW_ROUNDING * visit.by_leaf(sizes)]


def rules_out(routing: Routing, rebuilt: Rebuilt) -> bool:
    """Whether the covers cannot be those of these rows, or of a sample of them."""
    forest, steps = routing.forest, routing.steps
    if not routing.objective or steps.has_custom_objective or forest.cross_fits:
        return False
    cover, H = forest.cover[rebuilt.entries], rebuilt.H
    weight, share = routing.weight[:, 0], steps.settings.subsample
    if routing.y is None:  # h is at most 1
        H = rebuilt.rows * weight.max() * max(1, steps.settings.scale_pos_weight)
    elif share < 1 and rebuilt.entries.start == 0:
        chance = np.sqrt(share * (1 - share) * weight @ weight) / weight.sum()
        if abs(cover[0] / H[0] - share) > 6 * chance:
            return True
    return bool((cover > 1.001 * H + 1e-3)[forest.depth[rebuilt.entries] >= 0].any())
