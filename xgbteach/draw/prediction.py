"""A row's prediction as a start value plus terms, written out."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from ..core.objectives import LOGISTIC, Objective
from .markup import html, tag
from .text import num, printed
from .working import equals, sum_line, verdict


def prediction_sum(
    objective: Objective,
    start: float,
    terms: Sequence[float],
    total: float,
    stored: float,
    kind: str | None = None,
) -> Markup:
    """`stored` is what `predict` says, and `kind` styles the terms."""
    added = [f" {'−' if term < 0 else '+'} {num(abs(term))}" for term in terms]
    margin = html(
        "<span>{} = {}{} {} <b>{}</b></span>",
        objective.trees_add_up_to,
        num(start),
        tag("span", added, class_=kind),
        equals(printed(start) + sum(map(printed, terms)), total),
        num(total),
    )
    prediction = float(objective.prediction(np.float32(total)))
    check = verdict(html("<code>predict</code> says"), stored, prediction)
    if objective is LOGISTIC:
        return sum_line(margin, html("<span>so p = <b>{}</b></span>", num(prediction)), check)
    return sum_line(margin, check)
