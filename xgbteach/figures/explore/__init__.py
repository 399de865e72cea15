"""Any tree model's scores, traced to one split, its path and its arithmetic."""

from functools import cache
from typing import Any

from markupsafe import Markup

from ...models.features import Groups
from ...models.load import ModelLike
from ..scene import Control, Part, Scene, State
from . import overview, sources
from .subset import ALL, for_a_page, subsets_of
from .summary import summary
from .traced import TracedModel
from .tree import picked_node, whole_tree

CAPTION = "What leads in a model, and why: each score, its splits, and their arithmetic."


def explore(
    model: ModelLike,
    X: Any = None,
    y: Any = None,
    *,
    held_out: tuple[Any, ...] | None = None,
    groups: Groups = None,
    **params: Any,
) -> Scene:
    """Say what leads in any tree model, trace its scores to its splits, and work out each gain.

    The training rows `X` add row counts, and with `y` the sums are taken from those rows.
    `held_out=(X, y)`, or `(X, y, sample_weight)`, adds held-out gain. `groups` is that of
    `importance`, and `params` are those of `held_out_gain`, for the training rows.
    """
    return Explorer(TracedModel(model, X, y, held_out, params, groups=groups)).scene()


class Explorer:
    """The controls and parts for a model. `headline` is the paragraph on what leads."""

    def __init__(self, model: TracedModel, headline: bool = True) -> None:
        self.model, self.headline = model, headline
        self.subsets = every = subsets_of(model)
        self._subsets = cache(lambda offline: for_a_page(model, every) if offline else every)

    def scene(self) -> Scene:
        closed: State = {**sources.CLOSED, "tree": None, "top": 0, "node": 0}
        classes, rounds = (list(dict.fromkeys(names)) for names in zip(*self.subsets))
        metric = next(iter(self.model.extras.more), "total_gain")
        controls = [
            Control("classes", ALL, classes, also=lambda _: closed | {"metric": metric}),
            Control("rounds", ALL, rounds, also=lambda _: closed | {"metric": metric}),
            Control("metric", metric),
            Control("feature", None, also=lambda _: {"column": None, "rank": 0}),
            Control("column", None, also=lambda _: {"rank": 0}),
            Control("rank", 0),
            Control("tree", None, also=lambda _: {"top": 0, "node": 0}),
            Control("top", 0),
            Control("node", 0),
        ]
        parts: list[Part] = [self.ranking, self.trace, self.table, self.tree, self.node]
        bars = min(overview.IN_VIEW, len(self.model.features.names))
        return Scene(CAPTION, parts, controls, height=200 + 27 * bars, kind="xt-explore")

    # The parts. The first three show together, or else the last two.

    def ranking(self, classes: str, rounds: str, metric: str, offline: bool) -> Markup:
        subset = self._subsets(offline)[classes, rounds]
        is_told = not self.headline and classes == ALL and len(subset.splits)
        return (Markup() if is_told else summary(subset)) + overview.ranking(subset, metric)

    def trace(
        self,
        classes: str,
        rounds: str,
        metric: str,
        feature: int | None,
        column: int | None,
        rank: int,
        offline: bool,
    ) -> Markup:
        if feature is None and not rank:
            return Markup()
        return sources.trace(self._subsets(offline)[classes, rounds], metric, feature, column, rank)

    def table(self, classes: str, rounds: str, offline: bool) -> Markup:
        return overview.all_scores(self._subsets(offline)[classes, rounds])

    def tree(self, classes: str, rounds: str, tree: int | None, top: int, offline: bool) -> Markup:
        subset = self._subsets(offline)[classes, rounds]
        return Markup() if tree is None else whole_tree(subset, tree, top)

    def node(self, classes: str, rounds: str, tree: int | None, node: int) -> Markup:
        return Markup() if tree is None else picked_node(self.subsets[classes, rounds], tree, node)
