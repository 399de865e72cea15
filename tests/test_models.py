"""Every kind of tree model, against get_score and pred_leaf."""

import json
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import xgboost as xgb
from helpers import assert_scores_match, working
from models.make import rows as old_rows

import xgbteach as xt
from xgbteach.models.replay import Replayer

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
KINDS = ["array", "blanks", "sparse", "frame", "weighted"]
OLD = Path(__file__).with_name("models")


def make(objective, kind="array", seed=0, rounds=4, **params):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(200, 5)).round(1)
    signal = X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(size=200)
    y = {"reg": signal, "bin": signal > 0}.get(objective[:3], np.digitize(signal, [-1, 1]))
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
    weight = rng.uniform(0.2, 3, 200) if kind == "weighted" and not ranking else None
    qid = np.arange(200) // 20 if ranking else None
    data = xgb.DMatrix(X, y, weight=weight, qid=qid, enable_categorical=True)
    params = {"objective": objective, "max_depth": 4, "nthread": 1} | params
    params |= {"num_class": 3} if objective.startswith("multi") else {}
    return xgb.train(params, data, rounds), data, X, y, weight


@pytest.mark.parametrize(("objective", "setting"), list(product(OBJECTIVES, SETTINGS)))
def test_grid(objective, setting):
    for seed, kind in enumerate(KINDS):
        booster, data, X, y, weight = make(objective, kind, seed, **SETTINGS[setting])
        assert_scores_match(booster)
        nodes = xt.replay(booster, X, y, sample_weight=weight)
        rows = nodes.set_index(["tree", "node"]).rows
        for tree, leaves in enumerate(booster.predict(data, pred_leaf=True).T):
            ids, counts = np.unique(leaves.astype(int), return_counts=True)
            assert rows[tree][ids].tolist() == counts.tolist()
            assert rows[tree, 0] == 200
        rebuilds = objective != "rank:ndcg" and setting not in ("dart", "subsample")
        assert nodes.agrees.all() == rebuilds, kind
        if rebuilds:
            both = xt.splits(booster).merge(nodes, on=["tree", "node"])
            np.testing.assert_allclose(both.gain_x, both.gain_y, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("objective", OBJECTIVES[:3])
@pytest.mark.parametrize("kind", KINDS[:4])
def test_one_far_round_rebuilds_in_any_order(objective, kind):
    booster, _, X, y, _ = make(objective, kind, rounds=70)
    replayer = Replayer(booster, X, y)
    for first in (69, 3, 41, 0):
        assert replayer.rounds(first, first + 1).agrees.all()


@pytest.mark.parametrize("setting", ["hist", "parallel", "dart"])
def test_a_long_model_is_read_in_pieces(setting):
    booster, _, X, y, _ = make("multi:softprob", "frame", rounds=130, eta=0.02, **SETTINGS[setting])
    assert_scores_match(booster)
    table = xt.splits(booster)
    assert table["round"].max() == 129 and 60 in set(table.categories.explode())
    assert xt.replay(booster, X, y).agrees.all() == (setting != "dart")


@pytest.mark.parametrize("scale", [1e-2, 1, 1e7])
def test_agreement_is_as_strict_at_any_scale(scale):
    _, _, X, y, _ = make("reg:squarederror")
    y = scale * (y + 100)
    booster = xgb.train({}, xgb.DMatrix(X, y), 20)
    assert xt.replay(booster, X, y).agrees.all()
    assert xt.replay(booster, X, y, reg_lambda=1.1).agrees.mean() < 0.05


def test_estimator_with_a_sentinel_a_base_margin_and_two_targets():
    _, _, X, y, _ = make("reg:squarederror", "blanks")
    X, y = np.nan_to_num(X, nan=-999), np.c_[y, -(y**2)]
    margin = np.random.default_rng(0).normal(size=y.shape)
    model = xgb.XGBRegressor(n_estimators=3, missing=-999).fit(X, y, base_margin=margin)
    assert xt.replay(model, X, y, base_margin=margin).agrees.all()
    assert not xt.replay(model, X, y).agrees.all()


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"subsample": 0.5}, "subsample gave"),
        ({"max_delta_step": 0.1}, "max_delta_step"),
        ({"objective": "reg:absoluteerror"}, "reg:absoluteerror"),
    ],
)
def test_what_cannot_be_rebuilt_is_named_and_not_derived(params, cause):
    booster, _, X, y, _ = make(**{"objective": "reg:squarederror"} | params)
    text = working(xt.explore(booster, X, y), "n0")
    assert cause in text and "200 rows" in text and "gain =" not in text


@pytest.mark.parametrize("suffix", [".json", ".ubj"])
def test_a_file_forgets_its_parameters(tmp_path, suffix):
    booster, _, X, y, _ = make("binary:logistic", "frame", reg_lambda=4, eta=0.1)
    booster.save_model(path := tmp_path / f"modèle 1{suffix}")
    pd.testing.assert_frame_equal(xt.splits(str(path)), xt.splits(booster))
    assert "reg_lambda" in working(xt.explore(path, X, y), "")
    assert "learning_rate" in working(xt.explore(path, X, y, reg_lambda=4), "")
    assert xt.replay(path, X, y, reg_lambda=4, learning_rate=0.1, max_depth=4).agrees.all()


def test_other_rows_are_counted_but_not_derived():
    booster, _, X, y, _ = make("reg:squarederror")
    text = working(xt.explore(booster, X[:50], y[:50]), "n0")
    assert "50 rows and cover 200" in text and "other rows" in text and "gain =" not in text


@pytest.mark.parametrize(
    "line", (OLD / "scores.txt").read_text().splitlines(), ids=lambda s: s[:14]
)
def test_files_from_old_versions(line):
    name, scores = line.split(" ", 1)
    table = xt.importance(OLD / name)
    for metric, stored in json.loads(scores).items():
        assert table[metric][table.weight > 0].to_dict() == pytest.approx(stored, rel=1e-5)
    assert len(xt.splits(OLD / name)) == table.weight.sum()
    if "categories" in name:
        assert xt.splits(OLD / name).categories[0] == ["code 2"]
    else:
        assert xt.replay(OLD / name, *old_rows()).agrees.all()  # softmax with the older hessian


def test_categories_go_by_label_whatever_their_order_or_alphabet():
    X, y = pd.DataFrame({"colour": pd.Categorical(["red", "green", "blue"] * 2)}), [9, 0, 0] * 2
    model = xgb.XGBRegressor(n_estimators=1, enable_categorical=True).fit(X, y)
    for colour in (X.colour.cat.reorder_categories(["red", "blue", "green"]), X.colour.astype(str)):
        assert xt.replay(model, X.assign(colour=colour), y).agrees.all()
    with pytest.raises(ValueError, match="never saw 'pink'"):
        xt.replay(model, X.assign(colour="pink"), y)
    X = pd.DataFrame({"colour": pd.Categorical(["红色", "vert", "blé"] * 2)})
    assert "colour is 红色" in working(xt.explore(model.fit(X, y), X, y), "n0")
