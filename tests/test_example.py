"""Any small table: every figure's numbers are XGBoost's own."""

import json
import re
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from helpers import METRICS, soup, working
from hypothesis import example as always
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

import xgbteach as xt
from xgbteach.core.search import cuts
from xgbteach.core.trace import Model
from xgbteach.draw.node_words import answers, condition
from xgbteach.draw.scale import Scale
from xgbteach.draw.text import num, signed
from xgbteach.figures.stopping import CAN_GROW, leaf_reasons
from xgbteach.show import assets
from xgbteach.show.frozen import freeze


def random_example(seed):
    """Ties, blanks, text, yes/no and any scale, with either objective."""
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([4, 7, 12, 20, 40]))
    kinds = [
        lambda: rng.normal(size=rows) * 10.0 ** rng.integers(-5, 8),
        lambda: rng.integers(0, 4, rows),
        lambda: rng.random(rows) < 0.5,
        lambda: rng.choice(list("abcdef")[: rng.integers(1, 7)], rows),
    ]
    table = pd.DataFrame()
    for column in range(rng.integers(1, 9)):
        values = pd.Series(kinds[rng.integers(0, 3 if seed % 2 else 4)]())
        table[f"c{column}"] = values.mask(rng.random(rows) < 0.25) if rng.random() < 0.3 else values
    params = {"reg_lambda": rng.choice([0, 1, 2.5]), "min_child_weight": rng.choice([0.1, 1])}
    if rng.random() < 0.5:
        table["y"] = rng.permutation(["no", "yes", *rng.choice(["no", "yes"], rows - 2)])
        params["objective"] = rng.choice(["binary:logistic", "reg:squarederror"]).item()
    else:
        table["y"] = rng.integers(-20, 50, rows) * 10.0 ** rng.integers(-1, 5)
    return xt.Example(table, "y", **params)


def by_xgboost(example, rounds=1, **params):
    """Trained by XGBoost's own route, from the example's table."""
    X = example.table
    y = X.pop(example.target)
    y = y.cat.codes if y.dtype == "category" else y
    method = "hist" if (X.dtypes == "category").any() else "exact"
    params = {"max_depth": 3, "tree_method": method, "nthread": 1} | example.params | params
    start = np.clip(y.mean(), 0.01, 0.99) if "logistic" in params.get("objective", "") else y.mean()
    rows = xgb.DMatrix(X, y, enable_categorical=True)
    return xgb.train({"base_score": start} | params, rows, rounds), rows


def assert_shows(figure, booster):
    page = soup(figure)
    for metric in METRICS:
        stored = booster.get_score(importance_type=metric)
        for feature, name in enumerate(booster.feature_names):
            shown = page.select_one(f'[data-pick="f{feature}.{metric}"]')["aria-label"]
            assert re.split(": |, ", shown)[1] == num(stored.get(name, 0))
    for node in page.select("[data-when^=n]"):
        assert "✓ XGBoost stored" in node.text


def random_edits(example, rng):
    edits = []
    for _ in range(rng.integers(0, 4)):
        column = int(rng.integers(0, len(example.columns) + 1))
        values = [*example.columns, example.label][column].values
        if len(known := values[~np.isnan(values)]):
            edits.append([int(rng.integers(0, len(example))), [[column, rng.choice(known).item()]]])
    return edits


examples = st.integers(0, 10**6).map(random_example)


@settings(max_examples=40)
@given(examples, st.integers(1, 5), st.integers(0, 99))
def test_the_lab_shows_xgboosts_numbers_after_any_edits(example, depth, seed):
    lab = xt.lab(depth, example=example)
    lab.set(edits=random_edits(example, np.random.default_rng(seed)))
    booster, _ = by_xgboost(lab.example, max_depth=depth)
    assert_shows(lab, booster)
    assert xt.splits(lab.example.train(depth)).equals(xt.splits(booster))
    ElementTree.fromstring(f"<div>{lab.html}</div>")


@settings(max_examples=100)
@given(examples)
def test_rows_go_where_xgboost_sends_them_and_the_hand_search_agrees(example):
    tree = Model(example, max_depth=2).tree()
    booster, rows = by_xgboost(example, max_depth=2)
    leaves = booster.predict(rows, pred_leaf=True).ravel()
    assert [tree.path(row)[-1].id for row in range(len(example))] == leaves.tolist()
    if "c" in booster.feature_types and xgb.__version__ < "3.5":
        return  # earlier versions try a few other sets of words
    for node in tree.root.splits():
        allowed = [c.gain for c in cuts(tree, tree.members[node.id]) if c.allowed(tree.settings)]
        assert max(allowed) == pytest.approx(node.gain, rel=2e-3)
    deeper = Model(example, max_depth=3).tree().root
    grows = len(deeper.splits()) > len(tree.root.splits())
    noise = max((node.gain for node in deeper.splits()), default=0) * 1e-6
    if all(node.gain > noise for node in deeper.splits()):  # not a split on float32's rounding
        assert (CAN_GROW in leaf_reasons(tree).values()) == grows


@settings(max_examples=10)
@given(examples)
def test_the_other_figures_show_xgboosts_numbers(example):
    booster, rows = by_xgboost(example, max_depth=1)
    splits = xt.splits(booster)
    if len(splits):
        gain = num(splits.gain[0])
        figure = xt.be_the_tree(example=example)
        figure.set(xgboost="shown")
        assert f"stored gain {gain}." in figure.html
        assert f"and stored {gain}" in xt.two_bowls(example=example).html
        left = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]
        value = left["trees"][0]["split_conditions"][left["trees"][0]["left_children"][0]]
        best = re.search(r">best step ([^:<]+)", xt.bowl("left side", example=example).html)
        shown = float(best[1].replace("−", "-").replace(",", ""))
        assert shown == pytest.approx(value / 0.3, rel=0.05, abs=1e-6)
        assert gain in xt.walkthrough(1, example=example).html

    figure = xt.regularise(example=example)
    figure.set(reg_lambda=3, min_child_weight=2)
    assert_shows(figure, by_xgboost(example, reg_lambda=3, min_child_weight=2)[0])

    figure = xt.boosting(example=example)
    figure.set(rounds=4)
    assert_shows(figure, by_xgboost(example, 4)[0])

    figure = xt.trees_add_up(example=example)
    figure.set(row=1, rounds=5)
    prediction = by_xgboost(example, 5, max_depth=2)[0].predict(rows)[1]
    assert f"predict says {num(float(prediction))}" in soup(figure).text

    booster, _ = by_xgboost(example, 20)
    pushes = booster.predict(rows, pred_contribs=True)[0, :-1].tolist()
    assert (
        f"Pushes of {', '.join(map(signed, pushes))} lead" in xt.shap_pushes(example=example).html
    )
    margins = booster.predict(rows, output_margin=True)
    loss = float(Model(example).objective.loss(margins, example.y).mean())
    before = re.search(r"\d − (\S+) ", soup(xt.shuffle(example=example)).select_one(".xt-sum").text)
    assert float(before[1].replace(",", "")) == pytest.approx(loss, rel=0.05)

    if len(example) >= 8:
        seen, new = example.take(slice(0, None, 2)), example.take(slice(1, None, 2))
        held_out = xt.held_out_gain(by_xgboost(seen, 2, max_depth=1)[0], new.X, new.y)
        figure, shown = xt.new_rows(example=example), 0
        for round_ in (1, 2):
            figure.set(round=round_)
            for gain in soup(figure).select("div[data-answer] .xt-sum b"):
                shown += float(gain.text.replace("−", "-").replace(",", ""))
        assert shown == pytest.approx(held_out.sum(), rel=2e-3, abs=2e-3)

    if example.label.words:
        figure = xt.s_curve(example=example)
        figure.set(rounds=3)
        dump = by_xgboost(example, 3, objective="binary:logistic")[0].get_dump(with_stats=True)[2]
        cover = float(re.search(r"cover=([\d.e-]+)", dump)[1])
        assert f"stored cover {num(cover)}" in figure.html


def passes(node, cell):
    """A split's words, read as a learner would read them."""
    _, test = condition(node)
    if test.startswith("<"):
        return cell < float(test[2:].replace("−", "-"))
    return str(cell) in test[3:].split(" or ")


@given(examples)
@always(xt.Example(pd.DataFrame({"c0": ["no", "no", "yes", "yes"], "y": [0, 0, 9, 9]}), "y"))
def test_the_branches_and_the_regions_say_where_rows_go(example):
    example = xt.Example(example.table.iloc[:, [0, -1]], "y", **example.params)
    tree, table = Model(example).tree(), example.table
    for node in tree.root.splits():
        for child, answer in zip(node.children, answers(node, blanks=True)):
            for cell in table.c0[tree.members[child.id]]:
                if node.parts_blanks:
                    assert pd.isna(cell) == (answer == "yes")
                elif pd.isna(cell):
                    assert "blank" in answer
                else:
                    assert passes(node, cell) == answer.startswith("yes")

    page, scale = soup(xt.lab(example=example)), Scale(example.columns[0])
    axis = json.loads(page.select_one("[data-axes]")["data-axes"])[0]
    slope = np.diff(axis["pixels"])[0] / np.diff(axis["values"])[0]
    for point, value in zip(page.select(".xt-point"), scale.positions(), strict=True):
        x = axis["pixels"][0] + slope * (value - axis["values"][0])
        own = page.select(f'.xt-region[data-lit$="n{tree.path(int(point["data-row"]))[-1].id}"]')
        assert any(-1 < x - float(box["x"]) < float(box["width"]) + 1 for box in own)


def test_a_gain_that_the_rows_do_not_give_is_not_ticked():
    model = Model(xt.flats())
    model.roots[0].gain *= 1.01
    assert [node.agrees for node in model.tree().root.splits()] == [False, True, True, True]


def test_a_page_holds_every_flip_at_every_depth_and_says_what_needs_python(offline, tmp_path):
    labs = [freeze(xt.lab(example=example).scene) for example in (xt.lab().example, xt.flats())]
    script = f"{assets.script()}\ndocument.querySelectorAll('figure').forEach(thaw);"
    markup = f'<meta charset="utf-8">{"".join(labs)}<script type="module">{script}</script>'
    (tmp_path / "labs.html").write_text(markup, "utf-8")
    offline.goto((tmp_path / "labs.html").as_uri())
    expect(offline.locator("fieldset[disabled]")).to_have_count(0)
    lab, flats = offline.locator("figure").all()
    for row, label in enumerate(xt.toy_data()[1]):
        lab.get_by_label(f"Flip the label of row {row}").click()
        for depth in (1, 2, 6):
            lab.get_by_label("max_depth").fill(str(depth - 1))
            booster = xt.lab().example.changed(row, 2, 1 - label).train(depth)
            assert_shows(SimpleNamespace(html=lab.inner_html()), booster)
    lab.get_by_label("Flip the label of row 9").click()
    expect(lab.locator(".xt-changed")).to_have_count(0)

    for needs_python in (flats.locator(".xt-rows button"), lab.locator("[data-drag]")):
        needs_python.first.dispatch_event("click")
        needs_python.first.press("ArrowUp")
    for figure in (flats, lab):
        expect(figure.locator(".xt-status")).to_contain_text("needs Python")


@pytest.mark.parametrize(
    ("row", "weights", "totals", "says"),
    [
        (0, [0, 2], [0, 0.519], "f0 is no longer used"),
        (1, [1, 1], [0.72, 0.854], "f0 rose from 0.265 to 0.72"),
        (3, [2, 0], [0.573, 0], "f1 is no longer used"),
    ],
)
def test_a_flip_and_its_undo(row, weights, totals, says):
    lab = xt.lab()
    opening = lab.html
    lab.set(edits=[json.loads(soup(lab).select(".xt-rows button")[row]["data-edit"])])
    scores = xt.importance(lab.example.train())
    assert scores.weight.tolist() == weights
    assert scores.total_gain.tolist() == pytest.approx(totals, abs=5e-4)
    assert says in soup(lab).select_one(".xt-note").text
    assert "was 0.75" in soup(lab).select_one('[data-pick="f1.total_gain"]').text
    assert (lab.example.y != xt.toy_data()[1]).nonzero()[0].tolist() == [row]
    lab.set(edits=[])
    assert lab.html == opening


def test_an_edit_leaves_the_users_table_and_example_alone():
    table = xt.flats().table
    example = xt.Example(table, "price")
    lab = xt.lab(example=example)
    lab.set(edits=[[2, [[0, 99], [3, 500]]]])
    assert lab.example.table.loc[2].tolist() == [99, 4, "no", 500]
    assert table.equals(example.table) and table.price[2] == 140
    assert isinstance(lab.example, xt.Example)


def test_a_parameter_may_have_either_of_its_names():
    other = xt.flats(min_split_loss=3000, random_state=1, n_jobs=1, learning_rate=1)
    assert other.params == {"gamma": 3000, "seed": 1, "nthread": 1, "eta": 1}
    assert len(xt.splits(other.train())) < len(xt.splits(xt.flats().train()))


def test_splits_use_the_tables_own_words():
    def root(x, y=(0, 0, 9, 9)):
        return working(xt.lab(example=xt.Example(pd.DataFrame({"x": x, "y": y}), "y")), "n0")

    assert "x is True" in root([False, False, True, True])
    assert "x is yes" in root(["no", "no", "yes", "yes"])
    assert "x is red" in root(["blue", "green", "red", "red"])
    assert "x is blank" in root([1, 2, None, None])
    assert "x < 20240312," in root([20240310, 20240310, 20240314, 20240314])
    assert "x < 1.00003," in root([1.00001, 1.00002, 1.00004, 1.00005])
    assert "x < 0.000003," in root([1e-6, 2e-6, 4e-6, 5e-6])
    assert "0² ÷ (4 + 1)" in root([1, 2, 3, 4], [0.1, 0.2, 0.7, 1.3])


def test_blanks_are_routed_by_xgboost():
    table = pd.DataFrame({"x": [1, 2, 3, 4, None, None], "y": [9, 9, 0, 0, 9, 9]})
    page = soup(xt.lab(1, example=xt.Example(table, "y")))
    assert [row.th.text for row in page.select('tr[data-lit~="n1"]')] == ["0", "1", "4", "5"]
    assert "yes, blank" in page.select_one(".xt-tree").text


def test_the_scatter_has_two_chosen_columns_or_the_target():
    lab = xt.lab(example=xt.flats())
    assert (
        lab.controls["plot"].value == "size and garden" and len(lab.controls["plot"].options) == 3
    )
    lab.set(plot="size and floor")
    assert "plotted by size and floor" in lab.html
    single = xt.lab(example=xt.Example(xt.flats().table[["size", "price"]], "price"))
    assert "plotted by size and price" in single.html and "plot" not in single.controls


@pytest.mark.filterwarnings("ignore:The titles")
@pytest.mark.filterwarnings("ignore:Labels of")
def test_a_file_as_people_save_it_gives_the_same_example(tmp_path):
    text = xt.flats().table.to_csv(index=False, sep=";").replace(";yes;2", ";Yes;2")
    (tmp_path / "flats.csv").write_text(f"Flats for sale\n\n{text}")
    example = xt.Example(tmp_path / "flats.csv", "PRICE")
    assert xt.importance(example.train()).equals(xt.importance(xt.flats().train()))


FOUR = pd.DataFrame({"x": [1, 2, 3, 4], "y": [0, 0, 1, 1]})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: xt.Example(FOUR[:3], "y"), "4 to 40 rows"),
        (lambda: xt.Example(pd.concat([FOUR] * 11), "y"), "xt.explore"),
        (lambda: xt.Example(FOUR.assign(**dict.fromkeys("abcdefgh", 1)), "y"), "xt.explore"),
        (lambda: xt.Example(FOUR, "z"), "The columns: 'x', 'y'"),
        (lambda: xt.Example(FOUR.assign(y=list("abca")), "y"), "two labels"),
        (lambda: xt.Example(FOUR.assign(y=[1, None, 2, 3]), "y"), "Row 1"),
        (lambda: xt.Example(FOUR.assign(x=[1, "a", 2, 3]), "y"), "all numbers or all text"),
        (lambda: xt.Example(FOUR.assign(x=np.inf), "y"), "larger unit"),
        (lambda: xt.Example(FOUR, "x", objective="binary:logistic"), "0 and 1"),
        (lambda: xt.Example(FOUR, "y", objective="count:poisson"), "xt.explore"),
        (lambda: xt.Example(FOUR, "y", subsample=0.5), "subsample"),
        (lambda: xt.flats(tree_method="exact"), "cannot split text"),
        (lambda: xt.Example(FOUR.to_numpy(), "y"), "DataFrame"),
        (lambda: xt.lab(*xt.toy_data()), r"example=xt.Example\("),
        (lambda: xt.be_the_tree(*xt.toy_data()), r"example=xt.Example\("),
        (lambda: xt.lab(FOUR), r"example=xt.Example\("),
        (lambda: xt.lab(example=FOUR), r"example=xt.Example\("),
        (lambda: xt.lab(xt.flats()), "by name"),
        (lambda: xt.lab(data_seed=3, example=xt.flats()), "either"),
        (lambda: xt.s_curve(example=xt.flats()), "two labels"),
        (lambda: xt.bowl("middle"), "left side"),
    ],
)
def test_what_cannot_be_taught_with_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
