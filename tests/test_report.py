import base64
import gzip
import os
import re
import sys

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from helpers import AWKWARD, cli, train_t
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("report"), np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(300, 5)).round(4), columns=AWKWARD)
    table["kind"] = np.array(AWKWARD)[np.digitize(table.sum(axis=1), [-2, -1, 1, 2])]
    table["person"] = [f"private{n}" for n in range(300)]
    table.to_csv(folder / "年.csv", index=False, sep=";", decimal=",")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    if not sys.prefix.isascii():  # Python 3.13 cannot import NumPy from there in that locale
        ascii_only = None
    options = ["--target", "KIND", "--rounds", 8, "--max-depth", 6]
    result = cli("report", folder / "年.csv", *options, "-o", folder / "r.html", env=ascii_only)
    assert result.returncode == 0, result.stderr
    return folder / "r.html"


def test_it_holds_no_rows(report):
    html = report.read_text("utf-8")
    packed = re.search(r'<script type="application/gzip">(.*?)<', html)[1]
    assert "private" not in html + gzip.decompress(base64.b64decode(packed)).decode()
    assert "person (looks like an identifier)" in html


def test_names_appear_as_typed_and_every_link_works(offline, report):
    offline.goto(report.as_uri())
    expect(offline.locator("fieldset[disabled]")).to_have_count(0)
    names = offline.locator(".xt-long tbody th")
    assert sorted(names.all_inner_texts()) == sorted(AWKWARD)
    for order in (True, False):
        offline.get_by_role("button", name="weight").first.click()
        weights = offline.locator("tbody td:nth-child(2)").evaluate_all(
            "c => c.map(e => +e.dataset.value)"
        )
        assert weights == sorted(weights, reverse=order)

    offline.get_by_label("classes").select_option(f"class {AWKWARD[-1]}")
    expect(offline.locator(".xt-head")).to_contain_text(AWKWARD[-1])
    offline.locator('[data-pick="f1.cover"]').click()
    split = offline.get_by_role("button", name=re.compile("tree .*, node")).last
    tree, node = re.findall(r"\d+", split.inner_text())[:2]
    split.click()
    expect(offline.locator(".xt-head")).to_contain_text(f"Tree {tree} ")
    shown = offline.locator("[data-when]:visible")
    expect(shown).to_contain_text(f"Node {node} splits on age[y]")
    expect(shown).to_contain_text("✓ XGBoost stored")

    offline.get_by_label("tree", exact=True).fill("1")
    offline.locator(".xt-folded").first.press("Enter")
    expect(offline.locator(".xt-head")).to_contain_text("from node")
    offline.get_by_role("button", name="levels above").click()
    expect(offline.locator(".xt-head")).not_to_contain_text("from node")


def test_a_large_model_gives_a_page_of_bounded_size(tmp_path):
    X = np.random.default_rng(0).normal(size=(400, 600))
    booster = xgb.train({"eta": 0.01, "colsample_bytree": 0.05}, xgb.DMatrix(X, X.sum(axis=1)), 300)
    booster.save_model(tmp_path / "m.ubj")
    assert cli("report", tmp_path / "m.ubj", "-o", tmp_path / "m.html").returncode == 0
    assert (tmp_path / "m.html").stat().st_size < 1_500_000


def test_errors_are_one_line_and_lose_nothing(tmp_path):
    train_t().save_model(model := tmp_path / "m.json")
    saved = model.read_bytes()
    for arguments, says in [
        (["report", model, "-o", model], "must end in .html"),
        (["report", model, "--target", "y", "-o", tmp_path / "r.html"], "is a model"),
        (["handout", model, "-o", tmp_path], "not a Jupyter notebook"),
    ]:
        result = cli(*arguments)
        assert result.returncode == 1 and says in result.stderr and result.stderr.count("\n") == 1
    assert model.read_bytes() == saved and len(list(tmp_path.iterdir())) == 1
