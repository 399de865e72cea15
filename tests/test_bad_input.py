"""Bad input gets one clear sentence, and the process lives."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import xgboost as xgb
from helpers import T_LABELS, T, train_t
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import xgbteach as xt

READERS = [xt.importance, xt.splits, xt.explore, xt.to_graphviz, xt.plot_tree, xt.plot_importance]


@pytest.mark.filterwarnings("ignore:.*gblinear")
@pytest.mark.parametrize("reader", READERS)
def test_models_without_trees(reader):
    for unfitted in (xgb.XGBRegressor(), xgb.Booster()):
        with pytest.raises(ValueError, match="not fitted"):
            reader(unfitted)
    with pytest.raises(ValueError, match="gblinear"):
        reader(xgb.XGBRegressor(booster="gblinear").fit(T, T_LABELS))
    with pytest.raises(TypeError, match="not a DataFrame"):
        reader(T)
    with pytest.raises(FileNotFoundError, match="no model file"):
        reader("nowhere.json")


def test_multi_output_trees():
    booster = train_t(y=np.c_[T.a, T.b], multi_strategy="multi_output_tree")
    for reader in (xt.splits, xt.explore, xt.plot_tree):
        with pytest.raises(ValueError, match="Multi-output"):
            reader(booster)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (T.drop(columns="b"), T_LABELS, "lacks 'b'"),
        (T.assign(d=1), T_LABELS, "has 'd'"),
        (T[["a", "b", "c", "a"]], T_LABELS, "'a' twice"),
        (T.to_numpy()[:, :2], T_LABELS, "3 columns"),
        (T[:0], [], "3 columns"),
        (T.assign(a="x"), T_LABELS, "numbers in 'a'"),
        (T.assign(a=np.inf), T_LABELS, "finite"),
        (T, T_LABELS[:3], "8 rows"),
        (T, list("abababab"), "y must be the numbers"),
    ],
)
def test_rows_that_do_not_match(X, y, message):
    with pytest.raises(ValueError, match=message):
        xt.explore(train_t(), X, y)


def test_reordered_columns_are_matched_by_name():
    assert xt.replay(train_t(), T[["c", "b", "a"]], T_LABELS).agrees.all()


def test_wrong_arguments():
    for call, message in [
        (lambda: xt.replay(train_t(), T, T_LABELS, lamda=1), "'lamda' is not a parameter"),
        (lambda: xt.plot_tree(train_t(), 1), "no tree 1"),
        (lambda: xt.plot_importance(train_t(), "gains"), "metric must be"),
        (lambda: xt.explore(train_t(), y=T_LABELS), "pass X"),
        (lambda: xt.explore(train_t(), sample_weight=T_LABELS), "pass X"),
        (lambda: xt.explore(train_t(), held_out=(T, None)), "labels y"),
        (lambda: xt.explore(train_t(rounds=0)), "no trees"),
        (lambda: xt.explore(train_t()).set(metric="gains"), "metric is one of"),
        (lambda: xt.explore(train_t()).set(feature="a"), "column's number"),
        (lambda: xt.explore(train_t()).set(tree=0, node=99), "no node 99"),
        (lambda: xt.explore(train_t()).set(classes="class 2"), "classes is one of all"),
        (lambda: xt.explore(train_t()).set(rank=-9), "1 split from 0, not -9"),
        (lambda: xt.explore(train_t()).set(feature=0, rank=1), "1 split from 0"),
        (lambda: xt.explore(train_t()).set(feature=0, column=2), "column is one of"),
        (lambda: xt.explore(train_t()).set(tree="a"), "no tree 'a'"),
        (lambda: xt.lab(max_depth=0), "from 1 to 6"),
        (lambda: xt.regularise().set(gamma=0.33), "none at 0.33"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


def test_another_wrapper_is_told_which_expression_to_pass():
    X, y = xt.toy_data(rows=40)
    inner = xgb.XGBClassifier(n_estimators=1)
    for model in (CalibratedClassifierCV(inner, cv=2), OneVsRestClassifier(inner)):
        with pytest.raises(TypeError) as caught:
            xt.importance(model.fit(X, y))
        found = eval("model" + str(caught.value).split("pass its ")[1][:-1], {"model": model})
        assert xt.replay(found, X, y).rows[0] == 40
    with pytest.raises(TypeError, match="refit=True"):
        xt.importance(GridSearchCV(inner, {"max_depth": [1]}))
    with pytest.raises(ValueError, match="not fitted"):
        xt.importance(make_pipeline(StandardScaler(), inner))


@pytest.mark.parametrize("form", ["text", "json"])
def test_a_dump_is_called_a_dump(tmp_path, form):
    booster, path = train_t(), tmp_path / "model.json"
    booster.dump_model(path, dump_format=form)
    trees = booster.get_dump(dump_format=form)
    for text in (path.read_text(), trees[0], json.dumps(trees), booster.get_dump("", 1, "dot")[0]):
        path.write_text(text)
        with pytest.raises(ValueError, match=r"is a dump.*save_model"):
            xt.importance(path)


def edited(key, value):
    model = json.loads(train_t().save_raw("json"))
    model["learner"]["gradient_booster"]["model"]["trees"][0][key][1] = value
    return json.dumps(model).encode()


UBJ = bytes(train_t().save_raw("ubj"))
FILES = {
    "empty.json": (b"", "is empty"),
    "cut.json": (train_t().save_raw("json")[:400], "cut short"),
    "other.json": (b'{"cells": []}', "not an XGBoost model"),
    "old.model": ((Path(__file__).parent / "models/binary.model").read_bytes(), "old binary"),
    "loop.json": (edited("left_children", 1), "damaged"),
    "shared.json": (edited("left_children", 5), "damaged"),
    "child.json": (edited("right_children", 9999), "damaged"),
    "feature.json": (edited("split_indices", 77), "damaged"),
    **{f"cut{n}.ubj": (UBJ[:n], "cut short") for n in range(90, len(UBJ), 631)},
}


@pytest.mark.slow
@pytest.mark.parametrize("name", FILES)
def test_damaged_files(tmp_path, name):
    data, message = FILES[name]
    (tmp_path / name).write_bytes(data)
    with pytest.raises(ValueError, match=message):
        xt.importance(tmp_path / name)


@pytest.mark.parametrize("name", ["models.pkl", "model.json"])
def test_pickles_are_never_opened(tmp_path, name):
    class Marker:
        def __reduce__(self):
            return Path.touch, (tmp_path / "opened",)

    (tmp_path / name).write_bytes(pickle.dumps(Marker()))
    for reader in (xt.importance, xt.explore_file):
        with pytest.raises(ValueError, match="pickle"):
            reader(tmp_path / name)
    assert not (tmp_path / "opened").exists()
