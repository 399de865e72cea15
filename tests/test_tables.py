"""A table as people really save it."""

import subprocess
import sys
from datetime import timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

import xgbteach as xt
from xgbteach.tables.reading import MAX_MB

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


def assert_expected(table):
    pd.testing.assert_frame_equal(table.astype({"joined": EXPECTED.joined.dtype}), EXPECTED)


def cells(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")


@pytest.mark.parametrize("form", FORMS)
def test_any_form_reads_like_the_clean_file(saved, form, recwarn):
    assert_expected(xt.read_table(saved(FORMS[form])))
    assert bool(recwarn) == (form in ("cp1252", "units", "title", "padded title", "footer"))


def test_workbooks_and_parquet(tmp_path):
    EXPECTED.to_parquet(tmp_path / "t.parquet")
    with pd.ExcelWriter(tmp_path / "t.XLSX", engine="openpyxl") as book:
        pd.DataFrame({"Read me": ["first"]}).to_excel(book, sheet_name="about")
        EXPECTED.to_excel(book, sheet_name="data", startrow=2, startcol=1, index=False)
        book.sheets["data"]["A1"] = "Customers"
    assert_expected(xt.read_table(tmp_path / "t.parquet"))
    with pytest.warns(UserWarning) as said:
        assert_expected(xt.read_table(tmp_path / "t.XLSX"))
    assert "'data'" in str(said[0].message) and "row 3" in str(said[1].message)


def test_a_workbook_gives_its_visible_sheet_and_durations_as_seconds(tmp_path):
    book = Workbook()
    laps = [timedelta(minutes=2), "-", timedelta(hours=30), timedelta(0)]
    for row in [("runner", "lap"), *zip("abcd", laps)]:
        book.active.append(row)
    hidden = book.create_sheet("lookup")
    hidden.sheet_state = "hidden"
    for number in range(50):
        hidden.append([number] * 5)
    book.save(tmp_path / "t.xlsx")
    with pytest.warns(UserWarning, match="'lap' are read as seconds"):
        found = cells(xt.read_table(tmp_path / "t.xlsx"))
    assert found == {"runner": list("abcd"), "lap": [120, None, 108_000, 0]}


def test_a_workbook_keeps_codes_and_years_as_typed(tmp_path):
    table = pd.DataFrame({"room": [101, "hall", "loft"], 1990: [1.234, 2, 3], 2000: [4, "?", 6]})
    table.to_excel(tmp_path / "t.xlsx", index=False)
    with pytest.warns(UserWarning, match="header=False"):
        found = cells(xt.read_table(tmp_path / "t.xlsx"))
    assert found == {"room": ["101", "hall", "loft"], "1990": [1.234, 2, 3], "2000": [4, None, 6]}


def test_parquet_keeps_decimals_and_declared_categories(tmp_path):
    price = [Decimal("1.25"), Decimal("2.5"), Decimal("3.125")]
    grade = pd.Categorical(["2", "1", "2"], ["2", "1"])
    pd.DataFrame({"price": price, "grade": grade, "tags": [[1], [], [2]]}).to_parquet(
        tmp_path / "t.parquet"
    )
    table = xt.read_table(tmp_path / "t.parquet")
    assert table.price.tolist() == [1.25, 2.5, 3.125]
    assert table.grade.cat.categories.tolist() == ["2", "1"]


AS_TYPED = {  # a file, and its cells; nothing needs saying
    "blank name": (
        "tree,plot,\nfir,a,x\nyew,b,y\n",
        {"tree": ["fir", "yew"], "plot": ["a", "b"], "column 3": ["x", "y"]},
    ),
    "blank first name": (",y\nfir,1\nyew,2\n", {"column 1": ["fir", "yew"], "y": [1, 2]}),
    "spaces": (" n  size\n 6   2.5\n12  31.0 \n", {"n": [6, 12], "size": [2.5, 31]}),
    "spaces and quotes": (
        'town n\n"Le Mans" 1\nLyon 2\n',
        {"town": ["Le Mans", "Lyon"], "n": [1, 2]},
    ),
    "escapes": (
        'a,y\n"3\\" bolt",1\n"4\\" bolt, old",2\n',
        {"a": ['3" bolt', '4" bolt, old'], "y": [1, 2]},
    ),
    "single quotes": (
        "'a','y'\n'Rome, old',1\n'Pisa',2\n",
        {"a": ["Rome, old", "Pisa"], "y": [1, 2]},
    ),
    "commas in names": (
        "a, cm;b, kg\n0,5;2,5\n3,5;4,5\n",
        {"a, cm": [0.5, 3.5], "b, kg": [2.5, 4.5]},
    ),
    "feet and picks": ("a,b\n5'11,2 4\n6'2,1 2 5\n", {"a": ["5'11", "6'2"], "b": ["2 4", "1 2 5"]}),
    "codes": (
        "zip,card\n01234,12345678901234567\n90210,1\n",
        {"zip": ["01234", "90210"], "card": ["12345678901234567", "1"]},
    ),
    "two currencies": ("a,y\n$5,1\n€6,2\n£7,3\n", {"a": ["$5", "€6", "£7"], "y": [1, 2, 3]}),
    "NA the region": ("a,y\nEU,1\nNA,2\nAPAC,\n", {"a": ["EU", "NA", "APAC"], "y": [1, 2, None]}),
    "NA the blank": (
        "a,b\nmale,Na\nNA,K\nfemale,Nan\n",
        {"a": ["male", None, "female"], "b": ["Na", "K", "Nan"]},
    ),
    "last row with gaps": (
        "a,x,y\nwild cherry,1,2\nsweet gum,,\n",
        {"a": ["wild cherry", "sweet gum"], "x": [1, None], "y": [2, None]},
    ),
    "a grade": (
        "a,x\nAverage,2\nGood,3\nPoor,1\nAverage,2\n",
        {"a": ["Average", "Good", "Poor", "Average"], "x": [2, 3, 1, 2]},
    ),
    "age bands": ("a,0-14,65+\np,1,2\n", {"a": ["p"], "0-14": [1], "65+": [2]}),
    "few names": ("a,,\n1,2,3\n", {"a": [1], "column 2": [2], "column 3": [3]}),
    "one column": ("a\nwild cherry\nsweet gum\n", {"a": ["wild cherry", "sweet gum"]}),
    "lined up": ('a  b c\n1  2\t"x y"\n3  4\tz\n', {"a": [1, 3], "b": [2, 4], "c": ["x y", "z"]}),
    "flats": ("a,y\n1A,1\n2A,2\n", {"a": ["1A", "2A"], "y": [1, 2]}),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", AS_TYPED)
def test_cells_stay_as_typed(saved, case):
    content, expected = AS_TYPED[case]
    assert cells(xt.read_table(saved(content))) == expected


SHOPS = "shop,staff,sales\np,2,10\nq,3,50\nr,7,30\n"
SHOP_CELLS = {"shop": list("pqr"), "staff": [2, 3, 7], "sales": [10, 50, 30]}
SAID = {  # a file, its cells, and a word of the warning
    "no header": (
        "62,east\n51,west\n",
        {"column 1": [62, 51], "column 2": ["east", "west"]},
        "header=True",
    ),
    "no header, all words": (
        "p,x\ne,x\np,b\n",
        {"column 1": list("pep"), "column 2": list("xxb")},
        "header=True",
    ),
    "no header, a gap": (
        "1,?,\n2,3,4\n5,6,7\n",
        {"column 1": [1, 2, 5], "column 2": [None, 3, 6], "column 3": [None, 4, 7]},
        "header=True",
    ),
    "no header, years": (
        "Al,1990\nBo,1985\n",
        {"column 1": ["Al", "Bo"], "column 2": [1990, 1985]},
        "header=True",
    ),
    "years": (
        "land,1995,2005\nA,1.5,2\nB,4,5\n",
        {"land": ["A", "B"], "1995": [1.5, 4], "2005": [2, 5]},
        "header=False",
    ),
    "words, of which one comes again": (
        "Al,York,yes\nBo,Hull,no\nCy,Bath,yes\n",
        {"Al": ["Bo", "Cy"], "York": ["Hull", "Bath"], "yes": ["no", "yes"]},
        "header=False",
    ),
    "from R": (
        '"mg","well"\n"1",5,"yes"\n"2",8,"no"\n',
        {"mg": [5, 8], "well": ["yes", "no"]},
        "row names",
    ),
    "survey": (
        'kg,picks\n1.234,"1,2"\n2.345,3\n',
        {"kg": [1.234, 2.345], "picks": ["1,2", "3"]},
        "'picks'",
    ),
    "born": (
        "a,y\n14/03/56,1\n20/04/31,2\n",
        {"a": [pd.Timestamp(1956, 3, 14), pd.Timestamp(1931, 4, 20)], "y": [1, 2]},
        "two-digit",
    ),
    "due dates": ("a,y\n25/12/44,1\n", {"a": [pd.Timestamp(2044, 12, 25)], "y": [1]}, "2044"),
    "from R, with names": ('"kw"\t"cyl"\n"Fiat"\t50\t4\n', {"kw": [50], "cyl": [4]}, "row names"),
    "unlabelled sums": (
        SHOPS + ",12,90\n",
        {"shop": [*"pqr", None], "staff": [2, 3, 7, 12], "sales": [10, 50, 30, 90]},
        "may hold sums",
    ),
    "doubling": (
        "x\n" + "".join(f"{2**n}\n" for n in range(14)),
        {"x": [2**n for n in range(14)]},
        "kept",
    ),
    "a total under years": (
        "year,x\n2001,4\n2002,5\nTotal,9\n",
        {"year": [2001, 2002], "x": [4, 5]},
        "totals",
    ),
    "a total in the second column": (
        ",a,x\n1,p,4\n2,q,5\n,Total:,9\n",
        {"column 1": [1, 2], "a": ["p", "q"], "x": [4, 5]},
        "totals",
    ),
    "a firm called Total above the total": (
        "a,x,debt\nBP,5,0\nEni,2,0\nTotal SA,4,0\nGrand total,11,0\n",
        {"a": ["BP", "Eni", "Total SA"], "x": [5, 2, 4], "debt": [0, 0, 0]},
        "totals",
    ),
    "Summe": (SHOPS + "Summe,12,90\n", SHOP_CELLS, "totals"),
    "Sum and Average": (SHOPS + "Sum,,90\nAverage,4,30\n", SHOP_CELLS, "totals"),
    "Average": (SHOPS + "Average,4,30\n", SHOP_CELLS, "totals"),
    "a firm called Total": (
        "a,x\nBP,5\nEni,3\nTotal,4\n",
        {"a": ["BP", "Eni", "Total"], "x": [5, 3, 4]},
        "kept",
    ),
    "a film called Total Recall": (
        "film,year\nAlien,1979\nUp,2009\nTotal Recall,1990\n",
        {"film": ["Alien", "Up", "Total Recall"], "year": [1979, 2009, 1990]},
        "kept",
    ),
    "a rounded Average": (
        "a,x\np,10\nq,20\nr,31\nAverage,20.3\n",
        {"a": list("pqr"), "x": [10, 20, 31]},
        "totals",
    ),
    "a note": (SHOPS + "Source: our tills,,\n", SHOP_CELLS, "Row 5"),
}


@pytest.mark.parametrize("case", SAID)
def test_what_is_left_out_or_in_doubt_is_said(saved, case):
    content, expected, word = SAID[case]
    with pytest.warns(UserWarning, match=word):
        table = xt.read_table(saved(content))
    assert cells(table) == expected
    for _, column in table.select_dtypes("category").items():
        assert set(column.cat.categories) == set(column.dropna())


@pytest.mark.filterwarnings("error")
def test_options_settle_the_header_and_keep_text(saved):
    assert list(xt.read_table(saved("10,20\n1,2\n"), header=True)) == ["10", "20"]
    assert xt.read_table(saved("a,b\nc,d\n"), header=False).shape == (2, 2)
    table = xt.read_table(saved("a,b\nNA,1.50\nnorth,\nnull,2\n"), text=["a", "B"])
    assert cells(table) == {"a": ["NA", "north", "null"], "b": ["1.50", None, "2"]}
    for options, message in [({"header": 0}, "True or False"), ({"encoding": "utf-9"}, "utf-9")]:
        with pytest.raises(ValueError, match=message):
            xt.read_table(saved("a,b\n1,2\n"), **options)


@pytest.mark.parametrize("code", ["02134", "12345678901234567", "12345678901234567890"])
@pytest.mark.parametrize("above", ["90210", ""])
def test_a_code_far_down_keeps_its_digits(saved, code, above):
    table = xt.read_table(saved("zip,b\n" + f"{above},2\n" * 300 + f"{code},2\n"))
    assert table.zip.iloc[-1] == code and table.b.dtype == "int64"


def test_a_column_in_the_other_order_does_not_overrule_the_option(saved):
    with pytest.warns(UserWarning, match="'a' is read as mdy"):
        table = xt.read_table(saved("a,b\n03/25/2024,01/02/2024\n"), dates="dmy")
    assert table.iloc[0].tolist() == [pd.Timestamp(2024, 3, 25), pd.Timestamp(2024, 2, 1)]


def test_what_comes_after_many_plain_rows_still_counts(saved):
    plain = "a,b\n" + "1.5,2\n" * 300
    assert cells(xt.read_table(saved(plain + '?,"1,200"\n')).tail(1)) == {"a": [None], "b": [1200]}
    with pytest.raises(ValueError, match="'x' in row 302 of 'b'"):
        xt.read_table(saved(plain + "1,x\n"))
    with pytest.raises(ValueError, match="line 302"):
        xt.read_table(saved(plain + "1,2,3\n"))


@pytest.mark.parametrize(
    ("encoding", "name", "cell"),
    [
        ("gbk", "年龄", "x"),
        ("gbk", "y", "北京"),
        ("cp1252", "price €", "x"),
        ("cp1250", "województwo", "Łódź"),
        ("cp1251", "город", "Москва"),
        ("cp932", "年齢", "東京"),
        ("mac_roman", "größe", "x"),
        ("cp850", "größe", "x"),
    ],
)
def test_an_unsure_encoding_is_said_and_can_be_given(saved, encoding, name, cell):
    path = saved((f"{name},b\n" + "x,1.5\n" * 50 + f"{cell},2\n").encode(encoding))
    with pytest.warns(UserWarning, match="unsure.*encoding="):
        xt.read_table(path)
    assert xt.read_table(path, encoding=encoding)[name].iloc[-1] == cell


@pytest.mark.filterwarnings("error")
def test_one_letter_of_utf_8_far_down(saved):
    assert xt.read_table(saved("a,b\n" + "x,1.5\n" * 50_000 + "é,2\n")).a.iloc[-1] == "é"


@pytest.mark.parametrize(
    ("content", "message", "option", "first"),
    [
        ("a;b\n1,234;x\n2,500;y\n", "'1,234' in 'a' may have", {"decimal": ","}, 1.234),
        ("a;b\n1.234;x\n2.500;y\n", "'1.234' in 'a' may have", {"decimal": ","}, 1234),
        ("a;b\n1.234;1,2\n2.500;3\n", "'1.234' in 'a' may have", {"decimal": "."}, 1.234),
        ('a,b\n1.234,"0,1"\n2.500,3\n', "'1.234' in 'a' may have", {"decimal": "."}, 1.234),
        ("a,b\n01/02/2024,1\n", "'01/02/2024' the day", {"dates": "dmy"}, pd.Timestamp(2024, 2, 1)),
        ("a,b\n1,1\n2,1\n3+,1\n", "'3\\+' in row 4 of 'a'", {"text": ["A"]}, "1"),
    ],
)
@pytest.mark.filterwarnings("ignore:.b. is read as text")
def test_what_is_ambiguous_is_named_and_has_an_option(saved, content, message, option, first):
    with pytest.raises(ValueError, match=message):
        xt.read_table(saved(content))
    assert xt.read_table(saved(content), **option).a[0] == first


def test_a_column_of_codes_becomes_text_with_a_warning(saved):
    codes = [*range(20), *(f"A{n}" for n in range(11))]
    with pytest.warns(UserWarning, match="row 22 of 'a' is not a number"):
        table = xt.read_table(saved("a,b\n" + "".join(f"{cell},1\n" for cell in codes)))
    assert table.a.dtype == "category"


@pytest.mark.filterwarnings("ignore:The last row")
@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "t.csv", "empty"),
        (" \n\n", "t.csv", "empty"),
        ("a,b\n1,1\n2,1\nTotal,7\n", "t.csv", "'Total' in row 4 of 'a' is not a number"),
        ("a,b\n", "t.csv", "no rows"),
        ("a,b\n1,\0\n", "t.csv", "zero bytes"),
        ("a,a\n1,2\n", "t.csv", "Two columns are named 'a'"),
        ("a,b\n1,2\n3,4\n5,6,7\n", "t.csv", "Row 4 has more cells"),
        ('a,b\n1,"x\n2,y\n', "t.csv", "quote stays open after row 1"),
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
        file.truncate((MAX_MB + 1) * 10**6)
    with pytest.raises(ValueError, match="501 MB, and the limit is 500"):
        xt.read_table(tmp_path / "t.csv")


@pytest.mark.slow
def test_no_reader_is_imported_before_a_file_is_read():
    code = "import sys, xgbteach.figures.explore_file; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"chardet", "clevercsv", "pyarrow.parquet"} & set(loaded)
