"""A box for each node of a tree, where Graphviz puts it, and the branches between them."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

import pygraphviz

from ..core.nodes import Node
from .node_words import Spelling, answers, brief, condition, sizes_of
from .text import count, num, shortened, width

FONT, LINE, GAP = 12, 14, 19  # pixels: type size, line height, space between levels
FORK = 10  # from the middle of a box to where each branch leaves it
LABEL_DEPTH, LABEL_GAP = 11, 4  # how far down a branch's label reaches, and its gap to the line
INCH = 72  # pixels; Graphviz measures in inches


@dataclass
class Box:
    node: Node
    head: list[str]  # the lines that say what it is
    facts: list[str]  # and those under them
    folded: bool
    width: int
    x: float = 0  # the centre
    y: float = 0

    @property
    def lines(self) -> list[str]:
        return self.head + self.facts

    @property
    def height(self) -> int:
        return LINE * len(self.lines) + 5


def lay_out(root: Node, levels: int | None = None, spell: Spelling = brief) -> list[Box]:
    """Boxes for `root` and `levels` levels under it. Splits on the last level are folded."""
    boxes = []
    for node in root.walk(levels):
        is_folded = bool(node.children) and node.depth - root.depth == levels
        boxes.append(_box(node, is_folded, spell))
    sizes = tuple((box.width, box.height) for box in boxes)
    forks = tuple(bool(box.node.children) and not box.folded for box in boxes)
    for box, centre in zip(boxes, _places(sizes, forks)):
        box.x, box.y = centre
    return boxes


def _box(node: Node, folded: bool, spell: Spelling) -> Box:
    sizes = sizes_of(node)
    if folded:
        head, facts = [f"+ {count(len(node.splits()), 'split')}"], sizes[:1]
    elif not node.children:
        head, facts = [f"leaf {num(node.value)}"], sizes[:1]
    else:
        test = [shortened(part, 15) for part in condition(node, spell)]
        head = test if width(" ".join(test)) > 13 else [" ".join(test)]
        facts = [f"gain {num(node.gain)}", " · ".join(sizes)]

    # Widths go in steps, so that trees of one shape mostly share a cached layout.
    bold = width(head[0]) * (1.14 if node.children else 1)
    padded = FONT * max(bold, *map(width, head + facts)) + 14
    return Box(node, head, facts, folded, 8 * round(padded / 8))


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


def branches(boxes: list[Box], blanks: Collection[int]) -> list[Branch]:
    """The splits on the features `blanks` also show where blanks go."""
    by_id = {box.node.id: box for box in boxes}
    found = []
    for box in boxes:
        labels = answers(box.node, blanks=box.node.feature in blanks)
        for child, label, is_left in zip(box.node.children, labels, (True, False)):
            if child.id in by_id:
                found.append(_branch(box, by_id[child.id], label, is_left))
    return found


def _branch(parent: Box, child: Box, label: str, is_left: bool) -> Branch:
    """The label sits just under the parent and outside the line, clear of both boxes."""
    outwards = -1 if is_left else 1
    start_x, start_y = parent.x + outwards * FORK, parent.y + parent.height / 2
    end_x, end_y = child.x, child.y - child.height / 2
    beside_label = min(1, LABEL_DEPTH / (end_y - start_y))  # the share of the line
    in_the_way = max(0, outwards * (end_x - start_x) * beside_label)
    label_at = start_x + outwards * (in_the_way + LABEL_GAP), start_y + LINE / 2
    return Branch((start_x, start_y), (end_x, end_y), label, label_at, is_left)
