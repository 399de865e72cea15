"""Each lesson runs cleanly, and each number and claim in its prose is checked."""

import re
from functools import cache, partial

import nbformat
import numpy as np
import pytest
import xgboost as xgb
from helpers import soup, working
from nbclient import NotebookClient

import xgbteach as xt
from xgbteach.course import lessons
from xgbteach.models import experiments
from xgbteach.models.scores import leaders
from xgbteach.models.toy import CLASSIFIER, trace_toy

LESSONS = {path.stem[:2]: path for path in lessons.notebooks()}


def read(lesson):
    return nbformat.read(LESSONS[lesson], as_version=4)


@cache
def after(lesson):
    """The notebook's variables after each code cell, by cell id."""
    scope, seen = {}, {}
    for cell in read(lesson).cells:
        if cell.cell_type == "code":
            exec(cell.source, scope)
            seen[cell.id] = dict(scope)
    return seen


def assert_prose(lesson, values, given=()):
    """Each decimal in the prose is one of `values`, rounded, or a setting in `given`."""
    prose = " ".join(c.source for c in read(lesson).cells if c.cell_type == "markdown")
    for text in set(re.findall(r"\d+\.\d+", prose)) - set(given):
        decimals = len(text.partition(".")[2])
        assert text in [f"{abs(value):.{decimals}f}" for value in values]


def winner(scores, measure):
    return np.flatnonzero(leaders(scores[measure])).tolist()


@pytest.mark.parametrize("lesson", LESSONS)
def test_runs_from_a_fresh_kernel_without_error_or_warning(lesson, tmp_path):
    notebook = read(lesson)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    NotebookClient(notebook, timeout=300).execute(cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert outputs and [o for o in outputs if o.get("name") == "stderr"] == []
    assert list(tmp_path.iterdir()) == []


def test_lesson_1():
    cells = after("01")
    booster, y = cells["train"]["booster"], cells["rows"]["y"]
    table, splits = xt.importance(booster), xt.splits(booster)
    assert booster.get_dump() == xt.train_toy().get_dump() == xt.train_toy(6).get_dump()
    assert table.idxmax().tolist() == ["f1", "f1", "f0", "f1", "f0"]
    assert cells["weight"]["gains"] == pytest.approx(splits.gain[1:].tolist(), abs=1e-6)
    assert cells["weight"]["covers"] == splits.cover[1:].tolist()
    assert booster.get_fscore() == booster.get_score(importance_type="weight")

    assert list(xt.train_toy(1).get_score()) == ["f0"]
    assert xt.train_toy(3, 3).get_score() == {"f0": 3}
    first = [xt.importance(xt.train_toy(3, 0, seed)).total_gain.idxmax() for seed in range(5)]
    assert first == ["f1"] * 4 + ["f0"]

    today, X = cells["defaults"]["today"], cells["rows"]["X"]
    from_mean = xgb.train({"max_depth": 3, "base_score": y.mean()}, xgb.DMatrix(X, y), 1)
    assert today.get_dump() == from_mean.get_dump()
    restored = cells["start"]["root"]
    assert restored.gain == pytest.approx(splits.gain[0], abs=1e-6)
    assert restored.threshold in X[:, 0].astype("f4")
    assert splits.threshold[0] == pytest.approx(np.sort(X[:, 0])[4:6].mean())
    assert (cells["start"]["model"].inplace_predict(X) == booster.inplace_predict(X)).all()
    numbers = [splits.gain[0], xt.splits(today).gain[0], y.mean(), restored.threshold]
    assert_prose("01", [*numbers, splits.threshold[0]], ["0.5"])


def test_lesson_2():
    cells, tree = after("02"), trace_toy()
    step, left, promise = cells["leaf"]["step"], cells["leaf"]["left"], cells["promise"]
    assert tree.y[left].tolist() == [1] * 5
    assert 0.3 * step == pytest.approx(tree.root.children[0].value)
    assert cells["gain"]["gain"] == pytest.approx(tree.root.gain, abs=1e-6)

    cuts = tree.cuts(tree.root)
    assert max(cuts, key=lambda cut: cut.gain) is cuts[4]
    assert all(c.G_left * c.G_right > 0 for c in cuts if c.gain < 0)
    free = trace_toy(reg_lambda=0)
    assert min(cut.gain for cut in free.cuts(free.root)) > -1e-12

    def splits(**params):
        return xt.splits(xt.train_toy(**params))

    assert splits(reg_lambda=2).threshold.tolist() == splits().threshold.tolist()
    assert splits(reg_lambda=3).threshold[0] != tree.root.value
    heavy = trace_toy(reg_lambda=10)
    assert heavy.cuts(heavy.root)[4].gain < 0
    assert [len(splits(gamma=0.3)), len(splits(gamma=0.4))] == [3, 0]
    assert splits(gamma=0.3, tree_method="hist").empty
    assert splits(min_child_weight=2).feature.tolist() == ["f0", "f1"]
    assert splits(min_child_weight=3).feature.tolist() == ["f0"]

    assert cells["paper"]["model"].get_score() == {}  # test_questions_asked.py has 200 at 199
    assert xt.splits(promise["model"]).gain.sum() == pytest.approx(210)
    numbers = [step, tree.root.gain, tree.root.value, tree.root.children[0].G]
    numbers += [tree.root.children[1].gain, max(c.gain for c in cuts if c.feature == 1)]
    numbers += [promise["before"] - promise["after"], tree.settings.eta]
    assert_prose("02", numbers, ["0.5", "0.4"])


def test_lesson_3():
    cells, (X, y) = after("03"), xt.toy_data()
    booster = cells["classifier"]["booster"]
    assert booster.get_dump() == xt.train_toy(**CLASSIFIER).get_dump()
    table, splits, nodes = xt.importance(booster), xt.splits(booster), xt.replay(booster, X, y)
    expected = [[16, 0.212037, 2.401431, 3.39260, 38.4229], [0] * 5]
    np.testing.assert_allclose(table, expected, rtol=3e-6)
    assert splits.tree.tolist() == list(range(16)) and booster.num_boosted_rounds() - 16 == 284
    last_left = nodes.query("tree == 15 and node == 1").H.item()
    p = booster[:16].inplace_predict(X[X[:, 0] < 0.856])
    assert len(p) == 5 and (p * (1 - p)).sum() < 1 < last_left

    figure = xt.boosting()
    figure.set(rounds=16)
    assert "cover 1.013" in working(figure, "n1")
    figure.set(rounds=17)
    assert "no cut that min_child_weight allows that gains" in figure.html
    figure.set(rounds=1, objective="reg:squarederror")
    assert "10 rows and cover 10" in figure.html and "unused" not in figure.html

    assert xt.importance(cells["lifted"]["classifier"]).weight["f1"] > 0
    assert (
        xgb.train({}, cells["weights"]["weighted"], 1)
        .get_dump(with_stats=True)[0]
        .split("\n")[0]
        .endswith("cover=20")
    )
    answers = cells["side"]["answers"]
    assert answers["get_score()"] == answers["get_fscore()"] == answers["plot_importance"]
    assert answers["get_score()"] == {"a": 1, "b": 6}
    assert answers["feature_importances_"] == pytest.approx(answers["our gain ÷ its sum"].to_dict())
    assert xt.splits(cells["picture"]["model"]).feature.tolist() == ["a", "b", "b"]

    numbers = [table.cover["f0"], splits.cover[0], splits.cover[0] / 10, nodes.leaf[1], last_left]
    assert_prose("03", [*numbers, booster[:1].inplace_predict(X).max()], ["0.5"])


def test_lesson_4_weak_signal():
    table = after("04")["shap"]["table"]
    assert table.total_gain.idxmax() == "noise_continuous"
    assert table.permutation.iloc[1:].abs().max() < 0.15 * table.permutation["signal"]
    assert table["mean |SHAP|"]["noise_continuous"] > 0.4 * table["mean |SHAP|"]["signal"]

    run = partial(experiments.run, experiments.weak_signal)
    assert [winner(run(0, n), "total_gain") for n in (1, 2, 5, 10, 20)] == [[0]] * 4 + [[1]]
    assert winner(run(0, 100, max_depth=1), "total_gain") == [0]
    runs = [run(seed, 100) for seed in range(30)]
    wins = {measure: sum(leaders(scores[measure]) for scores in runs) for measure in runs[0]}
    assert [wins[m][1] for m in ("weight", "total_gain", "total_cover")] == [30] * 3
    assert min(wins[m][0] for m in ("permutation", "gain", "cover")) >= 29
    assert 20 <= wins["mean |SHAP|"][0] < 30
    assert_prose("04", [], ["0.7", "0.3", "0.9", "0.5"])


def test_lesson_4_seeds():
    figure = xt.seed_ranks()
    assert "7 of the 7 measures changed" in figure.html
    figure.set(vary="XGBoost's seed")
    assert "No measure changed" in figure.html
    figure.set(subsample=0.5)
    assert "measures changed their leader" in figure.html


def test_lesson_4_copies():
    def rows(**move):
        figure = xt.copied_column()
        figure.set(**move)
        return [[td.text for td in row.select("td")] for row in soup(figure).select("tbody tr")]

    original, copy, other = rows()
    assert copy == ["0"] * 7 and rows(first="copy") == [copy, original, other]
    for move in ({"blur": 0.01}, {"blur": 0.1}, {"colsample_bytree": 0.67}):
        shared = rows(**move)
        assert "0" not in shared[0] + shared[1]
        assert float(shared[0][-1].lstrip("★")) < float(original[-1].lstrip("★"))


def test_lesson_4_fever_and_cough():
    figure, seen = xt.fever_and_cough(), []
    for bonus in (0, 10):
        figure.set(bonus=bonus)
        cells = [row.select("td") for row in soup(figure).select(".xt-scores tbody tr")]
        seen.append([[row[i].text.lstrip("★ ") for row in cells] for i in (0, 3, 5, 6)])
    assert seen[0] == [["1", "1"], ["1,600", "3,200"], ["20", "20"], ["1,600", "1,600"]]
    assert seen[1][:3] == [["1", "1"], ["3,200", "2,500"], ["20", "25"]]
    assert soup(figure).select_one(".xt-split text").text.startswith("cough")


def test_lesson_5():
    last = after("05")["own"]
    model, table, nodes, flipper = last["model"], last["table"], last["nodes"], "flipper_length_mm"
    assert len(last["penguins"]) == 344 and last["penguins"].species.cat.categories[2] == "Gentoo"
    assert last["booster"].num_boosted_rounds() == model.best_iteration + 11
    ranks = xt.importance(model).rank(ascending=False).loc[flipper]
    assert ranks.weight >= 4 and ranks.total_gain <= 3
    gains = table.query("feature == @flipper").gain
    assert gains.max() > gains.sum() / 4 and table["round"][gains.idxmax()] == 0
    assert table.query("output == 2").groupby("feature").gain.sum().idxmax() == flipper
    assert last["penguins"].groupby("species")[flipper].mean().idxmax() == "Gentoo"
    assert xt.replay(last["stump"], last["x"], None).rows.tolist() == [6, 2, 4]
    assert set(last["first"].categories) < set(last["X"].island.cat.categories)
    assert nodes.agrees.all() and nodes.H[0] / nodes.rows[0] > 0.25
    assert sum(last["booster"].get_score().values()) > sum(last["used"].get_score().values())
    assert_prose("05", [], ["0.1", "0.25"])
