"""Each command from a fresh process, and the sliders of the pages that they write."""

import subprocess
import sys
import time
from functools import partial
from statistics import median

from functions import table
from jupyter_lab import WINDOW, chromium, serve
from timing import compare, large, report, timed

from xgbteach.server import lessons

BY_HAND = """
import sys, pandas as pd, xgboost as xgb, matplotlib.pyplot as plt
from sklearn.inspection import permutation_importance
from sklearn.model_selection import train_test_split
X = pd.read_csv(sys.argv[1], dtype={"city": "category"}, parse_dates=["day"])
X["day"], y = X.day.astype("int64"), X.pop("y") == "yes"
X, X_held, y, y_held = train_test_split(X, y)
model = xgb.XGBClassifier(max_depth=4, learning_rate=0.1, enable_categorical=True).fit(X, y)
permutation_importance(model, X_held[:5000], y_held[:5000], scoring="neg_log_loss")
axes = plt.subplots(2, 3)[1].ravel()
for ax, metric in zip(axes, ["weight", "gain", "cover", "total_gain", "total_cover"]):
    xgb.plot_importance(model, ax=ax, importance_type=metric)
xgb.plot_tree(model, ax=axes[5])
plt.savefig(sys.argv[1] + ".png")
"""
# Script, style and layout for one move of each slider, to each of its stops.
FRAMES = """() => [...document.querySelectorAll("[type=range]")].flatMap((input) => {
  input.scrollIntoView();
  return Array.from({ length: input.max - input.min + 1 }, (_, stop) => {
    const start = performance.now();
    input.value = Number(input.min) + stop;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    document.body.offsetHeight;
    return (performance.now() - start) / 1000;
  });
})"""


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return partial(subprocess.run, command, check=True, capture_output=True)


def run(folder):
    ours = partial(python, "-m", "xgbteach")
    report("`xgbteach --help`", *timed(ours("--help")))
    both, alone = timed(python("-c", "import xgboost, xgbteach"), python("-c", "import xgboost"))
    report("`import xgboost, xgbteach`", both, "`import xgboost`", alone)
    start = time.perf_counter()
    with serve(folder):
        report("`xgbteach lab`, to a listening server", time.perf_counter() - start)
    for count in (30, 300):
        report(
            f"`worksheet --count {count}`",
            *timed(ours("worksheet", "--count", count, "-o", folder)),
        )
    sheets = ours("worksheet", "--table", table(folder, 40), "-o", folder / "own")
    report("`worksheet --table`, 30 sheets of 40 rows", *timed(sheets))
    for rows in (300, 200_000):
        path = table(folder, rows)
        command = ours("report", path, "-o", folder / f"{rows}.html")
        compare(
            f"`report`, {rows:,} rows",
            command,
            "a script with still plots",
            python("-c", BY_HAND, path),
        )
    large()[0].save_model(folder / "large.ubj")
    report(
        "`report`, 1,000 trees",
        *timed(ours("report", folder / "large.ubj", "-o", folder / "report.html")),
    )

    plain = ["--execute", "--to", "html", "--output-dir", folder / "plain", *lessons.notebooks()]
    handouts = ours("handout", "-o", folder / "handouts")
    compare(
        "`handout`, the course",
        handouts,
        "`nbconvert --execute --to html`",
        python("-m", "nbconvert", *plain),
    )
    with chromium() as browser:
        page = browser.new_page(viewport=WINDOW)
        for path in sorted((folder / "handouts").glob("0*")):
            page.goto(path.as_uri())
            page.wait_for_selector("fieldset[disabled]", state="detached")
            if not (times := page.evaluate(FRAMES)):
                continue
            facts = f"slowest {1000 * max(times):.1f} ms; {path.stat().st_size / 1e6:.2f} MB"
            report(f"a slider in handout {path.name[:2]}", median(times), facts)
