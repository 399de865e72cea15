"""The pieces that the figures of one small tree share."""

from collections.abc import Sequence

from ..core.formulas import MIN_GAIN
from ..draw.layout import lay_out
from ..draw.scores import scores_table
from ..draw.text import num
from ..draw.tree import tree_svg
from ..draw.working import metric_working, node_working, panel, terms_of
from ..models.nodes import Node
from ..models.scores import METRICS, stored_scores
from ..models.toy import Traced

HINT = (
    '<p class="xt-hint">Pick a <b>number</b> to see the splits that make it, '
    "or a <b>node</b> to see its rows and its arithmetic.</p>"
    '<p class="xt-soft">★ marks the leader of each metric. '
    "G adds up the g of a node's rows, and H their h. {}</p>"
)
CAN_GROW = "could split, but max_depth allows no more"


def why_leaf(tree: Traced, leaf: Node) -> str:
    """What kept a leaf from splitting, worded to follow "It"."""
    rows, settings = tree.members[leaf.id], tree.settings
    if len(set(tree.g[rows].tolist())) == 1:
        return "holds rows of one label only"
    gains = [cut.gain for cut in tree.cuts(leaf) if cut.allowed(settings)]
    if not gains:
        return "cannot give both sides the cover that min_child_weight asks for"
    if max(gains) <= MIN_GAIN:
        allowed = " that min_child_weight allows" * (len(gains) < len(tree.cuts(leaf)))
        return f"has no cut{allowed} that gains more than 0"
    if max(gains) < settings.gamma:
        return f"has no cut that gains as much as gamma (the best gains {num(max(gains))})"
    return CAN_GROW


def leaf_reasons(tree: Traced) -> dict[int, str]:
    return {node.id: why_leaf(tree, node) for node in tree.root.walk() if not node.children}


def why_stopped(reasons: dict[int, str]) -> str:
    return f"each leaf {' or '.join(dict.fromkeys(reasons.values()))}"


def growth_note(reasons: dict[int, str]) -> str:
    """Whether more depth would change the tree and, if not, why."""
    if len(reasons) == 1:
        return f"<b>This tree has no split</b>, so every score is 0. Its root {reasons[0]}."
    if n := list(reasons.values()).count(CAN_GROW):
        return f"<b>More depth would grow this tree:</b> {n} of its leaves could still split."
    return f"<b>More depth changes nothing:</b> {why_stopped(reasons)}."


def linked_view(
    tree: Traced,
    note: str,
    side: str,
    reasons: dict[int, str] | None = None,
    splits: Sequence[tuple[int, float, float]] | None = None,
) -> str:
    """`side` and the five metrics beside the tree, over the working of whatever is picked.

    `splits` gives the feature, gain and cover of every split, where there are more trees than one.
    """
    scores, reasons = stored_scores(tree.booster), reasons or leaf_reasons(tree)
    if splits is None:
        splits = [(node.feature, node.gain, node.cover) for node in tree.root.splits()]
    panels = [panel("", HINT.format("Shaded regions are leaves above 0." * ("xt-up" in side)))]
    for feature, name in enumerate(tree.names):
        gains, covers = ([s[i] for s in splits if s[0] == feature] for i in (1, 2))
        for metric in METRICS:
            terms = terms_of(metric, gains, covers)
            working = metric_working(feature, name, metric, terms, scores[metric][feature])
            panels.append(panel(f"f{feature}.{metric}", working))
    for node in tree.root.walk():
        why = f'<p class="xt-soft">It {reasons[node.id]}.</p>' if node.id in reasons else ""
        panels.append(
            panel(f"n{node.id}", node_working(node, tree.settings, tree.settings.eta), why)
        )
    return (
        f'<p class="xt-note">{note}</p><div class="xt-linked">'
        f'<div class="xt-side">{side}</div>'
        f'<div class="xt-canvas">{tree_svg(lay_out(tree.root))}</div>'
        f"{scores_table(tree.names, scores)}</div>"
        f'<div class="xt-working" aria-live="polite">{"".join(panels)}</div>'
    )
