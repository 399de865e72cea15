"""A model and the rows to ask it about, for the figures of SHAP and of a shuffle."""

from dataclasses import dataclass

import numpy as np
import xgboost as xgb

from ...core.columns import Column
from ...core.example import Example
from ...core.objectives import LOGISTIC, Objective
from ...core.trace import Model
from ..inputs import chosen
from . import planted

ROUNDS = 20  # for an example


@dataclass
class ModelAndRows:
    booster: xgb.Booster
    objective: Objective
    columns: list[Column]
    label: Column
    kind: str  # of rows, in words

    @property
    def X(self) -> np.ndarray:
        return np.column_stack([column.values for column in self.columns])


def model_and_rows(example: Example | None) -> ModelAndRows:
    """The held-out rows of the weak signal, or else the rows of `example` itself."""
    if example is not None:
        model = Model(chosen(example), num_boost_round=ROUNDS)
        return ModelAndRows(
            model.booster, model.objective, example.columns, example.label, "training rows"
        )
    trial = planted.trial(planted.weak_signal, 0, 100)
    X, y = trial.held_out
    columns = [Column(name, values) for name, values in zip(planted.WEAK_SIGNAL, X.T)]
    return ModelAndRows(
        trial.booster, LOGISTIC, columns, Column("y", y.astype(float)), "held-out rows"
    )
