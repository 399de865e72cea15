"""Any tree model's scores, traced to one split, its path and its arithmetic."""

from functools import cached_property
from typing import Any

from markupsafe import Markup

from ...models.features import Groups
from ...models.load import ModelLike
from ..scene import Control, Part, Scene, State
from .links import LARGEST_SPLIT, ROOT
from .offer import Offer, OfflineOffer
from .overview import overview
from .sources import picked_split, sources
from .traced import ALL, TracedModel
from .tree import picked_node, whole_tree

CAPTION = "A model's five metrics, the splits behind one number, and one split worked out."


def explore(
    model: ModelLike,
    X: Any = None,
    y: Any = None,
    *,
    held_out: tuple[Any, ...] | None = None,
    groups: Groups = None,
    **params: Any,
) -> Scene:
    """Trace any tree model's scores to its splits, and work out each gain.

    The training rows `X` add row counts, and with `y` the sums are taken from those rows.
    `held_out=(X, y)` adds held-out gain. `params` are those of `replay`.
    """
    return Explorer(TracedModel(model, X, y, held_out, params, groups=groups)).scene()


class Explorer:
    """The controls and parts for a `TracedModel`. `headline` is the line on what leads."""

    def __init__(self, study: TracedModel, headline: bool = True) -> None:
        self.study, self.headline = study, headline

    def scene(self) -> Scene:
        views, opening = list(self.study.views), self._opening(ALL)
        controls = [
            Control("classes", ALL, views if len(views) > 1 else [], also=self._opening),
            Control("feature", opening["feature"], also=lambda _: LARGEST_SPLIT),
            Control("metric", opening["metric"], also=lambda _: LARGEST_SPLIT),
            Control("page", 0),
            Control("rank", 0),
            Control("tree", None, also=lambda _: ROOT),
            Control("top", 0),
            Control("node", 0),
        ]
        parts: list[Part] = [self.overview, self.sources, self.split, self.tree, self.node]
        rows_in_view = min(7, len(self.study.features.names))
        return Scene(CAPTION, parts, controls, height=400 + 26 * rows_in_view, slow=True)

    def _opening(self, classes: str) -> State:
        """The largest split of the first feature. `tree` is None while no whole tree is open."""
        feature = self.study.views[classes].listed[0]
        return {"feature": feature, "metric": "total_gain", **LARGEST_SPLIT, "tree": None, **ROOT}

    @cached_property
    def _offline_offer(self) -> Offer:
        return OfflineOffer(self.study)

    def _offer(self, offline: bool) -> Offer:
        return self._offline_offer if offline else Offer(self.study)

    # The parts. The first three show together, or else the last two.

    def overview(self, classes: str, offline: bool) -> Markup:
        return overview(self._offer(offline), classes, self.headline)

    def sources(self, classes: str, feature: int, metric: str, page: int, offline: bool) -> Markup:
        return sources(self._offer(offline), classes, feature, metric, page)

    def split(self, classes: str, feature: int, metric: str, rank: int, offline: bool) -> Markup:
        return picked_split(self._offer(offline), classes, feature, metric, rank)

    def tree(self, classes: str, tree: int | None, top: int, offline: bool) -> Markup:
        if tree is None:
            return Markup()
        return whole_tree(self._offer(offline), classes, tree, top)

    def node(self, classes: str, tree: int | None, top: int, node: int) -> Markup:
        if tree is None:
            return Markup()
        return picked_node(self.study, classes, tree, top, node)
