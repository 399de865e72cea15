"""Permutation importance: a column before and after a shuffle, and what the model then says."""

from functools import partial

import numpy as np
from markupsafe import Markup

from ...core.columns import Column
from ...core.example import Example
from ...draw.colours import chip
from ...draw.markup import html, tag, together
from ...draw.plots import Plot, Span, padded
from ...draw.rows import aligned, table
from ...draw.sums import worked
from ...draw.text import cells, num, shortened
from ...draw.working import sum_line, working_box
from ..reveal import answer, question
from ..scene import Control, Scene
from .measures import SHUFFLES, margins, permutation, shuffles, with_column
from .predictions import ModelAndRows

LISTED, PLOTTED = 9, 120  # rows


def shuffle(*, example: Example | None = None) -> Scene:
    """Shuffle one column, keep the model, and see how much worse it predicts."""
    model = ModelAndRows(example)
    names, X, y = [column.name for column in model.columns], model.X, model.label.values
    before, orders = margins(model.booster, X), shuffles(len(y))
    averages = permutation(model.booster, model.objective, X, y)

    def view(column: str, shuffle: int) -> Markup:
        feature, order = names.index(column), orders[shuffle - 1]
        key = str(feature)  # each column is a new question
        after = margins(model.booster, with_column(X, feature, X[order, feature]))
        guesses = [model.objective.prediction(margin) for margin in (before, after)]
        span = padded([*guesses[0], *guesses[1]], 0.05)
        pictures = [
            tag("div", _rows(model, feature, order, guesses, key), class_="xt-sheet xt-shuffled"),
            _guess_plot(model, "before the shuffle", guesses[0], span, None),
            _guess_plot(model, "after the shuffle", guesses[1], span, key),
        ]
        old, new = (float(model.objective.loss(m, y).mean()) for m in (before, after))
        rise = answer(worked("{} − {}", new, old, result=new - old).markup(), keys=key)
        average = answer(tag("b", num(averages[feature])), keys=key)
        asked = html("Shuffle {} among the {} {}.", chip(feature, column), len(y), model.kind)
        return together(
            question(asked, " Do predictions get worse?", reached=key if shuffle > 1 else ""),
            tag("div", pictures, class_="xt-row"),
            working_box(
                sum_line("average loss, after − before =", rise),
                sum_line(f"permutation importance, the average of {SHUFFLES} shuffles =", average),
            ),
        )

    controls = [Control("column", names[0], names), Control("shuffle", 1, range(1, SHUFFLES + 1))]
    caption = (
        "The first rows, and the model's predictions, before and after one column is shuffled."
    )
    return Scene(caption, [view], controls, height=430, example=lambda: example)


def _rows(
    model: ModelAndRows, feature: int, order: np.ndarray, guesses: list[np.ndarray], key: str
) -> Markup:
    column = model.columns[feature]
    listed = min(LISTED, len(order))
    both = np.concatenate([column.values[:listed], column.values[order[:listed]]])
    values = cells(Column(column.name, both, column.words))
    old, new = (aligned(guess[:listed]) for guess in guesses)
    lines = (
        html(
            "<tr><td>{} → <b>{}</b></td><td>{} → {}</td><td>{}</td></tr>",
            values[row],
            values[listed + row],
            old[row],
            answer(tag("b", new[row]), keys=key),
            cells(model.label)[row],
        )
        for row in range(listed)
    )
    return table(
        "xt-rows xt-spaced", [chip(feature, column.name), "prediction", model.label.name], lines
    )


def _guess_plot(
    model: ModelAndRows, title: str, guesses: np.ndarray, span: Span, key: str | None
) -> Markup:
    y, target = model.label.values, shortened(model.label.name, 5)
    new_plot = partial(Plot, width=255, height=235, across="prediction")
    if not model.label.is_zero_or_one:
        both = padded([*y, *span], 0.03)
        plot = new_plot(both, both, title=f"{target}, {title}")
        plot.line(both, both, "xt-dashed")
        with plot.answer(key):
            for guess, label in zip(guesses, y):
                plot.dot(guess, label)
        return plot.svg(f"Labels against predictions, {title}. A perfect model lies on the line.")

    words = model.label.words or (f"{target} = 0", f"{target} = 1")
    bands = {label: shortened(word, 7) for label, word in enumerate(words)}
    plot = new_plot(span, (-0.5, 1.6), title=title, yticks=bands)
    spread = np.random.default_rng(0).uniform(-0.25, 0.25, PLOTTED)
    with plot.answer(key):
        for guess, label, offset in zip(guesses, y, spread):
            plot.dot(guess, label + offset, "xt-tinted xt-faint xt-tiny")
        for label in np.unique(y):
            mean, top = guesses[y == label].mean(), label + 0.32
            plot.line((mean, mean), (label - 0.32, top), "xt-second xt-thick")
            inside = min(max(plot.x(mean), plot.left + 45), plot.width - 45) - plot.x(mean)
            plot.text(mean, top, f"average {mean:.2f}", shift=(inside, -5), kind="xt-second")
    return plot.svg(f"The predictions for each label, {title}.")
