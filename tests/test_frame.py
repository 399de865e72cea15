"""The frame of the linked figures, in a browser: it fits, holds still, and cuts no number."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from figure_page import page_of
from helpers import soup
from PIL import Image
from playwright.sync_api import expect
from test_example import random_edits

import xgbteach as xt
from xgbteach.figures.scene import render
from xgbteach.show.assets import styles
from xgbteach.show.frame import frame

NAMES = ["x", "age_years", "Distance to the nearest school (m)", "المساحة", "年龄", "Day of week"]
WORDS = [["no", "yes"], ["Harbour", "Old Town", "West End"], ["Evening course", "Day course"]]
OUTPUT = 848, 599  # of JupyterLab in a window of 1280 × 720, with its file browser open


def ordinary_table(seed, most_rows=14, most_features=4):
    rng = np.random.default_rng(seed)
    rows, features = (
        int(rng.integers(most_rows - 8, most_rows + 1)),
        rng.integers(most_features) + 1,
    )
    kinds = [
        lambda: (rng.normal(size=rows) * 10.0 ** rng.integers(0, 5)).round(rng.integers(0, 3)),
        lambda: np.where(rng.random(rows) < 0.2, np.nan, rng.integers(0, 90, rows)),
        lambda: rng.choice(WORDS[rng.integers(3)], rows),
    ]
    names = [f"{rng.choice(NAMES)}{i}" for i in range(features)]
    table = pd.DataFrame({name: kinds[rng.integers(3)]() for name in names})
    if seed % 3:
        return xt.Example(table.assign(price=rng.integers(1, 10 ** (seed % 6 + 1), rows)), "price")
    labels = rng.permutation(np.resize(["no", "yes"], rows))
    return xt.Example(table.assign(passed=labels), "passed", objective="binary:logistic")


def states_of(figure, seed):
    rng, scene = np.random.default_rng(seed), figure.scene
    for _ in range(3):
        moves = {c.name: c.values[rng.integers(len(c.values))] for c in scene.controls if c.values}
        if "edits" in scene.opening:
            moves["edits"] = random_edits(figure.example, rng)
        yield render(scene.parts[0], scene.opening | moves)


def show(page, figure, width=OUTPUT[0]):
    view = frame(figure.scene, figure.scene.controls, figure.state, [figure.html])
    page.set_content(f'<!doctype html><style>{styles()}</style><div style="width:{width}px">{view}')


# For each state: where the panels are, and what is cut or has to be scrolled to.
MEASURE = """(states) => states.map((markup) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const box = (el) => el.getBoundingClientRect();
  all(".xt-parts > div")[0].innerHTML = markup;
  const cut = all(".xt-five :is(th, button), .xt-pinned :is(th, td, input), .xt-heading, .xt-five")
    .filter((el) => el.scrollWidth > el.clientWidth + 1);
  for (const sheet of all(".xt-pinned")) {
    const cells = [...sheet.querySelector("tbody tr").children];
    const pinned = cells.splice(-sheet.dataset.pinned);
    const [first, ...features] = cells;
    cut.push(...pinned.filter((el) => box(el).right > box(sheet).right + 1));
    for (const scrolled of [0, 9999]) {
      sheet.scrollLeft = scrolled;
      const edges = [box(first).right, box(pinned[0]).left];
      cut.push(...features.filter((el) => edges.some((x) => box(el).left < x - 2 && box(el).right > x + 2)));
    }
    cut.push(...all(".xt-pinned td").filter((el) => /^[−\\d.,]+$/.test(el.textContent) && box(el).height > 0)
      .filter((el) => { const r = new Range(); r.selectNodeContents(el); return r.getClientRects().length > 1; }));
  }
  for (const node of all(".xt-node"))
    cut.push(...[...node.querySelectorAll("text")].filter((el) => box(el).width > box(node.firstChild).width));
  return {
    panels: all(".xt, .xt-five, .xt-side, .xt-canvas, .xt-working").map((el) => box(el).toJSON()),
    cut: cut.map((el) => el.textContent || el.value),
    scrolls: all(".xt-five, .xt-pinned, .xt-working")
      .filter((el) => el.scrollHeight > el.clientHeight + 1).map((el) => el.className),
  };
})"""  # noqa: E501


def test_no_cell_is_cut_no_panel_moves_and_all_fits_the_window(page):
    faults = []
    for seed in range(30):
        is_large = seed % 5 == 4
        example = ordinary_table(seed, *((40, 8) if is_large else (14, 4)))
        figure = [xt.lab, xt.lab, xt.regularise, xt.lab, xt.lab, xt.lab, xt.boosting][seed % 7]
        figure = figure(example=example)
        show(page, figure)
        first, *others = page.evaluate(MEASURE, [figure.html, *states_of(figure, seed)])
        assert first["panels"][0]["height"] <= OUTPUT[1]
        for state in (first, *others):
            assert state["panels"] == first["panels"], seed
            if state["cut"] or (state["scrolls"] and not is_large):
                faults.append((seed, state["cut"], state["scrolls"]))
    assert not faults, "\n".join(map(str, faults))


def test_in_a_notebook_of_any_width_each_panel_is_whole_inside_the_figure(page):
    for width in (340, 568, 699, 700, 740, 1000):  # the window stays wide
        for figure in (xt.lab(), xt.regularise(example=xt.flats()), xt.boosting()):
            show(page, figure, width)
            (state,) = page.evaluate(MEASURE, [figure.html])
            whole, *panels = state["panels"]
            assert "xt-five" not in " ".join(state["scrolls"]), width
            assert all(p["height"] > 60 and p["bottom"] <= whole["bottom"] for p in panels), width


def test_the_metrics_are_the_largest_numbers_and_come_first(page):
    show(page, xt.lab(example=xt.flats()))
    sizes = page.locator(".xt-five b, .xt-pinned td, .xt-tree text").evaluate_all(
        "all => all.map((el) => el.getBoundingClientRect().height * !el.matches('td'))"
    )
    assert min(sizes[:15]) > max(sizes[15:])


def test_on_a_phone_a_flip_and_its_effect_are_on_screen_together(offline, tmp_path):
    offline.set_viewport_size({"width": 390, "height": 700})
    offline.goto(page_of(tmp_path / "lab.html", xt.lab(example=xt.lab().example)))
    expect(offline.locator("fieldset[disabled]")).to_have_count(0)
    offline.locator(".xt").evaluate("el => el.scrollIntoView()")
    flip = offline.get_by_label("Flip the label of row 9")
    flip.tap()
    for shown in (flip, offline.locator(".xt-five"), offline.locator(".xt-note")):
        expect(shown).to_be_in_viewport(ratio=0.99)
    assert offline.evaluate("document.documentElement.scrollWidth") <= 390
    offline.get_by_role("button", name="Undo").tap()
    expect(offline.locator(".xt-changed")).to_have_count(0)


def test_a_picked_nodes_rows_come_into_view_and_the_plot_is_a_tab_away(offline, tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(40, 8)).round(3)).add_prefix("column_")
    example = xt.Example(table.assign(y=9 * (np.arange(40) % 13 == 0) + table.column_0), "y")
    offline.goto(page_of(tmp_path / "lab.html", xt.lab(example=example)))
    expect(offline.locator("fieldset[disabled]")).to_have_count(0)
    offline.locator(".xt").evaluate("el => el.scrollIntoView()")
    offline.locator(".xt-node").last.click()
    rows = offline.locator("tr.xt-lit")
    assert 0 < rows.count() < 10
    for row in rows.all():
        for pinned in (row.locator("th"), row.locator("td").last):
            expect(pinned).to_be_in_viewport(ratio=0.99)
    expect(offline.locator(".xt-plot")).to_be_hidden()
    offline.get_by_label("plot", exact=True).select_option(index=1)
    expect(offline.locator(".xt-plot")).to_be_visible()


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_a_change_is_marked_unless_motion_is_unwanted(offline, tmp_path, motion, moves):
    offline.emulate_media(reduced_motion=motion)
    offline.goto(page_of(tmp_path / "lab.html", xt.regularise()))
    expect(offline.locator("fieldset[disabled]")).to_have_count(0)
    running = offline.get_by_label("reg_lambda").evaluate(
        """(slider) => {
          slider.getBoundingClientRect();
          slider.value = 0;
          slider.dispatchEvent(new Event("input", { bubbles: true }));
          return document.getAnimations().map((one) => one.effect.target.localName);
        }"""
    )
    assert set(running) == ({"button", "i"} if moves else set())


def test_expand_fills_the_window_and_escape_gives_it_back(offline, tmp_path):
    offline.set_viewport_size({"width": 1920, "height": 1080})
    offline.goto(page_of(tmp_path / "lab.html", xt.lab(example=xt.flats())))
    figure, cell = offline.locator(".xt"), offline.locator(".xt-pinned td").first
    usual, usual_cell = figure.bounding_box(), cell.bounding_box()
    offline.get_by_role("button", name="Expand").click()
    assert figure.bounding_box() == pytest.approx(
        {"x": 0, "y": 0, "width": 1920, "height": 1080}, abs=1
    )
    assert cell.bounding_box()["height"] > 1.6 * usual_cell["height"]
    offline.keyboard.press("Escape")
    assert figure.bounding_box() == usual


def saved(page, words):
    page.locator("summary", has_text="Save").click()
    with page.expect_download() as download:
        page.get_by_role("button", name=words).click()
    return download.value.path()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_save_gives_the_present_state(page, tmp_path, scheme):
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    page.goto(page_of(tmp_path / "lab.html", xt.lab(example=xt.lab().example)))
    expect(page.locator("fieldset[disabled]")).to_have_count(0)
    page.get_by_label("Flip the label of row 1").click()
    page.locator('[data-pick="n0"]').click()

    picture = Image.open(saved(page, "PNG")).convert("L").reduce(2)
    page.locator(".xt").screenshot(path=tmp_path / "screen.png")
    screen = Image.open(tmp_path / "screen.png").convert("L")
    inside = picture.crop((6, 6, 6 + screen.width, 6 + screen.height))
    ours, theirs = (np.array(image.reduce(8), float) for image in (inside, screen))
    assert abs(ours - theirs).mean() < 0.15 * theirs.std()

    for kind, words in [("tree", "gain 0.72"), ("plot", "○ 0")]:
        text = saved(page, f"SVG of the {kind}").read_text("utf-8")
        assert words in "".join(ElementTree.fromstring(text).itertext())
        assert not re.search(r"var\(|color\(|class=|foreignObject", text)


def test_every_figure_offers_save():
    for make in (xt.bowl, xt.walkthrough, xt.weak_signal, lambda: xt.explore(xt.train_toy())):
        assert "<summary>Save</summary>" in make().view.frame


def test_the_start_and_each_g_agree():
    for seed in range(12):
        page = soup(xt.lab(example=(example := ordinary_table(seed))))
        start = float(page.select_one(".xt-heading b").text.replace(",", ""))
        for row, label in zip(page.select(".xt-pinned tbody tr"), example.y):
            g = row.select("td")[-2].text.replace("−", "-").replace(",", "")
            assert start - label == pytest.approx(float(g), abs=10.0 ** -len(g.partition(".")[2]))


def test_a_right_to_left_name_does_not_turn_an_edit_round(page):
    table = pd.DataFrame({"المساحة": [1, 2, 3, 4], "السعر": [950, 900, 20, 10]})
    lab = xt.lab(example=xt.Example(table, "السعر"))
    lab.set(edits=[[0, [[1, 300]]]])
    show(page, lab)
    old, new = page.locator(".xt-note").evaluate(
        """({ firstChild: words }) => ["950", "300"].map((number) => {
          const range = new Range();
          range.setStart(words, words.data.indexOf(number));
          range.setEnd(words, range.startOffset + 3);
          return range.getBoundingClientRect().left;
        })"""
    )
    assert old < new


def test_a_column_that_only_names_the_rows_is_named():
    table = pd.DataFrame({"Day": ["D1", "D2", "D3", "D4"], "wind": [0, 0, 1, 1], "y": [1, 1, 0, 0]})
    for make in (xt.lab, xt.regularise, xt.boosting):
        said = soup(make(example=xt.Example(table, "y"))).text
        assert "Day only names the rows" in said and "drop=['Day']" in said
    assert "only names" not in xt.lab(example=xt.Example(table, "y", drop=["Day"])).html


def test_boosting_begins_with_the_labs_tree():
    for example in (xt.flats(), ordinary_table(0), xt.lab().example):
        lab, boosting = (soup(make(example=example)) for make in (xt.lab, xt.boosting))
        assert lab.select("[data-when^=n]")[-1].text == boosting.select("[data-when^=n]")[-1].text


def test_long_words_on_an_axis_read_differently():
    words = ["Evening course in accounts, finished", "Evening course in accounts, not finished"]
    table = pd.DataFrame({"study": words * 2, "y": [1, 2, 1, 2]})
    ticks = soup(xt.lab(example=xt.Example(table, "y"))).select(".xt-plot .xt-small")
    assert len({tick.text for tick in ticks if "finished" in tick.text}) == 2
