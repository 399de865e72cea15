"""The bowl: one leaf's loss against its step."""

from dataclasses import replace
from functools import partial

import numpy as np
from markupsafe import Markup

from ..core.bowl import Bowl
from ..core.example import Example
from ..core.formulas import sums_of
from ..core.trace import Model, Tree
from ..draw.markup import html, tag, together
from ..draw.plots import Plot, Span, padded, round_values
from ..draw.scatter import label_styles
from ..draw.sums import worked
from ..draw.text import num, settled, shortened
from ..draw.working import sum_line, working_box
from .inputs import chosen, setting_control
from .reveal import question
from .scene import Control, Scene

# The slope, the curvature, and the curvature as it is written in a product.
OF_A_ROW, OF_A_LEAF = ("g", "h", "h"), ("G", "H + λ", "(H + λ)")
Symbols = tuple[str, str, str]
CHANGE = Markup(
    '<span class="xt-first">{} × {}</span> + <span class="xt-second">{} × {}² ÷ 2</span>'
)


def bowl(leaf: str | None = None, *, example: Example | None = None) -> Scene:
    """Slide a leaf's step, and see its loss trace a bowl.

    `leaf` is "one row", "all rows", or "left side" or "right side" of the tree's first split.
    By default it is all rows or, if they start at their mean and so need no step, the left side.
    """
    rows = chosen(example)
    tree = Model(rows, max_depth=1).tree()
    if leaf is None:
        leaf = "left side" if tree.root.children and not tree.root.G else "all rows"
    members = _members(tree, leaf)
    if leaf == "one row":  # a row's own loss has no penalty in it
        symbols, penalty = OF_A_ROW, Control("reg_lambda", 0, [0])
    else:
        symbols = OF_A_LEAF
        penalty = setting_control("reg_lambda", tree.settings.reg_lambda, [0, 1, 2, 5, 10])
    sums = sums_of(tree.g[members], tree.h[members])
    bowls = {
        value: Bowl(sums, replace(tree.settings, reg_lambda=value)) for value in penalty.values
    }

    # The picture is scaled to the widest bowl or, if its bottom is at 0, to the rows' errors.
    widest = bowls[0]
    if widest.bottom:
        reach, drop = widest.bottom, widest.drop
        span = min(-0.4 * reach, 2.6 * reach), max(-0.4 * reach, 2.6 * reach)
    else:
        reach = float(abs(tree.g).mean() / tree.h.mean()) / 2 or 1
        span, drop = (-reach, reach), widest.change(reach) / 1.5
    steps = round_values(span, 40)

    def nearest(step: float) -> float:
        return min(steps, key=lambda stop: abs(stop - step))

    def view(step: float, reg_lambda: float) -> Markup:
        own = bowls[reg_lambda]
        asked = question(
            "Each step that you try leaves a dot. Which step lowers the loss most?",
            reached=_key(own, "bottom" if step == nearest(own.bottom) else step),
        )
        plots = [_rows_plot(tree, members, step, span), _bowl_plot(own, symbols, step, steps, drop)]
        working = working_box(_formula(own, symbols, step), _measured(tree, members, own, step))
        return together(asked, tag("div", plots, class_="xt-row"), working)

    opening = nearest(0.6 * (bowls[penalty.value].bottom or reach))
    controls = [Control("step", opening, steps), penalty]
    caption = f"The errors that a step leaves ({leaf}), and how the loss changes with the step."
    return Scene(caption, [view], controls, height=450, reset=True, example=lambda: rows)


def _key(own: Bowl, place: float | str) -> str:
    """Each λ is a new question."""
    return f"{own.settings.reg_lambda}:{place}"


def _members(tree: Tree, leaf: str) -> np.ndarray:
    leaves = {"one row": np.argmin(tree.g, keepdims=True), "all rows": tree.members[0]}
    for name, side in zip(["left side", "right side"], tree.root.children):
        leaves[name] = tree.members[side.id]
    if not isinstance(leaf, str) or leaf not in leaves:
        raise ValueError(f"leaf is one of {', '.join(map(repr, leaves))}; rows go in example=….")
    return leaves[leaf]


def _rows_plot(tree: Tree, rows: np.ndarray, step: float, steps: Span) -> Markup:
    """Each row's label, the guess after the step, and the errors between them."""
    example = tree.example
    guess, *limits = tree.objective.prediction(tree.margin[0] + np.array([step, *steps])).tolist()
    start = float(tree.prediction[0])
    plot = Plot(
        (-0.7, len(rows) - 0.3),
        padded([*example.y, *limits], 0.03),
        width=310,
        height=260,
        title=f"{shortened(example.target, 10)}, and each error in grey",
        across="row",
        xticks={place: str(row) for place, row in enumerate(rows.tolist())},
        right=44,
    )
    plot.level(start, "xt-dashed")
    styles = label_styles(example)
    for place, row in enumerate(rows.tolist()):
        plot.line((place, place), (guess, example.y[row]), "xt-error")
        plot.dot(place, example.y[row], style=styles[row])
    plot.level(guess, "")
    plot.text(plot.xs[1], guess, "guess", anchor="start", shift=(4, 4), kind="xt-strong")
    if abs(plot.y(guess) - plot.y(start)) > 13:
        plot.text(plot.xs[1], start, "start", anchor="start", shift=(4, 4), kind="xt-small")
    return plot.svg(f"The rows' labels. The guess is {num(guess)}, and began at {num(start)}.")


def draw_curve(plot: Plot, own: Bowl, kind: str = "") -> None:
    """The part of a bowl that lies inside the plot."""
    half = np.sqrt(2 * (plot.ys[1] + own.drop) / own.curvature)  # of its width at the plot's top
    steps = np.linspace(max(plot.xs[0], own.bottom - half), min(plot.xs[1], own.bottom + half), 36)
    plot.line(steps, own.change(steps), kind)


def _bowl_plot(own: Bowl, symbols: Symbols, step: float, steps: list[float], drop: float) -> Markup:
    span, changes = padded(steps, 0.01), (-1.7 * drop, 1.1 * drop)
    plot = Plot(span, changes, width=400, height=260, title="change in loss", across="step")
    plot.level(0)
    _draw_slope(plot, own, symbols[0])
    plot.corner(f"curvature {symbols[1]} = {num(own.curvature)}", "end", -10, "xt-second xt-strong")
    bottom = _key(own, "bottom")
    for stop in steps:
        if (change := own.change(stop)) <= changes[1]:
            plot.dot(stop, change, "xt-tinted xt-tiny", data_answer=f"{_key(own, stop)} {bottom}")
    with plot.answer(bottom):
        draw_curve(plot, own)
        _name_the_bottom(plot, own)
    _draw_step(plot, own, step)
    return plot.svg(f"The change in loss. Its slope at step 0 is {num(own.slope)}.")


def _draw_slope(plot: Plot, own: Bowl, symbol: str) -> None:
    """The straight line that the loss would follow if it kept its slope at step 0."""
    if own.slope:
        ends = np.clip(np.array(plot.ys) / own.slope, *plot.xs)  # where it leaves the plot
        named_at = 0.85 * ends[0]
    else:
        ends, named_at = np.array(plot.xs), plot.xs[1]
    plot.line(ends, own.slope * ends, "xt-dashed xt-first")
    words = f"slope {symbol} = {num(own.slope)}"
    anchor, shift = ("end", (-6, 14)) if own.slope <= 0 else ("start", (6, 14))
    plot.text(
        named_at, own.slope * named_at, words, anchor=anchor, shift=shift, kind="xt-first xt-strong"
    )


def _draw_step(plot: Plot, own: Bowl, step: float) -> None:
    """The learner's step, with what the curvature has added to the straight line there."""
    if own.change(step) > plot.ys[1]:
        plot.text(step, plot.ys[1], "↑", shift=(0, 14), kind="xt-star")
        return
    straight = max(own.slope * step, plot.ys[0])
    plot.line((step, step), (straight, own.change(step)), "xt-second xt-bold")
    plot.dot(step, own.change(step), "xt-tinted xt-large")


def _name_the_bottom(plot: Plot, own: Bowl) -> None:
    plot.line((own.bottom, own.bottom), (0, -own.drop), "xt-dashed")
    for x, y in [(0, 0), (2 * own.bottom, 0), (own.bottom, -own.drop)]:
        plot.dot(x, y)
    if not own.drop:
        plot.text(0, 0, "best step 0: the errors cancel", shift=(0, 36), kind="xt-strong")
        return
    anchor, way = ("start", 1) if own.bottom > 0 else ("end", -1)  # words lead away from step 0
    beside = partial(plot.text, anchor=anchor, shift=(8 * way, 19))
    plot.text(own.bottom, 0, f"best step {num(own.bottom)}", shift=(0, -9), kind="xt-strong")
    beside(2 * own.bottom, 0, "twice as far", kind="xt-small")
    beside(own.bottom, -own.drop, f"drop {num(own.drop)}", kind="xt-strong")


def _formula(own: Bowl, symbols: Symbols, step: float) -> Markup:
    rule = html(
        '<span>change = <span class="xt-first">{} × step</span> + '
        '<span class="xt-second">½ × {} × step²</span></span>',
        symbols[0],
        symbols[2],
    )
    line = worked(CHANGE, own.slope, step, own.curvature, step, result=settled(own.change(step)))
    return sum_line(rule, tag("span", "= ", line.markup()))


def _measured(tree: Tree, rows: np.ndarray, own: Bowl, step: float) -> Markup:
    """The same change without the formula, from each row's loss before and after."""
    margin, y = tree.margin[rows].astype(float), tree.example.y[rows]
    before, after = (tree.objective.loss(margin + move, y).sum() for move in (0, step))
    penalty = own.settings.reg_lambda * step**2 / 2
    change = round(after + penalty - before, 9)
    words = f"Measured directly, the rows' loss goes from {num(before)} to {num(after)}."
    if own.settings.reg_lambda:
        words += f" The penalty adds {num(penalty)}."
    if np.isclose(change, own.change(step), rtol=1e-4, atol=1e-6 * before):
        words += f" That is a change of {num(change)} too."
    else:
        words += f" That is {num(change)}: this bowl is exact only near step 0."
    return tag("p", words, class_="xt-soft")
