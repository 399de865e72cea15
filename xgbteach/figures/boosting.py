"""Boosting, round by round: each row's p, g and h, the current tree, and the totals so far."""

from functools import cache

import numpy as np
from markupsafe import Markup

from ..core.example import Example
from ..core.objectives import LOGISTIC, SQUARED_ERROR
from ..core.toy import CLASSIFIER
from ..core.trace import Model
from ..draw.colours import tint
from ..draw.markup import html, tag
from ..draw.node_words import sizes_of
from ..draw.plots import Plot
from ..draw.rows import aligned, g_and_h, holders, rows_table, scrolling
from ..draw.text import count, joined, num
from ..models.forest import Forest
from ..models.scores import running_totals
from .inputs import chosen
from .linked import linked_view, still_height
from .scene import Control, Scene
from .stopping import leaf_reasons

LAST = CLASSIFIER["num_boost_round"]
ROUNDS = [*range(1, 21), 25, 30, 40, 50, 75, 100, 150, 200, LAST]


def boosting(data_seed: int = 0, label_seed: int = 0, *, example: Example | None = None) -> Scene:
    """A model of 300 trees, stopped after any round. The learning rate is 0.07 unless given."""
    rows = chosen(example, data_seed, label_seed)

    @cache
    def trained(objective: str) -> Model:
        eta = rows.params.get("eta", CLASSIFIER["eta"])
        return Model(rows, objective=objective, eta=eta, num_boost_round=LAST)

    @cache
    def total_gains(objective: str) -> np.ndarray:
        forest = Forest(trained(objective).booster)
        return running_totals(forest, forest.gain)

    def view(rounds: int, objective: str) -> Markup:
        model = trained(objective)
        tree, splits = model.tree(rounds - 1), model.splits(rounds)
        reasons = leaf_reasons(tree)
        if tree.root.children:
            more = f"The scores add up {count(len(splits), 'split')} so far."
        else:
            more = f"It {reasons[0]}."
        size = joined(sizes_of(tree.root))
        note = html("<b>Round {}:</b> the root has {}. {}", rounds, size, more)

        name = "p" if model.objective is LOGISTIC else "guess"
        columns = {name: aligned(tree.prediction)} | g_and_h(tree)
        marks = [{"data_lit": picks} for picks in holders(tree)]
        side = [
            scrolling(rows_table(rows, columns, attributes=marks)),
            tag("div", _cover_plot(model, rounds), _gain_plot(total_gains(objective), rounds)),
        ]
        hint = html('<p class="xt-soft">The table shows {}, g and h before this round.</p>', name)
        scores = model.scores(rounds)
        return linked_view(
            tree, scores, reasons, note=note, side=side, hint=hint, splits=splits, more_columns=1
        )

    if rows.label.is_zero_or_one:
        objectives = [LOGISTIC.name, SQUARED_ERROR.name]
        objective = Control("objective", rows.params.get("objective", LOGISTIC.name), objectives)
    else:
        objective = Control("objective", SQUARED_ERROR.name)
    caption = "One round of boosting: the rows before it, its tree, and the scores up to it."
    controls = [Control("rounds", 1, ROUNDS), objective]
    return Scene(
        caption,
        [view],
        controls,
        height=still_height(rows, 510, more_columns=1),
        example=lambda: rows,
    )


def _by_round(title: str, top: float) -> Plot:
    """Rounds go on a log scale, as most happens early."""
    ticks = {float(np.log(tick)): str(tick) for tick in (1, 10, 100)}
    return Plot(
        (-0.3, float(np.log(LAST))),
        (0, 1.1 * top or 1),
        width=196,
        height=130,
        title=title,
        xticks=ticks,
    )


def _drawn(rounds: int) -> np.ndarray:
    """Enough of the rounds up to this one for a smooth line."""
    return np.unique(np.geomspace(1, rounds, 30).round().astype(int))


def _cover_plot(model: Model, rounds: int) -> Markup:
    rows, drawn = len(model.example), _drawn(rounds)
    covers = [model.roots[round_ - 1].cover for round_ in drawn]
    plot = _by_round("root cover, by round", rows)
    plot.level(rows, "xt-dashed")
    plot.text(plot.xs[1], rows, "rows", anchor="end", shift=(0, 13), kind="xt-small")
    plot.line(np.log(drawn), covers)
    plot.dot(np.log(rounds), covers[-1])
    return plot.svg(f"The root's cover goes from {num(covers[0])} to {num(covers[-1])}")


def _gain_plot(totals: np.ndarray, rounds: int) -> Markup:
    drawn = _drawn(rounds)
    plot = _by_round("total_gain, by round", float(totals.max()))
    for feature, total in enumerate(totals.T):
        plot.line(np.log(drawn), total[drawn], style=tint(feature))
        plot.dot(np.log(rounds), total[rounds], "xt-tinted", style=tint(feature))
    return plot.svg("Each feature's total_gain by round, in its colour")
