"""Each lesson runs cleanly, and each number and claim in its prose is checked."""

import ast
import re
from functools import cache
from itertools import pairwise
from pathlib import Path

import nbformat
import numpy as np
import pytest
import xgboost as xgb
from helpers import soup, working
from nbclient import NotebookClient

import xgbteach as xt
from xgbteach.core.metrics import leaders
from xgbteach.core.toy import CLASSIFIER
from xgbteach.core.trace import Model
from xgbteach.figures.experiments import planted
from xgbteach.figures.experiments.weak_signal import History
from xgbteach.server import lessons

LESSONS = {path.stem[:2]: path for path in lessons.notebooks() if path.stem[:2].isdigit()}
RELEASED = sorted((Path(__file__).parent / "released").glob("*/*.ipynb"))


def read(lesson):
    return nbformat.read(LESSONS[lesson], as_version=4)


def run_cell(source, scope):
    """The value that Jupyter would show."""
    *first, last = ast.parse(source).body
    shown = isinstance(last, ast.Expr)
    exec(compile(ast.Module(first if shown else [*first, last], []), "cell", "exec"), scope)
    return eval(ast.unparse(last), scope) if shown else None


@cache
def after(lesson):
    """The notebook's variables after each code cell, by cell id. `_` is what the cell shows."""
    scope, seen = {}, {}
    for cell in read(lesson).cells:
        if cell.cell_type == "code":
            shown = run_cell(cell.source, scope)
            seen[cell.id] = scope | {"_": shown}
    return seen


def at(lesson, cell, **state):
    """A lesson's figure, moved from its opening to a state that its handout holds too."""
    figure = after(lesson)[cell]["_"]
    for control in figure.scene.controls:
        if control.name in state and control.coarse:
            assert state[control.name] in [control.value, *control.coarse]
    figure.set(**figure.scene.opening | state)
    return figure


def text(lesson, cell, **state):
    return soup(at(lesson, cell, **state)).text


def measures(figure):
    heads = [th.text for th in soup(figure).select(".xt-scores thead th")][1:]
    rows = [
        [td.text for td in row.select("td")] for row in soup(figure).select(".xt-scores tbody tr")
    ]
    numbers = [[float(re.sub("[★ ,]", "", cell).replace("−", "-")) for cell in row] for row in rows]
    return dict(zip(heads, np.array(numbers).T))


def assert_prose(lesson, values, given=()):
    """Each decimal in the prose is one of `values`, rounded, or a setting in `given`."""
    prose = " ".join(c.source for c in read(lesson).cells if c.cell_type == "markdown")
    for number in set(re.findall(r"\d+\.\d+", prose)) - set(given):
        decimals = len(number.partition(".")[2])
        assert number in [f"{abs(value):.{decimals}f}" for value in values]


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS)
def test_runs_from_a_fresh_kernel_without_error_or_warning(lesson, tmp_path):
    notebook = read(lesson)
    NotebookClient(notebook, timeout=300).execute(cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert outputs and [o for o in outputs if o.get("name") == "stderr"] == []
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
@pytest.mark.parametrize("path", RELEASED, ids=lambda path: f"{path.parent.name}-{path.stem[:2]}")
def test_the_released_notebooks_still_run(path):
    scope = {}
    shown = [
        run_cell(c.source, scope) for c in nbformat.read(path, 4).cells if c.cell_type == "code"
    ]
    assert any(hasattr(value, "controls") for value in shown)


@pytest.mark.parametrize("lesson", LESSONS)
def test_shape(lesson):
    notebook = read(lesson)
    nbformat.validate(notebook)
    cells = notebook.cells
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)
    for cell, following in pairwise(cells):
        assert "**Guess" not in cell.source or "reveal" in following.metadata.tags

    # 150 words a minute, half a minute to read a cell of code, and two minutes at a figure.
    main = cells[: next(i for i, cell in enumerate(cells) if "## Exercises" in cell.source) + 1]
    words = sum(len(cell.source.split()) for cell in main if cell.cell_type == "markdown")
    shown = [after(lesson)[cell.id]["_"] for cell in main if cell.cell_type == "code"]
    minutes = words / 150 + sum(2 if hasattr(value, "controls") else 0.5 for value in shown)
    stated = notebook.metadata.xgbteach.minutes
    assert f"about {stated} minutes" in cells[0].source and 0.55 * stated < minutes < 1.1 * stated


@pytest.mark.parametrize("lesson", LESSONS)
def test_no_cell_changes_what_an_earlier_cell_uses(lesson):
    """So a learner can run any cell again, and see what the text says."""
    seen = list(after(lesson).values())
    for cell, then in zip((c for c in read(lesson).cells if c.cell_type == "code"), seen):
        nodes = [node for node in ast.walk(ast.parse(cell.source)) if isinstance(node, ast.Name)]
        made = {node.id for node in nodes if isinstance(node.ctx, ast.Store)}
        for name in ({node.id for node in nodes} - made) & then.keys():
            assert then.get(name) is seen[-1].get(name), (cell.id, name)


def test_lesson_1():
    cells = after("01")
    booster, X, y = (cells["train"][name] for name in ("booster", "X", "y"))
    table, splits = xt.importance(booster), xt.splits(booster)
    assert booster.get_dump() == xt.train_toy().get_dump()
    assert table.idxmax().tolist() == ["f1", "f1", "f0", "f1", "f0"]
    for cell in ("weight", "total-cover", "cover", "total-gain", "gain"):
        assert cells[cell]["_"][0] == pytest.approx(cells[cell]["_"][1])
    np.testing.assert_allclose(cells["group"]["_"], table)
    assert booster.get_fscore() == booster.get_score(importance_type="weight")

    assert measures(at("01", "lab", max_depth=1))["weight"].tolist() == [1, 0]
    assert measures(at("01", "lab", data_seed=3))["weight"].tolist() == [3, 0]
    first = [measures(at("01", "lab", label_seed=n))["total_gain"].argmax() for n in range(5)]
    assert first == [1, 1, 1, 1, 0]

    assert "f1 is no longer used" in text("01", "what-if", edits=[[3, [[2, 1]]]])
    assert "f0 is no longer used" in text("01", "what-if", edits=[[0, [[2, 1]]]])
    assert "No importance changed" in text("01", "what-if", edits=[[3, [[0, 0.8]]]])
    assert "No importance changed" not in text("01", "what-if", edits=[[3, [[0, 0.7]]]])
    flats = measures(at("01", "flats"))
    assert flats["weight"].tolist() == [1, 1, 2] and xt.flats().y.mean() == 200
    assert flats["total_gain"].tolist() == [35_000, 2005, 6403]
    assert "35,000, garden has 6,403 and floor 2,005" in read("01").cells[0].source

    today = xgb.train({"max_depth": 3}, xgb.DMatrix(X, y), 1)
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
    cells, root = after("02"), xt.splits(xt.train_toy()).iloc[0]
    assert "best step 0.5" in text("02", "one-row")
    assert soup(at("02", "one-row", step=1)).select_one(".xt-sum b").text == "0"
    tried = cells["try-steps"]
    best, depth = tried["best"], tried["loss"](0) - tried["loss"](tried["best"])
    assert (best, depth) == pytest.approx((3 / 11, 9 / 22), abs=5e-4) and cells["gh"][
        "y"
    ].sum() == 8
    assert "best step 0.273" in text("02", "bowl", step=0.273)
    heavy = text("02", "bowl", reg_lambda=5)
    assert "slope G = −3" in heavy and "best step 0.2t" in heavy and "depth 0.3" in heavy

    assert "deeper by0.133" in text("02", "two-bowls")
    close = text("02", "two-bowls", cut=2)
    assert "less deep by" in close and "0.333 on the left, 0.222 on the right" in close
    assert cells["gain"]["gain"] == pytest.approx(root.gain, abs=1e-6)
    step = cells["eta"]["step"]
    assert cells["eta"]["booster"].inplace_predict(tried["X"]).max() == pytest.approx(
        0.5 + 0.3 * step
    )

    shown = at("02", "be-the-tree", feature="f1", cut=7, xgboost="shown")
    assert "a gain of 0.48. So did you" in shown.html and "G = −2.5, H = 7" in shown.html
    assert "G = 0.5, H = 3" in shown.html
    on_f0 = soup(shown).select_one(".xt-plot")["aria-label"].replace("−", "-").split(": ")[1]
    best_f0 = max(map(float, on_f0.split(", ")))

    assert "removed" not in text("02", "regularise", reg_lambda=2)
    assert "removed by reg_lambda: another cut" in text("02", "regularise", reg_lambda=3)
    assert "Splits now: 4" in text("02", "regularise", reg_lambda=3)
    assert "removed" not in text("02", "regularise", gamma=0.3)
    assert "no split" in text("02", "regularise", gamma=0.4)
    assert measures(at("02", "regularise", min_child_weight=3))["weight"].tolist() == [1, 0]
    assert xt.splits(xt.train_toy(gamma=0.3, tree_method="hist")).empty

    promise = cells["promise"]
    assert cells["paper"]["model"].get_score() == {}  # test_questions_asked.py has 200 at 199
    assert xt.splits(promise["model"]).gain.sum() == pytest.approx(210)
    numbers = [best, root.gain, root.gain / 2, step, 0.5 + step, 0.3 * step, best_f0]
    numbers += [
        2 * (promise["before"] - promise["after"]),
        cells["eta"]["g"][cells["eta"]["left"]].sum(),
    ]
    assert_prose("02", numbers, ["0.5", "0.3", "0.4", "0.48"])


def test_lesson_3():
    cells, X = after("03"), xt.toy_data()[0]
    first = text("03", "add-up")
    assert "Row 10" in first and "200 + 18.6 = 218.6" in first and "218.6 − 330 = −111.4" in first
    flats = Model(xt.flats(), max_depth=2, num_boost_round=8)
    gains = [sum(split.gain for split in root.splits()) for root in flats.roots]
    assert gains == sorted(gains, reverse=True) and sum(gains[:2]) > sum(gains) / 2
    errors = abs(flats.margins - xt.flats().y)
    assert (errors[-1] < errors[0]).all()
    second = xt.splits(cells["second-tree"]["two"]).query("tree == 1").iloc[0]
    assert (second.feature, second.threshold) == ("size", 70)
    assert cells["second-tree"]["gain"] == pytest.approx(second.gain, rel=1e-5)

    assert "0.5 × 0.5 = 0.25" in text("03", "s-curve") and "H = 2.5" in text("03", "s-curve")
    assert float(re.search(r"H = ([\d.]+)", text("03", "s-curve", rounds=50))[1]) < 0.5
    steepness = cells["steepness"]["_"]
    assert steepness.steepness.tolist() == steepness["p × (1 − p)"].tolist()

    booster = cells["classifier"]["booster"]
    assert booster.get_dump() == xt.train_toy(**CLASSIFIER).get_dump()
    table, splits = xt.importance(booster), xt.splits(booster)
    expected = [[16, 0.212037, 2.401431, 3.39260, 38.4229], [0] * 5]
    np.testing.assert_allclose(table, expected, rtol=3e-6)
    assert splits.tree.tolist() == list(range(16)) and booster.num_boosted_rounds() - 16 == 284
    p = booster[:16].inplace_predict(X[X[:, 0] < 0.856])
    assert len(p) == 5 and (p * (1 - p)).sum() < 1
    assert "cover 1.013" in working(at("03", "boosting", rounds=16), "n1")
    assert "no cut that min_child_weight allows" in text("03", "boosting", rounds=17)
    assert measures(at("03", "boosting", rounds=300))["weight"].tolist() == [16, 0]
    assert measures(at("03", "boosting", objective="reg:squarederror"))["weight"].tolist() == [1, 2]

    model, eight = cells["eight"]["model"], cells["eight"]["table"]
    assert [bar.get_width() for bar in cells["plot"]["ax"].patches] == [1, 6]
    assert model.get_booster().get_score() == model.get_booster().get_fscore() == {"a": 1, "b": 6}
    assert model.feature_importances_ == pytest.approx(eight.gain / eight.gain.sum())
    assert eight.total_gain.tolist() == [200, 10, 0]
    assert cells["picture"]["_"].feature.tolist() == ["a", "b", "b"]
    assert cells["slices"]["slices"] == [6.5 - 5, 6.5 - 1, 6.5 - 0.5]
    assert cells["frame"]["_"].iloc[-1].tolist() == [7, "Leaf", -6.5]
    assert cells["weights"]["_"] == {"f0": 20}
    assert 4 * np.exp(0.01) == pytest.approx(4.04, abs=1e-3)
    votes = [
        np.e,
        np.exp(0.01),
        4 / 5,
        1 / 5,
        4.04,
        5.04,
        4.04 / 5.04,
        4.04 / 5.04 - 4 / 5,
        0.01 * 0.8 * 0.2,
    ]
    given = ["0.5", "0.25", "2.5", "0.01", "0.99", "18.6", "218.6", "111.4", "1.013", "6.5"]
    assert_prose("03", [table.cover["f0"], eight.gain["b"], *votes], given)


def test_lesson_4_two_more_measures():
    table = after("04")["shap"]["table"]
    assert table.total_gain.idxmax() == "noise_continuous"
    rises = {}
    for name in planted.WEAK_SIGNAL:
        page = soup(at("04", "shuffle", column=name))
        rises[name] = float(page.select_one(".xt-sum b").text.replace("−", "-"))
        low, high = map(float, re.findall(r"average ([\d.]+)", page.select(".xt-plot")[1].text))
        assert (high - low < 0.1) == (name == "signal")
    assert rises["noise_continuous"] < 0.3 * rises["signal"]

    def pushes(row):
        alt = soup(at("04", "pushes", row=row)).select_one(".xt-plot")["aria-label"]
        return [float(size) for size in re.findall(r"\d+\.\d+", alt)]

    assert any(pushes(row)[1] > pushes(row)[0] for row in range(12))
    assert "in float32" not in text("04", "pushes")
    assert_prose("04", [], ["0.7", "0.3", "0.9", "0.5"])


def test_lesson_4_weak_signal():
    history = History(6, 0)
    signal = history.total_gain[:, 0]
    training, held_out = history.losses.values()
    assert signal[10] > 0.95 * signal[-1]
    assert (
        training[100] < training[20] < training[10] and held_out[100] > held_out[20] > held_out[10]
    )
    assert measures(at("04", "weak", rounds=20))["total_gain"].argmax() == 1
    assert measures(at("04", "weak", max_depth=1))["total_gain"].argmax() == 0
    assert history.total_gain[20] == pytest.approx(history.trial.scores(20)["total_gain"], rel=1e-4)


@pytest.mark.slow
def test_the_thirty_seeds_of_lessons_4_and_6():
    trials = [planted.trial(planted.weak_signal, seed, 100) for seed in range(30)]
    runs = [
        t.scores() | {"new": xt.held_out_gain(t.booster, *t.held_out).to_numpy()} for t in trials
    ]
    wins = {measure: sum(leaders(scores[measure]) for scores in runs) for measure in runs[0]}
    assert [wins[m][1] for m in ("weight", "total_gain", "total_cover")] == [30] * 3
    assert [wins[m][0] for m in ("permutation", "gain", "new")] == [30] * 3
    assert wins["cover"][0] >= 29 and 20 <= wins["mean |SHAP|"][0] < 30


def test_lesson_4_seeds():
    assert "7 of the 7 measures changed" in text("04", "seeds")
    assert 10 <= measures(at("04", "seeds"))["total_gain"][0] <= 13
    assert "No measure changed" in text("04", "seeds", vary="XGBoost's seed")
    assert "measures changed their" in text("04", "seeds", vary="XGBoost's seed", subsample=0.5)


def test_lesson_4_copies():
    def rows(**move):
        return np.array(list(measures(at("04", "copy", **move)).values())).T.tolist()

    original, copy, other = rows()
    assert copy == [0] * 7 and rows(first="copy") == [copy, original, other]
    for move in ({"blur": 0.1}, {"colsample_bytree": 0.67}):
        shared = rows(**move)
        assert 0 not in shared[0] + shared[1] and shared[0][-1] < original[-1]


def test_lesson_4_fever_and_cough():
    equal, more = (measures(at("04", "cough", bonus=bonus)) for bonus in (0, 10))
    assert [equal["total_gain"].tolist(), more["total_gain"].tolist()] == [
        [1600, 3200],
        [3200, 2500],
    ]
    assert [equal["mean |SHAP|"].tolist(), more["mean |SHAP|"].tolist()] == [[20, 20], [20, 25]]
    assert soup(at("04", "cough", bonus=10)).select_one(".xt-split text").text.startswith("cough")


def test_lesson_5():
    last = after("05")["replay"]
    assert text("05", "own").startswith("Helps on new rows")
    model, table, nodes, flipper = last["model"], last["table"], last["nodes"], "flipper_length_mm"
    assert len(last["penguins"]) == 344 and last["penguins"].species.cat.categories[2] == "Gentoo"
    assert last["booster"].num_boosted_rounds() == last["best"] + 10
    ranks = xt.importance(model).rank(ascending=False).loc[flipper]
    assert ranks.weight >= 4 and ranks.total_gain <= 3
    gains = table.query("feature == @flipper").gain
    assert gains.max() > gains.sum() / 4 and table.tree[gains.idxmax()] == 2
    assert table.query("output == 2").groupby("feature").gain.sum().idxmax() == flipper
    assert "class 2" in at("05", "explore").controls["classes"].options
    assert last["penguins"].groupby("species", observed=True)[flipper].mean().idxmax() == "Gentoo"
    assert xt.replay(last["stump"], last["x"], None).rows.tolist() == [6, 4, 2]
    assert set(last["first"].categories) < set(last["X"].island.cat.categories)
    assert nodes.agrees.all() and nodes.H[0] / nodes.rows[0] > 0.25
    assert sum(last["booster"].get_score().values()) > sum(last["used"].get_score().values())
    assert_prose("05", [], ["0.25"])


def test_lesson_6():
    cells = after("06")
    nodes = cells["train"]["_"]
    assert (nodes.G.tolist(), nodes.gain[0], nodes.leaf[1:].tolist()) == (
        [0, 20, -20],
        200,
        [-5, 5],
    )
    assert cells["hand"]["held_out"] == 140 and cells["reversed"]["_"]["a"] == -140

    def gains(round_):
        alt = soup(at("06", "new-rows", round=round_)).select(".xt-plot")[-1]["aria-label"]
        found = re.findall(r"−?\d[\d,.]*\d|\d", alt)
        return [float(n.replace("−", "-").replace(",", "")) for n in found]

    (garden, *new_garden), (door, *new_door) = gains(1), gains(2)
    assert (garden, door) == (16_900, 2133) and "splits on door" in text("06", "new-rows", round=2)
    assert len(new_garden) == 10 and all(0.6 * garden < gain < 1.4 * garden for gain in new_garden)
    assert sum(gain < 0 for gain in new_door) >= 3 and sum(gain > 0 for gain in new_door) >= 3
    assert "✓ XGBoost stored 2,133" in text("06", "new-rows", round=2)

    table = cells["weak"]["table"]
    assert table["on the training rows"].tolist() == pytest.approx(table.total_gain, rel=1e-4)
    assert table["on new rows"].idxmax() == "signal" and table["on new rows"].iloc[1] < -200
    noise = History(6, 0).held_out_gain[
        :, 1
    ]  # the first lucky splits cost little, and later ones more
    assert abs(noise[1]) < 10 and noise[100] < noise[20] < noise[5]
    assert measures(at("06", "rounds", data_seed=2))["held-out gain"].argmax() == 0

    deep, shallow = cells["limit"]["_"], cells["shallow"]["_"]
    assert (deep["held-out gain"][:5] < 0).sum() >= 3
    for scores in (deep.permutation, shallow.permutation, shallow["held-out gain"]):
        assert scores[:5].min() > scores[5:].max()
    assert_prose("06", [np.mean(cells["train"]["target"])])
