"""Rebuild every stored cover, gain and leaf from the rows, and check each against XGBoost's."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import xgboost as xgb

from ..core import formulas
from ..core.settings import Settings
from .load import Model, read_forest
from .rows import Rows

BLOCK = 4_000_000  # rows × trees routed at once, which bounds memory
CHECKPOINTS = 20  # margins kept, so that a far tree does not need all the rounds before it


@dataclass
class Rebuilt:
    """The nodes from the forest's entry `first` on. The per-row arrays are of the last round."""

    first: int
    rows: np.ndarray
    G: np.ndarray
    H: np.ndarray
    value: np.ndarray  # a split's gain, or a leaf's value
    cover_agrees: np.ndarray
    agrees: np.ndarray
    p: np.ndarray
    g: np.ndarray
    h: np.ndarray


def replay(model: Model, X: Any, y: Any, **params: Any) -> pd.DataFrame:
    """A row for each node, recomputed from the rows. `agrees` says that XGBoost stored the same.

    `params` supplies what the model does not remember: `sample_weight`, `base_margin`, `missing`
    and, for a model from a file, training parameters such as `learning_rate` and `reg_lambda`.
    """
    replayer = Replayer(model, X, y, **params)
    forest = replayer.forest
    nodes = replayer.rounds(0, forest.rounds)
    table = {
        "tree": forest.tree,
        "node": np.arange(len(forest.tree)) - forest.starts[forest.tree],
        "rows": nodes.rows,
        "G": nodes.G,
        "H": nodes.H,
        "gain": np.where(forest.forks, nodes.value, np.nan),
        "leaf": np.where(forest.forks, np.nan, nodes.value),
        "agrees": nodes.agrees,
    }
    return pd.DataFrame({name: column[forest.depth >= 0] for name, column in table.items()})


class Replayer:
    """A model with its training rows. XGBoost routes the rows; the sums are done here."""

    def __init__(self, model: Model, X: Any, y: Any, **params: Any) -> None:
        self.forest = forest = read_forest(model)
        missing = params.pop("missing", getattr(model, "missing", np.nan))
        weight, margin = params.pop("sample_weight", None), params.pop("base_margin", None)
        self.settings = Settings.of(forest.booster, params)
        self.rows = rows = Rows(forest, X, missing)
        self.y = None if y is None else rows.per_row(y, "y")
        self.known = forest.objective in formulas.SQUARED + formulas.LOGISTIC + formulas.SOFTMAX
        width = 1 if forest.objective in formulas.SOFTMAX else forest.outputs
        if self.y is not None and self.known and self.y.shape[1] != width:
            raise ValueError(f"The model needs {width} label a row, but y has {self.y.shape[1]}.")

        self.weight = np.ones((len(rows), 1), np.float32)
        if weight is not None:
            self.weight = rows.per_row(weight, "sample_weight")
        if self.y is not None and self.settings.scale_pos_weight != 1:
            self.weight = self.weight * np.where(self.y == 1, self.settings.scale_pos_weight, 1)
        if margin is None:
            margin = formulas.start_margin(forest.objective, forest.base_score)
        else:
            margin = rows.per_row(margin, "base_margin")
        self.margins = [np.broadcast_to(margin, (len(rows), forest.outputs)).copy()]

    def rounds(self, first: int, stop: int) -> Rebuilt:
        """Rebuild the trees of the rounds from `first` up to `stop`."""
        forest = self.forest
        low, high = forest.starts[forest.round_starts[[first, stop]]]
        sums = np.zeros((4, high - low))  # per node: rows, G, H and a bound on their rounding
        margin = p = g = h = self._margin_before(first)
        step = max(1, BLOCK // (len(self.rows) * forest.outputs * forest.parallel))
        for start in range(first, stop, step):
            end = min(start + step, stop)
            routes = iter(self._leaves(forest.cut(start, end)))
            for trees in forest.trees_of(start, end):
                p = formulas.predictions(forest.objective, margin.copy())
                g, forms, noise = self._gradients(p)
                for tree, leaf in zip(trees, routes):
                    a, b, k = forest.starts[tree], forest.starts[tree + 1], forest.group[tree]
                    counts = np.bincount(leaf, minlength=b - a)
                    G, slack, *Hs = (np.bincount(leaf, v[:, k], b - a) for v in (g, noise, *forms))
                    form = np.argmin([abs(H - forest.cover[a:b]) @ counts for H in Hs])
                    sums[:, a - low : b - low], h = (counts, G, Hs[form], slack), forms[form]
                    margin[:, k] += forest.value[a:b][leaf]
        return Rebuilt(low, *self._check(slice(low, high), sums), p, g, h)

    def _leaves(self, booster: xgb.Booster) -> np.ndarray:
        leaves = booster.predict(self.rows.matrix, pred_leaf=True, validate_features=False)
        return leaves.reshape(len(self.rows), -1).T.astype(np.intp, order="C")

    def _gradients(self, p: np.ndarray) -> tuple[np.ndarray, list[np.ndarray], np.ndarray]:
        if self.y is None or not self.known:
            unknown = np.full_like(p, np.nan)
            return unknown, [unknown], unknown
        g, forms = formulas.gradients(self.forest.objective, p, self.y)
        size = abs(g) if self.forest.objective in formulas.SQUARED else np.ones_like(g)
        return g * self.weight, [h * self.weight for h in forms], 5e-7 * size * self.weight

    def _margin_before(self, stop: int) -> np.ndarray:
        if self.y is None or not self.known:
            return self.margins[0].copy()
        gap = self.forest.rounds // CHECKPOINTS + 1
        while (kept := len(self.margins)) <= stop // gap:
            self.margins.append(self._advance(self.margins[-1], (kept - 1) * gap, kept * gap))
        return self._advance(self.margins[stop // gap], stop // gap * gap, stop)

    def _advance(self, margin: np.ndarray, first: int, stop: int) -> np.ndarray:
        if first < stop:
            margin = self.forest.booster.inplace_predict(
                self.rows.data,
                iteration_range=(first, stop),
                predict_type="margin",
                missing=self.rows.missing,
                base_margin=margin,
                validate_features=False,
                strict_shape=True,
            )
        return margin.copy()

    def _check(self, span: slice, sums: np.ndarray) -> tuple[Any, Any, Any, Any, Any, Any]:
        """Carry the leaves' sums up each tree, and compare the results with the stored numbers."""
        forest, settings = self.forest, self.settings
        depth, forks = forest.depth[span], forest.forks[span]
        left, right = (
            np.where(forks, c[span] - span.start, 0) for c in (forest.left, forest.right)
        )
        for level in range(depth.max(initial=0) - 1, -1, -1):
            at = np.flatnonzero(forks & (depth == level))
            sums[:, at] = sums[:, left[at]] + sums[:, right[at]]
        rows, G, H, noise = sums

        rate = settings.eta / forest.parallel
        step, score = formulas.best_step(G, H, settings), formulas.score(G, H, settings)
        value = np.where(forks, score[left] + score[right] - score, rate * step)
        stored = np.where(forks, forest.gain[span], forest.value[span])

        # XGBoost rounds to float32, so gain is only as exact as the three scores it comes from.
        drift = noise * (1 + abs(step) * (forest.objective not in formulas.SQUARED))
        slack = 2e-6 * score + 2 * abs(step) * drift
        leaf_slack = rate * (2e-6 * abs(step) + drift / np.maximum(H + settings.reg_lambda, 1e-16))
        slack = np.where(forks, slack + slack[left] + slack[right], leaf_slack)
        cover_slack = 2e-6 * H + noise * (forest.objective not in formulas.SQUARED)
        cover_agrees = abs(H - forest.cover[span]) <= cover_slack
        agrees = cover_agrees & (abs(value - stored) <= slack)
        agrees &= ~forks | (cover_agrees[left] & cover_agrees[right])
        return rows.astype(int), G, H, value, cover_agrees, agrees

    def likely_cause(self, nodes: Rebuilt) -> str:
        """Why some of `nodes` disagree with the stored numbers, or nothing where all agree."""
        forest, settings = self.forest, self.settings
        span = slice(nodes.first, nodes.first + len(nodes.rows))
        wrong = (forest.depth[span] >= 0) & ~nodes.agrees
        forgets = "a model file forgets this, so pass"
        causes = [
            (not self.known, f"g and h of the objective {forest.objective} are not built in"),
            (self.y is None, "the labels y were not given"),
            (forest.dropout, "dart dropped trees at random during training"),
            (settings.subsample < 1, "subsample gave each tree a random share of the rows"),
            (settings.clipped, "max_delta_step or a monotone constraint bounded the leaves"),
            (
                not nodes.cover_agrees[wrong].all(),
                "the covers differ, so training used other rows, subsample, a sample_weight "
                "or a custom objective",
            ),
            (
                forest.forks[span][wrong].any(),
                "training used other labels, a base_margin, or another reg_lambda or reg_alpha "
                f"({forgets} reg_lambda=… or reg_alpha=…)",
            ),
            (True, f"training used another learning rate ({forgets} learning_rate=…)"),
        ]
        return next(cause for applies, cause in causes if applies) if wrong.any() else ""
