"""The model that a report trains, on tables whose truth is planted."""

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from sklearn.metrics import accuracy_score, r2_score

import xgbteach as xt
from xgbteach.tables import folds
from xgbteach.tables.features import choose_features
from xgbteach.tables.fit import fit
from xgbteach.tables.judge import Judge
from xgbteach.tables.target import read_target


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def noise(rng, rows, columns=3):
    return pd.DataFrame(rng.normal(size=(rows, columns)).round(2)).add_prefix("n")


def trial(seed, rows, effect):
    rng = np.random.default_rng(seed)
    table = noise(rng, rows, 5).assign(treated=rng.integers(0, 2, rows))
    return table.assign(y=rng.random(rows) < 0.5 + effect * (table.treated - 0.5))


def visits(rng, name, ids):
    """Five visits by each patient, whose illness has nothing to do with any column."""
    count = len(ids)
    patients = pd.DataFrame({name: ids, "age": rng.integers(20, 80, count)})
    patients = patients.assign(height=rng.integers(150, 200, count), y=rng.integers(0, 2, count))
    table = patients.loc[rng.permutation(patients.index.repeat(5))].reset_index(drop=True)
    table.insert(1, "pulse", rng.normal(size=len(table)))
    return table


def plan_for(table):
    return folds.plan_folds(table, choose_features(table, "y", (), ()), table.y.to_numpy())


@pytest.mark.slow
def test_a_real_effect_is_named_and_noise_is_not():
    def firsts(rows, effect):
        return [fit(trial(seed, rows, effect)).helps[:1] for seed in range(40)]

    assert firsts(200, 0.4).count(["treated"]) >= 32
    assert firsts(1000, 0.4).count(["treated"]) >= 39
    assert firsts(200, 0).count([]) >= 36


def test_training_stops_early_unless_told():
    fitted = fit(trial(0, 600, 0.4))
    assert fitted.helps == ["treated"] and fitted.booster.num_boosted_rounds() < 50
    told = fit(trial(0, 600, 0.4), rounds=60, max_depth=3)
    assert told.booster.num_boosted_rounds() == 60 and xt.splits(told.booster).depth.max() == 2


def test_a_rare_outcome_is_not_explained_by_noise(rng):
    assert fit(noise(rng, 600).assign(y=np.arange(600) < 6)).helps == []


@pytest.mark.parametrize("name", ["Air Quality Index", "uv_index", "house number"])
def test_a_name_alone_sets_nothing_aside(rng, name):
    table = noise(rng, 200).assign(**{name: rng.integers(0, 300, 200)})
    assert fit(table.assign(y=table[name] / 50 + rng.normal(size=200))).helps == [name]


@pytest.mark.parametrize(("name", "first"), [("year", 1950), ("season", 1950), ("day", 1)])
def test_time_is_no_row_counter(rng, name, first):
    table = noise(rng, 75).assign(**{name: range(first, first + 75)})
    assert fit(table.assign(y=np.arange(75) / 10 + rng.normal(size=75))).helps == [name]


def test_handed_out_numbers_are_set_aside_unless_kept(rng):
    table = noise(rng, 200).assign(size=np.sort(rng.normal(size=200)))
    table = table.assign(ref=7000 + rng.integers(1, 6, 200).cumsum(), row=rng.permutation(200))
    table["y"] = table["size"] + rng.normal(size=200) > 0
    fitted = fit(table)
    assert fitted.helps == ["size"] and list(fitted.features.aside) == ["ref", "row"]
    overruled = fit(table, keep=["REF"], drop=["size", "n0"])
    assert overruled.features.names == ["n1", "n2", "ref"] and overruled.helps == ["ref"]


def test_a_column_that_fixes_another_for_a_reason_is_no_identifier(rng):
    rooms, town = rng.integers(0, 40, (2, 600))
    region = rng.integers(0, 4, 40)[town]
    table = pd.DataFrame({"rooms": rooms, "area": 12 * rooms, "region": region})
    table = table.assign(town=pd.Categorical(town.astype(str)), y=rng.normal(size=600))
    features = choose_features(table, "y", (), ())
    assert features.aside == {} and features.keys == []


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("patient_id", range(60)),
        ("p", range(100, 160)),
        ("ref", np.arange(60) ** 3),
        ("who", pd.Categorical([f"x{n}" for n in range(60)])),
    ],
)
def test_an_individual_stays_on_one_side(rng, name, ids):
    table = visits(rng, name, ids)
    for fold in plan_for(table).folds:
        assert not set(table[name][fold.train]) & set(table[name][fold.held])
    assert fit(table).helps == []


def test_repeated_rows_stay_on_one_side_unless_they_must_recur(rng):
    table = pd.concat([trial(1, 60, 0)] * 5, ignore_index=True)
    plan = plan_for(table)
    assert sorted(np.concatenate([fold.held for fold in plan.folds])) == list(range(300))
    assert all(not set(fold.train % 60) & set(fold.held % 60) for fold in plan.folds)
    assert fit(table).helps == []
    answers = pd.DataFrame(rng.integers(0, 2, (300, 5)), columns=list("abcdy"))
    assert len(set(plan_for(answers).groups)) == 300


@pytest.mark.parametrize("step", [1, -1])
def test_the_latest_days_are_held_out(rng, step):
    table = noise(rng, 300).assign(day=pd.date_range("2024-01-01", periods=150).repeat(2))
    table = table.assign(y=rng.normal(size=300).cumsum())[::step].reset_index(drop=True)
    for fold in plan_for(table).folds:
        assert table.day[fold.train].max() < table.day[fold.held].min()
    fitted = fit(table)
    assert fitted.helps == [] and "latest" in fitted.notes["Held out"]
    assert fit(table.assign(y=table.y + 6 * table.n1)).helps == ["n1"]


def test_a_large_table_has_one_held_out_part():
    fitted = fit(trial(0, 12_000, 0.4))
    assert len(fitted.rows) == 9000 and fitted.helps == ["treated"]


@pytest.mark.parametrize(
    ("values", "task", "classes"),
    [
        ([0, 1, 2], None, 3),
        ([1, 2, 3], None, 3),
        (range(10), None, 10),
        ([0, 1, 2], "regression", 0),
        (range(1, 11), None, 0),
        (range(1, 6), None, 0),
        (range(1, 6), "classification", 5),
        ([0, 0, 0, 0, 0, 1, 1, 2, 3, 4], None, 0),
    ],
)
def test_class_codes_are_classified_and_ratings_are_not(values, task, classes):
    assert len(read_target(pd.Series([*values] * 5), task).classes) == classes


@pytest.mark.parametrize("kinds", [0, 2, 3])
def test_quality_is_scikit_learns_and_no_node_has_one_row(rng, kinds):
    table = noise(rng, 90)
    y = table.n0 + rng.normal(size=90)
    table["y"] = pd.qcut(y, kinds, labels=False) if kinds else y
    fitted = fit(table, rounds=30, max_depth=12)
    leaves = fitted.booster.predict(xgb.DMatrix(fitted.features.X), pred_leaf=True)
    assert min(np.unique(tree, return_counts=True)[1].min() for tree in leaves.T) > 1

    judge = Judge(
        fitted.features, fitted.target, plan_for(table), fitted.target.params(2) | {"eta": 0.1}, 5
    )
    truth, predicted = table.y[judge.rows], judge.predicted
    if kinds:
        guessed = predicted.argmax(axis=1) if kinds > 2 else predicted > 0.5
        assert f"{accuracy_score(truth, guessed):.1%}, against {1 / kinds:.1%}" in judge.quality()
    else:
        assert f"{r2_score(truth, predicted):.2f}," in judge.quality()


def test_no_node_is_one_individual(rng):
    table = visits(rng, "id", range(40))
    table["y"] = rng.normal(size=40)[table.id]
    fitted = fit(table, rounds=20, max_depth=8)
    leaves = fitted.booster.predict(xgb.DMatrix(fitted.features.X), pred_leaf=True)
    assert min(table.id.groupby(tree).nunique().min() for tree in leaves.T) > 1


@pytest.mark.filterwarnings("ignore:Labels of")
def test_fit_says_what_it_chose(rng):
    table = pd.DataFrame(
        {
            "customerID": rng.integers(0, 10**6, 400),
            "email": pd.Categorical([f"u{n}@example.com" for n in range(400)]),
            "plan": pd.Categorical(rng.choice(["basic", "Basic", "pro"], 400)),
            "huge": 1e300,
            "Left": pd.Categorical([None] * 3 + [*rng.choice(["yes", "YES", "no"], 397)]),
        }
    )
    fitted = fit(table, "left")
    assert list(fitted.features.aside) == ["customerID", "email", "huge"]
    assert len(fitted.target.classes) == len(fitted.features.labels[0]) == 2
    assert "no target (3)" in fitted.notes["Set aside"]
    for options, message in [
        ({"target": "lef"}, "The columns: 'customerID'"),
        ({"target": "email"}, "400 classes, and the limit is 100"),
        ({"target": "plan", "task": "regression"}, "does not hold numbers"),
        ({"keep": ["huge"]}, "too large"),
        ({"drop": ["plan"]}, "No column is left"),
        ({"keep": ["plan"], "drop": ["plan"]}, "--drop"),
        ({"rounds": 0}, "from 1 to 2000"),
    ]:
        with pytest.raises(ValueError, match=message):
            fit(table, **options)


def test_labels_in_another_case_are_merged_aloud_unless_the_case_is_their_meaning():
    rng = np.random.default_rng(0)
    gene, smokes = rng.choice(["AA", "Aa", "aa"], 200), rng.choice(["yes", "YES", "no"], 200)
    table = pd.DataFrame({"gene": gene, "smokes": smokes}, dtype="category")
    table["y"] = 5 * (gene == "aa") + rng.normal(size=200)
    with pytest.warns(UserWarning, match="'smokes'"):
        fitted = fit(table)
    assert fitted.helps == ["gene"] and [*map(len, fitted.features.labels.values())] == [3, 2]
    assert len(fit(table, keep="smokes").features.labels[1]) == 3
