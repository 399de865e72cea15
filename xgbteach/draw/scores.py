"""Every measure for every feature, as numbers with bars."""

from collections.abc import Callable, Sequence
from html import escape

import numpy as np

from ..models.scores import METRICS, Scores, leaders, ranks
from .rows import table
from .text import chip, colour, joined, num

Action = Callable[[int, str], str]


def pickable(feature: int, metric: str) -> str:
    return f'data-pick="f{feature}.{metric}"'


def scores_table(
    names: Sequence[str],
    scores: Scores,
    action: Action | None = pickable,
    ranked: Sequence[int] | None = None,
    mark_unused: bool = True,
) -> str:
    """`action` gives the attributes that make one of the five a button. NaN is left open.

    `ranked` lists the features of a long table, which gets ranks and sortable columns.
    """
    lead = {measure: leaders(values) for measure, values in scores.items()}
    top = {measure: np.nanmax(values, initial=0) or 1 for measure, values in scores.items()}
    rank = {measure: ranks(values) for measure, values in scores.items() if ranked}

    def cell(feature: int, measure: str) -> str:
        value = scores[measure][feature]
        if np.isnan(value):
            return '<td data-value="-Infinity"><div>–</div></td>'
        star = '<span role="img" aria-label="leader">★</span> ' * bool(lead[measure][feature])
        place = f"#{rank[measure][feature]} " if rank and value > 0 and not star else ""
        bar = f'<i style="width:{100 * max(value, 0) / top[measure]:.0f}%"></i>'
        inner = (f"<small>{place}</small>" if place else star) + num(value) + bar
        if action and measure in METRICS:
            label = escape(f"{measure} of {names[feature]}: {place}{num(value)}")
            label += ", leader" * bool(star)
            inner = f'<button {action(feature, measure)} aria-label="{label}">{inner}</button>'
        else:
            inner = f"<div>{inner}</div>"
        return f'<td data-value="{value:.7g}">{inner}</td>' if rank else f"<td>{inner}</td>"

    def spread(feature: int) -> str:
        places = [rank[metric][feature] for metric in METRICS]
        low, high = min(places), max(places)
        text = f"#{low}" if low == high else f"#{low} to #{high}"
        text = f"<mark>{text}</mark>" if high - low >= max(2, low) else text
        return f'<td data-value="{high - low}">{text if scores["weight"][feature] else ""}</td>'

    lines = [
        f'<tr style="--c:{colour(feature)}"><th scope="row">{chip(feature, names[feature])}'
        + " <small>unused</small>" * bool(mark_unused and scores["weight"][feature] == 0)
        + f"</th>{''.join(cell(feature, measure) for measure in scores)}"
        + f"{spread(feature) if rank else ''}</tr>"
        for feature in ranked or range(len(names))
    ]
    heads = list(scores)
    if rank:
        heads = [f'<button data-sort="">{head}</button>' for head in [*heads, "ranks"]]
    return table("xt-scores", ["feature", *heads], lines)


def who_leads(names: Sequence[str], scores: Scores) -> str:
    """In words, which feature comes first by which measures."""
    won: dict[tuple[int, ...], list[str]] = {}
    for measure, values in scores.items():
        won.setdefault(tuple(np.flatnonzero(leaders(values)).tolist()), []).append(measure)
    return " ".join(
        f"{joined(chip(i, names[i]) for i in first)} {'tie' if first[1:] else 'leads'} on "
        f"{'every measure' if len(by) == len(scores) else joined(by)}."
        for first, by in sorted(won.items(), key=lambda item: (len(item[0]), item[0]))
        if first
    )
