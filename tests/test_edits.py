"""Edits in real JupyterLab: each is applied once and in order, however far behind the kernel is."""

import json
import time

import numpy as np
import pytest
from jupyter_lab import command, delay_kernel
from playwright.sync_api import expect
from test_jupyterlab import assert_shows, printed

import xgbteach as xt

BLANKS = 'xt.Example(xt.flats().changed(3, 0, float("nan")).table, "price", drop=["garden"])'
BUSY = """(code) => {
  jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute({ code });
}"""


@pytest.fixture
def page(tab):
    return tab


def open_lab(server, page, example, delay=0):
    code = f"import time, xgbteach as xt\nlab = xt.lab(example={example})\nlab"
    lab = server.run(page, f"edits {time.time_ns()}.ipynb", code)
    delay_kernel(page, delay)
    lab.locator(".xt-linked").wait_for()
    lab.evaluate("el => el.scrollIntoView()")
    return lab


def table_in_kernel(page, lab):
    expect(lab.locator(".xt-waiting")).to_have_count(0)
    for _ in range(2):  # a state that was shown before is sent after the frame, and in its turn
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 50)))")
        printed(page, "0")
    code = "[c.values.tolist() for c in lab.example.all_columns].__repr__()"
    return np.array(json.loads(printed(page, code).strip("'").replace("nan", "NaN")))


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


# Notes which point is nearest to a press, as the plot is painted at that moment.
GRAB = """(plot) => plot.addEventListener("pointerdown", ({ clientX, clientY }) => {
  const away = (dot) => {
    const { x, y, width, height } = dot.getBoundingClientRect();
    return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
  };
  const [first] = [...plot.querySelectorAll(".xt-dot")].sort((a, b) => away(a) - away(b));
  window.grabbed = away(first) <= 18 ? Number(first.parentElement.dataset.row) : null;
})"""


@pytest.mark.parametrize("example", ["xt.lab().example", "xt.flats()"])
def test_random_actions_through_a_delayed_and_busy_kernel(server, page, example):
    lab = open_lab(server, page, example, delay=120)
    history = [eval(example, {"xt": xt})]
    label, flips = history[0].label_place, history[0].label.is_zero_or_one
    plot = lab.locator("[data-axes]")
    plot.evaluate(GRAB)
    across = json.loads(plot.get_attribute("data-axes"))[0]
    furthest = float(f"{across['values'][1] // across['step'] * across['step']:.14g}")

    rng = np.random.default_rng(len(example))
    for _ in range(2):
        page.evaluate(BUSY, "time.sleep(1)")
        for action in rng.choice(["label", "drag", "Undo", "Reset"], 12, p=[0.5, 0.2, 0.25, 0.05]):
            now, row = history[-1], int(rng.integers(10))
            if action == "label" and flips:
                lab.get_by_label(f"Flip the label of row {row}").click()
                history.append(now.changed(row, label, 1 - now.y[row]))
            elif action == "label":
                value = int(rng.integers(1000)) + 0.5
                box = lab.get_by_label(f"The label of row {row}", exact=True)
                box.blur()
                box.click()
                page.keyboard.press("Control+a")
                page.keyboard.type(str(value).replace(".", rng.choice([".", ","])), delay=15)
                page.keyboard.press(
                    rng.choice(["Enter", "Tab", "Shift"])
                )  # the last leaves it open
                history.append(now.changed(row, label, value))
            elif action == "drag":
                x, y = centre(lab.locator(f'[data-drag][data-row="{row}"] .xt-dot'))
                drag(page, (x, y), (x + 250, y))
                if (row := page.evaluate("window.grabbed")) is not None:
                    history.append(now.changed(row, across["column"], furthest))
            else:
                lab.get_by_role("button", name=action).click(force=True)
                del history[1 if action == "Reset" else max(1, len(history) - 1) :]
        lab.locator(".xt-heading p").click()
        expected = history[-1]
        values = [column.values for column in expected.all_columns]
        assert table_in_kernel(page, lab).tolist() == np.array(values).tolist()
        assert_shows(lab, expected.train())
        shown = lab.locator(".xt-pinned :is(input, button)").evaluate_all(
            "all => all.map((el) => Number(el.value || el.textContent))"
        )
        assert shown == expected.y.tolist()
    command(page, "notebook:shutdown-kernel")


def test_typing_pressing_and_the_blank_lane(server, page):
    lab = open_lab(server, page, BLANKS)
    boxes, status = lab.locator("[data-type]"), lab.locator(".xt-status")

    boxes.nth(0).fill("600.5")
    page.keyboard.press("Tab")
    expect(lab.locator(".xt-note")).to_contain_text("→ 600.5")  # repainted, with a box in use
    page.keyboard.type("850")
    page.keyboard.press("Tab")
    page.keyboard.type("12,5\n")
    assert table_in_kernel(page, lab)[2, :3].tolist() == [600.5, 850, 12.5]

    boxes.nth(3).fill("1,250")
    page.keyboard.press("Enter")
    expect(status).to_contain_text("could be 1.25 or 1250")
    boxes.nth(3).fill("7")
    lab.get_by_role("button", name="Undo").click()
    assert table_in_kernel(page, lab)[2, :4].tolist() == [600.5, 850, 12.5, 160]
    expect(boxes.nth(3)).to_have_value("160.0")
    boxes.nth(3).fill("7")
    lab.get_by_role("button", name="Reset").click()
    expect(boxes.nth(3)).to_have_value("160")
    assert table_in_kernel(page, lab)[2, 3] == 160

    page.evaluate(BUSY, "time.sleep(0.5); lab.set(max_depth=1)")
    for row in (0, 1):  # neighbours, whose grips overlap
        x, y = centre(lab.locator(f'[data-drag][data-row="{row}"] .xt-dot'))
        drag(page, (x, y), (x, y - 60 - 60 * row))
    x, y = centre(lab.locator('[data-drag][data-row="6"] .xt-dot'))
    drag(page, (x, y), (centre(lab.locator('[data-drag][data-row="3"] .xt-dot'))[0], y))
    size, floor, _ = table_in_kernel(page, lab)
    assert 2 < floor[0] < floor[1] and np.flatnonzero(np.isnan(size)).tolist() == [3, 6]
    assert printed(page, "lab.state['max_depth']") == "1"
    command(page, "notebook:shutdown-kernel")
