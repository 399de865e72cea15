"""A box for each node of a tree, where it stands, and the branches between them."""

import textwrap
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, zip_longest

from ..core.nodes import Node
from .markup import reads_leftwards
from .node_words import Spelling, answers, brief, condition, sizes_of
from .text import BOLD, PLAIN, count, num, width

FONT, LINE = 12, 14  # pixels: type size and line height
GAP, BESIDE = 19, 6  # between levels, and between the boxes of a level
FORK = 10  # from the middle of a box to where each branch leaves it
LABEL_DEPTH, LABEL_GAP = 11, 4  # how far down a branch's label reaches, and its gap to the line
LONGEST_WORD = 18  # ems; only a longer one is broken


@dataclass(frozen=True)
class Detail:
    """How much the boxes say."""

    ems: float  # the width at which a split's test wraps
    lines: int | None  # the most that its name may take, and its test too
    sizes: int  # 2 for rows and cover, 1 for the cover alone, or 0


FULL, NARROW, LOW, SPARE = Detail(13, 3, 2), Detail(7, 4, 1), Detail(11, 3, 0), Detail(5, 4, 0)


@dataclass
class Box:
    node: Node
    head: list[str]  # the lines that say what it is
    facts: list[str]  # and those under them
    folded: bool
    width: int
    x: float = 0  # the centre
    y: float = 0
    labels: Sequence[str] = ()  # of its left and right branch
    reach: float = 0  # from the centre to the end of the right one

    @property
    def lines(self) -> list[str]:
        return self.head + self.facts

    @property
    def height(self) -> int:
        return LINE * len(self.lines) + 5


def lay_out(
    root: Node,
    levels: int | None = None,
    spell: Spelling = brief,
    detail: Detail = FULL,
    blanks: Collection[int] = (),
) -> list[Box]:
    """Boxes for `root` and `levels` levels under it. Splits on the last level are folded.

    The splits on the features `blanks` also show where blanks go.
    """
    boxes = []
    for node in root.walk(levels):
        is_folded = bool(node.children) and node.depth - root.depth == levels
        boxes.append(_box(node, is_folded, spell, detail))
    _stack(boxes)
    _spread(boxes, blanks)
    return boxes


def extent(boxes: list[Box]) -> tuple[float, float]:
    across = max(box.x + max(box.width / 2, box.reach) for box in boxes)
    return across, max(box.y + box.height / 2 for box in boxes)


def _box(node: Node, folded: bool, spell: Spelling, detail: Detail) -> Box:
    sizes = sizes_of(node)
    if folded:
        head, facts = [f"+ {count(len(node.splits()), 'split')}"], sizes[:1]
    elif not node.children:
        value = num(node.value)
        head, facts = [f"leaf {value}" if detail.sizes == 2 else value], sizes[:1]
    else:
        head, facts = _test(*condition(node, spell), detail), [f"gain {num(node.gain)}"]
        if detail.sizes:
            facts.append(" · ".join(sizes[-detail.sizes :]))
    weight = BOLD if node.children else PLAIN
    ems = max(weight * max(map(width, head)), PLAIN * max(map(width, facts)))
    return Box(node, head, facts, folded, 2 * round(FONT * ems / 2) + 10)


@lru_cache(1024)
def _test(name: str, test: str, detail: Detail) -> list[str]:
    """A name that reads from right to left has its own line, or it would turn the test round."""
    if width(f"{name} {test}") <= detail.ems and not reads_leftwards(name):
        return [f"{name} {test}"]
    is_one_word = test[0] in "<≥"
    return _wrapped(name, detail) + ([test] if is_one_word else _wrapped(test, detail))


def _wrapped(text: str, detail: Detail) -> list[str]:
    longest = max(map(width, text.split()), default=0)
    ems = max(detail.ems, min(longest, LONGEST_WORD))
    return textwrap.wrap(
        text,
        int(len(text) * ems / (width(text) or 1)) + 2,
        break_long_words=longest > LONGEST_WORD,
        break_on_hyphens=False,
        max_lines=detail.lines,
        placeholder="…",
    )


def _stack(boxes: list[Box]) -> None:
    """Each level hangs under the tallest box of the one above."""
    top = 0
    for _, group in groupby(boxes, lambda box: box.node.depth):
        level = list(group)
        for box in level:
            box.y = top + box.height / 2
        top += max(box.height for box in level) + GAP


def _spread(boxes: list[Box], blanks: Collection[int]) -> None:
    """A split stands midway between its two sides, which are as close as their outlines allow."""
    outlines: dict[int, list[tuple[float, float]]] = {}  # the ends of boxes and labels, by line
    shifts: dict[int, float] = {}  # from the parent's centre
    for box in reversed(boxes):
        outline = outlines[box.node.id] = [(-box.width / 2, box.width / 2)]
        if box.folded or not box.node.children:
            continue
        first, second = (child.id for child in box.node.children)
        pairs = zip(outlines[first], outlines[second])
        half = (max(left[1] - right[0] for left, right in pairs) + BESIDE) / 2
        shifts[first], shifts[second] = -half, half
        clear = FORK + LABEL_GAP + max(0, half - FORK) * LABEL_DEPTH / GAP
        box.labels = answers(box.node, blanks=box.node.feature in blanks)
        left_reach, box.reach = (clear + FONT * width(label) for label in box.labels)
        outline.append((-left_reach, box.reach))
        lefts = ([end - half for end in ends] for ends in outlines[first])
        rights = ([end + half for end in ends] for ends in outlines[second])
        for left, right in zip_longest(lefts, rights):
            outline.append(((left or right)[0], (right or left)[1]))

    root = boxes[0].node.id
    centres = {root: -min(left for left, _ in outlines[root])}
    for box in boxes:
        box.x = centres[box.node.id]
        centres |= {c.id: box.x + shifts[c.id] for c in box.node.children if not box.folded}


@dataclass
class Branch:
    start: tuple[float, float]
    end: tuple[float, float]
    label: str
    label_at: tuple[float, float]  # the end of the label that is nearest to the line
    left: bool


def branches(boxes: list[Box]) -> list[Branch]:
    by_id = {box.node.id: box for box in boxes}
    found = []
    for box in boxes:
        for child, label, is_left in zip(box.node.children, box.labels, (True, False)):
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
