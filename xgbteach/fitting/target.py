"""What is to be predicted, and how wrong a prediction of it is."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..tables.columns import is_text
from ..tables.reading import option

MAX_CLASSES = 100


@dataclass
class Target:
    y: np.ndarray  # the numbers, or each row's place among the classes
    classes: list[Any]  # none, for numbers

    def params(self, rows: int) -> dict[str, Any]:
        """XGBoost's objective, and a min_child_weight that takes at least `rows` rows to reach.

        A row's hessian is 1 for numbers, at most 1/4 for two classes, and at most 1 for more.
        """
        if not self.classes:
            return {"objective": "reg:squarederror", "min_child_weight": max(rows, 5)}
        if len(self.classes) == 2:
            return {"objective": "binary:logistic", "min_child_weight": max(rows, 4) / 4}
        count = len(self.classes)
        return {"objective": "multi:softprob", "num_class": count, "min_child_weight": rows}

    def losses(self, predicted: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The log loss of each of `rows`, or its squared error where the target is a number."""
        y = self.y[rows]
        if not self.classes:
            return (predicted - y) ** 2
        chances = np.column_stack([1 - predicted, predicted]) if predicted.ndim == 1 else predicted
        return -np.log(np.maximum(chances[np.arange(len(y)), y], 1e-7), dtype=float)

    def blind_guess(self) -> np.ndarray:
        """The best prediction that is the same for all rows."""
        if self.classes:
            return np.tile(np.bincount(self.y) / len(self.y), (len(self.y), 1))
        return np.full(len(self.y), self.y.mean())


def read_target(column: pd.Series, task: str | None) -> Target:
    if task not in (None, "classification", "regression"):
        raise ValueError(f"task must be 'classification' or 'regression', not {task!r}.")
    name, numeric, kinds = column.name, column.dtype.kind in "iufb", column.nunique()
    if kinds < 2:
        raise ValueError(f"Every row has the same {name!r}, so there is nothing to predict.")
    if not numeric and (task == "regression" or not is_text(column)):
        raise ValueError(f"{name!r} does not hold numbers to predict: give {option('target')}.")
    if numeric and column.astype(float).abs().max() > 1e18:
        raise ValueError(f"{name!r} holds numbers too large for XGBoost to square.")

    if task == "regression" or (not task and numeric and not _are_class_codes(column)):
        return Target(column.to_numpy(float), [])
    if kinds > min(MAX_CLASSES, len(column) / 2):
        limit = f"{MAX_CLASSES}, with two rows a class on average"
        raise ValueError(f"{name!r} has {kinds:,} classes, and the limit is {limit}.")
    y, found = pd.factorize(column, sort=True)
    return Target(y, found.tolist())


def _are_class_codes(column: pd.Series) -> bool:
    """Two values, up to four codes from 0 or 1, or up to ten from 0 that are about as common."""
    counts = column.value_counts().sort_index()
    first, kinds = counts.index[0], len(counts)
    if kinds > 10 or first not in (0, 1) or (np.diff(counts.index.astype(float)) != 1).any():
        return kinds == 2
    return kinds <= 4 or bool(first == 0 and counts.min() >= counts.max() / 3)
