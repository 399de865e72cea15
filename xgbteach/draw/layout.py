"""What each node of a tree says, and where Graphviz puts it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import lru_cache

import pygraphviz

from ..core.nodes import Node
from .text import count, exact, num, shortened, threshold, width

FONT, LINE, GAP = 12, 14, 19  # pixels: type size, line height, space between levels
INCH = 72  # pixels; Graphviz measures in inches
Spelling = Callable[[Node], str]


@dataclass
class Box:
    node: Node
    lines: list[str]
    folded: bool
    x: float  # the centre
    y: float
    width: float
    height: float

    def saying(self, lines: list[str]) -> "Box":
        """The box in the same place, with other lines."""
        return replace(self, lines=lines, height=_height(lines))

    def without_gain(self, instead: list[str]) -> "Box":
        """The box of a split, with other lines after its test."""
        *test, _gain, _size = self.lines
        return self.saying([*test, *instead])


def brief(node: Node) -> str:
    return threshold(node.value, *node.between) if node.between else num(node.value)


def in_full(node: Node) -> str:
    return exact(node.value)


def condition(node: Node, spell: Spelling = brief) -> tuple[str, str]:
    """A split's feature, and the test that it is put to."""
    if node.parts_blanks:
        return node.name, "is blank"
    if node.categories is None:
        return node.name, f"< {spell(node)}"
    return node.name, f"is {' or '.join(node.categories)}"


def yes_is_left(node: Node) -> bool:
    """Rows below a threshold go left, but listed categories usually go right."""
    if node.parts_blanks:
        return node.blanks_left
    return node.categories is None or node.listed_left


def answers(node: Node, blanks: bool) -> list[str]:
    """The labels of a split's left and right branch."""
    labels = ["yes", "no"] if yes_is_left(node) else ["no", "yes"]
    if blanks and not node.parts_blanks:
        labels[0 if node.blanks_left else 1] += ", blank"
    return labels


def sizes_of(node: Node) -> list[str]:
    """Its rows, if they are known, and its cover."""
    cover = f"cover {num(node.cover)}"
    return [cover] if node.rows is None else [count(node.rows, "row"), cover]


def _lines(node: Node, folded: bool, spell: Spelling) -> list[str]:
    size = sizes_of(node)
    if folded:
        return [f"+ {count(len(node.splits()), 'split')}", size[0]]
    if not node.children:
        return [f"leaf {num(node.value)}", size[0]]
    test = [shortened(part, 15) for part in condition(node, spell)]
    head = test if width(" ".join(test)) > 13 else [" ".join(test)]
    return [*head, f"gain {num(node.gain)}", " · ".join(size)]


def _height(lines: list[str]) -> int:
    return LINE * len(lines) + 5


def _size(node: Node, lines: list[str]) -> tuple[int, int]:
    """Widths go in steps, so that trees of one shape mostly share a cached layout."""
    bold = width(lines[0]) * (1.14 if node.children else 1)
    padded = FONT * max(bold, *map(width, lines)) + 14
    return 8 * round(padded / 8), _height(lines)


def lay_out(root: Node, levels: int | None = None, spell: Spelling = brief) -> list[Box]:
    """Boxes for `root` and `levels` levels under it. Splits on the last level are folded."""
    nodes = list(root.walk(levels))
    folded = [bool(node.children) and node.depth - root.depth == levels for node in nodes]
    lines = [_lines(node, fold, spell) for node, fold in zip(nodes, folded)]
    sizes = [_size(node, text) for node, text in zip(nodes, lines)]
    forks = tuple(bool(node.children) and not fold for node, fold in zip(nodes, folded))
    places = _places(tuple(sizes), forks)
    return [
        Box(node, text, fold, *place, *size)
        for node, text, fold, place, size in zip(nodes, lines, folded, places, sizes)
    ]


def extent(boxes: list[Box]) -> tuple[float, float]:
    return max(b.x + b.width / 2 for b in boxes), max(b.y + b.height / 2 for b in boxes)


@lru_cache(1024)
def _places(
    sizes: tuple[tuple[int, int], ...], forks: tuple[bool, ...]
) -> list[tuple[float, float]]:
    """Graphviz is given empty boxes in level order, so it needs no fonts and sees no user text."""
    statements = [
        f"ordering=out;nodesep={10 / INCH};ranksep={GAP / INCH}",
        'node[shape=box,fixedsize=true,label=""]',
        *(f"{i}[width={w / INCH},height={h / INCH}]" for i, (w, h) in enumerate(sizes)),
    ]
    children = iter(range(1, len(sizes)))  # in level order, each split has the next two
    for parent, fork in enumerate(forks):
        if fork:
            statements += [f"{parent}->{next(children)}", f"{parent}->{next(children)}"]
    graph = pygraphviz.AGraph(string=f"digraph{{{';'.join(statements)}}}")

    # The answer is "graph scale width height", then "node name x y …" with y going up.
    first, *rest = graph.draw(format="plain", prog="dot").decode().splitlines()
    height = float(first.split()[3])
    centres = [line.split()[2:4] for line in rest if line.startswith("node")]
    return [(INCH * float(x), INCH * (height - float(y))) for x, y in centres]


@dataclass
class Branch:
    start: tuple[float, float]
    end: tuple[float, float]
    label: str
    label_at: tuple[float, float]  # the end of the label that is nearest to the line
    left: bool


def branches(boxes: list[Box], blanks: bool | Collection[int]) -> list[Branch]:
    """`blanks` says at which features' splits, or whether at all, to show where blanks go."""
    by_id = {box.node.id: box for box in boxes}
    found = []
    for box in boxes:
        has_blanks = blanks if isinstance(blanks, bool) else box.node.feature in blanks
        for side, child, label in zip((-1, 1), box.node.children, answers(box.node, has_blanks)):
            if to := by_id.get(child.id):
                x, y = box.x + side * 10, box.y + box.height / 2
                end = to.x, to.y - to.height / 2
                # Just under the parent and outside the line, which keeps clear of both boxes.
                reach = (end[0] - x) * min(1, 11 / (end[1] - y))
                at = x + side * (4 + max(0, side * reach)), y + 7
                found.append(Branch((x, y), end, label, at, side < 0))
    return found
