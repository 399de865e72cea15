"""A raw table with words and blanks, and seeded Pipelines over it."""

import numpy as np
import pandas as pd
import xgboost as xgb
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    MinMaxScaler,
    OneHotEncoder,
    OrdinalEncoder,
    RobustScaler,
    StandardScaler,
)

REGIONS = ["North", "South", "East", "West", "<Isles>", 'the "Fens"', "Moor", "Vale"]


def customers(seed=0, rows=400):
    """`region` matters most, but each of its levels matters less than `tenure`."""
    rng = np.random.default_rng(seed)
    region = rng.choice(8, rows, p=[0.2, 0.2, 0.18, 0.18, 0.1, 0.08, 0.03, 0.03])
    X = pd.DataFrame(
        {
            "noise": rng.normal(size=rows).round(2),
            "region": np.array(REGIONS, object)[region],
            "tenure": rng.integers(0, 72, rows),
            "region_size": rng.choice(["small", "medium", "large"], rows),
            "spend": np.where(rng.random(rows) < 0.15, np.nan, rng.gamma(2, 300, rows).round(2)),
            "calls": rng.poisson(1, rows),
        }
    )
    signal = 3 * (region % 2) + 2.2 * (X.tenure < 24) + X.spend.isna() + 0.3 * X.calls
    return X, (signal + rng.logistic(size=rows) / 2 > 3.2).astype(int)


def pipeline(seed=0):
    rng = np.random.default_rng(seed)

    def one_of(*options):
        return options[rng.integers(len(options))]

    imputer = one_of(SimpleImputer(), SimpleImputer(add_indicator=True), "passthrough")
    scaler = one_of(StandardScaler(), MinMaxScaler(), RobustScaler())
    one_hot = OneHotEncoder(drop=one_of(None, "first"), min_frequency=one_of(None, 0.06))
    columns = make_column_transformer(
        (make_pipeline(imputer, scaler), ["tenure", "spend", "noise"]),
        (one_hot, ["region"]),
        (one_of(OrdinalEncoder(), OneHotEncoder()), ["region_size"]),
        remainder="passthrough",
        sparse_threshold=seed % 2,
    )
    method = one_of("hist", "exact")
    return make_pipeline(
        columns, xgb.XGBClassifier(n_estimators=6, max_depth=4, tree_method=method)
    )
