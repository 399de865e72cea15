import io
import re

import numpy as np
import pytest
import xgboost as xgb
from bs4 import BeautifulSoup
from helpers import cli
from pypdf import PdfReader

import xgbteach as xt
from xgbteach.export.worksheet import write_worksheets


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("worksheets")
    assert cli("worksheet", "--count", 30, "-o", folder).returncode == 0
    return folder


def sections(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser").select("section")


def test_each_key_is_what_xgboost_makes_of_the_printed_rows(folder):
    sheets, keys = sections(folder / "worksheets.html"), sections(folder / "answers.html")
    assert len({sheet.select_one(".xt-rows").text for sheet in sheets}) == len(keys) == 30
    for sheet, key in zip(sheets, keys):
        rows = np.array([int(td.text) for td in sheet.select(".xt-rows td")]).reshape(-1, 3)
        params = {"tree_method": "exact", "base_score": 5}
        data = xgb.DMatrix(rows[:, :2], rows[:, 2])
        boosters = [xgb.train(params | {"max_depth": depth}, data, 1) for depth in (2, 3)]
        booster = next(b for b in boosters if len(xt.splits(b)) == 3)
        answers = [float(td.text.split()[-1]) for td in key.select(".blanks td")]
        np.testing.assert_allclose(answers, xt.importance(booster).to_numpy().ravel(), atol=1e-4)
        assert sorted(answers[::5]) == [1, 2] and "≈" not in key.text
        gains = [*key.select(".xt-sum b")[0].stripped_strings]
        gains += re.findall(r"gain ([\d.]+)", sheet.svg.get_text(" "))
        assert [float(g) for g in gains] == pytest.approx(
            xt.splits(booster).gain.tolist(), abs=1e-4
        )


def test_the_seed_decides_the_set(folder, tmp_path):
    for seed in (0, 1):
        write_worksheets(tmp_path, 2, seed)
        again, first = (sections(f / "worksheets.html")[1].svg for f in (tmp_path, folder))
        assert (again == first) == (seed == 0)
    with pytest.raises(ValueError, match="from 1 to 500"):
        write_worksheets(tmp_path, 0, 0)


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_one_printed_page_a_student(offline, folder, paper):
    offline.goto((folder / "worksheets.html").as_uri())
    pages = PdfReader(io.BytesIO(offline.pdf(format=paper))).pages
    assert len(pages) == len({page.extract_text() for page in pages}) == 30
