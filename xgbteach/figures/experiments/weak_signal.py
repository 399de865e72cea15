"""One weak signal among noise: total_gain, round by round, until the noise overtakes it."""

from functools import cached_property, lru_cache

import numpy as np
import xgboost as xgb
from markupsafe import Markup

from ...core.objectives import LOGISTIC
from ...core.trace import route
from ...draw.colours import tint
from ...draw.markup import html
from ...draw.plots import Plot, apart, padded
from ...draw.text import num
from ...models.forest import Forest
from ...models.held_out import trace_held_out
from ...models.scores import running_totals
from ..scene import Control, Scene
from . import planted
from .layout import experiment
from .measures import PERMUTATION
from .planted import WEAK_SIGNAL as NAMES

LAST = 100


def weak_signal(held_out: bool = False) -> Scene:
    """A weak yes/no signal against three columns of noise. `held_out` adds held-out gain."""
    histories = lru_cache(16)(History)

    def view(max_depth: int, rounds: int, data_seed: int) -> Markup:
        history = histories(max_depth, data_seed)
        scores = history.trial.scores(rounds)
        left = _gain_plot("total_gain", history.total_gain, rounds)
        if held_out:
            scores = {
                "total_gain": scores["total_gain"],
                "held-out gain": history.held_out_gain[rounds],
                PERMUTATION: scores[PERMUTATION],
            }
            right = _gain_plot("held-out gain", history.held_out_gain, rounds)
        else:
            right = _loss_plot(history, rounds)
        return experiment("only the signal affects the label.", [left, right], NAMES, scores)

    controls = [
        Control("max_depth", 6, range(1, 7), coarse=[1, 2, 6]),
        Control("rounds", LAST, [1, 2, 5, 10, 20, 50, LAST]),
        Control("data_seed", 0, range(30), coarse=range(3)),
    ]
    caption = "One true signal among three columns of noise, as the rounds add up."
    return Scene(caption, [view], controls, height=490, reset=True, slow=True)


class History:
    """Each array has an entry for 0 rounds, then one after each round."""

    def __init__(self, max_depth: int, data_seed: int) -> None:
        self.trial = planted.trial(planted.weak_signal, data_seed, LAST, max_depth=max_depth)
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
    """Solid up to `rounds` and faint after, each named at its end."""
    drawn = np.unique([*range(20), *range(20, LAST + 1, 5), rounds])
    ends = apart([plot.y(line[-1]) for line in lines.values()], 13, 26, plot.bottom)
    plot.line((rounds, rounds), plot.ys, "xt-thin")
    for (name, line), style, end in zip(lines.items(), styles, ends):
        for part, kind in ((drawn[drawn >= rounds], "xt-faint"), (drawn[drawn <= rounds], "")):
            plot.line(part, line[part], kind, style=style)
        plot.dot(rounds, line[rounds], "xt-tinted", style=style)
        shift = 7, end - plot.y(line[-1]) + 4
        plot.text(LAST, line[-1], name, anchor="start", shift=shift, kind="xt-named", style=style)


def _gain_plot(title: str, totals: np.ndarray, rounds: int) -> Markup:
    plot = Plot(
        (0, LAST),
        padded(totals.ravel(), 0.04),
        width=400,
        height=235,
        title=title,
        across="rounds",
        right=114,
    )
    plot.level(0)
    _draw_lines(plot, dict(zip(NAMES, totals.T)), list(map(tint, range(len(NAMES)))), rounds)
    behind = totals[:, 0] < totals[:, 1:].max(axis=1)
    if not behind[-1]:
        return plot.svg(f"{title} by round. The signal ends in the lead.")
    overtaken = int(np.flatnonzero(~behind)[-1]) + 1
    plot.dot(overtaken, totals[overtaken, 0])
    words = html("○ noise leads from round {}", overtaken)
    plot.text(0, plot.ys[1], words, anchor="start", shift=(6, 8), kind="xt-small")
    return plot.svg(f"{title} by round. Noise leads from round {overtaken} on.")


def _loss_plot(history: History, rounds: int) -> Markup:
    losses = history.losses
    top = 1.05 * max(line.max() for line in losses.values())
    plot = Plot(
        (0, LAST),
        (0, top),
        width=400,
        height=235,
        title="average loss (lower is better)",
        across="rounds",
        right=95,
    )
    _draw_lines(plot, losses, ["--c:var(--soft)", "--c:#b455c4"], rounds)
    ends = " and ".join(f"{num(line[rounds])} on {name}" for name, line in losses.items())
    return plot.svg(f"The loss by round. It is now {ends}.")
