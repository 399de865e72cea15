"""Gain on new rows: each split keeps its steps, and takes its G from rows held out of training.

A node's score is G²/(H + λ) = −G·w. The step w was chosen to suit G, so luck in the training rows
always counts as gain. With G′ from other rows it does not:

    held-out gain = k · (G′·w − G′_L·w_L − G′_R·w_R)

After Li et al. (2019), Zhou and Hooker (2021), and Sun (2022), who calls this form TreeInner.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .features import FeatureGroups, Groups
from .forest import Forest, Labels
from .likeness import require_alike, require_weights
from .load import ModelLike, read_forest
from .objectives import KNOWN, SOFTMAX
from .routing import Routing, RowOptions, split_params
from .steps import Steps


def held_out_gain(
    model: ModelLike, X: Any, y: Any, *, groups: Groups = None, **params: Any
) -> pd.Series:
    """Each feature's total_gain, measured on rows that the model has not seen. In column order.

    It is near or below 0 for a feature whose splits fit only the training rows. `params` are
    those of `replay`, and a `sample_weight` or `base_margin` among them is that of these rows.
    Rows that are plainly not like the training rows are refused, unless `check=False`.
    """
    held = trace_held_out(model, X, y, **params)
    features = FeatureGroups(held.forest, X, groups)
    gains = features.sums(held.by_feature(held.forest.splits))
    return pd.Series(gains, pd.Index(features.names, name="feature"), name="held_out_gain")


@dataclass(frozen=True)
class HeldOut:
    """Each array has one entry for each node of `forest`."""

    forest: Forest
    k: float  # the first root's cover ÷ the new rows' H there: it gives the scale of total_gain
    rows: np.ndarray
    G: np.ndarray  # G′, the sum of g over the new rows that reach the node
    w: np.ndarray  # the stored step, before the learning rate
    gain: np.ndarray  # NaN at a leaf

    def by_feature(self, at: np.ndarray) -> np.ndarray:
        """Each column's sum over the splits `at`."""
        forest = self.forest
        return np.bincount(forest.feature[at], self.gain[at], len(forest.names)).astype(float)

    def table(self) -> pd.DataFrame:
        """A row for each node."""
        forest = self.forest
        at = np.flatnonzero(forest.depth >= 0)
        features = np.full(len(forest.depth), None)
        features[forest.splits] = np.array(forest.names, object)[forest.feature[forest.splits]]
        return pd.DataFrame(
            {
                "tree": forest.tree[at],
                "node": forest.node_id(at),
                "feature": features[at],
                "rows": self.rows[at],
                "G": self.G[at],
                "w": self.w[at],
                "held_out_gain": self.gain[at],
            }
        )


def trace_held_out(model: ModelLike, X: Any, y: Any, **params: Any) -> HeldOut:
    """All the numbers behind `held_out_gain`."""
    forest = read_forest(model)
    options, params = split_params(forest, params)
    return measure(Steps(forest, params), X, y, options)


def measure(
    steps: Steps, X: Any, y: Any, options: RowOptions, categories: Labels | None = None
) -> HeldOut:
    if y is None:
        raise ValueError("Held-out gain needs the labels y of the held-out rows.")
    _require_known_g(steps)
    _require_known_steps(steps)
    forest = steps.forest
    routing = Routing(steps, X, y, options, categories)
    if options.check:
        require_weights(steps, options)
        require_alike(routing, "The held-out rows")
    everything = forest.entries(0, forest.rounds)
    rows, G = routing.sums(0, forest.rounds, lambda v: [v.by_leaf(), v.by_leaf(v.g)], count=2)
    k, w = _scale(routing), steps.w(everything)
    gain = k * forest.gains(-G * w, everything)
    return HeldOut(forest, k, rows.astype(int), G, w, gain)


def _scale(routing: Routing) -> float:
    """k. Where h has two forms, the first round's covers tell which one the model used."""
    forest = routing.forest
    if not forest.rounds:
        return 1.0
    entries = forest.entries(0, 1)
    stored, live = forest.cover[entries], forest.depth[entries] >= 0
    forms = 2 if routing.objective is SOFTMAX else 1
    covers = routing.sums(0, 1, lambda visit: list(map(visit.by_leaf, visit.hessians)), forms)
    if (covers[:, 0] <= 0).any():
        raise ValueError("The held-out rows have no weight: their h adds up to 0.")
    closest = min(covers, key=lambda H: abs(stored[0] / H[0] * H - stored)[live].sum())
    return float(stored[0] / closest[0])


def _require_known_g(steps: Steps) -> None:
    forest = steps.forest
    if forest.objective not in KNOWN or steps.has_custom_objective:
        name = "a custom objective" if forest.objective in KNOWN else forest.objective
        raise ValueError(
            f"Held-out gain needs each row's g, which is built in for {', '.join(KNOWN)}, "
            f"but not for {name}."
        )
    if forest.dropout:
        raise ValueError(
            "Held-out gain needs each row's g before a tree, and dart does not record which "
            "trees it left out there."
        )


def _require_known_steps(steps: Steps) -> None:
    """A leaf that is stored with the learning rate in it gives its step only by that rate."""
    if not steps.settings.eta:
        raise ValueError("With a learning rate of 0 the model takes no steps to judge.")
    if "eta" in steps.told or steps.settings.clipped:
        return
    fits, needs_eta = steps.sample.fits(steps.guess), steps.sample.has_eta.any(axis=1)
    # A split that fails without needing the rate was clipped, which may explain the others too.
    clipping_explains = not fits[~needs_eta].all() and fits[needs_eta].any()
    if not fits[needs_eta].all() and not clipping_explains:
        raise ValueError(
            "The model's steps need its learning rate, and its splits do not give a single one: "
            "pass learning_rate=… if it had one."
        )
