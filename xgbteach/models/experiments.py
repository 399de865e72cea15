"""Data whose truth is planted, and the two measures that the five are compared with."""

from collections.abc import Callable
from typing import Any

import numpy as np
import xgboost as xgb

from ..core.metrics import Scores, stored_scores
from ..core.objectives import LOGISTIC
from .objectives import KNOWN, SOFTMAX

Data = tuple[np.ndarray, np.ndarray]
Planted = Callable[[np.random.Generator], Data]
ROWS = 500


def weak_signal(rng: np.random.Generator) -> Data:
    """A yes/no signal that sets the label's chance to 0.7 or 0.3, then three kinds of noise."""
    signal = rng.integers(0, 2, ROWS)
    noise = rng.normal(size=ROWS), rng.integers(0, 4, ROWS), rng.integers(0, 2, ROWS)
    return np.column_stack([signal, *noise]), rng.random(ROWS) < np.where(signal, 0.7, 0.3)


def close_race(rng: np.random.Generator) -> Data:
    """Four alike columns that move the label's log-odds by 1, 0.9, 0.5 and 0."""
    X = rng.normal(size=(ROWS, 4))
    return X, rng.random(ROWS) < LOGISTIC.prediction(X @ [1, 0.9, 0.5, 0])


def copied_column(rng: np.random.Generator, blur: float, copy_first: bool) -> Data:
    """A strong column and its copy, in either order, then a weaker column."""
    original, other, noise = rng.normal(size=(3, ROWS))
    pair = [original, original + blur * noise]
    y = rng.random(ROWS) < LOGISTIC.prediction(2 * original + 1.4 * other)
    return np.column_stack([*(pair[::-1] if copy_first else pair), other]), y


def fever_and_cough(bonus: float) -> Data:
    """Risk is 80 with both symptoms, and a cough adds `bonus` whatever the fever."""
    X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], float)
    return X, 80 * X[:, 0] * X[:, 1] + bonus * X[:, 1]


def run(planted: Planted, data_seed: int, rounds: int, **params: Any) -> Scores:
    """Train a classifier on one draw of `planted`, and measure it on a second draw."""
    rng = np.random.default_rng(data_seed)
    params |= {"objective": "binary:logistic", "nthread": 1}
    booster = xgb.train(params, xgb.DMatrix(*planted(rng), nthread=1), rounds)
    X, y = planted(rng)
    rises = permutation(booster, "binary:logistic", X, y, np.arange(X.shape[1]))
    return six_measures(booster, X) | {"permutation": rises}


def six_measures(booster: xgb.Booster, X: np.ndarray) -> Scores:
    shap = booster.predict(xgb.DMatrix(X, nthread=1), pred_contribs=True, validate_features=False)
    return stored_scores(booster) | {"mean |SHAP|": abs(shap[:, :-1]).mean(axis=0, dtype=float)}


def every_shuffle(booster: xgb.Booster, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Permutation importance without the luck, for a few rows: each meets every row's value."""
    own, other = np.divmod(np.arange(len(y) ** 2), len(y))
    cases = [X[own], *(np.where(swap, X[other], X[own]) for swap in np.eye(X.shape[1]))]
    before, *after = (np.mean((booster.inplace_predict(rows) - y[own]) ** 2) for rows in cases)
    return np.array(after) - before


def loss(objective: str, p: np.ndarray, y: np.ndarray) -> float:
    """Log loss for a classifier, otherwise mean squared error."""
    if KNOWN.get(objective) is SOFTMAX:
        chance = p[np.arange(len(y)), y]
    elif KNOWN.get(objective) is LOGISTIC:
        chance = np.where(y, p, 1 - p)
    else:
        return float(np.mean((p - y) ** 2))
    return float(-np.log(np.maximum(chance, 1e-7)).mean(dtype=float))


def permutation(
    booster: xgb.Booster, objective: str, X: np.ndarray, y: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    """How far the loss rises when each of `columns` is shuffled. The others get NaN."""
    from sklearn.dummy import DummyRegressor  # slow to import, and few figures need it
    from sklearn.inspection import permutation_importance

    rows = X.astype(np.float32)

    def scorer(_: object, shuffled: np.ndarray, y: np.ndarray) -> float:
        rows[:, columns] = shuffled
        return -loss(objective, booster.inplace_predict(rows, validate_features=False), y)

    # scikit-learn asks for an estimator, but only hands it to the scorer.
    result = permutation_importance(
        DummyRegressor(), rows[:, columns], y, scoring=scorer, random_state=0
    )
    rises = np.full(X.shape[1], np.nan)
    rises[columns] = result.importances_mean
    return rises
