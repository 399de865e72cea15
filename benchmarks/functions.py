"""Each public function beside what a user would otherwise run, on a small and a large input."""

import io
from itertools import count

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import xgboost as xgb
from sklearn.compose import make_column_transformer
from sklearn.inspection import permutation_importance
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from timing import compare, large, report, timed

import xgbteach as xt
from xgbteach.core.metrics import METRICS


def drawn(draw):
    def call():
        draw()
        plt.savefig(io.BytesIO(), format="png")
        plt.close("all")

    return call


def row_counts(booster, X):
    leaves = booster.predict(xgb.DMatrix(X), pred_leaf=True).reshape(len(X), -1)
    return booster.trees_to_dataframe(), [np.bincount(column.astype(int)) for column in leaves.T]


def five_plots(booster):
    for ax, metric in zip(plt.subplots(1, 5)[1], METRICS):
        xgb.plot_importance(booster, ax=ax, importance_type=metric)


def model_functions(size, booster, X, y):
    frame = "`trees_to_dataframe`", booster.trees_to_dataframe
    for name, ours, baseline, theirs in [
        (
            "importance",
            lambda: xt.importance(booster),
            "five `get_score` in a DataFrame",
            lambda: pd.DataFrame({m: booster.get_score(importance_type=m) for m in METRICS}),
        ),
        ("splits", lambda: xt.splits(booster), *frame),
        ("explore", lambda: xt.explore(booster), *frame),
        (
            "replay",
            lambda: xt.replay(booster, X, y),
            "leaf counts alone, by `pred_leaf`",
            lambda: row_counts(booster, X),
        ),
        (
            "to_graphviz",
            lambda: xt.to_graphviz(booster).pipe("svg"),
            "XGBoost's",
            lambda: xgb.to_graphviz(booster, with_stats=True).pipe("svg"),
        ),
        (
            "plot_tree",
            drawn(lambda: xt.plot_tree(booster)),
            "XGBoost's",
            drawn(lambda: xgb.plot_tree(booster)),
        ),
        (
            "plot_importance",
            drawn(lambda: xt.plot_importance(booster)),
            "five of XGBoost's",
            drawn(lambda: five_plots(booster)),
        ),
    ]:
        compare(f"`{name}`, {size}", ours, baseline, theirs)


def held_out():
    """Five true columns among 50, on 200 trees and 10,000 held-out rows."""
    rng = np.random.default_rng(3)
    X = rng.integers(0, np.arange(2, 52), (20_000, 50)).astype("f4")
    y = (X[:, :5] / np.arange(2, 7)).sum(axis=1) + rng.normal(size=len(X))
    model, new = xgb.XGBRegressor(n_estimators=200).fit(X[::2], y[::2]), (X[1::2], y[1::2])
    compare(
        "`held_out_gain`, 50 columns",
        lambda: xt.held_out_gain(model, *new),
        "`permutation_importance`",
        lambda: permutation_importance(model, *new),
    )


def pipeline():
    """Ten columns of numbers and two of 16 words, on 200 trees and 10,000 held-out rows."""
    rng = np.random.default_rng(4)
    X = pd.DataFrame(rng.normal(size=(20_000, 10))).add_prefix("x")
    X[["a", "b"]] = rng.choice(list("abcdefghijklmnop"), (len(X), 2))
    y = X.x0 + (X.a < "h") + rng.normal(size=len(X))
    columns = make_column_transformer((OneHotEncoder(), ["a", "b"]), remainder=StandardScaler())
    model = make_pipeline(columns, xgb.XGBRegressor(n_estimators=200)).fit(X[::2], y[::2])
    compare(
        "`held_out_gain`, a Pipeline of 12 raw columns",
        lambda: xt.held_out_gain(model, X[1::2], y[1::2]),
        "`permutation_importance`",
        lambda: permutation_importance(model, X[1::2], y[1::2]),
    )


def table(folder, rows):
    rng = np.random.default_rng(2)
    frame = pd.DataFrame(rng.normal(size=(rows, 12)).round(4)).add_prefix("x")
    frame["city"] = rng.choice(["Köln", "Paris", "Lima"], rows)
    frame["day"] = pd.Timestamp(2024, 1, 1) + pd.to_timedelta(rng.integers(0, 900, rows), "D")
    frame["y"] = np.where(frame.x0 + frame.x1 * frame.x2 > rng.normal(size=rows), "yes", "no")
    frame.to_csv(path := folder / f"{rows}.csv", index=False)
    return path


def whole_numbers(folder):
    highest = [2, 5, 10, 50, 100, 1000, 10**5, 10**7]
    frame = pd.DataFrame(np.random.default_rng(2).integers(0, highest, (500_000, len(highest))))
    frame.add_prefix("x").to_csv(path := folder / "whole.csv", index=False)
    compare(
        "`read_table`, 500,000 rows of whole numbers",
        lambda: xt.read_table(path),
        "`pd.read_csv`",
        lambda: pd.read_csv(path),
    )


def run(folder):
    plt.switch_backend("agg")
    seeds = count()
    compare(
        "`toy_data` and `train_toy`",
        lambda: xt.train_toy(3, next(seeds)),
        "`xgb.train`",
        lambda: xgb.train({"max_depth": 3}, xgb.DMatrix(*xt.toy_data(next(seeds))), 1),
    )
    model_functions("ten rows", xt.train_toy(), *xt.toy_data())
    booster, X, y = large()
    nodes = 2 * len(xt.splits(booster)) + 1000
    print(f"| large: 1,000 trees, {nodes:,} nodes, {len(y):,} rows | | | | |")
    model_functions("large", booster, X, y)
    compare(
        "`explore` with rows, large",
        lambda: xt.explore(booster, X, y),
        "`trees_to_dataframe`",
        booster.trees_to_dataframe,
    )
    held_out()
    pipeline()
    for rows in (300, 500_000):
        path = table(folder, rows)
        compare(
            f"`read_table`, {rows:,} rows",
            lambda path=path: xt.read_table(path),
            "`pd.read_csv`, told the types",
            lambda path=path: pd.read_csv(
                path, parse_dates=["day"], dtype=dict.fromkeys(["city", "y"], "category")
            ),
        )
    whole_numbers(folder)
    for name, call in {
        "lab": xt.lab,
        "seed_ranks": xt.seed_ranks,
        "walkthrough": xt.walkthrough,
        "exercise": lambda: xt.exercise("split_gain"),
        "check": lambda: xt.check("cover_of", lambda p: (p * (1 - p)).sum()),
        "explore_file": lambda: xt.explore_file(folder / "300.csv"),
    }.items():
        report(f"`{name}`", *timed(call))
