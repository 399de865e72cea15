"""The two measures that look at predictions, and not at splits."""

import numpy as np
import xgboost as xgb

from ...core.objectives import Objective

SHUFFLES = 5


def shap_values(booster: xgb.Booster, X: np.ndarray) -> np.ndarray:
    """Each feature's push on each row's margin. The last column is the margin before any push."""
    return booster.predict(xgb.DMatrix(X, nthread=1), pred_contribs=True, validate_features=False)


def margins(booster: xgb.Booster, X: np.ndarray) -> np.ndarray:
    return booster.inplace_predict(X, predict_type="margin", validate_features=False)


def with_column(X: np.ndarray, column: int, values: np.ndarray) -> np.ndarray:
    changed = X.copy()
    changed[:, column] = values
    return changed


def permutation(
    booster: xgb.Booster, objective: Objective, X: np.ndarray, y: np.ndarray
) -> np.ndarray:
    """How far the mean loss rises when each column is shuffled.

    These are the shuffles of scikit-learn's `permutation_importance` with `random_state=0`. Asking
    XGBoost about all of them at once takes a fraction of its time.
    """
    rng = np.random.RandomState(np.random.RandomState(0).randint(2**31))
    moves, order, orders = np.arange(len(y)), np.arange(len(y)), []
    for _ in range(SHUFFLES):
        rng.shuffle(moves)
        order = order[moves]
        orders.append(order)

    columns = range(X.shape[1])
    cases = [X, *(with_column(X, c, X[order, c]) for c in columns for order in orders)]
    found = margins(booster, np.concatenate(cases, dtype=np.float32)).reshape(len(cases), -1)
    losses = objective.loss(found, y)
    return (losses[1:] - losses[0]).reshape(len(columns), -1).mean(axis=1, dtype=float)


def every_shuffle(booster: xgb.Booster, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The rise in squared error without the luck, for a few rows: each meets every row's value."""
    own, other = np.divmod(np.arange(len(y) ** 2), len(y))
    cases = [X[own], *(with_column(X[own], c, X[other, c]) for c in range(X.shape[1]))]
    before, *after = (np.mean((margins(booster, rows) - y[own]) ** 2) for rows in cases)
    return np.array(after) - before
