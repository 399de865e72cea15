"""One weak signal among noise: total_gain, round by round, until the noise overtakes it."""

from functools import cached_property, lru_cache

import numpy as np
import xgboost as xgb
from markupsafe import Markup

from ...core.metrics import stored_scores
from ...core.objectives import LOGISTIC
from ...core.trace import route
from ...draw.colours import tint
from ...draw.markup import tag, together
from ...draw.plots import Plot, apart, padded
from ...draw.text import num
from ...models.forest import Forest
from ...models.held_out import trace_held_out
from ...models.scores import running_totals
from ..reveal import question
from ..scene import Control, Scene
from . import planted
from .measures import of_predictions, results
from .planted import WEAK_SIGNAL as NAMES

LAST = 100
MEASURES = ["of splits", "of predictions too"]  # the second adds SHAP and permutation
STAYS_FIRST = "Only the signal affects the label. Does it stay first as the rounds add up?"
EARLY_OR_LATE = "Which splits on noise change its held-out gain most: the first, or the later ones?"


def weak_signal(held_out: bool = False) -> Scene:
    """A weak yes/no signal against three columns of noise. `held_out` adds held-out gain."""
    histories = lru_cache(16)(History)
    words = EARLY_OR_LATE if held_out else STAYS_FIRST

    def view(max_depth: int, rounds: int, data_seed: int, measures: str) -> Markup:
        history = histories(max_depth, data_seed)
        booster = history.trial.booster[:rounds]
        scores = stored_scores(booster)
        plots = [_gain_plot("total_gain", history.total_gain, rounds, signs=[1])]
        if held_out:
            scores = {"total_gain": scores["total_gain"]}
            scores["held-out gain"] = history.held_out_gain[rounds]
            plots.append(_gain_plot("held-out gain", history.held_out_gain, rounds, signs=[1, -1]))
        else:
            plots.append(_loss_plot(history, rounds))
        if measures != MEASURES[0]:
            scores |= of_predictions(booster, *history.trial.held_out)
        asked = question(words, reached="answer" if rounds == LAST else "")
        return together(asked, tag("div", plots, class_="xt-row"), results(NAMES, scores))

    controls = [
        Control("rounds", 1 if held_out else 2, [1, 2, 5, 10, 20, 50, LAST]),
        Control("max_depth", 6, range(1, 7), coarse=[1, 2, 6]),
        Control("data_seed", 0, range(30), coarse=range(3)),
        Control("measures", MEASURES[0], MEASURES),
    ]
    caption = "One true signal among three columns of noise, as the rounds add up."
    return Scene(caption, [view], controls, height=500, reset=True)


class History:
    """Each array has an entry for 0 rounds, then one after each round."""

    def __init__(self, max_depth: int, data_seed: int) -> None:
        self.trial = planted.Trial(planted.weak_signal, data_seed, LAST, max_depth=max_depth)
        self.forest = Forest(self.trial.booster)
        self.total_gain = running_totals(self.forest, self.forest.gain)

    @cached_property
    def held_out_gain(self) -> np.ndarray:
        held = trace_held_out(self.trial.booster, *self.trial.held_out, check=False)
        return running_totals(self.forest, held.gain)

    @cached_property
    def losses(self) -> dict[str, np.ndarray]:
        rows = {"training rows": self.trial.training, "held-out rows": self.trial.held_out}
        return {name: self._loss(*data) for name, data in rows.items()}

    def _loss(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        forest = self.forest
        start = LOGISTIC.margin(forest.base_score[0])
        _, margins = route(forest.booster, forest.trees, start, xgb.DMatrix(X, nthread=1))
        return LOGISTIC.loss(margins, y).mean(axis=1)


def _draw_lines(plot: Plot, lines: dict[str, np.ndarray], styles: list[str], rounds: int) -> None:
    """Solid up to `rounds`, and named there. The rest of each line is the answer."""
    drawn = np.unique([*range(20), *range(20, LAST + 1, 5), rounds])
    past, future = drawn[drawn <= rounds], drawn[drawn >= rounds]
    with plot.answer():
        for line, style in zip(lines.values(), styles):
            plot.line(future, line[future], "xt-faint", style=style)
    ends = apart([plot.y(line[rounds]) for line in lines.values()], 13, 26, plot.bottom - 8)
    for (name, line), style, end in zip(lines.items(), styles, ends):
        now = line[rounds]
        plot.line(past, line[past], style=style)
        plot.dot(rounds, now, "xt-tinted", style=style)
        shift = 8, end - plot.y(now) + 4
        plot.text(rounds, now, name, anchor="start", shift=shift, kind="xt-named", style=style)


def _gain_plot(title: str, totals: np.ndarray, rounds: int, signs: list[int]) -> Markup:
    """The axis goes equally far with each of the `signs`, so it gives no answer away."""
    span = padded(np.outer(signs, totals).ravel(), 0.04)
    plot = Plot((0, LAST), span, width=400, height=235, title=title, across="rounds", right=114)
    plot.line((0, rounds), (0, 0), "xt-thin xt-faint")  # it stops before the names
    _draw_lines(plot, dict(zip(NAMES, totals.T)), list(map(tint, range(len(NAMES)))), rounds)
    return plot.svg(f"{title} by round. The table has its values now.")


def _loss_plot(history: History, rounds: int) -> Markup:
    losses = history.losses
    span = 0, 1.05 * max(line.max() for line in losses.values())
    title = "average loss (lower is better)"
    plot = Plot((0, LAST), span, width=400, height=235, title=title, across="rounds", right=95)
    _draw_lines(plot, losses, ["--c:var(--soft)", "--c:#b455c4"], rounds)
    ends = " and ".join(f"{num(line[rounds])} on {name}" for name, line in losses.items())
    return plot.svg(f"The loss by round. It is now {ends}.")
