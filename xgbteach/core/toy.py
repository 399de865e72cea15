"""The ten random rows of a widely read tutorial, and their relatives from other seeds."""

from typing import Any

import numpy as np
import xgboost as xgb

from .example import train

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
