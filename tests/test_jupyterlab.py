"""The lessons in real JupyterLab, started by `xgbteach lab`."""

import json
import re
import shutil

import pytest
from jupyter_lab import command, serve
from playwright.sync_api import expect

import xgbteach as xt
from xgbteach.course import lessons
from xgbteach.draw.text import num

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory, browser):
    with serve(tmp_path_factory.mktemp("jupyter")) as started:
        yield started


def run(server, page, name=None):
    server.open(page, name)
    server.run_all(page)
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    expect(page.locator(".xt-still:visible")).to_have_count(0)
    return page.locator(".xt-live")


def slider(figure, name):
    return figure.locator(".widget-hslider", has_text=name).locator(".noUi-handle")


def assert_shows(figure, booster):
    for feature, total in xt.importance(booster).total_gain.items():
        number = figure.locator(f'[data-pick="{feature}.total_gain"]')
        expect(number).to_have_text(re.compile(rf"^(★ )?{num(total)}$"))


def test_lesson_1(server, page):
    lab = run(server, page).first
    assert "01_five_importances" in page.url
    expect(page.locator(".jp-RenderedSVG img")).to_be_visible()
    assert lab.bounding_box()["height"] < page.locator(".jp-Notebook").bounding_box()["height"]
    for name, key, state in [
        ("max_depth", "ArrowLeft", (2, 0, 0)),
        ("data_seed", "ArrowRight", (2, 1, 0)),
        ("label_seed", "ArrowRight", (2, 1, 1)),
    ]:
        slider(lab, name).press(key)
        assert_shows(lab, xt.train_toy(*state))
    lab.get_by_role("button", name="Reset").click()
    assert_shows(lab, xt.train_toy())

    command(page, "notebook:shutdown-kernel")  # picking needs no kernel
    shown = lab.locator("[data-when]:visible")
    lab.locator('[data-pick="f1.gain"]').click()
    expect(shown).to_contain_text("(0.354 + 0.396) ÷ 2 = 0.375 ✓ get_score says 0.375")
    expect(lab.locator(".xt-node.xt-lit")).to_have_count(2)
    lab.locator('[data-pick="n4"]').tap()
    expect(shown).to_contain_text("XGBoost stored 0.396")
    assert lab.locator("tr.xt-lit th").all_inner_texts() == ["0", "1", "3"]
    lab.locator('[data-pick="n1"]').press("Enter")
    expect(shown).to_contain_text("Node 1 is a leaf")
    lab.locator('[data-pick="f0.cover"]').press("Space")
    expect(shown).to_contain_text("10 ÷ 1 = 10")

    page.get_by_label("Your answer").first.fill("37/64")
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".xt-ask output").first).to_have_text("✓ Right.")

    command(page, "docmanager:save")
    shutil.copy(server.folder / lessons.notebooks()[0].name, server.folder / "reopened.ipynb")
    server.open(page, "reopened.ipynb")
    expect(page.locator(".xt-still img")).to_be_visible()


def test_a_fast_drag_ends_on_its_last_value_and_moves_one_lab(server, page):
    name = server.write("two.ipynb", "import xgbteach as xt\nxt.lab()", "xt.lab()")
    first, second = run(server, page, name).all()
    slider(first, "data_seed").hover()
    page.mouse.down()
    page.mouse.move(1270, 300, steps=150)
    page.mouse.up()
    assert_shows(first, xt.train_toy(3, 199))
    first.locator('[data-pick="n0"]').click()
    assert_shows(second, xt.train_toy())
    expect(second.locator(".xt-lit")).to_have_count(0)


@pytest.mark.parametrize("lesson", lessons.notebooks()[1:-1], ids=lambda path: path.stem[:2])
def test_every_figure_and_exercise(server, page, lesson):
    figures = run(server, page, lesson.name)
    expect(page.locator(".xt-ask")).to_have_count(4)
    for figure in figures.filter(has=page.locator(".xt-bar")).all():
        view = figure.locator(".xt")
        for handle in figure.locator(".noUi-handle").all():
            now, low = (handle.get_attribute(f"aria-value{end}") for end in ("now", "min"))
            before = view.text_content()
            handle.press("End" if now == low else "Home")
            expect(view).not_to_have_text(before)
            expect(view.locator("progress")).to_have_count(0)
        for choice in figure.locator(".widget-toggle-button:last-child").all():
            before = view.text_content()
            choice.click()
            expect(view).not_to_have_text(before)
            expect(view.locator("progress")).to_have_count(0)
    for form in page.locator("form.xt-ask").all():
        answers = json.loads(form.locator("[data-answers]").get_attribute("data-answers"))
        right = next(answer["value"] for answer in answers if answer["right"])
        if form.locator("[type=radio]").count():
            form.locator(f'[value="{right:.0f}"]').check()
        else:
            form.get_by_label("Your answer").press_sequentially(f"{right:.3f}")
        form.get_by_role("button", name="Check").press("Enter")
        expect(form.locator("output")).to_have_text("✓ Right.")
    command(page, "notebook:shutdown-kernel")


def test_explore_goes_to_a_split(server, page):
    code = "import xgbteach as xt\nxt.explore(xt.train_toy(num_boost_round=9), *xt.toy_data())"
    figure = run(server, page, server.write("explore.ipynb", code))
    figure.locator('[data-pick="f0.gain"]').click()
    expect(figure.locator(".xt-sources")).to_contain_text("gain of f0 is the average")
    split = figure.get_by_role("button", name=re.compile("tree .*, node")).last
    tree, node = re.findall(r"\d+", split.inner_text())[:2]
    split.click()
    expect(figure.locator(".widget-readout")).to_have_text(tree)
    expect(figure.locator("[data-when]:visible")).to_contain_text(f"Node {node} splits on f0")


def test_walkthrough_takes_keys_only_while_it_has_focus(server, page):
    slide = run(server, page, "walkthrough.ipynb").locator(".xt-slide:visible")
    active = "jupyterapp.shell.currentWidget.content.activeCellIndex"
    slide.click()
    for key in ("ArrowRight", "PageDown", "ArrowDown", "PageUp"):
        page.keyboard.press(key)
    expect(slide).to_contain_text("2 of 12")
    assert page.evaluate(active) == 1
    page.locator(".jp-MarkdownCell").first.click()
    page.keyboard.press("ArrowDown")
    assert page.evaluate(active) == 1 and "Make your guess" in slide.inner_text()


def test_the_export_menu_offers_the_handout(server, page):
    def get(path):
        return page.request.get(f"{server.address}/{path}?token={server.token}", timeout=120_000)

    assert page.request.get(f"{server.address}/api/contents").status == 403  # without the token
    assert "handout" in get("api/nbconvert").json()
    assert 'class="xt-deck"' in get("nbconvert/handout/walkthrough.ipynb").text()


def test_lab_never_overwrites_a_lesson(tmp_path):
    first, *rest = lessons.notebooks()
    (tmp_path / first.name).write_text("my work")
    lessons.copy_missing(tmp_path)
    assert (tmp_path / first.name).read_text() == "my work"
    assert [(tmp_path / p.name).read_bytes() for p in rest] == [p.read_bytes() for p in rest]
