"""One tree of a forest as linked nodes, for the pictures."""

from ..core.nodes import Node, read_tree
from .categories import Labels
from .forest import Forest

BEYOND_ALL = 3e38  # to part only the blanks, XGBoost stores a threshold at the end of float32


def tree_nodes(forest: Forest, tree: int, labels: Labels | None = None) -> Node:
    """The root of `tree`. `labels` names its categories."""
    root = read_tree(forest.trees[tree], forest.names, labels or {})
    flags = true_false_features(forest)
    for node in root.splits():
        if node.feature in flags and 0 < node.value <= 1:
            node.categories = ["True"]
        elif node.categories is None and abs(node.value) > BEYOND_ALL:
            node.parts_blanks = True
    return root


def true_false_features(forest: Forest) -> set[int]:
    kinds = forest.booster.feature_types or []
    return {feature for feature, kind in enumerate(kinds) if kind == "i"}
