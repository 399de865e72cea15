"""Permutation importance: a column before and after a shuffle, and what the model then says."""

import numpy as np
from markupsafe import Markup

from ...core.columns import Column
from ...core.example import Example
from ...draw.colours import chip
from ...draw.markup import html, tag, together
from ...draw.plots import Plot, Span, padded
from ...draw.rows import aligned, table
from ...draw.text import cells, num, printed, shortened
from ...draw.working import equals, sum_line, working_box
from ..scene import Control, Scene
from .measures import margins, with_column
from .predictions import Asked, asked

LISTED, PLOTTED = 9, 120  # rows


def shuffle(*, example: Example | None = None) -> Scene:
    """Shuffle one column, keep the model, and see how much worse it predicts."""
    model = asked(example)
    names, X, y = [column.name for column in model.columns], model.X, model.label.values
    before = margins(model.booster, X)

    def view(column: str, shuffle: int) -> Markup:
        feature = names.index(column)
        order = np.random.default_rng(shuffle).permutation(len(y))
        after = margins(model.booster, with_column(X, feature, X[order, feature]))
        guesses = [model.objective.prediction(margin) for margin in (before, after)]
        span = padded([*guesses[0], *guesses[1]], 0.05)
        pictures = [
            _rows(model, feature, order, guesses),
            _guess_plot(model, "before the shuffle", guesses[0], span),
            _guess_plot(model, "after the shuffle", guesses[1], span),
        ]
        old, new = (float(model.objective.loss(m, y).mean()) for m in (before, after))
        result = html(
            "<span>permutation importance of {} = {} − {} {} <b>{}</b></span>",
            chip(feature, column),
            num(new),
            num(old),
            equals(printed(new) - printed(old), new - old),
            num(new - old),
        )
        words = f"The average loss of the {len(y)} {model.kind}, after minus before:"
        return together(
            tag("div", pictures, class_="xt-row"), working_box(tag("p", words), sum_line(result))
        )

    controls = [Control("column", names[0], names), Control("shuffle", 1, range(1, 4))]
    caption = (
        "The first rows, and the model's predictions, before and after one column is shuffled."
    )
    return Scene(
        caption, [view], controls, height=380, example=(lambda: example) if example else None
    )


def _rows(model: Asked, feature: int, order: np.ndarray, guesses: list[np.ndarray]) -> Markup:
    column = model.columns[feature]
    listed = min(LISTED, len(order))
    both = np.concatenate([column.values[:listed], column.values[order[:listed]]])
    values = cells(Column(column.name, both, column.words))
    old, new = (aligned(guess[:listed]) for guess in guesses)
    lines = (
        html(
            "<tr><td>{} → <b>{}</b></td><td>{} → <b>{}</b></td><td>{}</td></tr>",
            values[row],
            values[listed + row],
            old[row],
            new[row],
            cells(model.label)[row],
        )
        for row in range(listed)
    )
    return table(
        "xt-rows xt-spaced", [chip(feature, column.name), "prediction", model.label.name], lines
    )


def _guess_plot(model: Asked, title: str, guesses: np.ndarray, span: Span) -> Markup:
    y, target = model.label.values, shortened(model.label.name, 5)
    if not model.label.is_zero_or_one:
        both = padded([*y, *span], 0.03)
        plot = Plot(
            both, both, width=255, height=235, title=f"{target}, {title}", across="prediction"
        )
        plot.line(both, both, "xt-dashed")
        for guess, label in zip(guesses, y):
            plot.dot(guess, label)
        return plot.svg(f"Labels against predictions, {title}. A perfect model lies on the line.")

    words = model.label.words or (f"{target} = 0", f"{target} = 1")
    bands = {label: shortened(word, 7) for label, word in enumerate(words)}
    plot = Plot(
        span, (-0.5, 1.6), width=255, height=235, title=title, across="prediction", yticks=bands
    )
    spread = np.random.default_rng(0).uniform(-0.25, 0.25, PLOTTED)
    for guess, label, offset in zip(guesses, y, spread):
        plot.dot(guess, label + offset, "xt-tinted xt-faint xt-tiny")
    means = {label: float(guesses[y == label].mean()) for label in (0, 1) if (y == label).any()}
    for label, mean in means.items():
        plot.line((mean, mean), (label - 0.32, label + 0.32), "xt-second xt-thick")
        inside = min(max(plot.x(mean), plot.left + 45), plot.width - 45) - plot.x(mean)
        plot.text(mean, label + 0.32, f"average {mean:.2f}", shift=(inside, -5), kind="xt-second")
    found = " and ".join(f"{num(mean)} for label {label}" for label, mean in means.items())
    return plot.svg(f"The average prediction {title} is {found}.")
