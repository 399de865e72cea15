import io
import re
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
from figure_page import page_of
from firefox import FIREFOX, printed_by_firefox
from helpers import AWKWARD, soup
from jupyter_lab import command
from playwright.sync_api import expect
from pypdf import PdfReader
from test_sums import calculated

import xgbteach as xt
from xgbteach.draw.text import num

# The boxes of a slide that stick out of the part that should hold them.
OVERFLOWING = """() => {
  const slide = document.querySelector(".xt-slide:not([hidden])");
  const outside = (inner, outer) => {
    const [a, b] = [inner.getBoundingClientRect(), outer.getBoundingClientRect()];
    const gaps = [b.left - a.left, a.right - b.right, b.top - a.top, a.bottom - b.bottom];
    return a.width > 0 && Math.max(...gaps) > 3;
  };
  const spilling = (part) => all(part, "p, table, svg, b").filter((el) => outside(el, part));
  const all = (element, selector) => [...element.querySelectorAll(selector)];
  return [...slide.children]
    .flatMap((part) => (outside(part, slide) ? [part] : spilling(part)))
    .map((el) => `${slide.firstChild.textContent}: ${el.textContent.slice(0, 40)}`);
}"""


def largest(**params):
    """40 rows of 8 columns, with long and awkward names, text and blanks."""
    rng = np.random.default_rng(1)
    names = [*AWKWARD, "annual household income", "region", "owns a car"]
    table = pd.DataFrame(rng.integers(20, 90, (40, 8)) * 1000.0, columns=names)
    table.loc[::5, AWKWARD[0]] = np.nan
    table["region"] = rng.choice(["north east", "south", "<b>west", "the capital"], 40)
    table["owns a car"] = rng.random(40) < 0.5
    y = table.iloc[:, 5] / 50 + 400 * (table.region == "south") + 300 * rng.normal(size=40)
    label = np.where(y > y.median(), "yes", "<i>no") if params else y.round()
    return xt.Example(table.assign(**{"<u>spent": label}), "<u>spent", **params)


def one_column():
    return xt.Example(pd.DataFrame({"x": [1, 2, 3, 4, None, None], "y": [0, 0, 9, 9, 9, 9]}), "y")


def prices():
    rng = np.random.default_rng(0)
    names = [f"Minutes on foot to the nearest {place}" for place in ("pool", "port", "post office")]
    table = pd.DataFrame(rng.integers(2, 60, (12, 3)), columns=names)
    return xt.Example(table.assign(price=rng.integers(400, 1400, 12) * 1000), "price")


ARGUMENTS = {
    "ten rows": lambda: {},
    "other seeds": lambda: {"max_depth": 6, "data_seed": 2, "label_seed": 1},
    "flats": lambda: {"example": xt.flats()},
    "one column": lambda: {"example": one_column()},
    "prices": lambda: {"example": prices()},
    "largest": lambda: {"max_depth": 6, "example": largest()},
    "classifier": lambda: {"example": largest(objective="binary:logistic", min_child_weight=0.3)},
}


@pytest.mark.parametrize("case", ARGUMENTS)
def test_the_reveals_are_xgboosts_numbers(case):
    arguments = ARGUMENTS[case]()
    figure = xt.walkthrough(**arguments)
    booster = figure.example.train(arguments.get("max_depth"))
    page, table = soup(figure), xt.importance(booster)
    assert not page.select("script, u, b > b") and "<i>no" not in figure.html

    gains = [line.select("b")[-1].text for line in page.select(".xt-revealed .xt-sum")]
    gains = [float(gain.replace(",", "")) for gain in gains]
    assert gains == pytest.approx(list(xt.splits(booster).gain[:3]), rel=1e-3, abs=6e-4)
    order = ["weight", "total_cover", "cover", "total_gain", "gain"]
    for metric, lists in zip(order, page.select(".xt-revealed .xt-lists"), strict=True):
        results = [result.text.split()[-1] for result in lists.select(".xt-result")]
        assert results == [num(value) for value in table[metric][table.weight > 0]]


def test_the_story_is_told_in_order():
    page = soup(xt.walkthrough())
    slides = page.select(".xt-slide")
    assert " ".join(leader.text for leader in slides[0].select(".xt-leader")) == "f1 f1 f0 f1 f0"
    first_split = next(i for i, slide in enumerate(slides) if slide.select(".xt-split"))
    assert first_split < next(i for i, slide in enumerate(slides) if "G²" in slide.text)

    row = int(re.search(r"row (\d+)", slides[-1].select_one(".xt-speaker").text)[1])
    example = xt.walkthrough().example
    flipped = xt.importance(example.changed(row, 2, 1 - example.y[row]).train())
    assert [leader.text for leader in slides[-1].select(".xt-leader")] == list(flipped.idxmax())
    assert [int(point["data-row"]) for point in slides[-1].select(".xt-ringed")] == [row]


@pytest.mark.parametrize(
    ("columns", "finding"),
    [
        ({"a": [1, 2, 3, 4]}, "only one feature"),
        ({"a": [1, 1, 2, 2], "b": [7] * 4}, "another feature above a."),
        ({"a": [1, 1, 2, 2], "b": [1, 1, 1, 2]}, "another feature above a."),  # a tie on weight
    ],
)
def test_the_metrics_are_said_to_disagree_only_if_none_leads_them_all(columns, finding):
    example = xt.Example(pd.DataFrame(columns | {"y": [0, 0, 9, 12]}), "y", reg_lambda=0)
    assert finding in soup(xt.walkthrough(example=example)).select_one(".xt-answer").text


@pytest.mark.parametrize("case", ["prices", "largest"])
def test_the_slide_that_asks_for_G_shows_numbers_that_give_it(case):
    step = soup(xt.walkthrough(**ARGUMENTS[case]())).select(".xt-step")[3]
    asked, revealed = step.select(".xt-slide")
    for terms, card in zip(
        asked.select(".xt-card small"), revealed.select(".xt-card"), strict=True
    ):
        G = re.search(r"G = (\S+),", card.text)[1]
        assert calculated(terms.text.partition(":")[2]) == pytest.approx(calculated(G), abs=6)


def test_a_tree_without_a_split_still_makes_a_class():
    page = soup(xt.walkthrough(3, 168, 168))
    assert {leader.text for leader in page.select_one(".xt-slide").select(".xt-leader")} == {"none"}
    assert len(page.select(".xt-step")) == 4 and "G²" not in page.text


@pytest.mark.parametrize("case", ["ten rows", "prices", "largest", "classifier"])
def test_every_slide_fits_the_window(offline, tmp_path, case):
    figure = xt.walkthrough(**ARGUMENTS[case](), fill_page=True)
    offline.goto(page_of(tmp_path / "deck.html", figure))
    assert offline.locator(".xt-filling").bounding_box() == {
        "x": 0,
        "y": 0,
        **offline.viewport_size,
    }
    assert "…" not in "".join(offline.locator(".xt-slide :is(p, li, th)").all_text_contents())
    for _ in range(offline.locator(".xt-slide").count()):
        assert offline.evaluate(OVERFLOWING) == []
        offline.keyboard.press("Space")


def shown(page):
    return page.locator(".xt-slide").evaluate_all("all => all.findIndex((slide) => !slide.hidden)")


def test_keys_and_paper(offline, tmp_path):
    offline.goto(page_of(tmp_path / "deck.html", xt.walkthrough(fill_page=True)))
    expect(offline.locator(".xt-filling")).to_be_focused()
    moves = {"Space": 1, "Enter": 2, "ArrowDown": 3, "Shift+Space": 2, "PageUp": 1, "End": 28}
    for key, slide in (moves | {"B": 28, "ArrowLeft": 28, "Home": 0}).items():
        offline.keyboard.press(key)
        assert shown(offline) == slide, key
    offline.keyboard.press("N")
    expect(offline.locator(".xt-speaker").first).to_be_visible()
    offline.get_by_role("button", name="Back").click()
    offline.keyboard.press("Space")
    assert shown(offline) == 1
    offline.reload()
    expect(offline.locator(".xt-filling")).to_be_focused()
    assert shown(offline) == 1
    offline.evaluate("document.body.insertAdjacentHTML('beforeend', '<a href=#>Behind</a>')")
    for key in ["Tab"] * 7 + ["Shift+Tab"] * 3:
        offline.keyboard.press(key)
        expect(offline.locator(".xt-deck:focus-within")).to_have_count(1)
    expect(offline.get_by_role("button", name="Full screen")).to_be_focused()

    text = " ".join(page.extract_text() for page in PdfReader(io.BytesIO(offline.pdf())).pages)
    assert re.findall(r"(\d+) of 15", text) == [str(step) for step in range(1, 16)]
    assert "Make your guess" not in text
    offline.keyboard.press("Escape")
    expect(offline.locator(".xt-filling")).to_have_count(0)


@pytest.mark.slow
@pytest.mark.skipif(not FIREFOX, reason="No Firefox on PATH.")
def test_firefox_prints_the_text_in_the_boxes(tmp_path):
    pdf = printed_by_firefox(page_of(tmp_path / "deck.html", xt.walkthrough()), tmp_path, "3-5")
    text = "".join(page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages)
    assert "leaf0.125" in "".join(text.split())


def test_without_solutions_it_asks_every_question_and_answers_none(offline, tmp_path):
    figure = xt.walkthrough(fill_page=True)
    offline.goto(page_of(tmp_path / "deck.html", figure, solutions=False))
    expect(offline.locator(".xt-filling .xt-slide")).to_have_count(15)
    assert not re.search(r"0\.375|0\.75|1\.042|no longer|Note", offline.text_content(".xt-deck"))
    offline.keyboard.press("End")
    expect(offline.locator(".xt-slide:visible")).to_contain_text("does not have the answers")
    text = " ".join(page.extract_text() for page in PdfReader(io.BytesIO(offline.pdf())).pages)
    assert len(re.findall(r"\d+ of 15", text)) == 15


def test_only_ctrl_s_reaches_the_notebook_while_the_deck_has_focus(server, page):
    cells = "jupyterapp.shell.currentWidget.content.widgets.map((cell) => cell.model.type)"
    server.run(page, "walkthrough.ipynb")
    for app in ["lab", "notebook"] if find_spec("notebook") else ["lab"]:
        if app == "notebook":
            server.open(page, "walkthrough.ipynb", app)
            server.run_all(page)
        before = page.evaluate(cells)
        page.locator(".xt-question:visible").click()
        for key in ["m", "b", "b", "a", "d", "d", "x", "1", "Escape", "M", "Control+Enter"]:
            page.keyboard.press(key)
        for key in ["Space", "Enter", "ArrowRight", "ArrowDown", "ArrowDown", "ArrowUp"]:
            page.keyboard.press(key)
        assert (page.evaluate(cells), shown(page)) == (before, 4), app
        with page.expect_response(
            lambda response: response.request.method == "PUT" and ".ipynb" in response.url
        ):
            page.keyboard.press("Control+s")

        page.locator(".jp-MarkdownCell").last.click(position={"x": 20, "y": 10})
        page.keyboard.press("b")
        expect(page.locator(".jp-Cell")).to_have_count(len(before) + 1)
    command(page, "notebook:shutdown-kernel")


def test_the_class_hears_when_the_best_cut_is_forbidden():
    table = pd.DataFrame({"hours": range(1, 13), "passed": ["no"] * 3 + ["yes"] * 9})
    example = xt.Example(table, "passed", objective="binary:logistic")
    assert xt.splits(example.train()).threshold[0] == 6.5
    assert "forbids the best cut. XGBoost tried the 1 cut" in xt.walkthrough(example=example).html
    assert "forbids" not in xt.walkthrough().html
