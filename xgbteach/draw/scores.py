"""Every measure for every feature, as numbers with bars, and in words who leads."""

from collections.abc import Iterator, Sequence

import numpy as np
from markupsafe import Markup

from ..core.metrics import Scores, leaders, leading
from .colours import chip, tint
from .markup import Content, html, tag
from .rows import table
from .text import joined, nums

STAR = html('<span role="img" aria-label="leader">★</span> ')
MOST_NAMED = 3  # features in a tie


def bar(value: float, top: float) -> Markup:
    """The bar under a number, as long as its share of `top`."""
    return tag("i", style=f"width:{100 * np.fmax(value, 0) / (top or 1):.0f}%")


def scores_table(names: Sequence[str], scores: Scores, features: Sequence[int] = ()) -> Markup:
    """A line for each of `features`, or else for all that there are."""
    features = list(features or range(len(names)))
    columns = [_column(values, features) for values in scores.values()]
    lines = []
    for feature, *cells in zip(features, *columns):
        head = chip(feature, names[feature])
        if "weight" in scores and scores["weight"][feature] == 0:
            head += html(" <small>unused</small>")
        lines.append(tag("tr", tag("th", head, scope="row"), cells, style=tint(feature)))
    return table("xt-scores", ["feature", *scores], lines)


def _column(values: np.ndarray, features: list[int]) -> Iterator[Markup]:
    leads, top = leaders(values), np.nanmax(values, initial=0)
    for feature, text in zip(features, nums(np.nan_to_num(values[features]).tolist())):
        number = "–" if np.isnan(values[feature]) else [STAR if leads[feature] else None, text]
        yield tag("td", tag("div", number, bar(values[feature], top)))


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
