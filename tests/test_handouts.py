"""The course and an instructor's own lesson, exported and opened from disk with the network off."""

import re
from base64 import b64decode
from pathlib import Path
from unicodedata import normalize

import nbformat
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from jupyter_lab import command
from markupsafe import escape
from pages import PNG, Page, code, prose, render, save
from playwright.sync_api import expect
from pypdf import PdfReader

import xgbteach as xt
from xgbteach.cli import main
from xgbteach.draw.text import num
from xgbteach.server import lessons

pytestmark = pytest.mark.slow
NAMES = [path.stem for path in lessons.notebooks()]
PHONE, PAPER = {"width": 390, "height": 720}, {"width": 688, "height": 1000}
TEACHING = (Path(__file__).parents[1] / "docs/teaching.md").read_text("utf-8")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    main(["handout", "-o", str(folder)])
    return folder


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """The lesson that docs/teaching.md builds, with and without its solutions."""
    folder = tmp_path_factory.mktemp("own")
    (folder / "bikes.csv").write_text(re.search("```csv\n(.*?)```", TEACHING, re.S)[1])
    (folder / "a bike.png").write_bytes(b64decode(PNG))
    lab, question, *_ = re.findall("```python\n(.*?)```", TEACHING, re.S)
    path = save(
        folder / "my cläss.ipynb",
        prose("# Lesson 7: Bikes <é>\n![A bike](a%20bike.png)\n\n$$\\text{total\\_gain}$$"),
        code(lab),
        code(question),
        code("figure = xt.bowl()\nfigure.set(reg_lambda=0)\nfigure"),
        code("import ipywidgets\nipywidgets.VBox([xt.bowl()])"),
        code("ipywidgets.interact(lambda x=3: print('twice is', 2 * x));"),
        code("xt.walkthrough(example=bikes)"),
        code("def cover_of(p):\n    return (p * (1 - p)).sum()\n\nxt.check('cover_of', cover_of)"),
    )
    before = path.read_bytes()
    main(["handout", str(path), "-o", str(folder / "after")])
    main(["handout", str(path), "-o", str(folder / "before"), "--no-solutions"])
    assert path.read_bytes() == before
    return folder


def visit(page, folder, name):
    page.goto(next(folder.glob(f"{name}*.html")).as_uri())
    expect(page.locator("fieldset[disabled]")).to_have_count(0)


def assert_shows(figure, booster):
    for feature, scores in enumerate(xt.importance(booster).to_dict("records")):
        shown = figure.locator(".xt-scores tbody tr").nth(feature).locator("td").all_inner_texts()
        assert [text.replace("unused", "").strip("★ \n") for text in shown] == list(
            map(num, scores.values())
        )


def test_each_page_is_small_linked_and_holds_its_notebook(site):
    pages = [f"{name}.html" for name in NAMES]
    assert Page.at(site / "index.html").links(".lessons a") == pages
    assert {path.name for path in site.iterdir()} == {"index.html", *pages}
    assert max(path.stat().st_size for path in site.iterdir()) < 1_500_000
    for place, path in enumerate(lessons.notebooks()):
        page = Page.at(site / pages[place])
        assert page.links(".turn [rel=next]") == pages[place + 1 : place + 2]
        assert page.sources == [cell.source for cell in nbformat.read(path, 4).cells]
        assert not page.article.select(".missing")


def test_the_landing_pages_lab_shows_what_xgboost_gives(offline, site):
    visit(offline, site, "index")
    for state in [(1, 0, 0), (6, 2, 1), (4, 7, 5)]:
        depth, data_seed, label_seed = state
        offline.get_by_label("max_depth", exact=True).fill(str(depth - 1))
        offline.get_by_label("data_seed", exact=True).fill(str(data_seed))
        offline.get_by_label("label_seed", exact=True).fill(str(label_seed))
        assert_shows(offline, xt.train_toy(*state))


def test_a_guess_stays_folded_and_the_notebook_downloads(offline, site):
    visit(offline, site, "01")
    answer = offline.locator(".guessed").first
    expect(answer.locator(".output").first).to_be_hidden()
    answer.get_by_text("Show the answer").click()
    expect(answer.locator(".output").first).to_contain_text("total_gain")
    offline.locator(".contents a").nth(2).click()
    expect(offline.locator(".contents a").nth(2)).to_have_attribute("aria-current", "location")
    with offline.expect_download() as saved:
        offline.get_by_text("Download the notebook").click()
    assert saved.value.suggested_filename == f"{NAMES[0]}.ipynb"
    nbformat.validate(nbformat.read(saved.value.path(), 4))


# The sliders that change nothing, or that are off the screen while their last change is on it.
DEAD_OR_FAR = """() => [...document.querySelectorAll(".xt-bar [type=range]")].filter((slider) => {
  const opening = slider.value;
  const piecesAt = (stop) => {
    slider.value = stop;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    return [...slider.closest(".xt").querySelectorAll(".xt-parts :is(td, p, svg)")];
  };
  const low = piecesAt(slider.min).map((piece) => piece.outerHTML);
  const moved = piecesAt(slider.max).findLast(
    (piece, i) => piece.checkVisibility() && piece.outerHTML !== low[i]);
  moved?.scrollIntoView({ block: "end" });
  const { top, bottom } = slider.getBoundingClientRect();
  piecesAt(opening);
  return !moved || top < 0 || bottom > innerHeight;
}).map((slider) => slider.ariaLabel)"""
OFF_THE_EDGE = """() => [...document.querySelectorAll(".xt th")].filter((heading) =>
  heading.innerText.trim() === "total_gain" && heading.getBoundingClientRect().right > innerWidth
).map((heading) => heading.closest("figure").lastElementChild.previousSibling.textContent)"""
BROKEN_WORDS = """() => [...document.querySelectorAll("th, td")].flatMap((cell) => {
  const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
  const broken = [];
  while (texts.nextNode())
    for (const word of texts.currentNode.data.matchAll(/\\w+/g)) {
      const range = new Range();
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      if (range.getClientRects().length > 1) broken.push(word[0]);
    }
  return broken;
})"""
CLIPPED = "els => els.filter(el => el.scrollWidth > el.clientWidth + 4).map(el => el.className)"
OPEN_FOLDS = "folds => folds.forEach(fold => fold.open = true)"


@pytest.mark.parametrize("name", ["index", *NAMES])
def test_for_a_screen_reader_on_a_phone_and_on_paper(offline, site, name):
    visit(offline, site, name)
    offline.locator("details").evaluate_all(OPEN_FOLDS)
    checked = Axe().run(offline)
    assert checked.violations_count == 0, checked.generate_report()

    offline.set_viewport_size(PHONE)
    assert offline.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    faults = [offline.evaluate(check) for check in (DEAD_OR_FAR, OFF_THE_EDGE, BROKEN_WORDS)]
    assert faults == [[], [], []]

    offline.set_viewport_size(PAPER)
    offline.emulate_media(media="print")
    expect(offline.locator("[type=range]:visible, nav:visible")).to_have_count(0)
    assert offline.locator("html, pre, .scroll, .formula, .xt-scroll").evaluate_all(CLIPPED) == []


def test_the_dark_page_passes_axe_and_a_page_reads_without_scripts(browser, offline, site):
    offline.emulate_media(color_scheme="dark")
    visit(offline, site, "index")
    assert Axe().run(offline).violations_count == 0
    page = browser.new_page(java_script_enabled=False)
    page.goto((site / f"{NAMES[0]}.html").as_uri())
    assert_shows(page.locator("figure").first, xt.train_toy())
    page.close()


def test_paper_repeats_a_tables_headings_and_opens_the_folds(offline, tmp_path):
    rows = "\n".join(f"| row {number} |" for number in range(80))
    page = render(prose("Because.", tags=["reveal"]), prose(f"| Heading |\n|---|\n{rows}"))
    (tmp_path / "long.html").write_text(page.html, "utf-8")
    visit(offline, tmp_path, "long")
    offline.pdf(path=tmp_path / "long.pdf")
    sheets = [sheet.extract_text() for sheet in PdfReader(tmp_path / "long.pdf").pages]
    assert len(sheets) > 1 and all("Heading" in sheet for sheet in sheets)
    assert "Because" in sheets[0]
    expect(offline.get_by_text("Because")).to_be_hidden()


TERMS = " + ".join(rf"\frac{{G_{{{n}}}^2}}{{H_{{{n}}} + \lambda}}" for n in range(14))
FORMULAS = [
    r"\begin{equation} w = -\frac{G}{H + \lambda} + Z \end{equation}",
    r"\begin{align} G &= \sum g \\ H &= \sum h + Z \end{align}",
    r"\begin{gather} a = b \\ c = Z \end{gather}",
    r"\begin{multline} a + b \\ = Z \end{multline}",
    r"$$x = Z \tag{7}$$",
    r"<details><summary>Hint</summary>It is $\frac{G^2}{Z}$.</details>",
    "| a | b |\n|---|---|\n| 1 | $$x + y + Z$$ |",
    f"In a line, ${' + '.join('abcdefghijklmn')} + Z$.",
    f"$${TERMS} + Z$$",
    rf"<details><summary>Long</summary>\begin{{align}} S &= {TERMS} + Z \end{{align}}</details>",
]
WIDE = pd.DataFrame([range(10**5, 10**5 + 14)], columns=[f"measure_{n}" for n in range(14)])
# Whether it is on the page, once its own box has been scrolled as far as a reader needs to.
IN_SIGHT = """(elements, mayScroll) => elements.map((element) => {
  if (mayScroll) element.scrollIntoView({ inline: "nearest" });
  const { left, right, height } = element.getBoundingClientRect();
  const box = (element.closest(".formula, .scroll") ?? document.body).getBoundingClientRect();
  return height > 4 && left >= box.left - 1 && right <= Math.min(box.right, innerWidth) + 1;
})"""


def test_formulas_tables_and_pictures_are_whole_on_a_phone_and_on_paper(offline, tmp_path):
    picture = prose('<img src="attachment:a.png" width="800" height="800">')
    picture.attachments = {"a.png": {"image/png": PNG}}
    page = render(*map(prose, FORMULAS), code("wide", {"text/html": WIDE.to_html()}), picture)
    (tmp_path / "own.html").write_text(page.html, "utf-8")
    offline.set_viewport_size(PHONE)
    visit(offline, tmp_path, "own")
    offline.pdf(path=tmp_path / "own.pdf")
    printed = "".join(sheet.extract_text() for sheet in PdfReader(tmp_path / "own.pdf").pages)
    assert normalize("NFKC", printed).count("Z") == len(FORMULAS)
    assert "measure_13" in printed and "100013" in printed

    offline.locator("details").evaluate_all(OPEN_FOLDS)
    ends = offline.locator("mi:text-is('Z'), mtext:text-is('(7)'), .output td:last-child")
    assert ends.evaluate_all(IN_SIGHT, False)[:9] == [True] * 9
    assert ends.evaluate_all(IN_SIGHT, True) == [True] * 12
    assert offline.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    shape = offline.locator("article img").bounding_box()
    assert shape["width"] == shape["height"]
    offline.emulate_media(color_scheme="dark")
    expect(offline.locator("article img")).to_have_css("background-color", "rgb(255, 255, 255)")
    offline.set_viewport_size(PAPER)
    offline.emulate_media(media="print")
    assert ends.evaluate_all(IN_SIGHT, False) == [True] * 12


def test_jupyterlabs_menu_exports_a_handout(server, page):
    # A menu that opens before the server has listed its exporters stays empty.
    with page.expect_response(re.compile("/api/nbconvert"), timeout=90_000) as listed:
        server.open(page, server.write("mine.ipynb", "print(6 * 7)"))
    assert "handout" in listed.value.json()
    page.wait_for_timeout(2000)
    page.get_by_role("menuitem", name="File").click()
    page.locator(".lm-Menu-itemLabel", has_text="Export Notebook As").click()
    with page.expect_download(timeout=90_000) as saved:
        page.locator(".lm-Menu-itemLabel", has_text="Handout").click()
    assert Page.at(saved.value.path()).article.select_one("pre.output").text == "42\n"
    command(page, "notebook:shutdown-kernel")


def test_an_instructors_lesson(offline, own):
    visit(offline, own / "after", "my")
    bikes = xt.Example(own / "bikes.csv", "rentals")
    lab, moved, boxed = offline.locator("figure").all()[:3]
    assert_shows(lab, bikes.train())
    for figure, shown in [(moved, "0"), (boxed, "1")]:
        slider = figure.get_by_label("reg_lambda", exact=True)
        expect(slider).to_have_attribute("aria-valuetext", shown)
    expect(offline.locator("pre.output")).to_have_text("twice is 6")
    expect(offline.locator(".missing")).to_contain_text("Jupyter")
    expect(offline.locator(".needs")).to_contain_text("the notebook alone")
    assert offline.get_by_alt_text("A bike").evaluate("picture => picture.naturalWidth") == 1
    expect(offline.locator("math")).to_have_text("total_gain")


def test_an_exercise_works_in_a_sandboxed_frame(page, own):
    address = escape(next((own / "after").iterdir()).as_uri())
    frame = f'<iframe sandbox="allow-scripts" width="900" height="600" src="{address}"></iframe>'
    (own / "platform.html").write_text(frame)
    page.goto((own / "platform.html").as_uri())
    inside = page.frame_locator("iframe")
    expect(inside.locator("figure").first.locator(".xt-bar input").first).to_be_enabled()
    scores = xt.importance(xt.Example(own / "bikes.csv", "rentals").train()).loc["degrees"]
    for value, verdict in [(scores.cover, "average"), (scores.total_cover, "✓")]:
        inside.get_by_label("Your answer").fill(str(value))
        inside.get_by_role("button", name="Check").click()
        expect(inside.locator("output")).to_contain_text(verdict)


def test_the_same_lesson_without_solutions(offline, own):
    after, before = (Page.at(next((own / name).iterdir())) for name in ("after", "before"))
    for secret in ["That is the average", "Add up the cover", "(1 - p)"]:
        assert secret in after.download and secret in after.article.text + after.html
        assert secret not in before.article.text + before.html + before.download
    assert after.article.select(".xt-revealed")
    assert not before.article.select(".xt-secret, .xt-revealed, .xt-speaker, details:not(.xt-save)")
    assert "xt.Example" in before.sources[1]
    visit(offline, own / "before", "my")
    expect(offline.get_by_text("no Check button")).to_be_visible()
    offline.get_by_label("Your answer").press("Enter")
