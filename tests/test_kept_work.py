"""Answers outlast a reload, Run All and a server, and stay with their own notebook or page."""

import json
import shutil

import nbformat
import pytest
from figure_page import page_of
from jupyter_lab import command, serve
from nbformat.v4 import new_code_cell, new_notebook
from pages import Page
from playwright.sync_api import expect

import xgbteach as xt
from xgbteach import cli
from xgbteach.server import lessons
from xgbteach.server.reopening import WIDGET_STATE

ANSWER = {"text": "9 + 8", "checked": True}
CELLS = [
    "import xgbteach as xt\nxt.exercise('total_cover')",
    "xt.exercise(xt.Question('Which?', 'this', {'that': 'No.'}))",
    "xt.lab()",
]


@pytest.fixture
def kept(monkeypatch, tmp_path):
    """The exercise `what` as the notebook `name` would show it."""

    def show(name="one.ipynb", what="total_cover"):
        monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / name))
        return xt.exercise(what)

    return show


def test_an_answer_that_was_not_saved_is_tried_again(kept, tmp_path):
    figure, file = kept(), tmp_path / "one.answers.json"
    file.write_text("[]")
    with pytest.raises(ValueError, match="not saved"):
        figure.set(answer=ANSWER)
    file.unlink()
    figure.set(answer=ANSWER)
    assert kept().state == {"answer": ANSWER}


def test_a_file_exists_only_while_there_is_an_answer(kept, tmp_path):
    first, second = kept(), kept(what="copy_score")
    assert list(tmp_path.iterdir()) == []
    first.set(answer=ANSWER)
    second.set(answer=ANSWER)
    assert [path.name for path in tmp_path.iterdir()] == ["one.answers.json"]
    second.set(answer=None)
    assert (kept().state, kept(what="copy_score").state) == ({"answer": ANSWER}, {"answer": None})
    first.set(answer=None)
    assert list(tmp_path.iterdir()) == []


def test_notebooks_folders_and_questions_do_not_share_answers(kept, tmp_path):
    kept().set(answer=ANSWER)
    kept(what=xt.Question("And now?", 1)).set(answer=ANSWER)
    assert kept(what=xt.Question("And now?", 1)).state["answer"] == ANSWER
    others = kept("two.ipynb"), kept("other/one.ipynb"), kept(what=xt.Question("And now?", 2))
    assert [figure.state["answer"] for figure in others] == [None] * 3


@pytest.mark.parametrize("content", ['{"my": "own"}', "[1]", "not JSON"])
def test_someone_elses_file_is_left_alone(kept, tmp_path, content):
    (tmp_path / "one.answers.json").write_text(content)
    with pytest.raises(ValueError, match=r"not saved in one\.answers\.json"):
        kept().scene.moved({"answer": ANSWER})
    assert (tmp_path / "one.answers.json").read_text() == content


@pytest.mark.slow
def test_an_export_holds_none_of_the_instructors_answers(kept, tmp_path):
    kept().set(answer={"text": "MY OWN ANSWER", "checked": True})
    notebook = new_notebook(cells=[new_code_cell(CELLS[0])])
    saved = {"model_module": "", "model_name": "", "state": {"answer": "MY OWN ANSWER"}}
    notebook.metadata.widgets = {WIDGET_STATE: {"state": {"0" * 32: saved}}}
    nbformat.write(notebook, tmp_path / "one.ipynb")
    cli.main(["handout", str(tmp_path / "one.ipynb"), "-o", str(tmp_path / "site")])

    page = Page.at(tmp_path / "site/one.html")
    assert "total_cover of f1" in page.html and not page.soup.select('[type="application/gzip"]')
    assert "MY OWN" not in page.html + page.download


def test_a_page_keeps_its_own_answers_until_they_are_cleared(offline, tmp_path):
    twins = [xt.exercise(xt.Question("And now?", right)) for right in (1, 2)]
    offline.goto(page_of(tmp_path / "one.html", *twins))
    first, second = offline.locator("form").all()
    first.locator("input").fill("1")
    offline.keyboard.press("Enter")
    second.locator("input").fill("not checked")
    offline.reload()
    expect(first.locator(".xt-right")).to_be_visible()
    expect(second.locator("input")).to_have_value("not checked")
    expect(second.locator("output")).to_be_empty()

    second.get_by_role("button", name="Clear").click()
    offline.reload()
    expect(first.locator("input")).to_have_value("1")
    expect(second.locator("input")).to_have_value("")
    offline.goto(page_of(tmp_path / "two.html", *twins))
    second.locator("input").fill("2")
    expect(first.locator("input")).to_have_value("")


def test_answers_outlast_a_reload_run_all_and_the_server(page, tmp_path):
    # By kind, and not by place: either one may be drawn first.
    typed = page.locator("form.xt-ask:not(:has([type=radio]))").first
    chosen = page.locator("form.xt-ask:has([type=radio])").first

    def assert_answers(choice):
        expect(typed.locator("input")).to_have_value("9 + 8", timeout=30_000)
        expect(typed.locator(".xt-right")).to_be_visible()
        expect(chosen.get_by_label(choice)).to_be_checked()
        expect(chosen.locator(".xt-right" if choice == "this" else ".xt-wrong")).to_be_visible()

    def saved_widgets():
        command(page, "docmanager:save")
        saved = json.loads((server.folder / "work.ipynb").read_bytes())
        return len(saved["metadata"]["widgets"][WIDGET_STATE]["state"])

    with serve(tmp_path) as server:
        server.run(page, "work.ipynb", *CELLS)
        typed.locator("input").press_sequentially("9 + 8")
        page.keyboard.press("Shift+Enter")
        chosen.get_by_label("that").check()
        page.keyboard.press("Enter")
        assert_answers("that")
        widgets = saved_widgets()
        server.open(page, "work.ipynb")
        assert_answers("that")
        server.run_all(page)
        assert_answers("that")
        assert saved_widgets() == widgets
        page.goto("about:blank")

    with serve(tmp_path) as server:
        server.open(page, "work.ipynb")
        assert_answers("that")
        hint = page.locator(".xt-status", has_text="Run → Run All Cells")
        expect(hint.last).to_be_visible()
        assert "model not found" not in page.locator(".jp-Notebook").text_content()

        chosen.get_by_label("this").check()  # with no kernel behind it yet
        page.keyboard.press("Enter")
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
        expect(page.locator(".xt-bar:enabled")).to_be_visible(timeout=60_000)
        expect(hint).to_have_count(0)
        assert_answers("this")
        assert saved_widgets() == widgets
        assert '"this"' in (server.folder / "work.answers.json").read_text("utf-8")


def test_a_grader_can_assert_a_check():
    right, wrong, blank = (lambda p: (p * (1 - p)).sum()), len, (lambda p: ...)
    checks = [xt.check("cover_of", function) for function in (right, wrong, blank)]
    assert [check.passed for check in checks] == list(map(bool, checks)) == [True, False, False]


def test_lab_never_overwrites_a_lesson(tmp_path):
    first, *rest = lessons.notebooks()
    (tmp_path / first.name).write_text("my work")
    lessons.copy_missing(tmp_path)
    assert (tmp_path / first.name).read_text() == "my work"
    assert [(tmp_path / p.name).read_bytes() for p in rest] == [p.read_bytes() for p in rest]
    assert lessons.older_copies(tmp_path) == []


def reword(path):
    notebook = nbformat.read(path, 4)
    notebook.cells[0].source += " In other words."
    nbformat.write(notebook, path)


def test_lab_tells_an_older_copy_from_an_edited_one(tmp_path, monkeypatch):
    (package := tmp_path / "package").mkdir()
    shipped = [package / path.name for path in lessons.notebooks()]
    for source, path in zip(lessons.notebooks(), shipped):
        shutil.copy(source, path)
    monkeypatch.setattr(lessons, "notebooks", lambda: shipped)

    lessons.copy_missing(mine := tmp_path / "mine")
    reword(mine / shipped[0].name)
    assert lessons.older_copies(mine) == []
    reword(shipped[1])
    assert lessons.older_copies(mine) == [shipped[1].name]
    (mine / shipped[1].name).rename(mine / "my old copy.ipynb")
    lessons.copy_missing(mine)
    assert lessons.older_copies(mine) == []
    (mine / lessons.COPIED).unlink()  # as in a folder that the first release made
    assert lessons.older_copies(mine) == [shipped[0].name]
