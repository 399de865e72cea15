"""A notebook's cells reach its page as JupyterLab shows them, or leave a note and a warning."""

from base64 import b64decode

import nbformat
import pytest
from pages import PNG, code, prose, render, view

from xgbteach.export.run import Widgets

FIGURE = '<div class="xt-frozen">a figure</div>'


def test_pictures_are_embedded_and_one_from_outside_is_named(tmp_path):
    (tmp_path / "week1").mkdir()
    for name in ["logo.png", "week1/my tree.png", "week1/bäum.png"]:
        (tmp_path / name).write_bytes(b64decode(PNG))
    pasted = prose('<img src="attachment:pasted.png" width="20"> ![](attachment:a%20b.png)')
    pasted.attachments = {"pasted.png": {"image/png": PNG}, "a b.png": {"image/png": PNG}}
    page = render(
        prose("![up](../logo.png)"),
        prose('![space](my%20tree.png) ![umlaut](bäum.png) <img src="./my tree.png?raw=1">'),
        pasted,
        path=tmp_path / "week1/pictures.ipynb",
    )
    assert [img["src"] for img in page.article.select("img")] == [
        f"data:image/png;base64,{PNG}"
    ] * 6
    [warning] = page.warnings
    assert "cell 1" in warning and "../logo.png" in warning
    nbformat.validate(nbformat.reads(page.download, 4))
    assert page.download.count(PNG) == 2


@pytest.mark.parametrize(
    "cell",
    [
        prose("![a](gone.png)"),
        prose("![a](attachment:gone.png)"),
        prose("![a](marks.csv)"),
        prose("![a](https://example.com/a.png)"),
        prose('<video><source src="gone.mp4"></video>'),
        prose(r"$\nosuchcommand$"),
        prose("```mermaid\ngraph TD; a-->b\n```"),
        code("chart", {"application/vnd.plotly.v1+json": {"data": []}}),
        code("chart", {"text/html": '<div></div><script src="https://example.com/a.js"></script>'}),
        code("film", {"text/html": '<iframe src="https://example.com/film"></iframe>'}),
        code("map", {"text/html": '<iframe srcdoc="<script src=https://example.com/a.js>">'}),
        code("script", {"application/javascript": "1", "text/plain": "<Javascript>"}),
        code("closed", view("gone")),
    ],
    ids=lambda cell: cell.source,
)
def test_what_a_page_cannot_show_leaves_a_note_and_names_its_cell(tmp_path, cell):
    (tmp_path / "marks.csv").write_text("Ada,7")
    page = render(prose("# Title"), cell, path=tmp_path / "mine.ipynb")
    [note], [warning] = page.article.select(".missing"), page.warnings
    assert warning.startswith("mine.ipynb, cell 2: ") and note.text
    assert not page.article.select("[src]")


def test_a_film_plays_if_one_of_its_forms_is_there(tmp_path):
    (tmp_path / "a.mp4").write_bytes(b"film")
    video = prose('<video><source src="a.mp4"><source src="a.webm"></video>')
    page = render(video, path=tmp_path / "mine.ipynb")
    (source,) = page.article.select("video source")
    assert source["src"].startswith("data:video/mp4") and "a.webm" in page.warnings[0]


def test_a_picture_stands_in_for_html_that_needs_the_network():
    bundle = {"text/html": '<script src="https://example.com/a.js"></script>', "image/png": PNG}
    page = render(code("chart", bundle, alt="Two bars"))
    assert page.article.img["alt"] == "Two bars" and page.warnings == []


def test_html_that_only_mentions_a_script_is_kept():
    html = "<pre>Ridge()</pre><script>// after https://example.com/copy.js</script>"
    page = render(code("Ridge()", {"text/html": html}))
    assert page.article.select_one(".output pre").text == "Ridge()" and page.warnings == []


def test_a_formulas_bars_do_not_break_a_table():
    page = render(prose("| a | b |\n|---|---|\n| $|x|$ | 2 |\n|$5|$6|"))
    assert [cell.text for cell in page.article.select("td")] == ["|x|", "2", "$5", "$6"]


@pytest.mark.parametrize(
    ("latex", "rows", "text"),
    [
        (r"$$\begin{aligned} G &= g_i \\ H &= h_i \end{aligned}$$", 2, "G=giH=hi"),
        (r"\begin{align} a &= b \\ c &= d \end{align}", 2, "a=bc=d"),
        (r"$$\begin{split} a &= b \\ &= c \end{split}$$", 2, "a=b=c"),
        (r"\begin{eqnarray} a &=& b \end{eqnarray}", 1, "a=b"),
        (r"$\text{total\_gain}$", 0, "total_gain"),
        (r"$\text{total_gain}$", 0, "total_gain"),
        (r"$\text{if $x<1$}$", 0, "if x<1"),
        (r"$$x \tag{7}$$", 1, "x(7)"),
        (r"<details><summary>Hint</summary>It is $a_1 * b_1 * c < 2$.</details>", 0, "a1∗b1∗c<2"),
        ("> $$\n> a\n> - b\n> $$", 0, "a−b"),
        (r"**\\(a\\)** and \\[b\\]", 0, "ab"),
        (r"$\newcommand{\R}[1]{r_#1}$ $\R{2} \mbox{ok}$", 0, "r2ok"),
    ],
)
def test_formulas(latex, rows, text):
    page = render(prose(latex))
    assert page.warnings == [] and len(page.article.select("mtr")) == rows
    assert "".join(math.text for math in page.article.select("math")).replace("\xa0", " ") == text


def test_a_formula_in_an_html_output_is_set_and_its_script_is_left_alone():
    script = '<script>$("a<b"); $("c")</script>'
    page = render(code("html", {"text/html": f"<b>$a &lt; b$</b><td>$</td><td>$</td>{script}"}))
    assert [math.text for math in page.article.select("math")] == ["a<b"] and script in page.html


@pytest.mark.parametrize(
    "text", ["$5 or $6", "`$a$`", "```\n$a$\n```", "    $a$", "$a\n\nb$", r"\$a\$"]
)
def test_dollar_signs_that_are_no_formula_stay(text):
    page = render(prose(text))
    assert not page.article.math and page.article.text.count("$") == 2


def test_widgets_show_their_children_outputs_and_figures():
    printed = {"output_type": "stream", "name": "stdout", "text": "twice is <6>"}
    states = {
        "box": {"_model_name": "VBoxModel", "children": ["IPY_MODEL_x", "IPY_MODEL_out"]},
        "x": {"_model_name": "IntSliderModel", "description": "x", "value": 3},
        "out": {"_model_name": "OutputModel", "outputs": [printed, {"data": view("lab")}]},
        "pass": {"_model_name": "PasswordModel", "description": "key", "value": "hunter2"},
    }
    cell = code("box", view("box"), view("pass"))
    widgets = Widgets(states, figures={"lab": FIGURE})
    assert widgets.shown_in([cell]) == ["box", "x", "out", "lab", "pass"]
    page = render(cell, widgets=widgets)
    assert page.article.select_one("pre.output").text == "twice is <6>"
    assert "3" in page.article.select_one(".missing").text and len(page.warnings) == 2
    assert page.article.select(".xt-frozen") and "hunter2" not in page.html


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("xt.lab()", False),
        ("import xgbteach as xt\n\nxt.walkthrough(max_depth=2)", False),
        ("mine = xt.Question('Why?', 3)\nxt.exercise(mine)", False),
        ("figure = xt.lab()\nfigure", True),
        ("model.fit(X, y)\nxt.explore(model)", True),
        ("def f(x):\n    return ...\n\nxt.check('f', f)", True),
    ],
)
def test_a_cell_that_only_calls_a_figure_is_hidden(source, shown):
    page = render(code(source, view("lab")), widgets=Widgets(figures={"lab": FIGURE}))
    assert bool(page.article.select(".highlight")) == shown and page.sources == [source]


def test_the_code_of_a_question_is_folded():
    cell = code("right = 6 * 7\nxt.exercise(xt.Question('Why?', right))", view("ask"))
    page = render(cell, widgets=Widgets(figures={"ask": FIGURE}))
    assert page.article.select("details > * > .highlight") and page.article.select(":scope > div")


@pytest.mark.parametrize("solutions", [True, False])
def test_each_run_of_reveals_is_one_fold(solutions):
    page = render(
        prose("**Guess:** which?"),
        code("1 + 1", {"text/plain": "2"}, tags=["reveal"]),
        prose("## Because", tags=["reveal"]),
        prose("## Next"),
        prose("So.", tags=["reveal"]),
        solutions=solutions,
    )
    first, second = page.article.select("details:not([open])")
    assert first.select_one("pre.output").text == "2" and first.h2 and "So." in second.text
    assert page.article.select(".guess") and page.links(".contents a") == ["#Next"]


def test_a_fold_may_span_cells_but_an_unclosed_tag_ends_with_its_cell():
    page = render(
        prose("<div class='box'>unclosed"),
        prose("<details><summary>Hint</summary>never closed"),
        prose("before\n\n<details><summary>Answer</summary>\n\nfirst"),
        code("second"),
        prose("</details>\n\nafter"),
    )
    hint, answer = page.article.find_all("details", recursive=False)
    assert hint.text.strip() == "Hintnever closed"
    assert answer.text.split() == ["Answerfirst", "second"]
    assert [p.text for p in page.article.find_all("p", recursive=False)] == ["before", "after"]


def test_an_entry_comes_from_the_metadata_or_else_from_the_prose():
    cells = [prose("# Week 2: <b>&amp; `x<y`\n\nTrees *grow*. Then more.\n\n## A\n## A")]
    page = render(*cells)
    assert (page.entry.label, page.entry.subject) == ("Week 2", "& x<y")
    assert (page.entry.summary, page.entry.minutes) == ("Trees grow.", 5)
    given = render(*cells, metadata={"xgbteach": {"summary": "<i>Mine", "minutes": 25}})
    assert given.soup.select_one(".lede").text == "<i>Mine" and given.entry.minutes == 25
    assert render(code("1")).entry.title == "mine"


def test_headings_have_jupyterlabs_anchors():
    page = render(prose("# Title\n## Ten rows\n## Ten rows\n### Deeper"))
    assert page.links(".contents a") == ["#Ten-rows", "#Ten-rows-"]
    assert page.article.h3["id"] == "Deeper" and len(page.soup.select("h1")) == 1


def test_removal_tags_and_nbconverts_options():
    cells = [
        prose("GONE", tags=["Remove_Cell"]),
        prose("GONE", tags=["private"]),
        code("GONE", {"text/plain": "output stays"}, tags=["remove-input"]),
        code("GONE", {"text/plain": "output stays"}, tags=["quiet"]),
        code("input_stays", {"text/plain": "GONE"}, tags=["remove-output"]),
        code("# draft GONE"),
    ]
    config = {
        "TagRemovePreprocessor": {"remove_cell_tags": {"private"}, "remove_input_tags": {"quiet"}},
        "RegexRemovePreprocessor": {"patterns": ["# draft"]},
    }
    page = render(*cells, config=config)
    assert "GONE" not in page.html and page.sources == ["input_stays"]
    assert page.article.text.count("output stays") == 2


@pytest.mark.parametrize(
    "options", [{"code": False}, {"config": {"TemplateExporter": {"exclude_input": True}}}]
)
def test_without_code_there_is_no_download_either(options):
    page = render(code("my_code", {"text/plain": "42"}), **options)
    assert page.article.text.strip() == "42" and not page.soup.select("a[download]")
