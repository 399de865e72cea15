import io
import re
from itertools import islice

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from bs4 import BeautifulSoup
from helpers import AWKWARD, METRICS
from pypdf import PdfReader

import xgbteach as xt
from xgbteach import cli
from xgbteach.core.columns import only_names_rows, read_column
from xgbteach.worksheets.invented import invented_variants
from xgbteach.worksheets.write import write_worksheets

# (seed, sheet): the digits of f0, f1 and y, and the gains, as the first release printed them.
RELEASED = {
    (0, 1): ("673412598 623847591 578165354", [10.9, 4.5, 3.0]),
    (0, 30): ("645398712 689572143 896584439", [12.1, 2.8, 1.3]),
    (1, 3): ("489257316 453729861 962888513", [14.5, 13.5, 12.0]),
    (7, 3): ("127583964 983721564 564879352", [10.9, 11.7, 0.8]),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("worksheets")
    cli.main(["worksheet", "-o", str(folder)])
    return folder


def read(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def printed_rows(sheet):
    """The table on a sheet, as a student reads it."""
    table = pd.read_csv(
        io.StringIO(
            "\n".join(
                "\t".join(cell.text.replace("−", "-") for cell in row.select("th, td")[:-1])
                for row in sheet.select(".xt-rows tr")
            )
        ),
        sep="\t",
        quoting=3,
        na_values="blank",
    )
    label = table.columns[-1]
    if table[label].dtype.kind not in "if":
        table[label] = table[label].str[-1].astype(int)  # "yes = 1"
    return table


def assert_the_key_is_xgboosts(folder):
    """XGBoost, trained on each printed table, gives the key's line and the CSV's."""
    sheets = read(folder / "worksheets.html").select("section")
    lines = read(folder / "answers.html").select(".summary tbody tr")
    key = pd.read_csv(folder / "answers.csv", index_col="sheet")
    assert len(sheets) == len(lines) == len(key.drop_duplicates())
    for sheet, line, answers in zip(sheets, lines, key.to_numpy()):
        rows = printed_rows(sheet)
        X, y = rows.iloc[:, :-1].set_axis(range(rows.shape[1] - 1), axis=1), rows.iloc[:, -1]
        words = X.select_dtypes(exclude=["number", "bool"]).columns
        data = xgb.DMatrix(X.astype(dict.fromkeys(words, "category")), y, enable_categorical=True)
        start = float(re.search(r"predicting (\S+)", sheet.text)[1].replace("−", "-"))
        params = {"base_score": start, "tree_method": "hist" if len(words) else "exact"}
        boosters = [xgb.train(params | {"max_depth": d, "nthread": 1}, data, 1) for d in (3, 2)]
        booster = next(b for b in boosters if len(xt.splits(b)) == len(sheet.select(".xt-split")))

        wanted = [xt.splits(booster).gain[0], *xt.importance(booster).to_numpy().T.ravel()]
        np.testing.assert_allclose(answers, wanted, rtol=1e-3, atol=2e-3)
        assert [float(cell.text.replace(",", "")) for cell in line.select("td")] == list(answers)
    return key


def test_the_key_to_the_invented_sheets(folder):
    key = assert_the_key_is_xgboosts(folder)
    assert len(key) == 30 and "≈" not in (folder / "answers.html").read_text("utf-8")
    sheet = read(folder / "worksheets.html").section
    assert [cell.text for cell in sheet.select(".metrics th b")] == METRICS
    assert str(key["top gain"][1]) not in sheet.text


def test_a_seed_keeps_its_numbers(folder):
    for (seed, number), (digits, gains) in RELEASED.items():
        if seed == 0:
            table = printed_rows(read(folder / "worksheets.html").select("section")[number - 1])
            top = pd.read_csv(folder / "answers.csv")["top gain"][number - 1]
            assert top == gains[0]
        else:
            model = next(islice(invented_variants(seed), number - 1, None))
            table = model.example.table
            assert [node.gain for node in model.splits()] == pytest.approx(gains, abs=1e-4)
        assert " ".join("".join(map(str, table[name])) for name in table) == digits


def houses(rows=300):
    """Long labels, an id, names, a date, text, blanks and more columns than a sheet holds."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(1, 90, (rows, 5)).astype(float), columns=AWKWARD)
    table.loc[::7, AWKWARD[0]] = np.nan
    table["area of the town"] = rng.choice(["north", "south", "old town"], rows)
    price = 3e3 * table[AWKWARD[0]].fillna(0) + 4e3 * table[AWKWARD[4]]
    price += 2e5 * (table["area of the town"] == "south") + 1e4 * rng.random(rows)
    table = table.assign(price=price).sort_values("price")
    table.insert(0, "customer id", range(5000, 5000 + rows))
    table.insert(0, "owner", [f"Owner Number{row}" for row in range(rows)])
    table.insert(0, "sold", pd.date_range("2020-01-01", periods=rows))
    return table


TABLES = {
    "flats": lambda: xt.flats().table,
    "houses": houses,
    "two labels": lambda: xt.flats().table.assign(price=["low", "high", "high"] * 4),
    "four rows": lambda: pd.DataFrame({"x": [1, 2, 3, 4], "y": [0.001, 0.009, -0.004, 0.006]}),
}


@pytest.mark.parametrize("name", TABLES)
def test_the_key_to_an_instructors_table(tmp_path, name):
    table = TABLES[name]()
    table.to_csv(tmp_path / "table.csv", index=False)
    write_worksheets(tmp_path, 6, 0, tmp_path / "table.csv", table.columns[-1].upper())
    assert len(assert_the_key_is_xgboosts(tmp_path)) == 6

    page = read(tmp_path / "worksheets.html")
    assert not page.select("main script, .xt-rows b")
    for sheet in page.select("section"):
        rows = printed_rows(sheet)
        assert len(rows) <= 10 and rows.iloc[:, -1].abs().max() < 1000
        assert (rows.iloc[:, -1].round(2) == rows.iloc[:, -1]).all()
        if name == "houses":
            assert list(rows) == [AWKWARD[0], AWKWARD[4], "area of the town", "price"]
            assert "units of 1000" in sheet.text
        elif name == "flats":
            assert len(rows.merge(table)) == len(rows)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"x": [1, 2, 3], "y": [1, 5, 2]}, "at least 4 rows"),
        ({"x": [1, 2, 3, 4], "y": 7}, "nothing to predict"),
        ({"x": [1, 2, 3, 4], "y": list("abca")}, "a number or two labels"),
        ({"name": ["Al", "Bo", "Cy", "Di"], "y": [1, 5, 2, 8]}, "No column"),
        ({"x": [1, 2, 3, 4], "y": [1e9, 1e9 + 4, 1e9 + 1, 1e9 + 9]}, "last digits"),
        pytest.param({"x": [1, 1, 2, 2], "y": [0, 0, 1, 1]}, "gives only", marks=pytest.mark.slow),
    ],
)
def test_a_table_that_cannot_serve_is_refused(tmp_path, table, message):
    pd.DataFrame(table).to_csv(tmp_path / "table.csv", index=False)
    with pytest.raises(ValueError, match=message):
        write_worksheets(tmp_path / "out", 30, 0, tmp_path / "table.csv")
    assert not (tmp_path / "out").exists()


def test_a_missing_table_or_a_foreign_page_stops_the_work_before_it_starts(tmp_path, capsys):
    table = tmp_path / "table.csv"
    with pytest.raises(FileNotFoundError, match="no file"):
        write_worksheets(tmp_path, 1, 0, table)
    xt.flats().table.to_csv(table, index=False)
    (tmp_path / "answers.html").write_text("mine")
    with pytest.raises(ValueError, match=r"answers\.html"):
        write_worksheets(tmp_path, 1, 0, table)
    assert capsys.readouterr().out == ""


def test_only_the_same_set_is_replaced(tmp_path):
    write_worksheets(tmp_path, 1, 0)
    write_worksheets(tmp_path, 2, 0)
    with pytest.raises(ValueError, match="another source"):
        write_worksheets(tmp_path, 2, 1)
    xt.flats().table.to_csv(tmp_path / "answers.csv", index=False)
    with pytest.raises(ValueError, match=r"answers\.csv has been changed"):
        write_worksheets(tmp_path, 2, 0)
    with pytest.raises(ValueError, match="the table itself"):
        write_worksheets(tmp_path, 2, 0, tmp_path / "answers.csv", force=True)
    write_worksheets(tmp_path, 2, 1, force=True)
    assert len(pd.read_csv(tmp_path / "answers.csv")) == 2
    with pytest.raises(ValueError, match="from 1 to 500"):
        write_worksheets(tmp_path, 0, 0)
    with pytest.raises(ValueError, match="--table"):
        write_worksheets(tmp_path, 1, 0, target="y")


def test_a_page_for_each_student_and_one_for_the_key(offline, folder, tmp_path):
    houses().to_csv(tmp_path / "houses.csv", index=False)
    write_worksheets(tmp_path, 10, 0, tmp_path / "houses.csv")
    for place, students, paper in [(folder, 30, "A4"), (tmp_path, 10, "Letter")]:
        for name, wanted in [("worksheets", students), ("answers", 1)]:
            offline.goto((place / f"{name}.html").as_uri())
            pages = PdfReader(io.BytesIO(offline.pdf(format=paper))).pages
            assert len(pages) == wanted, name


@pytest.mark.parametrize(
    ("cells", "wanted"),
    [
        ([0, 1, 2, 3], True),
        ([1.0, 2.0, 3.0, 4.0], True),
        (["Al", "Bo", None, "Di"], True),
        ([2, 3, 4, 5], False),
        ([1, 3, 2, 4], False),
        ([1, 2, None, 4], False),
        (["Al", "Bo", "Al", "Di"], False),
        ([None, None, "Al", None], False),
        ([False, True, True, False], False),
    ],
)
def test_which_columns_name_the_rows(cells, wanted):
    assert only_names_rows(pd.Series(cells)) is wanted
    assert read_column("any", pd.Series(cells)).names_the_rows is wanted


@pytest.mark.parametrize("cells", [[3, 1, 2], ["b", "a", "b"], [True, False, True]])
def test_a_cell_can_be_made_blank(cells):
    column = read_column("any", pd.Series(cells))
    assert pd.isna(column.changed(2, np.nan).to_pandas()).tolist() == [False, False, True]
    assert column.changed(2, np.nan).ends == column.changed(2, column.values[0]).ends
    with pytest.raises(ValueError, match="needs a number"):
        column.changed(2, np.inf)
