"""Exercises answered with a few lines of code. XGBoost gives each case's right result."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import xgboost as xgb

from ...models.scores import importance, splits
from ...models.toy import CLASSIFIER, toy_data, trace_toy, train_toy

# The arguments, the right result, and typical wrong results with what went wrong.
Case = tuple[tuple[Any, ...], Any, list[tuple[Any, str]]]


def total_gain_of(seed: int) -> Case:
    booster = train_toy(3, seed, seed, num_boost_round=3)
    table, f1 = splits(booster), importance(booster).loc["f1"]
    slips = [
        (f1.gain, "That is the average. total_gain is the sum."),
        (table.gain.sum(), "That adds up every split. Keep those on the one feature."),
    ]
    return (table, "f1"), f1.total_gain, slips


def gain_of(seed: int) -> Case:
    penalty = 1 + seed / 2
    tree, free = (trace_toy(1, seed, seed, reg_lambda=value) for value in (penalty, 0))
    left = np.isin(np.arange(len(tree.y)), tree.members[1])
    slips = [
        (tree.root.gain / 2, "You halved it, as the paper does. XGBoost does not."),
        (free.root.gain, "You forgot λ."),
        (tree.root.gain + tree.root.G**2 / (tree.root.H + penalty), "Subtract the parent's score."),
    ]
    return (tree.g, tree.h, left, penalty), tree.root.gain, slips


def cover_of(seed: int) -> Case:
    booster, rounds = train_toy(**CLASSIFIER | {"num_boost_round": 12}), 3 + seed
    p = booster[:rounds].predict(xgb.DMatrix(toy_data()[0]))
    cover = splits(booster).cover[rounds]
    slips = [
        (len(p), "You counted rows. Cover adds up hessians."),
        (cover / len(p), "That is the average h. Cover is their sum."),
    ]
    return (p,), cover, slips


def mean_abs_shap(seed: int) -> Case:
    booster, X = train_toy(3, seed, seed, num_boost_round=5), toy_data(seed + 50)[0]
    shap = booster.predict(xgb.DMatrix(X), pred_contribs=True)
    slips = [
        (abs(shap).mean(axis=0), "The last column is the starting value, not a feature. Drop it."),
        (shap[:, :-1].mean(axis=0), "Pushes up and down cancel. Take abs before the mean."),
        (abs(shap[:, :-1]).sum(axis=0), "That is the total over the rows. Take the mean."),
    ]
    return (booster, X), abs(shap[:, :-1]).mean(axis=0), slips


def gain_up_to(seed: int) -> Case:
    booster, best = train_toy(3, seed, seed, num_boost_round=8), 2 + seed
    right, short, everything = (
        importance(booster[:stop]).total_gain.sum() for stop in (best + 1, best, 8)
    )
    slips = [
        (short, "Rounds count from 0, and the best round is kept too: use &lt;=."),
        (everything, "That includes the rounds after the best."),
    ]
    return (splits(booster), best), right, slips


# Each exercise's cases, and its worked solution.
TASKS: dict[str, tuple[Callable[[int], Case], str]] = {
    "total_gain_of": (
        total_gain_of,
        "def total_gain_of(table, feature):\n    return table.gain[table.feature == feature].sum()",
    ),
    "gain_of": (
        gain_of,
        "def gain_of(g, h, left, reg_lambda):\n"
        "    def score(rows):\n"
        "        return g[rows].sum() ** 2 / (h[rows].sum() + reg_lambda)\n\n"
        "    return score(left) + score(~left) - score(left | ~left)",
    ),
    "cover_of": (cover_of, "def cover_of(p):\n    return (p * (1 - p)).sum()"),
    "mean_abs_shap": (
        mean_abs_shap,
        "def mean_abs_shap(booster, X):\n"
        "    shap = booster.predict(xgb.DMatrix(X), pred_contribs=True)\n"
        "    return abs(shap[:, :-1]).mean(axis=0)",
    ),
    "gain_up_to": (
        gain_up_to,
        'def gain_up_to(table, best):\n    return table.gain[table["round"] <= best].sum()',
    ),
}


def cases(name: str) -> Iterator[Case]:
    return map(TASKS[name][0], range(3))
