"""Would you get the same ranking again? Twenty runs, and how their ranks spread."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from markupsafe import Markup

from ...core.metrics import METRICS, Scores, leaders, ranks
from ...draw.colours import tint
from ...draw.markup import html
from ...draw.plots import Plot, padded
from ...draw.text import joined, num
from ..scene import Control, Scene
from . import planted
from .layout import experiment
from .measures import PERMUTATION, SHAP

RUNS = 20
PROGRESS = (1, 8, 15)  # the runs after which the figure is drawn on the way
NAMES = ["strong", "close second", "weak", "noise"]
MEASURES = [*METRICS, SHAP, PERMUTATION]
PLACES = {-place: name for place, name in enumerate(NAMES)}  # down the side of each plot


def seed_ranks() -> Scene:
    """How the ranks spread when the data's seed, or XGBoost's own, changes."""
    done: dict[tuple[str, float], list[Scores]] = {}

    def view(vary: str, subsample: float, measure: str) -> Iterator[Markup]:
        if (vary, subsample) not in done:
            runs: list[Scores] = []
            with ThreadPoolExecutor(2) as pool:  # XGBoost lets go of Python while it works
                for scores in pool.map(partial(_run, vary, subsample), range(RUNS)):
                    runs.append(scores)
                    if len(runs) in PROGRESS:
                        yield _shown(runs, measure)
            done[vary, subsample] = runs
        yield _shown(done[vary, subsample], measure)

    controls = [
        Control("vary", "data seed", ["data seed", "XGBoost's seed"]),
        Control("subsample", 1, [0.5, 1]),
        Control("measure", "total_gain", MEASURES),
    ]
    return Scene(
        f"The scores and ranks of four columns in {RUNS} runs.",
        [view],
        controls,
        height=460,
        slow=True,
    )


def _run(vary: str, subsample: float, number: int) -> Scores:
    data_seed, seed = (number, 0) if vary == "data seed" else (0, number)
    params = {"max_depth": 3, "subsample": subsample, "seed": seed}
    return planted.trial(planted.close_race, data_seed, 20, **params).scores()


def _shown(runs: list[Scores], measure: str) -> Markup:
    wins = {name: np.sum([leaders(run[name]) for run in runs], axis=0) for name in MEASURES}
    changed = sum(any(0 < times < RUNS for times in won) for won in wins.values())
    if len(runs) < RUNS:
        finding = html(
            '<progress value="{0}" max="{1}"></progress> Run {0} of {1}', len(runs), RUNS
        )
    else:
        finding = html(
            "The table counts the runs, of {}, in which a column came first or tied. <b>{}</b>",
            RUNS,
            f"{changed} of the {len(wins)} measures changed their leader."
            if changed
            else "No measure changed its leader.",
        )
    values = np.array([run[measure] for run in runs], float)
    plots = [_values_plot(measure, values), _ranks_plot(measure, values)]
    strengths = joined(filter(None, planted.STRENGTHS))
    truth = f"three columns move the label, with strengths {strengths}. The fourth is noise."
    # The table counts wins, so a 0 under weight does not mean that the column is unused.
    return experiment(truth, plots, NAMES, wins, finding, mark_unused=False)


def _values_plot(measure: str, values: np.ndarray) -> Markup:
    title = f"{measure}: a grey line joins one run"
    plot = Plot(
        padded([0, *values.ravel()], 0.04),
        (-3.4, 0.4),
        width=400,
        height=180,
        title=title,
        yticks=PLACES,
    )
    for run in values:
        plot.line(run, PLACES, "xt-thin xt-faint")
    for feature, scores in enumerate(values.T):
        for score in scores:
            plot.dot(score, -feature, "xt-tinted", style=tint(feature))
    spans = (f"{n} from {num(v.min())} to {num(v.max())}" for n, v in zip(NAMES, values.T))
    return plot.svg(f"{measure} over the runs: {', '.join(spans)}.")


def _ranks_plot(measure: str, values: np.ndarray) -> Markup:
    places = {1: "1st", 2: "2nd", 3: "3rd", 4: "4th"}
    title = "how often each column took each rank"
    plot = Plot(
        (0.5, 4.5), (-3.5, 0.5), width=320, height=180, title=title, xticks=places, yticks=PLACES
    )
    ranked = np.array([ranks(run) for run in values])
    for feature in range(len(NAMES)):
        for place, times in zip(*np.unique(ranked[:, feature], return_counts=True)):
            xs, ys = (place - 0.46, place + 0.46), (-feature - 0.44, -feature + 0.44)
            style = f"{tint(feature)};opacity:{0.1 + 0.5 * times / RUNS:.2f}"
            plot.box(xs, ys, "xt-block", style=style)
            plot.text(place, -feature, str(times), shift=(0, 4), kind="xt-strong xt-bare")
    return plot.svg(f"How often each column took each rank by {measure}.")
