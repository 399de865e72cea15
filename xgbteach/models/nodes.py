"""One tree as linked nodes: what every picture is drawn from."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .categories import listed_categories
from .forest import Forest
from .replay import Rebuilt


@dataclass
class Node:
    id: int
    depth: int
    cover: float
    value: float  # a split's threshold, or a leaf's value
    children: list["Node"] = field(default_factory=list)
    # Splits only
    feature: int = -1
    name: str = ""
    gain: float = 0
    blanks_left: bool = False
    categories: list[str] | None = None  # these go right
    # Only where the rows are known
    rows: int | None = None
    G: float = np.nan
    H: float = np.nan
    rebuilt: float = np.nan
    agrees: bool = False

    def walk(self, levels: int | None = None) -> Iterator["Node"]:
        """This node and those under it, level by level, down to `levels` below it."""
        level, last = [self], np.inf if levels is None else self.depth + levels
        while level and level[0].depth <= last:
            yield from level
            level = [child for node in level for child in node.children]

    def splits(self) -> list["Node"]:
        return [node for node in self.walk() if node.children]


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
