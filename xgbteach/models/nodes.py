"""A part of a forest as linked nodes, for the pictures."""

from ..core.nodes import Node, named
from .features import FeatureGroups
from .forest import Forest, Labels

BEYOND_ALL = 3e38  # to part only the blanks, XGBoost stores a threshold at the end of float32


def subtree(
    forest: Forest, features: FeatureGroups, labels: Labels, at: int, levels: int | None = None
) -> Node:
    """The entry `at`, and `levels` levels under it. `labels` names the categories."""

    def read(at: int) -> Node:
        place = int(forest.node_id(at)), int(forest.depth[at])
        return Node(*place, float(forest.cover[at]), float(forest.value[at]))

    top = read(at)
    waiting = [(at, top)]
    while waiting:
        at, node = waiting.pop()
        if forest.forks[at] and node.depth - top.depth != levels:
            _put_test(node, forest, features, labels, at)
            sides = forest.family(at)[:2]
            node.children = list(map(read, sides))
            waiting += zip(sides, node.children)
    return top


def _put_test(node: Node, forest: Forest, features: FeatureGroups, labels: Labels, at: int) -> None:
    column = int(forest.feature[at])
    node.feature, node.name = int(features.of_column[column]), forest.names[column]
    node.gain, node.blanks_left = float(forest.gain[at]), bool(forest.blanks_left[at])
    if features.raw and features.raw.restate(node, at):
        return
    if at in forest.codes:
        own = named(forest.codes[at], labels.get(column, []))
        node.categories = list(dict.fromkeys(map(str, own)))  # a report pools rare ones
    elif column in forest.true_false and 0 < node.value <= 1:
        group = features.names[node.feature]
        level = node.name.removeprefix(f"{group}_")  # as get_dummies names its columns
        node.name, node.categories = (
            (node.name, ["True"]) if level == node.name else (group, [level])
        )
    else:
        node.parts_blanks = abs(node.value) > BEYOND_ALL
        if forest.transformers and "__" not in node.name:  # it would pass for the raw column
            node.name += " (transformed)"
