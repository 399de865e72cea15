"""One row's SHAP values, as pushes that add up to its prediction."""

from functools import partial

import numpy as np
from markupsafe import Markup

from ...core.columns import Column
from ...core.example import Example
from ...draw.colours import tint
from ...draw.markup import isolated, tag, together
from ...draw.plots import Plot, padded
from ...draw.scale import told_apart
from ...draw.text import cells, num, shortened, signed
from ...draw.working import prediction_sum, working_box
from ..reveal import question
from ..scene import Control, Scene
from .measures import SHAP, margins, shap_values
from .predictions import ModelAndRows

SHOWN = 40  # rows that can be picked


def shap_pushes(*, example: Example | None = None) -> Scene:
    """How each feature pushes one row's prediction, and the average size of its pushes."""
    model = ModelAndRows(example)
    values = shap_values(model.booster, model.X)
    pushes, start = values[:, :-1], float(values[0, -1])
    first = [Column(c.name, c.values[:SHOWN], c.words) for c in model.columns]
    names = list(map(isolated, told_apart([column.name for column in first], 9)))

    def view(row: int) -> Markup:
        own = [f"{name} = {shortened(cells(c)[row], 6)}" for name, c in zip(names, first)]
        plots = [_row_plot(model, own, start, pushes[row]), _all_plot(names, pushes, row)]
        asked = question("Look at several rows. How hard does each feature push?", reached=str(row))
        working = _working(model, start, pushes, row)
        return together(asked, tag("div", plots, class_="xt-row"), working)

    controls = [Control("row", 0, range(min(SHOWN, len(pushes))), coarse=range(12))]
    caption = "One row's pushes from the average margin to its own, and the pushes of many rows."
    height = 250 + 42 * len(first)
    return Scene(caption, [view], controls, height=height, example=lambda: example)


def _row_plot(model: ModelAndRows, names: list[str], start: float, pushes: np.ndarray) -> Markup:
    unit = model.objective.trees_add_up_to
    last, span = -len(names), padded([start, *(start + pushes.cumsum())], 0.5)
    places = {1: "average row", **{-i: name for i, name in enumerate(names)}, last: "this row"}
    height = 100 + 30 * len(names)
    plot = Plot(
        span,
        (last - 0.5, 1.5),
        width=410,
        height=height,
        title="One row's pushes",
        across=unit,
        yticks=places,
    )
    at = start
    plot.line((at, at), (1, 0), "xt-thin")
    for feature, push in enumerate(pushes.tolist()):
        style = tint(feature)
        plot.arrow((at, -feature), (at + push, -feature), "xt-bold", style=style)
        anchor, shift = ("start", (7, 4)) if push >= 0 else ("end", (-7, 4))
        named = partial(plot.text, kind="xt-named xt-strong", style=style)
        named(at + push, -feature, signed(push), anchor=anchor, shift=shift)
        at += push
        plot.line((at, at), (-feature, -feature - 1), "xt-thin")
    for value, place in ((start, 1), (at, last)):
        plot.dot(value, place, "xt-tinted")
        plot.text(value, place, num(value), anchor="start", shift=(8, 4), kind="xt-strong")
    return plot.svg(f"Pushes of {', '.join(map(signed, pushes.tolist()))} lead to {num(at)}.")


def _all_plot(names: list[str], pushes: np.ndarray, row: int) -> Markup:
    features = len(names)
    sizes = abs(pushes).mean(axis=0)
    places = {-i: name for i, name in enumerate(names)}
    span = padded([0, *pushes[:SHOWN].ravel()])
    height = 100 + 30 * features
    plot = Plot(
        span,
        (-features - 0.5, 1.5),
        width=350,
        height=height,
        title="Each row that you see leaves its dots",
        across="push",
        yticks=places,
        right=80,
    )
    plot.line((0, 0), plot.ys, "xt-thin")
    plot.text(span[1], 1, SHAP, anchor="end", shift=(76, 4), kind="xt-small")
    for other, own in enumerate(pushes[:SHOWN]):
        with plot.answer(f"{other} answer"):
            for feature, push in enumerate(own):
                plot.dot(push, -feature, "xt-tinted xt-faint", style=tint(feature))
    for feature, size in enumerate(sizes):
        plot.dot(pushes[row, feature], -feature)
        with plot.answer():
            plot.text(span[1], -feature, num(size), anchor="end", shift=(70, 4), kind="xt-strong")
    return plot.svg("The pushes of many rows, and the mean |SHAP| of each feature.")


def _working(model: ModelAndRows, start: float, pushes: np.ndarray, row: int) -> Markup:
    own = pushes[row].tolist()
    stored = float(model.objective.prediction(margins(model.booster, model.X[[row]]))[0])
    added = prediction_sum(model.objective, start, own, start + sum(own), stored)
    note = f"Mean |SHAP| drops the signs, and averages over all {len(pushes)} {model.kind}."
    return working_box(added, tag("p", note, class_="xt-soft"))
