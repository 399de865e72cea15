"""One ranking as bars and, folded under it, every score."""

import numpy as np
from markupsafe import Markup

from ...draw.markup import html, isolated, tag, together
from ...draw.scores import scores_table, total_gain_first, who_leads
from ...draw.text import count, nums
from ..scene import link
from .reasons import OTHER_ROWS, has_other_rows
from .subset import ALL, TreeSubset

IN_VIEW = 12  # bars
MEANINGS = {"permutation": "is how much the loss on new rows rises when it is shuffled"}


def ranking(subset: TreeSubset, metric: str) -> Markup:
    scores = total_gain_first(subset.scores)
    if metric not in scores and metric not in subset.model.extras.more:
        raise ValueError(f"metric is one of {', '.join(scores)}, not {metric!r}.")
    metric = metric if metric in scores else "total_gain"  # a class lacks the caller's measures
    tabs = (
        tag("button", name, data_set=link(metric=name), aria_pressed=str(name == metric).lower())
        for name in scores
    )
    meanings = MEANINGS | {name: each.meaning for name, each in subset.metrics.items()}
    scroll = ", or scroll for more" if len(subset.listed) > IN_VIEW else ""
    hint = tag("span", f" Pick a bar to trace it{scroll}.", class_="xt-hint")
    return together(
        tag("div", tabs, class_="xt-rank-by", role="group", aria_label="Rank by"),
        tag("p", f"A feature’s {metric} {meanings[metric]}.", hint, class_="xt-soft xt-meaning"),
        _bars(subset, metric),
    )


def _bars(subset: TreeSubset, metric: str) -> Markup:
    features, scores = subset.listed, subset.scores[metric]
    if metric in subset.metrics:
        features = sorted(features, key=lambda feature: -scores[feature])
    values = np.nan_to_num(scores[features])
    low, high = values.min(initial=0), values.max(initial=0)
    scale = 100 / (high - low or 1)
    numbers = nums(values.tolist())
    bars = []
    for feature, value, number in zip(features, values, numbers):
        name = subset.model.features.names[feature]
        if np.isnan(scores[feature]) or not subset.scores["weight"][feature]:
            number = "–" if subset.scores["weight"][feature] else "unused"
        start = scale * (min(value, 0) - low)
        place = f"margin-left:{start:.1f}%;width:{scale * abs(value):.1f}%"
        bar = tag("i", style=place, class_="xt-below" if value < 0 else None)
        content = tag("span", isolated(name), title=name), tag("span", bar, tag("b", number))
        bars.append(tag("button", content, data_set=link(feature=feature, column=None, rank=0)))
    room = f"--digits:{max(6, *map(len, numbers))}"
    return tag("div", bars, class_="xt-ranking", data_marks="feature", style=room)


def all_scores(subset: TreeSubset) -> Markup:
    names, scores = subset.model.features.names, subset.scores
    features = count(len(names), "feature")
    if len(subset.listed) < len(names):
        features = f"{len(subset.listed)} of {features}"
    of = "" if subset.name == ALL else f" of {subset.name}"
    size = f"{count(len(subset.splits), 'split')} in {count(len(subset.trees), 'tree')}{of}"
    if late := int((subset.trees >= subset.model.late).sum()):
        size += f", {late:,} of them after the best round"
    other_rows = tag("p", tag("mark", OTHER_ROWS)) if has_other_rows(subset.model, 0) else None
    title = html("<summary>All the scores <small>{}, {}</small></summary>", features, size)
    leads = tag("p", who_leads(names, total_gain_first(scores)))
    table = tag("div", scores_table(names, scores, features=subset.listed), class_="xt-long")
    return tag("div", tag("details", title, leads, table), other_rows, class_="xt-about")
