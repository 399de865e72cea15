"""What every experiment shows: the truth, its pictures, the measures, and a finding."""

from collections.abc import Sequence

from markupsafe import Markup

from ...core.metrics import Scores
from ...draw.markup import Content, html, tag, together
from ...draw.scores import scores_table, total_gain_first, who_leads


def experiment(
    truth: str,
    pictures: Content,
    names: Sequence[str],
    scores: Scores,
    finding: Content = None,
    mark_unused: bool = True,
) -> Markup:
    """Without a `finding`, it says who leads."""
    scores = total_gain_first(scores)  # as a phone shows only a few
    measures = scores_table(names, scores, mark_unused=mark_unused)
    return together(
        html('<p class="xt-note"><b>The truth:</b> {}</p>', truth),
        tag("div", pictures, class_="xt-row"),
        tag("div", measures, class_="xt-scroll xt-measures", tabindex=0),
        tag("p", finding or who_leads(names, scores), class_="xt-finding", aria_live="polite"),
    )
