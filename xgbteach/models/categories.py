"""The labels behind a model's category codes."""

from contextlib import suppress
from typing import Any

import pandas as pd
import xgboost as xgb

from .forest import VERSION, Forest


def category_labels(booster: xgb.Booster, X: Any = None) -> dict[int, list[Any]]:
    """Each categorical feature's labels in code order: the model's own, or else those of `X`."""
    features = [i for i, kind in enumerate(booster.feature_types or []) if kind == "c"]
    labels = {}
    if features and not (stored := booster.get_categories(export_to_arrow=True)).empty():
        for feature, (_, array) in enumerate(stored.to_arrow()):
            with suppress(ValueError):  # XGBoost 3.2 cuts labels short unless all are ASCII
                own = [] if array is None else array.to_pylist()
                if own and (VERSION > (3, 2) or str(own).isascii()):
                    labels[feature] = own
    if isinstance(X, pd.DataFrame):
        for feature in set(features) - labels.keys():
            labels[feature] = list(X.iloc[:, feature].astype("category").cat.categories)
    return labels


def listed_categories(forest: Forest, at: Any, labels: dict[int, list[Any]]) -> list[Any]:
    """The categories that the split at entry `at` sends right."""
    known = labels.get(forest.feature[at], [])
    return [known[code] if code < len(known) else f"code {code}" for code in forest.codes[at]]
