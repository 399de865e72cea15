"""Run under an old XGBoost to add its model files, and the scores that it gave them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost as xgb

METRICS = ["weight", "gain", "cover", "total_gain", "total_cover"]


def rows():
    rng = np.random.RandomState(0)
    X = rng.randn(90, 3)
    return X, np.digitize(X[:, 0] + rng.randn(90), [-0.5, 0.5])


if __name__ == "__main__":
    X, y = rows()
    data, version = xgb.DMatrix(X, y), xgb.__version__
    softmax = {"objective": "multi:softprob", "num_class": 3, "max_depth": 2}
    models = {f"{version}-softmax.json": xgb.train(softmax, data, 2)}
    tuned = {"eta": 0.07, "lambda": 3.5, "alpha": 0.2, "subsample": 0.8, "tree_method": "hist"}
    models[f"{version}-tuned.json"] = xgb.train(tuned | {"max_depth": 3}, data, 3)
    if version.startswith("1.7"):
        models[f"{version}-dart.ubj"] = xgb.train({"booster": "dart", "max_depth": 2}, data, 2)
        xgb.train({"max_depth": 1}, data, 1).save_model(Path(__file__).with_name("binary.model"))
    if version.startswith("2"):
        colours = pd.DataFrame({"colour": pd.Categorical(["red", "green", "blue"] * 2)})
        data = xgb.DMatrix(colours, [9, 0, 0] * 2, enable_categorical=True)
        models[f"{version}-categories.json"] = xgb.train({}, data, 1)
    record = Path(__file__).with_name("scores.txt")
    for name, model in models.items():
        model.save_model(record.with_name(name))
        scores = {metric: model.get_score(importance_type=metric) for metric in METRICS}
        with record.open("a") as file:
            print(name, json.dumps(scores), file=file)
