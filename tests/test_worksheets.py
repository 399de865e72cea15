import io
import re
from hashlib import sha256
from itertools import islice

import numpy as np
import pandas as pd
import paper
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
    """A page, without the working that is folded under the key."""
    return BeautifulSoup(path.read_text("utf-8").partition("<details")[0], "html.parser")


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
    assert_the_paper_gives_the_key(read(folder / "worksheets.html").select("section"), folder)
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


def sheets_of(table, folder, *options, count=3):
    """Run the command on `table`, and give the sheets that it wrote."""
    folder.mkdir(exist_ok=True)
    table.to_csv(folder / "table.csv", index=False)
    given = ["--table", str(folder / "table.csv"), "--count", str(count), "-o", str(folder)]
    cli.main(["worksheet", *given, *options])
    return read(folder / "worksheets.html").select("section")


def heads(sheets):
    return paper.printed_table(sheets[0])[0]


def varied(seed):
    """Three columns of random kinds, some with blanks, and a target that follows them all."""
    rng = np.random.default_rng(seed)
    size = int(rng.integers(14, 60))
    course = "Evening course in accounts and bookkeeping"
    kinds = [
        rng.choice([f"{course}, finished", f"{course}, not finished", f"{course}, paused"], size),
        rng.choice(["blank", "a", "b", "a or b", "not a", "b  c", "b c", "<b>&"], size),
        rng.choice(["شمال", "جنوب", "東京", "Donaudampfschifffahrtsgesellschaftskapitän"], size),
        rng.choice([True, False], size),
        rng.choice(["2024-01-31", "2024-02-01", "2024-07-15"], size),
        rng.integers(-1, 3, size),
        rng.integers(20240101, 20240131, size),
        rng.integers(1200, 1260, size) / 10_000,
        rng.uniform(0.098, 0.1, size),
        rng.normal(size=size) * 10.0 ** rng.integers(-9, 10),
    ]
    names = rng.permutation([*AWKWARD, "المساحة", *(f"{course} in {year}" for year in (1, 2))])
    picked = [seed % len(kinds), *rng.choice(len(kinds), 2)]
    table = pd.DataFrame({name: kinds[kind] for name, kind in zip(names, picked)})
    y = table.rank(pct=True).sum(axis=1) + rng.normal(size=size) / 3
    table = table.mask(rng.random(table.shape) < rng.choice([0, 0.25], 3))
    if seed == 11:
        return table.assign(y=np.where(y > y.median(), "up", "down"))
    return table.assign(y=[y * 1e6, y / 1e4, 3000 + 9 * y, 450 * y, (3 * y).round()][rng.choice(5)])


def assert_the_paper_gives_the_key(sheets, folder):
    lines = read(folder / "answers.html").select(".summary tbody tr")
    key = pd.read_csv(folder / "answers.csv", index_col="sheet").to_numpy()
    for sheet, line, numbers in zip(sheets, lines, key, strict=True):
        top, *answers = cells = [cell.text for cell in line.select("td")]
        assert [float(paper.number(cell)) for cell in cells] == pytest.approx(numbers, rel=1e-12)
        names, ((feature, gain, cover), *others) = paper.solve(sheet)
        assert rounds_to(gain, top)
        found = paper.importances(names, [(feature, paper.number(top), cover), *others])
        assert all(rounds_to(*pair) for pair in zip(found, answers, strict=True))
        assert "…" not in sheet.select_one(".given").text


def rounds_to(value, text):
    """To the last digit of `text`, and to no fewer than a sheet shows of such a number."""
    half = 0.5 if value >= 1000 else 0.005 if value >= 100 else 0.0005
    return abs(value - paper.number(text)) <= min(half, paper.half_a_digit(text)) + 2e-6


@pytest.mark.parametrize("seed", range(25))
def test_the_paper_alone_gives_the_key(tmp_path, seed):
    sheets = sheets_of(varied(seed), tmp_path, count=20)
    assert len(sheets) == 20
    assert_the_paper_gives_the_key(sheets, tmp_path)


def test_xgboost_agrees_with_the_key_to_an_instructors_table(tmp_path):
    sheets = sheets_of(houses(), tmp_path, "--target", "PRICE", "--drop", "customer id", count=6)
    assert_the_key_is_xgboosts(tmp_path)
    assert heads(sheets) == [AWKWARD[0], AWKWARD[4], "area of the town", "price"]
    for sheet in sheets:
        assert "units of 1000" in sheet.text and not sheet.select("script, .xt-rows b")
        assert printed_rows(sheet)["price"].abs().max() < 1000


def measurements():
    """More columns than a sheet holds, with many digits, words, ties and blanks."""
    rng = np.random.default_rng(5)
    table = pd.DataFrame(rng.normal(size=(80, 4)), columns=list("abcd"))
    table["kind"] = rng.choice(["x", "y", "z"], 80)
    table["b"] = table["b"].round().mask(rng.random(80) < 0.2)
    return table.assign(y=table.eval("40 * a + 30 * b.fillna(0) + 60 * (kind == 'y') + d"))


TABLES = {
    "flats": lambda: xt.flats().table,
    "two labels": lambda: xt.flats().table.assign(price=["low", "high", "high"] * 4),
    "four rows": lambda: pd.DataFrame({"x": [2, 3, 5, 7], "y": [0.001, 0.009, -0.004, 0.006]}),
    "measurements": measurements,
    "large gains": lambda: xt.flats().table.assign(price=[11, 987, 43, 969, 5, 902] * 2),
}
# The fingerprint of the rows and the trees of twelve sheets, as they were first released.
RELEASED_SETS = {
    "flats": "9402d0a714d9",
    "two labels": "cea0dd40a39b",
    "four rows": "052f0a53809d",
    "measurements": "1ff964b951c3",
    "large gains": "833c2a62ea55",
}


def fingerprint(sheets, folder):
    trees = pd.read_csv(folder / "answers.csv").filter(regex="^(weight|total_cover)")
    text = str([*map(paper.printed_table, sheets), trees.to_numpy(int).tolist()])
    return sha256(text.encode()).hexdigest()[:12]


@pytest.mark.parametrize("name", TABLES)
def test_a_seed_keeps_its_set_from_a_table(tmp_path, name):
    sheets = sheets_of(TABLES[name](), tmp_path, "--seed", "3", count=12)
    assert fingerprint(sheets, tmp_path) == RELEASED_SETS[name]
    assert_the_paper_gives_the_key(sheets, tmp_path)


def pupils():
    """The grade follows rare words that look like names, sorted heights and a late count."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"No.": range(1, 25), "pupil": [f"p{row}" for row in range(24)]})
    table["born"] = pd.date_range("2010-01-01", periods=24)
    table["noise"], table["more noise"] = rng.integers(0, 3, (2, 24))
    table["empty"], table["card"] = np.nan, 4e15 + rng.integers(0, 9, 24)
    table["height"] = np.sort(rng.choice(range(140, 190), 24, replace=False))
    table["school name"] = rng.permutation([f"Saint {letter}ee" for letter in "BDGJLT"] * 4)
    table["exam"] = rng.choice(pd.to_datetime(["2024-05-01", "2024-05-11"]), 24)
    grade = table["height"] + 50 * (table["school name"] < "Saint J") + 3 * table["exam"].dt.day
    return table.assign(grade=grade.mask(table.index == 5))


def test_the_columns_that_gain_most_are_taken_and_the_others_named(tmp_path, capsys):
    sheets = sheets_of(pupils(), tmp_path)
    assert heads(sheets) == ["height", "school name", "exam (days after 2024-05-01)", "grade"]
    assert {row[2] for row in paper.printed_table(sheets[0])[1:]} == {"0", "10"}
    said = dict(re.findall(r"Left out '(.*)': it (\w+)", capsys.readouterr().out))
    naming, unusable = ["No.", "pupil", "born"], ["empty", "card"]
    assert said == dict.fromkeys(naming, "only") | dict.fromkeys(unusable, "holds")


def test_keep_and_drop_overrule_the_choice(tmp_path, capsys):
    options = ["--keep", "no.", "--keep", "noise", "--drop", "school name", "--drop", "pupil"]
    assert heads(sheets_of(pupils(), tmp_path, *options))[:2] == ["No.", "noise"]
    assert not re.search("Left out '(No|pupil)|school", capsys.readouterr().out)
    with pytest.raises(SystemExit, match="for other columns"):
        sheets_of(pupils(), tmp_path)
    assert "No." not in heads(sheets_of(pupils(), tmp_path, "--force"))

    for options, message in [
        ("--keep No. --keep born --keep pupil --keep noise", "room for 3"),
        ("--keep noise --drop noise", "only one of"),
        ("--drop grade", "only one of"),
        ("--drop weight", "no column 'weight'"),
    ]:
        with pytest.raises(SystemExit, match=message):
            sheets_of(pupils(), tmp_path, *options.split())


def test_the_options_for_reading_work(tmp_path):
    table = pd.DataFrame(
        {"10": [1, 2, 3] * 3, "20": ["01/02/2024", "01/03/2024", "01/04/2024"] * 3}
    )
    table["30"] = ["1,500", "2,250", "9,000", "4,125", "7,500", "3,000", "8,750", "1,250", "6,500"]
    options = ["--header", "--dates=dmy", "--decimal=,", "--text=10", "--encoding=utf-8"]
    sheets = sheets_of(table, tmp_path, *options, count=1)
    assert heads(sheets) == ["10", "20 (days after 2024-02-01)", "30"]
    assert printed_rows(sheets[0])["30"].max() < 10
    with pytest.raises(SystemExit, match="another source"):
        sheets_of(table, tmp_path, *options, "--decimal", ".", count=1)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"x": [2, 3, 5], "y": [1, 5, 2]}, "at least 4 rows"),
        ({"x": [2, 3, 5, 7], "y": 7}, "nothing to predict"),
        ({"x": [2, 3, 5, 7], "y": list("abca")}, "a number or two labels"),
        ({"name": ["Al", "Bo", "Cy", "Di"], "y": [1, 5, 2, 8]}, "No column"),
        ({"x": [2, 3, 5, 7], "y": [1e9, 1e9 + 4, 1e9 + 1, 1e9 + 9]}, "last digits"),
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
    for option in [{"target": "y"}, {"drop": ["f0"]}, {"header": False}]:
        with pytest.raises(ValueError, match="--table"):
            write_worksheets(tmp_path, 1, 0, **option)


def test_a_page_for_each_student_and_one_for_the_key(offline, folder, tmp_path):
    houses().to_csv(tmp_path / "houses.csv", index=False)
    write_worksheets(tmp_path, 10, 0, tmp_path / "houses.csv")
    for place, students, size in [(folder, 30, "A4"), (tmp_path, 10, "Letter")]:
        for name, wanted in [("worksheets", students), ("answers", 1)]:
            offline.goto((place / f"{name}.html").as_uri())
            pages = PdfReader(io.BytesIO(offline.pdf(format=size))).pages
            assert len(pages) == wanted, name


CUT_OR_TINY = """() => [...document.querySelectorAll(".given :is(th, td, text)")].filter(one => {
    const box = one.getBoundingClientRect(), scale = one.getScreenCTM?.().a;
    const isCut = scale ? scale < 0.79 : one.scrollWidth > one.clientWidth + 1;
    return isCut || box.left < 0 || box.right > innerWidth;
}).map(one => one.textContent)"""


def test_long_words_are_whole_and_legible_on_paper(offline, tmp_path):
    offline.set_viewport_size({"width": 688, "height": 900})  # A4, inside its margins
    offline.emulate_media(media="print")
    for seed in (0, 2):
        sheets_of(varied(seed), tmp_path, "--force", count=6)
        offline.goto((tmp_path / "worksheets.html").as_uri())
        assert offline.evaluate(CUT_OR_TINY) == []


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
