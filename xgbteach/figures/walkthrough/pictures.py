"""The rows, the plot and the tree at each stage of growth, large enough for a room."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from markupsafe import Markup

from ...core.nodes import Node
from ...core.trace import Tree
from ...draw.layout import FONT, Box, extent, lay_out
from ...draw.markup import Content, html, tag
from ...draw.rows import rows_table
from ...draw.scatter import Scatter
from ...draw.text import count, width
from ...draw.tree import tree_svg

MOST_WALKED, MOST_ROWS = 3, 12  # splits that get a step of their own, and rows in a table


def walked(tree: Tree) -> list[Node]:
    return tree.root.splits()[:MOST_WALKED]


def rows(tree: Tree, more: Mapping[str, Sequence[Content]]) -> Markup:
    """The first rows, with the features that the tree uses most. A line says what is left out."""
    example = tree.example
    splits = [node.feature for node in tree.root.splits()]
    by_use = sorted(range(len(example.columns)), key=splits.count, reverse=True)
    features, shown = sorted(by_use[:4]), min(len(example), MOST_ROWS)
    table = rows_table(example, more, features=features, order=range(shown))

    left_out = None
    if shown < len(example) or len(features) < len(example.columns):
        size = f"{len(example)} rows and {count(len(example.columns), 'feature')}"
        left_out = tag("p", f"Part of a table of {size}", class_="xt-soft")
    return tag("div", table, left_out, class_="xt-listed")


def axes(*tops: Node) -> tuple[int, int]:
    """The first two features that the trees use. A single feature is paired with the label."""
    splits = sorted((node for top in tops for node in top.splits()), key=lambda n: n.depth)
    features = [node.feature for node in splits] + [0, 1]
    across, up = sorted(list(dict.fromkeys(features))[:2])
    return across, up


def plot(tree: Tree, node: Node, made: Sequence[Node], lit: bool = False) -> Markup:
    """The rows, cut by the splits `made`, on axes that can show the split at `node`.

    Where the splits before it use other features too, only the rows of `node` are drawn.
    """
    is_elsewhere = bool(node.children) and node.feature not in axes(tree.root)
    top = node if is_elsewhere else tree.root
    picture = Scatter(tree, axes(top))
    picture.add_regions(top, made, lit=node.id if lit else None)
    picture.add_points(tree.members[top.id].tolist())
    return picture.svg()


def growing(
    tree: Tree, made: Sequence[Node], lit: Node | None = None, gains: bool = True
) -> Markup:
    """The tree with only the splits `made`. Each node is already where it will be later."""
    levels = max((node.depth + 1 for node in walked(tree)), default=0)
    boxes = lay_out(tree.root, levels, blanks=tree.example.features_with_blanks)
    is_made = {node.id for node in made}
    seen = {tree.root.id, *(child.id for node in made for child in node.children)}
    shown = []
    for box in boxes:
        size = count(len(tree.members[box.node.id]), "row")
        if box.node.id in is_made:
            shown.append(box if gains else replace(box, facts=[size]))
        elif box.node.id in seen:
            # All alike, so that a box does not give away whether it will split.
            as_leaf, wide = replace(box.node, children=[]), round(FONT * width(size)) + 16
            unknown = Box(as_leaf, ["?"], [size], folded=True, width=wide, x=box.x)
            shown.append(replace(unknown, y=box.y + (unknown.height - box.height) / 2))
    marked = [lit.id] if lit else []
    return tree_svg(shown, action=None, lit=marked, size=extent(boxes))


def whole(tree: Tree, room: int = 900) -> Markup:
    """The tree, with as many of its lower levels folded as make it fit `room` pixels."""
    for levels in (3, 2, 1):
        boxes = lay_out(tree.root, levels, blanks=tree.example.features_with_blanks)
        if extent(boxes)[0] <= room:
            break
    return tree_svg(boxes, action=None)


def groups(tree: Tree, lines: Callable[[Node], Sequence[Content]], signs: bool = False) -> Markup:
    """The two sides of the first split, and all its rows: their errors, over `lines` of text."""
    left, right = tree.root.children
    top, span = max(tree.g.max(), 0), np.ptp([0, *tree.g])
    west, east = (
        [tag("i", class_=kind, style=f"--g:{g / span:.3f}") for g in tree.g[tree.members[side.id]]]
        for kind, side in [("xt-west", left), ("xt-east", right)]
    )

    def card(title: str, node: Node, bars: list[Markup]) -> Markup:
        head = html("<p><b>{}</b>: {}</p>", title, count(len(bars), "row"))
        errors = tag("div", bars, class_="xt-errors", style=f"--top:{top / span:.3f}")
        return tag("div", head, errors, (tag("p", line) for line in lines(node)), class_="xt-card")

    plus, minus = (tag("b", sign if signs else None) for sign in "+−")
    apart = [card("left", left, west), plus, card("right", right, east)]
    return tag("div", apart, minus, card("together", tree.root, west + east), class_="xt-groups")
