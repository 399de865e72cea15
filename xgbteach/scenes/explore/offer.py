"""What the figure links to: everything in Jupyter, and in a page only what the page holds."""

from itertools import chain, zip_longest

import numpy as np

from .study import ALL, FEATURES, Study

PAGE = 5  # splits listed at once
OFFLINE_NODES = 3000  # a page takes whole trees until it has this many nodes
LARGEST_OFFLINE_TREE = 10_000


class Offer:
    offline = False
    splits: int | None = None  # of each feature, by each metric; None is all

    def __init__(self, study: Study) -> None:
        self.study = study

    def features(self, classes: str) -> list[int]:
        return self.study.listed(classes)

    def trees(self, classes: str) -> np.ndarray:
        """The trees that can be seen whole, in order."""
        return self.study.trees_of(classes)


class OfflineOffer(Offer):
    """Every class, and the largest splits of every feature that is listed."""

    offline = True

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        study.rebuild_all()
        self.views = [ALL, *study.classes] if study.forest.outputs > 1 else [ALL]
        listed = sum(len(self.features(classes)) for classes in self.views)
        self.splits = PAGE if listed <= 200 else 3
        self.held = self._held_trees()

    def features(self, classes: str) -> list[int]:
        listed = self.study.listed(classes)
        if classes == ALL:
            return listed
        return listed[: max(5, FEATURES // len(self.study.classes))]

    def trees(self, classes: str) -> np.ndarray:
        return np.intersect1d(self.held, self.study.trees_of(classes))

    def _held_trees(self) -> np.ndarray:
        """The first tree, those of the leading features' largest splits, then the earliest."""
        forest = self.study.forest
        in_turns = chain.from_iterable(zip_longest(*map(self._best_trees, self.views)))
        wanted = [0, *(tree for tree in in_turns if tree is not None), *range(len(forest))]
        sizes, held, nodes = np.diff(forest.starts), [], 0
        for tree in dict.fromkeys(wanted):
            if nodes < OFFLINE_NODES and sizes[tree] <= LARGEST_OFFLINE_TREE:
                held.append(tree)
                nodes += int(sizes[tree])
        return np.array(held, int)

    def _best_trees(self, classes: str) -> list[int]:
        study = self.study
        ranked = (study.ranked(classes, f, "total_gain") for f in self.features(classes))
        return [int(study.forest.tree[at[0]]) for at in ranked if len(at)]
