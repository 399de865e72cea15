"""The words for why a small tree stopped growing."""

from markupsafe import Markup

from ..core.formulas import MIN_GAIN
from ..core.nodes import Node
from ..core.search import cuts
from ..core.trace import Model, Tree
from ..draw.markup import html
from .controls import DEPTHS

CAN_GROW = "could split, but max_depth allows no more"


def why_leaf(tree: Tree, leaf: Node) -> str:
    """What kept a leaf from splitting, worded to follow "It"."""
    rows, settings = tree.members[leaf.id], tree.settings
    if len(set(tree.g[rows].tolist())) == 1:
        if len(set(tree.example.y[rows].tolist())) == 1:
            return "holds rows of one label only"
        return "holds rows that all have the same error"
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


def growth_note(model: Model, reasons: dict[int, str]) -> Markup:
    """Whether more depth would change the first tree and, if not, why."""
    if growing := list(reasons.values()).count(CAN_GROW):
        return html(
            "<b>More depth would grow this tree:</b> {} of its leaves could still split.", growing
        )
    if _grows_past_gamma(model):
        return html(
            "<b>More depth would grow this tree:</b> gamma removes a weak split now, "
            "but keeps it above a strong one."
        )
    if not model.roots[0].children:
        return no_split_note(reasons)
    why = " or ".join(dict.fromkeys(reasons.values()))
    return html("<b>The tree stops here:</b> each leaf {}.", why)


def no_split_note(reasons: dict[int, str]) -> Markup:
    return html("<b>This tree has no split</b>, so every score is 0. Its root {}.", reasons[0])


def _grows_past_gamma(model: Model) -> bool:
    """The exact method prunes from the bottom, so no leaf shows this: XGBoost is asked."""
    settings = model.settings
    if not settings.gamma or settings.max_depth >= DEPTHS[-1]:
        return False
    deepest = Model(model.example, **model.params | {"max_depth": DEPTHS[-1]})
    return len(deepest.splits()) > len(model.splits())
