"""Why h is p(1 − p): it is the steepness of the curve that turns a margin into a probability."""

import numpy as np
from markupsafe import Markup

from ..core.example import Example
from ..core.objectives import LOGISTIC
from ..core.trace import Model, Tree
from ..draw.markup import html, tag, together
from ..draw.plots import Plot
from ..draw.scatter import label_key, label_styles
from ..draw.sums import worked
from ..draw.text import cells, num
from ..draw.working import sum_line, verdict, working_box
from .inputs import chosen
from .reveal import answer, question
from .scene import Control, Scene

ROUNDS = [1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50]


def s_curve(*, example: Example | None = None) -> Scene:
    """A classifier's rows slide to the flat ends of its S-curve, so their h and the cover fall.

    `min_child_weight` is 0, unless the example says otherwise, so that the trees keep growing.
    """
    rows = chosen(example)
    if not rows.label.is_zero_or_one:
        raise ValueError(f"The S-curve needs two labels, and {rows.target!r} holds other numbers.")
    model = Model(
        rows,
        objective=LOGISTIC.name,
        min_child_weight=rows.params.get("min_child_weight", 0),
        num_boost_round=ROUNDS[-1],
    )
    reach = max(4.0, float(abs(model.margins).max()) + 1.2)

    def view(rounds: int, row: int) -> Markup:
        tree = model.tree(rounds - 1)
        plots = [_curve_plot(tree, row, reach), _cover_plot(model, row, rounds)]
        asked = question(
            "A step of 1 along the orange line raises p by h. What is h, and what is the cover?",
            reached="answer" if rounds > 1 else "",
        )
        return together(asked, tag("div", plots, class_="xt-row"), _working(tree, row, rounds))

    controls = [
        Control("rounds", 1, ROUNDS),
        Control("row", int(rows.y.argmax()), range(len(rows))),
    ]
    caption = "The rows on the curve from margin to probability, and the cover that they add up to."
    return Scene(caption, [view], controls, height=480, reset=True, example=lambda: rows)


def _curve_plot(tree: Tree, row: int, reach: float) -> Markup:
    example = tree.example
    margin, p, h = (float(values[row]) for values in (tree.margin, tree.prediction, tree.h))
    chances = {0: "0", 0.5: "0.5", 1: "1"}
    plot = Plot(
        (-reach, reach),
        (-0.12, 1.12),
        width=400,
        height=270,
        title="probability p",
        across="margin",
        yticks=chances,
    )
    for limit in (0, 1):
        plot.level(limit, "xt-thin xt-faint")
    margins = np.linspace(-reach, reach, 60)
    plot.line(margins, LOGISTIC.prediction(margins))
    plot.text(reach, 0, label_key(example), anchor="end", shift=(0, -7), kind="xt-small")

    # The line that touches the curve at this row: one to the right, it has risen by h.
    plot.line((margin - 1.2, margin + 1.2), (p - 1.2 * h, p + 1.2 * h), "xt-second")
    plot.line((margin, margin + 1), (p, p), "xt-dashed")
    plot.line((margin + 1, margin + 1), (p, p + h), "xt-second xt-thick")
    plot.text(margin + 0.55, p, "+1", shift=(0, 14), kind="xt-small")
    with plot.answer():
        plot.corner(f"steepness h = {num(h)}", "end", -10, "xt-second xt-strong")

    label = example.y[row]
    plot.line((margin, margin), (p, label), "xt-error")
    if abs(p - label) > 0.25:
        anchor, shift = ("end", (-6, 0)) if label else ("start", (6, 8))
        plot.text(margin, (p + 2 * label) / 3, f"g = {num(p - label)}", anchor=anchor, shift=shift)
    _add_rows(plot, tree, row)
    return plot.svg(f"An S-shaped curve. At row {row}, p is {num(p)}.")


def _add_rows(plot: Plot, tree: Tree, picked: int) -> None:
    """Each row on the curve. The picked one says how many share its margin."""
    styles = label_styles(tree.example)
    for row in sorted(range(len(styles)), key=lambda row: row == picked):
        size = "xt-large" if row == picked else ""
        plot.dot(tree.margin[row], tree.prediction[row], size, style=styles[row])

    margin, p = tree.margin[picked], tree.prediction[picked]
    if (crowd := np.isclose(tree.margin, margin).sum()) > 1:
        anchor, shift = ("start", (10, 30)) if tree.example.y[picked] else ("end", (-10, -12))
        plot.text(margin, p, f"{crowd} rows here", anchor=anchor, shift=shift, kind="xt-small")


def _cover_plot(model: Model, row: int, rounds: int) -> Markup:
    """A column for each round so far, built of its rows' h."""
    names = {place: str(round_) for place, round_ in enumerate(ROUNDS)}
    top = len(model.example) / 4
    title = "cover: the rows' h, stacked"
    plot = Plot(
        (-0.6, len(ROUNDS) - 0.4),
        (0, 1.1 * top),
        width=310,
        height=270,
        title=title,
        across="round",
        xticks=names,
        right=18,
    )
    with plot.answer():
        for place, round_ in enumerate(ROUNDS[: ROUNDS.index(rounds) + 1]):
            h = LOGISTIC.h(LOGISTIC.prediction(model.margins[round_ - 1]))
            sides, tops = (place - 0.42, place + 0.42), h.cumsum()
            plot.box(sides, (0, tops[-1]), "xt-block xt-grey")
            plot.box(sides, (tops[row] - h[row], tops[row]), "xt-block xt-second")
            left, right = map(plot.x, sides)
            joints = "".join(f"M{left} {plot.y(top)}H{right}" for top in tops[:-1])
            plot.marks.append(tag("path", class_="xt-joints", d=joints))
        cover = num(model.roots[rounds - 1].cover)
        plot.text(place - 0.42, tops[-1], cover, anchor="start", shift=(0, -6), kind="xt-strong")
    return plot.svg("The root's cover, by round.")


def _working(tree: Tree, row: int, rounds: int) -> Markup:
    margin, p, g, h = (float(v[row]) for v in (tree.margin, tree.prediction, tree.g, tree.h))
    facts = html(
        "<p>Before round {}, <b>row {}</b> ({} = {}) has margin {}, "
        "so p = {} and g = p − y = {}.</p>",
        rounds,
        row,
        tree.example.target,
        cells(tree.example.label)[row],
        *map(num, (margin, p, g)),
    )
    steepness = answer(worked("{} × {}", p, 1 - p, result=h).markup("xt-second"))
    check = verdict("XGBoost stored cover", tree.root.cover, tree.root.H)
    cover = answer(tag("b", num(tree.root.H)), " ", check)
    lines = sum_line("h = p × (1 − p) =", steepness), sum_line("All rows together: H =", cover)
    return working_box(facts, lines)
