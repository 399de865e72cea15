"""Nothing called SECRET may reach the page or its download, and everything called KEEP must."""

import ast
import gzip
from base64 import b64decode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_notebook, new_raw_cell
from pages import PNG, code, prose, render, view

from xgbteach.draw.markup import tag
from xgbteach.export import source
from xgbteach.export.notebooks import prepared
from xgbteach.export.solutions import without_solutions
from xgbteach.export.widgets import Widgets
from xgbteach.figures.scene import Control, Scene
from xgbteach.show.frozen import freeze

SECRET = {"text/plain": "SECRET"}
HIDING_PLACES = {
    "notes": [prose("SECRET", slideshow={"slide_type": "notes"})],
    "tag": [prose("SECRET", tags=["Solution"]), code("SECRET", SECRET, tags=["SOLUTIONS"])],
    "removal": [prose("SECRET", tags=["remove-cell"])],
    "comment": [prose("KEEP <!-- SECRET\n\nSECRET --> KEEP\n\n[//]: # (SECRET)")],
    "chinese": [prose("<details><summary>答案</summary>\n\nSECRET\n\n</details>\n\nKEEP")],
    "nested": [prose("<DETAILS open><details>SECRET</details>SECRET</Details >KEEP")],
    "unclosed": [prose("<details>SECRET"), prose("KEEP")],
    "spanning": [prose("KEEP <details>"), code("SECRET", SECRET), prose("</details> KEEP")],
    "tagged opener": [prose("<details>", tags=["solution"]), prose("SECRET"), prose("</details>")],
    "fence in fold": [prose("<details>\n\n```\n</details>\nSECRET\n```\n\nSECRET</details>")],
    "made by code": [code("HTML('<details>SECRET')", {"text/html": "<details>SECRET"})],
    "in an output": [code("show()", {"text/markdown": "KEEP <details>SECRET</details>"})],
    "collapsed": [code("SECRET", jupyter={"source_hidden": True})],
    "raw": [new_raw_cell("SECRET")],
    "nbgrader": [code("KEEP = 1\n### BEGIN SOLUTION\nSECRET\n### END SOLUTION", SECRET)],
    "filled in": [
        code(
            "%time 1\nnames = !ls\ndef helper():\n    return 'é SECRET'\n\n"
            "def f(x):\n    'KEEP'\n    # SECRET\n    return SECRET  # SECRET\n    # SECRET\n",
            SECRET,
        ),
        code("xt.check('KEEP', function=f)", SECRET),
    ],
    "a result of a function": [
        code("def f(x):\n    return x\n\nxt.check('KEEP', f)"),
        code("f(KEEP)", SECRET),
    ],
    "a result of a cell": [code("best = SECRET", tags=["answer"]), code("KEEP(best)", SECRET)],
    "a result of marked code": [
        code("### BEGIN SOLUTION\nbest = SECRET\n### END SOLUTION"),
        code("KEEP(best)", SECRET),
    ],
    "under lines that are not Python": [
        code(
            "! pip list \\\n    -v\n?len\n!echo it's (\ndef f(x):\n    %time x\n    return SECRET"
        ),
        code("%%time\nxt.check('KEEP', f)"),
    ],
    "an indented cell": [code("\n  def f(x):\n      return SECRET"), code("xt.check('KEEP', f)")],
    "a timed check": [code("def f(x):\n    return SECRET"), code("%time xt.check('KEEP', f)")],
    "a timed lambda": [code("%time xt.check('KEEP', lambda p: SECRET)")],
    "a timed result": [
        code("%time best = SECRET", tags=["solution"]),
        code("%timeit -n 3 -r1 -o KEEP(best)", SECRET),
    ],
    "a comment after a gap": [
        code("def f(x):\n    return x\n\n    # SECRET\n\nxt.check('KEEP', f)")
    ],
    "a result of a marked body": [
        code("def f(x):\n    ### BEGIN SOLUTION\n    return SECRET\n    ### END SOLUTION"),
        code("KEEP(f(1))", SECRET),
    ],
    "a result after a stub": [
        code("best = SECRET", tags=["solution"]),
        code("def show(best):\n    print(best)\n\nshow(best)", SECRET),
    ],
    "a result of a fold": [
        prose("<details>"),
        code("best = SECRET"),
        prose("</details>"),
        code("KEEP(best)", SECRET),
    ],
    "a result at one remove": [
        code("best = SECRET", tags=["solution"]),
        code("twice = 2 * best\ntwice += 1"),
        code("KEEP(twice)", SECRET),
    ],
    "marked prose": [prose("KEEP\n\n### BEGIN SOLUTION\nSECRET\n### END SOLUTION\n\nKEEP")],
    "lambda": [code("é = 1; xt.check('KEEP', lambda p: SECRET * p)")],
    "named lambda": [code("f = lambda p: SECRET\ncheck('KEEP', f)")],
    "question": [code("right = SECRET\nq = xt.Question('Why?', right)"), code("xt.exercise(q)")],
}


@pytest.mark.parametrize("place", HIDING_PLACES)
def test_secrets_go_and_are_listed(place):
    cells = [prose("KEEP this question."), *HIDING_PLACES[place], prose("KEEP this too.")]
    page = render(*cells, solutions=False)
    assert "SECRET" not in page.html + page.download
    assert page.download.count("KEEP") == sum(cell.source.count("KEEP") for cell in cells)
    assert page.article.text.count("KEEP") >= page.download.count("KEEP")
    assert min(page.removals) == 2


def test_what_only_looks_like_a_secret_stays():
    cells = [
        prose("<details><summary>Hint</summary>Count them.</details>", tags=["keep"]),
        prose("Write `<details>` or `<!--`.\n\n```html\n<details>a</details>\n```"),
        code(
            "def g():\n    return 1\n\ndef f(x):\n    # a hint\n    return ...\n\nxt.check('f', f)"
        ),
    ]
    page = render(*cells, solutions=False)
    assert page.sources == [cell.source for cell in cells] and page.removals == {}
    assert page.article.details.summary.text == "Hint"


def test_an_output_stays_if_it_owes_nothing_to_a_solution_or_is_kept():
    shown = {"text/plain": "KEEP"}
    cells = [
        code("rows = load()", tags=["hide-cell"]),
        code("for size in rows: best = size", tags=["solution"]),
        code("[size for size in rows]", shown),
        code("plot(best)", shown, tags=["keep"]),
        code("best = 0\nbest", shown),
    ]
    assert render(*cells, solutions=False).article.text.count("KEEP") == 3


def test_a_collapsed_heading_hides_its_section_and_no_more():
    cells = [
        prose("## Solution", **{"jp-MarkdownHeadingCollapsed": True}),
        prose("SECRET\n\n```python\n# a comment\n```"),
        prose("### In detail\n\nSECRET"),
        code("SECRET", SECRET),
        prose("## KEEP"),
        prose("KEEP"),
    ]
    page = render(*cells, solutions=False)
    assert "SECRET" not in page.html + page.download and page.download.count("KEEP") == 2
    assert list(page.removals) == [2, 3, 4]


@given(st.text("ax :()!%?\\'\"=\n\r\t\0#", max_size=30))
def test_any_text_can_be_read_as_a_cell(text):
    assert isinstance(source.parse(text), ast.Module)


def test_a_filled_in_exercise_becomes_one_to_fill_in():
    page = render(code("def f(x, y=2):\n    return x * y\n\nxt.check('f', f)"), solutions=False)
    assert page.sources == ["def f(x, y=2):\n    return ...\n\nxt.check('f', f)"]


def test_a_folded_picture_and_private_metadata_stay_behind():
    cell = prose("KEEP <details>\n\n![](attachment:key.png)\n\n</details>", grading="SECRET")
    cell.attachments = {"key.png": {"image/png": PNG}}
    page = render(cell, metadata={"notes": "SECRET"}, solutions=False)
    assert PNG not in page.html + page.download and "SECRET" not in page.download


def test_a_figure_loses_its_secrets_in_every_state():
    def part(step):
        secret = tag("p", f"SECRET {step}", class_="xt-secret") if step else None
        return tag("div", f"KEEP {step}", secret)

    figure = freeze(Scene("A caption.", [part], [Control("step", 0, range(3))]))
    widgets = Widgets(figures={"id": figure})
    page = render(code("xt.lab()", view("id")), widgets=widgets, solutions=False)
    states = gzip.decompress(b64decode(page.article.script.text)).decode()
    assert "SECRET" not in page.html + states and states.count("KEEP") == 3


PIECES = ["KEEP ", "`<details>` ", "<!-- SECRET <details> -->", "\n\n"]
FOLD = st.recursive(
    st.just("SECRET"),
    lambda inner: st.lists(inner, max_size=3).map(lambda s: f"<details>{'|'.join(s)}</details>"),
    max_leaves=5,
).map(lambda inside: f"<details>|{inside}</details>")


@settings(max_examples=30)
@given(st.lists(st.sampled_from([*PIECES, "|"]) | FOLD, max_size=8).map("".join))
def test_any_nesting_of_folds_over_any_cells(text):
    notebook = prepared(new_notebook(cells=[prose(piece) for piece in text.split("|")]), "a")
    left = "".join(cell.source for cell in without_solutions(notebook.cells, lambda *_: None))
    assert "SECRET" not in left and left.count("KEEP") == text.count("KEEP")
