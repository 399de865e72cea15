"""The small inputs behind the answers in docs/metrics.md."""

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from helpers import T_LABELS, T, train_t
from sklearn.datasets import load_diabetes

import xgbteach as xt


def test_plot_is_weight_and_the_attribute_is_rescaled_gain():
    model = xgb.XGBRegressor(n_estimators=1, max_depth=3, learning_rate=1, reg_lambda=0)
    table = xt.importance(model.fit(T, T_LABELS))
    assert table.weight.tolist() == [1, 6, 0]
    assert [bar.get_width() for bar in xgb.plot_importance(model).patches] == [1, 6]
    for shares in (model.feature_importances_, table.gain / table.gain.sum()):
        assert list(shares) == pytest.approx([0.99174, 0.00826, 0], abs=1e-5)


def test_a_leaf_is_a_step_in_the_margin():
    booster = xgb.train({"objective": "binary:logistic"}, xgb.DMatrix(T, T.a), 1)
    assert xt.replay(booster, T, T.a).leaf.dropna().tolist() == pytest.approx([-0.3, 0.3])
    assert booster.inplace_predict(T)[[0, -1]] == pytest.approx([0.4256, 0.5744], abs=1e-4)


def test_names():
    assert xt.importance(train_t(T.to_numpy())).index.tolist() == ["f0", "f1", "f2"]
    for name in ("age[y]", "a<5"):
        with pytest.raises(ValueError, match="may not contain"):
            train_t(T.rename(columns={"a": name}))


def test_ties_go_to_the_earlier_column():
    X = T.assign(twin=T.a)
    assert xt.importance(train_t(X)).total_gain[["a", "twin"]].tolist() == [200, 0]
    assert xt.importance(train_t(X.iloc[:, ::-1])).total_gain[["a", "twin"]].tolist() == [0, 200]


def test_float64_miscounts_rows():
    X, y = load_diabetes(return_X_y=True)
    booster = xgb.train({}, xgb.DMatrix(X, y), 1)
    nodes = xt.replay(booster, X, y)
    assert (nodes.rows == nodes.H).all() and nodes.agrees.all()
    columns = [(X[:, int(s.feature[1:])], s.threshold) for s in xt.splits(booster).itertuples()]
    assert any((x < t).sum() != (x.astype("f4") < np.float32(t)).sum() for x, t in columns)


def test_cover_sums_hessians():
    logistic = train_t(y=T.a, objective="binary:logistic")
    roots = [xt.splits(m).cover[0] for m in (train_t(), logistic, train_t(weight=[2] * 8))]
    assert roots == [8, 2, 16]


def test_unused_features_are_left_out():
    assert list(train_t().get_score()) == ["a", "b"]
    assert xt.importance(train_t()).loc["c"].tolist() == [0] * 5


def test_scores_span_all_trees():
    booster = train_t(rounds=3, max_depth=1)
    assert xt.importance(booster).weight.idxmax() == "b"
    assert xt.splits(booster).query("tree == 0").feature.tolist() == ["a"]


def test_trees_after_early_stopping_count():
    X, y = xt.toy_data(rows=200)
    model = xgb.XGBRegressor(early_stopping_rounds=4)
    model.fit(X[:100], y[:100], eval_set=[(X[100:], y[100:])], verbose=False)
    table, best = xt.splits(model), model.best_iteration
    assert table["round"].max() == best + 4 and xt.importance(model).weight.sum() == len(table)
    assert (model.predict(X) == model.get_booster()[: best + 1].inplace_predict(X)).all()
    assert "4 of them after the best round" in xt.explore(model).html


def test_gain_has_no_half_and_no_gamma():
    assert xt.splits(train_t(gamma=199)).gain.tolist() == [200]
    assert xt.splits(train_t(gamma=201)).empty


def test_gain_assumes_a_full_step():
    booster = train_t(eta=0.3)
    fall = ((T_LABELS - 6.5) ** 2).sum() - ((T_LABELS - booster.inplace_predict(T)) ** 2).sum()
    assert (xt.splits(booster).gain.sum(), fall) == pytest.approx((210, 107.1), abs=1e-3)


def test_blanks_go_one_learned_way():
    x, y = np.array([[1, 2, 3, 4, np.nan, np.nan]]).T, [0, 0, 9, 9, 9, 9]
    booster = train_t(x, y, max_depth=1)
    assert xt.replay(booster, x, y).rows.tolist() == [6, 2, 4]
    assert not xt.splits(booster).blanks_left[0]
    assert "no, blank" in [text.get_text() for text in xt.plot_tree(booster).texts]


def test_code_2_is_red():
    X = pd.DataFrame({"colour": pd.Categorical(["red", "green", "blue"] * 2)})
    model = xgb.XGBRegressor(n_estimators=2, enable_categorical=True).fit(X, [9, 0, 0] * 2)
    assert "colour:{2}" in xt.to_graphviz(model).source
    assert xt.splits(model).categories[0] == ["red"]
    assert any("colour is red" in text.get_text() for text in xt.plot_tree(model, 1).texts)


def test_the_words_of_other_texts():
    x, y = np.array([[10], [20], [25], [35]]), np.array([-10, 7, 8, -7])
    booster = train_t(x, y, base_score=0.5, max_depth=1)
    nodes, residuals = xt.replay(booster, x, y), y - 0.5
    assert residuals[0] == -nodes.G[1] == nodes.leaf[1] == -10.5
    similarity = [part.sum() ** 2 / len(part) for part in (residuals[:1], residuals[1:], residuals)]
    assert nodes.gain[0] == pytest.approx(np.dot(similarity, [1, 1, -1]))
    assert round(nodes.gain[0], 2) == 120.33


def test_lightgbm_counts_splits_and_its_gain_is_a_total():
    lightgbm = pytest.importorskip("lightgbm", reason="It is no dependency of ours.")
    params = {"min_data_in_leaf": 1, "min_data_in_bin": 1, "verbose": -1}
    model = lightgbm.train(params, lightgbm.Dataset(T, T_LABELS), 1)
    assert model.feature_importance().tolist() == [1, 6, 0]
    assert model.feature_importance("gain").tolist() == pytest.approx([200, 10, 0])


def test_a_leafs_gain_in_the_dataframe_is_its_value():
    table = train_t().trees_to_dataframe()
    assert table.Gain[table.Feature == "Leaf"].min() == -6.5


def test_each_slice_adds_the_start_again():
    booster = train_t(rounds=3, max_depth=1)
    slices = [booster[tree].inplace_predict(T)[0] for tree in range(3)]
    assert sum(slices) == 13 and booster.inplace_predict(T)[0] == 13 - 2 * 6.5


def test_hist_stops_at_a_weak_split_where_exact_looks_below_it():
    x, y = np.array([[10], [20], [25], [35]]), [-10, 7, 8, -7]
    params = {"base_score": 0.5, "max_depth": 2, "gamma": 130}
    assert [len(xt.splits(train_t(x, y, tree_method=m, **params))) for m in ("exact", "hist")] == [
        2,
        0,
    ]
