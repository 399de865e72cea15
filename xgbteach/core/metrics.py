"""The five importances. Each adds up one number for every split on a feature."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import xgboost as xgb

Scores = dict[str, np.ndarray]  # a measure's name -> one value for each feature


@dataclass(frozen=True)
class Metric:
    name: str
    adds: Literal["one", "gain", "cover"]  # what each split adds to the sum
    averages: bool  # whether the sum is then divided by the number of splits
    meaning: str

    def terms(self, gains: Sequence[float], covers: Sequence[float]) -> Sequence[float]:
        """What each of a feature's splits adds."""
        if self.adds == "gain":
            return gains
        if self.adds == "cover":
            return covers
        return [1] * len(gains)

    def value(self, terms: Sequence[float]) -> float:
        if self.averages and len(terms):
            return sum(terms) / len(terms)
        return sum(terms)


METRICS = {
    metric.name: metric
    for metric in [
        Metric("weight", "one", False, "counts its splits"),
        Metric("gain", "gain", True, "is the average gain of its splits"),
        Metric("cover", "cover", True, "is the average cover of its splits"),
        Metric("total_gain", "gain", False, "adds up the gain of its splits"),
        Metric("total_cover", "cover", False, "adds up the cover of its splits"),
    ]
}


def from_totals(splits: np.ndarray, gain: np.ndarray, cover: np.ndarray) -> Scores:
    """The five, from each feature's number of splits, summed gain and summed cover."""
    totals = {"one": splits, "gain": gain, "cover": cover}
    scores = {}
    for name, metric in METRICS.items():
        values = totals[metric.adds]
        if metric.averages:
            values = values / np.maximum(splits, 1)
        scores[name] = values.astype(int if metric.adds == "one" else float)
    return scores


def feature_names(booster: xgb.Booster) -> list[str]:
    return list(booster.feature_names or (f"f{i}" for i in range(booster.num_features())))


def stored_scores(booster: xgb.Booster) -> Scores:
    """What `get_score` says, with 0 for a feature that it leaves out."""
    names = feature_names(booster)

    def total(kind: str) -> np.ndarray:
        found = booster.get_score(importance_type=kind)
        # XGBoost divides in float32, so dividing these gives its averages to the last digit.
        return np.array([found.get(name, 0) for name in names], np.float32)

    return from_totals(total("weight"), total("total_gain"), total("total_cover"))


def ranks(values: np.ndarray) -> np.ndarray:
    """1 for the largest. Values that differ by no more than float32 rounding share a rank."""
    ordered = np.sort(values[~np.isnan(values)])
    not_larger = np.searchsorted(ordered, values + 2e-6 * abs(values), side="right")
    return 1 + len(ordered) - not_larger


def leaders(values: np.ndarray) -> np.ndarray:
    """Which features come first. None does where nothing scores."""
    return (ranks(values) == 1) & (values > 0)


def leading(values: np.ndarray) -> list[int]:
    """The `leaders`, by their numbers."""
    return np.flatnonzero(leaders(values)).tolist()
