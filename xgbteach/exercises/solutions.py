"""The worked solutions of the code exercises. Learners are shown each function's source."""

import numpy as np
import pandas as pd
import xgboost as xgb


def total_gain_of(table: pd.DataFrame, feature: str) -> float:
    return table.gain[table.feature == feature].sum()


def gain_of(g: np.ndarray, h: np.ndarray, left: np.ndarray, reg_lambda: float) -> float:
    def similarity(g: np.ndarray, h: np.ndarray) -> float:
        return g.sum() ** 2 / (h.sum() + reg_lambda)

    return similarity(g[left], h[left]) + similarity(g[~left], h[~left]) - similarity(g, h)


def cover_of(p: np.ndarray) -> float:
    return (p * (1 - p)).sum()


def mean_abs_shap(booster: xgb.Booster, X: np.ndarray) -> np.ndarray:
    shap = booster.predict(xgb.DMatrix(X), pred_contribs=True)
    return abs(shap[:, :-1]).mean(axis=0)  # the last column is the start value


def gain_up_to(table: pd.DataFrame, best_iteration: int) -> float:
    return table.gain[table["round"] <= best_iteration].sum()


def held_out_gain_of(
    w: float, w_left: float, w_right: float, G_left: float, G_right: float, k: float
) -> float:
    left, right, parent = -G_left * w_left, -G_right * w_right, -(G_left + G_right) * w
    return k * (left + right - parent)
