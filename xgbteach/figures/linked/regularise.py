"""Regularise: three brakes on a tree, and which of them removed each split."""

from markupsafe import Markup

from ...core.example import Example
from ...core.objectives import LOGISTIC
from ...core.trace import Model, Tree
from ...draw.markup import html, tag
from ...draw.scatter import scatter
from ...draw.text import magnitude
from ..inputs import Plots, chosen, setting_control
from ..scene import Scene
from ..stopping import leaf_reasons, no_split_note
from .brakes import fates
from .panels import Panels
from .view import linked_scene, linked_view, side_view


def regularise(data_seed: int = 0, label_seed: int = 0, *, example: Example | None = None) -> Scene:
    """`reg_lambda`, `gamma` and `min_child_weight` at work on a small tree."""
    rows = chosen(example, data_seed, label_seed)
    plots = Plots(rows)
    model = Model(rows)
    usual = model.tree()
    panels = Panels.of(rows, rows=250, bars=1 if len(plots.axes) == 1 else 2)

    def view(reg_lambda: float, gamma: float, min_child_weight: float, plot: str) -> Markup:
        now = Model(rows, reg_lambda=reg_lambda, min_child_weight=min_child_weight, gamma=gamma)
        tree = now.tree()
        items = (tag("li", fate) for fate in fates(usual, now))
        side = side_view(
            "The splits at first",
            tag("ul", items, class_="xt-fates", tabindex=0),
            scatter(tree, plots.axes[plot], panels.plot, unedited=None),
            tab="Splits",
        )
        reasons = leaf_reasons(tree)
        if splits := len(tree.root.splits()):
            note = html("<b>Splits now: {}.</b> Pick a leaf to see why it stopped.", splits)
        else:
            note = no_split_note(reasons)
        return linked_view(panels, tree, now.scores(), reasons, note=note, side=side)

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
    return linked_scene(caption, [view], controls, reset=True, example=lambda: rows)


def _gammas(usual: Tree) -> list[float]:
    """0, then a round number just above each split's gain, so that each stop passes a split."""
    stops = {0.0}
    for split in usual.root.splits():
        unit = 10.0 ** (magnitude(split.gain) - 1)  # of its second digit
        stops.add(float(f"{(split.gain // unit + 1) * unit:.3g}"))
    return sorted(stops)
