"""Trees add up: one row, from the start value through each tree to its prediction."""

import numpy as np
from markupsafe import Markup

from ..core.example import Example
from ..core.objectives import LOGISTIC
from ..core.trace import Model
from ..draw.colours import chip
from ..draw.markup import html, isolated, tag, together
from ..draw.plots import Plot, padded
from ..draw.sums import worked
from ..draw.text import cells, joined, num, shortened, signed
from ..draw.tree import still_tree
from ..draw.working import prediction_sum, sum_line, working_box
from .inputs import chosen
from .reveal import answer, question
from .scene import Control, Scene

ROUNDS = 8


def trees_add_up(*, example: Example | None = None) -> Scene:
    """Follow a row through eight trees. What each tree leaves wrong is the next tree's g.

    The trees have depth 2, unless the example says otherwise.
    """
    rows = chosen(example)
    model = Model(rows, max_depth=rows.params.get("max_depth", 2), num_boost_round=ROUNDS)
    predictions = model.objective.prediction(model.margins)  # before round 1, then after each
    errors = model.objective.g(predictions, rows.y)

    def view(row: int, rounds: int) -> Markup:
        tree = model.tree(rounds - 1)
        path = [node.id for node in tree.path(row)]
        values = (html("{} {}", chip(i, c.name), cells(c)[row]) for i, c in enumerate(rows.columns))
        note = html(
            "<b>Row {}</b> has {}. Its {} is {}. What is its g for the next tree?",
            row,
            joined(values),
            rows.target,
            cells(rows.label)[row],
        )
        right = tag(
            "div",
            tag("p", f"Tree of round {rounds}, and the way that row {row} takes"),
            still_tree(tree.root, path, rows.features_with_blanks),
            _errors_plot(errors, row, rounds),
            class_="xt-column",
        )
        return together(
            question(note, reached="answer" if rounds > 1 else ""),
            tag(
                "div", _stairs_plot(model, predictions[:, row], row, rounds), right, class_="xt-row"
            ),
            _working(model, row, rounds),
        )

    worst = int(abs(errors[0]).argmax())
    controls = [Control("row", worst, range(len(rows))), Control("rounds", 1, range(1, ROUNDS + 1))]
    caption = "One row's prediction after each round, that round's tree, and every row's error."
    return Scene(caption, [view], controls, height=540, reset=True, example=lambda: rows)


def _stairs_plot(model: Model, predictions: np.ndarray, row: int, rounds: int) -> Markup:
    label = model.example.y[row]
    plot = Plot(
        (-0.6, ROUNDS + 1.4),
        padded([label, *predictions], 0.12),
        width=410,
        height=340,
        title=f"{'p' if model.objective is LOGISTIC else 'prediction'} for row {row}",
        across="round",
        xticks={0: "start"} | {round_: str(round_) for round_ in range(1, ROUNDS + 1)},
    )
    above = label >= predictions[0]
    plot.level(label, "xt-dashed")
    goal = f"its {isolated(shortened(model.example.target, 10))}, {num(label)}"
    plot.text(-0.5, label, goal, anchor="start", shift=(0, -6 if above else 15))
    plot.dot(0, predictions[0], "xt-tinted")
    for round_ in range(1, rounds + 1):
        before, now = predictions[round_ - 1 : round_ + 1]
        plot.line((round_ - 1, round_), (before, before), "xt-thin")
        plot.arrow((round_, before), (round_, now), "xt-first")
    # A classifier's leaf is a step in the margin, and this axis holds p.
    moved = f"{'p' if model.objective is LOGISTIC else 'leaf'} {signed(now - before)}"
    shift = (5, 14 if now >= before else -7)
    plot.text(rounds, before, moved, anchor="start", shift=shift, kind="xt-first xt-strong")

    with plot.answer():
        next_round = rounds + 0.45
        plot.line((rounds, next_round), (now, now), "xt-thin")
        plot.line((next_round, next_round), (now, label), "xt-second xt-thick")
        g, shift = f"next g = {num(now - label)}", (0, -6 if above else 15)
        plot.text(plot.xs[1], label, g, anchor="end", shift=shift, kind="xt-second xt-strong")
    return plot.svg(f"The prediction goes from {num(predictions[0])} to {num(now)}, in steps.")


def _errors_plot(errors: np.ndarray, row: int, rounds: int) -> Markup:
    """Each row's g before this round, in grey, behind its g after it."""
    rows = range(errors.shape[1])
    title = html(
        'g of each row: <tspan class="xt-small">before this round</tspan> and '
        '<tspan class="xt-second xt-strong">after it</tspan>'
    )
    span = padded([0, *errors.ravel()], 0.05)
    plot = Plot(
        (-0.6, len(rows) - 0.4),
        span,
        width=390,
        height=140,
        title=title,
        xticks={i: str(i) for i in rows},
    )
    plot.box((row - 0.5, row + 0.5), span, "xt-region xt-marked")
    for i in rows:
        plot.box((i - 0.38, i + 0.38), (0, errors[rounds - 1, i]), "xt-block xt-faint")
    with plot.answer():
        for i in rows:
            plot.box((i - 0.22, i + 0.22), (0, errors[rounds, i]), "xt-block xt-second")
    plot.level(0)
    before, after = (num(float(abs(errors[i]).mean())) for i in (rounds - 1, rounds))
    return plot.svg(f"The average size of g goes from {before} to {after} in this round.")


def _working(model: Model, row: int, rounds: int) -> Markup:
    start, total = float(model.margins[0, row]), float(model.margins[rounds, row])
    stored = model.booster.predict(model.example.matrix(), iteration_range=(0, rounds))[row]
    leaves = [model.tree(tree).path(row)[-1].value for tree in range(rounds)]
    added = prediction_sum(model.objective, start, leaves, total, float(stored), "xt-first")

    prediction = float(model.objective.prediction(model.margins[rounds, row]))
    label = model.example.y[row]
    g = worked("{} − {}", prediction, label, result=prediction - label).markup("xt-second")
    return working_box(added, sum_line(f"g for round {rounds + 1} =", answer(g)))
