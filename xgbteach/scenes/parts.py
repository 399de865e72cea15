"""The linked view of one small tree, and the words for why it stopped growing."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from ..core.example import Example
from ..core.formulas import MIN_GAIN
from ..core.metrics import METRICS, Scores
from ..core.nodes import Node
from ..core.search import cuts
from ..core.trace import Model, Tree
from ..draw.layout import extent, lay_out
from ..draw.markup import Content, classes, html, tag, together
from ..draw.scores import scores_table
from ..draw.text import cells, width
from ..draw.tree import tree_svg
from ..draw.working import metric_working, node_working, panel, terms_of, working_box

PICK = html(
    '<p class="xt-hint">Pick a <b>number</b> to see the splits that make it, '
    "or a <b>node</b> to see its rows and its arithmetic. ★ marks a leader.</p>"
)
CAN_GROW = "could split, but max_depth allows no more"


def why_leaf(tree: Tree, leaf: Node) -> str:
    """What kept a leaf from splitting, worded to follow "It"."""
    rows, settings = tree.members[leaf.id], tree.settings
    if len(set(tree.g[rows].tolist())) == 1:
        return "holds rows of one label only"
    every = cuts(tree, rows)
    gains = [cut.gain for cut in every if cut.allowed(settings)]
    if not every:
        return "holds rows that no feature tells apart"
    if not gains:
        return "cannot give both sides the cover that min_child_weight asks for"
    if max(gains) <= MIN_GAIN:
        least = f"{MIN_GAIN:f}" if max(gains) > 1e-12 else "0"
        if len(gains) < len(every):
            return f"has no cut that min_child_weight allows and that gains more than {least}"
        return f"has no cut that gains more than {least}"
    if max(gains) < settings.gamma:
        return "has no cut that gains as much as gamma"
    if leaf.depth == settings.max_depth:
        return CAN_GROW
    return "has no cut that XGBoost's own search accepts"


def leaf_reasons(tree: Tree) -> dict[int, str]:
    return {leaf.id: why_leaf(tree, leaf) for leaf in tree.root.leaves()}


def why_stopped(reasons: dict[int, str]) -> str:
    return f"each leaf {' or '.join(dict.fromkeys(reasons.values()))}"


def growth_note(tree: Tree, reasons: dict[int, str]) -> Markup:
    """Whether more depth would change the tree and, if not, why."""
    if not tree.root.children:
        return html("<b>This tree has no split</b>, so every score is 0. Its root {}.", reasons[0])
    if growing := list(reasons.values()).count(CAN_GROW):
        return html(
            "<b>More depth would grow this tree:</b> {} of its leaves could still split.", growing
        )
    return html("<b>The tree stops here:</b> {}.", why_stopped(reasons))


def with_blanks(example: Example) -> list[int]:
    """The features at whose splits it matters where blanks go."""
    return [i for i, column in enumerate(example.columns) if np.isnan(column.values).any()]


def fits_beside(example: Example, tree_width: float, more_columns: int = 0) -> bool:
    """Whether a notebook's width holds the rows, a plot and this tree side by side."""
    ems = sum(
        max(width(column.name) + 1, *map(width, cells(column))) + 0.6
        for column in [*example.columns, example.label]
    )
    side = max(430, 290 + 12 * ems + 55 * more_columns)
    return side + 0.8 * tree_width <= 835


def still_height(example: Example, usual: int, more_columns: int = 0) -> int:
    """Pixels for a linked view, which needs `usual` for ten rows of two features."""
    more = 36 * max(0, len(example.columns) - 2) + 24 * min(3, max(0, len(example) - 10))
    tree_width, tree_height = extent(lay_out(Model(example).tree().root))
    if not fits_beside(example, tree_width, more_columns):
        more += round(1.25 * tree_height) + 30
    if not fits_beside(example, 0, more_columns):
        more += 180  # the plot goes under the rows
    return usual + more


def linked_view(
    tree: Tree,
    scores: Scores,
    reasons: dict[int, str],
    *,
    note: Content,
    side: Content,
    hint: Content = None,
    splits: Sequence[Node] | None = None,
    before: Scores | None = None,
    more_columns: int = 0,
) -> Markup:
    """`side` and the five metrics beside the tree, over the working of whatever is picked.

    `splits` are those of all the trees that `scores` adds up, where there are more than this one.
    `more_columns` counts those in the table of rows beyond the example's own, g and h.
    """
    example, settings = tree.example, tree.settings
    if splits is None:
        splits = tree.root.splits()

    panels = [panel("", PICK, hint)]
    for feature, name in enumerate(example.names):
        for metric in METRICS.values():
            terms = terms_of(metric, splits, feature)
            working = metric_working(feature, name, metric, terms, scores[metric.name][feature])
            panels.append(panel(f"f{feature}.{metric.name}", working))
    for node in tree.root.walk():
        why = tag("p", f"It {reasons[node.id]}.", class_="xt-soft") if node.id in reasons else None
        panels.append(panel(f"n{node.id}", node_working(node, settings, settings.eta), why))

    boxes = lay_out(tree.root)
    tree_width = round(extent(boxes)[0])
    drawing = tree_svg(boxes, blanks=with_blanks(example))
    beside = fits_beside(example, tree_width, more_columns)
    layout = tag(
        "div",
        tag("div", side, class_="xt-side"),
        tag("div", drawing, class_="xt-canvas", style=f"--w:{tree_width}"),
        tag("div", scores_table(example.names, scores, before=before), class_="xt-five"),
        class_=classes("xt-linked", None if beside else "xt-roomy"),
    )
    return together(tag("p", note, class_="xt-note"), layout, working_box(panels))
