import inspect
import re
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from figure_page import page_of
from helpers import AWKWARD, soup
from IPython.lib.pretty import pretty
from markupsafe import escape
from playwright.sync_api import expect

import xgbteach as xt
from xgbteach.draw.text import num
from xgbteach.exercises import solutions
from xgbteach.exercises.question import CLOSE, marks
from xgbteach.exercises.tasks import TASKS
from xgbteach.exercises.trial import try_function
from xgbteach.exercises.views import QUESTIONS

BY_HAND = {
    "average_gain": (0.5 + 0.65625) / 2,
    "total_cover": 9 + 8,
    "best_step": -350 / (6 + 4),
    "leaf_value": 0.3 * 2.5 / (9 + 1),
    "split_gain": 1 / 5 + 3**2 / 7 - 2**2 / 11,
    "gain_with_gamma": 2.5**2 / 6 + 0.5**2 / 6 - 3**2 / 11,
    "second_tree_g": 200 - 15 - 90,
    "logistic_cover": 10 * 0.8 * 0.2,
    "average_cover": (2.5 + 2.073) / 2,
    "default_metric": "weight",
    "rescaled_gain": 0.375 / (0.265151 + 0.375),
    "finds_the_signal": "permutation",
    "copy_score": 0,
    "drop_the_original": 200,
    "one_hot_gain": (4 + 192) / 3,
    "blank_rows": 4,
    "at_the_threshold": "right, to no",
    "held_out_split": 2 * (7 * 5 + 5 * 5),
    "held_out_sign": "Its splits step the wrong way for new rows.",
    "held_out_twin": 0,
}
NO_SUM = ["copy_score", "drop_the_original", "blank_rows", "held_out_twin"]
# Types each text into a form's box and presses Check. It gives each verdict's class and words.
ANSWER_ALL = """(form, texts) => texts.map((text) => {
  form.elements.answer.value = text;
  form.querySelector("[data-marking]").click();
  const output = form.querySelector("output");
  return [output.className, output.textContent];
})"""


@cache
def question(name):
    return QUESTIONS[name]()


@cache
def task(name):
    return list(TASKS[name]())


@pytest.mark.parametrize("name", QUESTIONS)
def test_each_question_has_the_answer_that_a_hand_gets(name):
    asked = question(name)
    if name == "trees_that_count":
        classes, _, rounds = map(int, re.findall(r"\d+", asked.text))
        assert asked.right == classes * rounds
    else:
        assert asked.right == pytest.approx(BY_HAND[name], abs=5e-4)
    if not asked.is_choice:
        assert num(asked.right) in asked.solution
        for a, b in combinations(marks(asked)[: len(asked.slips) + 1], 2):
            assert abs(a.value - b.value) > a.within + b.within


def spellings(value):
    short = f"{value:.3f}".rstrip("0").rstrip(".")
    return [
        *(short, f"{value:.6f}", f" {short} ", f"= {short}", f"≈{short}", f"gain = {short}"),
        *(f"{short} rows", f"{short}.", short.replace(".", ","), short.replace("-", "−")),
        *(f"{100 * value:.1f}%", f"{value:.3e}", f"{2 * value:.3f}/2"),
        f"({value - 1:.3f} + {value + 1:.3f}) ÷ 2",
        f"3 × {value:.3f} / 3 = {short}",
    ]


def test_every_exercise_is_marked_fairly(offline, tmp_path):
    offline.goto(page_of(tmp_path / "all.html", *(xt.exercise(question(n)) for n in QUESTIONS)))
    forms = offline.locator("form.xt-ask")
    expect(forms).to_have_count(len(QUESTIONS))
    picture = ""
    for name, form in zip(QUESTIONS, forms.all()):
        asked = question(name)

        def verdicts(texts, form=form):
            return dict(zip(texts, form.evaluate(ANSWER_ALL, texts)))

        right = [asked.right] if asked.is_choice else spellings(asked.right)
        assert [t for t, (kind, _) in verdicts(right).items() if kind != "xt-right"] == [], name
        for slip, why in asked.slips.items():
            text = slip if asked.is_choice else f"{slip:.3f}"
            assert verdicts([text])[text] == ["xt-wrong", f"✗ {why}"], name
        if asked.is_choice:
            continue

        # Each sum of the worked solution can be typed as it stands.
        solution = BeautifulSoup(escape(asked.solution), "html.parser").text
        sums = re.findall(
            rf"(?:^|[=≈:s] )([-−+×÷²()\[\]\d. ]+) [=≈] {num(asked.right)}\b", solution
        )
        assert sums or name in NO_SUM, name
        assert [t for t, (kind, _) in verdicts(sums).items() if kind != "xt-right"] == [], name

        # A number that is only copied is wrong, and gets the words of no slip but its own.
        drawn = " ".join(form.locator("svg text").all_text_contents())
        printed = f"{asked.text} {drawn} {picture if 'same tree' in asked.text else ''}"
        own = {num(slip): f"✗ {why}" for slip, why in asked.slips.items()}
        for text, (kind, says) in verdicts(re.findall(r"−?\d+(?:\.\d+)?", printed)).items():
            assert kind == "xt-wrong", (name, text)
            assert says == own[text] if text in own else says not in own.values(), (name, text)
            assert says != CLOSE or text not in asked.text, (name, text)
        picture = drawn


def test_a_wrong_choice_is_told_why():
    for name in ("default_metric", "finds_the_signal"):
        whys = question(name).slips.values()
        assert len(set(whys)) == len(whys) and not re.search(r"\d", " ".join(whys))


TYPED = {
    0.5858: {
        "58.6%": "right",
        "0.59": "right",
        "０.５８６": "right",
        "0.6": "close",
        "0.3": "wrong",
    },
    0.578: {"(0.5+0.656)/2": "right", "0.5+0.656/2": "wrong", "0.578 or 0.6": "", "1/0": ""},
    1600: {"1,600": "right", "1 600": "right", "40²": "right", "$1600": "right", "1599": "wrong"},
    35e9: {"35,000M": "right", "30,000M + 5,000M": "right", "35,000 Miles": "wrong"},
    -4: {"-2^2": "right", "(-2)**2": "wrong", "2(1-3)": "right", "2 x -2": "right", "(-4": ""},
    140: {"2 × [−7 × (−5) − (−7) × 5]": "right", "2[70]": "right", "2 × [70": ""},
    17: {"17 rows": "right", "17%": "wrong", "16.9": "wrong", "seventeen": "", "alert(1)": ""},
}


def test_what_can_be_typed_and_when_decimals_are_mentioned(offline, tmp_path):
    figures = [xt.exercise(xt.Question("How much?", right)) for right in TYPED]
    figures.append(xt.exercise(xt.Question("What share, in %?", 58.6)))
    offline.goto(page_of(tmp_path / "typed.html", *figures))
    for form, wanted in zip(offline.locator("form").all(), [*TYPED.values(), {"58.6%": "right"}]):
        verdicts = form.evaluate(ANSWER_ALL, list(wanted))
        kinds = ["close" if "decimals" in says else kind[3:] for kind, says in verdicts]
        assert dict(zip(wanted, kinds)) == wanted


def test_a_verdict_goes_when_its_answer_changes(offline, tmp_path):
    figures = xt.exercise("total_cover"), xt.exercise("default_metric")
    offline.goto(page_of(tmp_path / "page.html", *figures))
    typed, chosen = offline.locator("form").all()
    typed.locator("input").fill("17")
    offline.keyboard.press("Enter")
    expect(typed.locator(".xt-right")).to_be_visible()
    offline.keyboard.type("0")
    expect(typed.locator("output")).to_be_empty()

    chosen.get_by_label("weight").check()
    chosen.get_by_role("button", name="Check").click()
    expect(chosen.locator(".xt-right")).to_be_visible()
    chosen.get_by_label("total_gain").check()
    expect(chosen.locator("output")).to_be_empty()


def test_marking_in_a_frame_that_allows_only_scripts(offline, tmp_path):
    page_of(tmp_path / "inner.html", xt.exercise("total_cover"))
    outer = tmp_path / "outer.html"
    outer.write_text('<iframe sandbox="allow-scripts" src="inner.html" width="600"></iframe>')
    offline.goto(outer.as_uri())
    frame = offline.frame_locator("iframe")
    frame.get_by_label("Your answer").fill("17")
    offline.keyboard.press("Enter")
    expect(frame.locator(".xt-right")).to_be_visible()
    frame.get_by_label("Your answer").fill("9")
    frame.get_by_role("button", name="Check").click()
    expect(frame.locator(".xt-wrong")).to_be_visible()


def test_all_that_tells_the_answer_is_marked_secret(tmp_path):
    own = xt.Question("How many?", 4711, {1234: "SECRET slip"}, "SECRET solution")
    figures = [xt.exercise(own), xt.check("cover_of", solutions.cover_of)]
    figures.append(xt.check("cover_of", len))
    assert all(soup(figure).select_one(".xt-no-solutions[hidden]") for figure in figures)
    page_of(path := tmp_path / "page.html", *figures, solutions=False)
    shown = re.search("<main.*</main>", path.read_text("utf-8"), re.DOTALL)[0]
    assert not re.search(r"4711|1234|SECRET|✓|✗|1 - p|It was given|>Check", shown)
    assert "no Check button" in shown


def test_a_printed_question_does_not_show_its_answer():
    own = xt.Question("How many?", 4711, {1234: "SECRET slip"}, "SECRET solution", within=99)
    assert repr(own) == str(own) == pretty(own) == "Question('How many?')"
    assert repr(question("average_gain")) == f"Question({question('average_gain').text!r})"


def test_an_instructors_text_stays_text():
    text = " ".join(AWKWARD)
    figure = xt.exercise(xt.Question(text, text, dict.fromkeys(AWKWARD, text), text))
    page = soup(figure)
    assert not page.select("b, script")
    assert page.select_one(".xt-asked").text == page.select_one("details div").text == text
    assert {choice["value"] for choice in page.select("input")} == {text, *AWKWARD}


def first_mark(asked, answer):
    return next((m.kind for m in marks(asked) if abs(answer - m.value) <= m.within), "wrong")


def test_rounding_never_lets_a_slip_or_a_number_of_the_question_pass():
    asked = xt.Question("Average 2.5, 2.498 and 2.492.", 7.49 / 3)
    kinds = [first_mark(asked, answer) for answer in (2.497, 2.5, 2.498, 2.492)]
    assert kinds == ["right", "wrong", "wrong", "wrong"]
    asked = xt.Question("?", 0.333, {0.336: "Not that."})
    assert [first_mark(asked, answer) for answer in (0.333, 0.336)] == ["right", "wrong"]
    near = marks(xt.Question("?", 0.578, {0.38542: "One.", 0.38636: "Other."}))
    said = [next(m.says for m in near if abs(x - m.value) <= m.within) for x in (0.385, 0.386)]
    assert said == ["✗ One.", "✗ Other."]
    assert first_mark(xt.Question("?", 16000 / 3), 5333) == "right"
    asked = xt.Question("About how many?", 30, {25: "Too few."}, within=10)
    assert [first_mark(asked, answer) for answer in (40, 41, 25)] == ["right", "wrong", "wrong"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: xt.Question("", 1), "its text"),
        (lambda: xt.Question("?", np.nan), "finite number"),
        (lambda: xt.Question("?", [1, 2]), "finite number"),
        (lambda: xt.Question("?", "yes"), "other choices"),
        (lambda: xt.Question("?", 1, {"two": "No."}), "all numbers"),
        (lambda: xt.Question("?", 1, {1.0: "No."}), "is the right answer"),
        (lambda: xt.Question("?", 1, [2, 3]), "is a dict"),
        (lambda: xt.Question("?", 1, within=-1), "0 or more"),
        (lambda: xt.exercise("gain_of"), "xt.check"),
        (lambda: xt.check("split_gain", len), "no exercise"),
        (lambda: xt.check("gain_of", 1.5), "function itself"),
    ],
)
def test_bad_input_gets_one_sentence(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


@pytest.mark.parametrize("name", TASKS)
def test_code_is_marked_by_xgboost(name):
    solution = getattr(solutions, name)
    page = soup(xt.check(name, solution))
    assert page.select(".xt-right") and page.pre.text == inspect.getsource(solution)
    for respelled in (lambda x: np.round(x, 3), pd.Series, lambda x: np.ravel(x).tolist()):
        verdict = try_function(task(name), lambda *a, f=respelled: f(solution(*a)))
        assert verdict.kind == "right"
    assert try_function(task(name), lambda *_: ...).kind == "unanswered"
    for wrong, word in [(lambda *_: 1 / 0, "ZeroDivision"), (lambda *_: {}, "dict")]:
        assert word in try_function(task(name), wrong).says


@pytest.mark.parametrize("name", TASKS)
def test_a_function_that_ignores_an_argument_fails(name):
    solution, first = getattr(solutions, name), task(name)[0]
    for fixed, value in first.arguments.items():

        def ignoring(*arguments, fixed=fixed, value=value):
            return solution(**dict(zip(first.arguments, arguments)) | {fixed: value})

        assert try_function(task(name), ignoring).kind == "wrong", fixed


@pytest.mark.parametrize("name", TASKS)
def test_each_slip_in_code_is_told_apart_in_some_case(name):
    cases = list(task(name))
    for place in range(len(cases[0].slips)):
        whys, results = zip(*(list(case.slips.items())[place] for case in cases))
        answers = iter(results)
        verdict = try_function(task(name), lambda *_, answers=answers: next(answers))
        assert verdict.says.endswith(whys)


def test_a_failed_function_is_shown_its_inputs_as_they_were_given():
    def lambda_left_at_1(g, h, left, reg_lambda):
        gain = solutions.gain_of(g, h, left, 1)
        g[:] = 77
        return gain

    page = soup(xt.check("gain_of", lambda_left_at_1))
    assert "λ at 1" in page.select_one(".xt-wrong").text
    assert "reg_lambda = 2" in page.pre.text and "77" not in page.pre.text
    assert ".sum()" in xt.check("cover_of", lambda p: p * (1 - p)).html
