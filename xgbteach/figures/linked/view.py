"""The linked view of one small tree: pick a score or a node, and see its working."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from markupsafe import Markup

from ...core.metrics import METRICS, Scores
from ...core.nodes import Node
from ...core.trace import Tree
from ...draw.markup import Content, classes, html, tag
from ...draw.node_words import pick_of
from ...draw.text import decimals, joined, notation_of
from ...draw.tree import fitted, pickable, tree_svg
from ...draw.working import metric_working, node_working, panel, terms_of, working_box
from ..scene import Scene
from .five import five
from .panels import HEIGHT, Panels

PICK = html(
    '<p class="xt-hint">Pick a <b>number</b> to see the splits that make it, '
    "or a <b>node</b> to see its rows and its arithmetic. ★ marks a leader.</p>"
)
_metric_working = lru_cache(1024)(metric_working)  # a step leaves most of them as they were
linked_scene = partial(Scene, height=HEIGHT, kind="xt-framed")


def linked_view(
    panels: Panels,
    tree: Tree,
    scores: Scores,
    reasons: dict[int, str],
    *,
    side: Markup,
    note: Content,
    hint: Content = None,
    splits: Sequence[Node] | None = None,
    before: Scores | None = None,
    only: str | None = None,
) -> Markup:
    """The five metrics, over `side` and the tree, over the working of whatever is picked.

    `splits` are those of all the trees that `scores` adds up, where there are more than this one.
    `before` holds the scores before an edit. The `note` then stays in sight under any pick.
    `only` is the one pick that needs a working, as in a drag, when no other can be picked.
    """
    example = tree.example
    boxes = fitted(tree.root, *panels.tree, example.features_with_blanks)
    drawing = tree_svg(boxes, action=pickable)
    splits = tree.root.splits() if splits is None else splits
    workings = _metric_workings(tree, scores, splits, only), _node_workings(tree, reasons, only)
    strip = [
        tag("p", note, class_=classes("xt-note", "xt-news" if before else None)),
        panel("", PICK, _row_names(tree) or hint),
        tag("div", workings, class_="xt-picked-only", hidden=True),  # replaced whole, and so faster
    ]
    return tag(
        "div",
        five(example, scores, before, panels),
        side,
        tag("div", drawing, class_="xt-canvas"),
        working_box(strip),
        class_=classes("xt-linked", "xt-both" if panels.both else None),
        style=f"--names:{panels.names}px;--line:{panels.line}px;--side:{panels.side}px",
    )


def side_view(heading: Content, rows: Content, plot: Content, tab: str = "Rows") -> Markup:
    """The `rows` and their `plot`, and the choice between them for where only one has room."""
    tabs = html(
        '<form class="xt-tabs" method="dialog">'
        '<label><input type="radio" name="side" checked=""/>{}</label>'
        '<label><input type="radio" name="side" value="plot"/>Plot</label></form>',
        tab,
    )
    return tag(
        "div",
        tag("div", tabs, tag("p", heading), class_="xt-heading"),
        rows,
        tag("div", plot, class_="xt-picture"),
        class_="xt-side",
    )


def how_g_is_made(guess: str, start: float, g: Sequence[str]) -> Markup:
    """The start has at least the decimals of the column `g`, so that a reader can check it."""
    extra = max(0, len(g[0].partition(".")[2]) - decimals(start))
    shown = notation_of([start])._replace(extra=extra).spell(start)
    return html("g = {} − label, start = <b>{}</b>", guess, shown)


def _metric_workings(
    tree: Tree, scores: Scores, splits: Sequence[Node], only: str | None
) -> Iterator[Markup]:
    for feature, name in enumerate(tree.example.names):
        own = [split for split in splits if split.feature == feature]
        for metric in METRICS.values():
            pick, stored = f"f{feature}.{metric.name}", scores[metric.name][feature]
            if only in (None, pick):
                terms = tuple(terms_of(metric, own, feature))
                yield panel(pick, _metric_working(feature, name, metric, terms, stored))


def _node_workings(tree: Tree, reasons: dict[int, str], only: str | None) -> Iterator[Markup]:
    for node in (node for node in tree.root.walk() if only in (None, pick_of(node.id))):
        why = tag("p", f"It {reasons[node.id]}.", class_="xt-soft") if node.id in reasons else None
        yield panel(pick_of(node.id), node_working(node, tree.settings), why)


def _row_names(tree: Tree) -> Markup | None:
    names = [column.name for column in tree.example.columns if column.names_the_rows]
    if not names:
        return None
    return html(
        "<p><b>{} only {} the rows</b>, and a split there says nothing of new rows. "
        "To leave {} out: <code>xt.Example(…, drop={})</code></p>",
        joined(tag("bdi", name) for name in names),
        *(("names", "it") if len(names) == 1 else ("name", "them")),
        repr(names),
    )
