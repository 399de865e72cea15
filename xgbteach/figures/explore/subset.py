"""Some of a model's trees, such as those of one class, with their splits and scores."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, product, zip_longest

import numpy as np

from ...core.metrics import METRICS, Metric, Scores, stored_scores
from ...models.scores import best_placed, summed_scores
from .traced import TracedModel

ALL, BEST = "all", "up to the best"
HELD_OUT = Metric("held_out_gain", "gain", False, "adds up what its splits gain on new rows")
PAGE = 5  # splits listed at once
PAGE_FEATURES, PAGE_SHARED = 200, 400  # in a page without Python; the second is for the classes
PAGE_NODES, LARGEST_PAGE_TREE = 2000, 10_000


@dataclass
class TreeSubset:
    model: TracedModel
    name: str  # of its class, or ALL
    trees: np.ndarray
    # What the figure links to. A page without Python holds less.
    whole_trees: np.ndarray
    most_features: int = 500
    most_columns: int = 100  # of each feature
    most_splits: int | None = None  # of each score

    @property
    def is_whole_model(self) -> bool:
        return len(self.trees) == len(self.model.forest)

    @cached_property
    def splits(self) -> np.ndarray:
        forest = self.model.forest
        return forest.splits[np.isin(forest.tree[forest.splits], self.trees)]

    @cached_property
    def by_column(self) -> Scores:
        forest, held, at = self.model.forest, self.model.held, self.splits
        scores = stored_scores(forest.booster) if self.is_whole_model else summed_scores(forest, at)
        return scores | {HELD_OUT.name: held.by_feature(at)} if held else scores

    @cached_property
    def scores(self) -> Scores:
        features = self.model.features
        scores = features.scores(self.by_column)
        if self.model.held:
            scores[HELD_OUT.name] = features.sums(self.by_column[HELD_OUT.name])
        return scores | self.model.extras.more if self.is_whole_model else scores

    @cached_property
    def listed(self) -> list[int]:
        """The features on show, in the caller's order or else by total_gain."""
        if self.is_whole_model and len(self.model.extras.order):
            return list(map(int, self.model.extras.order[: self.most_features]))
        best = best_placed(self.scores, self.most_features).tolist()
        return sorted(best, key=lambda feature: (-self.scores["total_gain"][feature], feature))

    @property
    def metrics(self) -> dict[str, Metric]:
        """The measures that can be traced to splits."""
        return METRICS | {HELD_OUT.name: HELD_OUT} if self.model.held else METRICS

    @cached_property
    def _features(self) -> np.ndarray:
        return self.model.features.of_column[self.model.forest.feature[self.splits]]

    def ranked(self, metric: Metric, feature: int) -> tuple[np.ndarray, np.ndarray]:
        """A feature's splits, largest first, and their sizes: the gain, cover or held-out gain."""
        forest = self.model.forest
        at = self.splits[self._features == feature]
        sizes = (forest.cover if metric.adds == "cover" else forest.gain)[at]
        if self.model.held and metric is HELD_OUT:
            sizes = self.model.held.gain[at]
        order = np.argsort(-abs(sizes), kind="stable")
        return at[order], sizes[order]


Subsets = dict[tuple[str, str], TreeSubset]  # by the values of the controls classes and rounds


def subsets_of(model: TracedModel) -> Subsets:
    forest, subsets = model.forest, {}
    classes = {ALL: np.arange(len(forest))}
    if forest.outputs > 1:
        classes |= {name: np.flatnonzero(forest.group == i) for i, name in enumerate(model.classes)}
    stops = {ALL: len(forest), BEST: model.late} if model.late < len(forest) else {ALL: len(forest)}
    for name, rounds in product(classes, stops):
        trees = classes[name][classes[name] < stops[rounds]]
        subsets[name, rounds] = TreeSubset(model, name, trees, whole_trees=trees)
    return subsets


def for_a_page(model: TracedModel, subsets: Subsets) -> Subsets:
    """Every subset, with the largest splits of its leading features, and some whole trees."""
    model.rebuild_all()
    share = max(5, PAGE_SHARED // len(model.classes))
    fewer = {
        key: replace(subset, most_features=PAGE_FEATURES if subset.name == ALL else share)
        for key, subset in subsets.items()
    }
    # The first tree, those of the leading features' largest splits in turns, then the earliest.
    largest = ([s.ranked(METRICS["gain"], f)[0][:1] for f in s.listed] for s in fewer.values())
    in_turns = list(chain.from_iterable(chain.from_iterable(zip_longest(*largest, fillvalue=[]))))
    wanted = np.array([*dict.fromkeys([0, *model.forest.tree[in_turns], *subsets[ALL, ALL].trees])])
    sizes = np.diff(model.forest.starts)[wanted]
    wanted, sizes = wanted[sizes <= LARGEST_PAGE_TREE], sizes[sizes <= LARGEST_PAGE_TREE]
    held = wanted[sizes.cumsum() - sizes < PAGE_NODES]

    listed = sum(len(subset.listed) for subset in fewer.values())
    for subset in fewer.values():
        subset.whole_trees = np.intersect1d(held, subset.trees)
        subset.most_columns = 2 * PAGE
        subset.most_splits = PAGE if listed <= 100 else 3
    return fewer
