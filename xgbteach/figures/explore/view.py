"""The trees, splits and scores of one class, or of all classes together."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...core.metrics import METRICS, Metric, Scores, stored_scores
from ...models.features import FeatureGroups
from ...models.forest import Forest
from ...models.held_out import HeldOut
from ...models.scores import best_placed, summed_scores

FEATURES = 500  # listed at most
HELD_OUT = Metric("held_out_gain", "gain", False, "adds up what its splits gain on new rows")


@dataclass
class View:
    forest: Forest
    features: FeatureGroups
    held: HeldOut | None
    output: int | None  # None is all
    more: Scores = field(default_factory=dict)
    order: Sequence[int] = ()
    _ranked: dict[tuple[int, str], np.ndarray] = field(default_factory=dict)

    @cached_property
    def trees(self) -> np.ndarray:
        if self.output is None:
            return np.arange(len(self.forest))
        return np.flatnonzero(self.forest.group == self.output)

    def nearest(self, tree: int) -> int:
        """The one of these trees whose number is nearest to `tree`."""
        return int(self.trees[abs(self.trees - tree).argmin()])

    @cached_property
    def splits(self) -> np.ndarray:
        forest, at = self.forest, self.forest.splits
        if self.output is None:
            return at
        return at[forest.group[forest.tree[at]] == self.output]

    @cached_property
    def scores(self) -> Scores:
        if self.output is None:
            scores = stored_scores(self.forest.booster)
        else:
            scores = summed_scores(self.forest, self.splits)
        scores = self.features.scores(scores)
        if self.held:
            scores[HELD_OUT.name] = self.features.sums(self.held.by_feature(self.splits))
        return scores | self.more

    @cached_property
    def listed(self) -> list[int]:
        """The features, in the order of the table."""
        if len(self.order):
            return [int(feature) for feature in self.order[:FEATURES]]
        features = np.sort(best_placed(self.scores, FEATURES))
        return features[np.argsort(-self.scores["total_gain"][features], kind="stable")].tolist()

    @property
    def metrics(self) -> dict[str, Metric]:
        """The measures that can be traced to splits."""
        return METRICS | {HELD_OUT.name: HELD_OUT} if self.held else METRICS

    def sizes(self, metric: str) -> tuple[str, np.ndarray]:
        """What `metric` ranks splits by: the word for it, and its value at each node."""
        if metric not in self.metrics:
            raise ValueError(f"metric is one of {', '.join(self.metrics)}, not {metric!r}.")
        if self.held and metric == HELD_OUT.name:
            return "size", self.held.gain
        if METRICS[metric].adds == "cover":
            return "cover", self.forest.cover
        return "gain", self.forest.gain

    def terms(self, metric: str, at: np.ndarray) -> Sequence[float]:
        """What each of the splits `at` adds to `metric`."""
        if self.held and metric == HELD_OUT.name:
            return self.held.gain[at].tolist()
        return METRICS[metric].terms(self.forest.gain[at].tolist(), self.forest.cover[at].tolist())

    def ranked(self, feature: int, metric: str) -> np.ndarray:
        """A feature's splits, largest first."""
        if feature not in range(len(self.features.names)):
            raise ValueError(f"feature is a column's number, counted from 0, not {feature!r}.")
        if (feature, metric) not in self._ranked:
            _, sizes = self.sizes(metric)
            at = self.splits[self.features.of_column[self.forest.feature[self.splits]] == feature]
            self._ranked[feature, metric] = at[np.argsort(-abs(sizes[at]), kind="stable")]
        return self._ranked[feature, metric]
