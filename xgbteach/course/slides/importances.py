"""The steps on the five metrics: their answers, the arithmetic of each, and a "what if?"."""

from collections.abc import Iterator, Sequence

import numpy as np
from markupsafe import Markup

from ...core.example import Example
from ...core.metrics import METRICS, Metric, Scores, leaders, stored_scores
from ...core.nodes import Node
from ...core.trace import Tree
from ...draw.layout import condition
from ...draw.markup import Content, classes, html, tag, together
from ...draw.scores import STAR, bar, scores_table, who_leads
from ...draw.text import cells, chip, count, joined, num, shortened, tint
from ...draw.working import metric_sum, terms_of
from ...scenes.what_if import effect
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
        five_answers(example.names, scores, _shown(scores)),
        None,
        html(
            "<p>One tree learned to predict {} from {}. XGBoost has five answers. {}</p>",
            shortened(example.target, 14),
            count(len(example), "row"),
            finding,
        ),
        "Ask who has seen a plot of feature importances, and which of these five it showed. "
        "By the end the class will have worked out every bar by hand.",
    )


def _shown(*versions: Scores) -> list[int]:
    """The features that get a bar: every leader that fits, and then those that gain most."""
    leads = np.sum([leaders(values) for scores in versions for values in scores.values()], axis=0)
    gains = np.sum([scores["total_gain"] for scores in versions], axis=0)
    return sorted(np.lexsort((gains, leads))[-MOST_BARS:].tolist())


def five_answers(
    names: Sequence[str], scores: Scores, features: Sequence[int], before: Scores | None = None
) -> Markup:
    """A card for each metric, with its leader and bars. The numbers are left to be worked out."""

    def leader(values: np.ndarray) -> str:
        first = np.flatnonzero(leaders(values)).tolist()
        if len(first) == 1:
            return names[first[0]]
        return "a tie" if len(first) else "none"

    cards = []
    for metric, values in scores.items():
        first = np.flatnonzero(leaders(values)).tolist()
        was = None
        if before is not None and leader(before[metric]) != leader(values):
            was = f"was {leader(before[metric])}"
        bars = [
            tag("li", tag("span", names[f]), bar(values[f], values.max()), style=tint(f))
            for f in features
        ]
        cards.append(
            tag(
                "div",
                tag("p", metric, class_="xt-metric"),
                tag("p", leader(values), class_="xt-leader"),
                tag("p", was, class_="xt-earlier"),
                tag("ul", bars),
                class_=classes("xt-card", "xt-changed" if was else None),
                style=tint(first[0]) if len(first) == 1 else None,
            )
        )
    size = pictures.type_size(max(pictures.ems(leader(values)) for values in scores.values()), 3.2)
    return tag("div", cards, class_="xt-cards", style=f"--fit:{max(size, 0.42):.2f}")


def one_by_one(tree: Tree, scores: Scores) -> Iterator[Step]:
    names = tree.example.names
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
            html("<p>{} {}</p>", _leads(names, metric, values), _source(name)),
            note,
        )


def _leads(names: Sequence[str], metric: Metric, values: np.ndarray) -> Markup:
    first = np.flatnonzero(leaders(values)).tolist()
    who = joined(chip(feature, shortened(names[feature], 14)) for feature in first)
    return html("<b>{} {} on {}.</b>", who, "leads" if len(first) == 1 else "tie", metric.name)


def _source(name: str) -> Markup:
    return html('<code>get_score(importance_type="{}")</code> agrees.', name)


def _split_lists(tree: Tree, metric: Metric, values: np.ndarray | None) -> Markup:
    """Each feature's splits in a line, and the sum over them once its `values` are revealed."""
    splits, names = tree.root.splits(), tree.example.names
    used = sorted({node.feature for node in splits})
    lines, longest = [], 0
    for feature in used:
        own = [node for node in splits if node.feature == feature]
        boxes = [_split_box(node, metric, values is not None) for node in own]
        if len(own) > MOST_BOXES:
            boxes[MOST_BOXES - 1 :] = [tag("span", f"and {len(own) - MOST_BOXES + 1} more")]
        longest = max(longest, len(boxes))
        result: Content = UNKNOWN
        if values is not None:
            worked = metric_sum(metric, terms_of(metric, splits, feature))
            star = STAR if leaders(values)[feature] else None
            result = [tag("b", star, worked), bar(values[feature], values.max())]
        lines.append(
            tag(
                "div",
                tag("p", chip(feature, shortened(names[feature], 9))),
                tag("div", boxes, class_="xt-boxes"),
                tag("p", result, class_="xt-result"),
                style=tint(feature),
            )
        )
    unused = [shortened(name, 9) for feature, name in enumerate(names) if feature not in used]
    if unused:
        lines.append(html('<p class="xt-soft">No split uses {}: 0.</p>', joined(unused)))
    name_ems = max(pictures.ems(shortened(names[feature], 9)) for feature in used)
    size = min(pictures.type_size(name_ems + 9 * longest + 12, 42), 3.4 / len(lines))
    return tag("div", lines, class_="xt-lists", style=f"--fit:{size:.2f}")


def _split_box(node: Node, metric: Metric, revealed: bool) -> Markup:
    def line(adds: str, text: str) -> Markup:
        return tag("mark" if revealed and metric.adds == adds else "span", text)

    return tag(
        "p",
        line("one", shortened(" ".join(condition(node)), 9)),
        line("gain", f"gain {num(node.gain)}"),
        line("cover", f"cover {num(node.cover)}"),
    )


def verdict(tree: Tree, scores: Scores) -> Step:
    names = [shortened(name, 9) for name in tree.example.names]
    size = min(1, 4.6 / (len(names) + 1))
    table = scores_table(names, scores, pickable=False)
    return Step(
        "Five importances",
        "So which feature matters most?",
        five_answers(tree.example.names, scores, _shown(scores)),
        tag("div", table, class_="xt-summary", style=f"--fit:{size:.2f}"),
        html(
            '<p class="xt-less">{}</p><p><b>Always say which importance you mean.</b></p>',
            who_leads(names, scores),
        ),
        "All five come from one list of splits, and each asks another question of it. They "
        "describe the model, and not the world: a tree finds splits in random labels too.",
    )


def what_if(tree: Tree, scores: Scores) -> Step:
    example, depth = tree.example, tree.settings.max_depth
    others = [_with_other_label(example, row) for row in range(len(example))]
    results = [stored_scores(other.train(depth)) for other in others]
    row = int(np.argmax([_difference(scores, result) for result in results]))
    old, new = (shortened(cells(rows.label)[row], 8) for rows in (example, others[row]))
    features = _shown(scores, results[row])
    return Step(
        "What if?",
        html(
            "One label changes: row {} has {} = <b>{}</b>, and not {}. Do the answers stay?",
            *(row, shortened(example.target, 12), new, old),
        ),
        five_answers(example.names, scores, features),
        five_answers(example.names, results[row], features, before=scores),
        together(
            html("<p><b>{}</b> ", effect(example.names, scores, results[row])),
            html("An importance describes one model, trained on one set of rows.</p>"),
        ),
        "XGBoost was trained again for each row in turn, and this row changed most. "
        "In the lab of lesson 1 the class can change any row themselves.",
    )


def _with_other_label(example: Example, row: int) -> Example:
    """A flipped label, or for numbers the other end of their range."""
    low, high = (0, 1) if example.label.is_zero_or_one else (example.y.min(), example.y.max())
    other = low if example.y[row] > (low + high) / 2 else high
    return example.changed(row, len(example.columns), other)


def _difference(before: Scores, after: Scores) -> float:
    """How far the features' shares of each metric have moved, in all."""

    def shares(values: np.ndarray) -> np.ndarray:
        return values / (values.sum() or 1)

    return sum(abs(shares(after[metric]) - shares(before[metric])).sum() for metric in METRICS)
