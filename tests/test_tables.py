"""A table as people really save it, and the model that a report trains on it."""

import numpy as np
import pandas as pd
import pytest
from helpers import soup

import xgbteach as xt
from xgbteach.tables import read
from xgbteach.tables.fit import fit

CLEAN = """größe,price,city,joined,churn
1.5,1200.25,Köln,2024-01-15,yes
2.25,99.5,Besançon,2024-02-03,no
,-15000,Málaga,2023-12-28,no
3,7.125,Köln,2024-03-04,
"""
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
EXPECTED = pd.DataFrame(
    {
        "größe": [1.5, 2.25, np.nan, 3],
        "price": [1200.25, 99.5, -15000, 7.125],
        "city": pd.Categorical(["Köln", "Besançon", "Málaga", "Köln"]),
        "joined": pd.to_datetime(["2024-01-15", "2024-02-03", "2023-12-28", "2024-03-04"]),
        "churn": pd.Categorical(["yes", "no", "no", None]),
    }
)


def redated(spelling):
    text = CLEAN
    for day in EXPECTED.joined:
        text = text.replace(f"{day:%Y-%m-%d}", f"{day:{spelling}}")
    return text


FORMS = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "cp1252": SEMICOLONS.encode("cp1252"),
    "utf-16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "thousands": SEMICOLONS.replace("1200", "1.200").replace("-15000", "-15.000"),
    "currency": CLEAN.replace("1200.25", '"$1,200.25"').replace("-15000", "(15000)"),
    "units": CLEAN.replace("1.5,", "1.5 m,").replace("2.25,", "2.25 m,").replace("\n3,", "\n3 m,"),
    "empty rows": "\n\n" + CLEAN.replace("\n", "\n,,,,\n\n"),
    "title": "Customers, March\nExported 1,5\n\n" + SEMICOLONS,
    "padded title": "Customers,,,,\n,,,,\n" + CLEAN,
    "footer": CLEAN + "Total,-13693,,,\n\nSource: our shop\n",
    "short row": CLEAN.replace("04,\n", "04"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "spaces": CLEAN.replace(",", ", "),
    "blank words": CLEAN.replace("\n,", "\n?,").replace("04,", "04,N/A"),
    **{
        form: redated(form) for form in ("%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d-%b-%Y", "%Y/%m/%d")
    },
}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.mark.parametrize("form", FORMS)
def test_any_form_reads_like_the_clean_file(saved, form):
    pd.testing.assert_frame_equal(xt.read_table(saved(FORMS[form])), EXPECTED)


def test_workbooks_and_parquet(tmp_path):
    EXPECTED.to_parquet(tmp_path / "t.parquet")
    with pd.ExcelWriter(tmp_path / "t.XLSX", engine="openpyxl") as book:
        pd.DataFrame({"Read me": ["first"]}).to_excel(book, sheet_name="about")
        EXPECTED.to_excel(book, sheet_name="data", startrow=2, startcol=1, index=False)
        book.sheets["data"]["A1"] = "Customers"
    for name in ("t.parquet", "t.XLSX"):
        pd.testing.assert_frame_equal(xt.read_table(tmp_path / name), EXPECTED)


@pytest.mark.parametrize(
    ("encoding", "name", "cell"),
    [
        ("gbk", "年龄", "x"),
        ("gbk", "y", "北京"),
        ("cp1252", "price €", "x"),
        ("cp1251", "город", "Москва"),
        ("cp932", "年齢", "東京"),
        ("utf-8", "y", "é"),
    ],
)
def test_a_few_letters_among_many_numbers(saved, encoding, name, cell):
    text = f"{name},b\n" + "x,1.5\n" * 50_000 + f"{cell},2\n"
    assert xt.read_table(saved(text.encode(encoding)))[name].iloc[-1] == cell


@pytest.mark.parametrize(
    ("content", "message", "option", "first"),
    [
        ("a;b\n1,234;x\n2,500;y\n", "'1,234' in 'a' may have", {"decimal": ","}, 1.234),
        ("a;b\n1.234;x\n2.500;y\n", "'1.234' in 'a' may have", {"decimal": ","}, 1234),
        ("a,b\n01/02/2024,1\n", "'01/02/2024' the day", {"dates": "dmy"}, pd.Timestamp(2024, 2, 1)),
        ("a,b\n1,1\n2,1\n3+,1\n", "'3\\+' in row 4 of 'a'", {"text": ["A"]}, "1"),
    ],
)
def test_what_is_ambiguous_is_named_and_has_an_option(saved, content, message, option, first):
    with pytest.raises(ValueError, match=message):
        xt.read_table(saved(content))
    assert xt.read_table(saved(content), **option).a[0] == first


def test_a_column_of_codes_becomes_text_with_a_warning(saved):
    cells = [*range(20), *(f"A{n}" for n in range(11))]
    with pytest.warns(UserWarning, match="'A0' in row 22 of 'a' is not a number"):
        table = xt.read_table(saved("a,b\n" + "".join(f"{cell},1\n" for cell in cells)))
    assert table.a.dtype == "category"


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "t.csv", "empty"),
        ("a,b\n", "t.csv", "no rows"),
        ("5.1,3.5,x\n4.9,3,y\n", "t.csv", "first row holds data"),
        ("a,a\n1,2\n", "t.csv", "Two columns are named 'a'"),
        ("a,b\n1,2\n3,4\n5,6,7\n", "t.csv", "Row 4 has more cells"),
        ('a,b\n1,"x\n2,y\n', "t.csv", "quote in row 2 is never closed"),
        ("a,b\n" + "1,1\n" * 9 + "x,1\ny,1\n", "t.csv", "'x' in row 11 of 'a' is not a number"),
        ("a,b\n2024-02-30,1\n", "t.csv", "not a real date"),
        ("a,b\n1,2\n", "t.xlsx", "cannot be read"),
        ("a,b\n1,2\n", "t.parquet", "cannot be read"),
        (",".join(f"c{i}" for i in range(2001)) + "\n", "t.csv", "2,001 columns"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_files(saved, content, name, message):
    with pytest.raises(ValueError, match=message):
        xt.read_table(saved(content, name))


def test_a_file_over_the_limit_is_not_read(tmp_path):
    with (tmp_path / "t.csv").open("wb") as file:
        file.truncate((read.MAX_MB + 1) * 10**6)
    with pytest.raises(ValueError, match="501 MB, and the limit is 500"):
        xt.read_table(tmp_path / "t.csv")


@pytest.fixture
def customers(saved):
    rng = np.random.default_rng(0)
    day = rng.integers(0, 300, 400)
    table = pd.DataFrame(
        {
            "row": range(400),
            "customerID": rng.integers(0, 10**6, 400),
            "email": [f"u{n}@example.com" for n in range(400)],
            "noise": rng.normal(size=400).round(4),
            "plan": rng.choice(["basic", "Basic", "pro"], 400),
            "joined": pd.Timestamp(2024, 1, 1) + pd.to_timedelta(day, "D"),
            "huge": 1e300,
            "stars": rng.integers(1, 6, 400),
            "Left": np.where(day > 150, rng.choice(["yes", "YES"], 400), "no"),
        }
    )
    table.loc[:2, "Left"] = None
    return saved(table.to_csv(index=False))


def test_fit_says_what_it_chose(customers):
    fitted = fit(xt.read_table(customers), "left")
    assert fitted.names == ["noise", "plan", "joined", "stars"]
    assert len(fitted.classes) == len(fitted.labels[1]) == 2
    assert fitted.notes["Set aside"].count("identifier") == 3
    assert "huge (numbers too large" in fitted.notes["Set aside"]
    assert "no target (3)" in fitted.notes["Set aside"]
    assert fitted.permutation.argmax() == 2
    assert (
        soup(xt.explore_file(customers))
        .select_one(".xt-split")
        .text.replace(" ", "")
        .startswith("joined<2024-0")
    )


def test_the_task_follows_the_target_unless_overruled(customers):
    table = xt.read_table(customers)
    guessed, asked = fit(table, "stars"), fit(table, "stars", "classification", rounds=3)
    assert guessed.notes["Task"].startswith("regression") and asked.classes == [1, 2, 3, 4, 5]
    assert "describe noise" in guessed.notes["Held-out loss"]
    for target, task, message in [
        ("star", None, "The columns: 'row', 'customerID'"),
        ("email", None, "400 classes, and the limit is 100"),
        ("plan", "regression", "does not hold numbers"),
    ]:
        with pytest.raises(ValueError, match=message):
            fit(table, target, task)
