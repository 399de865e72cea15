"""A row's prediction as a start value plus terms, written out."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from ..core.objectives import LOGISTIC, Objective
from .markup import html
from .sums import added_up
from .text import num
from .working import sum_line, verdict


def prediction_sum(
    objective: Objective,
    start: float,
    terms: Sequence[float],
    total: float,
    stored: float,
    kind: str | None = None,
) -> Markup:
    """`stored` is what `predict` says, and `kind` styles the terms."""
    line = added_up(start, terms, total, kind)
    margin = html("<span>{} = {}</span>", objective.trees_add_up_to, line.markup())
    prediction = float(objective.prediction(np.float32(total)))
    check = verdict(html("<code>predict</code> says"), stored, prediction)
    if objective is LOGISTIC:
        return sum_line(margin, html("<span>so p = <b>{}</b></span>", num(prediction)), check)
    return sum_line(margin, check)
