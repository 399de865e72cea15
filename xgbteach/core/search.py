"""The split search by hand: every cut that XGBoost tries at a node, and what each would gain."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .formulas import Sums, best_step, gain, sums_of
from .settings import Settings
from .trace import Tree


@dataclass(frozen=True)
class Cut:
    feature: int
    left_rows: list[int]
    right_rows: list[int]
    left: Sums
    right: Sums
    gain: float

    def allowed(self, settings: Settings) -> bool:
        return min(self.left.H, self.right.H) >= settings.min_child_weight


def cuts(tree: Tree, rows: np.ndarray) -> list[Cut]:
    """The cuts of `rows`, feature by feature."""
    return [
        make_cut(tree, feature, rows[left], rows[~left])
        for feature in range(len(tree.example.columns))
        for left in _ways_to_cut(tree, rows, feature)
    ]


def make_cut(tree: Tree, feature: int, left_rows: np.ndarray, right_rows: np.ndarray) -> Cut:
    left = sums_of(tree.g[left_rows], tree.h[left_rows])
    right = sums_of(tree.g[right_rows], tree.h[right_rows])
    found = gain(left, right, tree.settings)
    return Cut(feature, left_rows.tolist(), right_rows.tolist(), left, right, found)


def _ways_to_cut(tree: Tree, rows: np.ndarray, feature: int) -> Iterator[np.ndarray]:
    """Which of `rows` go left. Blanks are tried on the right, then the left, then alone.

    XGBoost does not try them alone against every word of a text column.
    """
    column = tree.example.columns[feature]
    x = column.values[rows].astype(np.float32)  # XGBoost compares in float32
    blank = np.isnan(x)
    values = np.unique(x[~blank]).tolist()

    if not column.is_text:
        ways = [x <= value for value in values[:-1]]
    elif len(column.words) < tree.settings.max_cat_to_onehot and len(values) > 2:
        ways = [~blank & (x != value) for value in values]  # each word against the rest
    else:
        values.sort(key=lambda value: -_step(tree, rows[x == value]))
        ways = [np.isin(x, values[:size]) for size in range(1, len(values))]

    yield from ways
    if blank.any() and values:
        for way in ways:
            yield way | blank
        has_every_word = column.is_text and len(values) > 1 and len(values) == len(column.words)
        if not has_every_word:
            yield ~blank


def _step(tree: Tree, rows: np.ndarray) -> float:
    """Many words are put in order by the step that each would take alone, and cut like numbers."""
    sums = sums_of(tree.g[rows], tree.h[rows])
    return best_step(sums.G, sums.H, tree.settings)
