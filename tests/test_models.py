"""Every kind of tree model, against get_score and pred_leaf."""

import json
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xgboost as xgb
from helpers import T_LABELS, T, assert_scores_match, train_t
from models.make import rows as old_rows
from models.trained import KINDS, forgotten, make

import xgbteach as xt
from xgbteach.models import ubjson
from xgbteach.models.forest import Forest
from xgbteach.models.replay import rebuild
from xgbteach.models.routing import Routing, RowOptions
from xgbteach.models.steps import Steps

pytestmark = pytest.mark.filterwarnings("ignore:(?s).*(dart|not used)")
OBJECTIVES = ["reg:squarederror", "binary:logistic", "multi:softprob", "rank:ndcg"]
SETTINGS = {
    "hist": {},
    "approx": {"tree_method": "approx"},
    "pruned": {"tree_method": "exact", "gamma": 1.5},
    "regularised": {"reg_alpha": 0.7, "reg_lambda": 3, "learning_rate": 0.6},
    "parallel": {"num_parallel_tree": 3, "colsample_bytree": 0.5},
    "lossguide": {"grow_policy": "lossguide", "max_leaves": 9, "max_depth": 0},
    "scaled": {"scale_pos_weight": 3},
    "dart": {"booster": "dart", "rate_drop": 0.5, "one_drop": 1},
    "subsample": {"subsample": 0.6},
}
OLD = Path(__file__).with_name("models")


@pytest.mark.parametrize(("objective", "setting"), list(product(OBJECTIVES, SETTINGS)))
def test_grid(objective, setting):
    for seed, kind in enumerate(KINDS):
        made = make(objective, kind, seed, **SETTINGS[setting])
        assert_scores_match(made.booster)
        nodes = xt.replay(made.booster, made.X, made.y, sample_weight=made.weight)
        rows = nodes.set_index(["tree", "node"]).rows
        for tree, leaves in enumerate(made.booster.predict(made.data, pred_leaf=True).T):
            ids, counts = np.unique(leaves.astype(int), return_counts=True)
            assert rows[tree][ids].tolist() == counts.tolist()
            assert rows[tree, 0] == 200
        rebuilds = objective != "rank:ndcg" and setting not in ("dart", "subsample")
        assert nodes.agrees.all() == rebuilds, kind
        if rebuilds:
            both = xt.splits(made.booster).merge(nodes, on=["tree", "node"])
            np.testing.assert_allclose(both.gain_x, both.gain_y, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("setting", ["hist", "dart", "parallel"])
def test_ubjson_says_what_json_says(setting):
    def same(ours, theirs):
        if isinstance(theirs, dict):
            return ours.keys() == theirs.keys() and all(same(ours[k], theirs[k]) for k in theirs)
        if isinstance(theirs, list):
            return len(ours) == len(theirs) and all(map(same, ours, theirs))
        if isinstance(theirs, float):
            return np.isclose(ours, theirs, rtol=1e-6, equal_nan=True)
        return ours == theirs

    booster = make("multi:softprob", "frame", rounds=2, **SETTINGS[setting]).booster
    booster.set_attr(note="日本語 {[$#")
    assert same(ubjson.parse(booster.save_raw("ubj")), json.loads(booster.save_raw("json")))


@pytest.mark.parametrize("objective", OBJECTIVES[:3])
@pytest.mark.parametrize("kind", KINDS[:4])
def test_one_far_round_rebuilds_in_any_order(objective, kind):
    made = make(objective, kind, rounds=70)
    routing = Routing(Steps(Forest(made.booster), {}), made.X, made.y, RowOptions())
    for first in (69, 3, 41, 0):
        assert rebuild(routing, first, first + 1).agrees.all()


def test_many_rows_are_routed_in_blocks(monkeypatch):
    made = make("multi:softprob", "frame", rounds=7, num_parallel_tree=2)
    at_once = xt.replay(made.booster, made.X, made.y)
    monkeypatch.setattr("xgbteach.models.routing.BLOCK", 200 * 6 * 3)
    pd.testing.assert_frame_equal(xt.replay(made.booster, made.X, made.y), at_once)


@pytest.mark.parametrize("scale", [1e-2, 1, 1e7])
def test_agreement_is_as_strict_at_any_scale(scale):
    made = make("reg:squarederror")
    X, y = made.X, scale * (made.y + 100)
    booster = xgb.train({}, xgb.DMatrix(X, y), 20)
    assert xt.replay(booster, X, y).agrees.all()
    assert xt.replay(booster, X, y, reg_lambda=1.1).agrees.mean() < 0.05


def test_estimator_with_a_sentinel_a_base_margin_and_two_targets():
    made = make("reg:squarederror", "blanks")
    X, y = np.nan_to_num(made.X, nan=-999), np.c_[made.y, -(made.y**2)]
    margin = np.random.default_rng(0).normal(size=y.shape)
    model = xgb.XGBRegressor(n_estimators=3, missing=-999).fit(X, y, base_margin=margin)
    assert xt.replay(model, X, y, base_margin=margin).agrees.all()
    assert not xt.replay(model, X, y).agrees.all()


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".json", ".ubj"])
def test_a_file_replays_without_its_parameters(tmp_path, suffix):
    made = make("binary:logistic", "frame", reg_lambda=4, reg_alpha=0.3, eta=0.1)
    made.booster.save_model(path := tmp_path / f"modèle 1{suffix}")
    pd.testing.assert_frame_equal(xt.splits(str(path)), xt.splits(made.booster))
    assert xt.replay(path, made.X, made.y).agrees.all()


def test_given_parameters_come_before_solved_ones():
    made = make("binary:logistic", reg_lambda=4, eta=0.1)
    booster = forgotten(made.booster)
    assert xt.replay(booster, made.X, made.y, reg_lambda=4, max_depth=4).agrees.all()
    wrong_rate = xt.replay(booster, made.X, made.y, learning_rate=0.2)
    assert wrong_rate.agrees.tolist() == wrong_rate.leaf.isna().tolist()


@pytest.mark.parametrize(
    "line", (OLD / "scores.txt").read_text().splitlines(), ids=lambda s: s[:14]
)
def test_files_from_old_versions(line):
    name, scores = line.split(" ", 1)
    booster = xgb.Booster(model_file=OLD / name)
    table = xt.importance(booster)
    for metric, stored in json.loads(scores).items():
        assert table[metric][table.weight > 0].to_dict() == pytest.approx(stored, rel=1e-5)
    forest = Forest(booster)
    assert Steps(forest, {}).fits(forest.splits).sum() == table.weight.sum()
    if "categories" in name:
        assert xt.splits(booster).categories[0] == ["code 2"]
    elif "tuned" not in name:
        assert xt.replay(booster, *old_rows()).agrees.all()  # softmax with the older hessian
        np.testing.assert_allclose(xt.held_out_gain(booster, *old_rows()), table.total_gain, 1e-4)


def test_the_old_name_of_squared_error():
    with pytest.warns(UserWarning, match="reg:linear"):
        booster = train_t(rounds=3, objective="reg:linear", eta=0.5, max_depth=1)
    assert xt.replay(booster, T, T_LABELS).agrees.all()
    (figure := xt.explore(booster, T, T_LABELS)).set(feature=0)
    assert "✓ XGBoost stored 200" in figure.html
    assert "gain=50" in xt.to_graphviz(booster, 1).source
    assert "reg:linear" in booster.save_config()  # the user's model is left as it was


@pytest.mark.parametrize("convert", [pa.Table.from_pandas, pl.from_pandas])
def test_tables_of_other_libraries_are_matched_by_name(convert):
    made = make("reg:squarederror", "frame")
    X = made.X.assign(many=made.X.many.astype(int)).iloc[:, ::-1]
    assert xt.replay(made.booster, convert(X), made.y).agrees.all()


def test_columns_with_several_levels():
    X = T.set_axis(pd.MultiIndex.from_tuples([("a", "x"), ("b", 1), ("c", "")]), axis=1)
    assert xt.replay(train_t(X), X.iloc[:, ::-1], T_LABELS).agrees.all()


def fit_categories(values, y):
    X = pd.DataFrame({"kind": pd.Categorical(values)})
    return xgb.XGBRegressor(n_estimators=1, enable_categorical=True).fit(X, y), X


def test_categories_go_by_label_whatever_their_order_or_alphabet():
    y = [9, 0, 0] * 2
    model, X = fit_categories(["red", "green", "blue"] * 2, y)
    for kind in (X.kind.cat.reorder_categories(["red", "blue", "green"]), X.kind.astype(str)):
        assert xt.replay(model, X.assign(kind=kind), y).agrees.all()
    with pytest.raises(ValueError, match="never saw 'pink'"):
        xt.replay(model, X.assign(kind="pink"), y)
    model, X = fit_categories(["红色", "vert", "blé"] * 2, y)
    (figure := xt.explore(model, X, y)).set(feature=0)
    assert "is 红色" in figure.html


@pytest.mark.parametrize("values", [[1, 2, 3], [0, 1, 2], [10, 20, 30], ["x", "y", "z"]])
def test_an_array_may_hold_categories_or_their_codes(values):
    y = [9, 0, 0] * 2
    model, X = fit_categories(values * 2, y)
    for array in (X.to_numpy(), X.kind.cat.codes.to_numpy()[:, None]):
        assert xt.replay(model, array, y).agrees.all()


def test_an_array_that_could_hold_either_is_refused():
    model, _ = fit_categories([1, 2, 3] * 2, [9, 0, 0] * 2)
    with pytest.raises(ValueError, match="categories or their codes"):
        xt.replay(model, np.array([[1], [2]]), [9, 0])


def test_a_model_without_labels_takes_codes_or_a_category_column():
    codes, y = np.array([[0], [2], [5]] * 2), [9, 0, 0] * 2
    booster = xgb.train({}, xgb.DMatrix(codes, y, feature_types=["c"], enable_categorical=True), 1)
    assert xt.replay(booster, pd.DataFrame(codes), y).agrees.all()
    with pytest.raises(ValueError, match="category dtype"):
        xt.replay(booster, pd.DataFrame(codes).astype(str), y)


def test_what_xgboost_ignores_or_clamps():
    made = make("multi:softprob", scale_pos_weight=3)
    assert xt.replay(made.booster, made.X, made.y, scale_pos_weight=3).agrees.all()
    # XGBoost 3.2 sets a root to 0 if its cover is under min_child_weight.
    params = {"objective": "binary:logistic", "min_child_weight": 0}
    never = xgb.train(params, xgb.DMatrix(made.X, np.zeros(200)), 2)
    assert xt.replay(never, made.X, np.zeros(200)).agrees.all()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Only there is the reader's memory limited.")
def test_a_file_loads_under_a_lower_memory_limit(tmp_path):
    train_t().save_model(tmp_path / "m.json")
    code = "import xgbteach as xt; xt.importance('m.json')"
    limited = ["sh", "-c", 'ulimit -d 2000000 && exec "$@"', "sh", sys.executable, "-c", code]
    subprocess.run(limited, cwd=tmp_path, check=True)
