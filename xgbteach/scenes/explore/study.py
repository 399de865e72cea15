"""The numbers that `explore` shows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

import numpy as np
from markupsafe import Markup

from ...core.metrics import METRICS, Metric, Scores, stored_scores
from ...core.nodes import Node
from ...draw.layout import in_full
from ...models.categories import Labels, category_labels
from ...models.forest import Forest
from ...models.held_out import HeldOut, measure, require_known_g
from ...models.journey import RowOptions, split_params
from ...models.load import Model, read_forest
from ...models.nodes import tree_nodes, true_false_features
from ...models.replay import Rebuilt, Replayer
from ...models.scores import best_placed, summed_scores
from ...models.steps import Steps

ALL = "all"  # every class together
FEATURES = 500  # listed at most
HELD_OUT = Metric("held_out_gain", "gain", False, "adds up what its splits gain on new rows")


@dataclass(frozen=True)
class Extras:
    """What a caller knows beyond the model."""

    names: Sequence[str] = ()  # of the features
    labels: Labels = field(default_factory=dict)  # of the categories
    classes: Sequence[Any] = ()  # of the outputs
    dates: Collection[int] = ()  # the features that hold days since 1970
    more: Scores = field(default_factory=dict)  # other measures, such as permutation
    order: Sequence[int] = ()  # the features, as the table first lists them


class Study:
    """A model, with whatever rows came with it. `classes` is always ALL or one class's name."""

    def __init__(
        self,
        model: Model,
        X: Any = None,
        y: Any = None,
        held_out: Any = None,
        params: dict[str, Any] | None = None,
        extras: Extras | None = None,
    ) -> None:
        extras = extras or Extras()
        options, params = split_params(model, params or {})
        by_row = (y, options.sample_weight, options.base_margin)
        if X is None and any(given is not None for given in by_row):
            raise ValueError("Labels, weights and margins need their rows: pass X as well.")
        self.forest = forest = read_forest(model)
        if not len(forest):
            raise ValueError("This model has no trees yet.")
        self.steps = Steps(forest, params)
        self.labels = category_labels(forest.booster)
        self.true_false = true_false_features(forest)
        self.has_base_margin = options.base_margin is not None

        self.replayer = None if X is None else Replayer(self.steps, X, y, options)
        self.blanks: Collection[int] = range(len(forest.names))  # features that may have some
        if self.replayer:
            rows = self.replayer.journey.rows
            forest.names, self.labels = rows.names, rows.labels
            self.blanks = rows.features_with_blanks()
        self.held = None if held_out is None else self._measure(model, held_out, options)
        self.metrics = METRICS | ({HELD_OUT.name: HELD_OUT} if self.held else {})

        self.extras = extras
        forest.names = list(extras.names) or forest.names
        self.labels = self.labels | extras.labels
        kind = "class" if forest.objective.startswith("multi") else "target"
        self.classes = [f"{kind} {name}" for name in list(extras.classes) or range(forest.outputs)]
        self.views = [ALL, *self.classes] if forest.outputs > 1 else [ALL]
        self.late = _first_late_tree(forest)

        # Many states ask the same, so the answers are kept for as long as this study is.
        self.workings: dict[tuple[int, bool], Markup] = {}
        self._rebuilt: dict[int, Rebuilt] = {}
        self.trees_of, self.splits_of = cache(self._trees_of), cache(self._splits_of)
        self.scores, self.listed = cache(self._scores), cache(self._listed)
        self.ranked, self.nodes = lru_cache(64)(self._ranked), lru_cache(300)(self._nodes)

    def _measure(self, model: Model, held_out: Any, options: RowOptions) -> HeldOut:
        if not isinstance(held_out, tuple | list) or len(held_out) != 2:
            raise TypeError("held_out must be a pair of rows and labels: held_out=(X, y).")
        if self.has_base_margin:
            raise ValueError("Held-out rows need a base_margin of their own: use held_out_gain.")
        require_known_g(model, self.steps)
        X, y = held_out
        return measure(self.steps, X, y, RowOptions(missing=options.missing), self.labels)

    def _trees_of(self, classes: str) -> np.ndarray:
        if classes == ALL:
            return np.arange(len(self.forest))
        return np.flatnonzero(self.forest.group == self.classes.index(classes))

    def tree_in(self, classes: str, tree: int) -> int:
        """The tree of `classes` whose number is nearest to `tree`."""
        trees = self.trees_of(classes)
        return int(trees[abs(trees - tree).argmin()])

    def _splits_of(self, classes: str) -> np.ndarray:
        forest, at = self.forest, self.forest.splits
        if classes == ALL:
            return at
        return at[forest.group[forest.tree[at]] == self.classes.index(classes)]

    def _scores(self, classes: str) -> Scores:
        at = self.splits_of(classes)
        if classes == ALL:
            scores = stored_scores(self.forest.booster)
        else:
            scores = summed_scores(self.forest, at)
        if self.held:
            scores[HELD_OUT.name] = self.held.by_feature(at)
        if classes == ALL:
            scores |= self.extras.more
        return scores

    def _listed(self, classes: str) -> list[int]:
        """The features, in the order of the table."""
        if len(self.extras.order) and classes == ALL:
            return [int(feature) for feature in self.extras.order[:FEATURES]]
        scores = self.scores(classes)
        features = np.sort(best_placed(scores, FEATURES))
        return features[np.argsort(-scores["total_gain"][features], kind="stable")].tolist()

    def sizes(self, metric: str) -> np.ndarray:
        """For each node, the number by which `metric` ranks splits."""
        if metric not in self.metrics:
            raise ValueError(f"metric is one of {', '.join(self.metrics)}, not {metric!r}.")
        if self.held and metric == HELD_OUT.name:
            return self.held.gain
        return self.forest.cover if METRICS[metric].adds == "cover" else self.forest.gain

    def _ranked(self, classes: str, feature: int, metric: str) -> np.ndarray:
        """A feature's splits, largest first."""
        if feature not in range(len(self.forest.names)):
            raise ValueError(f"feature is a column's number, counted from 0, not {feature!r}.")
        at = self.splits_of(classes)
        at = at[self.forest.feature[at] == feature]
        return at[np.argsort(-abs(self.sizes(metric)[at]), kind="stable")]

    def rebuilt(self, tree: int) -> Rebuilt | None:
        """The tree's round, worked out from the training rows."""
        round_ = int(self.forest.round_of(tree))
        if self.replayer and round_ not in self._rebuilt:
            self._rebuilt[round_] = self.replayer.rounds(round_, round_ + 1)
        return self._rebuilt.get(round_)

    def rebuild_all(self) -> None:
        """One pass over the rounds costs less than a jump to each."""
        if self.replayer:
            rounds = self.forest.rounds
            self._rebuilt = dict.fromkeys(range(rounds), self.replayer.rounds(0, rounds))

    def _nodes(self, tree: int) -> dict[int, Node]:
        """A tree's nodes by their ids, with the sums of the training rows if there are any."""
        nodes = {node.id: node for node in tree_nodes(self.forest, tree, self.labels).walk()}
        if rebuilt := self.rebuilt(tree):
            first = self.forest.starts[tree] - rebuilt.entries.start
            for node in nodes.values():
                i, sums = first + node.id, rebuilt.sums
                node.rows, node.G, node.H = int(sums.rows[i]), float(sums.G[i]), float(sums.H[i])
                node.rebuilt, node.agrees = float(rebuilt.value[i]), bool(rebuilt.agrees[i])
        return nodes

    def node(self, at: int) -> Node:
        return self.nodes(int(self.forest.tree[at]))[int(self.forest.node_id(at))]

    def spell(self, node: Node) -> str:
        """A split's threshold."""
        if node.feature in self.extras.dates and abs(node.value) < 1e6:
            minutes = round(node.value * 24 * 60)
            return np.datetime_as_string(np.datetime64(minutes, "m"), "auto")
        return in_full(node)


def _first_late_tree(forest: Forest) -> int:
    """The first after the best round of early stopping. Without such trees, it is their count."""
    best = forest.booster.attr("best_iteration")
    kept = min(int(best) + 1, forest.rounds) if best else forest.rounds
    return int(forest.round_starts[kept])
