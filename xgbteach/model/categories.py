"""The labels behind a model's category codes."""

from contextlib import suppress
from itertools import pairwise
from typing import Any

import pandas as pd

from .forest import Forest


def category_labels(forest: Forest, X: Any = None) -> dict[int, list[Any]]:
    """Each categorical feature's labels in code order: the model's own, or else those of `X`.

    Models from before XGBoost 3.1 store no labels, and 3.2 cuts non-ASCII labels short.
    """
    labels = {}
    for feature, kind in enumerate(forest.booster.feature_types or []):
        if kind != "c":
            continue
        if forest.encoding and (stored := _decode(forest.encoding[feature])):
            labels[feature] = stored
        elif isinstance(X, pd.DataFrame):
            labels[feature] = list(X.iloc[:, feature].astype("category").cat.categories)
    return labels


def listed_categories(forest: Forest, at: Any, labels: dict[int, list[Any]]) -> list[Any]:
    """The categories that the split at entry `at` sends right."""
    known = labels.get(forest.feature[at], [])
    return [known[code] if code < len(known) else f"code {code}" for code in forest.codes[at]]


def _decode(entry: dict[str, Any]) -> list[Any]:
    if "offsets" not in entry:
        return list(entry["values"])
    intact = "utf8_bytes" in entry
    data = bytes(byte % 256 for byte in entry["utf8_bytes" if intact else "values"])
    with suppress(UnicodeDecodeError):
        return [
            data[a:b].decode("utf-8" if intact else "ascii") for a, b in pairwise(entry["offsets"])
        ]
    return []
