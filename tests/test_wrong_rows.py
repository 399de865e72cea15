"""Rows that are not like the training rows give no number, and honest ones always do."""

import numpy as np
import pytest
import xgboost as xgb
from models.customers import customers
from models.trained import forgotten, make
from scipy.sparse import csr_matrix
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import TargetEncoder
from sklearn.utils.class_weight import compute_sample_weight

import xgbteach as xt

OBJECTIVES = ["reg:squarederror", "binary:logistic", "multi:softprob"]


def refused(says, booster, X, y):
    for call in (
        lambda **more: xt.held_out_gain(booster, X, y, **more),
        lambda **more: xt.explore(booster, held_out=(X, y), **more),
    ):
        with pytest.raises(ValueError, match=says):
            call()
        call(check=False)


def trained(objective, X, y, **told):
    params = {"objective": objective, "max_depth": 4}
    params |= {"num_class": 3} if "multi" in objective else {}
    return xgb.train(params, xgb.DMatrix(X, y, **told), 6)


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_each_cause_is_named(objective):
    old, new = (make(objective, seed=seed, rounds=0, rows=900) for seed in (0, 1))
    X, y = old.X, old.y
    refused("column order", trained(objective, X, y), new.X[:, ::-1], new.y)

    old_X, new_X = (np.where(rows > 1, -999, rows) for rows in (X, new.X))
    booster = trained(objective, old_X, y, missing=-999)
    refused("missing=-999", booster, new_X, new.y)
    assert xt.held_out_gain(booster, new_X, new.y, missing=-999).idxmax() == "f0"

    old_X, new_X = (np.where(abs(rows) < 0.6, 0, rows) for rows in (X, new.X))
    refused("sparse.*missing=0", trained(objective, csr_matrix(old_X), y), new_X, new.y)
    refused("zeros of sparse", trained(objective, old_X, y), csr_matrix(new_X), new.y)

    booster = trained(objective, X, y, weight=np.where(y > 0, 5, 1))
    refused("sample_weight", booster, new.X, new.y)
    xt.held_out_gain(booster, new.X, new.y, sample_weight=np.where(new.y > 0, 5, 1))

    margin = np.tile([2, 0, -2] if "multi" in objective else 2, (900, 1))
    refused("base_margin", trained(objective, X, y, base_margin=margin), new.X, new.y)


def test_weights_show_in_the_covers_however_few_the_rows():
    (X, y), (new_X, new_y) = ((X[["noise", "tenure"]], y) for X, y in map(customers, (0, 1)))
    weight = compute_sample_weight("balanced", y)
    model = xgb.XGBClassifier(n_estimators=20).fit(X, y, sample_weight=weight)
    refused("trained with weights", forgotten(model.get_booster()), new_X[:5], new_y[:5])


def test_the_model_inside_a_pipeline_refuses_the_raw_rows():
    made = make("reg:squarederror", rounds=0, rows=600)
    reorder = make_column_transformer(("passthrough", [4, 3, 2, 1, 0]))
    model = make_pipeline(reorder, xgb.XGBRegressor(n_estimators=5)).fit(made.X, made.y)
    assert xt.importance(model, made.X).total_gain.idxmax() == "x0"
    with pytest.raises(ValueError, match=r"The rows X.*column order"):
        xt.explore(model[-1], made.X, made.y)


def test_a_target_encoder_does_not_make_honest_rows_unlike():
    X, y = customers(rows=900)
    for seed in range(6):
        rows = X.sample(600, random_state=seed)
        columns = make_column_transformer((TargetEncoder(), ["region", "region_size"]))
        model = make_pipeline(columns, xgb.XGBClassifier(n_estimators=6)).fit(rows, y[rows.index])
        new = X.drop(rows.index), y.drop(rows.index)
        figure = xt.explore(model, rows, y[rows.index], held_out=new)
        assert "The lead holds" in figure.html and "not the training rows" not in figure.html


def test_honest_splits_pass():
    for seed in range(60):
        rng = np.random.default_rng(seed)
        objective, kind = OBJECTIVES[seed % 3], rng.choice(["blanks", "sparse", "weighted"])
        params = {"subsample": rng.choice([0.6, 1]), "max_depth": rng.choice([1, 4, 8])}
        old = make(objective, kind, seed, rows=rng.choice([30, 300]), **params)
        new = make(objective, kind, seed + 100, rounds=0, rows=rng.choice([30, 1500]))
        xt.held_out_gain(old.booster, new.X, new.y, sample_weight=new.weight)
