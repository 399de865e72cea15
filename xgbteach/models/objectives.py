"""The objectives whose g and h we know: the two of the lessons, and softmax."""

import numpy as np

from ..core.objectives import LOGISTIC, SQUARED_ERROR, Objective
from .forest import Forest

LEAST_P = 1e-6  # XGBoost starts a probability no nearer to 0 or 1 than this


class Softmax:
    """Each class has its own trees and margin. Together the margins give the probabilities."""

    def prediction(self, margin: np.ndarray) -> np.ndarray:
        odds = np.exp(margin - margin.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def g(self, p: np.ndarray, y: np.ndarray) -> np.ndarray:
        return p - (y == np.arange(p.shape[1]))


SOFTMAX = Softmax()
KNOWN: dict[str, Objective | Softmax] = {
    "reg:squarederror": SQUARED_ERROR,
    "binary:logistic": LOGISTIC,
    "reg:logistic": LOGISTIC,
    "multi:softprob": SOFTMAX,
    "multi:softmax": SOFTMAX,
}


def start_margin(forest: Forest) -> np.ndarray:
    if KNOWN.get(forest.objective) is LOGISTIC:
        return LOGISTIC.margin(forest.base_score.clip(LEAST_P, 1 - LEAST_P))
    return forest.base_score


def hessians(objective: Objective | Softmax, p: np.ndarray, g: np.ndarray) -> list[np.ndarray]:
    """Each form of h that some version of XGBoost trains with."""
    if isinstance(objective, Softmax):
        return [abs(g), 2 * p * (1 - p)]  # from XGBoost 3.5, and before it
    return [objective.h(p)]
