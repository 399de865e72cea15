"""Taking a stated cause away brings the split back. XGBoost, trained again, is the referee."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from helpers import soup
from random_examples import random_example

import xgbteach as xt
from xgbteach.core.trace import Model
from xgbteach.figures.linked.brakes import fates
from xgbteach.figures.stopping import growth_note, leaf_reasons

BRAKES = ["max_depth", "min_child_weight", "gamma", "float32"]
SLIDERS = ["reg_lambda", "gamma", "min_child_weight"]


def gain_without(lifted, tree, leaf):
    """What the best split of a leaf's rows gains, without the `lifted` brakes. 0 is no split."""
    example, rows = tree.example, tree.members[leaf.id]
    if leaf.depth == tree.settings.max_depth and "max_depth" not in lifted:
        return 0
    X = example.X
    if "float32" in lifted:
        X = X.assign(**X.select_dtypes("number").rank(method="dense"))
    params = example.parameters(max_depth=1) | {n: 0 for n in BRAKES[1:3] if n in lifted}
    data = xgb.DMatrix(
        X.iloc[rows], example.y[rows], base_margin=tree.margin[rows], enable_categorical=True
    )
    return sum(xgb.train(params, data, 1).get_score(importance_type="gain").values())


def check_leaf(tree, leaf, reason):
    example, rows = tree.example, tree.members[leaf.id]
    named = {brake for brake in BRAKES if brake in reason}
    if "no rows" in reason:
        assert not len(rows)
    elif "one label" in reason:
        assert len(set(example.y[rows])) == 1
    elif "same error" in reason:
        assert len(set(tree.g[rows])) == 1
    elif "tells apart" in reason:
        assert len(example.table.iloc[rows, :-1].drop_duplicates()) == 1
    elif least := re.fullmatch(r"has no cut that gains more than ([\d.]+)", reason):
        rounding = 1e-6 * (tree.g[rows].astype(float) ** 2 / tree.h[rows]).sum()
        assert gain_without(BRAKES, tree, leaf) <= float(least[1]) + rounding
    else:
        assert named and gain_without(named, tree, leaf) > 0
        for fewer in combinations(named, len(named) - 1):
            assert gain_without(fewer, tree, leaf) == 0


def test_a_leaf_splits_once_all_the_brakes_that_it_names_are_gone():
    said = ""
    for seed in range(50):
        example = random_example(seed, max_depth=1 + seed % 3)
        tree = Model(example, num_boost_round=2).tree(seed % 2)
        reasons = leaf_reasons(tree)
        for leaf in tree.root.leaves():
            check_leaf(tree, leaf, reasons[leaf.id])
        said += " ".join(reasons.values())
    assert all(cause in said for cause in [*BRAKES, "one label", "tells apart", "no cut"])


def test_more_depth_grows_the_tree_exactly_when_the_note_says_so():
    for seed in range(100, 130):
        example = random_example(seed, max_depth=1 + seed % 5)
        model = Model(example)
        note = growth_note(model, leaf_reasons(model.tree()))
        assert ("would grow" in note) == (example.train(6).get_dump() != model.booster.get_dump())


def partitions(tree):
    """Each split, as its feature and the rows of its two sides."""
    return [
        (split.feature, {tuple(tree.members[side.id]) for side in split.children})
        for split in tree.root.splits()
    ]


def test_a_removed_split_returns_once_the_settings_named_are_put_back():
    blamed = set()
    for seed in range(200, 225):
        rng, example = np.random.default_rng(seed), random_example(seed, gamma=0)
        usual = Model(example).tree()
        gains = [split.gain for split in usual.root.splits()] or [1]
        values = [rng.choice([0, 3, 10]), rng.choice(gains) * rng.uniform(0, 2), rng.integers(4)]
        moved = {name: float(value) for name, value in zip(SLIDERS, values) if rng.random() < 0.8}
        now = Model(example, **moved)
        for split, fate in zip(partitions(usual), fates(usual, now), strict=True):
            text = fate.striptags()
            assert (" stays" in text) == (split in partitions(now.tree())), (seed, text)
            if " stays" not in text:
                named = re.findall("|".join(SLIDERS), re.sub(r":.*?\.( |$)", " ", text))
                blamed.add(named[0])
                for back in [named, *combinations(named, len(named) - 1)]:
                    rest = {name: value for name, value in moved.items() if name not in back}
                    returns = split in partitions(Model(example, **rest).tree())
                    assert returns == (back is named), (seed, text)
    assert blamed == set(SLIDERS)


def test_with_no_setting_moved_every_split_stays_even_one_with_an_empty_side():
    model = Model(random_example(1167))  # blanks, and values that are neighbours in float32
    assert {"stays" in fate for fate in fates(model.tree(), model)} == {True}


@pytest.mark.parametrize(("weight", "removed"), [(3, 2), (6, 3)])
def test_a_cut_that_min_child_weight_forbids_is_not_blamed_on_lambda(weight, removed):
    figure = xt.regularise()
    figure.set(reg_lambda=3, min_child_weight=weight)
    assert re.findall(r"removed by (\w+)", soup(figure).text) == ["min_child_weight"] * removed


def test_the_walkthrough_and_the_lab_say_that_max_depth_stopped_a_leaf():
    table = pd.DataFrame({"x": [10, 20, 25, 35], "y": [-10, 7, 8, -7]})
    example = xt.Example(table, "y", reg_lambda=0, max_depth=2)
    both = "Each leaf holds rows of one label only, or is stopped by max_depth."
    assert both in soup(xt.walkthrough(example=example)).text
    assert "max_depth allows no more" in soup(xt.lab(example=example)).text


@pytest.mark.parametrize("make", [xt.lab, xt.walkthrough])
@pytest.mark.parametrize("column", ["x", "y"])
def test_values_that_float32_cannot_tell_apart_are_not_called_alike(make, column):
    table = pd.DataFrame({"x": [1, 1, 2, 2], "y": [0, 0, 9, 9]})
    table[column] = [20240103, 20240103, 20240105, 20240105]
    text = soup(make(example=xt.Example(table, "y"))).text
    assert "XGBoost's float32" in text and "tells apart" not in text
