"""The steps on the five metrics: their five answers, and the arithmetic of each."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from markupsafe import Markup

from ...core.metrics import METRICS, Metric, Scores, leaders, leading
from ...core.nodes import Node
from ...core.trace import Tree
from ...draw.colours import chip, tint
from ...draw.markup import Content, html, tag
from ...draw.node_words import condition
from ...draw.scores import STAR, bar, scores_table, who_leads
from ...draw.text import count, joined, num, shortened
from ...draw.working import metric_sum, terms_of
from . import pictures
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
MOST_BARS, MOST_BOXES = 4, 4  # for one metric, and for one feature
STAGE_WIDTH, STAGE_HEIGHT = 42, 15  # ems


def opening(tree: Tree, scores: Scores) -> Step:
    example = tree.example
    if not tree.root.children:
        finding = "Here all five are 0."
    elif len({tuple(leaders(values)) for values in scores.values()}) > 1:
        finding = html("<b>They disagree.</b>")
    else:
        finding = "Here they agree on the first place."
    return Step(
        "Five importances",
        html('<span class="xt-title">Which feature matters most?</span>'),
        _five_answers(example.names, scores),
        None,
        html(
            "<p>One tree learned to predict {} from {}.</p><p>XGBoost has five answers. {}</p>",
            shortened(example.target, 14),
            count(len(example), "row"),
            finding,
        ),
        "Ask who has seen a plot of feature importances, and which of these five it showed. "
        "By the end the class will have worked out every bar by hand.",
    )


def leader(names: Sequence[str], values: np.ndarray) -> Markup:
    """The name of the first feature, in its colour."""
    first = leading(values)
    if len(first) == 1:
        return tag("b", names[first[0]], class_="xt-leader", style=tint(first[0]))
    return tag("b", "a tie" if first else "none", class_="xt-leader")


def _five_answers(names: Sequence[str], scores: Scores) -> Markup:
    """A card for each metric, with its leader and bars. The numbers are left to be worked out."""
    leads = np.sum([leaders(values) for values in scores.values()], axis=0)
    by_standing = sorted(range(len(names)), key=lambda f: (leads[f], scores["total_gain"][f]))
    shown = sorted(by_standing[-MOST_BARS:])
    cards = []
    for metric, values in scores.items():
        first = leading(values)
        bars = [
            tag("li", tag("span", names[f]), bar(values[f], values.max()), style=tint(f))
            for f in shown
        ]
        content = [tag("p", metric), leader(names, values), tag("ul", bars)]
        style = tint(first[0]) if len(first) == 1 else None
        cards.append(tag("div", content, class_="xt-card", style=style))
    winners = [name for name, times in zip(names, leads) if times]
    longest = max(map(pictures.ems, winners or names))
    size = max(pictures.type_size(longest, 2.9), 0.42)
    return tag("div", cards, class_="xt-cards", style=f"--fit:{size:.2f}")


def one_by_one(tree: Tree, scores: Scores) -> Iterator[Step]:
    names = [shortened(name, 14) for name in tree.example.names]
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
                who_leads(names, {name: values}),
                name,
            ),
            note,
        )


def _split_lists(tree: Tree, metric: Metric, values: np.ndarray | None) -> Markup:
    """Each feature's splits in a line, and the sum over them once its `values` are revealed."""
    splits, names = tree.root.splits(), [shortened(name, 9) for name in tree.example.names]
    counts = Counter(node.feature for node in splits)
    longest = min(max(counts.values()), MOST_BOXES)
    brief = len(counts) > 3 or longest > 2

    lines = []
    for feature in sorted(counts):
        own = [node for node in splits if node.feature == feature]
        boxes = [_split_box(node, metric, brief, values is not None) for node in own]
        if len(own) > MOST_BOXES:
            boxes[MOST_BOXES - 1 :] = [tag("span", f"and {len(own) - MOST_BOXES + 1} more")]
        result = UNKNOWN if values is None else _result(splits, metric, values, feature, brief)
        line = [
            tag("p", chip(feature, names[feature])),
            tag("div", boxes, class_="xt-boxes"),
            tag("p", result, class_="xt-result"),
        ]
        lines.append(tag("div", line, style=tint(feature)))
    if unused := [name for feature, name in enumerate(names) if feature not in counts]:
        lines.append(html('<p class="xt-soft">No split uses {}: 0.</p>', joined(unused)))

    box_width, line_height = (5.5, 2.8) if brief else (10.5, 4.3)  # in ems
    ems = max(pictures.ems(names[feature]) for feature in counts) + box_width * longest + 15
    size = min(1.25, STAGE_WIDTH / ems, STAGE_HEIGHT / (line_height * len(lines)))
    return tag("div", lines, class_="xt-lists", style=f"--fit:{size:.2f}")


def _result(
    splits: list[Node], metric: Metric, values: np.ndarray, feature: int, brief: bool
) -> Content:
    """A feature's value, with its sum written out unless there is only room to be `brief`."""
    if brief:
        worked = f"{'average' if metric.averages else 'sum'} = {num(values[feature])}"
    else:
        worked = metric_sum(metric, terms_of(metric, splits, feature))
    star = STAR if feature in leading(values) else None
    return [tag("b", star, worked), bar(values[feature], values.max())]


def _split_box(node: Node, metric: Metric, brief: bool, revealed: bool) -> Markup:
    """The split as the tree shows it or, if `brief`, only the number that `metric` adds."""
    if brief:
        return tag("p", tag("span", num(metric.terms([node.gain], [node.cover])[0])))
    name, test = condition(node)
    lines = {
        "one": shortened(f"{shortened(name, 4)} {test}", 9),
        "gain": f"gain {num(node.gain)}",
        "cover": f"cover {num(node.cover)}",
    }
    marked = metric.adds if revealed else None
    return tag("p", (tag("mark" if adds == marked else "span", lines[adds]) for adds in lines))


def verdict(tree: Tree, scores: Scores) -> Step:
    names = [shortened(name, 12) for name in tree.example.names]
    size = min(1, 5.2 / (len(names) + 1), 35 / (30 + max(map(pictures.ems, names))))
    table = scores_table(names, scores)
    return Step(
        "Five importances",
        "So which feature matters most?",
        _five_answers(tree.example.names, scores),
        tag("div", table, class_="xt-summary", style=f"--fit:{size:.2f}"),
        html(
            "<p>Each metric asks a different question about the same splits.</p>"
            "<p><b>Always say which importance you mean.</b></p>"
        ),
        "Ask which one the class would report, and why. All five describe the model, and not the "
        "world: a tree finds splits in random labels too.",
    )
