"""explore: what it says in each state, and that a page offers only what it holds."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from helpers import AWKWARD, T_LABELS, T, soup, train_t
from models.trained import forgotten, make
from playwright.sync_api import expect

import xgbteach as xt
from xgbteach.draw.markup import tag
from xgbteach.export.report import write_report
from xgbteach.figures.explore import Explorer
from xgbteach.figures.explore.traced import Extras, TracedModel
from xgbteach.show.assets import script, styles
from xgbteach.show.frozen import freeze
from xgbteach.show.live import Figure

pytestmark = pytest.mark.filterwarnings("ignore:(?s).*(dart|not used)")
PAGE = """<!doctype html><meta charset="utf-8"><style>figure {{ margin: 0 }} {}</style>{}
<script type="module">{}\nthaw(document.querySelector(".xt-frozen"))</script>"""
TICK = "✓ XGBoost stored"


def text(figure, selector=".xt-picked"):
    return soup(figure).select_one(selector).text


def press(figure, words):
    button = next(b for b in soup(figure).select("[data-set]") if words in b.text)
    figure.set(**json.loads(button["data-set"]))


def sides(figure):
    rows = soup(figure).select_one(".xt-sides").select("tr")
    heads = [cell.text for cell in rows[0].select("th")][1:]
    return {row.th.text: dict(zip(heads, [td.text for td in row.select("td")])) for row in rows[1:]}


def test_it_opens_on_what_leads_and_its_largest_split():
    figure = xt.explore(train_t(), T, T_LABELS)
    headline = text(figure, ".xt-headline")
    assert "a leads on total_gain" in headline and "b leads on weight" in headline
    assert "start value is 6.5" in text(figure, ".xt-about")
    assert sides(figure)["yes"] == {"rows": "4", "cover H": "4", "G": "20"}
    assert f"{TICK} 200" in text(figure) and "your rows" in text(figure)


def test_the_widest_disagreement_is_named_with_its_ranks():
    booster = make("binary:logistic", "frame", rounds=20).booster
    found = re.search(
        r"about (.*): it is number (\d) by (\w+), but number (\d) by (\w+)",
        text(xt.explore(booster), ".xt-headline"),
    )
    ranks = xt.importance(booster).rank(ascending=False, method="min")
    own = ranks.loc[found[1]]
    assert (
        (own[found[3]], own[found[5]]) == (int(found[2]), int(found[4])) == (own.min(), own.max())
    )


@pytest.mark.parametrize(
    ("params", "says"),
    [
        ({"subsample": 0.8}, "this tree's sample. The row counts are of all 200 rows"),
        ({"booster": "dart", "rate_drop": 0.5, "one_drop": 1}, "dart"),
        ({"objective": "reg:absoluteerror"}, "reg:absoluteerror"),
        ({"subsample": 0.8, "reg_alpha": 2}, "α = 2"),
    ],
)
def test_stored_steps_stand_in_where_the_rows_cannot(params, says):
    made = make(**{"objective": "reg:squarederror"} | params)
    figure = xt.explore(made.booster, made.X, made.y)
    figure.set(tree=3)
    shown = text(figure, ".xt-in-tree")
    assert says in shown and "stored steps" in shown and TICK in shown


@pytest.mark.parametrize("with_rows", [False, True])
@pytest.mark.parametrize(
    "params",
    [{}, {"subsample": 0.7, "reg_alpha": 1.5}, {"objective": "count:poisson", "reg_alpha": 0.5}],
    ids=["plain", "sampled", "poisson"],
)
def test_every_ticked_sum_gives_the_stored_gain(params, with_rows):
    made = make(**{"objective": "reg:squarederror"} | params, kind="frame", reg_lambda=3, eta=0.2)
    figure = xt.explore(forgotten(made.booster), *([made.X, made.y] if with_rows else []))
    ticked = 0
    for split in xt.splits(made.booster).query("tree == 3").itertuples():
        figure.set(tree=3, node=split.node)
        panel = soup(figure).select_one(".xt-in-tree")
        if TICK in panel.text:
            ticked += 1
            assert float(panel.select(".xt-sum b")[-1].text) == pytest.approx(split.gain, abs=0.006)
            assert "λ = 3" in panel.text and "solved" in panel.text
        else:
            assert "clipped" in panel.text
    assert ticked >= 5


def test_what_cannot_be_worked_out_says_why():
    clipped = make("reg:squarederror", max_delta_step=0.1).booster
    for booster, says in [
        (clipped, "max_delta_step"),
        (forgotten(clipped), "max_delta_step"),
        (forgotten(train_t(max_depth=1)), "too few splits"),
    ]:
        shown = text(xt.explore(booster))
        assert says in shown and "gain =" not in shown and "✓" not in shown
    assert TICK in text(xt.explore(forgotten(train_t(max_depth=1)), reg_lambda=0, learning_rate=1))


def test_other_rows_are_only_counted():
    made = make("reg:squarederror")
    figure = xt.explore(made.booster, made.X[:50], made.y[:50])
    both = sides(figure)["both"]
    assert (both["rows"], both["cover H"]) == ("50", "200")
    assert "other rows" in text(figure) and "stored steps" in text(figure)


@pytest.mark.parametrize("with_rows", [False, True])
def test_a_regression_root_has_a_g_of_0(with_rows):
    made = make("reg:squarederror")
    y = 100 * made.y
    figure = xt.explore(train_t(made.X, y), *([made.X, y] if with_rows else []))
    assert sides(figure)["both"]["G"] == "0"
    assert "− 0 " in text(figure) and not re.search(r"\de−", text(figure))


@pytest.mark.parametrize("one_hot", [1, 100])
def test_a_path_selects_the_rows_of_its_node(one_hot):
    made = make("reg:squarederror", "frame", max_depth=6, rounds=3, max_cat_to_onehot=one_hot)
    X, figure = made.X, xt.explore(made.booster, made.X, made.y)

    def holds(condition):
        name, test, value, blank = re.fullmatch(
            r"(.*) (<|≥|is none of|is not|is) ((?!not |none of ).*?)( or blank)?",
            condition,
        ).groups()
        if test in "<≥":
            yes = X[name].astype("f4") < np.float32(value.replace("−", "-"))
        elif value == "blank":
            return X[name].isna() == (test == "is")
        else:
            yes = X[name].astype(str).isin(re.split(", | or ", value))
        return (yes == (test in ("<", "is"))).where(X[name].notna(), bool(blank))

    for node in xt.replay(made.booster, X, made.y).query("tree == 2").itertuples():
        figure.set(tree=2, node=node.node)
        steps = soup(figure).select(".xt-in-tree li")[1:-1]
        assert (
            np.all([X.index >= 0, *(holds(step.text) for step in steps)], axis=0).sum() == node.rows
        )


def test_a_path_names_six_of_many_categories_and_counts_the_rest():
    X = pd.DataFrame({"letter": list("abcdefghijklmnop") * 2}, dtype="category")
    model = xgb.XGBRegressor(n_estimators=1, enable_categorical=True, max_cat_to_onehot=1)
    figure = xt.explore(model.fit(X, X.letter.cat.codes // 8))
    last = soup(figure).select(".xt-path li")[-1]
    named = re.findall(r"\b[a-p]\b", f"{last.text} {last.abbr['title']}")
    assert last.abbr.text == "or 2 more" and "".join(named) in ("abcdefgh", "ijklmnop")


def test_a_model_without_splits_says_why():
    model = xgb.XGBClassifier().fit(np.arange(6)[:, None], [0, 0, 0, 1, 1, 1])
    figure = xt.explore(model)
    assert re.search(r"min_child_weight = 1\b.* 1\.5", text(figure, ".xt-headline"))
    press(figure, "first tree")
    assert "no split" in text(figure, ".xt-in-tree")
    assert "gamma = 201" in text(xt.explore(train_t(gamma=201)), ".xt-headline")


def test_held_out_gain_is_traced_like_the_five():
    new = pd.DataFrame({"a": [0, 0, 1, 1], "b": 0, "c": 5})
    figure = xt.explore(train_t(max_depth=1), held_out=(new, [2, 4, 9, 11]))
    figure.set(metric="held_out_gain")
    assert text(figure, ".xt-choices b") == "140"
    assert "2 × [0 × 0 − 7 × (−5) − (−7) × 5] = 140" in text(figure)
    figure = xt.explore(train_t(max_depth=1), held_out=(new, [11, 9, 4, 2]))
    assert "No feature gains" in text(figure, ".xt-headline")


def test_a_chosen_class_holds_everywhere():
    made = make("multi:softprob", rounds=3, num_parallel_tree=2)
    figure = xt.explore(made.booster, made.X, made.y, held_out=(made.X, made.y))
    figure.set(classes="class 1")
    own = xt.splits(made.booster).query("output == 1").groupby("feature").gain.sum()
    cells = soup(figure).select("tbody tr")[0].select("td")
    values = [float(cells[column]["data-value"]) for column in (3, 5)]
    assert values == pytest.approx([own.max()] * 2, rel=1e-4)
    assert "class 1" in text(figure)

    figure.set(tree=0)
    visited = []
    while "Next" in "".join(button.text for button in soup(figure).select("button")):
        visited.append(text(figure, ".xt-whole .xt-head b"))
        press(figure, "Next")
    assert visited == [f"Tree {tree}" for tree in (2, 3, 8, 9, 14)]
    assert "round 3 · class 1" in text(figure, ".xt-whole")


def test_every_split_can_be_reached_from_the_list():
    made = make("reg:squarederror")
    figure, gains = xt.explore(made.booster), []
    while True:
        gains += [float(b.text) for b in soup(figure).select(".xt-choices b")]
        if not soup(figure).select('[aria-label="Smaller splits"]'):
            break
        press(figure, "›")
    stored = xt.splits(made.booster).query("feature == 'f0'").gain
    assert gains == pytest.approx(sorted(stored, reverse=True), abs=0.006)


def test_a_class_without_a_split_does_not_speak_for_the_model():
    data = xgb.DMatrix(np.arange(40)[:, None], np.arange(40) // 20)
    figure = xt.explore(xgb.train({"objective": "multi:softprob", "num_class": 3}, data, 1))
    figure.set(classes="class 2")
    assert "No tree of class 2" in text(figure, ".xt-headline")


def test_a_callers_names_stay_text():
    X = np.c_[np.repeat([19792, 19794], 6), np.tile([0, 1, 2], 4)]
    data = xgb.DMatrix(X, X[:, 0] % 3 + (X[:, 1] == 1), feature_types=["q", "c"])
    booster = xgb.train({"objective": "multi:softprob", "num_class": 3, "max_depth": 2}, data, 2)
    words = {"names": AWKWARD[-2:], "labels": {1: AWKWARD[:3]}, "classes": AWKWARD[2:]}
    more = {"permutation": np.array([np.nan, 0.5])}
    extras = Extras(dates=[0], more=more, order=[1, 0], **words)
    explorer = Explorer(TracedModel(booster, extras=extras), headline=False)
    figure, seen = Figure(explorer.scene()), ""
    assert not soup(figure).select(".xt-headline") and figure.state["feature"] == 1
    for tree in range(3):
        figure.set(tree=tree)
        seen += "".join(ElementTree.fromstring(f"<div>{figure.html}</div>").itertext())
    assert all(word in seen for word in ["age[y]", *AWKWARD[-3:], "< 2024-03-12", "permutation"])


# In each class, follows a share of the scores to their splits and trees, and walks through the
# trees. Lists the buttons after which nothing happens.
CRAWL = """() => {
  const root = document.querySelector(".xt-frozen .xt"), dead = [];
  const all = (selector) => [...root.querySelectorAll(selector)];
  const said = (selector) => root.querySelector(selector)?.textContent;
  const named = (words) => all(".xt-head button").find((b) => b.textContent.includes(words));
  let presses = 0;
  function press(button, part) {
    const before = said(part), current = button.ariaPressed === "true", name = button.textContent;
    button.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    presses++;
    if (said(".xt-status") || (!current && said(part) === before)) dead.push(name);
  }
  function walk(depth) {
    for (const node of all(".xt-node:not(.xt-folded)")) press(node, ".xt-in-tree");
    for (let i = 0; i < all(".xt-folded").length && depth < 2; i++) {
      press(all(".xt-folded")[i], ".xt-whole");
      walk(depth + 1);
      press(named("Levels above"), ".xt-whole");
    }
  }
  const classes = root.querySelector("select");
  for (let c = 0; c < classes.length; c++) {
    classes.selectedIndex = c;
    classes.dispatchEvent(new Event("input", { bubbles: true }));
    if (!said(".xt-about").includes(c ? classes.value : "300 trees")) dead.push(classes.value);
    for (const score of all(".xt-long td button").filter((_, i) => i % 13 === c)) {
      press(score, ".xt-sources");
      if (root.querySelector(".xt-long [aria-pressed=true]") !== score) dead.push("lit score");
      for (const split of all(".xt-choices button")) {
        press(split, ".xt-picked");
        if (!said(".xt-picked").includes("✓ XGBoost stored")) dead.push("no arithmetic");
        if (!named("whole tree")) continue;
        press(named("whole tree"), ".xt-whole");
        press(named("Scores"), ".xt-whole");
      }
    }
    press(root.querySelector(".xt-long td:nth-child(5) button"), ".xt-sources");
    press(named("whole tree"), ".xt-whole");
    walk(0);
    for (const way of ["Previous", "Next"])
      while (named(way) && !dead.length) press(named(way), ".xt-whole");
  }
  return { dead, presses };
}"""


def test_a_large_report_has_no_dead_control(offline, tmp_path):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 30))
    y = (X @ rng.normal(size=(30, 12)) + rng.normal(size=(2000, 12))).argmax(axis=1)
    params = {"objective": "multi:softprob", "num_class": 12, "subsample": 0.8, "lambda": 2}
    xgb.train(params | {"max_bin": 32}, xgb.DMatrix(X, y), 25).save_model(tmp_path / "m.ubj")
    write_report(tmp_path / "m.ubj", page := tmp_path / "m.html")
    assert page.stat().st_size < 3_000_000

    offline.goto(page.as_uri())
    expect(offline.locator("fieldset[disabled]")).to_have_count(0)
    expect(offline.locator("select option")).to_have_count(13)
    found = offline.evaluate(CRAWL)
    assert found["dead"] == [] and found["presses"] > 1000

    offline.get_by_label("classes").select_option("all")
    offline.locator("thead").get_by_role("button", name="weight").click()
    weights = offline.locator("tbody td:nth-child(2)").evaluate_all(
        "cells => cells.map(cell => +cell.dataset.value).slice(0, 30)"
    )
    colours = offline.locator(".xt-long tbody tr").evaluate_all(
        "rows => rows.map(row => getComputedStyle(row).getPropertyValue('--c'))"
    )
    assert weights == sorted(weights, reverse=True)
    assert all(len(set(colours[row : row + 8])) == 8 for row in range(23))


def test_scores_sum_and_split_fit_one_screen(offline, tmp_path):
    made, new = (make("binary:logistic", "frame", seed) for seed in (0, 1))
    model = xgb.XGBClassifier(subsample=0.8, early_stopping_rounds=5, enable_categorical=True)
    model.fit(made.X, made.y, eval_set=[(new.X, new.y)], verbose=False)
    scene = Explorer(TracedModel(model, made.X, made.y, held_out=(new.X, new.y))).scene()
    figure = tag("div", freeze(scene), style="width:830px")
    (tmp_path / "p.html").write_text(PAGE.format(styles(), figure, script()), "utf-8")
    offline.goto((tmp_path / "p.html").as_uri())
    expect(offline.locator(".xt-long [aria-pressed=true]")).to_have_count(1)
    expect(offline.locator(".xt-picked")).to_contain_text(TICK)
    assert offline.locator(".xt").bounding_box()["height"] <= 560

    offline.get_by_role("button", name="Show the whole tree").press("Enter")
    expect(offline.locator(".xt-node.xt-marked")).to_have_count(1)
    assert offline.locator(".xt").bounding_box()["height"] <= 560
    offline.keyboard.press("Enter")
    expect(offline.get_by_role("button", name="Show the whole tree")).to_be_focused()
