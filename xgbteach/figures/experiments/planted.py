"""Data whose truth is planted, and a classifier trained on half of it and measured on the rest."""

from collections.abc import Callable
from typing import Any

import numpy as np
import xgboost as xgb

from ...core.example import train
from ...core.metrics import Scores, stored_scores
from ...core.objectives import LOGISTIC
from .measures import of_predictions

Data = tuple[np.ndarray, np.ndarray]
Planted = Callable[[np.random.Generator], Data]
ROWS = 1000  # the first half trains, and the second is held out
WEAK_SIGNAL = ["signal", "noise_continuous", "noise_4_levels", "noise_yes_no"]
STRENGTHS = [1, 0.9, 0.5, 0]  # by which the columns of the close race move the label's margin
ORIGINAL, OTHER = 2, 1.4  # the same, for a column that is copied and one that is not


def weak_signal(rng: np.random.Generator) -> Data:
    """A yes/no signal that sets the label's chance to 0.7 or 0.3, then three kinds of noise."""
    signal = rng.integers(0, 2, ROWS)
    noise = rng.normal(size=ROWS), rng.integers(0, 4, ROWS), rng.integers(0, 2, ROWS)
    return np.column_stack([signal, *noise]), rng.random(ROWS) < np.where(signal, 0.7, 0.3)


def close_race(rng: np.random.Generator) -> Data:
    """Four alike columns, of which the last is noise."""
    X = rng.normal(size=(ROWS, 4))
    return X, rng.random(ROWS) < LOGISTIC.prediction(X @ STRENGTHS)


def copied_column(rng: np.random.Generator, blur: float, copy_first: bool) -> Data:
    """A strong column and its copy, in either order, then a weaker column."""
    original, other, noise = rng.normal(size=(3, ROWS))
    copy = original + blur * noise
    y = rng.random(ROWS) < LOGISTIC.prediction(ORIGINAL * original + OTHER * other)
    pair = [copy, original] if copy_first else [original, copy]
    return np.column_stack([*pair, other]), y


class Trial:
    def __init__(self, planted: Planted, data_seed: int, rounds: int, **params: Any) -> None:
        X, y = planted(np.random.default_rng(data_seed))
        self.training, self.held_out = zip(np.split(X, 2), np.split(y, 2))
        rows = xgb.DMatrix(*self.training, nthread=1)
        self.booster = train(rows, rounds, objective=LOGISTIC.name, **params)

    def scores(self) -> Scores:
        """The five, mean |SHAP| and permutation."""
        return stored_scores(self.booster) | of_predictions(self.booster, *self.held_out)
