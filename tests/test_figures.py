"""What each figure says, without a browser."""

import base64
import json
import re
from functools import partial
from itertools import product
from xml.etree import ElementTree

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from helpers import METRICS, soup, working
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.dummy import DummyRegressor
from sklearn.inspection import permutation_importance

import xgbteach as xt
from xgbteach.core.nodes import Node
from xgbteach.core.objectives import LOGISTIC
from xgbteach.draw.markup import html, tag
from xgbteach.draw.node_words import in_full
from xgbteach.draw.text import num
from xgbteach.draw.working import verdict
from xgbteach.figures.experiments import planted
from xgbteach.figures.scene import Control, Scene, render
from xgbteach.show import still
from xgbteach.show.assets import styles
from xgbteach.show.frozen import freeze
from xgbteach.show.live import Figure

OF_ROWS = [xt.lab, xt.walkthrough, xt.be_the_tree, xt.regularise, xt.boosting, xt.bowl]
OF_ROWS += [xt.two_bowls, xt.trees_add_up, xt.s_curve, xt.shap_pushes, xt.shuffle, xt.new_rows]
FIGURES = [*OF_ROWS, xt.seed_ranks, xt.weak_signal, xt.copied_column, xt.fever_and_cough]
each = partial(pytest.mark.parametrize, "make", ids=lambda make: make.__name__)


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.375, "0.375"), (0.0625, "0.063"), (-0.0, "0"), (-0.1, "−0.1"), (0.00863, "0.0086"),
     (123.456, "123.46"), (3200, "3,200"), (999_999, "999,999"), (492_622_368, "492,600,000"),
     (1.51e10, "15,100,000,000")],
)  # fmt: skip
def test_numbers(value, text):
    assert num(value) == text


def test_a_threshold_in_full():
    splits = [Node(0, 0, 1, threshold) for threshold in (20240312, -0.1, 1e-9)]
    assert list(map(in_full, splits)) == ["20240312", "−0.1", "1e−09"]


def test_markup_escapes_unless_it_is_ours():
    made = tag("p", "<a>", [html("<b>{}</b>", "&")], title='"x"', hidden=True, id=None)
    assert made == '<p title="&quot;x&quot;" hidden="">&lt;a&gt;<b>&amp;</b></p>'
    assert Figure(Scene("", [lambda: "<i>"])).html == "&lt;i&gt;"


@each(OF_ROWS)
def test_names_with_markup_are_text_in_every_state(make):
    name, category, target, label = (f"<u a='{n}'>\"&{{}}" for n in "1234")
    table = pd.DataFrame(
        {
            name: [1, 5, 2, 6, 3, 7, 4, 8, 9, 0],
            "</script><u>": [category, "<u>", "<u>", category] * 2 + ["</svg><u>"] * 2,
            "[z]": range(10),
            target: [label, "<u>b", label, label, "<u>b", "<u>b", label, "<u>b", "<u>b", label],
        }
    )
    figure = make(example=xt.Example(table, target, min_child_weight=0))
    moves = [{c.name: v} for c in figure.scene.controls for v in [*c.values[:3], *c.values[-1:]]]
    if make is xt.lab:
        moves.append({"edits": [[0, [[1, 0], [3, 0]]]]})
    for move in [{}, *moves]:
        figure.set(**move)
        page = ElementTree.fromstring(f"<div>{figure.view.frame}{figure.html}</div>")
        assert not [*page.iter("u"), *page.iter("script")]
        text = "".join(page.itertext())
        assert "<u" in text and "&lt;" not in text and "&#" not in text


@each(FIGURES)
def test_every_figure_has_a_well_formed_still(make, monkeypatch):
    shown = []
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    monkeypatch.setattr("xgbteach.show.live.display", lambda bundle, raw: shown.append(bundle))
    figure = make()
    figure._ipython_display_()
    assert "application/vnd.jupyter.widget-view+json" in shown[0]
    image = re.search(r'src="data:image/svg\+xml;base64,(.*?)"', shown[0]["text/html"])
    assert soup(figure).text in "".join(
        ElementTree.fromstring(base64.b64decode(image[1])).itertext()
    )


def test_stills_are_not_clipped(page):
    flats = [make(example=xt.flats()) for make in OF_ROWS if make is not xt.s_curve]
    clipped = []
    for figure in [make() for make in FIGURES] + flats:
        opening = f'<div class="xt {figure.scene.kind}" style="width: {still.WIDTH}px">'
        view = f"{opening}{figure.html}</div>"
        page.set_content(f"<!doctype html><style>{styles()}</style>{view}")
        if (height := page.locator(".xt").bounding_box()["height"]) > figure.scene.height:
            clipped.append((figure.scene.caption, height, figure.scene.height))
    assert clipped == []


# The labels of a plot that cover each other, or leave the figure.
COLLISIONS = """(states) => states.flatMap((markup) => {
  const view = document.querySelector(".xt");
  view.innerHTML = markup;
  const edge = view.getBoundingClientRect();
  return [...view.querySelectorAll(".xt-plot")].flatMap((plot) => {
    const labels = [...plot.querySelectorAll("text")].filter((text) => text.textContent.trim());
    const boxes = labels.map((text) => text.getBoundingClientRect());
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
      && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 5;
    const outside = (box) => box.left < edge.left - 2 || box.right > edge.right + 2;
    const bad = (box, i) => outside(box) || boxes.some((other, j) => i != j && meet(box, other));
    return labels.filter((_, i) => bad(boxes[i], i)).map((text) => text.textContent);
  });
})"""


def test_no_label_covers_another_at_any_stop(page):
    page.set_content(
        f'<!doctype html><style>{styles()}</style><div class="xt" style="width:840px">'
    )
    figures = [make() for make in FIGURES if make not in (xt.walkthrough, xt.seed_ranks)]
    figures += [xt.bowl("one row"), xt.trees_add_up(example=xt.flats()), xt.weak_signal(True)]
    found = {}
    for figure in figures:
        scene = figure.scene
        moves = [c.move(value) for c in scene.controls for value in c.coarse or c.values]
        states = [render(scene.parts[0], scene.opening | move) for move in moves]
        if labels := page.evaluate(COLLISIONS, states):
            found[scene.caption] = set(labels)
    assert found == {}


def test_controls_and_set_move_each_other():
    lab = xt.lab()
    assert list(lab.controls) == ["max_depth", "data_seed", "label_seed"]
    lab.set(edits=[[3, [[2, 1]]]])
    lab.controls["data_seed"].value = 3
    assert lab.html == xt.lab(data_seed=3).html  # new rows start without edits
    lab.set(max_depth=np.int64(2))
    assert lab.controls["max_depth"].value == 2 and json.dumps(lab.state)
    for change, message in [
        ({"depth": 1}, "no 'depth'"),
        ({"edits": [[0, [[2, 1e30]]]]}, "between"),
    ]:
        with pytest.raises(ValueError, match=message):
            lab.set(**change)
    assert lab.html == xt.lab(2, 3).html and lab.state["edits"] == []


def test_close_frees_every_widget():
    instances = ipywidgets.widgets.widget._instances
    before = set(instances)
    lab = xt.lab(example=xt.flats())
    assert lab.controls and set(instances) > before
    lab.close()
    lab.close()
    assert set(instances) <= before


def test_states_are_drawn_ahead_once_and_only_in_spare_time(monkeypatch):
    drawn = []
    figure = Figure(Scene("", [lambda n: drawn.append(n) or str(n)], [Control("n", 0, range(9))]))
    monkeypatch.setattr("xgbteach.show.live.SPARE", 9)
    figure.view._handle_custom_msg({"ahead": [{"n": 1}, {"n": 2}]}, [])
    figure.set(n=1)
    assert drawn == [0, 1, 2] and figure.html == "1"
    monkeypatch.setattr("xgbteach.show.live.SPARE", -1)
    figure.view._handle_custom_msg({"ahead": [{"n": 5}]}, [])
    assert drawn == [0, 1, 2]


def test_a_request_that_cannot_be_drawn_is_answered_and_changes_nothing():
    lab = xt.lab()
    opening = lab.html
    lab.view._handle_custom_msg({"state": lab.state | {"edits": [[0, [[2, 1e30]]]]}}, [])
    assert (lab.view.answers, lab.view.state["edits"], lab.html) == (1, [], opening)


def test_a_state_ahead_that_cannot_be_drawn_is_passed_over(monkeypatch):
    figure, sent = Figure(Scene("", [lambda n: str(6 // n)], [Control("n", 1, range(3))])), []
    monkeypatch.setattr("xgbteach.show.live.SPARE", 9)
    monkeypatch.setattr(figure.view, "send", sent.append)
    figure.view._handle_custom_msg({"ahead": [{"n": 0}, {"n": 2}]}, [])
    assert sent == [{"ahead": [[0, [2], "3"]]}]


def test_equal_errors_are_not_called_equal_labels():
    figure = xt.boosting(example=xt.flats(learning_rate=1, reg_lambda=0))
    figure.set(rounds=300)
    assert "one label" not in soup(figure).select_one(".xt-note").text


def test_a_tree_that_gamma_stops_for_now_is_not_said_to_stop():
    table = pd.DataFrame({"a": [0] * 4 + [1] * 5, "b": [0, 0, 1, 1, 0, 0, 1, 1, 1]})
    example = xt.Example(table.assign(y=10 * (table.a ^ table.b)), "y", gamma=5)
    assert [len(xt.splits(example.train(depth))) for depth in (1, 2)] == [0, 3]
    notes = [soup(xt.lab(depth, example=example)).select_one(".xt-note").text for depth in (1, 2)]
    assert "would grow" in notes[0] and "stops here" in notes[1]


def test_a_word_that_training_never_saw_is_drawn_where_it_goes():
    colour = ["red", "blue", "red", "blue", None, "red", None, "red"]
    table = pd.DataFrame({"colour": colour, "y": [10, 12, 11, 13, 50, 10, 52, 11]})
    note = soup(xt.new_rows(example=xt.Example(table, "y"))).select_one(".xt-prompt")
    assert "colour is red" in note.text


def test_a_tick_needs_the_same_number():
    assert "✓" in verdict("stored", 14815.0, 14815.9)
    assert "✓" not in verdict("stored", 14815.0, 16593.0)


def test_the_arrows_on_new_rows_are_as_long_as_their_steps():
    def steps_and_lengths(reg_lambda):
        plot = soup(xt.new_rows(example=xt.flats(reg_lambda=reg_lambda))).select_one(".xt-plot")
        steps = re.findall(r"w = .([\d.]+)", plot.get_text(" "))
        arrows = [re.split("[ML ]", arrow["d"]) for arrow in plot.select(".xt-bold")]
        return [abs(float(d[4]) - float(d[2])) / float(w) for d, w in zip(arrows, steps)]

    free, held_back = steps_and_lengths(0), steps_and_lengths(5)
    assert len(free) == 2 and held_back == pytest.approx(free, rel=0.02)


def test_the_root_is_never_said_to_have_a_split_above_it():
    figure = xt.regularise(example=xt.Example(xt.lab().example.table, "y", gamma=0.3))
    figure.set(reg_lambda=3)
    assert "under gamma" in soup(figure).select_one(".xt-fates li").text


def test_a_start_that_is_no_probability_makes_no_classifier():
    example = xt.Example(xt.lab().example.table, "y", base_score=0)
    with pytest.raises(ValueError, match="between 0 and 1"):
        xt.s_curve(example=example)
    assert "objective" not in xt.boosting(example=example).controls


def test_new_rows_refuses_what_its_formula_leaves_out():
    with pytest.raises(ValueError, match="reg_alpha"):
        xt.new_rows(example=xt.flats(alpha=20))


def test_a_page_opens_where_the_figure_stands():
    lab = xt.lab(example=xt.flats())
    lab.set(max_depth=1, edits=[[0, [[3, 95]]]])
    assert "price 90 → 95" in freeze(lab.scene, lab.state)


def test_lab_writes_out_sums():
    lab = xt.lab()
    assert "(0.354 + 0.396) ÷ 2 = 0.375 ✓ get_score says 0.375" in working(lab, "f1.gain")
    assert "5 + 3 = 8" in working(lab, "f1.total_cover")
    assert "1.0417 + 0.0417 − 0.8182 = 0.265 ✓ XGBoost stored 0.265" in working(lab, "n0")
    assert "= 0.125 ✓" in working(lab, "n1")


def test_lab_never_looks_broken():
    lab = xt.lab(max_depth=1)
    assert "More depth would grow" in lab.html and "unused" in lab.html
    assert "No split uses it" in working(lab, "f1.gain")
    lab.set(max_depth=3, data_seed=168, label_seed=168)
    assert "no split" in lab.html and "★" not in soup(lab).select_one(".xt-scores").text


@settings(max_examples=25)
@given(st.integers(1, 5), st.integers(0, 10**9), st.integers(0, 199))
def test_lab_shows_xgboosts_scores_and_knows_if_depth_matters(depth, data_seed, label_seed):
    lab = xt.lab(depth, data_seed, label_seed)
    page = soup(lab)
    booster, deeper = (xt.train_toy(d, data_seed, label_seed) for d in (depth, depth + 1))
    for feature, metric in product(["f0", "f1"], METRICS):
        shown = page.select_one(f'[data-pick="{feature}.{metric}"] b').text
        stored = booster.get_score(importance_type=metric).get(feature, 0)
        assert float(shown) == pytest.approx(stored, abs=6e-4)
    assert ("More depth would grow" in lab.html) == (booster.get_dump() != deeper.get_dump())


def fates(figure):
    return [item.b.text for item in soup(figure).select(".xt-fates li")]


@pytest.mark.parametrize(
    ("move", "expected"),
    [
        ({"gamma": 0.3}, ["stays"] * 3),
        ({"gamma": 0.4}, ["removed by gamma"] * 3),
        ({"min_child_weight": 2}, ["stays", "stays", "removed by min_child_weight"]),
        ({"reg_lambda": 3, "gamma": 0.25}, ["removed by reg_lambda"] * 3),
        ({"reg_lambda": 2, "gamma": 0.3}, ["removed by gamma"] * 3),
    ],
)
def test_a_vanished_split_names_its_brake(move, expected):
    figure = xt.regularise()
    figure.set(**move)
    assert fates(figure) == expected


def test_the_bowl_is_the_rows_own_loss():
    figure = xt.bowl()
    for step, penalty in product(figure.scene.controls[0].values[::3], [0, 5]):
        figure.set(step=step, reg_lambda=penalty)
        y = xt.toy_data()[1]
        change = (((0.5 + step - y) ** 2 - (0.5 - y) ** 2).sum() + penalty * step**2) / 2
        assert soup(figure).select_one(".xt-sum b").text == num(round(change, 9))
        assert "too." in figure.html
    classifier = xt.bowl(example=xt.Example(xt.lab().example.table, "y", objective=LOGISTIC.name))
    classifier.set(step=classifier.scene.controls[0].values[-1])
    assert "exact only near step 0" in classifier.html


def test_permutation_is_scikit_learns():
    trial = planted.Trial(planted.weak_signal, 0, 10)

    def scorer(_, X, y):
        return -LOGISTIC.loss(trial.booster.inplace_predict(X, predict_type="margin"), y).mean()

    theirs = permutation_importance(
        DummyRegressor(), *trial.held_out, scoring=scorer, random_state=0
    )
    assert trial.scores()["permutation"] == pytest.approx(theirs.importances_mean, abs=1e-6)
