"""Boosting, round by round: each row's p, g and h, the current tree, and the totals so far."""

from functools import cache

import numpy as np
from markupsafe import Markup

from ...core.example import Example
from ...core.objectives import LOGISTIC, SQUARED_ERROR
from ...core.toy import CLASSIFIER
from ...core.trace import Model, Tree
from ...draw.colours import tint
from ...draw.markup import html
from ...draw.node_words import sizes_of
from ...draw.pinned import pinned_rows, table_width
from ...draw.plots import Plot
from ...draw.rows import aligned, g_and_h, holders
from ...draw.text import count, joined, num
from ...models.forest import Forest
from ...models.scores import running_totals
from ..inputs import chosen
from ..scene import Control, Scene
from ..stopping import leaf_reasons
from .panels import Panels
from .view import how_g_is_made, linked_scene, linked_view, side_view

LAST = CLASSIFIER["num_boost_round"]
ROUNDS = [*range(1, 21), 25, 30, 40, 50, 75, 100, 150, 200, LAST]


def boosting(data_seed: int = 0, label_seed: int = 0, *, example: Example | None = None) -> Scene:
    """A model of 300 trees, stopped after any round. The ten rows have a learning rate of 0.07."""
    rows = chosen(example, data_seed, label_seed)
    own = CLASSIFIER if example is None else {"objective": SQUARED_ERROR.name} | rows.params

    @cache
    def trained(objective: str) -> Model:
        return Model(rows, objective=objective, eta=own.get("eta"), num_boost_round=LAST)

    @cache
    def total_gains(objective: str) -> np.ndarray:
        forest = Forest(trained(objective).booster)
        return running_totals(forest, forest.gain)

    first = trained(own["objective"]).tree(1)  # the first round in which the rows differ
    panels = Panels.of(rows, table_width(rows, _computed(first)))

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

        columns = _computed(tree)
        guess = next(iter(columns))
        side = side_view(
            how_g_is_made(guess, model.params["base_score"], columns["g"]),
            pinned_rows(rows, columns, [{"data_lit": picks} for picks in holders(tree)]),
            [
                _cover_plot(model, rounds, panels),
                _gain_plot(total_gains(objective), rounds, panels),
            ],
        )
        hint = html(
            '<p class="xt-soft">The table shows {}, g and h before this round. '
            "The learning rate is {}.</p>",
            guess,
            num(tree.settings.eta),
        )
        scores = model.scores(rounds)
        return linked_view(
            panels, tree, scores, reasons, side=side, note=note, hint=hint, splits=splits
        )

    can_classify = rows.label.is_zero_or_one and 0 < rows.params.get("base_score", 0.5) < 1
    objectives = [LOGISTIC.name, SQUARED_ERROR.name] if can_classify else []
    controls = [Control("rounds", 1, ROUNDS), Control("objective", own["objective"], objectives)]
    caption = "One round of boosting: the rows before it, its tree, and the scores up to it."
    return linked_scene(caption, [view], controls, example=lambda: rows)


def _computed(tree: Tree) -> dict[str, list[str]]:
    name = "p" if tree.objective is LOGISTIC else "guess"
    return {name: aligned(tree.prediction)} | g_and_h(tree)


def _by_round(title: str, rounds: int, top: float, panels: Panels) -> Plot:
    """The axis grows by steps, so that the early rounds have room."""
    last = 20 if rounds <= 20 else LAST
    w, h = panels.plot
    return Plot((0, last), (0, 1.1 * top or 1), width=w, height=h // 2 - 4, title=title)


def _drawn(rounds: int) -> np.ndarray:
    """Enough of the rounds up to this one for a smooth line."""
    return np.unique(np.geomspace(1, rounds, 30).round().astype(int))


def _cover_plot(model: Model, rounds: int, panels: Panels) -> Markup:
    rows, drawn = len(model.example), _drawn(rounds)
    covers = [model.roots[round_ - 1].cover for round_ in drawn]
    plot = _by_round("root cover, by round", rounds, rows, panels)
    plot.level(rows, "xt-dashed")
    plot.text(plot.xs[1], rows, "rows", anchor="end", shift=(0, 13), kind="xt-small")
    plot.line(drawn, covers)
    plot.dot(rounds, covers[-1])
    return plot.svg(f"The root's cover goes from {num(covers[0])} to {num(covers[-1])}")


def _gain_plot(totals: np.ndarray, rounds: int, panels: Panels) -> Markup:
    drawn = _drawn(rounds)
    plot = _by_round("total_gain, by round", rounds, float(totals.max()), panels)
    for feature, total in enumerate(totals.T):
        plot.line(drawn, total[drawn], style=tint(feature))
        plot.dot(rounds, total[rounds], "xt-tinted", style=tint(feature))
    return plot.svg("Each feature's total_gain by round, in its colour")
