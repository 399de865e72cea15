"""A model and its rows, as `explore` knows them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
from markupsafe import Markup

from ...core.metrics import Scores
from ...core.nodes import Node
from ...draw.node_words import in_full
from ...models.categories import Labels, category_labels
from ...models.features import FeatureGroups, Groups
from ...models.forest import Forest
from ...models.held_out import HeldOut, measure
from ...models.likeness import require_alike
from ...models.load import ModelLike, read_forest
from ...models.nodes import subtree
from ...models.replay import Rebuilt, Replayer
from ...models.routing import RowOptions, split_params
from ...models.steps import Steps
from .view import View

ALL = "all"  # every class together


@dataclass(frozen=True)
class Extras:
    """What a caller knows beyond the model."""

    names: Sequence[str] = ()  # of the features
    labels: Labels = field(default_factory=dict)  # of the categories
    classes: Sequence[Any] = ()  # of the outputs
    dates: Collection[int] = ()  # the features that hold days since 1970
    more: Scores = field(default_factory=dict)  # other measures, such as permutation
    order: Sequence[int] = ()  # the features, as the table first lists them


class TracedModel:
    """A model, with whatever rows came with it. `views` has ALL, and each class by its name."""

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
        options, params = split_params(forest, params or {})
        by_row = (y, options.sample_weight, options.base_margin)
        if X is None and any(given is not None for given in by_row):
            raise ValueError("Labels, weights and margins need their rows: pass X as well.")
        if not len(forest):
            raise ValueError("This model has no trees yet.")
        self.extras = extras or Extras()
        self.has_base_margin = options.base_margin is not None
        self.late = _first_late_tree(forest)

        self.steps = Steps(forest, params)
        self.replayer = None if X is None else Replayer(self.steps, X, y, options)
        if self.replayer and options.check:
            require_alike(self.steps, self.replayer.routing, "The rows X")
        forest.names, self.labels, blanks = self._columns()
        self.held = None if held_out is None else self._measure(held_out, options)
        self.features = FeatureGroups(forest, held_out[0] if X is None and held_out else X, groups)
        self.blanks = self.features.with_blanks(blanks)

        kind = "class" if forest.objective.startswith("multi") else "target"
        names = list(self.extras.classes) or range(forest.outputs)
        self.classes = [f"{kind} {name}" for name in names]
        self.views = {
            ALL: View(forest, self.features, self.held, None, self.extras.more, self.extras.order)
        }
        if forest.outputs > 1:
            self.views |= {
                name: View(forest, self.features, self.held, i)
                for i, name in enumerate(self.classes)
            }

        # Many states show the same trees and nodes, so these are kept as long as the study is.
        self.workings: dict[tuple[int, bool], Markup] = {}
        self._rebuilt: dict[int, Rebuilt] = {}
        self._kept_nodes = lru_cache(300)(self._read_nodes)

    def _columns(self) -> tuple[list[str], Labels, Collection[int]]:
        """The features' names, their categories, and those that may have blanks.

        The caller knows best, then the rows, and then the model.
        """
        blanks: Collection[int]
        if self.replayer:
            rows = self.replayer.routing.rows
            names, labels, blanks = rows.names, rows.labels, rows.columns_with_blanks()
        else:
            names, labels = self.forest.names, category_labels(self.forest.booster)
            blanks = range(len(names))
        return list(self.extras.names) or names, labels | self.extras.labels, blanks

    def _measure(self, held_out: Any, options: RowOptions) -> HeldOut:
        if not isinstance(held_out, tuple | list) or len(held_out) not in (2, 3):
            raise TypeError("held_out must be (X, y), or (X, y, sample_weight).")
        if self.has_base_margin:
            raise ValueError("Held-out rows need a base_margin of their own: use held_out_gain.")
        X, y, *weight = held_out
        return measure(
            self.steps,
            X,
            y,
            replace(options, sample_weight=weight[0] if weight else None),
            self.labels,
        )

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

    def nodes(self, tree: int) -> dict[int, Node]:
        """A tree's nodes by their ids, with the sums of the training rows if there are any."""
        return self._kept_nodes(tree)

    def _read_nodes(self, tree: int) -> dict[int, Node]:
        root = subtree(self.forest, self.features, self.labels, int(self.forest.starts[tree]))
        nodes = {node.id: node for node in root.walk()}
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
