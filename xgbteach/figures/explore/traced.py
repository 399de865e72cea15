"""A model and its rows, as `explore` knows them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
from markupsafe import Markup

from ...core.metrics import Scores
from ...core.nodes import Node
from ...draw.node_words import in_full
from ...models.features import FeatureGroups, Groups
from ...models.forest import Labels, category_labels
from ...models.held_out import HeldOut, measure
from ...models.likeness import require_alike
from ...models.load import ModelLike, read_forest
from ...models.nodes import subtree
from ...models.replay import Rebuilt, rebuild
from ...models.routing import Routing, split_params
from ...models.steps import Steps


@dataclass(frozen=True)
class Extras:
    """What a caller knows beyond the model."""

    names: Sequence[str] = ()  # of the features
    labels: Labels = field(default_factory=dict)  # of the categories
    classes: Sequence[Any] = ()  # of the outputs
    dates: Collection[int] = ()  # the features that hold days since 1970
    more: Scores = field(default_factory=dict)  # other measures. The figure opens on the first.
    order: Sequence[int] = ()  # the features, as those measures rank them


class TracedModel:
    """A model, with whatever rows came with it."""

    def __init__(
        self,
        model: ModelLike,
        X: Any = None,
        y: Any = None,
        held_out: Any = None,
        params: dict[str, Any] | None = None,
        extras: Extras | None = None,
        groups: Groups = None,
    ) -> None:
        self.forest = forest = read_forest(model)
        self.options, params = split_params(forest, params or {})
        by_row = (y, self.options.sample_weight, self.options.base_margin)
        if X is None and any(given is not None for given in by_row):
            raise ValueError("Labels, weights and margins need their rows: pass X as well.")
        if not len(forest):
            raise ValueError("This model has no trees yet.")
        self.extras = extras or Extras()
        self.steps = Steps(forest, params)
        self.routing = None if X is None else Routing(self.steps, X, y, self.options)

        # Of the columns, the caller knows best, then the rows, and then the model.
        names, labels = forest.names, category_labels(forest.booster)
        blanks: Iterable[int] = range(len(names))
        if self.routing:
            if self.options.check:
                require_alike(self.routing, "The rows X")
            rows = self.routing.rows
            names, labels, blanks = rows.names, rows.labels, rows.columns_with_blanks()
        forest.names = list(self.extras.names) or names
        self.labels = labels | self.extras.labels

        self.lacks_weights = False
        self.held = None if held_out is None else self._measure(held_out)
        self.features = FeatureGroups(forest, held_out[0] if X is None and held_out else X, groups)
        self.blanks = self.features.with_blanks(blanks)
        kind = "class" if forest.objective.startswith("multi") else "target"
        self.classes = [f"{kind} {name}" for name in self.extras.classes or range(forest.outputs)]
        best = forest.booster.attr("best_iteration")
        self.late = forest.round_starts[min(int(best) + 1, forest.rounds) if best else -1]

        # Many states show the same nodes, so these are kept as long as the model is.
        self.workings: dict[tuple[int, bool], Markup] = {}
        self.split = cache(lambda at: subtree(forest, self.features, self.labels, at, levels=1))
        self._rebuilt: dict[int, Rebuilt] = {}

    def _measure(self, held_out: Any) -> HeldOut | None:
        if not isinstance(held_out, tuple | list) or len(held_out) not in (2, 3):
            raise TypeError("held_out must be (X, y), or (X, y, sample_weight).")
        if self.options.base_margin is not None:
            raise ValueError("Held-out rows need a base_margin of their own: use held_out_gain.")
        X, y, weight = (*held_out, None)[:3]
        if weight is None and self.options.sample_weight is not None and self.options.check:
            self.lacks_weights = True
            return None
        return measure(self.steps, X, y, replace(self.options, sample_weight=weight), self.labels)

    def rebuilt(self, tree: int) -> Rebuilt | None:
        """The tree's round, worked out from the training rows."""
        round_ = int(self.forest.round_of(tree))
        if self.routing and round_ not in self._rebuilt:
            self._rebuilt[round_] = rebuild(self.routing, round_, round_ + 1)
        return self._rebuilt.get(round_)

    def rebuild_all(self) -> None:
        """One pass over the rounds costs less than a jump to each."""
        if self.routing:
            rounds = self.forest.rounds
            self._rebuilt = dict.fromkeys(range(rounds), rebuild(self.routing, 0, rounds))

    def node(self, at: int, levels: int | None = 1) -> Node:
        """The entry `at` and those under it, with the training rows' sums if there are any."""
        top = subtree(self.forest, self.features, self.labels, at, levels)
        if rebuilt := self.rebuilt(int(self.forest.tree[at])):
            for node in top.walk():
                i = at - top.id + node.id - rebuilt.entries.start
                node.rows = int(rebuilt.rows[i])
                node.G, node.H = float(rebuilt.G[i]), float(rebuilt.H[i])
                node.rebuilt, node.agrees = float(rebuilt.value[i]), bool(rebuilt.agrees[i])
        return top

    def spell(self, node: Node) -> str:
        """A split's threshold."""
        if node.feature in self.extras.dates and abs(node.value) < 1e6:
            minutes = round(node.value * 24 * 60)
            return np.datetime_as_string(np.datetime64(minutes, "m"), "auto")
        return in_full(node)
