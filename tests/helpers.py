import subprocess
import sys

import numpy as np
import pandas as pd
import xgboost as xgb
from bs4 import BeautifulSoup

import xgbteach as xt

METRICS = ["weight", "gain", "cover", "total_gain", "total_cover"]
AWKWARD = ["年龄", "age[y]", "a<5", "$ per $", '</script><b>"x"']

T = pd.DataFrame({"a": [0, 0, 0, 0, 1, 1, 1, 1], "b": [0, 1, 2, 3, 0, 1, 2, 3], "c": 5})
T_LABELS = 10 * T.a + T.b


def train_t(X=T, y=T_LABELS, rounds=1, weight=None, **params):
    params = {"max_depth": 3, "eta": 1, "lambda": 0} | params
    return xgb.train(params, xgb.DMatrix(X, y, weight=weight), rounds)


def assert_scores_match(booster):
    """`importance` is `get_score` to the bit, and grouping `splits` gives it too."""
    table, groups = xt.importance(booster), xt.splits(booster).groupby("feature")
    assert list(table.columns) == METRICS
    grouped = [
        groups.size(),
        groups.gain.mean(),
        groups.cover.mean(),
        groups.gain.sum(),
        groups.cover.sum(),
    ]
    for metric, ours in zip(METRICS, grouped):
        stored = booster.get_score(importance_type=metric)
        assert table[metric][table.weight > 0].to_dict() == stored
        assert set(ours.index) == set(stored)
        np.testing.assert_allclose(ours[list(stored)], list(stored.values()), rtol=1e-5)


def soup(figure):
    return BeautifulSoup(figure.html, "html.parser")


def working(figure, pick):
    return soup(figure).select_one(f'[data-when="{pick}"]').text


def cli(*arguments, **options):
    command = [sys.executable, "-m", "xgbteach", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, **options)
