"""Nothing called SECRET may run, or reach the page or its download. Everything called KEEP must."""

import gzip
import json
import random
import re
from base64 import b64decode
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from textwrap import indent
from types import SimpleNamespace

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_output, new_raw_cell
from pages import PNG, Page, code, prose, render, save, view

from xgbteach.cli import main
from xgbteach.draw.markup import tag
from xgbteach.export.run import Widgets
from xgbteach.figures.scene import Control, Scene
from xgbteach.server import lessons
from xgbteach.show.frozen import freeze

raw = new_raw_cell
NBGRADER = {"nbgrader": {"solution": True}}
COLLAPSED = {"jp-MarkdownHeadingCollapsed": True}

# Each hides one statement `s`.
MARKS = {
    "tag": lambda s: [code(s, tags=["Solutions"])],
    "tags": lambda s: [code(s, tags=["answer", "remove-cell"]), prose("SECRET", tags=["answer"])],
    "hide-cell": lambda s: [code(s, tags=["hide_cell"])],
    "hide-input": lambda s: [code(s, tags=["hide-input"])],
    "collapsed": lambda s: [code(s, jupyter={"source_hidden": True})],
    "notes": lambda s: [code(s, slideshow={"slide_type": "notes"}), raw("SECRET")],
    "first line": lambda s: [code(f"# solution\n{s}"), prose("**Solution:** SECRET")],
    "heading": lambda s: [
        prose("## A", **COLLAPSED),
        prose("### SECRET"),
        code(s),
        prose("## KEEP"),
    ],
    "fold": lambda s: [prose("KEEP <details>"), code(s), prose("SECRET </details> KEEP")],
    "tagged opener": lambda s: [prose("<details>", tags=["answer"]), code(s), prose("</details>")],
    "made by code": lambda s: [code(f"{s}\n'<details>'")],
    "nbgrader cell": lambda s: [code(s, **NBGRADER), prose("SECRET", **NBGRADER)],
    "nbgrader": lambda s: [code(f"'KEEP'\n### BEGIN SOLUTION\n{s}\n### END SOLUTION", **NBGRADER)],
    "hidden tests": lambda s: [code(f"'KEEP'\n### BEGIN HIDDEN TESTS\n{s}\n### END HIDDEN TESTS")],
    "across cells": lambda s: [code("### BEGIN SOLUTION"), code(s), code("### END SOLUTION")],
    "in comments": lambda s: [
        prose("KEEP <!-- BEGIN SOLUTION --> SECRET"),
        code(s),
        prose("SECRET\n\n<!-- END SOLUTION -->\nKEEP"),
    ],
    "crossed": lambda s: [
        prose("### BEGIN SOLUTION\n<details>\n### END SOLUTION"),
        code(s),
        prose("</details>"),
    ],
    "otter line": lambda s: [code(f"if 'KEEP':\n    {s}  # SOLUTION NO PROMPT")],
    "otter block": lambda s: [
        raw("# BEGIN SOLUTION"),
        prose("SECRET"),
        code(s),
        code(f"'KEEP'\n{s}  # SOLUTION\nmine = (\n    'SECRET',\n)  # SOLUTION"),
        raw("# END SOLUTION"),
    ],
    "otter tests": lambda s: [raw("# BEGIN TESTS"), code(s), raw("# END TESTS")],
    "otter hidden": lambda s: [code(f"# HIDDEN\n{s}")],
    "otter prompt": lambda s: [
        code(
            f"# BEGIN SOLUTION NO PROMPT\n{s}\n# END SOLUTION\n"
            '""" # BEGIN PROMPT\nKEEP = ...\n"""; # END PROMPT'
        )
    ],
    "filled in": lambda s: [
        code(
            f"def helper():\n{indent(s, '    ')}\n    return 'é SECRET'\n\n"
            "def cover_of(p):\n    'KEEP'\n    return helper()  # SECRET\n\n    # SECRET\n"
        ),
        code("cover_of(1)\nxt.check('cover_of', function=cover_of)"),
    ],
    "question": lambda s: [
        code(f"{s}\nasked = xt.Question('Why?', 4321, {{}}, 'SECRET')\nasked"),
        code("xt.exercise(asked)"),
    ],
}
SETUP = """import xgbteach as xt
found = []
def show():
    print("KEEP", found, globals().get("answer"))"""
DEEDS = [
    "answer = 'SECRET'",
    "found.append('SECRET')",
    "from answer_key import answer",
    "print('SECRET')",
    "xt.answer = 'SECRET'",
]
READERS = ["show()", "print(found)", "print(getattr(xt, 'answer', 0))"]


def notebook(choose, marks):
    cells = [code(SETUP)]
    for mark in marks:
        deed = choose(DEEDS[:2] if mark == "question" else DEEDS)  # its cell does run
        readers = [*READERS, "print(answer)"] if deed.startswith("answer") else READERS
        cells += MARKS[mark](deed) + [code(f"{reader}  # KEEP") for reader in readers]
    return [*cells, prose("KEEP")]


def in_this_process(cells, watch, ran):
    """A stand-in for a kernel, which is quick enough for many notebooks."""
    names = {"xt": SimpleNamespace(check=nothing, Question=nothing, exercise=nothing)}
    for cell in cells:
        if cell.cell_type != "code" or not cell.number:
            continue
        ran.append(cell.source)
        reply = {}
        with redirect_stdout(StringIO()) as printed:
            try:
                exec(cell.source.replace("import xgbteach as xt", ""), names)
            except Exception as error:
                reply = {"ename": type(error).__name__, "evalue": str(error)}
        cell.outputs = [new_output("stream", text=printed.getvalue())]
        watch(cell, {"content": reply})
        if reply and "raises-exception" not in cell.metadata.get("tags", []):
            raise ValueError(f"cell {cell.number}: {reply['ename']}")
    return Widgets()


def nothing(*_, **__):
    return None


def unsolved(*cells):
    ran = []
    page = render(*cells, solutions=False, runner=partial(in_this_process, ran=ran))
    page.ran = ran
    return page


def assert_clean(page, cells):
    assert "SECRET" not in page.html + page.download and "4321" not in page.article.text
    kept = sum(cell.source.count("KEEP") for cell in cells)
    assert page.download.count("KEEP") == kept <= page.article.text.count("KEEP")
    nbformat.validate(nbformat.reads(page.download, 4))


@settings(max_examples=40)
@given(st.randoms(use_true_random=True))
def test_no_secret_runs_or_is_published_under_any_marks(chance):
    cells = notebook(chance.choice, chance.choices(list(MARKS), k=5))
    page = unsolved(*cells)
    assert_clean(page, cells)
    assert not [text for text in page.ran if "SECRET" in text and "Question" not in text]
    left = {number: cell.source for number, cell in enumerate(cells, start=1)}
    assert all(
        left[number] not in page.sources for number in page.removals if "SECRET" in left[number]
    )
    assert all(number in page.removals for number in left if "SECRET" in left[number])


@pytest.mark.slow
def test_every_mark_in_a_real_kernel(tmp_path, capsys):
    chance = random.Random(0)
    (tmp_path / "answer_key.py").write_text("open('ran', 'w')\nanswer = 'SECRET'")
    cells = notebook(chance.choice, chance.sample(list(MARKS) * 2, k=2 * len(MARKS)))
    cells += [
        code("best = 7", tags=["solution"]),
        code("xt.exercise(xt.Question('Best?', best, {}, 'SECRET'))"),
        code("print('KEEP', asked)"),
        code("'KEEP'", {"text/plain": "SECRET"}, tags=["skip-execution"]),
    ]
    path = save(tmp_path / "mine.ipynb", *cells)
    main(["handout", str(path), "-o", str(tmp_path), "--no-solutions"])
    page, said = Page.at(tmp_path / "mine.html"), capsys.readouterr().err.splitlines()
    assert_clean(page, cells)
    assert not (tmp_path / "ran").exists()
    assert [asked.text for asked in page.article.select(".xt-asked")] == ["Why?"] * 2
    assert len(said) == len(page.article.select(".missing"))
    assert f"cell {len(cells) - 2}: The exercise" in said[-2] and "'best'" in said[-2]
    assert f"cell {len(cells) - 1}: This cell" in said[-1] and "'asked'" in said[-1]


@pytest.mark.slow
def test_an_answer_that_comes_through_an_import_stops_the_page(tmp_path):
    (tmp_path / "key.py").write_text(
        "import xgbteach as xt\nask = lambda *given: xt.Question(*given)\n"
        "cover_of = lambda p: (p * (1 - p)).sum()"
    )
    save(tmp_path / "asks.ipynb", code("from key import *"), code("ask('Why?', 4321)"))
    save(tmp_path / "checks.ipynb", code("from key import *\nxt.check('cover_of', cover_of)"))
    with pytest.raises(SystemExit, match=r"asks.ipynb, cell 2: .*\nchecks.ipynb, cell 1: "):
        main(["handout", str(tmp_path), "-o", str(tmp_path), "--no-solutions", "--allow-errors"])
    assert not list(tmp_path.glob("*.html"))


@pytest.mark.parametrize("path", lessons.notebooks(), ids=lambda path: path.stem)
def test_the_course_loses_only_its_folds(path):
    cells = nbformat.read(path, 4).cells
    page = render(*cells, solutions=False)
    whole = "".join(
        cell.source
        if "keep" in cell.metadata.get("tags", [])
        else re.sub(r"(?s)<details.*?</details>", "", cell.source)
        for cell in cells
    )
    assert "".join(page.sources).split() == whole.split()


@pytest.mark.parametrize(
    "source",
    [
        "best + 1",
        "scores['gain']",
        "assert half(4) == 2",
        "result = half(4)\nresult + 1",
        "kept_for_later + 1",
        "show()",
        "open('best.txt')",
    ],
)
def test_a_cell_that_fails_for_want_of_a_solution_stays_with_a_note(source):
    page = unsolved(
        code("scores = {}\ndef show():\n    print(best)"),
        code("scores['gain'] = best = 7\nopen('best.txt', 'w')", tags=["solution"]),
        code("def half(x):\n    ### BEGIN SOLUTION\n    return x / 2\n    ### END SOLUTION"),
        code("kept_for_later = half(4)"),
        code(source),
        code("print('the end')"),
    )
    [note], [warning] = page.article.select(".missing"), page.warnings
    assert "once the exercise is solved" in note.text and warning.startswith("mine.ipynb, cell 5")
    assert page.sources[-2] == source and page.article.select(".output")[-1].text == "the end\n"
    assert json.loads(page.download)["cells"][-2]["metadata"]["tags"] == ["raises-exception"]


@pytest.mark.parametrize(
    "cell",
    [
        code("print(1 / 0)"),
        code("math.sqrt(-1)"),
        code("print(bets, best)"),
        code("import no_such_module"),
        code("later"),
        code("### BEGIN SOLUTION\nSECRET"),
        prose("<!-- BEGIN SOLUTION -->\nSECRET"),
        code("### BEGN SOLUTION\nSECRET\n### END SOLUTION"),
        code("x = 1\n# Solution\nSECRET"),
        code("if SECRET:  # SOLUTION\n    pass"),
        code("def ask(*given):\n    return xt.Question(*given)", tags=["hide-cell"]),
    ],
    ids=lambda cell: cell.source,
)
def test_any_other_failure_an_open_mark_or_an_answer_in_the_code_stops_the_page(cell):
    solution = partial(code, tags=["solution"])
    with pytest.raises(ValueError, match=r"mine\.ipynb, cell 3: "):
        unsolved(
            code("import math"), solution("print(best := math.e)"), cell, solution("later = 1")
        )


SHOWN = {"text/plain": "SECRET"}
HIDING_PLACES = {
    "comment": [prose("KEEP <!-- SECRET\n\nSECRET --> KEEP\n\n[//]: # (SECRET)")],
    "comment in html": [code("%%html\nKEEP <!-- SECRET -->")],
    "mark scheme": [prose("KEEP\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ===")],
    "fenced otter": [
        prose("```otter\n# BEGIN SOLUTION\n```"),
        prose("SECRET"),
        prose("```otter\n# END SOLUTION\n```"),
    ],
    "nested": [prose("<DETAILS open><details>SECRET</details>SECRET</Details >KEEP")],
    "unclosed": [prose("<details>SECRET"), prose("KEEP")],
    "fence in fold": [prose("<details>\n\n```\n</details>\nSECRET\n```\n\nSECRET</details>")],
    "in an output": [code("show()", {"text/markdown": "KEEP <details>SECRET</details>"})],
    "collapsed output": [code("KEEP", SHOWN, jupyter={"outputs_hidden": True})],
    "under lines that are not Python": [
        code("! pip list \\\n    -v\n?len\nx = !it's\ndef f(x):\n    %time x\n    return SECRET"),
        code("%%time\nxt.check('KEEP', f)"),
    ],
    "an indented cell": [code("\n  def f(x):\n      return SECRET"), code("xt.check('KEEP', f)")],
    "a timed lambda": [code("%timeit -n 3 é = 1; xt.check('KEEP', lambda p: SECRET)")],
    "a named lambda": [code("f = lambda p: SECRET\ncheck('KEEP', f)")],
    "a decorated function": [code("@KEEP\ndef f(p): return SECRET\ncheck('KEEP', f)")],
    "a question's import": [code("import KEEP\nfrom key import SECRET\nxt.Question('Why?', 1)")],
}


@pytest.mark.parametrize("place", HIDING_PLACES)
def test_secrets_go_and_are_listed(place):
    cells = [prose("KEEP this question."), *HIDING_PLACES[place], prose("KEEP this too.")]
    page = render(*cells, solutions=False)
    assert "SECRET" not in page.html + page.download and min(page.removals) == 2
    assert page.download.count("KEEP") == sum(cell.source.count("KEEP") for cell in cells)


def test_what_only_looks_like_a_secret_stays():
    cells = [
        prose("# Solution paths\nWe begin solution 2."),
        prose("<details><summary>Hint</summary>Count them.</details>", tags=["keep"]),
        prose("Write `<details>` or `<!--`.\n\n```html\n<details>a</details>\n```"),
        code(
            "def g():\n    return 1\n\ndef f(x):\n    # a hint\n    return ...\n\nxt.check('f', f)"
        ),
        code("# Question (a)\nfor name in names:\n    xt.exercise(name)"),
        code("rows = load()", tags=["hide-cell", "keep"]),
    ]
    page = render(*cells, solutions=False)
    assert page.sources == [cell.source for cell in cells] and page.removals == {}
    assert page.article.details.summary.text == "Hint"


def test_a_filled_in_exercise_becomes_one_to_fill_in():
    page = render(
        code("def f(x, y=2):\n    return x * y\n\nxt.check('f', f)"),
        code("def g(x):\n    y = 2 * x  # SOLUTION\n    return y + 1  # SOLUTION"),
        solutions=False,
    )
    assert page.sources == [
        "def f(x, y=2):\n    return ...\n\nxt.check('f', f)",
        "def g(x):\n    y = ...\n    return ...",
    ]


def test_a_folded_picture_and_private_metadata_stay_behind():
    text = "![](attachment:blank-tree.png) <details>\n\n![](attachment:tree.png)\n\n</details>"
    cell = prose(text, grading="SECRET")
    cell.attachments = {"tree.png": {"image/png": "SECRET"}, "blank-tree.png": {"image/png": PNG}}
    page = render(cell, metadata={"notes": "SECRET"}, solutions=False)
    assert PNG in page.download and "SECRET" not in page.html + page.download


def test_only_the_open_tab_stays():
    states = {word: {"_model_name": "LabelModel", "value": word} for word in ("KEEP", "SECRET")}
    states["tabs"] = {"_model_name": "TabModel", "children": list(states), "selected_index": 0}
    page = render(code("tabs", view("tabs")), widgets=Widgets(states), solutions=False)
    assert "KEEP" in page.article.text and "SECRET" not in page.html


def test_a_figure_loses_its_secrets_in_every_state():
    def part(step):
        secret = tag("p", f"SECRET {step}", class_="xt-secret") if step else None
        return tag("details", f"KEEP {step}", secret)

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
    left = "".join(render(*map(prose, text.split("|")), solutions=False).sources)
    assert "SECRET" not in left and left.count("KEEP") == text.count("KEEP")
