"""Every measure for every feature, as numbers with bars, and in words who leads."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from ..core.metrics import Scores, leaders, leading, ranks
from .colours import chip, tint
from .markup import Content, html, tag
from .rows import table
from .text import joined, num

STAR = html('<span role="img" aria-label="leader">★</span> ')
MOST_NAMED = 3  # features in a tie


@dataclass(frozen=True)
class Score:
    """One feature's value of one measure, and how it stands among the other features'."""

    feature: int
    name: str
    measure: str
    value: float
    rank: int
    leads: bool
    top: float

    @property
    def number(self) -> Content:
        return "–" if np.isnan(self.value) else [STAR if self.leads else None, num(self.value)]

    @property
    def bar(self) -> Markup:
        return bar(self.value, self.top)

    @property
    def spoken(self) -> str:
        words = f"{self.measure} of {self.name}: {num(self.value)}"
        return f"{words}, leader" if self.leads else words


def bar(value: float, top: float) -> Markup:
    """The bar under a number, as long as its share of `top`."""
    return tag("i", style=f"width:{100 * max(value, 0) / (top or 1):.0f}%")


def plain_cell(score: Score) -> Markup:
    return tag("td", tag("div", score.number, score.bar))


def scores_table(
    names: Sequence[str],
    scores: Scores,
    cell: Callable[[Score], Markup] = plain_cell,
    *,
    features: Iterable[int] | None = None,
    heads: Iterable[Content] | None = None,
    mark_unused: bool = True,
) -> Markup:
    """A line for each of `features`, under the `heads`. Both default to all that there are."""
    places = {measure: ranks(values) for measure, values in scores.items()}
    leads = {measure: leaders(values) for measure, values in scores.items()}
    tops = {measure: np.nanmax(values, initial=0) for measure, values in scores.items()}

    def line(feature: int) -> Markup:
        name, cells = names[feature], []
        for measure, values in scores.items():
            standing = places[measure][feature], leads[measure][feature], tops[measure]
            cells.append(cell(Score(feature, name, measure, float(values[feature]), *standing)))
        head = chip(feature, name)
        if mark_unused and "weight" in scores and scores["weight"][feature] == 0:
            head += html(" <small>unused</small>")
        content = [tag("th", head, scope="row"), cells]
        return tag("tr", content, style=tint(feature), data_feature=feature)

    lines = map(line, features or range(len(names)))
    return table("xt-scores", ["feature", *(heads or scores)], lines)


def total_gain_first(scores: Scores) -> Scores:
    return {"total_gain": scores["total_gain"]} | scores


def who_leads(names: Sequence[str], scores: Scores) -> Markup:
    """A sentence for each feature, or tie, that comes first by some of the measures."""
    won: dict[tuple[int, ...], list[str]] = {}
    for measure, values in scores.items():
        if first := tuple(leading(values)):
            won.setdefault(first, []).append(measure)

    sentences = []
    for first, measures in won.items():
        who: Content = joined(chip(feature, names[feature]) for feature in first)
        if len(first) > MOST_NAMED:
            who = f"{len(first)} features"
        verb = "leads" if len(first) == 1 else "tie"
        on = "every measure" if len(measures) == len(scores) > 1 else joined(measures)
        sentences.append(html("{} {} on {}.", who, verb, on))
    return Markup(" ").join(sentences)
