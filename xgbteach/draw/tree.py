"""A laid-out tree as SVG."""

from collections.abc import Callable
from html import escape

from ..models.nodes import Node
from .layout import LINE, Box, branches, extent
from .text import colour

MARGIN = 4  # room for the outline of a lit node


def pickable(box: Box) -> str:
    return f'role="button" tabindex="0" data-pick="n{box.node.id}"'


def lit_by(node: Node) -> str:
    """The picks that light this node: itself, and any score of its feature."""
    return f"n{node.id}" + f" f{node.feature}" * bool(node.children)


def tree_svg(
    boxes: list[Box],
    action: Callable[[Box], str] | None = pickable,
    blanks: bool = False,
    lit: str = "",
    size: tuple[float, float] | None = None,
) -> str:
    """`action` gives each node's attributes as a button. `lit` is a pick to draw as made."""
    parts = []
    for branch in branches(boxes, blanks):
        (x0, y0), (x1, y1), (x, y) = branch.start, branch.end, branch.label_at
        parts.append(
            f'<path class="xt-edge" d="M{x0:.0f} {y0:.0f}L{x1:.0f} {y1:.0f}"/>'
            f'<text class="xt-small" x="{x:.0f}" y="{y + 3:.0f}" '
            f'text-anchor="{"end" if branch.left else "start"}">{branch.label}</text>'
        )
    for box in boxes:
        node, w, h = box.node, box.width, box.height
        kind = "xt-folded" if box.folded else "xt-split" if node.children else "xt-leaf"
        tint = f' style="--c:{colour(node.feature)}"' * (kind == "xt-split")
        text = "".join(
            f'<text y="{14 + LINE * i}">{escape(line)}</text>' for i, line in enumerate(box.lines)
        )
        parts.append(
            f'<g class="xt-node {kind}{" xt-lit" * (lit in lit_by(node).split())}"{tint} '
            f'data-lit="{lit_by(node)}" {action(box) if action else ""} '
            f'transform="translate({box.x:.0f} {box.y - h / 2:.0f})">'
            f'<rect x="{-w / 2:.0f}" width="{w}" height="{h}" rx="{4 if node.children else 12}"/>'
            f"{text}</g>"
        )
    w, h = size or extent(boxes)
    w, h = round(w + 2 * MARGIN), round(h + 6)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="xt-tree" viewBox="{-MARGIN} -3 {w} {h}" '
        f'style="--w:{w};--h:{h}" role="group" aria-label="The tree">{"".join(parts)}</svg>'
    )
