"""One tree as linked nodes: what every picture is drawn from."""

from typing import Any

from ..core.nodes import Node
from .categories import listed_categories
from .forest import Forest
from .replay import Rebuilt


def tree_nodes(
    forest: Forest,
    tree: int,
    labels: dict[int, list[Any]] | None = None,
    rebuilt: Rebuilt | None = None,
) -> Node:
    """The root of `tree`. `labels` names its categories, and `rebuilt` adds the rows' sums."""
    start = int(forest.starts[tree])

    def read(at: int) -> Node:
        depth, cover, value = forest.depth[at], forest.cover[at], forest.value[at]
        node = Node(at - start, int(depth), float(cover), float(value))
        if forest.forks[at]:
            node.feature, node.gain = int(forest.feature[at]), float(forest.gain[at])
            node.name, node.blanks_left = forest.names[node.feature], bool(forest.blanks_left[at])
            if at in forest.codes:
                node.categories = list(map(str, listed_categories(forest, at, labels or {})))
        if rebuilt:
            i = at - rebuilt.first
            node.rows, node.G, node.H = int(rebuilt.rows[i]), rebuilt.G[i], rebuilt.H[i]
            node.rebuilt, node.agrees = rebuilt.value[i], bool(rebuilt.agrees[i])
        return node

    root = read(start)
    for node in root.walk():
        if forest.forks[at := start + node.id]:
            node.children = [read(int(forest.left[at])), read(int(forest.right[at]))]
    return root
