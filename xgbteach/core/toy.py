"""The lessons' small tables, starting with the ten random rows of a widely read tutorial."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import xgboost as xgb

from .example import Example, train

# XGBoost's defaults before 2.0, which give the numbers that older tutorials print.
CLASSIC: dict[str, Any] = {"base_score": 0.5, "tree_method": "exact"}
# The 300-tree classifier of lesson 3.
CLASSIFIER: dict[str, Any] = {"objective": "binary:logistic", "eta": 0.07, "num_boost_round": 300}


def toy_data(
    data_seed: int = 0, label_seed: int = 0, rows: int = 10, features: int = 2
) -> tuple[np.ndarray, np.ndarray]:
    """Random rows `X` and random 0/1 labels `y`. Leaves NumPy's global generator alone."""
    X = np.random.RandomState(data_seed).randn(rows, features)
    return X, np.random.RandomState(label_seed).randint(0, 2, rows)


def train_toy(
    max_depth: int = 3, data_seed: int = 0, label_seed: int = 0, **params: Any
) -> xgb.Booster:
    """Train on `toy_data`. `params` are XGBoost's, and `num_boost_round` is 1 unless given."""
    rows = xgb.DMatrix(*toy_data(data_seed, label_seed), nthread=1)
    return train(rows, max_depth=max_depth, **CLASSIC | params)


@lru_cache(64)
def ten_rows(data_seed: int = 0, label_seed: int = 0) -> Example:
    X, y = toy_data(data_seed, label_seed)
    return Example(pd.DataFrame({"f0": X[:, 0], "f1": X[:, 1], "y": y}), "y", **CLASSIC)


def flats(**params: Any) -> Example:
    """Twelve invented flats: their size in m², floor and garden, and their price in thousands."""
    table = {
        "size": [30, 35, 40, 45, 50, 55, 70, 75, 80, 90, 100, 110],
        "floor": [2, 2, 4, 5, 3, 3, 6, 1, 5, 4, 6, 3],
        "garden": ["no", "no", "no", "no", "yes", "no", "yes", "yes", "no", "yes", "yes", "no"],
        "price": [90, 110, 140, 160, 210, 140, 270, 220, 210, 290, 330, 230],
    }
    return Example(pd.DataFrame(table), "price", **params)


def copies_of_a_column(copies: int) -> Example:
    """Identical columns that set a label to 0 or 10."""
    column = np.repeat([0, 1], 4)
    table = pd.DataFrame({f"copy {number}": column for number in range(copies)})
    return Example(table.assign(y=10 * column), "y", reg_lambda=0)
