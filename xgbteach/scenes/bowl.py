"""The bowl: one leaf's loss against its step."""

from dataclasses import replace

import numpy as np
from markupsafe import Markup

from ..core.bowl import Bowl
from ..core.example import Example
from ..core.formulas import sums_of
from ..core.trace import Model, Tree
from ..draw.markup import html, tag, together
from ..draw.plots import Plot, Span, padded, round_values
from ..draw.scatter import label_styles
from ..draw.text import num, printed, shortened
from ..draw.working import equals, sum_line, working_box
from .inputs import chosen, setting_control
from .scene import Control, Scene


def bowl(leaf: str = "all rows", *, example: Example | None = None) -> Scene:
    """Slide a leaf's step, and see its loss trace a bowl.

    `leaf` is "one row", "all rows", or "left side" or "right side" of the tree's first split.
    """
    rows = chosen(example)
    tree = Model(rows, max_depth=1).tree()
    leaves = {"one row": np.argmin(tree.g, keepdims=True), "all rows": tree.members[0]}
    for name, side in zip(["left side", "right side"], tree.root.children):
        leaves[name] = tree.members[side.id]
    if leaf not in leaves:
        raise ValueError(f"leaf is one of {', '.join(map(repr, leaves))} here, not {leaf!r}.")
    members = leaves[leaf]
    sums = sums_of(tree.g[members], tree.h[members])
    own_lambda = 0 if leaf == "one row" else tree.settings.reg_lambda  # a row's loss has no penalty
    penalty = setting_control("reg_lambda", own_lambda, [0, 1, 2, 5, 10])
    bowls = {
        value: Bowl(sums, replace(tree.settings, reg_lambda=value)) for value in penalty.values
    }

    # The picture is scaled to the widest bowl. One whose bottom is at 0 needs another measure.
    reach = bowls[0].bottom or float(abs(tree.g).mean() / tree.h.mean()) / 2 or 1
    low, high = sorted([-0.4 * reach, 2.3 * reach] if bowls[0].bottom else [-reach, reach])
    depth = bowls[0].depth or bowls[0].change(reach) / 1.5
    steps = sorted({*round_values((low, high), 40), *(printed(b.bottom) for b in bowls.values())})

    def view(step: float, reg_lambda: float) -> Markup:
        own = bowls[reg_lambda]
        plots = [
            _rows_plot(tree, members, step, (low, high)),
            _bowl_plot(own, step, (low, high), depth),
        ]
        return together(tag("div", plots, class_="xt-row"), _working(tree, members, own, step))

    controls = [Control("step", 0, steps), penalty]
    caption = "A leaf's rows and their errors, and its loss against the step that it takes."
    return Scene(caption, [view], controls, 400, reset=True, example=lambda: rows)


def _rows_plot(tree: Tree, rows: np.ndarray, step: float, steps: Span) -> Markup:
    """Each row's label, the guess after the step, and the errors between them."""
    example = tree.example
    guess, *limits = tree.objective.prediction(tree.margin[0] + np.array([step, *steps])).tolist()
    start = float(tree.prediction[0])
    plot = Plot(
        (-0.7, len(rows) - 0.3),
        padded([*example.y, *limits], 0.03),
        300,
        280,
        f"{shortened(example.target, 10)}, and the guess",
        "row",
        {place: str(row) for place, row in enumerate(rows.tolist())},
        right=44,
    )
    plot.level(start, "xt-dashed")
    styles = label_styles(example)
    for place, row in enumerate(rows.tolist()):
        plot.line((place, place), (guess, example.y[row]), "xt-error")
        plot.dot(place, example.y[row], style=styles[row])
    plot.level(guess, "")
    plot.text(plot.xs[1], guess, "guess", "start", (4, 4), "xt-strong")
    if abs(plot.y(guess) - plot.y(start)) > 13:
        plot.text(plot.xs[1], start, "start", "start", (4, 4), "xt-small")
    return plot.svg(f"The rows' labels. The guess is {num(guess)}, and began at {num(start)}.")


def draw_curve(plot: Plot, own: Bowl, kind: str = "") -> None:
    """The part of a bowl that lies inside the plot."""
    half = np.sqrt(2 * (plot.ys[1] + own.depth) / own.curvature)
    steps = np.linspace(max(plot.xs[0], own.bottom - half), min(plot.xs[1], own.bottom + half), 36)
    plot.line(steps, own.change(steps), kind)


def _bowl_plot(own: Bowl, step: float, steps: Span, deepest: float) -> Markup:
    plot = Plot(steps, (-1.7 * deepest, 1.1 * deepest), 480, 280, "change in loss", "step")
    plot.level(0)
    way = 1 if own.slope <= 0 else -1  # in which the loss falls
    behind, ahead = ("end", "start") if way > 0 else ("start", "end")

    # The straight line that the loss would follow if it kept its slope at step 0.
    ends = np.clip(np.array(plot.ys) / own.slope, *steps) if own.slope else np.array(steps)
    plot.line(ends, own.slope * ends, "xt-dashed xt-first")
    slope = f"slope G = {num(own.slope)}"
    at = ends[0] * 0.85 if own.slope else ends[1]
    plot.text(at, own.slope * at, slope, behind, (-6 * way, 14), "xt-first xt-strong")

    # What the curvature has added to that line, by this step.
    straight, change = np.clip([own.slope * step, own.change(step)], *plot.ys).tolist()
    if change == own.change(step):
        plot.line((step, step), (straight, change), "xt-second")
    curvature = f"curvature H + λ = {num(own.curvature)}"
    plot.text(steps[1], plot.ys[1], curvature, "end", (0, -10), "xt-second xt-strong")

    draw_curve(plot, own)
    plot.line((own.bottom, own.bottom), (0, -own.depth), "xt-dashed")
    plot.dot(own.bottom, -own.depth)
    if change == own.change(step):
        plot.dot(step, change, "xt-tinted xt-large")
    if own.depth:
        plot.text(own.bottom, 0, f"best step {num(own.bottom)}", "middle", (0, -7), "xt-strong")
        depth = f"depth {num(own.depth)}"
        plot.text(own.bottom, -own.depth, depth, ahead, (8 * way, 19), "xt-strong")
    else:
        plot.text(0, 0, "best step 0: the errors cancel", "middle", (0, 36), "xt-strong")
    return plot.svg(
        f"A bowl with slope {num(own.slope)} at step 0. Its lowest point is at step "
        f"{num(own.bottom)}, and {num(own.depth)} deep."
    )


def _working(tree: Tree, rows: np.ndarray, own: Bowl, step: float) -> Markup:
    straight, curved = own.slope * step, own.curvature * step**2 / 2
    formula = html(
        '<span>change = <span class="xt-first">G × step</span> + '
        '<span class="xt-second">½ (H + λ) × step²</span></span> '
        '<span>= <span class="xt-first">{}</span> + <span class="xt-second">{}</span> {} '
        "<b>{}</b></span>",
        num(straight),
        num(curved),
        equals(printed(straight) + printed(curved), own.change(step)),
        num(own.change(step)),
    )

    margin, y = tree.margin[rows].astype(float), tree.example.y[rows]
    before, after = (tree.objective.loss(margin + move, y).sum() for move in (0, step))
    penalty = own.settings.reg_lambda * step**2 / 2
    measured = f"Row by row, the loss goes from {num(before)} to {num(after)}."
    if own.settings.reg_lambda:
        measured += f" The penalty ½ λ × step² adds {num(penalty)}."
    measured += f" That is a change of {num(round(after + penalty - before, 9))}"
    exact = np.isclose(after + penalty - before, own.change(step), rtol=1e-4, atol=1e-6 * before)
    measured += " too." if exact else ": for this loss, the bowl is exact only near step 0."
    return working_box(sum_line(formula), tag("p", measured, class_="xt-soft"))
