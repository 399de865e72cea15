"""`xgbteach handout` on an instructor's own folder, and the guard on what it replaces."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from pages import Page, code, prose, save

from xgbteach.cli import main
from xgbteach.export import files, site
from xgbteach.export import handout as exporting
from xgbteach.export.run import Widgets
from xgbteach.server import lessons


@pytest.fixture
def ran(monkeypatch):
    """The notebooks that would have run. No kernel starts, and the lab is not drawn."""
    paths = []
    monkeypatch.setattr(exporting, "run", lambda path, *_: paths.append(path) or Widgets())
    monkeypatch.setattr(site, "freeze", lambda _: "A lab")
    return paths


@pytest.fixture
def course(tmp_path):
    folder = tmp_path / "my cläss"
    save(folder / "week1.ipynb", prose("# Trees\nThey grow."))
    save(folder / "week2.ipynb", prose("# Gain\n[on](./week10.ipynb#End) [no](other.ipynb)"))
    save(folder / "week10.ipynb", prose("# Cover"))
    save(folder / ".ipynb_checkpoints/week1-checkpoint.ipynb", prose("# Old"))
    return folder


def handout(*arguments):
    main(["handout", *map(str, arguments)])


def refusal(*arguments):
    with pytest.raises(SystemExit) as stopped:
        handout(*arguments)
    return stopped.value.code


def test_a_folder_is_a_course_and_one_lesson_again_keeps_its_links(ran, course, tmp_path, capsys):
    out = tmp_path / "site"
    handout(course, "-o", out)
    said = capsys.readouterr()
    assert len(ran) == 3 and all(str(path) in said.out for path in ran) and said.err == ""
    order = ["week1.html", "week2.html", "week10.html"]
    assert Page.at(out / "index.html").links(".lessons a") == order
    assert {path.name for path in out.iterdir()} == {"index.html", *order}
    before = Page.at(out / "week2.html")
    assert before.links(".top a") == ["index.html", "week1.html", "week10.html"]
    assert before.links("article a") == ["week10.html#End"]

    handout(course / "week2.ipynb", "-o", out)
    assert Page.at(out / "week2.html").html == before.html


def test_an_index_notebook_is_the_landing_page(ran, course, tmp_path):
    save(course / "index.ipynb", prose("# My course"))
    handout(course, "-o", tmp_path)
    page = Page.at(tmp_path / "index.html")
    assert page.soup.title.text == "My course" and len(page.links(".lessons a")) == 3


def test_a_users_own_page_stops_the_command_before_any_work(ran, course, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert "index.html" in refusal(course, "-o", tmp_path) and ran == []
    assert (tmp_path / "index.html").read_text() == "mine"
    handout(course, "-o", tmp_path, "--force")
    assert Page.at(tmp_path / "index.html").links(".lessons a")


def test_the_packaged_lesson_does_not_replace_an_edited_ones_page(ran, tmp_path):
    edited = save(tmp_path / "class" / lessons.notebooks()[0].name, prose("# Mine"))
    handout(edited, "-o", tmp_path)
    handout(save(edited, prose("# Mine, again")), "-o", tmp_path)
    assert f"{edited.stem}.html" in refusal("-o", tmp_path) and ran == [edited, edited]


def test_a_page_or_its_csv_is_the_users_once_edited(tmp_path):
    page, table = tmp_path / "answers.html", tmp_path / "answers.csv"
    files.write(page, "<p>key\n</p>", "set 0", beside={table: "a,b\n"})
    page.write_bytes(page.read_bytes().replace(b"\n", b"\r\n"))  # as Git may
    files.guard(page, "set 0", force=False, beside=[table])
    for path in (table, page):
        path.write_bytes(b"marked " + path.read_bytes())
        with pytest.raises(ValueError, match=path.name):
            files.guard(page, "set 0", force=False, beside=[table])


def test_a_failed_write_keeps_the_old_page_and_leaves_no_draft(tmp_path, monkeypatch):
    page = tmp_path / "page.html"
    page.write_text("old")
    drafts = []

    def fail(draft, _):
        drafts.append(draft)
        raise PermissionError

    monkeypatch.setattr(type(page), "replace", fail)
    with pytest.raises(PermissionError):
        files.write(page, "new", "source")
    assert [draft.parent for draft in drafts] == [tmp_path]
    assert list(tmp_path.iterdir()) == [page] and page.read_text() == "old"


def test_a_folder_that_cannot_be_written_stops_each_command_before_any_work(ran, course, tmp_path):
    (tmp_path / "file").touch()
    out = tmp_path / "file" / "site"
    assert refusal(course, "-o", out).count("Nothing can be written") == 1 and ran == []
    for command in (["worksheet", "-o", out], ["report", tmp_path / "file", "-o", out / "a.html"]):
        with pytest.raises(SystemExit, match="Nothing can be written"):
            main(list(map(str, command)))


def test_no_page_with_solutions_stays_unnamed_beside_those_without(ran, course, tmp_path):
    out = tmp_path / "site"
    handout(course, "-o", out)
    main(["worksheet", "--count", "1", "-o", str(out)])
    (course / "week1.ipynb").rename(course / "week01.ipynb")
    ran.clear()
    said = refusal(course, "-o", out, "--no-solutions", "--force").splitlines()
    assert len(said) == 2 and "answers.html" in said[0] and "week1.html" in said[1] and ran == []

    (out / "answers.html").unlink()
    (out / "week1.html").unlink()
    save(course / "week2.ipynb", code("### BEGIN SOLUTION"))
    fault, left = refusal(course, "-o", out, "--no-solutions").splitlines()
    assert "week2.ipynb, cell 1" in fault and "week2.html" in left
    assert Page.at(out / "index.html").links(".lessons a") == ["week01.html", "week10.html"]

    (out / "week2.html").unlink()
    (course / "week2.ipynb").unlink()
    (course / "week10.ipynb").rename(course / "week11.ipynb")
    handout(course, "-o", out, "--no-solutions")  # the old page of week10 has none


def test_a_page_that_only_its_mark_shows_to_be_without_solutions_may_stay(ran, course, tmp_path):
    source = f"{(course / 'week1.ipynb').resolve()} without solutions"
    files.write(tmp_path / "week1.html", '<main class="lesson"></main>', source)
    handout(course / "week2.ipynb", "-o", tmp_path, "--no-solutions")
    assert Page.at(tmp_path / "week2.html").links(".turn a") == ["week1.html"]


def test_bad_input_is_refused_in_a_line(ran, course, tmp_path):
    kernel = {"name": "ir", "display_name": "R", "language": "R"}
    assert " R," in refusal(save(tmp_path / "r.ipynb", kernelspec=kernel), "-o", tmp_path)
    for text in ["a,b", "[]", "{}", '{"nbformat": 4}', '{"nbformat": 9}']:
        (tmp_path / "bad.ipynb").write_text(text)
        assert "not a Jupyter notebook" in refusal(tmp_path / "bad.ipynb", "-o", tmp_path)
    assert "metadata" in refusal(save(tmp_path / "odd.ipynb", xgbteach=25), "-o", tmp_path)
    assert "same page" in refusal(course, save(tmp_path / "Week1.ipynb"), "-o", tmp_path)
    assert "gone" in refusal(tmp_path / "gone", "-o", tmp_path) and ran == []


def test_warnings_and_removals_are_one_line_each(ran, tmp_path, capsys):
    path = save(tmp_path / "a.ipynb", prose("![](gone.png)"), prose("7", tags=["solution"]))
    handout(path, "-o", tmp_path, "--no-solutions")
    said = capsys.readouterr()
    [warning] = said.err.splitlines()
    assert "a.ipynb, cell 1" in warning and "a.ipynb, cell 2" in said.out
    cleaned = (tmp_path / "a.html").read_bytes()
    assert "a.html has no solutions" in refusal(path, "-o", tmp_path)
    assert (tmp_path / "a.html").read_bytes() == cleaned
    handout(path, "-o", tmp_path, "--force")
    assert (tmp_path / "a.html").read_bytes() != cleaned


@pytest.mark.slow
def test_a_failing_notebook_is_named_and_stops_no_other(tmp_path):
    save(tmp_path / "dies.ipynb", prose("# Hi"), code("import os; os._exit(1)"))
    save(tmp_path / "fails.ipynb", prose("# Hi"), code("1 / 0"))
    save(tmp_path / "waits.ipynb", code("import time; time.sleep(120)"))
    save(tmp_path / "works.ipynb", code("print(6 * 7)"))
    paths = sorted(tmp_path.iterdir())
    dies, fails, waits = refusal(*paths, "-o", tmp_path, "--timeout", 3).splitlines()
    assert "dies.ipynb, cell 2" in dies and "died" in dies
    assert "fails.ipynb, cell 2" in fails and "ZeroDivisionError" in fails
    assert "waits.ipynb, cell 1" in waits and "3 s" in waits
    assert [path.name for path in tmp_path.glob("*.html")] == ["works.html"]
    assert Page.at(tmp_path / "works.html").links(".top a") == []


@pytest.mark.slow
def test_nbconvert_runs_the_notebook_once_with_its_own_options(tmp_path):
    path = save(
        tmp_path / "mine.ipynb",
        code("open('runs.txt', 'a').write('x'); word = 'shown'", tags=["setup"]),
        code("1 / 0"),
        code("print(word)"),
        kernelspec={"name": "not-on-this-machine", "display_name": "Other"},
    )
    options = ["--execute", "--allow-errors", "--no-input"]
    options += ["--TagRemovePreprocessor.remove_cell_tags=setup"]
    command = [sys.executable, "-m", "nbconvert", "--to", "handout", path, *options]
    subprocess.run(command, check=True, timeout=120)
    article = Page.at(tmp_path / "mine.html").article
    error, printed = article.select(".output")
    assert "ZeroDivisionError" in error.text and printed.text == "shown\n"
    assert not article.select(".highlight") and (tmp_path / "runs.txt").read_text() == "x"


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process.")
def test_ctrl_c_stops_in_one_line_and_leaves_no_kernel(tmp_path):
    path = save(tmp_path / "slow.ipynb", code("open('begun', 'w')\nimport time; time.sleep(600)"))
    command = [sys.executable, "-m", "xgbteach", "handout", path, "-o", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not (tmp_path / "begun").exists():
            assert process.poll() is None
            time.sleep(0.1)
        [kernel] = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGINT)
        _, said = process.communicate(timeout=60)
    assert process.returncode == 130 and len(said.splitlines()) == 1
    assert not kernel.is_running() and not list(tmp_path.glob("*.html"))
