"""A calculator gives the result of every printed sum. It reads only what the page says."""

import json
import random
import re
from decimal import Decimal
from itertools import chain

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from random_examples import random_example

import xgbteach as xt
from xgbteach.draw.sums import worked
from xgbteach.exercises.views import QUESTIONS

NUMBER = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e[+−]\d+)?"
ARITHMETIC = re.compile(rf"(?:(?<![\w.]){NUMBER}|[-−+×÷²½()\[\]=≈… ])+")
KEYS = str.maketrans({"−": "-", "×": "*", "÷": "/", "²": "**2", "[": "(", "]": ")", ",": ""})
LINES = ["p", "div", "li", "td", "th", "text", "button", "small", "title", "summary"]

OF_ROWS = [xt.lab, xt.walkthrough, xt.be_the_tree, xt.regularise, xt.boosting, xt.bowl]
OF_ROWS += [xt.two_bowls, xt.trees_add_up, xt.s_curve, xt.shap_pushes, xt.shuffle, xt.new_rows]


def calculated(text):
    """What a calculator shows, or None if `text` is no whole expression."""
    if not re.search(r"\d", text) or re.search(r"…|^[+−] |[\d)] *\(", text):
        return None
    keys = re.sub(r"[\d.]+(e[+-]\d+)?", r"D('\g<0>')", text.replace("½", "0.5").translate(KEYS))
    try:
        return eval(keys, {"D": Decimal})
    except (SyntaxError, ArithmeticError):
        return None


def terms(text):
    """The parts between the + and − that stand outside all brackets."""
    depth = np.cumsum([(letter in "([") - (letter in ")]") for letter in text])
    marks = [found.start() for found in re.finditer(" [+−] ", text) if not depth[found.start()]]
    return [text[a + 3 : b] for a, b in zip([-3, *marks], [*marks, None])]


def gives(left, sign, right):
    """Under =, rounding gives `right`, or each of its terms. Under ≈ it nearly does."""
    found, shown = calculated(left), calculated(right)
    if sign == "≈":
        size = calculated(re.sub("(?<!e)−", "+", left))
        return abs(found - shown) <= size / 100 + Decimal("0.001")
    if re.fullmatch(rf"\(?−?{NUMBER}\)?", right):
        last_digit = Decimal(1).scaleb(shown.as_tuple().exponent)
        return abs(found - shown) <= min(last_digit, max(1, abs(shown)) / 1000) / 2
    pairs = list(zip(terms(left), terms(right)))
    if 1 < len(terms(left)) == len(terms(right)) and all(gives(a, "=", b) for a, b in pairs):
        return True
    return abs(found - shown) <= abs(shown) * Decimal("1e-9")


def mixes_notations(text):
    return bool(
        re.search(r"\de[+−]", text) and re.search(r"\d,\d{3}|(?<![\d.])(\d{4}|0\.00)", text)
    )


def audit(markup):
    """The steps of arithmetic on a page, and the sums and columns that are at fault."""
    page = BeautifulSoup(markup, "html.parser")
    steps, faults = [], []
    for table in page.select("table"):
        lines = [[cell.text for cell in line.select("td")] for line in table.select("tbody tr")]
        faults += [column for column in map(" ".join, zip(*lines)) if mixes_notations(column)]
    for element in page.find_all(LINES):
        element.insert_before("\n")
        element.insert_after("\n")
    for run in ARITHMETIC.findall(re.sub(r"[^\S\n]+", " ", page.text)):
        pieces = [piece.strip() for piece in re.split("([=≈])", run.rstrip(" (["))]
        for left, sign, right in zip(pieces[::2], pieces[1::2], pieces[2::2]):
            if None not in (calculated(left), calculated(right)) and re.search(" .|²", left):
                steps.append(f"{left} {sign} {right}")
                if mixes_notations(run) or not gives(left, sign, right):
                    faults.append(steps[-1])
    return steps, faults


def wander(figure, seed, moves):
    """The page as it opens, and after each random move of a control or press of a link."""
    rng = random.Random(seed)
    yield figure.html
    for _ in range(moves):
        links = BeautifulSoup(figure.html, "html.parser").select("[data-set]")
        state = {c.name: rng.choice(c.values) for c in figure.scene.controls if c.values}
        if links and (not state or rng.random() < 0.5):
            state = json.loads(rng.choice(links)["data-set"])
        if state:
            figure.set(**state)
            yield figure.html


def assert_sums_hold(pages):
    steps, faults = (list(chain(*found)) for found in zip(*map(audit, pages)))
    assert faults == []
    assert steps
    return steps


@pytest.mark.parametrize(
    "wrong",
    [
        "1,521² ÷ (7 + 1) = 289,117",
        "gain = 1² ÷ (2 + 1) + 2² ÷ (2 + 1) <b>= 0.333 + 1.5</b>",
        "so 0.12 + 0.12 = 0.2.",
        "958,600 + 2.338e+12 ≈ 2.338e+12",
        "2 × (−3) ≈ 6",
    ],
)
def test_the_calculator_finds_a_wrong_sum(wrong):
    assert len(audit(wrong)[1]) == 1


sizes = st.builds(lambda a, b: a * 10.0**b, st.floats(0.1, 1), st.integers(-12, 18))


@given(sizes, sizes, st.sampled_from([1, -1]))
def test_a_sum_holds_at_any_size(G, H, sign):
    score = worked("{}² ÷ ({} + {})", sign * G, H, 1, result=G**2 / (H + 1))
    difference = worked("{} − {}", G + H, sign * G, result=G + H - sign * G)
    assert_sums_hold([str(score), str(difference)])


@pytest.mark.parametrize("make", OF_ROWS, ids=lambda make: make.__name__)
def test_every_sum_of_a_figure_of_rows(make):
    pages = list(wander(make(), 0, 2))
    for seed in range(7):  # one for each size of label
        example = random_example(seed + 7 * OF_ROWS.index(make))
        try:
            figure = make(example=example)
        except ValueError:  # such as s_curve, which needs two labels
            continue
        pages += wander(figure, seed, 1)
    assert len(pages) > 3
    assert_sums_hold(pages)


def test_every_sum_of_explore():
    pages = []
    for seed in range(7):
        rng = np.random.default_rng(seed)
        X = pd.DataFrame(rng.normal(size=(200, 3)), columns=list("abc"))
        y = (X.a + X.b * X.c + rng.normal(size=200)) * 10.0 ** (1.5 * seed - 2)
        model = xgb.XGBRegressor(n_estimators=3, max_depth=3, reg_alpha=seed % 3 // 2, n_jobs=1)
        model.fit(X[:150], y[:150])
        rows = (X[:150], y[:150]) if seed % 2 else ()
        held_out = None if seed % 3 == 2 else (X[150:], y[150:])
        pages += wander(xt.explore(model, *rows, held_out=held_out), seed, 5)
    assert_sums_hold(pages)


@pytest.mark.parametrize("make", [xt.weak_signal, xt.copied_column, xt.fever_and_cough])
def test_every_sum_and_column_of_an_experiment(make):
    assert audit(make().html)[1] == []


def test_every_sum_of_an_exercise():
    assert_sums_hold(xt.exercise(name).html for name in QUESTIONS)


def test_a_sum_with_G_over_1000_has_the_digits_that_it_needs():
    table = pd.DataFrame({"x": range(7), "y": [210, 340, 275, 1510, 1790, 1530, 1601]})
    steps = assert_sums_hold([xt.lab(1, example=xt.Example(table, "y")).html])
    assert any("2,284.714² ÷ (3 + 1)" in step for step in steps) and "≈" not in "".join(steps)


def test_brackets_keep_a_sign_or_an_exponent_from_being_misread():
    assert str(worked("{} − {}", -1, -3, result=2)) == "−1 − (−3) = 2"
    assert str(worked("{}² ÷ {}", 2e-6, 4, result=1e-12)) == "(2e−06)² ÷ 4 = 1e−12"


def test_prices_near_770_000_are_written_in_one_notation():
    prices = [410_000, 385_000, 520_000, 770_000, 765_000, 1_150_000, 1_380_000, 790_000]
    example = xt.Example(pd.DataFrame({"x": range(8), "price": prices}), "price")
    pages = [make(example=example).html for make in (xt.lab, xt.walkthrough)]
    assert not re.search(r"\dM|\de\+", " ".join(assert_sums_hold(pages)))
