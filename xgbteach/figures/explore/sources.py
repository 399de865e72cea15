"""The sum behind one score: its columns, its splits, and the one that is picked among them."""

import numpy as np
from markupsafe import Markup

from ...core.metrics import METRICS
from ...draw.markup import Content, html, isolated, tag
from ...draw.node_words import condition
from ...draw.text import count, nums
from ...draw.working import metric_working
from ..scene import link
from .arithmetic import worked_out
from .reasons import about_tree
from .subset import HELD_OUT, PAGE, TreeSubset
from .tree import open_at

CLOSED = {"feature": None, "column": None, "rank": 0}


def trace(
    subset: TreeSubset, measure: str, feature: int | None, column: int | None, rank: int
) -> Markup:
    """`column` is one of the feature's columns in the model. None is all of them."""
    model = subset.model
    metric = subset.metrics.get(measure, METRICS["total_gain"])
    feature = subset.listed[0] if feature is None else feature
    if feature not in range(len(model.features.names)):
        raise ValueError(f"feature is a column's number, counted from 0, not {feature!r}.")
    at, sizes = subset.ranked(metric, feature)
    name = model.features.names[feature]
    own = np.flatnonzero(model.features.of_column == feature)
    columns = _columns(subset, metric.name, feature, own, column) if len(own) > 1 else None
    if column is not None:
        if column not in own:
            raise ValueError(f"column is one of {name}'s, {own.tolist()}, not {column!r}.")
        name = _short(model.forest.names[column])
        own = own[own == column]
        kept = model.forest.feature[at] == column
        at, sizes = at[kept], sizes[kept]

    is_stored = subset.is_whole_model and len(own) == 1 and metric is not HELD_OUT
    stored = subset.by_column[metric.name][own[0]] if is_stored else None
    terms = [1] * len(at) if metric.adds == "one" else sizes.tolist()
    close = tag("button", "×", data_set=link(**CLOSED), aria_label="Close", class_="xt-close")
    by = "held-out gain" if metric is HELD_OUT else "cover" if metric.adds == "cover" else "gain"
    splits = _splits(subset, at, sizes, by, {"feature": feature, "column": column}, rank)
    working = tag("div", metric_working(feature, name, metric, terms, stored), aria_live="polite")
    picks = tag("div", columns, splits, class_="xt-picks")
    panel = tag("div", close, working, picks, class_="xt-working xt-sources")
    return panel + _picked(subset, int(at[rank]), metric is HELD_OUT) if len(at) else panel


def _short(column: str) -> str:
    """Without the name of the Pipeline's step."""
    return column.split("__", 1)[-1]


def _columns(
    subset: TreeSubset, metric: str, feature: int, own: np.ndarray, picked: int | None
) -> Markup:
    scores, names = subset.by_column[metric], subset.model.forest.names
    shown = own[np.argsort(-scores[own], kind="stable")][: subset.most_columns].tolist()
    words = ["all together", *(_short(names[column]) for column in shown)]
    numbers = nums([subset.scores[metric][feature], *scores[shown]])
    choices = (
        _choice(text, number, column == picked, link(feature=feature, column=column, rank=0))
        for column, text, number in zip([None, *shown], words, numbers)
    )
    top = f": the top {len(shown)}" if len(shown) < len(own) else ""
    return _listing(f"Its {len(own):,} columns{top}", choices, "xt-columns")


def _splits(
    subset: TreeSubset,
    at: np.ndarray,
    sizes: np.ndarray,
    by: str,
    whose: dict[str, int | None],
    rank: int,
) -> Content:
    if rank not in range(len(at) or 1):
        raise ValueError(
            f"rank counts this score's {count(len(at), 'split')} from 0, not {rank!r}."
        )
    model = subset.model
    offered = len(at[: subset.most_splits])
    first = rank - rank % PAGE
    ranks = range(first, min(first + PAGE, offered))
    choices, turns = [], []
    for each, size in zip(ranks, nums(sizes[ranks].tolist())):
        name, test = condition(model.split(int(at[each])), model.spell)
        if name != model.features.names[model.split(int(at[each])).feature]:
            test = f"{isolated(name)} {test}"
        place = tag("small", f"tree {model.forest.tree[at[each]]}")
        choices.append(_choice([place, test], size, each == rank, link(**whose, rank=each)))
    for words, sign, start in (("Larger", "‹", first - PAGE), ("Smaller", "›", first + PAGE)):
        if 0 <= start < offered:
            turn = link(**whose, rank=start)
            turns.append(tag("button", sign, data_set=turn, aria_label=f"{words} splits"))
        elif offered > PAGE:  # it keeps the place, so that the other button keeps the focus
            turns.append(tag("i", sign, class_="xt-room"))
    says = f"Splits {first + 1:,} to {ranks.stop:,} of {len(at):,}, by {by}"
    return _listing(says, choices, "xt-splits", turns) if len(at) else None


def _choice(words: Content, number: str, is_picked: bool, to: str) -> Markup:
    content = tag("span", words), tag("b", number)
    return tag("button", content, data_set=to, aria_pressed=str(is_picked).lower())


def _listing(says: str, choices: Content, kind: str, turns: Content = None) -> Markup:
    head = tag("p", tag("span", says, class_="xt-soft"), turns, class_="xt-head")
    return tag("div", head, tag("div", choices, class_="xt-choices"), class_=kind)


def _picked(subset: TreeSubset, at: int, held_out: bool) -> Markup:
    model = subset.model
    tree = int(model.forest.tree[at])
    about = html("<b>Tree {}, node {}</b>{}", tree, model.split(at).id, about_tree(model, tree))
    button = None
    if tree in subset.whole_trees:
        button = tag("button", "Show the whole tree", data_set=open_at(model, at))
    head = tag("p", tag("span", about), button, class_="xt-head")
    working = worked_out(model, at, held_out)
    return tag("div", head, working, class_="xt-working xt-picked", aria_live="polite")
