"""What each figure says, without a browser."""

import base64
import re
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
import xgboost as xgb
from helpers import METRICS, soup, working
from hypothesis import given
from hypothesis import strategies as st

import xgbteach as xt
from xgbteach.draw.text import num
from xgbteach.scenes.scene import frames, styles
from xgbteach.show.live import STILL_WIDTH

FIGURES = [xt.lab, xt.walkthrough, xt.be_the_tree, xt.regularise, xt.boosting]
FIGURES += [xt.seed_ranks, xt.weak_signal, xt.copied_column, xt.fever_and_cough]


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.375, "0.375"), (0.0625, "0.063"), (-0.0, "0"), (-0.1, "−0.1"), (0.00863, "0.0086"),
     (123.456, "123.46"), (3200, "3,200"), (999_999, "999,999"), (492_622_368, "492.6M")],
)  # fmt: skip
def test_numbers(value, text):
    assert num(value) == text


@pytest.mark.parametrize("make", [*FIGURES, lambda: xt.explore(xt.train_toy(), *xt.toy_data())])
def test_every_figure_has_a_well_formed_still(make, monkeypatch):
    shown = []
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    monkeypatch.setattr("xgbteach.show.live.display", lambda bundle, raw: shown.append(bundle))
    make()._ipython_display_()
    assert "application/vnd.jupyter.widget-view+json" in shown[0]
    image = re.search(
        r'<img alt="[^"]+" src="data:image/svg\+xml;base64,(.*?)"', shown[0]["text/html"]
    )
    assert (
        "f0" in (text := "".join(ElementTree.fromstring(base64.b64decode(image[1])).itertext()))
        or "truth" in text
    )


def test_lab_writes_out_sums():
    lab = xt.lab()
    assert list(lab.controls) == ["max_depth", "data_seed", "label_seed"]
    assert "(0.354 + 0.396) ÷ 2 = 0.375 ✓ get_score says 0.375" in working(lab, "f1.gain")
    assert "5 + 3 = 8" in working(lab, "f1.total_cover")
    assert "1.042 + 0.042 − 0.818 ≈ 0.265 ✓ XGBoost stored 0.265" in working(lab, "n0")
    assert "= 0.125 ✓" in working(lab, "n1")


def test_lab_never_looks_broken():
    lab = xt.lab(max_depth=1)
    assert "More depth would grow" in lab.html and "unused" in lab.html
    assert "No split uses it" in working(lab, "f1.gain")
    lab.set(max_depth=3, data_seed=168, label_seed=168)
    assert "no split" in lab.html and "★" not in soup(lab).select_one(".xt-scores").text


@given(st.integers(1, 5), st.integers(0, 199), st.integers(0, 199))
def test_lab_shows_xgboosts_scores_and_knows_if_depth_matters(depth, data_seed, label_seed):
    lab = xt.lab(depth, data_seed, label_seed)
    booster, deeper = (xt.train_toy(d, data_seed, label_seed) for d in (depth, depth + 1))
    for feature, metric in product(["f0", "f1"], METRICS):
        shown = soup(lab).select_one(f'[data-pick="{feature}.{metric}"]').text.lstrip("★ ")
        stored = booster.get_score(importance_type=metric).get(feature, 0)
        assert float(shown) == pytest.approx(stored, abs=6e-4)
    assert ("More depth would grow" in lab.html) == (booster.get_dump() != deeper.get_dump())


def test_be_the_tree():
    figure = xt.be_the_tree()
    assert "XGBoost chose" not in figure.html
    figure.set(xgboost="shown")
    assert "Yours gains 0.306 less" in figure.html
    figure.set(cut=5)
    assert "So did you" in figure.html and "G = −2.5, H = 5" in figure.html


@pytest.mark.parametrize(
    ("move", "fates"),
    [
        ({"gamma": 0.3}, ["under gamma, but", "stays", "stays"]),
        ({"gamma": 0.4}, ["by gamma"] * 3),
        ({"min_child_weight": 2}, ["stays", "stays", "by min_child_weight"]),
        ({"reg_lambda": 3}, ["replaced", "above it", "above it"]),
        ({"reg_lambda": 10}, ["by reg_lambda", "", ""]),
    ],
)
def test_a_vanished_split_names_its_rule(move, fates):
    figure = xt.regularise()
    figure.set(**move)
    for item, fate in zip(soup(figure).select(".xt-fates li"), fates, strict=True):
        assert fate in item.text


def test_a_split_stays_only_if_xgboost_made_it():
    figure, usual = xt.regularise(), xt.splits(xt.train_toy()).threshold
    for lam, gamma, weight in product([0, 1, 3, 10], [0, 0.2, 0.35, 0.5], [1, 2, 4]):
        params = {"reg_lambda": lam, "gamma": gamma, "min_child_weight": weight}
        figure.set(**params)
        made = xt.splits(xt.train_toy(**params)).threshold.tolist()
        for item, threshold in zip(soup(figure).select(".xt-fates li"), usual):
            assert "stays" not in item.text or threshold in made
        assert (usual[0] in made[:1]) == ("stays" in soup(figure).select_one(".xt-fates li").text)


def test_the_slow_experiment_shows_progress():
    scene = xt.seed_ranks().scene
    *progress, result = frames(scene.parts[0], scene.opening)
    assert "Run 7 of 20" in progress[6] and "<progress" not in result


@pytest.mark.parametrize("seeds", [(0, 0), (3, 0), (2, 1), (168, 168)])
def test_walkthrough_follows_the_model(seeds):
    page, table = soup(xt.walkthrough(6, *seeds)), xt.splits(xt.train_toy(6, *seeds))
    answers = [answer.text for answer in page.select(".xt-revealed .xt-answer")]
    assert len(answers) == 9 + len(table) == len(page.select(".xt-slide")) / 2
    for answer, split in zip(answers[2:], table.itertuples()):
        assert answer.startswith(f"{split.feature} < {num(split.threshold)}")
        assert answer.endswith(num(split.gain))
    assert ("every score is 0" in answers[-1]) == table.empty


@pytest.fixture(scope="module")
def wide():
    X = np.random.default_rng(0).normal(size=(600, 700))
    y = np.digitize(X[:, 0] + X[:, 5] * X[:, 9], [-0.5, 0.5])
    return xgb.XGBClassifier(n_estimators=3, max_depth=8, max_bin=16).fit(X, y), X, y


def test_explore_lists_every_split_largest_first(wide):
    figure, table = xt.explore(*wide), xt.splits(wide[0]).query("feature == 'f0'")
    assert len(soup(figure).select(".xt-long tbody tr")) == 500 and "700 features" in figure.html
    listed = []
    for page in range(-(-len(table) // 5)):
        figure.set(feature=0, metric="total_gain", page=page)
        listed += re.findall(r"tree (\d+), node (\d+)", figure.html)
    best_first = table.sort_values("gain", ascending=False, kind="stable")
    assert listed == [(str(s.tree), str(s.node)) for s in best_first.itertuples()]


def test_explore_by_class(wide):
    figure, table = xt.explore(wide[0]), xt.splits(wide[0])
    figure.controls["classes"].value = "class 2"
    own = table.query("output == 2 and feature == 'f0'").gain.sum()
    assert soup(figure).select_one('[data-pick="f0.total_gain"]').text.endswith(num(own))
    assert figure.controls["tree"].value == 2 and "get_score" not in figure.html


def test_changing_tree_returns_to_its_root(wide):
    figure = xt.explore(wide[0])
    figure.set(top=7)
    assert "from node 7" in figure.html
    figure.set(tree=4)
    assert "Tree 4" in figure.html and "from node" not in figure.html


def test_stills_are_not_clipped(page, wide):
    figures = [make() for make in FIGURES] + [xt.explore(*wide)]
    for figure in figures:
        view = f'<div class="xt" style="width: {STILL_WIDTH}px">{figure.html}</div>'
        page.set_content(f"<!doctype html><style>{styles()}</style>{view}")
        assert page.locator(".xt").bounding_box()["height"] <= figure.scene.height, (
            figure.scene.caption
        )
