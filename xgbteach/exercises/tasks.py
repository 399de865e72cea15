"""Exercises answered with a few lines of code. XGBoost gives each case's right result.

Every argument differs between a task's cases, so a function that ignores one cannot pass.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import xgboost as xgb

from ..core.example import train
from ..core.formulas import score
from ..core.toy import ten_rows, toy_data, train_toy
from ..core.trace import Model
from ..models.held_out import held_out_gain, trace_held_out
from ..models.scores import importance, splits
from . import solutions


@dataclass(frozen=True)
class Case:
    arguments: dict[str, Any]
    right: Any
    slips: dict[str, Any]  # what went wrong -> the result that it gives


def _total_gain_cases() -> Iterator[Case]:
    for seed, feature, other in [(0, "f1", "f0"), (1, "f0", "f1"), (2, "f1", "f0")]:
        booster = train_toy(3, seed, seed, num_boost_round=2)
        table, scores = splits(booster), importance(booster)
        own, totals = table.gain[table.feature == feature], scores.total_gain
        slips = {
            "Those are the gains of its splits. Add them up with .sum().": own,
            "That is the average. total_gain is the sum.": scores.gain[feature],
            "That adds up every split. Keep those on the one feature.": table.gain.sum(),
            f"That is the total_gain of {other}. Use the argument feature.": totals[other],
            "That is total_cover. Add up the column gain.": scores.total_cover[feature],
            "That has every feature's total. Return only the one asked for.": totals,
        }
        yield Case({"table": table, "feature": feature}, totals[feature], slips)


def _gain_cases() -> Iterator[Case]:
    classifier = {"objective": "binary:logistic", "min_child_weight": 0, "num_boost_round": 2}
    for seed, penalty, params in [(0, 1, {}), (1, 2, {}), (2, 0.5, classifier)]:
        model = Model(ten_rows(seed, seed), max_depth=1, reg_lambda=penalty, **params)
        tree = model.tree(len(model.roots) - 1)
        g, h, gain = tree.g.astype(float), tree.h.astype(float), tree.root.gain
        left = np.isin(np.arange(len(g)), tree.members[tree.root.children[0].id])
        parent = score(g.sum(), h.sum(), tree.settings)
        by_rows = solutions.gain_of(g, np.ones_like(h), left, penalty)
        slips = {
            "You halved it, as the paper does. XGBoost does not.": gain / 2,
            "You left out λ. Divide by H + reg_lambda.": solutions.gain_of(g, h, left, 0),
            "You left λ at 1. Use the argument reg_lambda.": solutions.gain_of(g, h, left, 1),
            "You counted rows. H adds up h, which is not always 1.": by_rows,
            "Subtract the parent's similarity score too.": gain + parent,
            "The sign is wrong: gain is left + right − parent.": -gain,
        }
        yield Case({"g": g, "h": h, "left": left, "reg_lambda": penalty}, gain, slips)


def _cover_cases() -> Iterator[Case]:
    for seed, rows in [(0, 10), (1, 8), (2, 12)]:
        data = xgb.DMatrix(*toy_data(seed, seed, rows), nthread=1)
        booster = train(data, 4, objective="binary:logistic", min_child_weight=0, max_depth=1)
        p, cover = booster[:3].predict(data), splits(booster).cover[3]
        slips = {
            "Those are the h of the rows. Add them up with .sum().": p * (1 - p),
            "You counted rows. Cover adds up hessians.": rows,
            "That is the average h. Cover is their sum.": cover / rows,
            "You added up p. Add up p × (1 − p).": p.sum(),
        }
        yield Case({"p": p}, cover, slips)


def _shap_cases() -> Iterator[Case]:
    for seed, features in [(1, 3), (0, 2), (2, 4)]:
        X, y = toy_data(seed, seed, features=features)
        booster = train(xgb.DMatrix(X, 10 * y - 5 * X[:, 0], nthread=1), 5, max_depth=3)
        unseen = toy_data(seed + 50, features=features)[0]
        with_start = booster.predict(xgb.DMatrix(unseen, nthread=1), pred_contribs=True)
        shap = with_start[:, :-1]
        slips = {
            "The last column is the start value, not a feature. Drop it.": abs(with_start).mean(0),
            "Pushes up and down cancel. Take abs before the mean.": shap.mean(axis=0),
            "Pushes cancel in the mean, so take abs before it.": abs(shap.mean(axis=0)),
            "That is the total over the rows. Take the mean.": abs(shap).sum(axis=0),
            "That is one mean of everything. Use axis=0.": abs(shap).mean(),
            "That is a mean for each row. Use axis=0.": abs(shap).mean(axis=1),
        }
        yield Case({"booster": booster, "X": unseen}, abs(shap).mean(axis=0), slips)


def _up_to_cases() -> Iterator[Case]:
    for seed, best, trees_a_round in [(0, 2, 1), (1, 3, 1), (2, 2, 2)]:
        booster = train_toy(1, seed, seed, num_boost_round=5, num_parallel_tree=trees_a_round)
        table = splits(booster)
        by_tree = table.gain[table.tree <= best].sum()
        slips = {
            "Those are the gains. Add them up with .sum().": table.gain[table["round"] <= best],
            "The best round is kept too: use <=.": table.gain[table["round"] < best].sum(),
            "That includes the rounds after the best.": table.gain.sum(),
            "A round can have several trees. Use the column round.": by_tree,
        }
        right = importance(booster[: best + 1]).total_gain.sum()
        yield Case({"table": table, "best_iteration": best}, right, slips)


def _held_out_cases() -> Iterator[Case]:
    for seed, rows in [(0, 5), (1, 20), (2, 8)]:
        booster, (X, y) = train_toy(1, seed, seed), toy_data(seed + 10, seed + 10, rows)
        held, right = trace_held_out(booster, X, y), held_out_gain(booster, X, y).sum()
        (w, w_left, w_right), (G, G_left, G_right) = held.w.tolist(), held.G.tolist()
        slips = {
            "Multiply by k.": right / held.k,
            "You divided by k. Multiply by it.": right / held.k**2,
            "The sign is wrong: each side adds −G × w.": -right,
            "Subtract the parent's −(G_left + G_right) × w too.": right - held.k * G * w,
            "Subtract the parent's −G × w. You added it.": right - 2 * held.k * G * w,
        }
        steps = {"w": w, "w_left": w_left, "w_right": w_right}
        yield Case(steps | {"G_left": G_left, "G_right": G_right, "k": held.k}, right, slips)


TASKS = {  # by the name of the worked solution
    "total_gain_of": _total_gain_cases,
    "gain_of": _gain_cases,
    "cover_of": _cover_cases,
    "mean_abs_shap": _shap_cases,
    "gain_up_to": _up_to_cases,
    "held_out_gain_of": _held_out_cases,
}
