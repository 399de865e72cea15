"""The model that a report trains, on tables whose truth is planted."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from sklearn.metrics import accuracy_score, r2_score

import xgbteach as xt
from xgbteach.figures.file_facts import facts
from xgbteach.fitting.fit import fit
from xgbteach.fitting.folds import alike_at
from xgbteach.fitting.target import read_target

TRIALS = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "verdicts.py"))
trial = TRIALS["trial"]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def noise(rng, rows, columns=3):
    return pd.DataFrame(rng.normal(size=(rows, columns)).round(2)).add_prefix("n")


def visits(rng, name, ids):
    """Five visits by each patient, whose illness has nothing to do with any column."""
    count = len(ids)
    patients = pd.DataFrame({name: ids, "age": rng.integers(20, 80, count)})
    patients = patients.assign(height=rng.integers(150, 200, count), y=rng.permutation(count) % 2)
    table = patients.loc[rng.permutation(patients.index.repeat(5))].reset_index(drop=True)
    table.insert(1, "pulse", rng.normal(size=len(table)))
    return table


def helps(fitted):
    return [fitted.features.names[column] for column in fitted.evidence.helps]


def in_doubt(fitted):
    return [fitted.features.names[column] for column in fitted.evidence.in_doubt]


def stay_on_one_side(fitted, values):
    parts = [set(np.asarray(values)[held]) for held in fitted.evidence.shuffled.held]
    return sum(map(len, parts)) == len(set(values))


def test_noise_is_seldom_named_and_a_real_effect_is():
    """A few seeds of the trial in benchmarks/verdicts.py."""
    assert sum(TRIALS["noise_named"](make, 1) for make in TRIALS["WITHOUT_EFFECT"].values()) <= 1
    assert sum(TRIALS["effect_found"](make, 1) for make in TRIALS["WITH_EFFECT"].values()) >= 5


NAMES = ["surname", "Customer Number", "year", "spend_per_customer", "day", "phone", "valid", "e"]
LABELS = ["Data Scientist", "Ann Lee", "12 Mill Lane", "Patient 7", "a@b.org", "low", "2010-01"]


@pytest.mark.parametrize("seed", range(6))
def test_names_and_labels_do_not_change_the_evidence(seed):
    rng = np.random.default_rng(seed)
    table = noise(rng, 120, 2).assign(row=range(120), count=rng.integers(0, 60, 120))
    codes = {"kind": rng.integers(0, 7, 120), "pair": rng.integers(0, 2, 120)}
    y = table.n0 + codes["kind"] % 3 + rng.normal(size=120).cumsum() * (seed % 2)
    if seed % 3:
        codes["y"] = pd.qcut(y, 1 + seed % 3, labels=False)

    def evidence():
        respelled = table.assign(y=y)
        for name, own in codes.items():
            case = rng.choice([str.upper, str.lower, str.title])
            respelled[name] = pd.Categorical([*map(case, rng.permutation(LABELS)[own])])
        respelled = respelled[[*respelled.columns.drop("y"), "y"]]
        names = [rng.choice([str.upper, str.title])(name) for name in rng.permutation(NAMES)[:7]]
        found = fit(respelled.set_axis(names, axis=1), rounds=8).evidence
        return found.helps, found.in_doubt, found.rises.tobytes()

    first = evidence()
    assert first == evidence() and (first[0] or first[1])


def test_training_stops_early_unless_told(rng):
    table = trial(rng, 600)
    fitted = fit(table)
    assert helps(fitted) == ["treated"] and fitted.booster.num_boosted_rounds() < 50
    told = fit(table, rounds=60, max_depth=3)
    assert told.booster.num_boosted_rounds() == 60 and xt.splits(told.booster).depth.max() == 2


@pytest.mark.parametrize("rows", [range(6), range(0, 600, 100), [7], [300, 301]])
def test_a_rare_outcome_is_not_explained_by_noise(rng, rows):
    assert helps(fit(noise(rng, 600).assign(y=np.isin(np.arange(600), rows)))) == []


@pytest.mark.parametrize(
    ("name", "is_id"),
    [("id", True), ("customerID", True), ("Shop Id", True), ("paid", False), ("id card", False)],
)
def test_only_the_last_word_id_sets_numbers_aside(rng, name, is_id):
    table = noise(rng, 100).assign(**{name: rng.permutation(100)})
    table["y"] = table[name] / 10 + rng.normal(size=100)
    assert helps(fit(table, rounds=10)) == ([] if is_id else [name])
    assert helps(fit(table, rounds=10, keep=name)) == [name]


@pytest.mark.parametrize(
    ("name", "ids", "group"),
    [
        ("patient_id", range(60), None),
        ("patient_id", range(6), None),
        ("who", pd.Categorical([f"x{n}" for n in range(60)]), "WHO"),
        ("ward", range(4), "ward"),
    ],
)
def test_an_individual_stays_on_one_side(rng, name, ids, group):
    table = visits(rng, name, ids)
    fitted = fit(table, group=group)
    assert stay_on_one_side(fitted, table[name]) and helps(fitted) == [] and name in fitted.aside


def test_an_id_that_cannot_tie_rows_is_said(rng):
    fitted = fit(trial(rng).assign(shop_id=rng.integers(0, 2, 200)), "y")
    assert helps(fitted) == ["treated"] and "shop_id are too many" in fitted.ties[0]


def test_repeated_rows_stay_on_one_side_unless_they_must_recur(rng):
    table = pd.concat([trial(rng, 60, 0)] * 5).sample(frac=1, random_state=0)
    fitted = fit(table.reset_index(drop=True))
    assert stay_on_one_side(fitted, table.index) and helps(fitted) == []
    assert fit(pd.DataFrame(rng.integers(0, 2, (300, 5)), columns=list("abcdy"))).ties == []


def test_the_test_for_order(rng):
    assert sum(bool(alike_at(rng.normal(size=200))) for _ in range(200)) <= 2
    assert alike_at(rng.normal(size=200).cumsum()) == {1}
    assert alike_at(np.tile(rng.normal(size=12), 20) + rng.normal(size=240) / 3) == {1, 12}


def test_a_column_that_follows_the_order_is_in_doubt_unless_shuffled(rng):
    table = noise(rng, 200).assign(number=range(7000, 7200))
    table["y"] = np.arange(200) / 40 + 2 * table.n1 + rng.normal(size=200)
    fitted = fit(table)
    assert (helps(fitted), in_doubt(fitted)) == (["n1"], ["number"])
    assert set(helps(fit(table, shuffle=True))) == {"n1", "number"}
    by_target = fit(table.sort_values("y"))
    assert set(helps(by_target)) == {"n1", "number"}
    assert "sorted by its target" in facts(by_target, "y", [], 200)["New rows"]


def test_a_large_table_is_judged_on_a_sample(rng):
    fitted = fit(trial(rng, 21_000))
    assert helps(fitted) == ["treated"]
    assert "20,000 sampled rows" in facts(fitted, "y", [False, True], 21_000)["New rows"]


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

    shuffled = fitted.evidence.shuffled
    truth, predicted = shuffled.target.y[shuffled.rows], shuffled.predicted
    quality = facts(fitted, "y", fitted.target.classes, 90)["Quality"]
    if kinds:
        guessed = predicted.argmax(axis=1) if kinds > 2 else predicted > 0.5
        assert f"{accuracy_score(truth, guessed):.1%}, against {1 / kinds:.1%}" in quality
    else:
        assert f"{r2_score(truth, predicted):.2f}," in quality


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
    assert list(fitted.aside) == ["customerID", "email", "huge"]
    assert len(fitted.target.classes) == len(fitted.features.labels[0]) == 2
    assert "no target (3)" in facts(fitted, "Left", [], 400)["Set aside"]
    for options, message in [
        ({"target": "lef"}, "The columns: 'customerID'"),
        ({"target": "email"}, "400 classes, and the limit is 100"),
        ({"target": "plan", "task": "regression"}, "does not hold numbers"),
        ({"keep": ["huge"]}, "too large"),
        ({"drop": ["plan"]}, "No column is left"),
        ({"keep": ["plan"], "drop": ["plan"]}, "nor a kept column"),
        ({"group": "left"}, "be the group"),
        ({"group": "huge"}, "one group"),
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
    assert helps(fitted) == ["gene"] and [*map(len, fitted.features.labels.values())] == [3, 2]
    assert len(fit(table, keep="smokes").features.labels[1]) == 3
