"""The two losses of the lessons, and what XGBoost takes from each: a row's g and h.

The trees add up to a row's *margin*. For squared error the margin is the prediction itself. For
the logistic loss it is turned into a probability.
"""

from typing import Any

import numpy as np


class SquaredError:
    name = "reg:squarederror"
    trees_add_up_to = "prediction"

    def margin(self, prediction: Any) -> Any:
        return prediction

    def prediction(self, margin: Any) -> Any:
        return margin

    def loss(self, margin: Any, y: Any) -> Any:
        return (margin - y) ** 2 / 2

    def g(self, prediction: Any, y: Any) -> Any:
        return prediction - y

    def h(self, prediction: Any) -> Any:
        return np.ones_like(prediction)


class Logistic:
    name = "binary:logistic"
    trees_add_up_to = "margin"

    def margin(self, p: Any) -> Any:
        return -np.log(1 / p - 1)

    def prediction(self, margin: Any) -> Any:
        return 1 / (1 + np.exp(np.minimum(-margin, 88)))  # e to the 89 is too large for float32

    def loss(self, margin: Any, y: Any) -> Any:
        """−log of the probability that the model gives to the true label."""
        return np.logaddexp(0, margin) - y * margin

    def g(self, p: Any, y: Any) -> Any:
        return p - y

    def h(self, p: Any) -> Any:
        return p * (1 - p)


Objective = SquaredError | Logistic
SQUARED_ERROR, LOGISTIC = SquaredError(), Logistic()
OBJECTIVES: dict[str, Objective] = {SQUARED_ERROR.name: SQUARED_ERROR, LOGISTIC.name: LOGISTIC}
