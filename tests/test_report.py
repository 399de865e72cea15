"""`xgbteach report`: what its page and its terminal say, and what they keep back."""

import base64
import gzip
import os
import re
import sys

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from bs4 import BeautifulSoup
from helpers import AWKWARD, cli, soup, train_t
from playwright.sync_api import expect
from xgboost import train

import xgbteach as xt
from xgbteach.cli import main
from xgbteach.figures.explore_file import examine


@pytest.fixture
def report(tmp_path):
    """Report on a table, and give all that the page holds, packed or not."""

    def run(table, *options, header=True):
        table.to_csv(tmp_path / "t.csv", index=False, header=header)
        main(["report", str(tmp_path / "t.csv"), "-o", str(tmp_path / "r.html"), *options])
        html = (tmp_path / "r.html").read_text("utf-8")
        packed = re.search(r'<script type="application/gzip">(.*?)<', html)[1]
        return html + gzip.decompress(base64.b64decode(packed)).decode()

    return run


def planted(rows=200):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(rows, 3)).round(3), columns=["noise", "weak", "strong"])
    return table.assign(y=(table.weak + 2 * table.strong + rng.normal(size=rows)).round(3))


def test_page_and_terminal_lead_with_the_verdict(report, capsys):
    page = BeautifulSoup(report(planted(), "--rounds", "20"), "html.parser")
    first, new_rows, quality, *_ = capsys.readouterr().out.splitlines()
    assert first == page.select_one(".xt-verdict").text == "Helps on new rows: strong, weak"
    assert "R²" in quality and quality in page.text
    assert new_rows.startswith("New rows: each of the 200 rows") and new_rows in page.text
    names = [name.text.split()[0] for name in page.select("tbody th")]
    assert names[:3] == ["strong", "weak", "noise"]

    report(planted(), "--drop", "weak", "--drop", "strong")
    assert capsys.readouterr().out.startswith("No column clearly helps on new rows\n")


def test_a_first_row_of_data_stays_off_the_page(report, capsys):
    table = planted(60)
    table.insert(0, "person", [f"private{n}" for n in range(60)])
    page = report(table, "--rounds", "2", header=False)
    assert "private" not in page and "column 1 (text that seldom repeats)" in page
    assert "--header" in page and "give --header" in capsys.readouterr().out


def decided_by(column, labels):
    table = planted(120).assign(
        **{column: np.random.default_rng(0).permutation(np.resize(labels, 120))}
    )
    return table.assign(y=-1000 * pd.factorize(table[column])[0])


@pytest.mark.parametrize("as_target", [False, True])
@pytest.mark.parametrize(
    ("column", "labels", "options"),
    [
        ("seen by", ["Ann Quill", "Bo Quill"], ["--hide", "Seen By"]),
        ("Surname", ["quill", "quills", "quiller"], []),
        ("contact", ["none", "ann@quill.org", "Bo <bo@quill.org>"], []),
        ("remark", ["fine"] * 56 + [f"ask Quill {n}" for n in range(4)], []),
    ],
)
def test_what_a_page_hides(report, capsys, column, labels, options, as_target):
    target = column if as_target else "y"
    page = report(decided_by(column, labels), "--target", target, "--rounds", "2", *options)
    assert "quill" not in (page + capsys.readouterr().out).lower()
    assert re.search(r"\(rare labels\)|is fine" if column == "remark" else r"label \d", page)


def test_a_split_names_its_rare_labels_once(report, monkeypatch):
    # By default, some versions of XGBoost only ever split one label from the rest.
    monkeypatch.setattr(xgb, "train", lambda p, *more: train(p | {"max_cat_to_onehot": 1}, *more))
    table = decided_by("remark", ["fine"] * 50 + ["good"] * 50 + [f"ask {n}" for n in range(20)])
    table["y"] = table.noise - 10 * table.remark.str.startswith("ask")
    page = report(table, "--target", "y", "--rounds", "2")
    assert "is (rare labels)" in page and not re.search(r"labels\)(,| or) \(rare", page)


def test_other_labels_are_shown_and_the_terminal_says_so(report, capsys):
    table = decided_by("job", ["Data Scientist", "Site Manager", "Test Analyst"])
    table["y"] = np.where(table.job == "Site Manager", "Low Risk", "High Risk")
    page = report(table, "--target", "y", "--rounds", "2")
    said = capsys.readouterr().out
    assert said.startswith("Helps on new rows: job\n") and "Labels shown: job, y (--hide" in said
    assert "Probability: that y is 'Low Risk'." in said and "label 1" not in page
    assert "Site Manager" in page or "Data Scientist" in page


def test_hiding_never_changes_the_model_and_a_notebook_hides_only_on_request(tmp_path):
    decided_by("name", ["Quill"] * 20 + ["Reed"] * 19 + ["Nib"]).to_csv(
        path := tmp_path / "t.csv", index=False
    )
    ways = [{}, {"is_page": True}, {"hide": "name"}, {"is_page": True, "keep": ["name"]}]
    found = [examine(path, "y", rounds=3, **way) for way in ways]
    models = [each.explorer.model for each in found]
    assert len({bytes(model.forest.booster.save_raw()) for model in models}) == 1
    assert [sorted(model.labels[3]) for model in models] == [
        ["Nib", "Quill", "Reed"],
        ["(rare labels)", "label 1", "label 2"],
        ["label 1", "label 2", "label 3"],
        ["Nib", "Quill", "Reed"],
    ]
    with pytest.raises(ValueError, match="give text='weak' as well"):
        xt.explore_file(path, "y", hide="weak")


def test_advice_works_where_it_is_given(report, tmp_path, capsys):
    table = planted().assign(batch=np.arange(200) // 10)
    table["y"] += table.batch / 2
    page = BeautifulSoup(report(table, "--target", "y", "--rounds", "20"), "html.parser").text
    doubt = capsys.readouterr().out.splitlines()[1]
    assert doubt.startswith("In doubt: batch") and doubt in page
    assert "--shuffle" in doubt and "--group" in doubt
    for options in (["--shuffle"], ["--group", "batch"]):
        report(table, "--target", "y", "--rounds", "20", *options)
        assert "In doubt: batch" not in capsys.readouterr().out

    text = soup(xt.explore_file(tmp_path / "t.csv", "y", rounds=20)).text
    assert "shuffle=True" in text and "group=" in text and "--" not in text
    text = soup(xt.explore_file(tmp_path / "t.csv", "y", rounds=20, shuffle=True)).text
    assert "In doubt" not in text


def test_dates_read_as_dates(report):
    days = pd.to_timedelta(np.random.default_rng(0).permutation(120), "D")
    table = planted(120).assign(day=pd.Timestamp(2024, 1, 1) + days)
    table["y"] = 50 * (table.day.dt.month > 2)
    assert "2024-03-01" in report(table, "--target", "y", "--rounds", "2")


def test_a_saved_model_says_that_a_verdict_takes_rows(tmp_path, capsys):
    train_t().save_model(tmp_path / "m.json")
    main(["report", str(tmp_path / "m.json"), "-o", str(tmp_path / "r.html")])
    assert "takes rows" in capsys.readouterr().out
    assert "takes rows" in (tmp_path / "r.html").read_text("utf-8")


def test_errors_are_one_line_and_lose_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    train_t().save_model("m.json")
    train_t().dump_model("dump.txt")
    planted(12).to_csv("small.csv", index=False)
    planted().to_csv("table.html", index=False)
    os.link("table.html", "twin.html")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for arguments, says in [
        ("m.json -o m.json", "must end in .html"),
        ("m.json --target y -o r.html", "is a model"),
        ("m.json -o table.html", "--force"),
        ("dump.txt -o r.html", "save_model"),
        ("small.csv -o r.html", "xt.lab(example=xt.Example('small.csv', 'y'))"),
        ("table.html -o table.html --force", "the file to report on"),
        ("table.html -o twin.html --force", "the file to report on"),
        ("absent.csv -o r.html", "no file"),
    ]:
        with pytest.raises(SystemExit) as stopped:
            main(["report", *arguments.split()])
        assert says in stopped.value.code and "\n" not in stopped.value.code
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_names_appear_as_typed_in_any_locale(offline, tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 5)).round(4), columns=AWKWARD)
    table["kind"] = np.array(AWKWARD)[np.digitize(table.sum(axis=1), [-2, -1, 1, 2])]
    table.to_csv(tmp_path / "年.csv", index=False, sep=";", decimal=",")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    if not sys.prefix.isascii():  # Python 3.13 cannot import NumPy from there in that locale
        ascii_only = None
    options = ["--target", "KIND", "--rounds", 8, "-o", tmp_path / "r.html"]
    result = cli("report", tmp_path / "年.csv", *options, env=ascii_only)
    assert (result.returncode, result.stderr) == (0, "")

    offline.goto((tmp_path / "r.html").as_uri())
    expect(offline.locator("fieldset[disabled]")).to_have_count(0)
    for name in AWKWARD:
        expect(offline.locator(".xt-verdict")).to_contain_text(name)
    offline.locator(".xt-ranking button").first.click()
    offline.get_by_role("button", name="Show the whole tree").click()
    expect(offline.locator("svg.xt-tree")).to_be_visible()
