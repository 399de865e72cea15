"""One tree as linked nodes: what every picture is drawn from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .formulas import Sums


@dataclass
class Node:
    id: int
    depth: int
    cover: float
    value: float  # a split's threshold, or a leaf's value
    children: list["Node"] = field(default_factory=list)  # left, then right

    # Splits only
    feature: int = -1
    name: str = ""
    gain: float = 0
    blanks_left: bool = False
    categories: list[str] | None = None  # these go right, unless `listed_left`
    listed_left: bool = False

    # Splits whose rows are known
    between: tuple[float, float] | None = None  # the values on either side of the threshold
    parts_blanks: bool = False  # the blanks go one way, and every other row the other

    # Nodes that have been worked out again
    rows: int | None = None
    G: float = np.nan
    H: float = np.nan
    rebuilt: float = np.nan  # the gain, or the leaf's value, that G and H give
    agrees: bool = False  # whether XGBoost stored the same

    @property
    def sums(self) -> Sums:
        return Sums(self.G, self.H)

    def walk(self, levels: int | None = None) -> Iterator["Node"]:
        """This node and those under it, level by level, down to `levels` below it."""
        last = np.inf if levels is None else self.depth + levels
        level = [self]
        while level and level[0].depth <= last:
            yield from level
            level = [child for node in level for child in node.children]

    def upwards(self) -> list["Node"]:
        """The same nodes, with children before their parents."""
        return list(self.walk())[::-1]

    def splits(self) -> list["Node"]:
        return [node for node in self.walk() if node.children]

    def leaves(self) -> list["Node"]:
        return [node for node in self.walk() if not node.children]


def read_tree(
    arrays: Mapping[str, Any], names: Sequence[str], labels: Mapping[int, Sequence[Any]]
) -> Node:
    """The root of one tree of XGBoost's JSON. `labels` names each feature's category codes."""
    codes = category_codes(arrays)

    def read(at: int, depth: int) -> Node:
        value = float(np.float32(arrays["split_conditions"][at]))
        node = Node(at, depth, float(arrays["sum_hessian"][at]), value)
        if arrays["left_children"][at] != -1:
            node.feature = int(arrays["split_indices"][at])
            node.name = names[node.feature]
            node.gain = float(arrays["loss_changes"][at])
            node.blanks_left = bool(arrays["default_left"][at])
            if at in codes:
                node.categories = list(map(str, named(codes[at], labels.get(node.feature, []))))
            sides = arrays["left_children"][at], arrays["right_children"][at]
            node.children = [read(int(side), depth + 1) for side in sides]
        return node

    return read(0, 0)


def category_codes(arrays: Mapping[str, Any]) -> dict[int, list[int]]:
    """For each categorical split of a tree, the codes of the categories that go right."""
    nodes, codes = arrays["categories_nodes"], arrays["categories"]
    places = zip(nodes, arrays["categories_segments"], arrays["categories_sizes"])
    return {int(at): list(map(int, codes[first : first + size])) for at, first, size in places}


def named(codes: Sequence[int], labels: Sequence[Any]) -> list[Any]:
    return [labels[code] if code < len(labels) else f"code {code}" for code in codes]
