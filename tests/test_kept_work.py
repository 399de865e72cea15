"""The newest answer is never lost, and a saved notebook never reopens with an error."""

import asyncio
import json
import os
import random
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

import nbformat
import psutil
import pytest
from figure_page import page_of
from jupyter_lab import KERNEL_READY, Server, command, until, write_settings
from nbformat.v4 import new_code_cell, new_notebook, new_output
from playwright.sync_api import expect

import xgbteach as xt
from xgbteach.server import lessons
from xgbteach.server.contents import HEADING, LessonContents
from xgbteach.server.reopening import WIDGET_STATE, WIDGET_VIEW
from xgbteach.show.frozen import freeze

expect.set_options(timeout=30_000)
CELLS = [
    "import xgbteach as xt\nxt.exercise(xt.Question('How many?', 17))",
    "xt.exercise(xt.Question('Which?', 'this', {'that': 'No.'}))",
    "xt.bowl()",
]
SEEDS = range(int(os.environ.get("XGBTEACH_SEEDS", "1")))
CURRENT = "jupyterapp.shell.currentWidget"


def fingerprint(value):
    return sha256(json.dumps(value).encode()).hexdigest()[:12]


TYPED, CHOSEN = f"How many? ({fingerprint(17)})", f"Which? ({fingerprint('this')})"


class Learner:
    """Works in one notebook, and remembers what it must show."""

    def __init__(self, server, page, name):
        self.server, self.page, self.name = server, page, name
        self.typed = page.locator("form.xt-ask:not(:has([type=radio]))")
        self.chosen = page.locator("form.xt-ask:has([type=radio])")
        self.text, self.choice, self.count = "", None, 0
        close = page.locator(".jp-Dialog-footer button").last  # Jupyter's word of a stopped server
        page.add_locator_handler(close, lambda: close.dispatch_event("click"), no_wait_after=True)

    def begin(self):
        self.server.open(self.page, self.server.write(self.name, *CELLS))
        self.run_all()
        self.save()

    def answer(self):
        self.count += 1
        if self.count % 3 == 0:
            self.choice = "this" if self.choice == "that" else "that"
        else:
            self.text = f"{self.count} + {17 - self.count}"
        until(self.is_marked)

    def is_marked(self):
        """One try, since a dialog of Jupyter's may take the keyboard at any moment."""
        if self.count % 3 == 0:
            form, box = self.chosen, self.chosen.get_by_label(self.choice)
            box.click()
        else:
            form, box = self.typed, self.typed.locator("input")
            box.fill(self.text)
        box.press("Shift+Enter" if self.count % 2 else "Enter")
        is_given = box.is_checked() if form is self.chosen else box.input_value() == self.text
        return is_given and form.locator("output").text_content()

    def run_all(self):
        self.page.evaluate(
            f"{CURRENT}.sessionContext.session || {CURRENT}.sessionContext.startKernel()"
        )
        self.page.wait_for_function(KERNEL_READY)
        self.server.run_all(self.page)
        expect(self.page.locator(".xt-bar:enabled")).to_be_visible()

    def save(self):
        command(self.page, "docmanager:save")

    def autosave(self):
        self.page.evaluate(f"{CURRENT}.context.save()")  # what the timer calls

    def reload(self):
        self.server.open(self.page, self.name)

    def rename(self):
        self.name = f"r {self.name}"
        self.page.evaluate(f"(name) => {CURRENT}.context.rename(name)", self.name)

    def shut_kernel_down(self):
        self.page.evaluate(f"{CURRENT}.sessionContext.shutdown()")
        expect(self.page.locator(".xt-bar:enabled")).to_have_count(0)

    def restart_server(self):
        self.server.stop()
        expect(self.page.locator(".xt-bar:enabled")).to_have_count(0)
        self.answer()
        expect(self.page.get_by_text("This answer is not saved yet").first).to_be_visible()
        self.page.goto("about:blank")
        self.server.start()
        self.server.open(self.page, self.name, "notebook")  # until the next reload

    def assert_shown(self):
        expect(self.page.locator(".xt-live .xt-parts")).to_have_count(len(CELLS))
        assert "model not found" not in self.page.locator(".jp-Notebook").text_content()
        expect(self.typed.locator("input")).to_have_value(self.text)
        expect(self.typed.locator(".xt-right")).to_have_count(1 if self.text else 0)
        if self.choice:
            expect(self.chosen.get_by_label(self.choice)).to_be_checked()
            expect(self.chosen.locator("output")).not_to_be_empty()

    def assert_in_file(self):
        file = self.server.folder / self.name.replace(".ipynb", ".answers.json")

        def texts():
            self.page.wait_for_timeout(1)
            answers = json.loads(file.read_bytes())[HEADING] if file.exists() else {}
            return {key: answer["text"] for key, answer in answers.items() if answer["text"]}

        wanted = {key: text for key, text in [(TYPED, self.text), (CHOSEN, self.choice)] if text}
        until(lambda: texts() == wanted, texts, 30)


@pytest.mark.parametrize("seed", SEEDS)
def test_both_promises_hold_after_each_of_any_steps(server, page, seed):
    learner, draw = Learner(server, page, f"seed{seed}.ipynb"), random.Random(seed)
    steps = ["save", "autosave", "reload", "rename", "shut_kernel_down", "restart_server"]
    steps += ["run_all"] + ["answer"] * 5
    learner.begin()
    for step in [*draw.sample(steps, len(steps)), "autosave", "reload"]:
        print(step)
        getattr(learner, step)()
        learner.assert_shown()
    learner.assert_in_file()
    assert len(list(server.folder.glob(f"*seed{seed}.answers.json"))) == 1
    expect(page.locator(".jp-DirListing-item", has_text=learner.name)).to_be_visible()
    expect(page.locator(".jp-DirListing-item", has_text=".json")).to_have_count(0)
    learner.shut_kernel_down()


def test_old_answers_open_and_two_tabs_agree_even_across_a_rename(server, page):
    one = Learner(server, page, "old.ipynb")
    file = server.folder / "old.answers.json"
    old = {TYPED: {"text": "9 + 8", "checked": True}, CHOSEN: {"text": "that", "checked": True}}
    file.write_text(json.dumps({"xgbteach answers": old}))
    page.goto(f"{server.address}/api")
    key = f"xgbteach {fingerprint([str(file.resolve()), CHOSEN])}"
    waiting = json.dumps({"answer": {"text": "this", "checked": True}})
    page.evaluate("([key, value]) => localStorage.setItem(key, value)", [key, waiting])
    one.text, one.choice = "9 + 8", "this"
    one.begin()
    one.assert_shown()
    one.assert_in_file()
    one.shut_kernel_down()

    two = Learner(server, page.context.new_page(), one.name)
    two.text, two.choice = one.text, one.choice
    two.reload()
    two.assert_shown()
    two.shut_kernel_down()
    two.typed.get_by_role("button", name="Clear").click()
    one.text = ""
    one.assert_shown()
    one.assert_in_file()

    one.rename()  # of which the second tab hears nothing
    two.answer()
    expect(two.typed).to_contain_text("renamed")
    one.text = two.text
    page.evaluate("dispatchEvent(new Event('focus'))")
    one.assert_shown()
    one.assert_in_file()
    assert not file.exists()

    file = file.with_name("r old.answers.json")
    file.write_text('{"my": "own"}')
    one.count = 3
    one.answer()
    expect(one.typed).to_contain_text("r old.answers.json holds something else")
    assert file.read_text() == '{"my": "own"}'
    file.unlink()
    one.assert_in_file()
    expect(one.typed.locator(".xt-unsaved")).to_be_empty()


def test_any_jupyter_shows_a_still_for_a_lost_widget_and_follows_a_rename(page, tmp_path):
    plain = Server(tmp_path, [sys.executable, "-m", "jupyterlab", "--allow-root"])
    plain.folder.mkdir()
    write_settings(tmp_path / "config")
    plain.start()
    try:
        learner = Learner(plain, page, "Untitled.ipynb")
        learner.begin()
        learner.answer()
        learner.assert_in_file()
        learner.rename()
        learner.assert_in_file()
        until(lambda: not (plain.folder / "Untitled.answers.json").exists())
        learner.shut_kernel_down()
        learner.reload()
        expect(page.get_by_text("model not found").first).to_be_attached()
        assert "model not found" not in page.locator(".jp-Notebook").inner_text()
        expect(page.locator(".xt-still:visible", has_text="Run All")).to_have_count(len(CELLS))
    finally:
        plain.stop()


@pytest.fixture
def contents(tmp_path, monkeypatch):
    """Calls a method of the server's view of `tmp_path`."""
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / ".data"))
    manager = LessonContents(root_dir=str(tmp_path), delete_to_trash=False)
    with ThreadPoolExecutor(1) as thread:  # Playwright's event loop runs in this one
        yield lambda name, *args: thread.submit(asyncio.run, getattr(manager, name)(*args)).result()


def test_answers_follow_their_notebook_and_other_files_stay(contents, tmp_path):
    def names():
        return sorted(path.name for path in tmp_path.rglob("*.json"))

    for name, text in [("ours", json.dumps({HEADING: {}})), ("theirs", '{"my": "own"}')]:
        nbformat.write(new_notebook(), tmp_path / f"{name}.ipynb")
        (tmp_path / f"{name}.answers.json").write_text(text)
    listed = [file["name"] for file in contents("get", "")["content"]]
    assert sorted(listed) == ["ours.ipynb", "theirs.answers.json", "theirs.ipynb"]
    (tmp_path / "week 1").mkdir()
    contents("rename", "ours.ipynb", "week 1/é.ipynb")
    contents("rename", "theirs.ipynb", "other.ipynb")
    assert (tmp_path / "week 1/é.answers.json").exists() and len(names()) == 2
    contents("delete", "week 1/é.ipynb")
    contents("rename", "other.ipynb", "theirs.ipynb")
    contents("delete", "theirs.ipynb")
    assert names() == ["theirs.answers.json"]


def test_a_save_holds_the_widgets_on_show_and_a_figure_without_one_opens_as_its_still(contents):
    def reopened(shown, saved):
        """Which outputs are widgets, and which widgets are saved."""
        outputs = [{WIDGET_VIEW: {"model_id": shown * 32}}, {"text/html": '<p class="xt-still">'}]
        cell = new_code_cell(outputs=[new_output("display_data", data) for data in outputs])
        state = {name * 32: {"state": {"_anywidget_id": kind}} for name, kind in saved.items()}
        notebook = new_notebook(
            cells=[cell], metadata={"widgets": {WIDGET_STATE: {"state": state}}}
        )
        contents("save", {"type": "notebook", "content": notebook}, "one.ipynb")
        opened = contents("get", "one.ipynb")["content"]
        names = opened.metadata.widgets[WIDGET_STATE].state
        return [WIDGET_VIEW in o.data for o in opened.cells[0].outputs], [n[0] for n in names]

    assert reopened("a", {"a": "", "b": ""}) == ([True, False], ["a"])
    assert reopened("a", {}) == ([True, False], ["a"])  # saved again, with no kernel
    assert reopened("c", {}) == ([False], [])
    assert reopened("d", {"d": "xgbteach.show.live.View"}) == ([False], ["d"])


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="It needs a shell script, and SIGINT.")
def test_ctrl_c_stops_the_server_and_not_the_browser(tmp_path, monkeypatch):
    browser = tmp_path / "browser"
    browser.write_text(f"#!/bin/sh\necho $$ > '{tmp_path}/pid'\nexec sleep 90\n")
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", f"{browser} %s &")
    server = Server(tmp_path, [sys.executable, "-m", "xgbteach", "lab"], opens_browser=True)
    server.start()
    try:
        pid = until(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text())
        opened = psutil.Process(int(pid))
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
        assert opened.status() != psutil.STATUS_ZOMBIE
        opened.kill()
    finally:
        server.stop()


def test_only_a_notebook_names_an_exercise_by_its_answer(monkeypatch):
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    assert fingerprint(17) not in freeze(xt.exercise(xt.Question("How many?", 17)).scene)


def test_a_page_without_storage_says_so(page, tmp_path):
    page_of(tmp_path / "one.html", xt.exercise(xt.Question("And now?", 1)))
    page.set_content('<iframe sandbox="allow-scripts" width="900" height="600"></iframe>')
    html = (tmp_path / "one.html").read_text("utf-8")
    page.locator("iframe").evaluate("(frame, html) => { frame.srcdoc = html }", html)
    form = page.frame_locator("iframe").locator("form")
    form.locator("input").fill("1")
    form.locator("input").press("Enter")
    expect(form.locator(".xt-right")).to_be_visible()
    expect(form).to_contain_text("lost when you leave this page")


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
