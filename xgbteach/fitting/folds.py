"""Which rows are held out together: those that share an id, and those that lie side by side."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

FOLDS, STRETCHES = 5, 20


class Folds(NamedTuple):
    pairs: list[tuple[np.ndarray, np.ndarray]]  # the rows to train on, and those held out
    groups: np.ndarray  # rows with the same number count as one piece of evidence


def at_random(groups: np.ndarray) -> Folds:
    from sklearn.model_selection import GroupKFold  # slow, and no other figure needs it

    splitter = GroupKFold(min(FOLDS, len(set(groups))), shuffle=True, random_state=0)
    return Folds(list(splitter.split(groups, groups=groups)), groups)


def in_stretches(y: np.ndarray, by_class: bool, step: int) -> Folds:
    """Unbroken stretches of the rows, taken in the order 0, `step`, 2·`step`… 1, `step` + 1…"""
    from sklearn.model_selection import KFold, StratifiedKFold

    order = np.argsort(np.arange(len(y)) % step, kind="stable")
    can_stratify = by_class and np.bincount(y).min() >= FOLDS
    pairs = (StratifiedKFold if can_stratify else KFold)(FOLDS).split(order, y[order])
    if can_stratify:  # each class is cut up, and so more groups are: leave a gap at the cuts
        gap, places = np.ones(2 * (len(y) // 50) + 1), np.arange(len(y))
        pairs = [(np.convolve(np.isin(places, b), gap, "same") == 0, b) for _, b in pairs]
    return Folds([(order[a], order[b]) for a, b in pairs], order.argsort() * STRETCHES // len(y))


def alike_at(values: np.ndarray) -> set[int]:
    """How far apart the rows are whose ranks correlate: 1, and the length of any cycle.

    Shuffled rows give nothing. A file that lists the same 12 shops each month gives 1 and 12.
    """
    ranks = pd.Series(values).rank()
    centred = (ranks - ranks.mean()).fillna(0).to_numpy()
    sums = np.correlate(centred, centred, "full")[len(ranks) - 1 :]
    z = sums[1 : len(ranks) // 2 + 1] / (sums[0] or 1) * np.sqrt(len(ranks))  # by distance
    if z.max() > 5:  # multiples of a cycle correlate about as well, so the first near the top
        return {1, 1 + int(np.argmax(z > 0.75 * z.max()))}
    return {1} if abs(z[0]) > 3.3 else set()


def tied_rows(
    X: np.ndarray, ids: pd.DataFrame, group: pd.Series | None
) -> tuple[np.ndarray, list[str]]:
    """A number for each row, shared by those that belong together, and in words what ties them."""
    groups, ties = np.arange(len(X)), []
    if group is not None:
        if group.nunique() < 2:
            raise ValueError(f"{group.name!r} holds one group, so none can be held out.")
        groups = _joined(groups, group)
        ties.append(f"rows with the same {group.name} stay on one side")
    shared = {f"rows with the same {n}": c for n, c in ids.items() if c.nunique() < c.count()}
    for words, values in (shared | _repeats(X)).items():
        joined = _joined(groups, values)
        if np.bincount(joined).max() > max(len(X) // 4, int(np.bincount(groups).max())):
            ties.append(f"{words} are too many to stay on one side")
        else:
            groups = joined
            ties.append(f"{words} stay on one side")
    return groups, list(dict.fromkeys(ties))


def _joined(groups: np.ndarray, values: pd.Series) -> np.ndarray:
    """`groups`, joined where rows share a value: each row links its group to its value."""
    codes, first_value = pd.factorize(values)[0], groups.max() + 1
    points, known = first_value + codes.max() + 1, codes >= 0
    ends = groups[known], first_value + codes[known]
    links = sparse.coo_matrix((np.ones(known.sum()), ends), shape=(points, points))
    return sparse.csgraph.connected_components(links, directed=False)[1][groups]


def _repeats(X: np.ndarray) -> dict[str, pd.Series]:
    """A value for each distinct row, unless the columns have so few values that rows must recur."""
    columns = pd.DataFrame(X)
    rows = pd.util.hash_pandas_object(columns, index=False)
    if not 10 <= rows.nunique() < len(rows):
        return {}
    by_chance = np.prod([_chance_of_a_match(column) for _, column in columns.items()])
    return {"repeated rows": rows} if _chance_of_a_match(rows) > 1.5 * by_chance else {}


def _chance_of_a_match(values: pd.Series) -> float:
    counts = values.value_counts(dropna=False).to_numpy(float)
    return float(counts @ (counts - 1) / (len(values) * (len(values) - 1)))
