"""Which of three brakes removed each split of a tree."""

from dataclasses import dataclass

from markupsafe import Markup

from ..core.formulas import MIN_GAIN
from ..core.nodes import Node
from ..core.search import make_cut
from ..core.trace import Model, Tree
from ..draw.markup import html
from ..draw.text import num
from ..draw.working import split_name


@dataclass(frozen=True)
class Stages:
    """The tree after each brake has been moved, in the order in which they act.

    λ sets every gain, then min_child_weight forbids cuts, and then gamma removes weak ones.
    """

    after_lambda: Tree
    after_weight: Tree
    final: Tree


def fates(usual: Tree, now: Model) -> list[Markup]:
    """For each split of the `usual` tree: its name, and what the settings of `now` do to it."""
    rows, settings = now.example, now.settings
    by_lambda = {"reg_lambda": settings.reg_lambda}
    stages = Stages(
        Model(rows, **by_lambda).tree(),
        Model(rows, **by_lambda, min_child_weight=settings.min_child_weight).tree(),
        now.tree(),
    )
    return [
        html("{} {}", split_name(split), fate(split, usual, stages))
        for split in usual.root.splits()
    ]


def fate(split: Node, usual: Tree, stages: Stages) -> Markup:
    """What became of one of the `usual` splits. To blame is the brake after which it is gone."""
    if node := _same_split(split, usual, stages.final):
        if node.gain < stages.final.settings.gamma:
            return html(
                "<b>stays</b>: gain {} is under gamma, but a split below it is not.", num(node.gain)
            )
        return html("<b>stays</b>, with gain {}.", num(node.gain))

    if _same_split(split, usual, stages.after_weight):
        brake, tree = "gamma", stages.final
    elif _same_split(split, usual, stages.after_lambda):
        brake, tree = "min_child_weight", stages.after_weight
    else:
        brake, tree = "reg_lambda", stages.after_lambda
    return html("is <b>removed by {}</b>: {}.", brake, _why_removed(split, usual, tree, brake))


def _why_removed(split: Node, usual: Tree, tree: Tree, brake: str) -> str:
    cut = make_cut(tree, split.feature, *(usual.members[side.id] for side in split.children))
    if brake == "gamma" and cut.gain < tree.settings.gamma:
        return f"its gain is only {num(cut.gain)}"
    if brake == "min_child_weight" and not cut.allowed(tree.settings):
        return f"one side has cover {num(min(cut.left.H, cut.right.H))}"
    if brake == "reg_lambda" and cut.gain <= MIN_GAIN:
        return f"its gain falls to {num(cut.gain)}"
    node = _same_rows(split, usual, tree)
    if node is None:
        return "a split above it has changed"
    if node.children:
        return "another cut now wins this node"
    if cut.gain < tree.settings.gamma:
        return f"its gain of {num(cut.gain)} is under gamma, and no split below holds it up"
    return "its rows now end in a leaf"


def _same_rows(node: Node, usual: Tree, tree: Tree) -> Node | None:
    """The node of `tree` that holds the rows of one of the `usual` nodes."""
    rows = usual.members[node.id].tolist()
    return next((n for n in tree.root.walk() if tree.members[n.id].tolist() == rows), None)


def _same_split(split: Node, usual: Tree, tree: Tree) -> Node | None:
    node = _same_rows(split, usual, tree)
    if not node or node.feature != split.feature:
        return None
    left = _same_rows(split.children[0], usual, tree)
    return node if any(left is side for side in node.children) else None
