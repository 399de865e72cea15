"""to_graphviz, plot_tree and plot_importance."""

import os
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import graphviz
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pygraphviz
import pytest
import xgboost as xgb
from helpers import AWKWARD, METRICS, train_t

import xgbteach as xt


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture(scope="module")
def deep():
    X = np.random.default_rng(0).normal(size=(500, 40)) * 1000
    return xgb.train({"max_depth": 8}, xgb.DMatrix(X, X[:, :9].sum(axis=1)), 3)


def texts(ax):
    return [text.get_text() for text in ax.texts]


def assert_readable(ax):
    ax.figure.canvas.draw()
    boxes, frame = [text.get_window_extent() for text in ax.texts], ax.get_window_extent().padded(2)
    assert all(frame.x0 <= b.x0 and b.x1 <= frame.x1 for b in boxes)
    assert not any(a.padded(-1).overlaps(b.padded(-1)) for a, b in combinations(boxes, 2))


def test_to_graphviz_is_xgboosts_own_drawing(deep):
    drawing = xt.to_graphviz(deep, 2)
    assert isinstance(drawing, graphviz.Source)
    assert drawing.source == xgb.to_graphviz(deep, tree_idx=2, with_stats=True).source


@pytest.mark.parametrize("dtype", ["bool", "boolean"])
@pytest.mark.parametrize("method", ["hist", "exact"])
def test_yes_leads_to_the_true_rows(dtype, method):
    X = pd.DataFrame({"member": [False] * 4 + [True] * 4}, dtype=dtype)
    booster = train_t(X, [0] * 4 + [8] * 4, tree_method=method)
    graph = pygraphviz.AGraph(string=xt.to_graphviz(booster).source)
    leaves = {edge.attr["label"].split(",")[0]: edge[1].attr["label"] for edge in graph.edges()}
    assert leaves["yes"].startswith("leaf=4") and leaves["no"].startswith("leaf=-4")
    assert texts(xt.plot_tree(booster))[2].startswith("member is True")


@pytest.mark.parametrize("labels", [(0, 8, 0), (0, 8, 8), (0, 0, 8), (8, 8, 0)])
@pytest.mark.parametrize("method", ["hist", "exact"])
def test_each_edge_of_a_true_false_split_names_its_rows(labels, method):
    X = pd.DataFrame({"member": [False, True, None] * 2}, dtype="boolean")
    booster = train_t(X, labels * 2, max_depth=1, tree_method=method)
    graph = pygraphviz.AGraph(string=xt.to_graphviz(booster).source)
    drawn = {word: int(e[1]) for e in graph.edges() for word in e.attr["label"].split(", ")}
    routed = booster.predict(xgb.DMatrix(X[:3]), pred_leaf=True).ravel()
    assert drawn == dict(zip(["no", "yes", "missing"], routed))


def test_a_long_threshold_keeps_its_digits():
    booster = train_t(pd.DataFrame({"day": [20240310] * 2 + [20240312] * 2}), [0, 0, 9, 9])
    assert texts(xt.plot_tree(booster))[2].startswith("day < 20240312\n")
    (figure := xt.explore(booster)).set(feature=0)
    assert "&lt; 20240312<" in figure.html


def test_features_in_one_picture_differ_in_colour():
    X = np.random.default_rng(0).normal(size=(200, 17))
    booster = train_t(X, X[:, ::8].sum(axis=1))
    used = xt.splits(booster).feature.nunique()
    assert len({box.get_edgecolor() for box in xt.plot_tree(booster).patches}) == used + 1
    bars = xt.plot_importance(booster, "gain").patches
    assert len({bar.get_facecolor() for bar in bars[:8]}) == 8


@pytest.mark.slow
def test_to_graphviz_displays_silently_without_dot():
    code = "import xgbteach as xt; print(xt.to_graphviz(xt.train_toy())._repr_mimebundle_())"
    env = os.environ | {"PATH": ""}
    result = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert result.stderr == "" and "<svg" in result.stdout and "gain=0.265" in result.stdout


def test_plot_tree(deep):
    small, large = xt.plot_tree(xt.train_toy()), xt.plot_tree(deep, 1)
    assert "f0 < 0.85556304\ngain 0.265\ncover 10" in texts(small)
    assert large.get_title() == "Tree 1, top levels"
    ax = plt.subplots(figsize=(3, 3))[1]
    assert xt.plot_tree(xt.train_toy(), ax=ax) is ax
    for drawn in (small, large, ax):
        assert_readable(drawn)


def test_plot_importance(deep):
    axes = xt.plot_importance(xt.train_toy())
    assert [ax.get_title("left") for ax in axes] == METRICS
    assert [bar.get_width() for bar in axes[4].patches] == [8, 10]
    given = plt.subplots()[1]
    assert xt.plot_importance(deep, "total_gain", given) is given
    assert "top 30 of 40" in given.get_title("left")
    for ax in [*axes, given, *xt.plot_importance(deep)]:
        assert_readable(ax)


@pytest.mark.filterwarnings("ignore:Glyph")  # on a machine without a Chinese font
def test_names_stay_text():
    names = ["年龄", "$ per $", r"$\frac{$", 'say "x" & y']
    X = np.random.default_rng(0).normal(size=(200, 4))
    booster = xgb.train({"max_depth": 4}, xgb.DMatrix(X, X.sum(axis=1), feature_names=names), 1)
    ax, tree = xt.plot_importance(booster, "gain"), xt.plot_tree(booster, levels=9)
    assert {label.get_text() for label in ax.get_yticklabels()} == set(names)
    assert not any(text.get_parse_math() for text in [*ax.get_yticklabels(), *tree.texts])
    assert_readable(ax)
    drawn = "".join(ElementTree.fromstring(xt.to_graphviz(booster).pipe("svg")).itertext())
    assert all(name in drawn for name in names)


def test_an_unnamed_model_takes_any_names_from_its_rows():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 5)), columns=AWKWARD)
    booster = xgb.train({}, xgb.DMatrix(X.to_numpy(), y := X.sum(axis=1)), 2)
    page = ElementTree.fromstring(f"<div>{xt.explore(booster, X, y).html}</div>")
    assert all(name in "".join(page.itertext()) for name in AWKWARD)
