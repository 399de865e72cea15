"""From a key press on a control to the painted picture, in real JupyterLab."""

import shutil
from statistics import median

import numpy as np
from jupyter_lab import WINDOW, chromium, command, serve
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
ECHO = """
from xgbteach.show.live import Figure
from xgbteach.scenes.scene import Control, Scene
Figure(Scene("", [lambda data_seed: f"<p>{data_seed}</p>"], [Control("data_seed", 0, range(200))]))
"""
# Painted: the new content is all there and on screen. Settled: the output's last change is too.
MOVE = """async (handle, key) => {
  const output = handle.closest(".jp-OutputArea-output");
  const view = output.querySelector(".xt") ?? output.querySelector(".widget-output");
  const content = () => view.textContent.match(view.matches(".xt") ? /.+/s : /done \\d+/)?.[0];
  const before = content(), start = performance.now();
  let painted, settled, quiet, watcher;
  await new Promise((done, fail) => {
    watcher = new MutationObserver(async () => {
      if (!content() || content() === before || view.querySelector("progress")) return;
      clearTimeout(quiet);
      await Promise.all([...view.querySelectorAll("img")].map((image) => image.decode()));
      await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
      settled = (performance.now() - start) / 1000;
      painted ??= settled;
      quiet = setTimeout(done, 150);
    });
    const all = { childList: true, subtree: true, characterData: true, attributes: true };
    watcher.observe(view, all);
    setTimeout(() => fail(new Error("The figure did not change")), 20000);
    handle.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
  });
  watcher.disconnect();
  return [painted, settled];
}"""
UP, DOWN = ["ArrowRight"], ["ArrowLeft"]
FIGURES = {  # code: the slider, and its moves
    "xt.be_the_tree()": ("cut", (UP * 7 + DOWN * 7) * 2),
    "xt.regularise()": ("reg_lambda", (UP * 4 + DOWN * 4) * 3),
    "xt.boosting()": ("rounds", UP * 28),
    "xt.fever_and_cough()": ("bonus", (UP * 6 + DOWN * 6) * 2),
    "xt.weak_signal()": ("data_seed", UP * 10),
    "xt.copied_column()": ("blur", (UP * 3 + DOWN * 3) * 2),
    "xt.seed_ranks()": ("subsample", (DOWN + UP) * 3),
    "xt.explore('large.ubj')": ("tree", UP * 20),
    "xt.explore('large.ubj', *np.load('rows.npz').values(), eta=0.05)": ("tree", UP * 20),
}


def run(folder):
    if not shutil.which("dot"):
        raise SystemExit("The baselines need Graphviz's dot on PATH.")
    booster, X, y = large()
    with serve(folder) as server, chromium() as browser:
        booster.save_model(server.folder / "large.ubj")
        np.savez(server.folder / "rows.npz", X, y)
        page = browser.new_page(viewport=WINDOW)

        def start(name, *cells):
            server.open(page, server.write(name, SETUP, *cells))
            server.run_all(page)

        def moves(cell, name, keys):
            output = page.locator(".jp-CodeCell").nth(cell + 1)
            handle = output.locator(".widget-hslider", has_text=name).locator(".noUi-handle")
            handle.evaluate("el => el.scrollIntoView({block: 'start'})")
            page.wait_for_timeout(500)
            pauses = np.random.default_rng(0).uniform(50, 100, len(keys))  # off the frame's beat
            return [
                page.wait_for_timeout(p) or handle.evaluate(MOVE, k) for p, k in zip(pauses, keys)
            ]

        start("lab.ipynb", "xt.lab()", PLOTS, GRAPHVIZ, ECHO)
        times = [[], [], [], []]
        for _ in range(6):
            for cell, own in enumerate(times):
                own += moves(cell, "data_seed", UP * 10)
        lab, plots, drawing, echo = np.median(times, axis=1)
        for i, when in enumerate(["painted", "settled"]):
            report(f"`lab`, {when}", lab[i], "`interact` with XGBoost's plots", plots[i])
            report(f"`lab`, {when}", lab[i], "`interact` with `to_graphviz`", drawing[i])
        report("a slider that only echoes its value", echo[0])
        command(page, "notebook:shutdown-kernel")

        start("figures.ipynb", "xt.lab()", *FIGURES)
        for cell, (code, (name, keys)) in enumerate(FIGURES.items(), 1):
            turns = moves(cell, name, keys), moves(0, "data_seed", UP * 15)
            ours, lab = (median(painted for painted, _ in turn) for turn in turns)
            what = f"`{code[3 : code.index('(')]}`" + ", 1,000 trees" * ("large" in code)
            report(what + ", 100,000 rows" * ("rows" in code), ours, "`lab`", lab)
