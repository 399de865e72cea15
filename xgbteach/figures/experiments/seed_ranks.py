"""Would you get the same ranking again? Twenty runs, and how their ranks spread."""

from functools import cache

import numpy as np
from markupsafe import Markup

from ...core.metrics import METRICS, ranks, stored_scores
from ...draw.colours import tint
from ...draw.markup import tag, together
from ...draw.plots import Plot, padded
from ...draw.text import count, joined
from ..reveal import answer, question
from ..scene import Control, Scene
from . import planted
from .measures import PERMUTATION, SHAP

RUNS = 20
NAMES = ["strong", "close second", "weak", "noise"]
MEASURES = [*METRICS, SHAP, PERMUTATION]
ASKED = "Will every run find that order? All runs but one start hidden."
PLACES = {-place: name for place, name in enumerate(NAMES)}  # down the side of each plot


def seed_ranks() -> Scene:
    """How the ranks spread when the data's seed, or XGBoost's own, changes."""

    @cache
    def trained(data_seed: int, seed: int, subsample: float) -> planted.Trial:
        params = {"max_depth": 3, "max_bin": 32, "subsample": subsample, "seed": seed}
        return planted.Trial(planted.close_race, data_seed, 10, **params)

    def view(vary: str, subsample: float, measure: str) -> Markup:
        seeds = [(run, 0) if vary == "data seed" else (0, run) for run in range(RUNS)]
        runs = [trained(*pair, subsample) for pair in seeds]
        scores = [
            stored_scores(run.booster) if measure in METRICS else run.scores() for run in runs
        ]
        values = np.array([own[measure] for own in scores], float)
        places, key = np.array(list(map(ranks, values))), f"{vary[0]}{subsample}"
        wins = answer(tag("b", f"{(places[:, 0] == 1).sum()} of the {RUNS} runs."), keys=key)
        strengths = joined(filter(None, planted.STRENGTHS))
        plots = _values_plot(measure, values, key), _ranks_plot(places, key)
        return together(
            question(f"The true strengths are {strengths}. {ASKED}"),
            tag("div", plots, class_="xt-row"),
            tag("p", f"By {measure}, the strong column is first in ", wins, class_="xt-finding"),
        )

    controls = [
        Control("vary", "data seed", ["data seed", "XGBoost's seed"]),
        Control("subsample", 1, [0.5, 1]),
        Control("measure", "total_gain", MEASURES),
    ]
    caption = f"The scores and ranks of four columns in {RUNS} runs."
    return Scene(caption, [view], controls, height=340, reset=True)


def _values_plot(measure: str, values: np.ndarray, key: str) -> Markup:
    span, title = padded([0, *values.ravel()], 0.04), f"{measure}: a grey line joins one run"
    plot = Plot(span, (-3.4, 0.4), width=400, height=200, title=title, yticks=PLACES)
    for runs, hidden in [(values[1:], key), (values[:1], None)]:  # the first run is no secret
        with plot.answer(hidden):
            for run in runs:
                plot.line(run, PLACES, "xt-thin xt-faint")
                for feature, score in enumerate(run):
                    plot.dot(score, -feature, "xt-tinted", style=tint(feature))
    return plot.svg(f"{measure} of each column, in each run.")


def _ranks_plot(places: np.ndarray, key: str) -> Markup:
    names, title = {1: "1st", 2: "2nd", 3: "3rd", 4: "4th"}, "in how many runs it took each rank"
    plot = Plot(
        (0.5, 4.5), (-3.5, 0.5), width=320, height=200, title=title, xticks=names, yticks=PLACES
    )
    with plot.answer(key):
        for feature, own in enumerate(places.T):
            for place, times in zip(*np.unique(own, return_counts=True)):
                xs, ys = (place - 0.46, place + 0.46), (-feature - 0.44, -feature + 0.44)
                style = f"{tint(feature)};opacity:{0.1 + 0.5 * times / RUNS:.2f}"
                plot.box(xs, ys, "xt-block", style=style)
                plot.text(place, -feature, count(int(times), "run"), shift=(0, 4), kind="xt-bare")
    return plot.svg("How often each column took each rank.")
