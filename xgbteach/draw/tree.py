"""A laid-out tree as SVG."""

from collections.abc import Callable, Collection
from typing import Any

from markupsafe import Markup

from ..core.nodes import Node
from .colours import tint
from .layout import FULL, LINE, LOW, NARROW, SPARE, Box, Branch, branches, extent, lay_out
from .markup import classes, html, svg, tag
from .node_words import pick_of

MARGIN = 4  # room for the outline of a lit node
NEARLY = 0.92
Action = Callable[[Box], dict[str, Any]]  # the attributes that make a node a button


def pickable(box: Box) -> dict[str, Any]:
    return {"role": "button", "tabindex": 0, "data_pick": pick_of(box.node.id)}


def still_tree(root: Node, lit: Collection[int] = (), blanks: Collection[int] = ()) -> Markup:
    """A tree with nothing to click."""
    return tree_svg(lay_out(root, blanks=blanks), action=None, lit=lit)


def fitted(root: Node, across: float, down: float, blanks: Collection[int]) -> list[Box]:
    """As much detail as fits these pixels nearly at full size, or else what comes closest."""
    tried = []
    for detail in (FULL, NARROW, LOW, SPARE):
        boxes = lay_out(root, detail=detail, blanks=blanks)
        w, h = extent(boxes)
        scale = min(across / (w + 2 * MARGIN), down / (h + 2 * MARGIN))
        if scale >= NEARLY:
            return boxes
        tried.append((scale, boxes))
    return max(tried, key=lambda one: one[0])[1]


def tree_svg(
    boxes: list[Box],
    *,
    action: Action | None,
    lit: Collection[int] = (),
    size: tuple[float, float] | None = None,
) -> Markup:
    """`lit` holds the ids of the nodes to mark."""
    w, h = size or extent(boxes)
    w, h = round(w + 2 * MARGIN), round(h + 6)
    return svg(
        tag("g", map(_branch, branches(boxes))),
        (_node(box, action, box.node.id in lit) for box in boxes),
        class_="xt-tree",
        viewBox=f"{-MARGIN} -3 {w} {h}",
        style=f"--w:{w};--h:{h}",
        role="group",
        aria_label="The tree",
    )


def _branch(branch: Branch) -> Markup:
    return html(
        '<path class="xt-edge" d="M{} {}L{} {}"/>'
        '<text class="xt-small" x="{}" y="{}" dy="3" text-anchor="{}">{}</text>',
        *map(round, (*branch.start, *branch.end, *branch.label_at)),
        "end" if branch.left else "start",
        branch.label,
    )


def _node(box: Box, action: Action | None, lit: bool) -> Markup:
    node = box.node
    kind = "xt-split" if node.children else None
    if box.folded:
        kind = "xt-folded"
    picks = (
        f"{pick_of(node.id)} f{node.feature}"  # it is lit by itself, and by its feature's scores
    )
    corner = 4 if node.children else 12
    bold = len(box.head) if kind == "xt-split" else 0
    return tag(
        "g",
        tag("rect", x=round(-box.width / 2), width=box.width, height=box.height, rx=corner),
        (
            tag("text", line, y=LINE * (i + 1), class_="xt-strong" if i < bold else None)
            for i, line in enumerate(box.lines)
        ),
        class_=classes("xt-node", kind, "xt-marked" if lit else None),
        style=tint(node.feature) if kind == "xt-split" else None,
        data_lit=picks if action else None,
        transform=f"translate({box.x:.0f} {box.y - box.height / 2:.0f})",
        **(action(box) if action else {}),
    )
