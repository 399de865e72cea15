"""What the figure links to: everything in Jupyter, and in a page only what the page holds."""

from itertools import chain, zip_longest

import numpy as np

from ...models.scores import best_placed
from .traced import ALL, TracedModel

PAGE = 5  # splits listed at once
OFFLINE_FEATURES, OFFLINE_BY_CLASS = 200, 400  # the second is shared among the classes
OFFLINE_NODES = 2000  # a page takes whole trees until it has this many nodes
LARGEST_OFFLINE_TREE = 10_000


class Offer:
    offline = False
    splits: int | None = None  # of each feature, by each metric; None is all

    def __init__(self, study: TracedModel) -> None:
        self.study = study

    def features(self, classes: str) -> list[int]:
        return self.study.views[classes].listed

    def trees(self, classes: str) -> np.ndarray:
        """The trees that can be seen whole, in order."""
        return self.study.views[classes].trees


class OfflineOffer(Offer):
    """Every class, and the largest splits of every feature that is listed."""

    offline = True

    def __init__(self, study: TracedModel) -> None:
        super().__init__(study)
        study.rebuild_all()
        views = study.views
        self._features = {classes: self._best_features(classes) for classes in views}
        self.splits = PAGE if sum(map(len, self._features.values())) <= 100 else 3
        held = self._whole_trees()
        self._trees = {
            classes: np.intersect1d(held, study.views[classes].trees) for classes in views
        }

    def features(self, classes: str) -> list[int]:
        return self._features[classes]

    def trees(self, classes: str) -> np.ndarray:
        return self._trees[classes]

    def _best_features(self, classes: str) -> list[int]:
        study, listed = self.study, self.study.views[classes].listed
        if classes == ALL and len(study.extras.order):
            return listed[:OFFLINE_FEATURES]
        most = OFFLINE_FEATURES
        if classes != ALL:
            most = max(5, OFFLINE_BY_CLASS // len(study.classes))
        kept = {listed[0], *best_placed(study.views[classes].scores, most).tolist()}
        return [feature for feature in listed if feature in kept]

    def _whole_trees(self) -> np.ndarray:
        """The first tree, those of the leading features' largest splits, then the earliest."""
        forest = self.study.forest
        by_class = [self._best_trees(classes) for classes in self.study.views]
        in_turns = chain.from_iterable(zip_longest(*by_class))
        wanted = [0, *(tree for tree in in_turns if tree is not None), *range(len(forest))]
        sizes, held, nodes = np.diff(forest.starts), [], 0
        for tree in dict.fromkeys(wanted):
            if nodes < OFFLINE_NODES and sizes[tree] <= LARGEST_OFFLINE_TREE:
                held.append(tree)
                nodes += int(sizes[tree])
        return np.array(held, int)

    def _best_trees(self, classes: str) -> list[int]:
        study = self.study
        ranked = (study.views[classes].ranked(f, "total_gain") for f in self.features(classes))
        return [int(study.forest.tree[at[0]]) for at in ranked if len(at)]
