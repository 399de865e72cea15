"""Each lesson runs cleanly, and each number and claim in its prose is checked."""

import ast
import json
import re
from itertools import pairwise
from pathlib import Path

import nbformat
import numpy as np
import pytest
import xgboost as xgb
from course import LESSONS, after, at, measures, number, read, run_cell, text
from helpers import soup, working
from nbclient import NotebookClient
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.tree import DecisionTreeRegressor

import xgbteach as xt
from xgbteach.core.metrics import leaders
from xgbteach.core.toy import CLASSIFIER
from xgbteach.core.trace import Model
from xgbteach.figures.experiments import planted
from xgbteach.figures.experiments.weak_signal import History

RELEASED = sorted((Path(__file__).parent / "released").glob("*/*.ipynb"))
BACKED = set()


def backs(lesson, *cells):
    """Marks a test as the one for the folded answers in these cells."""
    BACKED.update((lesson, cell) for cell in cells)
    return lambda test: test


def assert_prose(lesson, values, given=()):
    """Each decimal in the prose is one of `values`, rounded, or a setting in `given`."""
    prose = " ".join(c.source for c in read(lesson).cells if c.cell_type == "markdown")
    for shown in set(re.findall(r"\d+\.\d+", prose)) - set(given):
        decimals = len(shown.partition(".")[2])
        assert shown in [f"{abs(value):.{decimals}f}" for value in values]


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

    # A page folds what a guess's cell prints. In Jupyter too, the explanation is folded.
    for place, cell in enumerate(cells):
        if "**Guess:**" in cell.source and "<details>" not in cell.source.split("**Guess:**")[1]:
            code, why = cells[place + 1 : place + 3]
            assert code.cell_type == "code" and code.metadata.tags == ["reveal"]
            assert why.source.startswith("<details>")
    folded = {(lesson, cell.id) for cell in cells if "<details>" in cell.source}
    assert folded == {backed for backed in BACKED if backed[0] == lesson}


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_stated_time_is_a_beginners(lesson):
    """80 words a minute, a minute for a cell of code, and three for a figure or an exercise."""
    notebook = read(lesson)
    prose = " ".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    shown = [scope["_"] for scope in after(lesson).values()]
    minutes = len(prose.split()) / 80 + sum(3 if hasattr(one, "controls") else 1 for one in shown)
    stated = notebook.metadata.xgbteach.minutes
    least, most = map(int, stated.split(" to "))
    assert f"{stated} minutes" in notebook.cells[0].source and least <= minutes <= most
    assert ("A good place to stop" in prose) == (most > 45)


@pytest.mark.parametrize("kinds", [["markdown"], ["markdown", "code"]])
def test_the_course_is_no_longer_than_it_was(kinds):
    def words(paths):
        cells = [cell for path in paths for cell in nbformat.read(path, 4).cells]
        return sum(len(cell.source.split()) for cell in cells if cell.cell_type in kinds)

    before = [path for path in RELEASED if path.match("1a914e9/0*")]
    assert len(before) == len(LESSONS) and words(LESSONS.values()) <= words(before)


@pytest.mark.parametrize("lesson", LESSONS)
def test_no_cell_changes_what_an_earlier_cell_uses(lesson):
    """So a learner can run any cell again, and see what the text says."""
    seen = list(after(lesson).values())
    for cell, then in zip((c for c in read(lesson).cells if c.cell_type == "code"), seen):
        nodes = [node for node in ast.walk(ast.parse(cell.source)) if isinstance(node, ast.Name)]
        made = {node.id for node in nodes if isinstance(node.ctx, ast.Store)}
        for name in ({node.id for node in nodes} - made) & then.keys():
            assert then.get(name) is seen[-1].get(name), (cell.id, name)


@backs("01", "scores-why", "gain-why", "lab-questions")
def test_lesson_1_the_five():
    cells = after("01")
    booster = cells["train"]["booster"]
    table = xt.importance(booster)
    assert booster.get_dump() == xt.train_toy().get_dump()
    assert table.idxmax().tolist() == ["f1", "f1", "f0", "f1", "f0"]
    for cell in ("weight", "total-cover", "cover", "total-gain"):
        assert cells[cell]["_"][0] == pytest.approx(cells[cell]["_"][1])
    assert cells["gain"]["_"] == pytest.approx(0.75 / 2)
    np.testing.assert_allclose(cells["group"]["_"], table)

    assert measures(at("01", "lab", max_depth=1))["weight"].tolist() == [1, 0]
    assert list(xt.train_toy(1).get_score()) == ["f0"]
    assert measures(at("01", "lab", data_seed=3))["weight"].tolist() == [3, 0]
    first = [measures(at("01", "lab", label_seed=n))["total_gain"].argmax() for n in range(5)]
    assert first == [1, 1, 1, 1, 0]


@backs("01", "what-if-answers", "flats-answers")
def test_lesson_1_what_if():
    example = at("01", "what-if").example

    def scores(*cell):
        return xt.importance(example.changed(*cell).train())

    assert scores(3, 2, 1).weight["f1"] == 0 and scores(0, 2, 1).weight["f0"] == 0
    tree = Model(example).tree()
    assert tree.members[tree.path(3)[-1].id].tolist() == [0, 3]
    assert [node.name for node in tree.path(3)[:-1]] == ["f0", "f1", "f1"]
    usual, neighbour = xt.importance(example.train()), np.sort(example.X.f0)[4]
    assert scores(3, 0, neighbour + 0.01).equals(usual)
    assert not scores(3, 0, neighbour - 0.01).equals(usual)
    stretched = example.table.assign(f0=np.exp(example.X.f0), f1=example.X.f1**3)
    assert xt.importance(xt.Example(stretched, "y", base_score=0.5).train()).equals(usual)

    flats, root = measures(at("01", "flats")), Model(xt.flats()).roots[0]
    assert flats["weight"].tolist() == [1, 1, 2] and xt.flats().y.mean() == 200
    assert flats["total_gain"].tolist() == [35_000, 2005, 6403]
    assert [node.name for node in root.walk(1)] == ["size", "garden", "garden"]
    assert "35,000, garden has 6,403 and floor 2,005" in read("01").cells[0].source


def test_lesson_1_versions():
    cells, (X, y), splits = after("01"), xt.toy_data(), xt.splits(xt.train_toy())
    today = xgb.train({"max_depth": 3}, xgb.DMatrix(X, y), 1)
    as_told = {"max_depth": 3, "base_score": y.mean(), "tree_method": "hist"}
    assert today.get_dump() == xgb.train(as_told, xgb.DMatrix(X, y), 1).get_dump()
    saved = (Path(__file__).parent / "models" / f"{v}-tuned.json" for v in ("1.7.6", "2.1.4"))
    old, new = (json.loads(path.read_text())["learner"]["learner_model_param"] for path in saved)
    assert float(old["base_score"]) == 0.5 != float(new["base_score"])
    restored = cells["start"]["root"]
    assert restored.gain == pytest.approx(splits.gain[0], abs=1e-6)
    assert restored.threshold in X[:, 0].astype("f4")
    assert splits.threshold[0] == pytest.approx(np.sort(X[:, 0])[4:6].mean())
    numbers = [splits.gain[0], xt.splits(today).gain[0], y.mean(), restored.threshold]
    on_f1 = splits.gain[1:]
    assert_prose("01", [*numbers, splits.threshold[0], on_f1.sum(), on_f1.mean()], ["0.5", "2.0"])


@backs("02", "one-answers", "leaf-answers")
def test_lesson_2_one_bowl():
    assert "best step 0.5" in text("02", "one-row")
    assert soup(at("02", "one-row", step=1)).select_one(".xt-sum b").text == "0"
    tried = after("02")["try-steps"]
    loss, y, best = tried["loss"], tried["y"], tried["best"]
    assert (best, loss(0) - loss(best)) == pytest.approx((3 / 11, 9 / 22), abs=5e-4)

    free, usual = text("02", "bowl", reg_lambda=0, step=0.3), text("02", "bowl", step=0.25)
    assert "best step 0.3" in free and "best step 0.273" in usual and y.mean() == 0.5 + 0.3
    assert 0.273 not in at("02", "bowl").scene.controls[0].values
    assert -3 + 11 * best / 2 == pytest.approx(-3 / 2, abs=2e-3)  # the bracket is ½G
    assert "slope G = −3" in free and "slope G = −3" in usual
    change = (0.81 - y) ** 2 - (0.8 - y) ** 2
    assert y.sum() == 8 and 0 < -change[y == 1].sum() < change[y == 0].sum()
    for step, longer in pairwise(np.linspace(3 / 11, 0.3, 5)):
        assert loss(longer, reg_lambda=0) < loss(step, reg_lambda=0) and loss(longer) > loss(step)
    assert (loss(0.2) - loss(0.2, reg_lambda=0)) == pytest.approx((0.5 + 0.2 - 0.5) ** 2 / 2)


@backs("02", "two-answers", "eta-why")
def test_lesson_2_two_bowls():
    cells, root = after("02"), xt.splits(xt.train_toy()).iloc[0]
    opening = text("02", "two-bowls")
    assert "0.133 more" in opening and "0.417 on the left , 0.083 on the right" in opening
    close = text("02", "two-bowls", cut=2)
    assert re.search(r"\d less", close) and "0.333 on the left , 0.222 on the right" in close
    assert re.search(r"\d more", text("02", "two-bowls", cut=2, reg_lambda=0))  # so it is λ's doing
    assert cells["gain"]["gain"] == pytest.approx(root.gain, abs=1e-6)

    g, left = cells["eta"]["g"], cells["eta"]["left"]
    step = -g[left].sum() / 6
    assert cells["eta"]["_"].tolist() == pytest.approx([0.5 + 0.3 * step] * 5)
    assert xt.splits(xt.train_toy(eta=1)).gain.equals(xt.splits(xt.train_toy()).gain)
    numbers = [3 / 11, root.gain, root.gain / 2, step, 0.3 * step, 0.5 + 0.3 * step, g[left].sum()]
    assert_prose("02", numbers, ["0.5", "0.3", "0.8", "0.4", "0.48", "0.23"])


@backs("02", "search-answers", "regularise-answers")
def test_lesson_2_search_and_brakes():
    shown = at("02", "be-the-tree", feature="f1", cut=7, xgboost="shown")
    assert "stored gain 0.48. You found it" in shown.html
    assert "G = −2.5, H = 7" in shown.html and "G = 0.5, H = 3" in shown.html  # six 1s in seven
    on_f0 = soup(shown).select_one(".xt-plot")["aria-label"].split(": ")[1]
    assert round(max(map(number, on_f0.split(", "))), 2) == 0.23

    def splits(**params):
        at("02", "regularise", **params)
        return xt.splits(xt.train_toy(**params))

    usual = splits()
    assert splits(reg_lambda=2).threshold.equals(usual.threshold)
    heavy = splits(reg_lambda=3)
    assert len(heavy) == 4 and heavy.threshold[0] != usual.threshold[0]
    assert heavy.gain[0] > 2.5**2 / 8 + 0.5**2 / 8 - 3**2 / 13  # our root's, at this λ
    assert splits(gamma=0.3).equals(usual) and usual.gain[0] < 0.3 < usual.gain[1]
    assert splits(gamma=0.4).empty and xt.splits(xt.train_toy(gamma=0.3, tree_method="hist")).empty
    assert splits(min_child_weight=3).feature.tolist() == ["f0"]
    on_f1 = Model(at("02", "regularise").example).roots[0].splits()[1:]
    assert all(min(side.cover for side in split.children) < 3 for split in on_f1)


@backs("03", "add-answers")
def test_lesson_3_trees_add_up():
    cells, first = after("03"), soup(at("03", "add-up")).text
    assert "Row 10" in first and "200 + 18.6 = 218.6" in first and "218.6 − 330 = −111.4" in first
    flats = Model(xt.flats(), max_depth=2, num_boost_round=8)
    at_roots = [root.gain for root in flats.roots]
    gains = [sum(split.gain for split in root.splits()) for root in flats.roots]
    assert at_roots == sorted(at_roots, reverse=True) and sum(gains[:2]) > sum(gains) / 2
    errors = abs(flats.margins - xt.flats().y)
    assert (errors[-1] < errors[0]).all()
    second = xt.splits(cells["second-tree"]["two"]).query("tree == 1").iloc[0]
    assert (second.feature, second.threshold) == ("size", 70)
    assert cells["second-tree"]["gain"] == pytest.approx(second.gain, rel=1e-5)


@backs("03", "curve-answers", "wrong-text")
def test_lesson_3_steepness():
    opening, last = (soup(at("03", "s-curve", rounds=n)).text for n in (1, 50))
    assert "0.5 × 0.5 = 0.25" in opening and "H = 2.5" in opening
    assert float(re.search(r"H = ([\d.]+)", last)[1]) < 0.5
    steepness, probability = (after("03")["steepness"][name] for name in ("_", "probability"))
    assert steepness.steepness.tolist() == steepness["p × (1 − p)"].tolist()
    for p, new, extra in [(0.1, 10, 9), (0.5, 50, 25), (0.8, 80, 16)]:
        assert round(10_000 * p * (np.exp(0.01) - 1)) == new and round(new - p * new) == extra
        assert round(10_000 * (probability(np.log(p / (1 - p)) + 0.01) - p)) == extra

    # From p = 0.5, a row labelled 1 has g = −0.5 and h = 0.25. Its loss is only nearly that bowl.
    steps = np.array([0.1, 3])
    loss, bowl = np.log(0.5 / probability(steps)), -0.5 * steps + 0.25 * steps**2 / 2
    assert np.isclose(loss, bowl, rtol=1e-3).tolist() == [True, False]

    params = {"objective": "binary:logistic", "base_score": 0.99, "min_child_weight": 0, "eta": 1}
    X, y = np.array([[0], [1]]), [0, 1]
    nodes = xt.replay(xgb.train(params, xgb.DMatrix(X, y), 1), X, y)
    assert nodes.H[1:].tolist() == pytest.approx([0.01, 0.01], abs=2e-4)
    assert nodes.leaf[1:].tolist() == pytest.approx([-0.99, 0.01], abs=0.011)


@backs("03", "surprises", "boosting-answers")
def test_lesson_3_three_hundred_trees():
    booster, (X, y) = after("03")["classifier"]["booster"], xt.toy_data()
    assert booster.get_dump() == xt.train_toy(**CLASSIFIER).get_dump()
    table, splits = xt.importance(booster), xt.splits(booster)
    expected = [[16, 0.212037, 2.401431, 3.39260, 38.4229], [0] * 5]
    np.testing.assert_allclose(table, expected, rtol=3e-6)
    assert splits.tree.tolist() == list(range(16)) and booster.num_boosted_rounds() - 16 == 284
    assert xt.replay(booster[:1], X, y).H.tolist() == [2.5, 1.25, 1.25]
    assert "f1" in xt.train_toy(**CLASSIFIER, min_child_weight=0).get_score()
    p = booster[:16].inplace_predict(X[X[:, 0] < 0.856])
    assert len(p) == 5 and (p * (1 - p)).sum() < 1
    assert "cover 1.013" in working(at("03", "boosting", rounds=16), "n1")
    assert measures(at("03", "boosting", rounds=17))["weight"].tolist() == [16, 0]
    assert measures(at("03", "boosting", rounds=300))["weight"].tolist() == [16, 0]
    assert measures(at("03", "boosting", objective="reg:squarederror"))["weight"].tolist() == [1, 2]


@backs("03", "class-weights-why", "plot-why")
def test_lesson_3_class_weights_and_calls():
    cells, (X, y) = after("03"), xt.toy_data()
    weighted, params = cells["class-weights"]["root"], cells["class-weights"]["params"]
    plain = xt.splits(xgb.train(params, xgb.DMatrix(X, 1 - y), 1)).iloc[0]
    assert (plain.cover, weighted.cover, (1 - y).sum()) == (2.5, (2 * 4 + 8) * 0.25, 2)
    repeated = np.repeat(range(10), np.where(y, 1, 4))
    for rows in (
        xgb.DMatrix(X[repeated], 1 - y[repeated]),
        xgb.DMatrix(X, 1 - y, weight=np.where(y, 1, 4)),
    ):
        same = xt.splits(xgb.train(params, rows, 1)).iloc[0]
        assert (same.cover, same.gain) == pytest.approx((weighted.cover, weighted.gain))
    rows = xgb.DMatrix(*xt.toy_data(rows=60))
    models = (xgb.train(params | {"scale_pos_weight": n}, rows, 1) for n in (1, 4))
    assert len({xt.splits(model).threshold[0] for model in models}) == 2

    model, eight, T, labels = (cells["eight"][name] for name in ("model", "_", "T", "labels"))
    assert [bar.get_width() for bar in cells["plot"]["ax"].patches] == [1, 6]
    assert model.get_booster().get_score() == model.get_booster().get_fscore() == {"a": 1, "b": 6}
    assert model.feature_importances_ == pytest.approx(eight.gain / eight.gain.sum())
    theirs = DecisionTreeRegressor().fit(T, labels).feature_importances_
    assert GradientBoostingRegressor().fit(T, labels).feature_importances_ == pytest.approx(theirs)
    assert eight.total_gain.tolist() == [200, 10] and theirs == pytest.approx([200 / 210, 10 / 210])
    numbers = [
        np.e,
        np.exp(0.01),
        2.401,
        plain.gain,
        weighted.gain,
        *model.feature_importances_,
        *theirs,
    ]
    above = ["0.5", "0.25", "2.5", "0.01", "0.99", "18.6", "218.6", "111.4", "1.013"]
    assert_prose("03", [*numbers, 0.1, 0.8, 0.2, 0.8 * 0.2 * 0.01], above)


@backs("04", "fit-why", "weak-answers")
def test_lesson_4_why_noise_wins():
    cell, history = after("04")["fit"]["_"].total_gain, History(6, 0)
    assert cell.noise_continuous == cell.max() > 1.5 * cell.signal
    assert measures(at("04", "weak", rounds=100))["total_gain"].round().tolist() == cell.tolist()
    signal = history.total_gain[:, 0]
    training, held_out = (loss[[10, 20, 50, 100]] for loss in history.losses.values())
    assert signal[10] > 0.95 * signal[-1]
    assert (np.diff(training) < 0).all() and (np.diff(held_out) > 0).all()
    deep, small = (measures(at("04", "weak", rounds=100, max_depth=n)) for n in (6, 1))
    assert small["total_gain"].argmax() == 0 and small["weight"][1] < deep["weight"][1] / 10
    assert deep["gain"][1] < deep["gain"][0] / 10  # many splits, and each gains a little


@backs("04", "shuffle-answers", "shap-answers")
def test_lesson_4_cells_and_figures_give_the_same_numbers():
    table = after("04")["shap"]["_"]
    shown = measures(at("04", "weak", rounds=100, measures="of predictions too"))
    for name in ("permutation", "mean |SHAP|"):
        assert shown[name] == pytest.approx(table[name], abs=6e-4)
    for name in ("signal", "noise_continuous"):
        page = soup(at("04", "shuffle", column=name))
        assert number(page.select(".xt-sum b")[-1].text) == pytest.approx(table.permutation[name])
        low, high = map(float, re.findall(r"average ([\d.]+)", page.select(".xt-plot")[1].text))
        assert abs(high - low) < 0.03 if name == "signal" else high - low > 0.2
        changed = [row.select("td")[1].text.split(" → ") for row in page.select("tbody tr")]
        assert sum(old != new for old, new in changed) >= 4
        assert f"{table['mean |SHAP|'][name]:g}" in text("04", "pushes")
    assert "in float32" not in text("04", "pushes")
    signal, noise = table.iloc[0], table.iloc[1]
    assert noise.permutation < signal.permutation / 10
    assert noise["mean |SHAP|"] > signal["mean |SHAP|"] / 2
    assert_prose("04", [signal.permutation], ["0.7", "0.3", "0.9", "0.5"])


@pytest.mark.slow
def test_the_thirty_seeds_of_lessons_4_and_6():
    trials = [planted.Trial(planted.weak_signal, seed, 100) for seed in range(30)]
    runs = [
        t.scores() | {"new": xt.held_out_gain(t.booster, *t.held_out).to_numpy()} for t in trials
    ]
    wins = {measure: sum(leaders(scores[measure])[0] for scores in runs) for measure in runs[0]}
    assert [wins[m] for m in ("weight", "total_gain", "total_cover", "new")] == [0, 0, 0, 30]
    assert min(wins[m] for m in ("permutation", "gain", "cover")) >= 29
    assert 20 <= wins["mean |SHAP|"] < 30


@backs("04", "seeds-answers")
def test_lesson_4_seeds():
    def wins_and_lines(**state):
        page = soup(at("04", "seeds", **state))
        lines = {line["points"] for line in page.select("polyline")}
        return int(page.select_one(".xt-finding b").text.split()[0]), len(lines)

    assert 12 <= wins_and_lines()[0] <= 15
    for measure in at("04", "seeds").controls["measure"].options:
        assert wins_and_lines(measure=measure)[0] < 20
    assert wins_and_lines(vary="XGBoost's seed") == (20, 1)
    assert wins_and_lines(vary="XGBoost's seed", subsample=0.5) == (20, 20)


@backs("04", "copy-answers")
def test_lesson_4_copies():
    def rows(**move):
        return np.array(list(measures(at("04", "copy", **move)).values())).T.tolist()

    original, copy, other = rows()
    assert copy == [0] * 7 and rows(first="copy") == [copy, original, other]
    for move in ({"blur": 0.1}, {"colsample_bytree": 0.67}):
        shared = rows(**move)
        assert 0 not in shared[0] + shared[1] and shared[0][-1] < original[-1]


@backs("04", "cough-answers")
def test_lesson_4_fever_and_cough():
    equal, more = (measures(at("04", "cough", bonus=bonus)) for bonus in (0, 10))
    assert [*equal["total_gain"], *more["total_gain"]] == [1600, 3200, 3200, 2500]
    assert [*equal["mean |SHAP|"], *more["mean |SHAP|"]] == [20, 20, 20, 25]
    patients = at("04", "cough", bonus=10).example
    splits = xt.splits(patients.train())
    assert splits.feature.tolist() == ["cough", "fever"] and splits.gain.idxmax() == 1
    fitted = [patients.train(reg_lambda=n).inplace_predict(patients.X) for n in (0, 1)]
    assert [np.allclose(own, patients.y) for own in fitted] == [True, False]


@backs("05", "grouped-why", "explore-answers", "resample-why")
def test_lesson_5_columns_and_resamples():
    cells = after("05")
    columns, shop = (
        cells["shops"]["_"].filter(like="shop", axis=0),
        cells["grouped"]["_"].loc["shop"],
    )
    assert columns.total_gain.tolist() == [96, 48, 16, 0] and columns.gain.sum() == 152
    assert (shop.weight, shop.total_gain, shop.gain) == (4, 160, 40)

    pipeline, penguins = cells["fit"]["pipeline"], cells["fit"]["penguins"]
    assert pipeline[-1].n_features_in_ == 13 and pipeline[-1].get_booster().feature_names is None
    assert sorted(cells["raw"]["_"].index) == sorted(cells["raw"]["X"])
    splits = xt.splits(pipeline)
    largest = splits[splits.feature.str.startswith("sex")].nlargest(1, "gain").iloc[0]
    assert (largest.tree, largest.depth, splits.feature[0]) == (0, 1, "species_Gentoo")
    assert largest.cover == (cells["fit"]["X_train"].species == "Gentoo").sum()
    light, middle, heavy = penguins.groupby("species").body_mass_g.mean()
    assert heavy > 1.3 * max(light, middle)

    gains, runs = cells["raw"]["_"].total_gain, cells["resample"]["runs"]
    assert f"{gains.species / gains.sum():.0%}" in text("05", "explore")
    assert gains.bill_depth_mm == pytest.approx(gains.bill_length_mm, rel=0.05)
    assert 7 <= (runs.bill_depth_mm > runs.bill_length_mm).sum() <= 13
    assert (runs.sex > runs.bill_depth_mm).sum() == 20


@backs("05", "late-why", "blanks-why")
def test_lesson_5_late_trees_and_blanks():
    last = after("05")["own"]
    booster, used, rows = last["booster"], last["used"], last["check_on"][0][0]
    assert booster.num_boosted_rounds() == used.num_boosted_rounds() + 10
    assert (last["stopped"].predict(rows) == used.inplace_predict(rows)).all()
    assert (xt.importance(booster).weight.sum() > xt.importance(used).weight.sum()).all()
    leaves = last["stump"].predict(xgb.DMatrix(last["x"]), pred_leaf=True).ravel()
    assert leaves.tolist() == [1, 1, 2, 2, 1, 1]
    only_blanks = xgb.DMatrix(np.array([[1], [1], [np.nan], [np.nan]]), [0, 0, 9, 9])
    assert xgb.train({}, only_blanks, 1).get_score() == {"f0": 1}
    own = text("05", "own")
    assert "species" in soup(last["_"]).select_one(".xt-verdict").text
    assert "5 shuffled folds" in own and "mass_kg, held-out R²" in own
    assert "species leads on total_gain" in own
    assert "doubt" not in own and "stretches" not in own
    assert_prose("05", [])


@backs("06", "figure-answers", "reversed-why")
def test_lesson_6_one_split():
    def steps_and_sums(round_):
        """For each set of new rows: the signs of −G′ × w on its two sides, and its gain."""
        for draw in range(1, 11):
            page = soup(at("06", "new-rows", round=round_, new_rows=draw))
            w = re.findall(r"w = (\S+)", page.select_one(".xt-plot").get_text(" "))
            *G, gain = (number(b.text) for b in page.select("div[data-answer] b"))
            yield min(-a * number(b) for a, b in zip(G, w)), gain

    assert "splits on garden" in soup(at("06", "new-rows")).text
    assert all(agreement > 0 for agreement, _ in steps_and_sums(1))
    door = soup(at("06", "new-rows", round=2)).text
    assert "splits on door <" in door and "w = −20" in door
    assert 3 <= sum(gain < 0 for _, gain in steps_and_sums(2)) <= 7

    cells = after("06")
    nodes, hand = cells["train"]["_"], cells["hand"]
    assert (-nodes.G * nodes.leaf)[1:].tolist() == [100, 100] and nodes.gain[0] == 200
    assert nodes.leaf[1:].tolist() == [-5, 5] and hand["new"].g.tolist() == [4.5, 2.5, -2.5, -4.5]
    assert (hand["left"], hand["right"], hand["parent"]) == (35, 35, 0)
    assert xt.held_out_gain(hand["stump"], hand["new"][["a"]], hand["new"].y)["a"] == 140
    assert cells["reversed"]["_"]["a"] == -140
    slow = xgb.XGBRegressor(**hand["stump"].get_params() | {"learning_rate": 0.3})
    slow.fit(hand["T"], hand["labels"])  # w is the step before the learning rate
    assert xt.held_out_gain(slow, hand["new"][["a"]], hand["new"].y)["a"] == pytest.approx(140)
    assert_prose("06", [np.mean(cells["train"]["labels"]), *hand["new"].g])


@backs("06", "weak-why", "rounds-answers", "limit-why")
def test_lesson_6_many_splits():
    cells = after("06")
    table = cells["weak"]["table"]
    assert table["on the training rows"].tolist() == pytest.approx(table.total_gain, rel=1e-4)
    assert table["on new rows"].idxmax() == "signal" and table["on new rows"].iloc[1] < -200
    stops = [1, 2, 5, 10, 20, 50, 100]
    noise = [measures(at("06", "rounds", rounds=n))["held-out gain"][1] for n in stops]
    assert abs(noise[0]) < 1 and (np.diff(noise) < 0).all()
    assert noise[-1] == pytest.approx(table["on new rows"].iloc[1], abs=0.01)

    # One lucky group, whose new rows ask for nothing: only the later steps do harm.
    X = np.array([[0], [0], [1], [1]])
    lucky = xgb.train({"base_score": 0}, xgb.DMatrix(X, [-5, -5, 5, 5]), 2)
    first, both = (xt.held_out_gain(lucky[:n], X, [1, -1, 1, -1]).sum() for n in (1, 2))
    assert first == 0 and both < 0

    deep, shallow = cells["limit"]["_"], cells["shallow"]["_"]
    assert (deep["held-out gain"][:5] < 0).sum() >= 3 and deep["held-out gain"][5:].max() > 0
    for scores in (deep.permutation, shallow.permutation, shallow["held-out gain"]):
        assert scores[:5].min() > scores[5:].max()
