"""Regularise: three brakes on a tree, and which of them removed each split."""

from dataclasses import dataclass
from functools import lru_cache

from markupsafe import Markup

from ..core.example import Example
from ..core.formulas import MIN_GAIN
from ..core.nodes import Node
from ..core.objectives import LOGISTIC
from ..core.search import make_cut
from ..core.trace import Model, Tree
from ..draw.markup import html
from ..draw.scatter import scatter
from ..draw.text import magnitude, num
from ..draw.working import split_name
from .controls import Plots, setting_control
from .inputs import chosen
from .linked import linked_view, still_height
from .scene import Scene
from .stopping import leaf_reasons, no_split_note


@dataclass(frozen=True)
class Stages:
    """The tree after each brake has been moved, in the order in which they act.

    λ sets every gain, then min_child_weight forbids cuts, and then gamma removes weak ones.
    """

    after_lambda: Tree
    after_weight: Tree
    final: Tree


def regularise(data_seed: int = 0, label_seed: int = 0, *, example: Example | None = None) -> Scene:
    """`reg_lambda`, `gamma` and `min_child_weight` at work on a small tree."""
    rows = chosen(example, data_seed, label_seed)
    plots = Plots(rows)
    model = Model(rows)
    usual = model.tree()

    @lru_cache(64)
    def trained(**brakes: float) -> Model:
        return Model(rows, **brakes)

    def view(reg_lambda: float, gamma: float, min_child_weight: float, plot: str) -> Markup:
        now = trained(reg_lambda=reg_lambda, min_child_weight=min_child_weight, gamma=gamma)
        tree = now.tree()
        stages = Stages(
            trained(reg_lambda=reg_lambda).tree(),
            trained(reg_lambda=reg_lambda, min_child_weight=min_child_weight).tree(),
            tree,
        )
        fates = (
            html("<li>{} {}</li>", split_name(split), fate(split, usual, stages))
            for split in usual.root.splits()
        )
        side = [
            html(
                '<div class="xt-fates" tabindex="0"><p>The splits at first:</p><ul>{}</ul></div>',
                fates,
            ),
            scatter(tree, plots.axes[plot]),
        ]
        reasons = leaf_reasons(tree)
        if splits := len(tree.root.splits()):
            note = html("<b>Splits now: {}.</b> Pick a leaf to see why it stopped.", splits)
        else:
            note = no_split_note(reasons)
        return linked_view(tree, now.scores(), reasons, note=note, side=side)

    settings = usual.settings
    gammas = [step / 20 for step in range(11)] if example is None else _gammas(usual)
    weights = [0, 0.25, 0.5, 0.75, 1, 1.5, 2] if model.objective is LOGISTIC else range(1, 7)
    controls = [
        setting_control("reg_lambda", settings.reg_lambda, [0, 0.5, 1, 2, 3, 5, 10]),
        setting_control(
            "gamma", settings.gamma, gammas, coarse=gammas[::2] if len(gammas) > 7 else []
        ),
        setting_control("min_child_weight", settings.min_child_weight, weights),
        plots.control(kept=2),
    ]
    caption = "How three parameters remove splits and move the metrics."
    height = still_height(rows, 520)
    return Scene(caption, [view], controls, height=height, reset=True, example=lambda: rows)


def _gammas(usual: Tree) -> list[float]:
    """0, then a round number just above each split's gain, so that each stop passes a split."""
    stops = {0.0}
    for split in usual.root.splits():
        unit = 10.0 ** (magnitude(split.gain) - 1)  # of its second digit
        stops.add(float(f"{(split.gain // unit + 1) * unit:.3g}"))
    return sorted(stops)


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
