"""The measures under an experiment's pictures, and in words who leads."""

from collections.abc import Sequence

from markupsafe import Markup

from ...core.metrics import Scores
from ...draw.markup import tag, together
from ...draw.scores import scores_table, total_gain_first, who_leads


def results(names: Sequence[str], scores: Scores) -> Markup:
    scores = total_gain_first(scores)  # as a phone shows only a few
    return together(
        tag("div", scores_table(names, scores), class_="xt-scroll xt-measures", tabindex=0),
        tag("p", who_leads(names, scores), class_="xt-finding", aria_live="polite"),
    )
