"""The labels behind a model's category codes."""

from contextlib import suppress
from typing import Any

import xgboost as xgb

from .forest import VERSION

Labels = dict[int, list[Any]]  # feature -> its categories, in the order of their codes


def categorical_features(booster: xgb.Booster) -> list[int]:
    return [feature for feature, kind in enumerate(booster.feature_types or []) if kind == "c"]


def category_labels(booster: xgb.Booster) -> Labels:
    """The labels that the model stores. Before XGBoost 3.1, or trained on arrays, it has none."""
    labels: Labels = {}
    if not categorical_features(booster):
        return labels
    stored = booster.get_categories(export_to_arrow=True)
    if stored.empty():
        return labels
    for feature, (_, array) in enumerate(stored.to_arrow()):
        with suppress(ValueError):  # XGBoost 3.2 cuts labels short unless all are ASCII
            own = [] if array is None else array.to_pylist()
            if own and (VERSION > (3, 2) or str(own).isascii()):
                labels[feature] = own
    return labels
