"""The words for why a small tree stopped growing."""

from markupsafe import Markup

from ..core.formulas import MIN_GAIN
from ..core.nodes import Node
from ..core.search import cuts
from ..core.trace import Tree
from ..draw.markup import html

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


def growth_note(tree: Tree, reasons: dict[int, str]) -> Markup:
    """Whether more depth would change the tree and, if not, why."""
    if not tree.root.children:
        return html("<b>This tree has no split</b>, so every score is 0. Its root {}.", reasons[0])
    if growing := list(reasons.values()).count(CAN_GROW):
        return html(
            "<b>More depth would grow this tree:</b> {} of its leaves could still split.", growing
        )
    why = " or ".join(dict.fromkeys(reasons.values()))
    return html("<b>The tree stops here:</b> each leaf {}.", why)
