"""The five importances, and the table of splits that they summarise."""

from typing import Any

import numpy as np
import pandas as pd
import xgboost as xgb

from ..core.metrics import METRICS, Scores, from_totals, ranks, stored_scores
from ..core.nodes import named
from .features import FeatureGroups, Groups
from .forest import Forest, category_labels
from .load import ModelLike, any_booster, as_booster, read_forest
from .pipeline import column_names, unwrap


def importance(model: ModelLike, X: Any = None, *, groups: Groups = None) -> pd.DataFrame:
    """XGBoost's five scores for every feature, in column order. An unused feature scores 0.

    Given a Pipeline's raw table `X`, each raw column is one feature. So is each of `groups`.
    """
    if X is not None or groups:
        forest = read_forest(model)
        features = FeatureGroups(forest, X, groups)
        scores = features.scores(stored_scores(forest.booster))
        return pd.DataFrame(scores, pd.Index(features.names, name="feature"))
    booster = any_booster(model)
    try:
        scores = stored_scores(booster)
    except xgb.core.XGBoostError:
        as_booster(booster)  # which says why; on a small model it costs as much as the scores
        raise
    names = column_names(booster, unwrap(model)[1])
    return pd.DataFrame(scores, pd.Index(names, name="feature"), copy=False)


def splits(model: ModelLike) -> pd.DataFrame:
    """A row for each split of each tree. Grouping it by feature gives `importance`."""
    forest = read_forest(model)
    at, labels = forest.splits, category_labels(forest.booster)
    tree, feature = forest.tree[at], forest.feature[at]
    threshold = forest.value[at].astype(float)
    categories = np.full(len(at), None)
    for row in np.flatnonzero(np.isin(at, list(forest.codes))):
        categories[row] = named(forest.codes[int(at[row])], labels.get(feature[row], []))
        threshold[row] = np.nan
    return pd.DataFrame(
        {
            "tree": tree,
            "node": forest.node_id(at),
            "feature": pd.Series(forest.names).array.take(feature),
            "threshold": threshold,
            "gain": forest.gain[at].astype(float),
            "cover": forest.cover[at].astype(float),
            "depth": forest.depth[at],
            "round": forest.round_of(np.arange(len(forest)))[tree],
            "output": forest.group[tree],
            "blanks_left": forest.blanks_left[at],
            "categories": categories,
        }
    )


def summed_scores(forest: Forest, at: np.ndarray) -> Scores:
    """Each column's five scores over the splits `at` alone, such as those of one class."""
    feature, size = forest.feature[at], len(forest.names)
    return from_totals(
        np.bincount(feature, minlength=size),
        np.bincount(feature, forest.gain[at], size),
        np.bincount(feature, forest.cover[at], size),
    )


def running_totals(forest: Forest, gains: np.ndarray) -> np.ndarray:
    """Each feature's sum of its splits' `gains`: a line for no trees, then one after each tree."""
    at = forest.splits
    added = np.zeros((len(forest) + 1, len(forest.names)))
    np.add.at(added, (forest.tree[at] + 1, forest.feature[at]), gains[at])
    return added.cumsum(axis=0)


def best_placed(scores: Scores, most: int) -> np.ndarray:
    """Up to `most` features, by the best rank that any of the five gives them."""
    best_rank = np.min([ranks(scores[metric]) for metric in METRICS], axis=0)
    return np.argsort(best_rank, kind="stable")[:most]
