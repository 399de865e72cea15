"""The linked view of one small tree: pick a score or a node, and see its working."""

from collections.abc import Sequence
from functools import partial

from markupsafe import Markup

from ..core.example import Example
from ..core.metrics import METRICS, Scores
from ..core.nodes import Node
from ..core.trace import Model, Tree
from ..draw.layout import extent, lay_out
from ..draw.markup import Content, classes, html, tag, together
from ..draw.node_words import pick_of
from ..draw.scores import Score, scores_table
from ..draw.text import cells, num, width
from ..draw.tree import pickable, tree_svg
from ..draw.working import metric_working, node_working, panel, terms_of, working_box

PICK = html(
    '<p class="xt-hint">Pick a <b>number</b> to see the splits that make it, '
    "or a <b>node</b> to see its rows and its arithmetic. ★ marks a leader.</p>"
)
NOTEBOOK_WIDTH = 835  # pixels, in a window of 1280
SMALLEST_TREE = 0.8  # as a share of its usual size


def fits_beside(example: Example, tree_width: float, more_columns: int = 0) -> bool:
    """Whether a notebook's width holds the rows, a plot and this tree side by side."""
    ems = sum(
        max(width(column.name) + 1, *map(width, cells(column))) + 0.6
        for column in example.all_columns
    )
    own_columns, others = 12 * ems, 55 * more_columns
    plot_g_and_h, scores = 290, 430  # the scores stand under the rows and the plot
    side = max(scores, plot_g_and_h + own_columns + others)
    return side + SMALLEST_TREE * tree_width <= NOTEBOOK_WIDTH


def still_height(example: Example, usual: int, more_columns: int = 0) -> int:
    """Pixels for a linked view, which needs `usual` for ten rows of two features."""
    more_features = max(0, len(example.columns) - 2)
    more_rows = min(3, max(0, len(example) - 10))  # any after these scroll
    height = usual + 36 * more_features + 24 * more_rows
    tree_width, tree_height = extent(lay_out(Model(example).tree().root))
    if not fits_beside(example, tree_width, more_columns):
        height += round(tree_height) + 30  # the tree goes under the rest
    if not fits_beside(example, 0, more_columns):
        height += 180  # and the plot under the rows
    return height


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
        panels.append(panel(pick_of(node.id), node_working(node, settings), why))

    table = scores_table(example.names, scores, partial(_pickable_score, before=before or scores))
    boxes = lay_out(tree.root)
    tree_width = round(extent(boxes)[0])
    drawing = tree_svg(boxes, action=pickable, blanks=example.features_with_blanks)
    beside = fits_beside(example, tree_width, more_columns)
    layout = tag(
        "div",
        tag("div", side, class_="xt-side"),
        tag("div", drawing, class_="xt-canvas", style=f"--w:{tree_width}"),
        tag("div", table, class_="xt-five"),
        class_=classes("xt-linked", None if beside else "xt-roomy"),
    )
    return together(tag("p", note, class_="xt-note"), layout, working_box(panels))


def _pickable_score(score: Score, before: Scores) -> Markup:
    """A score that differs from the one `before` shows its old value in place of its bar."""
    old = num(before[score.measure][score.feature])
    under, spoken, kind = score.bar, score.spoken, None
    if old != num(score.value):
        under = tag("small", f"was {old}", class_="xt-was")
        spoken, kind = f"{spoken}, was {old}", "xt-changed"
    pick = f"f{score.feature}.{score.measure}"
    button = tag("button", score.number, under, class_=kind, data_pick=pick, aria_label=spoken)
    return tag("td", button)
