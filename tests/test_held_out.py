"""held_out_gain, against total_gain on the training rows and against sums done by hand."""

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from helpers import T_LABELS, T, train_t
from hypothesis import given
from hypothesis import strategies as st
from models.trained import KINDS, forgotten, make

import xgbteach as xt
from xgbteach.models.forest import VERSION
from xgbteach.models.held_out import trace_held_out

pytestmark = pytest.mark.filterwarnings("ignore:(?s).*(dart|not used)")
NEW = pd.DataFrame({"a": [0, 0, 1, 1], "b": 0, "c": 5})


def test_one_split_by_hand():
    booster = train_t(max_depth=1)
    found = xt.held_out_gain(booster, NEW, [2, 4, 9, 11])
    assert found.to_dict() == {"a": 140, "b": 0, "c": 0}
    assert xt.held_out_gain(booster, NEW, [11, 9, 4, 2]).a == -140
    held = trace_held_out(booster, NEW, [2, 4, 9, 11])
    table = held.table()
    assert held.k == 2
    assert (table.G.tolist(), table.w.tolist()) == ([0, 7, -7], [0, -5, 5])
    assert (table.rows.tolist(), table.held_out_gain[0]) == ([4, 2, 2], 140)


@given(
    objective=st.sampled_from(["reg:squarederror", "binary:logistic", "multi:softprob"]),
    kind=st.sampled_from(KINDS),
    seed=st.integers(0, 999),
    saved=st.booleans(),
    params=st.fixed_dictionaries(
        {"eta": st.floats(0.01, 1), "reg_lambda": st.floats(0.1, 20)},
        optional={
            "tree_method": st.sampled_from(["exact", "approx"]),
            "num_parallel_tree": st.just(2),
            "colsample_bytree": st.just(0.6),
            "scale_pos_weight": st.just(3),
            "base_score": st.just(0.3),
        },
    ),
)
def test_it_is_total_gain_on_the_training_rows(objective, kind, seed, saved, params):
    made = make(objective, kind, seed, **params)
    booster = forgotten(made.booster) if saved else made.booster
    found = xt.held_out_gain(booster, made.X, made.y, sample_weight=made.weight)
    expected = xt.importance(booster).total_gain
    pd.testing.assert_series_equal(found, expected, check_names=False, rtol=1e-3, atol=1e-3)


def test_it_finds_the_signal_that_total_gain_misses():
    rng = np.random.default_rng(0)
    signal = rng.integers(0, 2, 1000)
    noise = rng.normal(size=1000), rng.integers(0, 4, 1000), rng.integers(0, 2, 1000)
    X, y = np.column_stack([signal, *noise]), rng.random(1000) < np.where(signal, 0.7, 0.3)
    booster = xgb.train({"objective": "binary:logistic"}, xgb.DMatrix(X[:500], y[:500]), 100)
    found = xt.held_out_gain(booster, X[500:], y[500:])
    gains = xt.importance(booster).total_gain
    assert (found.idxmax(), gains.idxmax()) == ("f0", "f1") and found.f1 < 0
    if VERSION == (3, 5):  # each version cuts the continuous column into other bins
        assert [found.f0, found.f1] == pytest.approx([126.5, -253.2], abs=0.06)
        assert [gains.f0, gains.f1] == pytest.approx([285.6, 519.2], abs=0.06)


def test_a_sampled_model_gives_the_same_from_a_file():
    made = make("binary:logistic", rounds=20, subsample=0.6, eta=0.13, reg_lambda=4, reg_alpha=0.5)
    new = make("binary:logistic", seed=1)
    found = xt.held_out_gain(made.booster, new.X, new.y)
    assert found.idxmax() == "f0"
    pd.testing.assert_series_equal(xt.held_out_gain(forgotten(made.booster), new.X, new.y), found)


def test_models_without_splits_score_0():
    for booster in (train_t(gamma=999), train_t(rounds=0)):
        assert xt.held_out_gain(booster, T, T_LABELS).tolist() == [0, 0, 0]


def test_a_learning_rate_that_changed_is_right_or_refused():
    made = make("reg:squarederror")
    schedule = xgb.callback.LearningRateScheduler([0.5, 0.3, 0.1, 0.05])
    booster = xgb.train({}, made.data, 4, callbacks=[schedule])
    try:
        found = xt.held_out_gain(booster, made.X, made.y)
    except ValueError as error:
        assert "learning rate" in str(error)
    else:
        np.testing.assert_allclose(found, xt.importance(booster).total_gain, rtol=1e-4)


def test_an_unknown_g_is_refused():
    def logistic(margin, data):
        p = 1 / (1 + np.exp(-margin))
        return p - data.get_label(), p * (1 - p)

    made = make("binary:logistic")
    for booster, says in [
        (make("reg:absoluteerror").booster, "not for reg:absoluteerror"),
        (make("binary:logistic", booster="dart", one_drop=1).booster, "dart"),
        (xgb.train({}, made.data, 10, obj=logistic), "custom objective"),
    ]:
        with pytest.raises(ValueError, match=says):
            xt.held_out_gain(booster, made.X, made.y)


@pytest.mark.parametrize(
    ("objective", "label", "says"),
    [
        ("binary:logistic", 2, "between 0 and 1"),
        ("multi:softprob", 3, "from 0 to 2"),
        ("reg:squarederror", np.nan, "finite"),
    ],
)
def test_labels_that_the_model_cannot_have_had(objective, label, says):
    made = make(objective)
    with pytest.raises(ValueError, match=says):
        xt.held_out_gain(made.booster, made.X, np.full(200, label))
