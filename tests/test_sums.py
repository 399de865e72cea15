"""A calculator gives the result of every printed sum. It reads only what the page says."""

import json
import random
import re
from decimal import Decimal
from html import unescape
from inspect import isfunction, signature
from itertools import chain, product

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from helpers import METRICS
from hypothesis import given
from hypothesis import strategies as st
from random_examples import random_example
from test_causes import held_out_terms, number

import xgbteach as xt
from xgbteach.draw.sums import worked
from xgbteach.exercises.tasks import TASKS
from xgbteach.exercises.views import QUESTIONS
from xgbteach.show.live import Figure

NUMBER = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e[+−]\d+)?"
ARITHMETIC = re.compile(rf"(?:(?<![\w.]){NUMBER}|[-−+×÷²½()\[\]=≈… ])+")
KEYS = str.maketrans({"−": "-", "×": "*", "÷": "/", "²": "**2", "[": "(", "]": ")", ",": ""})
LINES = re.compile(r"</?(?:p|div|li|td|th|text|button|small|title|summary)\b[^>]*>")
SHORTENED = re.compile(rf"\(?((?:−?{NUMBER} [+−] )+)… ([+−] {NUMBER})(?:\) ÷ (\S+))? = (\S+)")


def makes_a_figure(thing):
    made = signature(thing).return_annotation if isfunction(thing) else None
    return isinstance(made, type) and issubclass(made, Figure)


FIGURES = [name for name in xt.__all__ if makes_a_figure(getattr(xt, name))]
WITHOUT_SUMS = ["check", "copied_column", "fever_and_cough", "seed_ranks", "weak_signal"]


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


def inside(name, markup):
    return re.findall(rf"(?s)<{name}\b[^>]*>(.*?)</{name}>", markup)


def text_of(markup):
    """What is read, with a line for each block."""
    text = unescape(re.sub("<[^>]*>", "", LINES.sub("\n", markup)))
    return re.sub(r"[^\S\n]+", " ", text)


def audit(markup):
    """The steps of arithmetic on a page, and the sums and columns that are at fault."""
    steps, faults = [], []
    for body in inside("tbody", markup):
        columns = map(" ".join, zip(*(inside("td", line) for line in inside("tr", body))))
        faults += [column for column in map(text_of, columns) if mixes_notations(column)]
    for run in ARITHMETIC.findall(text_of(markup)):
        if "+ …" in run and (mixes_notations(run) or not SHORTENED.search(run)):
            faults.append(run)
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
        links = re.findall(r'data-set="([^"]*)"', figure.html)
        state = {c.name: rng.choice(c.values) for c in figure.scene.controls if c.values}
        if links and (not state or rng.random() < 0.5):
            state = json.loads(unescape(rng.choice(links)))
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


def pages_of_rows(make):
    pages = list(wander(make(), 0, 2))
    for seed in range(7):  # one for each size of label
        example = random_example(seed + 7 * FIGURES.index(make.__name__))
        try:
            figure = make(example=example)
        except ValueError:  # such as s_curve, which needs two labels
            continue
        pages += wander(figure, seed, 1)
    assert len(pages) > 3
    return pages


def pages_of_explore(_):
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
    return pages


def pages_of_explore_file(folder):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 2)), columns=["a", "b"])
    X.assign(y=1000 * (X.a + X.b**2)).to_csv(folder / "t.csv", index=False)
    xgb.train({}, xgb.DMatrix(X, X.a), 2).save_model(folder / "m.json")
    for figure in (
        xt.explore_file(folder / "t.csv", "y", rounds=3),
        xt.explore_file(folder / "m.json"),
    ):
        figure.set(feature=0)
        yield from wander(figure, 0, 5)


# The figures that need arguments. Any other takes an example, or nothing.
PAGES = {
    "explore": pages_of_explore,
    "explore_file": pages_of_explore_file,
    "exercise": lambda _: [xt.exercise(name).html for name in QUESTIONS],
    "check": lambda _: [xt.check(name, lambda *_: 1234.5).html for name in TASKS],
}


@pytest.mark.parametrize("name", FIGURES)
def test_every_sum_and_column_of_a_public_figure(name, tmp_path):
    make = getattr(xt, name)
    if name in PAGES:
        pages = PAGES[name](tmp_path)
    elif "example" in signature(make).parameters:
        pages = pages_of_rows(make)
    else:
        pages = [make().html]
    if name in WITHOUT_SUMS:
        assert all(
            audit(page) == ([], []) and not SHORTENED.search(text_of(page)) for page in pages
        )
    else:
        assert_sums_hold(pages)


def test_the_public_figures_are_found():
    assert {"lab", *PAGES, *WITHOUT_SUMS} <= set(FIGURES)


def stored_terms(booster):
    """Each split's tree, feature, and what it adds to each metric, by XGBoost's own table."""
    splits = booster.trees_to_dataframe().dropna(subset="Yes")
    adds = [1, splits.Gain, splits.Cover, splits.Gain, splits.Cover]
    return pd.DataFrame(
        {"tree": splits.Tree, "feature": splits.Feature, **dict(zip(METRICS, adds))}
    )


def rounds_to(shown, value, size):
    """But for what float32 does to numbers of this `size`."""
    last_digit = 10.0 ** calculated(shown.replace(" ", "")).as_tuple().exponent
    if abs(value) >= 1e7:  # which has four digits, and then zeros
        last_digit = abs(value) / 1000
    slack = min(last_digit, max(1, abs(value)) / 100) / 2 + 1e-5 * size
    return abs(number(shown.replace(" ", "")) - value) <= slack


def shortens(markup, terms, metric):
    """Whether the page's one shortened sum is that of `terms`, which are XGBoost's."""
    ((first, last, divisor, result),) = SHORTENED.findall(text_of(markup))
    left, size = list(terms), abs(terms).mean()
    for shown in re.findall(rf"(?:− ?)?{NUMBER}", first[:-2] + last):
        nearest = min(left, key=lambda term: abs(term - number(shown.replace(" ", ""))))
        left.remove(nearest)
        if not rounds_to(shown, nearest, size):
            return False
    if metric in ("gain", "cover"):
        return divisor == f"{len(terms):,}" and rounds_to(result, terms.mean(), size)
    return not divisor and rounds_to(result, terms.sum(), abs(terms).sum())


@pytest.mark.parametrize("seed", range(3))
def test_a_shortened_sum_of_a_tree_stands_for_all_its_splits(seed):
    y = np.random.default_rng(seed).normal(size=14) * [1, 0.01, 3e4][seed]
    table = pd.DataFrame({"x": range(14), "y": y})
    example = xt.Example(table, "y", reg_lambda=0, max_depth=5)
    terms = stored_terms(example.train())
    panels = xt.lab(example=example).html.split("data-when=")
    for metric in METRICS:
        (panel,) = [panel for panel in panels if panel.startswith(f'"f0.{metric}"')]
        assert shortens(panel, terms[metric], metric)
    if not seed:
        steps = xt.walkthrough(example=example).html.split("A feature's <b>")[1:]
        steps = steps[1::2]  # each is asked, and then answered
        assert len(steps) == len(METRICS)
        for step in steps:
            metric = step.partition("<")[0]
            assert shortens(step, terms[metric], metric)


@pytest.mark.filterwarnings("ignore:(?s).*(not used|updater)")
@pytest.mark.parametrize("seed", range(4))
def test_a_shortened_sum_of_explore_stands_for_all_its_splits(seed):
    rng = np.random.default_rng(seed)
    X, params = rng.normal(size=(300, 2)), {"objective": "reg:squarederror"}
    y = (X[:, 0] + rng.normal(size=300)) * 1000.0 ** (seed - 1)
    if not seed:
        y, params = np.digitize(y, [-5e-4, 5e-4]), {"objective": "multi:softprob", "num_class": 3}
    old, new = xgb.DMatrix(X[:200], y[:200]), xgb.DMatrix(X[200:], y[200:])
    booster = xgb.train(params | {"max_depth": 4}, old, 4)
    terms = stored_terms(booster)
    terms["held_out_gain"] = held_out_terms(booster, old, new, params).gain.to_numpy()
    figure = xt.explore(booster, held_out=(X[200:], y[200:]))
    for feature, metric in product(range(2), [*METRICS, "held_out_gain"]):
        own = terms[terms.feature == f"f{feature}"]
        if not seed and feature:
            own = own[own.tree % 3 == 1]
            figure.set(classes="class 1")
        figure.set(feature=feature, metric=metric)
        assert shortens(figure.html, own[metric], metric), (feature, metric)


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
