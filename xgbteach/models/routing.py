"""Rows on their way through a model: the leaf that each reaches, and its g and h there."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.objectives import LOGISTIC
from .forest import Forest, Labels
from .matrix import FeatureMatrix
from .objectives import KNOWN, SOFTMAX, hessians, start_margin
from .steps import Steps

BLOCK = 4_000_000  # rows × trees routed at once, which bounds memory
CHECKPOINTS = 20  # margins kept, so that a far tree does not need all the rounds before it


@dataclass(frozen=True)
class RowOptions:
    """What XGBoost is told with the rows, and does not keep in the model."""

    sample_weight: Any = None
    base_margin: Any = None
    missing: float = np.nan
    check: bool = True  # whether to refuse rows that are unlike the training rows


def split_params(forest: Forest, params: dict[str, Any]) -> tuple[RowOptions, dict[str, Any]]:
    """The `params` that describe rows, and the rest, which are training parameters."""
    rest: dict[str, Any] = {"missing": forest.missing} | params
    given = {name: rest.pop(name) for name in vars(RowOptions()) if name in rest}
    return RowOptions(**given), rest


@dataclass(frozen=True)
class Visit:
    """All the rows at one tree. g and h are NaN without labels, or for an unknown objective."""

    entries: slice  # the tree's place in the forest
    leaf: np.ndarray  # for each row
    weight: np.ndarray
    g: np.ndarray
    hessians: list[np.ndarray]

    def by_leaf(self, values: np.ndarray | None = None) -> np.ndarray:
        """For each node, the sum of `values` over the rows that end there, or else their count."""
        return np.bincount(self.leaf, values, self.entries.stop - self.entries.start)


class Routing:
    """XGBoost routes the rows. Their margins, g and h are worked out here."""

    def __init__(
        self, steps: Steps, X: Any, y: Any, options: RowOptions, categories: Labels | None = None
    ) -> None:
        self.steps = steps
        self.forest = forest = steps.forest
        self.rows = rows = FeatureMatrix(forest, X, options.missing, categories)
        self.matrix = rows.for_xgboost()
        self.objective = KNOWN.get(forest.objective)
        self.y = None if y is None or not self.objective else self._checked(rows.per_row(y, "y"))

        weight = np.ones((len(rows), 1), np.float32)
        scale_pos_weight = steps.settings.scale_pos_weight
        if options.sample_weight is not None:
            weight = rows.per_row(options.sample_weight, "sample_weight")
        if self.y is not None and forest.scales_positives and scale_pos_weight != 1:
            weight = weight * np.where(self.y == 1, scale_pos_weight, 1)
        self.weight = np.broadcast_to(weight, (len(rows), forest.outputs))

        start = start_margin(forest)
        if options.base_margin is not None:
            start = rows.per_row(options.base_margin, "base_margin")
        self.margins = [np.broadcast_to(start, self.weight.shape).copy()]

    def sample(self, most: int, missing: float) -> "Routing":
        """The same few of the rows each time, with `missing` as their blank."""
        kept = np.random.default_rng(0).permutation(len(self.rows))[:most]
        some = copy(self)
        some.rows = copy(self.rows)
        some.rows.data, some.rows.missing = self.rows.data[kept], missing
        some.matrix, some.y = some.rows.for_xgboost(), None if self.y is None else self.y[kept]
        some.weight, some.margins = self.weight[kept], [self.margins[0][kept]]
        return some

    def visits(self, first: int, stop: int) -> Iterator[Visit]:
        """Each tree of the rounds from `first` up to `stop`."""
        forest, margin = self.forest, self._margin_before(first)
        routes = self._routes(first, stop)
        for round_ in range(first, stop):
            g, forms = self._gradients(margin)  # all the trees of a round share these
            for tree in range(forest.round_starts[round_], forest.round_starts[round_ + 1]):
                entries = slice(forest.starts[tree], forest.starts[tree + 1])
                leaf, k = next(routes), forest.group[tree]
                yield Visit(entries, leaf, self.weight[:, k], g[:, k], [h[:, k] for h in forms])
                margin[:, k] += forest.value[entries][leaf]

    def sums(
        self, first: int, stop: int, at_leaves: Callable[[Visit], list[np.ndarray]], count: int
    ) -> np.ndarray:
        """`count` sums for each node of those rounds. `at_leaves` gives those of the leaves."""
        entries = self.forest.entries(first, stop)
        sums = np.zeros((count, entries.stop - entries.start))
        for visit in self.visits(first, stop):
            own = slice(visit.entries.start - entries.start, visit.entries.stop - entries.start)
            sums[:, own] = at_leaves(visit)
        for line in sums:
            self.forest.carry_up(line, entries)
        return sums

    def _checked(self, y: np.ndarray) -> np.ndarray:
        outputs = self.forest.outputs
        width = 1 if self.objective is SOFTMAX else outputs
        if y.shape[1] != width:
            raise ValueError(f"The model needs {width} label a row, but y has {y.shape[1]}.")
        if self.objective is SOFTMAX and not np.isin(y, range(outputs)).all():
            raise ValueError(f"y must hold the model's classes, numbered from 0 to {outputs - 1}.")
        if self.objective is LOGISTIC and not 0 <= y.min() <= y.max() <= 1:
            raise ValueError("y must be between 0 and 1, as it was when the model was trained.")
        return y

    def _routes(self, first: int, stop: int) -> Iterator[np.ndarray]:
        """For one tree after another, the leaf of each row."""
        forest = self.forest
        block = max(1, BLOCK // (len(self.rows) * forest.outputs * forest.parallel))
        for start in range(first, stop, block):
            end = min(start + block, stop)
            booster = forest.booster if end - start == forest.rounds else forest.booster[start:end]
            leaves = booster.predict(self.matrix, pred_leaf=True, validate_features=False)
            yield from leaves.reshape(len(self.rows), -1).T.astype(np.intp, order="C")

    def _gradients(self, margin: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
        if self.y is None or not self.objective:
            unknown = np.full_like(margin, np.nan)
            return unknown, [unknown]
        p = self.objective.prediction(margin)
        g = self.objective.g(p, self.y)
        return g * self.weight, [h * self.weight for h in hessians(self.objective, p, g)]

    def _margin_before(self, round_: int) -> np.ndarray:
        if self.y is None:
            return self.margins[0].copy()
        gap = self.forest.rounds // CHECKPOINTS + 1
        checkpoint = round_ // gap
        for kept in range(len(self.margins), checkpoint + 1):
            self.margins.append(self._advance(self.margins[-1], (kept - 1) * gap, kept * gap))
        return self._advance(self.margins[checkpoint], checkpoint * gap, round_)

    def _advance(self, margin: np.ndarray, first: int, stop: int) -> np.ndarray:
        if first == stop:
            return margin.copy()
        return self.forest.booster.inplace_predict(
            self.rows.data,
            iteration_range=(first, stop),
            predict_type="margin",
            missing=self.rows.missing,
            base_margin=margin,
            validate_features=False,
            strict_shape=True,
        ).copy()
