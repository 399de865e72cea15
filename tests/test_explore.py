"""explore: what it says in each state, and that a page offers only what it holds."""

import json
import re
from functools import partial
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from helpers import AWKWARD, T_LABELS, T, soup, train_t
from models.customers import customers, pipeline
from models.trained import forgotten, make
from playwright.sync_api import expect

import xgbteach as xt
from xgbteach.draw.markup import tag
from xgbteach.draw.text import num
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


def traced(*arguments, **options):
    """The figure, with its first bar picked."""
    figure = xt.explore(*arguments, **options)
    figure.set(**json.loads(soup(figure).select_one(".xt-ranking button")["data-set"]))
    return figure


def bars(figure):
    found = soup(figure).select(".xt-ranking button")
    return {bar.span.text: bar.b.text.replace(",", "").replace("−", "-") for bar in found}


def test_it_opens_on_the_answer_and_one_ranking():
    figure = xt.explore(train_t(), T, T_LABELS)
    headline = text(figure, ".xt-headline")
    assert headline.startswith("a leads, with 95% of the gain") and "Next is b, with 5%" in headline
    assert "one large split: 1 of the 7" in headline and not soup(figure).select(".xt-sum")
    assert list(bars(figure).items()) == [("a", "200"), ("b", "10"), ("c", "unused")]
    assert "b leads on weight" in text(figure, ".xt-about")
    press(figure, "weight")
    assert list(bars(figure).items())[:2] == [("b", "6"), ("a", "1")]

    figure = traced(train_t(), T, T_LABELS)
    assert sides(figure)["yes"] == {"rows": "4", "cover H": "4", "G": "20"}
    assert f"{TICK} 200" in text(figure) and "your rows" in text(figure)
    press(figure, "whole tree")
    assert "start value is 6.5" in text(figure, ".xt-whole")


@pytest.mark.parametrize("seed", range(6))
def test_the_answer_is_true(seed):
    rng = np.random.default_rng(seed)
    X = np.c_[rng.integers(0, 2, 400), rng.normal(size=400), rng.integers(0, 3, 400)]
    y = seed / 2 * X[:, 0] + rng.normal(size=400)
    booster = xgb.train({"max_depth": 4}, xgb.DMatrix(X[:200], y[:200]), 10)
    table, held = xt.importance(booster), xt.held_out_gain(booster, X[200:], y[200:])
    said = text(xt.explore(booster, held_out=(X[200:], y[200:])), ".xt-headline")
    first, total = table.total_gain.idxmax(), table.sum()
    assert said.startswith(f"{first} leads, with {table.total_gain.max() / total.total_gain:.0%}")
    assert ("large" in said) == (table.gain[first] > total.total_gain / total.weight)
    assert ("many" in said) == (table.weight[first] > table.weight.mean())
    assert ("The lead holds" in said) == (held.idxmax() == first and held.max() > 0)


def test_a_raw_column_traces_through_its_columns():
    X, y = customers()
    model = pipeline(2).fit(X, y)
    figure, stored = traced(model, X, y), xt.importance(model).total_gain
    assert "of region" in text(figure, ".xt-sources") and "get_score" not in figure.html
    press(figure, "region_South")
    says = f"✓ get_score says {num(stored['onehotencoder__region_South'])}"
    assert says in text(figure, ".xt-sources") and "split: region is South" in text(figure)


def test_weighted_training_rows_need_weighted_held_out_rows():
    old, new = (make("binary:logistic", "weighted", seed) for seed in (0, 1))
    explore = partial(xt.explore, old.booster, old.X, old.y, sample_weight=old.weight)
    figure = explore(held_out=(new.X, new.y))
    assert "have none" in text(figure, ".xt-headline") and "held_out_gain" not in figure.html
    figure = explore(held_out=(new.X, new.y, new.weight))
    press(figure, "held_out_gain")
    right = xt.held_out_gain(old.booster, new.X, new.y, sample_weight=new.weight)
    assert {k: float(v) for k, v in bars(figure).items()} == pytest.approx(dict(right), abs=0.006)


def test_a_switch_leaves_out_the_trees_after_the_best_round():
    old, new = (make("multi:softprob", seed=seed) for seed in (0, 1))
    model = xgb.XGBClassifier(early_stopping_rounds=4)
    model.fit(old.X, old.y, eval_set=[(new.X, new.y)], verbose=False)
    figure, best = xt.explore(model, held_out=(new.X, new.y)), model.best_iteration
    assert "12 of them after the best round" in text(figure, ".xt-about summary")
    kept = model.get_booster()[: best + 1]
    for metric, right in [
        ("total_gain", xt.importance(kept).total_gain),
        ("held_out_gain", xt.held_out_gain(kept, new.X, new.y)),
    ]:
        figure.set(rounds="up to the best", metric=metric)
        shown = {name: float(number) for name, number in bars(figure).items()}
        assert shown == pytest.approx(dict(right), abs=0.006)
    assert xt.explore(old.booster).controls["rounds"].options == ("all",)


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
        shown = text(traced(booster))
        assert says in shown and "gain =" not in shown and "✓" not in shown
    assert TICK in text(traced(forgotten(train_t(max_depth=1)), reg_lambda=0, learning_rate=1))


@pytest.mark.parametrize("objective", ["reg:squarederror", "binary:logistic"])
@pytest.mark.parametrize(("subsample", "rows"), [(1, 50), (0.7, 50), (0.7, 200), (0.5, 900)])
def test_other_rows_are_only_counted(objective, subsample, rows):
    made, new = make(objective, subsample=subsample), make(objective, seed=1, rows=rows)
    figure = traced(made.booster, new.X, new.y)
    assert "not the training rows" in text(figure, ".xt-about")
    assert "not the training rows" in text(figure) and "stored steps" in text(figure)
    for own in ([made.X], [made.X, made.y]):
        assert "not the training rows" not in traced(made.booster, *own).html


@pytest.mark.parametrize("with_rows", [False, True])
def test_a_regression_root_has_a_g_of_0(with_rows):
    made = make("reg:squarederror")
    y = 100 * made.y
    figure = traced(train_t(made.X, y), *([made.X, y] if with_rows else []))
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
    figure = traced(model.fit(X, X.letter.cat.codes // 8))
    last = soup(figure).select(".xt-path li")[-1]
    named = re.findall(r"\b[a-p]\b", f"{last.text} {last.abbr['title']}")
    assert last.abbr.text == "or 2 more" and "".join(named) in ("abcdefgh", "ijklmnop")


def test_a_model_without_splits_says_why():
    model = xgb.XGBClassifier().fit(np.arange(6)[:, None], [0, 0, 0, 1, 1, 1])
    figure = xt.explore(model)
    assert re.search(r"min_child_weight = 1\b.* 1\.5", text(figure, ".xt-headline"))
    figure.set(tree=0)
    assert "no split" in text(figure, ".xt-in-tree")
    assert "gamma = 201" in text(xt.explore(train_t(gamma=201)), ".xt-headline")


def test_held_out_gain_is_traced_like_the_five():
    new = pd.DataFrame({"a": [0, 0, 1, 1], "b": 0, "c": 5})
    figure = xt.explore(train_t(max_depth=1), held_out=(new, [2, 4, 9, 11]))
    figure.set(metric="held_out_gain", feature=0)
    assert text(figure, ".xt-choices b") == "140"
    assert "2 × [−7 × (−5) − (−7) × 5 + 0 × 0] = 140" in text(figure)
    figure = xt.explore(train_t(max_depth=1), held_out=(new, [11, 9, 4, 2]))
    assert "no feature gains" in text(figure, ".xt-headline")


def test_a_chosen_class_holds_everywhere():
    made = make("multi:softprob", rounds=3, num_parallel_tree=2)
    figure = xt.explore(made.booster, made.X, made.y, held_out=(made.X, made.y))
    figure.set(classes="class 1")
    own = xt.splits(made.booster).query("output == 1").groupby("feature").gain.sum()
    for metric in ("total_gain", "held_out_gain"):
        figure.set(metric=metric, feature=0)
        assert float(bars(figure)[own.idxmax()]) == pytest.approx(own.max(), abs=0.006)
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
    figure, gains = traced(made.booster), []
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
    assert not soup(figure).select(".xt-headline") and list(bars(figure).values()) == ["0.5", "–"]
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
    if (!said(".xt-about").includes(c ? classes.value : "125 trees")) dead.push(classes.value);
    for (let i = c % 3; i < 30; i += 3) {
      press(all(".xt-rank-by button")[i % 5], ".xt-meaning");
      const score = all(".xt-ranking button")[i];
      press(score, ".xt-sources");
      if (root.querySelector(".xt-ranking [aria-pressed=true]") !== score) dead.push("lit score");
      for (const split of all(".xt-choices button")) {
        press(split, ".xt-picked");
        if (!said(".xt-picked").includes("✓ XGBoost stored")) dead.push("no arithmetic");
        if (!named("whole tree")) continue;
        press(named("whole tree"), ".xt-whole");
        press(named("Scores"), ".xt-whole");
      }
    }
    press(root.querySelector(".xt-close"), ".xt-sources");
    press(root.querySelector(".xt-rank-by button"), ".xt-meaning");
    press(root.querySelector(".xt-ranking button"), ".xt-sources");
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
    y = (X @ rng.normal(size=(30, 5)) + rng.normal(size=(2000, 5))).argmax(axis=1)
    params = {"objective": "multi:softprob", "num_class": 5, "subsample": 0.8, "lambda": 2}
    xgb.train(params | {"max_bin": 32}, xgb.DMatrix(X, y), 25).save_model(tmp_path / "m.ubj")
    write_report(tmp_path / "m.ubj", page := tmp_path / "m.html")
    assert page.stat().st_size < 3_000_000

    offline.goto(page.as_uri())
    expect(offline.locator("fieldset[disabled]")).to_have_count(0)
    expect(offline.locator("select option")).to_have_count(6)
    found = offline.evaluate(CRAWL)
    assert found["dead"] == [] and found["presses"] > 400


def test_scores_sum_and_split_fit_one_screen(offline, tmp_path):
    made, new = (make("binary:logistic", "frame", seed) for seed in (0, 1))
    model = xgb.XGBClassifier(subsample=0.8, early_stopping_rounds=5, enable_categorical=True)
    model.fit(made.X, made.y, eval_set=[(new.X, new.y)], verbose=False)
    scene = Explorer(TracedModel(model, made.X, made.y, held_out=(new.X, new.y))).scene()
    figure = tag("div", freeze(scene), style="width:830px")
    (tmp_path / "p.html").write_text(PAGE.format(styles(), figure, script()), "utf-8")
    offline.goto((tmp_path / "p.html").as_uri())
    expect(offline.locator("fieldset[disabled]")).to_have_count(0)
    assert offline.locator(".xt").bounding_box()["height"] <= 560
    offline.locator(".xt-ranking button").first.click()
    expect(offline.locator(".xt-picked")).to_contain_text(TICK)
    assert offline.locator(".xt").bounding_box()["height"] <= 599

    offline.get_by_role("button", name="Show the whole tree").press("Enter")
    expect(offline.locator(".xt-node.xt-marked")).to_have_count(1)
    assert offline.locator(".xt").bounding_box()["height"] <= 560
    offline.keyboard.press("Enter")
    expect(offline.get_by_role("button", name="Show the whole tree")).to_be_focused()
