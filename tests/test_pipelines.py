"""Pipelines, searches and groups, against get_score and XGBoost's own routing."""

import re

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from helpers import soup
from models.customers import customers, pipeline
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.utils.class_weight import compute_sample_weight

import xgbteach as xt

X, Y = customers()
TOTALS = ["weight", "total_gain", "total_cover"]


def holds(condition):
    """The raw rows of which a printed condition is true."""
    name, test, value, blank = re.fullmatch(
        r"(\w+) (<|≥|is none of|is not|is) (.*?)( or blank)?",
        re.sub("[\u2066-\u2069]", "", condition),
    ).groups()
    column, value = X[name], value.replace("−", "-")
    if value == "blank":
        return column.isna() == (test == "is")
    if test in "<≥":
        yes = column < float(value)
    elif column.dtype.kind in "if":
        spans = [list(map(float, span.split(" to "))) for span in re.split(", | or ", value)]
        yes = pd.concat([column.between(s[0], s[-1]) for s in spans], axis=1).any(axis=1)
    else:
        yes = column.isin(re.split(", | or ", value))
    return (yes == (test in ("<", "is"))).where(column.notna(), bool(blank))


@pytest.mark.parametrize("seed", range(8))
def test_grid(seed):
    weight = compute_sample_weight("balanced", Y) if seed % 3 == 0 else None
    model = pipeline(seed).fit(X, Y, xgbclassifier__sample_weight=weight)
    booster, columns = model[-1].get_booster(), model[:-1].get_feature_names_out()
    assert list(xt.importance(model).index) == list(columns)

    owners = [max((raw for raw in X if raw in column), key=len) for column in columns]
    table = xt.importance(model, X)
    assert list(table.index) == list(X)
    for total in TOTALS:
        stored = booster.get_score(importance_type=total)
        sums = pd.Series([stored.get(f"f{i}", 0) for i in range(len(columns))], owners)
        np.testing.assert_allclose(table[total], sums.groupby(level=0).sum()[list(X)], 1e-6)
    np.testing.assert_allclose(table.gain * table.weight, table.total_gain, 1e-6)
    held = xt.held_out_gain(model, X.iloc[:, ::-1], Y, sample_weight=weight)
    np.testing.assert_allclose(held[list(X)], table.total_gain, 1e-3)

    assert xt.replay(model, X, Y, sample_weight=weight).agrees.all()
    figure, leaves = (
        xt.explore(model, X, Y, sample_weight=weight),
        model[-1].apply(model[0].transform(X)),
    )
    tree = seed % 6
    for node in xt.splits(model).query("tree == @tree").node:
        figure.set(tree=tree, node=node)
        assert "✓ XGBoost stored" in soup(figure).select_one(".xt-in-tree").text
    for leaf in np.unique(leaves[:, tree]).astype(int).tolist():
        figure.set(tree=tree, node=leaf)
        steps = soup(figure).select(".xt-in-tree li")[1:-1]
        reach = np.all([holds(step.text) for step in steps], axis=0)
        assert (reach == (leaves[:, tree] == leaf)).all(), [step.text for step in steps]


def test_a_search_is_its_best_pipeline_and_the_pictures_keep_its_names():
    search = GridSearchCV(pipeline(2), {"xgbclassifier__max_depth": [5]}, cv=2).fit(X, Y)
    assert xt.importance(search).total_gain.idxmax().endswith("tenure")
    assert xt.importance(search, X).total_gain.idxmax() == "region"
    assert xt.plot_importance(search, "total_gain", X=X).get_yticklabels()[0].get_text() == "region"
    words = " ".join(text.get_text() for text in xt.plot_tree(search, X=X).texts)
    assert "tenure < 24" in words and "region is South" in words
    assert b"region_the &quot;Fens&quot;" in xt.to_graphviz(search).pipe("svg")


def test_a_level_that_the_rows_lack_stays_with_its_column():
    model = pipeline(1).fit(X, Y)
    for rows in (X[X.region != "South"], X[:1]):
        pd.testing.assert_frame_equal(xt.importance(model, rows), xt.importance(model, X))


def test_an_output_of_several_raw_columns_stays_a_feature():
    columns = make_column_transformer(
        (PCA(2), ["noise", "calls"]), (OneHotEncoder(), ["region"]), (StandardScaler(), ["tenure"])
    )
    model = make_pipeline(columns, xgb.XGBClassifier(n_estimators=3)).fit(X, Y)
    assert list(xt.importance(model, X).index) == ["region", "tenure", "pca__pca0", "pca__pca1"]


def test_steps_that_name_nothing_on_an_array():
    numbers = X[["noise", "tenure"]].to_numpy()
    turn = FunctionTransformer(lambda rows: np.log1p(abs(rows[:, ::-1])))
    model = make_pipeline(turn, xgb.XGBClassifier(n_estimators=1, max_depth=1)).fit(numbers, Y)
    assert xt.importance(model, numbers).weight.to_dict() == {"x0": 0, "x1": 1}
    words = " ".join(text.get_text() for text in xt.plot_tree(model, X=numbers).texts)
    left = numbers[:, 1] < int(re.search(r"x1 < (\d+)\s", words)[1])
    assert (left == (model[-1].apply(turn.transform(numbers)).ravel() == 1)).all()


def test_a_threshold_in_other_units_does_not_pass_for_a_raw_one():
    rows = X[["tenure"]].to_numpy(float)
    model = make_pipeline(StandardScaler(copy=False), xgb.XGBClassifier(n_estimators=1))
    model.fit(rows.copy(), Y)
    for given, says in [(None, "x0 (transformed)"), (rows, "x0 < 2"), (rows.tolist(), "x0 < 2")]:
        assert says in " ".join(text.get_text() for text in xt.plot_tree(model, X=given).texts)
    assert (rows[:, 0] == X.tenure).all()


def test_groups_gather_dummies():
    dummies = pd.get_dummies(X.drop(columns="region_size").replace("<Isles>", "Isles"))
    groups = {"region": dummies.filter(like="region_").columns}
    model = xgb.XGBClassifier(n_estimators=4).fit(dummies, Y)
    table, apart = xt.importance(model, groups=groups), xt.importance(model)
    assert list(table.index) == ["noise", "tenure", "spend", "calls", "region"]
    np.testing.assert_allclose(table.loc["region", TOTALS], apart[4:][TOTALS].sum(), 1e-6)
    held = xt.held_out_gain(model, dummies, Y, groups=groups)
    np.testing.assert_allclose(held, table.total_gain, 1e-3)
    figure = xt.explore(model, dummies, Y, groups=groups)
    figure.set(tree=0)
    assert "region is South" in re.sub("[\u2066-\u2069]", "", soup(figure).text)
    for wrong, says in [
        ({"a": ["nowhere"]}, "no column 'nowhere'"),
        ({"a": ["noise"], "b": ["noise"]}, "two groups"),
        ({"tenure": ["noise"]}, "both named"),
    ]:
        with pytest.raises(ValueError, match=says):
            xt.importance(model, groups=wrong)


def test_a_pipeline_asks_for_its_raw_table():
    model = pipeline().fit(X, Y)
    for rows in (model[0].transform(X), X.drop(columns="region")):
        with pytest.raises(ValueError, match="raw table"):
            xt.explore(model, rows, Y)
