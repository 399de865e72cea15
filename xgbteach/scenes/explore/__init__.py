"""Any tree model's scores, traced to one split, its path and its arithmetic."""

from collections.abc import Collection, Sequence
from functools import cached_property, partial
from typing import Any

from markupsafe import Markup

from ...core.metrics import Scores
from ...models.categories import Labels
from ...models.load import Model
from ..scene import Control, Part, Scene, State
from .offer import Offer, OfflineOffer
from .overview import overview
from .sources import picked_split, sources
from .study import ALL, Extras, Study
from .tree import picked_node, whole_tree

CAPTION = "A model's five metrics, the splits behind one number, and one split worked out."


def explore(
    model: Model,
    X: Any = None,
    y: Any = None,
    *,
    held_out: tuple[Any, Any] | None = None,
    **params: Any,
) -> Scene:
    """Trace any tree model's scores to its splits, and work out each gain.

    The training rows `X` add row counts, and with `y` the sums are taken from those rows.
    `held_out=(X, y)` adds held-out gain. `params` are those of `replay`.
    """
    return Explorer(model, X, y, held_out=held_out, params=params).scene()


class Explorer:
    """`explore`, with the `Extras` that a caller knows. `headline` is the line on what leads."""

    def __init__(
        self,
        model: Model,
        X: Any = None,
        y: Any = None,
        *,
        held_out: tuple[Any, Any] | None = None,
        names: Sequence[str] = (),
        labels: Labels | None = None,
        dates: Collection[int] = (),
        classes: Sequence[Any] = (),
        more: Scores | None = None,
        order: Sequence[int] = (),
        headline: bool = True,
        params: dict[str, Any] | None = None,
    ) -> None:
        extras = Extras(names, labels or {}, classes, dates, more or {}, order)
        self.study = Study(model, X, y, held_out, params or {}, extras)
        self.forest, self.headline = self.study.forest, headline

    def scene(self) -> Scene:
        choices = [ALL, *self.study.classes] if self.forest.outputs > 1 else []
        opening = self._opening(ALL)
        follows: dict[str, State] = {
            "feature": {"page": 0, "rank": 0},
            "metric": {"page": 0, "rank": 0},
            "tree": {"top": 0, "node": 0},
        }
        controls = [Control("classes", ALL, choices, also=self._opening)]
        for name, value in opening.items():
            controls.append(Control(name, value, also=partial(_always, follows.get(name, {}))))
        parts: list[Part] = [self.overview, self.sources, self.split, self.tree, self.node]
        rows_in_view = min(7, len(self.forest.names))
        return Scene(CAPTION, parts, controls, height=400 + 26 * rows_in_view, slow=True)

    def _opening(self, classes: str) -> State:
        """The largest split of the first feature. `tree` is None while no whole tree is open."""
        feature = self.study.listed(classes)[0]
        picked = {"feature": feature, "metric": "total_gain", "page": 0, "rank": 0}
        return picked | {"tree": None, "top": 0, "node": 0}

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


def _always(changes: State, _: Any) -> State:
    return changes
