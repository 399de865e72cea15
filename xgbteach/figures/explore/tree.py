"""One whole tree, a few levels at a time, and the node that is picked in it."""

from typing import Any

import numpy as np
from markupsafe import Markup

from ...core.objectives import LOGISTIC
from ...draw.colours import distinct
from ...draw.layout import Box, lay_out
from ...draw.markup import Content, html, tag
from ...draw.text import count, num
from ...draw.tree import tree_svg
from ...models.objectives import KNOWN, start_margin
from ..scene import link
from .arithmetic import worked_out
from .reasons import about_tree
from .subset import TreeSubset
from .traced import TracedModel

LEVELS = 3  # of splits on show at once


def open_at(model: TracedModel, at: int) -> str:
    """The link that shows entry `at` in its tree, picked."""
    forest, top = model.forest, at
    while forest.depth[top] % LEVELS:
        top = forest.parent[top]
    tree, top, node = forest.tree[at], forest.node_id(top), forest.node_id(at)
    return link(tree=int(tree), top=int(top), node=int(node))


def _entry(subset: TreeSubset, tree: int, node: int) -> tuple[int, int]:
    """The subset's tree whose number is nearest to `tree`, and the entry of its `node`."""
    if not isinstance(tree, int | np.integer):
        raise ValueError(f"There is no tree {tree!r}: trees have whole numbers, from 0.")
    forest = subset.model.forest
    tree = int(subset.trees[abs(subset.trees - tree).argmin()])
    first, stop = forest.starts[tree : tree + 2].tolist()
    if node not in range(stop - first) or forest.depth[first + node] < 0:
        raise ValueError(f"Tree {tree} has no node {node!r}.")
    return tree, first + node


def whole_tree(subset: TreeSubset, tree: int, top: int) -> Markup:
    model, forest = subset.model, subset.model.forest
    tree, at = _entry(subset, tree, top)
    boxes = lay_out(model.node(at, levels=None), LEVELS, model.spell, blanks=model.blanks)

    def action(box: Box) -> dict[str, Any]:
        opens = link(tree=tree, top=box.node.id if box.folded else top, node=box.node.id)
        return {"role": "button", "tabindex": 0, "data_set": opens}

    back = tag("button", "← Scores", data_set=link(tree=None, top=0, node=0))
    splits = count(int((forest.tree[forest.splits] == tree).sum()), "split")
    about = html("<span><b>Tree {}</b>{} · {}</span>", tree, about_tree(model, tree), splits)
    up = tag("i")  # so that the buttons after it keep their places, and with them the focus
    if top:
        up = tag("button", "↑ Levels above", data_set=open_at(model, int(forest.parent[at])))
    notes: list[Content] = [_start_value(model, tree)]
    if (held := len(subset.whole_trees)) < len(subset.trees):
        notes.append(f" This page holds {held:,} of the {len(subset.trees):,} trees.")
    opens = ", or a dashed box to open it" if any(box.folded for box in boxes) else ""
    notes.append(tag("span", f" Pick a node to work it out{opens}.", class_="xt-hint"))
    drawing = tree_svg(boxes, action=action)
    features = [box.node.feature for box in boxes if box.node.children and not box.folded]
    colours = distinct(dict(zip(features, features)))
    return tag(
        "div",
        tag("p", back, about, up, _turns(subset, tree), class_="xt-head"),
        tag("div", drawing, class_="xt-wide", data_marks="node"),
        tag("p", notes, class_="xt-soft"),
        class_="xt-whole",
        style=";".join(f"--f{feature}:{colour}" for feature, colour in colours.items()),
    )


def _turns(subset: TreeSubset, tree: int) -> Content:
    """The way to the subset's other trees."""
    trees, turns = subset.whole_trees, []
    if not subset.most_splits and len(trees) > 2:  # any number needs Python
        number = tag("input", type="number", value=tree, step="any", data_tree=True)
        turns.append(tag("label", "Go to tree ", number))
    nearest = {"‹ Previous": trees[trees < tree][-1:], "Next ›": trees[trees > tree][:1]}
    for words, other in nearest.items():
        if len(other):
            turns.append(tag("button", words, data_set=link(tree=other.item(), top=0, node=0)))
        elif len(trees) > 1:  # it keeps the room, so that the other button does not move
            turns.append(tag("i", words, class_="xt-room"))
    return turns


def _start_value(model: TracedModel, tree: int) -> str:
    """Where a row's prediction stands before the first tree."""
    forest = model.forest
    if model.options.base_margin is not None:
        return "Each row starts at its base_margin."
    both = np.broadcast_to([forest.base_score, start_margin(forest)], (2, forest.outputs))
    start, margin = map(num, both[:, forest.group[tree]])
    if KNOWN.get(forest.objective) is LOGISTIC:
        return f"The start value is a probability of {start} (margin {margin})."
    return f"The start value is {start}."


def picked_node(subset: TreeSubset, tree: int, node: int) -> Markup:
    model = subset.model
    _, at = _entry(subset, tree, node)
    title: list[Content] = [tag("b", f"Node {node}")]
    if model.held and model.forest.forks[at]:
        title.append(f" · held-out gain {num(model.held.gain[at])}")
    working = worked_out(model, at, held_out=False)
    return tag("div", tag("p", title), working, class_="xt-working xt-in-tree", aria_live="polite")
