"""Handouts, opened from disk with the network off."""

import json
import subprocess
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup
from helpers import METRICS, cli
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

import xgbteach as xt
from xgbteach.course import lessons
from xgbteach.draw.text import num
from xgbteach.models import experiments
from xgbteach.models.toy import CLASSIFIER

NAMES = [path.stem for path in lessons.notebooks()]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handouts")
    result = cli("handout", "-o", folder)
    assert result.returncode == 0 and result.stderr == ""
    assert result.stdout.count("Running") == len(NAMES)
    return folder


def visit(page, folder, name):
    page.goto(next(folder.glob(f"{name}*.html")).as_uri())
    expect(page.locator("fieldset[disabled]")).to_have_count(0)


def move(figure, **values):
    """Set each control to the stop that shows the value."""
    for name, value in values.items():
        control = figure.get_by_label(name, exact=True)
        if isinstance(value, str):
            control.select_option(value)
            continue
        control.press("Home")
        for _ in range(50):
            if control.get_attribute("aria-valuetext") == f"{value:g}":
                break
            control.press("ArrowRight")


def assert_shows(figure, booster):
    for feature, scores in xt.importance(booster).iterrows():
        for metric in METRICS:
            shown = figure.locator(f'[data-pick="{feature}.{metric}"]').inner_text()
            assert shown.strip("★ \n") == num(scores[metric])


def test_index_and_sizes(folder):
    links = BeautifulSoup((folder / "index.html").read_text("utf-8"), "html.parser").select("a")
    assert [link["href"] for link in links] == [f"{name}.html" for name in NAMES]
    assert len(list(folder.iterdir())) == len(NAMES) + 1
    assert max(path.stat().st_size for path in folder.iterdir()) < 1_500_000


@pytest.mark.parametrize("name", NAMES)
def test_every_control_and_exercise_works(offline, folder, name):
    visit(offline, folder, name)
    assert "$$" not in offline.inner_text("main") and not offline.locator("img:not([alt])").count()
    for figure in offline.locator("figure").all():
        for control in figure.locator(".xt-bar [name]").all():
            before, seen = control.input_value(), set()
            for key in ("Home", "End"):
                control.press(key)
                seen.add(figure.locator(".xt").inner_html())
            assert len(seen) == 2 and not any("undefined" in html for html in seen)
            (control.fill if control.get_attribute("type") else control.select_option)(before)
    for form in offline.locator("form").all():
        for answer in json.loads(form.locator("[data-answers]").get_attribute("data-answers")):
            if form.locator("[type=radio]").count():
                form.locator(f'[value="{answer["value"]:.0f}"]').check()
            else:
                form.get_by_label("Your answer").fill(f"{answer['value']:.3f}")
            form.get_by_role("button", name="Check").click()
            assert form.locator("output").inner_html() == answer["says"]
        form.get_by_text("Worked solution").click()
        expect(form.locator("details")).to_have_attribute("open", "")


def test_sampled_states_equal_a_fresh_run(offline, folder):
    visit(offline, folder, "01")
    figure = offline.locator("figure")
    assert "coarser grid" in figure.locator("figcaption").inner_text()
    for state in [(1, 0, 0), (6, 2, 1), (4, 7, 5)]:
        move(figure, **dict(zip(["max_depth", "data_seed", "label_seed"], state)))
        assert_shows(figure, xt.train_toy(*state))
    figure.get_by_role("button", name="Reset").click()
    figure.locator('[data-pick="f1.gain"]').tap()
    expect(figure.get_by_text("(0.354 + 0.396) ÷ 2 = 0.375")).to_be_visible()

    visit(offline, folder, "02")
    brakes = {"reg_lambda": 0.5, "gamma": 0.2, "min_child_weight": 2}
    move(figure.last, **brakes)
    assert_shows(figure.last, xt.train_toy(**brakes))

    visit(offline, folder, "03")
    move(figure, rounds=25, objective="reg:squarederror")
    params = CLASSIFIER | {"objective": "reg:squarederror", "num_boost_round": 25}
    assert_shows(figure, xt.train_toy(**params))

    visit(offline, folder, "04")
    move(figure.first, max_depth=2, rounds=20, data_seed=1)
    scores = experiments.run(experiments.weak_signal, 1, 20, max_depth=2)
    shown = figure.first.locator("tbody tr").first.locator("td").all_inner_texts()
    assert [text.strip("★ \n") for text in shown] == [num(v[0]) for v in scores.values()]


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ("0,578", "✓"),
        ("37/64", "✓"),
        (" .58 ", "✓"),
        ("1.156", "the total"),
        ("0.6", "Not yet"),
        ("x", "Type a number"),
        ("", "Type a number"),
    ],
)
def test_typed_answers(offline, folder, typed, says):
    visit(offline, folder, "01")
    offline.get_by_label("Your answer").first.fill(typed)
    offline.keyboard.press("Enter")
    expect(offline.locator("output").first).to_contain_text(says)


def test_walkthrough_fits_a_projector(offline, folder):
    visit(offline, folder, "walkthrough")
    slide = offline.locator(".xt-slide:visible")
    offline.keyboard.press("ArrowRight")
    expect(slide).to_contain_text("Make your guess")
    offline.get_by_role("button", name="Full screen").click()
    offline.wait_for_function("() => document.fullscreenElement")
    for _ in range(24):
        assert slide.evaluate(
            """slide => [...slide.querySelectorAll("p, table, .xt-node, .xt-plot")].every(el => {
              const box = el.getBoundingClientRect();
              return box.left >= 0 && box.right <= 1280 && box.top >= 0 && box.bottom <= 720;
            })"""
        )
        offline.keyboard.press("PageDown")
    expect(slide).to_contain_text("f0 leads on cover and total_cover")
    expect(slide.locator(".xt-speaker")).to_be_hidden()
    offline.keyboard.press("n")
    expect(slide.locator(".xt-speaker")).to_be_visible()


@pytest.mark.parametrize("name", NAMES)
def test_on_a_phone_in_print_and_without_scripts(browser, folder, name):
    page = browser.new_page(viewport={"width": 390, "height": 800}, java_script_enabled=False)
    page.goto((folder / f"{name}.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator(".xt-frozen table:visible").count() > 0
    page.set_viewport_size({"width": 700, "height": 1000})  # A4, inside its margins
    page.emulate_media(media="print")
    assert not page.locator(
        "[type=range]:visible, .xt-remote:visible, [data-answers]:visible"
    ).count()
    clipped = (
        """els => els.filter(el => el.scrollWidth > el.clientWidth + 4).map(el => el.className)"""
    )
    assert page.locator("html, pre, .output, .xt-scroll, .xt-canvas").evaluate_all(clipped) == []
    page.close()


@pytest.fixture
def own(tmp_path):
    cells = [
        new_markdown_cell("# Mine <é>\n$$x^2$$\n![logo](https://example.com/a.png)"),
        new_markdown_cell("<details><summary>Answer</summary>\n\nFolded away\n\n</details>"),
        new_markdown_cell("Tagged away", metadata={"tags": ["solution"]}),
        new_code_cell("import xgbteach as xt\nprint('<b>as typed</b>')\nxt.walkthrough(2, 1)"),
        new_code_cell("xt.exercise('total_cover')"),
        new_code_cell("xt.check('cover_of', lambda p: None)"),
    ]
    kernel = {"kernelspec": {"name": "not-on-this-machine", "display_name": "Other"}}
    nbformat.write(new_notebook(cells=cells, metadata=kernel), path := tmp_path / "my cläss.ipynb")
    return path


def test_an_instructors_notebook_by_command_and_by_nbconvert(offline, own):
    source = own.read_bytes()
    assert cli("handout", own, "-o", own.parent / "out").returncode == 0
    subprocess.run([sys.executable, "-m", "nbconvert", "--to", "handout", own], check=True)
    html = (own.parent / "out/my cläss.html").read_text("utf-8")
    assert html == own.with_suffix(".html").read_text("utf-8") and own.read_bytes() == source
    offline.goto(own.with_suffix(".html").as_uri())
    expect(offline.locator("math")).to_be_visible()
    expect(offline.locator("pre.output")).to_have_text("<b>as typed</b>")
    expect(offline.get_by_text("Folded away")).to_be_hidden()


def test_no_solutions_and_no_code(offline, own):
    assert cli("handout", own, "--no-solutions", "--no-code", "-o", own.parent).returncode == 0
    offline.goto(own.with_suffix(".html").as_uri())
    html = offline.inner_html("main")
    secrets = [
        "Folded away",
        "Tagged away",
        "Note:",
        "data-answers",
        "9 + 8",
        "(1 - p)",
        "xgbteach",
    ]
    assert [secret for secret in secrets if secret in html] == [] and "total_cover" in html
    offline.get_by_label("Your answer").press("Enter")


@pytest.mark.parametrize(
    ("code", "says"), [("1 / 0", "ZeroDivisionError"), ("import os; os._exit(1)", "died")]
)
def test_a_failing_cell_is_named_and_nothing_is_written(tmp_path, code, says):
    path = tmp_path / "bad.ipynb"
    nbformat.write(new_notebook(cells=[new_markdown_cell("# Hi"), new_code_cell(code)]), path)
    (tmp_path / "bad.html").write_text("the earlier handout")
    result = cli("handout", path, "-o", tmp_path)
    assert result.returncode == 1 and "bad.ipynb, cell 2" in result.stderr and says in result.stderr
    assert (tmp_path / "bad.html").read_text() == "the earlier handout"
    assert len(list(tmp_path.iterdir())) == 2
