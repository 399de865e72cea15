"""A model and the rows to ask it about, for the figures of SHAP and of a shuffle."""

import numpy as np

from ...core.columns import Column
from ...core.example import Example
from ...core.objectives import LOGISTIC
from ...core.trace import Model
from ..inputs import chosen
from . import planted

ROUNDS = 20  # for an example


class ModelAndRows:
    """The held-out rows of the weak signal, or else the rows of `example` itself."""

    def __init__(self, example: Example | None) -> None:
        if example is not None:
            model = Model(chosen(example), num_boost_round=ROUNDS)
            self.booster, self.objective = model.booster, model.objective
            self.columns, self.label = example.columns, example.label
            self.kind = "training rows"
        else:
            trial = planted.Trial(planted.weak_signal, 0, 100)
            X, y = trial.held_out
            self.booster, self.objective = trial.booster, LOGISTIC
            self.columns = [Column(name, values) for name, values in zip(planted.WEAK_SIGNAL, X.T)]
            self.label = Column("y", y.astype(float))
            self.kind = "held-out rows"
        self.X = np.column_stack([column.values for column in self.columns])
