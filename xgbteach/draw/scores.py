"""Every measure for every feature, as numbers with bars."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from ..core.metrics import Scores, leaders
from .markup import html, tag, together
from .rows import table
from .text import chip, joined, num, tint

STAR = html('<span role="img" aria-label="leader">★</span> ')


def bar(value: float, top: float) -> Markup:
    """The bar under a number, as long as its share of `top`."""
    return tag("i", style=f"width:{100 * max(value, 0) / (top or 1):.0f}%")


def scores_table(
    names: Sequence[str],
    scores: Scores,
    pickable: bool = True,
    before: Scores | None = None,
    mark_unused: bool = True,
) -> Markup:
    """NaN is left open. A score that differs from the one `before` shows its old value too."""
    lead = {measure: leaders(values) for measure, values in scores.items()}
    top = {measure: np.nanmax(values, initial=0) for measure, values in scores.items()}

    def cell(feature: int, measure: str) -> Markup:
        value = scores[measure][feature]
        if np.isnan(value):
            return tag("td", tag("div", "–"))
        label = f"{measure} of {names[feature]}: {num(value)}"
        star, under = None, bar(value, top[measure])
        if lead[measure][feature]:
            star = STAR
            label += ", leader"
        old = num(before[measure][feature]) if before else num(value)
        if old != num(value):
            under = tag("small", f"was {old}", class_="xt-was")
            label += f", was {old}"
        if not pickable:
            return tag("td", tag("div", star, num(value), under))
        button = {
            "class_": "xt-changed" if old != num(value) else None,
            "data_pick": f"f{feature}.{measure}",
            "aria_label": label,
        }
        return tag("td", tag("button", star, num(value), under, **button))

    def line(feature: int) -> Markup:
        name = chip(feature, names[feature])
        if mark_unused and "weight" in scores and scores["weight"][feature] == 0:
            name += html(" <small>unused</small>")
        values = (cell(feature, measure) for measure in scores)
        return tag("tr", tag("th", name, scope="row"), values, style=tint(feature))

    return table("xt-scores", ["feature", *scores], map(line, range(len(names))))


def who_leads(names: Sequence[str], scores: Scores) -> Markup:
    """In words, which feature comes first by which measures."""
    won: dict[tuple[int, ...], list[str]] = {}
    for measure, values in scores.items():
        if first := tuple(np.flatnonzero(leaders(values)).tolist()):
            won.setdefault(first, []).append(measure)

    sentences = []
    for first in sorted(won, key=lambda features: (len(features), features)):
        who = joined(chip(feature, names[feature]) for feature in first)
        verb = "leads" if len(first) == 1 else "tie"
        measures = "every measure" if len(won[first]) == len(scores) else joined(won[first])
        sentences.append(html("{} {} on {}. ", who, verb, measures))
    return together(sentences).rstrip()
