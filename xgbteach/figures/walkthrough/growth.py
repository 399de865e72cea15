"""The steps in which the tree grows: errors, a split, its gain, and the splits after it."""

from collections.abc import Iterator

import numpy as np
from markupsafe import Markup

from ...core.nodes import Node
from ...core.objectives import LOGISTIC
from ...core.search import cuts
from ...core.trace import Tree
from ...draw.markup import Content, html, tag
from ...draw.rows import g_and_h
from ...draw.sums import added_up
from ...draw.text import count, num
from ...draw.working import gain_sum, gain_sums, penalty_text, split_name, sum_line, sums_text
from ..stopping import all_leaves, leaf_reasons, no_split_note
from . import pictures
from .deck import Step

TOPIC = "One tree"
WHERE_TO_CUT = "Where would you cut, to keep rows with similar errors together?"
UNKNOWN = html('<b class="xt-unknown">?</b>')


def errors(tree: Tree) -> Step:
    example, start = tree.example, num(tree.prediction[0])
    if tree.objective is LOGISTIC:
        guess, weight = f"the probability p = {start}", f"p × (1 − p) = {num(tree.h[0])}"
    else:
        guess, weight = start, "1"
    plot = pictures.plot(tree, tree.root, made=[])
    unknown = [UNKNOWN] * len(example)
    return Step(
        TOPIC,
        html("The model starts by predicting {} for every row. How wrong is it?", guess),
        [pictures.rows(tree, {"error g": unknown}), plot],
        [pictures.rows(tree, {"error g": g_and_h(tree)["g"]}), plot],
        html(
            "<p>A row's error is <b>g</b> = prediction − label. "
            "Each row also has <b>h</b> = {}: how much it counts.</p>",
            weight,
        ),
        "Read one row aloud. Where g is below 0, the prediction must rise. "
        "g is also called the gradient, and h the hessian.",
    )


def first_split(tree: Tree) -> Step:
    root = tree.root
    return Step(
        TOPIC,
        WHERE_TO_CUT,
        [pictures.plot(tree, root, made=[]), pictures.growing(tree, [], root)],
        [pictures.plot(tree, root, made=[root]), pictures.growing(tree, [root], gains=False)],
        html("<p>{}, and chose <b>{}</b>. Why this one?</p>", _tried(tree, root), split_name(root)),
        "Take a vote on the feature first, and then on the place. The next two steps give each "
        "cut a number, and XGBoost keeps the cut with the highest.",
    )


def _tried(tree: Tree, node: Node) -> str:
    """Where the best cut is forbidden, the class must hear why its vote did not win."""
    every = cuts(tree, tree.members[node.id])
    if max(every, key=lambda cut: cut.gain).allowed(tree.settings):
        return f"XGBoost tried {count(len(every), 'cut')}"
    allowed = count(sum(cut.allowed(tree.settings) for cut in every), "cut")
    return f"min_child_weight forbids the best cut. XGBoost tried the {allowed} that it allows"


def sums(tree: Tree) -> Step:
    def lines(node: Node, revealed: bool) -> list[Markup]:
        rows = [row for side in node.children for row in tree.members[side.id]]
        g = tree.g[rows if node is tree.root else tree.members[node.id]].tolist()
        what = "each bar"
        if len(g) > pictures.MOST_ROWS:
            what, g = "all bars up, and all down", [sum(np.maximum(g, 0)), sum(np.minimum(g, 0))]
        terms = added_up(g[0], g[1:], node.G).left
        G, H = (num(value) if revealed else UNKNOWN for value in (node.G, node.H))
        return [html("<small>{}:<br/>{}</small>", what, terms), html("G = {}, H = {}", G, H)]

    return Step(
        TOPIC,
        html(
            "Each bar is one row's error. <b>G</b> adds up a group's g, and <b>H</b> adds up its "
            "h, which is {} for each row. What are they?",
            num(tree.h[0]),
        ),
        pictures.groups(tree, lambda node: lines(node, False)),
        pictures.groups(tree, lambda node: lines(node, True)),
        html(
            "<p>Errors that point the same way make G large, and one step can correct them all. "
            "Opposite errors cancel. H is also called <b>cover</b>.</p>"
        ),
        "Ask which group one change of prediction would help most. The G of all rows is the sum "
        "of the two sides, and so is H.",
    )


def scores(tree: Tree) -> Step:
    settings, nodes = tree.settings, [*tree.root.children, tree.root]
    own, gain = gain_sums([node.sums for node in nodes], settings)

    def lines(node: Node, revealed: bool) -> list[Content]:
        line = own[nodes.index(node)]
        result = html("{} <b>{}</b>", line.sign, line.result) if revealed else ["= ", UNKNOWN]
        return [sums_text(node.sums), html("{} <span>{}</span>", line.left, result)]

    return Step(
        TOPIC,
        html(
            "A group's <b>similarity score</b> is G² ÷ (H + λ). Here {}. "
            "Do the rows score more apart, or together?",
            penalty_text(settings),
        ),
        pictures.groups(tree, lambda node: lines(node, False)),
        pictures.groups(tree, lambda node: lines(node, True), signs=True),
        sum_line(html("<span>Apart. The difference is the <b>gain</b>: {}</span>", gain.markup())),
        "The square makes errors of either sign count. λ is reg_lambda: it makes a small group "
        "count less. Lesson 2 shows why the similarity score has this form.",
    )


def later_splits(tree: Tree) -> Iterator[Step]:
    walked = pictures.walked(tree)
    for number, node in enumerate(walked[1:], 1):
        made, now = walked[:number], walked[: number + 1]
        left, right = node.children
        yield Step(
            TOPIC,
            f"A side can split again. Where would you cut these {node.rows} rows?",
            [pictures.plot(tree, node, made, lit=True), pictures.growing(tree, made, node)],
            [pictures.plot(tree, node, now, lit=True), pictures.growing(tree, now, node)],
            sum_line(gain_sum(left.sums, right.sums, tree.settings)),
            f"The arithmetic is the same, on these rows only. {_tried(tree, node)}, and kept the "
            "highest gain.",
        )


def finished(tree: Tree) -> Step:
    splits, walked = tree.root.splits(), pictures.walked(tree)
    reasons = leaf_reasons(tree)
    question = "Will the tree split again?"
    if not splits:
        question = WHERE_TO_CUT
        answer = html("Nowhere. {}", no_split_note(reasons))
    elif splits == walked:
        answer = html("No. Each leaf {}.", all_leaves(reasons))
    else:
        more = count(len(splits) - len(walked), "more split")
        answer = html("Yes, it makes {}. Then each leaf {}.", more, all_leaves(reasons))
    before, after = [pictures.growing(tree, walked)], [pictures.whole(tree)]
    if splits == walked and all(node.feature in pictures.axes(tree.root) for node in splits):
        plot = pictures.plot(tree, tree.root, walked)
        before, after = [plot, *before], [plot, *after]
    return Step(
        TOPIC,
        question,
        before,
        after,
        tag("p", answer),
        f"A leaf's value is {num(tree.settings.eta)} × −G ÷ (H + λ), with "
        f"{penalty_text(tree.settings)}. The five importances use the splits, never the leaves.",
    )
