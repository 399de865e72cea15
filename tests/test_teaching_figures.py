"""The lessons' figures open on their questions, and say only what is true of any table."""

import re
from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from course import LESSONS, moved, number, read, run_cell
from figure_page import page_of
from helpers import soup
from playwright.sync_api import expect

import xgbteach as xt
from xgbteach.core.trace import Model
from xgbteach.draw.text import signed

ASK = "Show the answer"
# For each figure: a pattern of its answer, and the move or the button that leads there.
ANSWERS = {
    ("01", "lab"): ("unused", {"max_depth": 1}),
    ("01", "what-if"): ("no longer used", 'button[aria-label*="label of row 3"]'),
    ("01", "flats"): (r"4,150 \+ 2,253", '[data-pick="f2.total_gain"]'),
    ("02", "one-row"): ("best step 0.5", {"step": 0.5}),
    ("02", "bowl"): ("0.273", ASK),
    ("02", "two-bowls"): ("0.133", ASK),
    ("02", "be-the-tree"): ("0.48", {"xgboost": "shown"}),
    ("02", "regularise"): ("removed", {"gamma": 0.4}),
    ("03", "add-up"): ("111.4", ASK),
    ("03", "s-curve"): ("0.25", ASK),
    ("03", "boosting"): ("16 splits", {"rounds": 16}),
    ("04", "weak"): ("total_gain, weight", {"rounds": 100}),
    ("04", "shuffle"): (r"average 0.(49|5)|0\.961", ASK),
    ("04", "pushes"): (r" 1\.6\d\d? ", ASK),
    ("04", "seeds"): ("of the 20 runs", ASK),
    ("04", "copy"): ("unused", ASK),
    ("04", "cough"): ("2,500", {"bonus": 10}),
    ("05", "explore"): ("15.531", 'button:has([title="sex"])'),
    ("06", "new-rows"): ("14,625", ASK),
    ("06", "rounds"): (r"−2[1-9]\d|−9\.", {"rounds": 100}),
}
NEEDS = {"what-if": ["rows"], "explore": ["setup", "split", "fit"]}  # cells to run first
# All that a reader can see, or that a screen reader would say.
SHOWN = """(figure) => [...figure.querySelectorAll(".xt-parts *")]
  .filter((el) => el.checkVisibility({ visibilityProperty: true }))
  .flatMap((el) => [el.ariaLabel, ...[...el.childNodes].map((node) => node.data)])
  .join(" ")"""


def on_a_page(page, path, figure, **stops):
    """With only these stops beside the opening ones, so that the page is quick to make."""
    controls = [
        replace(
            c, values=[v for v in c.values if v in (c.value, *stops.get(c.name, []))], coarse=()
        )
        for c in figure.scene.controls
    ]
    scene = replace(figure.scene, controls=controls)
    page.goto(page_of(path, SimpleNamespace(scene=scene, state=scene.opening)))
    expect(page.locator("fieldset:disabled")).to_have_count(0)
    return page.locator(".xt")


def test_every_figure_that_a_lesson_asks_about_is_listed():
    asked = set()
    for lesson in LESSONS:
        for cell, following in pairwise(read(lesson).cells):
            is_figure = cell.cell_type == "code" and not cell.metadata and "xt." in cell.source
            if is_figure and "<details>" in following.source.split("\n#")[0]:
                asked.add((lesson, cell.id))
    assert asked == set(ANSWERS)


@pytest.mark.parametrize(("lesson", "cell"), ANSWERS)
def test_the_answer_is_absent_until_the_learner_gets_there(offline, tmp_path, lesson, cell):
    words, way = ANSWERS[lesson, cell]
    move = way if isinstance(way, dict) else {}
    stops = {name: [value] for name, value in move.items()}
    sources, scope = {own.id: own.source for own in read(lesson).cells}, {"xt": xt}
    *_, live = (run_cell(sources[name], scope) for name in [*NEEDS.get(cell, []), cell])
    figure = on_a_page(offline, tmp_path / "page.html", moved(live, **move), **stops)
    assert not re.search(words, figure.evaluate(SHOWN))

    if way == ASK:
        offline.emulate_media(media="print")
        assert re.search(words, on_paper := figure.evaluate(SHOWN)) and ASK not in on_paper
        offline.emulate_media(media="screen")
        figure.get_by_role("button", name=ASK).click()
    elif not move:
        figure.locator(way).first.click()
    for name in move:
        control = figure.locator(f'[data-control="{name}"]')
        if slider := control.get_by_role("slider").all():
            slider[0].press("End" if slider[0].input_value() == "0" else "Home")
        else:
            control.locator('[aria-pressed="false"]').click()
    assert re.search(words, figure.evaluate(SHOWN))


def test_tries_leave_a_trail_and_reset_asks_again(offline, tmp_path):
    figure = on_a_page(offline, tmp_path / "page.html", xt.bowl(), step=[0.1, 0.2, 0.25])
    trail, best = figure.locator(".xt-tiny:visible"), figure.get_by_text("best step 0.273")
    for tried, key in enumerate(["ArrowRight", "Home", "End"], 1):
        expect(trail).to_have_count(tried)
        expect(best).to_be_hidden()
        figure.get_by_role("slider").press(key)
    figure.get_by_role("slider").press("Home")
    expect(best).to_be_visible()
    expect(figure.get_by_role("button", name=ASK)).to_be_disabled()
    figure.get_by_role("button", name="Reset").click()
    expect(best).to_be_hidden()
    expect(trail).to_have_count(1)


def test_each_lambda_is_a_new_question(offline, tmp_path):
    figure = on_a_page(offline, tmp_path / "page.html", xt.bowl(), reg_lambda=[0])
    figure.get_by_role("button", name=ASK).click()
    assert "best step 0.273" in figure.evaluate(SHOWN)
    figure.get_by_role("slider", name="reg_lambda").press("Home")
    assert "H + λ = 10" in figure.evaluate(SHOWN) and "best step" not in figure.evaluate(SHOWN)
    expect(figure.locator(".xt-tiny:visible")).to_have_count(1)


def test_the_axis_of_held_out_gain_goes_as_far_up_as_down():
    ticks = soup(xt.weak_signal(held_out=True)).select('.xt-plot + * .xt-small[text-anchor="end"]')
    values = [number(tick.text) for tick in ticks]
    assert max(values) == -min(values) > 0


def test_each_round_of_new_rows_is_a_new_question(offline, tmp_path):
    figure = on_a_page(offline, tmp_path / "page.html", xt.new_rows(), round=[2], new_rows=[2])
    figure.get_by_role("slider", name="new_rows").press("End")
    assert "G′ on the left" in figure.evaluate(SHOWN)
    figure.get_by_role("slider", name="round").press("End")
    assert "door" in figure.evaluate(SHOWN) and "G′ on the left" not in figure.evaluate(SHOWN)


def classes(seed, **params):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"x": rng.permutation(16), "member": rng.choice(["yes", "no"], 16)})
    table["y"] = (table.x + 8 * (table.member == "yes") + rng.normal(0, 4, 16) > 11).astype(int)
    return xt.Example(table, "y", objective="binary:logistic", **params)


@pytest.mark.parametrize("seed", range(3))
def test_a_forbidden_cut_looks_forbidden(seed):
    example = classes(seed)
    h = example.y.mean() * (1 - example.y.mean())
    forbidden = [h * min(left, 16 - left) < 1 for left in range(1, 16)]
    assert any(forbidden)
    for figure in (xt.be_the_tree(example=example), xt.two_bowls(example=example)):
        for cut, expected in enumerate(forbidden, 1):
            figure.set(feature="x", cut=cut)
            assert ("min_child_weight forbids this cut" in figure.html) == expected
    plot = soup(xt.be_the_tree(example=example)).select_one(".xt-plot")
    assert [text.text for text in plot.select("text")].count("×") == sum(forbidden)


def test_values_that_float32_cannot_tell_apart_are_named():
    table = pd.DataFrame({"day": [20240103, 20240105] * 2, "y": [0, 9] * 2})
    with pytest.raises(ValueError, match="float32"):
        xt.be_the_tree(example=xt.Example(table, "y"))


def test_a_step_in_the_margin_is_not_drawn_as_a_step_in_p():
    example = classes(0, min_child_weight=0)
    figure, booster = xt.trees_add_up(example=example), example.train(2, num_boost_round=2)
    figure.set(row=3, rounds=2)
    before, now = (booster[:trees].predict(example.matrix())[3] for trees in (1, 2))
    labels = [text.text for text in soup(figure).select_one(".xt-plot").select("text")]
    assert f"p {signed(now - before)}" in labels and not any("leaf" in text for text in labels)
    assert "moves p by" in xt.new_rows(example=example).html


@pytest.mark.parametrize("words", [("no", "yes"), (False, True), (0, 1), ("b", "a")])
@pytest.mark.parametrize("prices", [(10, 50), (50, 10)])
def test_each_step_is_written_above_its_own_rows(words, prices):
    table = pd.DataFrame({"member": np.repeat(words, 4), "price": np.repeat(prices, 4)})
    plot = soup(xt.new_rows(example=xt.Example(table, "price", reg_lambda=0))).select_one("svg")
    texts = sorted(plot.select("text"), key=lambda text: float(text["x"]))
    steps = [number(text.text[4:]) for text in texts if text.text.startswith("w = ")]
    ticks = [t.text for t in texts if t.get("text-anchor") == "middle"]
    asked = {str(word): price - 30 for word, price in zip(words, prices)}
    assert steps == [asked[tick] for tick in ticks]


def test_the_count_beside_a_dot_is_of_the_rows_at_that_dot():
    figure = xt.s_curve()
    model = Model(
        figure.example, objective="binary:logistic", min_child_weight=0, num_boost_round=50
    )
    for rounds in (1, 2, 5, 50):
        margins = model.margins[rounds - 1]
        for row, margin in enumerate(margins):
            figure.set(rounds=rounds, row=row)
            counts = re.findall(r">(\d+) rows", figure.html) or ["1"]
            assert counts == [str((margins == margin).sum())]
