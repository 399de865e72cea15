"""From a key press on a control to the painted picture, in real JupyterLab."""

import shutil
import time
from functools import partial
from statistics import median

import numpy as np
from jupyter_lab import SETTINGS, WINDOW, chromium, command, delay_kernel, serve
from timing import large, report

SETUP = """
import matplotlib.pyplot as plt, numpy as np, xgboost as xgb, xgbteach as xt
from ipywidgets import IntSlider, interact
sliders = lambda: dict(max_depth=IntSlider(3, 1, 6), data_seed=IntSlider(0, 0, 199))
METRICS = ["weight", "gain", "cover", "total_gain", "total_cover"]
def train(max_depth, data_seed):
    params = {"max_depth": max_depth, "base_score": 0.5, "tree_method": "exact"}
    return xgb.train(params, xgb.DMatrix(*xt.toy_data(data_seed)), 1)
"""
PLOTS = """
@interact(**sliders())
def plots(max_depth, data_seed):
    booster = train(max_depth, data_seed)
    axes = plt.subplots(2, 3, figsize=(10, 5))[1].ravel()
    xgb.plot_tree(booster, ax=axes[0], with_stats=True)
    for ax, metric in zip(axes[1:], METRICS):
        xgb.plot_importance(booster, ax=ax, importance_type=metric)
    plt.show()
    print("done", data_seed)
"""
GRAPHVIZ = """
@interact(**sliders())
def drawing(max_depth, data_seed):
    booster = train(max_depth, data_seed)
    display(xgb.to_graphviz(booster, with_stats=True))
    for metric in METRICS:
        print(metric, booster.get_score(importance_type=metric))
    print("done", data_seed)
"""
# A table that no figure was tuned to, at the limits of an Example.
WIDE = """
import pandas as pd
rng = np.random.default_rng(5)
table = pd.DataFrame(rng.lognormal(3, 1, (40, 6)).round(1)).add_prefix("x")
table = table.mask(table > 90).assign(kind=rng.choice(list("abcd"), 40), new=rng.random(40) < 0.5)
wide = xt.Example(table.assign(y=(table.x0.fillna(0) + 30 * table.new).round()), "y")
"""
# Until the first frame that holds all the new content.
WATCH = """(control) => {
  const output = control.closest(".jp-OutputArea-output");
  const view = output.querySelector(".xt-parts") ?? output.querySelector(".widget-output");
  const ours = view.matches(".xt-parts");
  const content = () => (ours ? view.textContent : view.textContent.match(/done \\d+/)?.[0]);
  const before = content();
  let start;
  for (const event of ["keydown", "click"])
    addEventListener(event, () => (start ??= performance.now()), { capture: true, once: true });
  window.painted = new Promise((done, fail) => {
    const watcher = new MutationObserver(async () => {
      if ([before, undefined].includes(content())) return;
      if (view.closest(".xt-waiting")) return;
      watcher.disconnect();
      await Promise.all([...view.querySelectorAll("img")].map((image) => image.decode()));
      requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000)));
    });
    watcher.observe(view, { childList: true, subtree: true, characterData: true });
    setTimeout(() => fail(new Error("The figure did not change")), 20000);
  });
}"""
# Chromium moves the mouse itself. Moves sent by Playwright would take a fifth of two cores.
DRAG = """(figure, actions) => new Promise((done) => {
  const start = performance.now();
  let [frames, last, over] = [0, figure.querySelector(".xt-note").textContent, false];
  chrome.gpuBenchmarking.pointerActionSequence([{ source: "mouse", actions }], () => (over = true));
  requestAnimationFrame(function count() {
    if (over) return done((1000 * frames) / (performance.now() - start));
    const note = figure.querySelector(".xt-note").textContent;
    if (note !== last) frames++;
    last = note;
    requestAnimationFrame(count);
  });
})"""
ALL_DRAWN = """() => {
  const count = (selector) => jupyterapp.shell.currentWidget.node.querySelectorAll(selector).length;
  return count(".xt-still") > 0 && count(".xt-live .xt-parts") === count(".xt-still");
}"""
USUAL = {name: own for name, own in SETTINGS.items() if "notebook" not in name}  # as installed
HELD = 60  # milliseconds that a key stays down, as under a finger. Playwright is then idle too.
UP, DOWN = ["ArrowRight"], ["ArrowLeft"]
FIGURES = {  # code: the slider, and its moves to states that it has not shown
    "xt.be_the_tree()": ("cut", UP * 7),
    "xt.regularise()": ("reg_lambda", UP * 4),
    "xt.boosting()": ("rounds", UP * 20),
    "xt.bowl()": ("step", UP * 12),
    "xt.two_bowls()": ("cut", UP * 4),
    "xt.trees_add_up(example=wide)": ("rounds", UP * 7),
    "xt.s_curve()": ("rounds", UP * 10),
    "xt.new_rows()": ("new_rows", UP * 9),
    "xt.shap_pushes()": ("row", UP * 12),
    "xt.shuffle()": ("shuffle", UP * 2),
    "xt.fever_and_cough()": ("bonus", UP * 6),
    "xt.weak_signal()": ("data_seed", UP * 10),
    "xt.copied_column()": ("blur", UP * 3),
    "xt.seed_ranks()": ("subsample", DOWN),
}
EXPLORE = {
    "1,000 trees": "xt.explore('large.ubj')",
    "1,000 trees and 100,000 rows": "xt.explore('large.ubj', *np.load('rows.npz').values())",
}


class Notebook:
    def __init__(self, server, page, name, *cells):
        self.page = page
        server.run(page, name, SETUP + WIDE, *cells)

    def cell(self, number):
        cell = self.page.locator(".jp-CodeCell").nth(number + 1).locator(".jp-Cell-outputArea")
        cell.evaluate("el => el.scrollIntoView({block: 'start'})")
        return cell

    def timed(self, control, act, pause):
        self.page.wait_for_timeout(pause)
        control.evaluate(WATCH)
        act()
        return self.page.evaluate("window.painted")

    def moves(self, number, name, keys, pause=200):
        """Presses about `pause` milliseconds apart, off the beat of the frames."""
        cell = self.cell(number)
        theirs = cell.locator(".widget-hslider", has_text=name).locator(".noUi-handle")
        control = cell.get_by_label(name, exact=True).and_(cell.locator("input")).or_(theirs)
        control.focus()
        self.page.wait_for_timeout(700)
        pauses = np.random.default_rng().uniform(0.8 * pause, 1.2 * pause, len(keys)) - HELD
        press = partial(self.page.keyboard.press, delay=HELD)
        return [self.timed(control, lambda k=k: press(k), p) for k, p in zip(keys, pauses)]

    def drag(self, number, moves=180):
        """Retrained frames a second, while a point goes round in a circle, a move every frame."""
        cell = self.cell(number)
        cell.locator(".xt-tabs [value=plot]").evaluate("tab => tab.click()")
        plot = cell.locator(".xt-plot").bounding_box()
        point = cell.locator("[data-drag]").last.bounding_box()
        turns = np.arange(moves) / 10
        xs = plot["x"] + plot["width"] * (0.6 + 0.3 * np.cos(turns))
        ys = plot["y"] + plot["height"] * (0.5 + 0.3 * np.sin(turns))
        actions = [
            {"name": "pointerDown", "x": point["x"] + 9, "y": point["y"] + 9},
            *({"name": "pointerMove", "x": x, "y": y} for x, y in zip(xs, ys)),
            {"name": "pointerUp"},
        ]
        return cell.evaluate(DRAG, actions)

    def report_drag(self, what):
        frames = median(self.drag(0) for _ in range(5))
        print(f"| {what} | {frames:.0f} frames a second | | | |")


def the_lab(server, page):
    book = Notebook(server, page, "lab.ipynb", "xt.lab()", PLOTS, GRAPHVIZ, "xt.lab()")
    times = [[], [], [], []]
    for _ in range(4):
        for cell in range(3):
            times[cell] += book.moves(cell, "data_seed", UP * 10)
        times[3] += book.moves(3, "data_seed", ["PageUp"] * 9, pause=1000)
        book.moves(3, "label_seed", ["PageUp"])
        book.moves(3, "data_seed", ["Home"])
    step, plots, drawing, jump = map(median, times)
    report("`lab`, a step", step, "`interact` with XGBoost's plots", plots)
    report("`lab`, a step", step, "`interact` with `to_graphviz`", drawing)
    report("`lab`, a far jump", jump, "`interact` with XGBoost's plots", plots)
    book.report_drag("`lab`, a drag")
    command(page, "notebook:shutdown-kernel")


def a_wide_lab(server, page):
    book, times = Notebook(server, page, "wide.ipynb", "xt.lab(1, example=wide)"), []
    for _ in range(7):
        server.run_all(page)  # a new figure, which has shown no other depth
        page.wait_for_timeout(500)
        times += book.moves(0, "max_depth", UP * 3)
    report("`lab`, a step, 40 rows of 8 columns", median(times))
    book.moves(0, "max_depth", DOWN)
    book.report_drag("`lab`, a drag, 40 rows of 8 columns")
    command(page, "notebook:shutdown-kernel")


def over_a_network(server, page):
    book = Notebook(server, page, "far.ipynb", "xt.lab()")
    delay_kernel(page, 150)
    times = book.moves(0, "data_seed", UP * 40)
    slowest = f"95th percentile {1000 * np.percentile(times, 95):.0f} ms"
    report("`lab`, a step, 150 ms from its kernel", median(times), slowest)
    command(page, "notebook:shutdown-kernel")


def the_others(server, page):
    book = Notebook(server, page, "figures.ipynb", *FIGURES, *EXPLORE.values())
    for cell, (code, (name, keys)) in enumerate(FIGURES.items()):
        size = ", 40 rows of 8 columns" if "wide" in code else ""
        report(f"`{code[3 : code.index('(')]}`{size}", median(book.moves(cell, name, keys)))
    for cell, size in enumerate(EXPLORE, len(FIGURES)):
        scores = book.cell(cell).locator(".xt-ranking button").all()[1:7]
        times = [book.timed(score, score.click, 300) for score in scores]
        report(f"`explore`, picking a score, {size}", median(times))


def the_lessons(server, page):
    """From Run All, in a kernel that has just started, until the last figure is drawn."""
    for lesson in sorted(server.folder.glob("0*.ipynb")):
        server.open(page, lesson.name)
        start = time.perf_counter()
        server.run_all(page)
        page.wait_for_function(ALL_DRAWN)
        report(f"Run All, lesson {lesson.name[1]}", time.perf_counter() - start)
        command(page, "notebook:shutdown-kernel")


def run(folder):
    if not shutil.which("dot"):
        raise SystemExit("The baselines need Graphviz's dot on PATH.")
    booster, X, y = large()
    with serve(folder, settings=USUAL) as server, chromium("--enable-gpu-benchmarking") as browser:
        booster.save_model(server.folder / "large.ubj")
        np.savez(server.folder / "rows.npz", X, y)
        for section in (the_lab, a_wide_lab, over_a_network, the_others, the_lessons):
            section(server, page := browser.new_page(viewport=WINDOW))
            page.close()
