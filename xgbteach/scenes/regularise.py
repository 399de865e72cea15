"""Regularise: three brakes on a tree, and which of them removed each split."""

from ..core.formulas import MIN_GAIN
from ..core.search import candidates
from ..draw.plots import scatter
from ..draw.text import num
from ..draw.working import split_name
from ..models.nodes import Node
from ..models.toy import Traced, trace_toy
from .parts import growth_note, leaf_reasons, linked_view
from .scene import Control, Scene


def regularise(data_seed: int = 0, label_seed: int = 0) -> Scene:
    """`reg_lambda`, `gamma` and `min_child_weight` at work on the ten-row tree."""
    usual = trace_toy(3, data_seed, label_seed)

    def view(reg_lambda: float, gamma: float, min_child_weight: float) -> str:
        brakes = {"reg_lambda": reg_lambda, "gamma": gamma, "min_child_weight": min_child_weight}
        tree = trace_toy(3, data_seed, label_seed, **brakes)
        fates = "".join(
            f"<li>{split_name(split)} {fate(split, usual, tree)}</li>"
            for split in usual.root.splits()
        )
        side = f'<div class="xt-fates"><p>The splits at the defaults:</p><ul>{fates}</ul></div>'
        reasons = leaf_reasons(tree)
        if tree.root.children:
            note = (
                f"<b>Splits now: {len(tree.root.splits())}.</b> Pick a leaf to see why it stopped."
            )
        else:
            note = growth_note(reasons)
        return linked_view(tree, note, side + scatter(tree), reasons)

    controls = [
        Control("reg_lambda", 1, [0, 0.5, 1, 2, 3, 5, 10]),
        Control("gamma", 0, [step / 20 for step in range(11)], coarse=[0, 0.1, 0.2, 0.3, 0.4, 0.5]),
        Control("min_child_weight", 1, range(1, 7)),
    ]
    return Scene("How three parameters remove splits and move the metrics.", [view], controls, 500)


def fate(split: Node, usual: Traced, tree: Traced) -> str:
    """What became, in `tree`, of a split that the default settings make."""
    rows, settings = usual.members[split.id], tree.settings
    cuts = candidates(tree.X[rows], tree.g[rows], tree.h[rows], settings)
    cut = next(c for c in cuts if (c.feature, c.threshold) == (split.feature, split.value))
    same_rows = (n for n in tree.root.walk() if tree.members[n.id].tolist() == rows.tolist())
    node, gain = next(same_rows, None), num(cut.gain)
    if node and (node.feature, node.value) == (split.feature, split.value):
        if node.gain < settings.gamma:
            return f"<b>stays</b>: gain {gain} is under gamma, but a split below it is not."
        return f"<b>stays</b>, with gain {gain}."
    if not cut.allowed(settings):
        side = num(min(cut.H_left, cut.H_right))
        return f"is <b>removed by min_child_weight</b>: one side has cover {side}."
    if cut.gain <= MIN_GAIN:
        return f"is <b>removed by reg_lambda</b>: its gain falls to {gain}."
    if node and node.children:
        return "is <b>replaced</b>: here another cut now gains more."
    if cut.gain < settings.gamma:
        return f"is <b>removed by gamma</b>: its gain is only {gain}."
    return "<b>went with the split above it</b>."
