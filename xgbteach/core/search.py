"""The split search by hand: every cut that XGBoost tries at a node, and what each would gain."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import xgboost as xgb

from .columns import Column
from .example import train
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


@cache
def least_gain() -> float:
    """What a split must gain more than. It differs between versions, so XGBoost is asked."""
    rows = xgb.DMatrix([[0], [1]], [0, 1e-4], nthread=1)
    return 0 if train(rows, base_score=0).get_score() else 1e-6


def cuts(tree: Tree, rows: np.ndarray) -> list[Cut]:
    """The cuts of `rows`, feature by feature, each once."""
    inside = np.isin(np.arange(len(tree.example)), rows)
    found = []
    for feature, column in enumerate(tree.example.columns):
        ways = ways_to_cut(tree, column, np.outer(inside, inside))
        seen = {tuple(rows), ()}
        for way in np.concatenate(ways[:, np.argsort(column.values)])[:, rows]:
            left, right = rows[way], rows[~way]
            if tuple(left) not in seen:
                seen |= {tuple(left), tuple(right)}
                found.append(make_cut(tree, feature, left, right))
    return found


def make_cut(tree: Tree, feature: int, left_rows: np.ndarray, right_rows: np.ndarray) -> Cut:
    left = sums_of(tree.g[left_rows], tree.h[left_rows])
    right = sums_of(tree.g[right_rows], tree.h[right_rows])
    found = gain(left, right, tree.settings)
    return Cut(feature, left_rows.tolist(), right_rows.tolist(), left, right, found)


def ways_to_cut(
    tree: Tree, column: Column, together: np.ndarray, precision: type = np.float32
) -> np.ndarray:
    """Who goes left, if a node is cut at a row's value. XGBoost compares values in float32.

    `together[a, b]` says that rows a and b share a node. `ways[0, a, b]` says that the cut at
    row a sends row b left, and `ways[1]` sends the blanks left too. Some ways part no rows.
    """
    x: np.ndarray = column.values.astype(precision)
    blank, left = np.isnan(x), x <= x[:, None]
    if column.is_text and 2 < len(column.words) < tree.settings.max_cat_to_onehot:
        left = ~blank & (x != x[:, None])  # each word against the rest
    elif column.is_text:
        # Words are put in order by the step that each would take alone, and cut like numbers.
        same = together & (x == x[:, None])
        G, H = ((same * values.astype(float)).sum(axis=1) for values in (tree.g, tree.h))
        step = best_step(G, H, tree.settings)
        left = ~blank & np.where(step == step[:, None], left, step > step[:, None])
    left[blank] = ~blank  # a cut at a blank parts the blanks from the rest
    ways = together & np.array([left, left | blank])

    if column.is_text and len(column.words) > 1 and blank.any():
        # XGBoost does not try the blanks alone against every word.
        has_every_word = (together @ (x[:, None] == range(len(column.words)))).all(axis=1)
        ways[:, has_every_word] &= (ways != together & ~blank).any(axis=2)[:, has_every_word, None]
    return ways
