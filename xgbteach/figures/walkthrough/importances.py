"""The steps on the five metrics: their five answers, and the arithmetic of each."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from markupsafe import Markup

from ...core.metrics import METRICS, Metric, Scores, leaders, leading
from ...core.nodes import Node
from ...core.trace import Tree
from ...draw.colours import chip, tint
from ...draw.markup import html, isolated, tag
from ...draw.node_words import condition
from ...draw.scores import STAR, bar, scores_table, who_leads
from ...draw.text import count, joined, num
from ...draw.working import metric_sum, terms_of
from .deck import Step
from .growth import UNKNOWN

NOTES = {  # in an order in which each metric builds on the one before
    "weight": "Have the class count the boxes. A split of two rows counts as much as the root.",
    "total_cover": "A row counts again at each split that it passes. Cover is the number of "
    "rows only where every h is 1.",
    "cover": "This is total_cover ÷ weight. It is high for a feature that splits near the root.",
    "total_gain": "This is the ranking that is most often advised. Lesson 4 shows when it fails.",
    "gain": "This is total_gain ÷ weight. feature_importances_ reports it, rescaled.",
}


def opening(tree: Tree, scores: Scores) -> Step:
    example = tree.example
    if not tree.root.children:
        finding = "Here all five are 0."
    elif len(example.columns) == 1:
        finding = "Here there is only one feature to rank."
    elif always := np.flatnonzero(np.all([leaders(v) for v in scores.values()], axis=0)).tolist():
        who = joined(chip(feature, example.names[feature]) for feature in always)
        finding = html("Here none of them puts another feature above {}.", who)
    else:
        finding = html("<b>They disagree.</b>")
    return Step(
        "Five importances",
        html('<span class="xt-title">Which feature matters most?</span>'),
        five_answers(example.names, scores),
        None,
        html(
            "<p>One tree learned to predict {} from {}.</p><p>XGBoost has five answers. {}</p>",
            isolated(example.target),
            count(len(example), "row"),
            finding,
        ),
        "Ask who has seen a plot of feature importances, and which of these five it showed. "
        "By the end the class will have worked out every bar by hand.",
    )


def five_answers(names: Sequence[str], scores: Scores, before: Scores | None = None) -> Markup:
    """A card for each metric, with its leader and bars, and marked if another led `before`."""
    cards = []
    for metric, values in scores.items():
        first = leading(values)
        bars = [
            tag("li", tag("span", names[f]), bar(values[f], values.max()), style=tint(f))
            for f in np.flatnonzero(scores["weight"]).tolist()
        ]
        name, style = "a tie" if first else "none", None
        if len(first) == 1:
            name, style = names[first[0]], tint(first[0])
        content = [tag("p", metric), tag("b", name, class_="xt-leader"), tag("ul", bars)]
        kind = "xt-card xt-changed" if before and leading(before[metric]) != first else "xt-card"
        cards.append(tag("div", content, class_=kind, style=style))
    return tag("div", cards, class_="xt-standings" if before else "xt-cards")


def one_by_one(tree: Tree, scores: Scores) -> Iterator[Step]:
    for number, (name, note) in enumerate(NOTES.items(), 1):
        metric, values = METRICS[name], scores[name]
        question = html("A feature's <b>{}</b> {}. What is it for each?", name, metric.meaning)
        if name == "total_cover":
            question = html("A split's <b>cover</b> is its H. {}", question)
        yield Step(
            f"Importance {number} of {len(NOTES)}",
            question,
            _split_lists(tree, metric, None),
            _split_lists(tree, metric, values),
            html(
                "<p><b>{}</b></p>"
                '<p>This is what <code>get_score(importance_type="{}")</code> returns.</p>',
                who_leads(tree.example.names, {name: values}),
                name,
            ),
            note,
        )


def _split_lists(tree: Tree, metric: Metric, values: np.ndarray | None) -> Markup:
    """Each feature's splits in a line, and the sum over them once its `values` are revealed."""
    splits, names = tree.root.splits(), tree.example.names
    counts = Counter(node.feature for node in splits)
    brief = len(counts) > 3 or max(counts.values()) > 2

    lines = []
    for feature in sorted(counts):
        own = [node for node in splits if node.feature == feature]
        boxes = [_split_box(node, metric, brief, values is not None) for node in own]
        result = UNKNOWN
        if values is not None:
            star = STAR if feature in leading(values) else None
            worked = metric_sum(metric, terms_of(metric, splits, feature), float(values[feature]))
            result = tag("b", star, worked) + bar(values[feature], values.max())
        line = [
            tag("p", chip(feature, names[feature])),
            tag("div", boxes, class_="xt-boxes"),
            tag("p", result, class_="xt-result"),
        ]
        lines.append(tag("div", line, style=tint(feature)))
    if unused := [isolated(name) for feature, name in enumerate(names) if feature not in counts]:
        lines.append(html('<p class="xt-soft">No split uses {}: 0.</p>', joined(unused)))
    return tag("div", lines, class_="xt-lists")


def _split_box(node: Node, metric: Metric, brief: bool, revealed: bool) -> Markup:
    """The split as the tree shows it or, if `brief`, only the number that `metric` adds."""
    if brief:
        return tag("p", tag("span", num(metric.terms([node.gain], [node.cover])[0])))
    lines = {
        "one": condition(node)[1],
        "gain": f"gain {num(node.gain)}",
        "cover": f"cover {num(node.cover)}",
    }
    marked = metric.adds if revealed else None
    return tag("p", (tag("mark" if adds == marked else "span", lines[adds]) for adds in lines))


def verdict(tree: Tree, scores: Scores) -> Step:
    return Step(
        "Five importances",
        "So which feature matters most?",
        five_answers(tree.example.names, scores),
        tag("div", scores_table(tree.example.names, scores), class_="xt-summary"),
        html(
            "<p>Each metric asks a different question about the same splits.</p>"
            "<p><b>Always say which importance you mean.</b></p>"
        ),
        "Ask which one the class would report, and why. All five describe the model, and not the "
        "world: a tree finds splits in random labels too.",
    )
