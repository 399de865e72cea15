"""Small seeded models of every kind."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse
import xgboost as xgb

KINDS = ["array", "blanks", "sparse", "frame", "weighted"]
POSITIVE = ("count:poisson", "reg:gamma", "reg:tweedie", "survival:cox")


@dataclass
class Made:
    booster: xgb.Booster
    data: xgb.DMatrix
    X: Any
    y: np.ndarray
    weight: np.ndarray | None


def labels(objective, signal):
    if objective in POSITIVE:
        return 1 + np.exp(signal / 2).round()
    if objective.startswith("reg"):
        return signal
    if objective.startswith("binary"):
        return signal > 0
    return np.digitize(signal, [-1, 1])


def make(objective, kind="array", seed=0, rounds=4, rows=200, **params):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 5)).round(1)
    signal = X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(size=rows)
    y = labels(objective, signal)
    if kind in ("blanks", "frame"):
        X[rng.random(X.shape) < 0.2] = np.nan
    if kind == "sparse":
        X = scipy.sparse.csr_array(np.where(X > -0.3, X, 0))
    if kind == "frame":
        X = pd.DataFrame(X, columns=["größe", 'say "x"', "c", "d", "e"]).assign(flag=signal > 1)
        if params.get("tree_method") != "exact":
            X["few"] = pd.Categorical(np.where(X.c.isna(), None, np.where(X.c > 0, "up", "down")))
            X["many"] = pd.Categorical((2 * signal).astype(int) % 7 * 10)
    ranking = objective.startswith("rank")
    weight = rng.uniform(0.2, 3, rows) if kind == "weighted" and not ranking else None
    qid = np.arange(rows) // 20 if ranking else None
    data = xgb.DMatrix(X, y, weight=weight, qid=qid, enable_categorical=True, nthread=1)
    params = {"objective": objective, "max_depth": 4, "nthread": 1} | params
    if objective.startswith("multi"):
        params["num_class"] = 3
    if objective == "reg:quantileerror":
        params["quantile_alpha"] = 0.3
    return Made(xgb.train(params, data, rounds), data, X, y, weight)


def forgotten(booster):
    """The model as a file gives it back, without its training parameters."""
    return xgb.Booster(model_file=booster.save_raw("json"))
