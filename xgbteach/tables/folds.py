"""Which rows are held out, so that they are as new to the model as tomorrow's would be."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from .features import Features, as_numbers

FOLDS = 5
CROSS_VALIDATED = 10_000  # rows; a larger table needs only one held-out part
HELD_OUT = 0.25
MIN_GROUPS = 10
MOST_EACH = 50  # rows of one individual; a larger group is a shop or a town
STRETCHES = 40  # of time, each of which counts as one piece of evidence


@dataclass
class Fold:
    train: np.ndarray
    held: np.ndarray


@dataclass
class Plan:
    folds: list[Fold]
    groups: np.ndarray  # rows with the same number are not independent of each other
    individual: int  # the most rows that may be about one individual
    account: str
    is_large: bool  # then there is one fold


def plan_folds(table: pd.DataFrame, features: Features, y: np.ndarray) -> Plan:
    groups, ties = _tied_rows(table, features)
    individual = min(int(np.bincount(groups).max()), len(table) // MIN_GROUPS, MOST_EACH)
    is_large = len(table) > CROSS_VALIDATED

    clock = _clock(table)
    by_day = None if clock is None else _merged(groups, clock)
    if clock is not None and by_day is not None:
        when = pd.Series(as_numbers(clock)).groupby(by_day).transform("mean")
        place = _places(when.to_numpy())
        groups = (place * STRETCHES).astype(int)
        folds, account = _latest(place, str(clock.name), is_large)
    else:
        folds, account = _at_random(groups, y, is_large)
    if ties:
        account += f"; {', and '.join(ties)} stay on one side"
    return Plan(folds, groups, individual, account, is_large)


def _tied_rows(table: pd.DataFrame, features: Features) -> tuple[np.ndarray, list[str]]:
    """A number for each row, shared by those that belong together, and in words what ties them."""
    possible = {f"rows with the same {key}": table[key] for key in features.keys}
    if (repeats := _repeats(features.X)) is not None:
        possible["repeated rows"] = repeats
    groups, ties = np.arange(len(table)), []
    for words, values in possible.items():
        merged = _merged(groups, values)
        if merged is not None and merged.max() < groups.max():
            groups = merged
            ties.append(words)
    return groups, ties


def _at_random(groups: np.ndarray, y: np.ndarray, is_large: bool) -> tuple[list[Fold], str]:
    """The groups are dealt out in order of their target, so that each part gets its share."""
    means = np.bincount(groups, y) / np.bincount(groups)
    lots = np.random.default_rng(0).random(len(means))  # which decide between equal means
    queue = np.lexsort((lots, means))
    turn = np.argsort(queue)[groups]  # for each row, its group's place in the queue
    if is_large:
        held = turn % round(1 / HELD_OUT) == 0
        return [_fold(~held, held)], f"{held.sum():,} rows, at random"
    folds = [_fold(turn % FOLDS != k, turn % FOLDS == k) for k in range(FOLDS)]
    return folds, f"each of the {len(y):,} rows once, in {FOLDS} folds"


def _latest(place: np.ndarray, clock: str, is_large: bool) -> tuple[list[Fold], str]:
    """Each model is judged on the rows that come just after those that it was trained on."""
    edges = np.linspace(0.5, 1, FOLDS + 1)
    if is_large:
        edges = np.array([1 - HELD_OUT, 1])
    folds = [_fold(place < a, (a <= place) & (place < b)) for a, b in pairwise(edges)]
    folds = [fold for fold in folds if len(fold.held)]
    count = sum(len(fold.held) for fold in folds)
    return folds, f"the latest {count:,} rows by {clock}, each predicted from earlier rows only"


def _fold(train: np.ndarray, held: np.ndarray) -> Fold:
    return Fold(np.flatnonzero(train), np.flatnonzero(held))


def _places(values: np.ndarray) -> np.ndarray:
    """For each row, the share of rows with a smaller value. Equal values get equal places."""
    return np.searchsorted(np.sort(values), values) / len(values)


def _merged(groups: np.ndarray, values: pd.Series) -> np.ndarray | None:
    """`groups`, joined where rows share a value. None if too few would be left to hold any out."""
    codes = pd.factorize(values)[0]
    known = codes >= 0
    # A graph with a point for each group and then for each value. A row links its own two.
    first_value = groups.max() + 1
    points = first_value + codes.max() + 1
    ends = groups[known], first_value + codes[known]
    links = coo_matrix((np.ones(known.sum()), ends), shape=(points, points))
    _, components = connected_components(links, directed=False)
    merged = components[groups]
    sizes = np.bincount(merged)
    if len(sizes) < MIN_GROUPS or sizes.max() > HELD_OUT * len(groups):
        return None
    return merged


def _repeats(X: np.ndarray) -> pd.Series | None:
    """A value for each distinct row, unless the columns have so few values that rows must recur."""
    columns = pd.DataFrame(X)
    rows = pd.util.hash_pandas_object(columns, index=False)
    if rows.is_unique:
        return None
    by_chance = np.prod([_chance_of_a_match(column) for _, column in columns.items()])
    return rows if _chance_of_a_match(rows) > 1.5 * by_chance else None


def _chance_of_a_match(values: pd.Series) -> float:
    counts = values.value_counts(dropna=False).to_numpy(float)
    return float(counts @ (counts - 1) / (len(values) * (len(values) - 1)))


def _clock(table: pd.DataFrame) -> pd.Series | None:
    """The first column of dates that the rows are in order of, with the latest first or last."""
    for _, column in table.items():
        if column.dtype.kind == "M" and column.count() > 0.9 * len(column):
            filled = column.ffill().bfill()
            if filled.is_monotonic_increasing or filled.is_monotonic_decreasing:
                return filled
    return None
