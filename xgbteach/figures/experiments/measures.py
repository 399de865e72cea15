"""The two measures that look at predictions, and the table in which all are compared."""

from collections.abc import Sequence

import numpy as np
import xgboost as xgb
from markupsafe import Markup

from ...core.metrics import Scores
from ...core.objectives import LOGISTIC, Objective
from ...draw.markup import tag, together
from ...draw.scores import scores_table, total_gain_first, who_leads

SHAP, PERMUTATION = "mean |SHAP|", "permutation"  # their names in a table of scores
SHUFFLES = 5


def of_predictions(booster: xgb.Booster, X: np.ndarray, y: np.ndarray) -> Scores:
    """Both, for a classifier."""
    return {SHAP: mean_abs_shap(booster, X), PERMUTATION: permutation(booster, LOGISTIC, X, y)}


def shap_values(booster: xgb.Booster, X: np.ndarray) -> np.ndarray:
    """Each feature's push on each row's margin. The last column is the margin before any push."""
    return booster.predict(xgb.DMatrix(X, nthread=1), pred_contribs=True, validate_features=False)


def mean_abs_shap(booster: xgb.Booster, X: np.ndarray) -> np.ndarray:
    return abs(shap_values(booster, X)[:, :-1]).mean(axis=0, dtype=float)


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

    Asking XGBoost about all the shuffles at once takes a fraction of scikit-learn's time.
    """
    orders = shuffles(len(y))
    columns = range(X.shape[1])
    cases = [X, *(with_column(X, c, X[order, c]) for c in columns for order in orders)]
    found = margins(booster, np.concatenate(cases, dtype=np.float32)).reshape(len(cases), -1)
    losses = objective.loss(found, y)
    return (losses[1:] - losses[0]).reshape(len(columns), -1).mean(axis=1, dtype=float)


def shuffles(rows: int) -> list[np.ndarray]:
    """Those of `permutation_importance` with `random_state=0`, where each builds on the last."""
    rng = np.random.RandomState(np.random.RandomState(0).randint(2**31))
    moves, order, orders = np.arange(rows), np.arange(rows), []
    for _ in range(SHUFFLES):
        rng.shuffle(moves)
        order = order[moves]
        orders.append(order)
    return orders


def results(names: Sequence[str], scores: Scores) -> Markup:
    scores = total_gain_first(scores)  # as a phone shows only a few
    return together(
        tag("div", scores_table(names, scores), class_="xt-scroll xt-measures", tabindex=0),
        tag("p", who_leads(names, scores), class_="xt-finding", aria_live="polite"),
    )
