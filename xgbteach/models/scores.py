"""The five importances, and the table of splits that they summarise."""

import numpy as np
import pandas as pd
import xgboost as xgb

from .categories import category_labels, listed_categories
from .forest import Forest, feature_names
from .load import Model, as_booster, read_forest

METRICS = ("weight", "gain", "cover", "total_gain", "total_cover")

Scores = dict[str, np.ndarray]  # measure -> one value per feature


def importance(model: Model) -> pd.DataFrame:
    """XGBoost's five scores for every feature, in column order. An unused feature scores 0."""
    booster = as_booster(model)
    return pd.DataFrame(stored_scores(booster), pd.Index(feature_names(booster), name="feature"))


def splits(model: Model) -> pd.DataFrame:
    """A row for each split of each tree. Grouping it by feature gives `importance`."""
    forest = read_forest(model)
    at, labels = forest.splits, category_labels(forest.booster)
    tree = forest.tree[at]
    threshold = forest.value[at].astype(float)
    categories = np.full(len(at), None)
    for row in np.flatnonzero(np.isin(at, list(forest.codes))):
        categories[row], threshold[row] = listed_categories(forest, at[row], labels), np.nan
    return pd.DataFrame(
        {
            "tree": tree,
            "node": at - forest.starts[tree],
            "feature": pd.array(forest.names, "str").take(forest.feature[at]),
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


def stored_scores(booster: xgb.Booster) -> Scores:
    """What `get_score` says. XGBoost divides in float32, so three calls give all five."""
    names = feature_names(booster)
    totals = [booster.get_score(importance_type=m) for m in ("weight", "total_gain", "total_cover")]
    return _five(*(np.array([total.get(name, 0) for name in names], "f4") for total in totals))


def summed_scores(forest: Forest, at: np.ndarray) -> Scores:
    """The five scores over the splits `at` alone, such as those of one class."""
    feature, size = forest.feature[at], len(forest.names)
    return _five(
        *(np.bincount(feature, w, size) for w in (None, forest.gain[at], forest.cover[at]))
    )


def _five(weight: np.ndarray, total_gain: np.ndarray, total_cover: np.ndarray) -> Scores:
    count = np.maximum(weight, 1)
    values = (total_gain / count, total_cover / count, total_gain, total_cover)
    return dict(zip(METRICS, [weight.astype(int), *(v.astype(float) for v in values)]))


def ranks(values: np.ndarray) -> np.ndarray:
    """1 for the largest. Values that differ by no more than float32 rounding share a rank."""
    ordered = np.sort(values[~np.isnan(values)])
    return 1 + len(ordered) - np.searchsorted(ordered, values + 2e-6 * abs(values), side="right")


def best_placed(scores: Scores, most: int) -> np.ndarray:
    """Up to `most` features, by the best rank that any of the five gives them."""
    return np.argsort(np.min([ranks(scores[m]) for m in METRICS], axis=0), kind="stable")[:most]


def leaders(values: np.ndarray) -> np.ndarray:
    """Which features come first. None does where nothing scores."""
    return (ranks(values) == 1) & (values > 0)
