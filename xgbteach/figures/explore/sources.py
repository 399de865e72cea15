"""The sum behind one score, its splits, and the one that is picked among them."""

import numpy as np
from markupsafe import Markup

from ...draw.markup import Content, html, tag
from ...draw.node_words import condition
from ...draw.text import num
from ...draw.working import metric_working
from ..scene import link
from .arithmetic import worked_out
from .offer import PAGE, Offer
from .overview import colours, late_share
from .path import whereabouts
from .traced import ALL, TracedModel
from .tree import open_at
from .view import HELD_OUT


def sources(offer: Offer, classes: str, feature: int, metric: str, page: int) -> Markup:
    study, view = offer.study, offer.study.views[classes]
    at = view.ranked(feature, metric)
    terms, (ranked_by, sizes) = view.terms(metric, at), view.sizes(metric)

    stored, remark = None, None
    if metric != HELD_OUT.name:
        if classes == ALL:
            stored = view.scores[metric][feature]
        if study.late < len(study.forest) and len(at):
            remark = f"Trees after the best round give {late_share(study, at, np.array(terms))}."
    name = study.features.names[feature]
    working = metric_working(feature, name, view.metrics[metric], terms, stored, remark)

    offered = len(at[: offer.splits])
    ranks = range(page * PAGE, min((page + 1) * PAGE, offered))
    choices = [_choice(study, int(at[rank]), rank, float(sizes[at[rank]])) for rank in ranks]
    return tag(
        "div",
        tag("div", working, aria_live="polite"),
        tag("div", choices, class_="xt-choices", data_marks="rank"),
        _pages(ranked_by, ranks, offered, len(at)),
        class_="xt-working xt-sources",
        style=colours(study, classes, [feature]),
    )


def _choice(study: TracedModel, at: int, rank: int, size: float) -> Markup:
    _, test = condition(study.node(at), study.spell)
    place = tag("span", f"tree {study.forest.tree[at]}")
    return tag("button", place, tag("span", test), tag("b", num(size)), data_set=link(rank=rank))


def _pages(by: str, ranks: range, offered: int, splits: int) -> Content:
    if not ranks:
        return None
    says = f"Splits {ranks.start + 1:,} to {ranks.stop:,} of {splits:,}, by {by}"
    if len(ranks) == splits:
        says = f"Its splits, by {by}"
    turns = []
    for words, sign, first in (("Larger", "‹", ranks.start - PAGE), ("Smaller", "›", ranks.stop)):
        if 0 <= first < offered:
            turn = link(page=first // PAGE, rank=first)
            turns.append(tag("button", sign, data_set=turn, aria_label=f"{words} splits"))
        elif offered > PAGE:  # it keeps the place, so that the other button keeps the focus
            turns.append(tag("i", sign, class_="xt-room"))
    return tag("p", tag("span", says, class_="xt-soft"), turns, class_="xt-head")


def picked_split(offer: Offer, classes: str, feature: int, metric: str, rank: int) -> Markup:
    study, forest = offer.study, offer.study.forest
    ranked = study.views[classes].ranked(feature, metric)
    if rank < len(ranked):
        at = int(ranked[rank])
        about: Content = whereabouts(study, at)
        body: Content = worked_out(study, at, held_out=metric == HELD_OUT.name)
    else:
        at = int(forest.starts[study.views[classes].trees[0]])
        about, body = html("There is no split to show."), None

    button = None
    if forest.tree[at] in offer.trees(classes):
        words = "Show the whole tree" if body else "Show the first tree"
        button = tag("button", words, data_set=open_at(study, at))
    return tag(
        "div",
        tag("p", tag("span", about), button, class_="xt-head"),
        body,
        class_="xt-working xt-picked",
        style=colours(study, classes, [feature]),
        aria_live="polite",
    )
