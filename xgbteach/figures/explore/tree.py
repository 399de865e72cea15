"""One whole tree, a few levels at a time, and the node that is picked in it."""

from typing import Any

from markupsafe import Markup

from ...core.nodes import Node
from ...draw.layout import Box, lay_out
from ...draw.markup import Content, html, tag
from ...draw.text import count, num
from ...draw.tree import tree_svg
from ..scene import link
from .arithmetic import worked_out
from .links import tree_link
from .offer import Offer
from .overview import colours, start_value
from .path import about_tree
from .traced import ALL, TracedModel

LEVELS = 3  # of splits on show at once


def open_at(study: TracedModel, at: int) -> str:
    """The link that shows entry `at` in its tree, picked."""
    forest, top = study.forest, at
    while forest.depth[top] % LEVELS:
        top = forest.parent[top]
    tree, top, node = forest.tree[at], forest.node_id(top), forest.node_id(at)
    return link(tree=int(tree), top=int(top), node=int(node))


def whole_tree(offer: Offer, classes: str, tree: int, top: int) -> Markup:
    study, forest = offer.study, offer.study.forest
    tree = study.views[classes].nearest(tree)
    nodes = study.nodes(tree)
    boxes = lay_out(_node(study, tree, top), LEVELS, study.spell)

    def action(box: Box) -> dict[str, Any]:
        opens = link(tree=tree, top=box.node.id if box.folded else top, node=box.node.id)
        return {"role": "button", "tabindex": 0, "data_set": opens}

    back = tag("button", "← Scores", data_set=tree_link(None))
    splits = count(len(nodes[0].splits()), "split")
    about = html("<b>Tree {}</b>{} · {}", tree, about_tree(study, tree), splits)
    up = tag("i")  # so that the buttons after it keep their places, and with them the focus
    if top:
        above = open_at(study, int(forest.parent[forest.starts[tree] + top]))
        up = tag("button", "↑ Levels above", data_set=above)
    drawing = tree_svg(boxes, action=action, blanks=study.blanks)
    return tag(
        "div",
        tag(
            "p",
            back,
            tag("span", about),
            up,
            _turns(offer, classes, tree),
            class_="xt-head",
        ),
        tag("div", drawing, class_="xt-wide", data_marks="node"),
        tag("p", _footnote(offer, classes, tree, boxes), class_="xt-soft xt-about"),
        class_="xt-whole",
        style=_colours(study, classes, nodes[top]),
    )


def _turns(offer: Offer, classes: str, tree: int) -> Content:
    """The way to the other trees of the class."""
    trees = offer.trees(classes)
    turns = []
    if not offer.offline and len(trees) > 2:
        number = tag("input", type="number", value=tree, step="any", data_tree=True)
        turns.append(tag("label", "Go to tree ", number))
    nearest = {"‹ Previous": trees[trees < tree][-1:], "Next ›": trees[trees > tree][:1]}
    for words, other in nearest.items():
        if len(other):
            turn = tree_link(other.item())
            turns.append(tag("button", words, data_set=turn))
        elif len(trees) > 1:  # it keeps the room, so that the other button does not move
            turns.append(tag("i", words, class_="xt-room"))
    return turns


def _footnote(offer: Offer, classes: str, tree: int, boxes: list[Box]) -> Content:
    study = offer.study
    own = study.classes[study.forest.group[tree]] if study.forest.outputs > 1 else ALL
    notes: list[Content] = [start_value(study, own)]
    held, trees = len(offer.trees(classes)), len(study.views[classes].trees)
    if held < trees:
        notes.append(f" This page holds {held:,} of the {trees:,} trees.")
    hint = " Pick a node to work it out."
    if any(box.folded for box in boxes):
        hint = " Pick a node to work it out, or a dashed box to open it."
    return [notes, tag("span", hint, class_="xt-hint")]


def picked_node(study: TracedModel, classes: str, tree: int, top: int, node: int) -> Markup:
    tree = study.views[classes].nearest(tree)
    at = int(study.forest.starts[tree]) + _node(study, tree, node).id
    on_new_rows = None
    if study.held and study.forest.forks[at]:
        on_new_rows = tag(
            "p", f"Its held-out gain is {num(study.held.gain[at])}.", class_="xt-soft"
        )
    return tag(
        "div",
        tag("p", tag("b", f"Node {node}")),
        worked_out(study, at),
        on_new_rows,
        class_="xt-working xt-in-tree",
        style=_colours(study, classes, _node(study, tree, top)),
        aria_live="polite",
    )


def _node(study: TracedModel, tree: int, node: int) -> Node:
    if node not in study.nodes(tree):
        raise ValueError(f"Tree {tree} has no node {node!r}.")
    return study.nodes(tree)[node]


def _colours(study: TracedModel, classes: str, top: Node) -> str:
    return colours(study, classes, (n.feature for n in top.walk(LEVELS - 1) if n.children))
