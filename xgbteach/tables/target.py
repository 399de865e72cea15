"""What is to be predicted, and how wrong a prediction of it is."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..core.names import listing
from .columns import is_text

MAX_CLASSES = 100


@dataclass
class Target:
    y: np.ndarray  # the numbers, or each row's place among the classes
    classes: list[Any]  # none, for numbers
    account: str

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
        if len(self.classes) == 2:
            chance = np.where(y, predicted, 1 - predicted)
        else:
            chance = predicted[np.arange(len(y)), y]
        return -np.log(np.maximum(chance, 1e-7), dtype=float)

    def accuracy(self, predicted: np.ndarray, rows: np.ndarray) -> float:
        picked = predicted > 0.5 if len(self.classes) == 2 else predicted.argmax(axis=1)
        return float(np.mean(picked == self.y[rows]))

    def blind_guess(self, rows: np.ndarray) -> np.ndarray:
        """The best prediction for `rows` that is the same for all of them."""
        if len(self.classes) > 2:
            shares = np.bincount(self.y[rows], minlength=len(self.classes)) / len(rows)
            return np.tile(shares, (len(rows), 1))
        return np.full(len(rows), self.y[rows].mean())


def read_target(column: pd.Series, task: str | None) -> Target:
    if task not in (None, "classification", "regression"):
        raise ValueError(f"task must be 'classification' or 'regression', not {task!r}.")
    require_variety(column)
    name, numeric, kinds = column.name, column.dtype.kind in "iufb", column.nunique()
    if not numeric and (task == "regression" or not is_text(column)):
        raise ValueError(f"{name!r} does not hold numbers to predict: pick another --target.")
    if numeric and column.astype(float).abs().max() > 1e18:
        raise ValueError(f"{name!r} holds numbers too large for XGBoost to square.")

    codes = numeric and kinds > 2 and _are_class_codes(column)
    holds = f"{kinds:,} different {'numbers' if numeric else 'labels'}"
    if codes:
        holds += " that look like class codes"
    why = "as asked" if task else f"because the target holds {holds} (--task overrules this)"
    task = task or ("regression" if numeric and kinds > 2 and not codes else "classification")
    if task == "regression":
        return Target(column.to_numpy(float), [], f"regression, {why}")

    if kinds > MAX_CLASSES or kinds > len(column) / 2:
        raise ValueError(
            f"{name!r} has {kinds:,} classes, and the limit is {MAX_CLASSES}, "
            "with two rows a class on average."
        )
    y, found = pd.factorize(column, sort=True)
    return Target(y, found.tolist(), f"classification into {listing(found.tolist())}, {why}")


def require_variety(column: pd.Series) -> None:
    if column.nunique() < 2:
        raise ValueError(f"Every row has the same {column.name!r}, so there is nothing to predict.")


def _are_class_codes(column: pd.Series) -> bool:
    """Up to four codes from 0 or 1, or up to ten from 0 that do not thin out as counts do."""
    counts = column.value_counts().sort_index()
    first, kinds = counts.index[0], len(counts)
    if kinds > 10 or first not in (0, 1) or (np.diff(counts.index.astype(float)) != 1).any():
        return False
    return kinds <= 4 or bool(first == 0 and counts.min() >= counts.max() / 3)
