"""The ten-row example, and properties of its relatives."""

import numpy as np
import pytest
import xgboost as xgb
from helpers import assert_scores_match
from hypothesis import example, given, settings
from hypothesis import strategies as st

import xgbteach as xt
from xgbteach.core.search import cuts
from xgbteach.core.toy import ten_rows
from xgbteach.core.trace import Model

seeds = st.integers(0, 10_000)


def test_rows_are_the_tutorials_and_leave_the_global_generator_alone():
    np.random.seed(5)
    X, y = xt.toy_data()
    assert np.random.rand() == np.random.RandomState(5).rand()
    assert X[0] == pytest.approx([1.76405235, 0.40015721])
    assert y.tolist() == [0, 1, 1, 0, 1, 1, 1, 1, 1, 1]
    assert xt.toy_data(rows=7, features=4)[0].shape == (7, 4)


def test_tree_and_metrics():
    booster = xt.train_toy()
    splits, nodes = xt.splits(booster), xt.replay(booster, *xt.toy_data())
    assert splits.feature.tolist() == ["f0", "f1", "f1"]
    tree = [
        [0, 0.855563045, 10, 0.265151],
        [2, -0.178257734, 5, 0.354167],
        [4, 1.32052517, 3, 0.395833],
    ]
    np.testing.assert_allclose(
        splits[["node", "threshold", "cover", "gain"]], tree, rtol=0, atol=1e-6
    )
    assert nodes.leaf.dropna().to_dict() == pytest.approx({1: 0.125, 3: 0.1, 5: -0.1, 6: 0.075})
    metrics = [[1, 0.265151, 10, 0.265151, 10], [2, 0.375, 4, 0.75, 8]]
    np.testing.assert_allclose(xt.importance(booster), metrics, rtol=0, atol=1e-6)


@given(
    seeds, seeds, st.integers(1, 6), st.integers(1, 8), st.booleans(), st.sampled_from([0, 1, 3])
)
@example(168, 168, 3, 1, False, 1)
def test_splits_and_replay_agree_with_xgboost(data_seed, label_seed, depth, rounds, logistic, lam):
    objective = "binary:logistic" if logistic else "reg:squarederror"
    params = {"objective": objective, "reg_lambda": lam, "min_child_weight": 0.1}
    booster = xt.train_toy(depth, data_seed, label_seed, num_boost_round=rounds, **params)
    assert_scores_match(booster)
    nodes = xt.replay(booster, *xt.toy_data(data_seed, label_seed))
    stored = booster.trees_to_dataframe().sort_values(["Tree", "Node"])
    assert nodes.agrees.all()
    np.testing.assert_allclose(nodes.H, stored.Cover, rtol=1e-5)
    np.testing.assert_allclose(nodes.gain.fillna(nodes.leaf), stored.Gain, atol=1e-5)


@settings(max_examples=100)
@given(seeds, seeds, st.sampled_from([0, 0.5, 1, 2.5]), st.integers(1, 3))
def test_xgboosts_split_is_a_best_cut_of_the_hand_search(data_seed, label_seed, lam, weight):
    params = {"reg_lambda": lam, "min_child_weight": weight}
    model = Model(ten_rows(data_seed, label_seed), max_depth=6, **params)
    assert model.booster.get_dump() == xt.train_toy(6, data_seed, label_seed, **params).get_dump()
    tree = model.tree()
    for node in tree.root.walk():
        allowed = [cut for cut in cuts(tree, tree.members[node.id]) if cut.allowed(tree.settings)]
        best = max((cut.gain for cut in allowed), default=0)
        if node.children:
            made = node.feature, tree.members[node.children[0].id].tolist()
            assert made in [(c.feature, c.left_rows) for c in allowed if c.gain > best - 1e-6]
        elif node.depth < 6:
            assert best < 2e-6


def test_pruning_leaves_no_dead_nodes():
    X, y = np.array([[10], [20], [25], [35]]), [-10, 7, 8, -7]
    params = {"lambda": 0, "base_score": 0.5, "max_depth": 2, "tree_method": "exact"}

    def trained(**more):
        return xgb.train(params | more, xgb.DMatrix(X, y), 1)

    assert xt.splits(trained(gamma=130)).gain.tolist() == pytest.approx([120.33, 140.17], abs=0.01)
    assert xt.splits(trained(gamma=130, tree_method="hist")).empty
    assert xt.replay(trained(gamma=150), X, y).rows.tolist() == [4]
