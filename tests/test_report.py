"""`xgbteach report`: what its page and its terminal say, and what they keep back."""

import base64
import gzip
import os
import re
import sys

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from helpers import AWKWARD, cli, soup, train_t
from playwright.sync_api import expect

import xgbteach as xt
from xgbteach.cli import main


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
    first, quality, *_ = capsys.readouterr().out.splitlines()
    assert first == page.select_one(".xt-verdict").text == "Helps on new rows: strong, weak"
    assert "R²" in quality and quality in page.text
    names = [name.text.split()[0] for name in page.select("tbody th")]
    assert names[:3] == ["strong", "weak", "noise"]

    report(planted(), "--drop", "weak", "--drop", "strong")
    assert capsys.readouterr().out.startswith("No column clearly helps on new rows\n")


def test_a_first_row_of_data_stays_off_the_page(report, capsys):
    table = planted(60)
    table.insert(0, "person", [f"private{n}" for n in range(60)])
    page = report(table, "--rounds", "2", header=False)
    assert "private" not in page and "column 1 (looks like an identifier)" in page
    assert "header=True" in page and "header=True" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("column", "people"),
    [
        ("patient", [f"Quill {n:02}" for n in range(30)]),
        ("seen by", [f"{first} Quill" for first in ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")]),
        ("surname", ["quill", "quills", "quiller"]),
        ("home", [f"{n} Quill Lane" for n in range(1, 13)]),
        ("remark", ["fine"] * 58 + ["ask Quill", "Quill again"]),
    ],
)
def test_no_one_is_named(report, column, people):
    table = planted(120).assign(**{column: np.resize(people, 120)})
    table["y"] = 1000 * pd.factorize(table[column])[0]
    assert "quill" not in report(table, "--target", "y", "--rounds", "2").lower()


def test_keep_shows_hidden_labels_and_dates_read_as_dates(report, tmp_path):
    table = planted(120).assign(town=np.resize(["New York", "San Jose", "El Paso"], 120))
    table["day"] = pd.Timestamp(2024, 1, 1) + pd.to_timedelta(np.arange(120) * 7 % 120, "D")
    table["y"] = 100 * (table.town == "El Paso") + 50 * (table.day.dt.month > 2)
    page = report(table, "--target", "y", "--keep", "town", "--rounds", "2")
    assert "El Paso" in page and "2024-03-01" in page
    figure = xt.explore_file(tmp_path / "t.csv", "y", drop="day", rounds=2)
    assert soup(figure).select_one(".xt-verdict").text.endswith(": town")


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
    offline.get_by_role("button", name="Show the whole tree").click()
    expect(offline.locator("svg.xt-tree")).to_be_visible()
