"""Two bowls: a split gives each side a step of its own, and the drop that this wins is gain."""

from functools import cache

from markupsafe import Markup

from ..core.bowl import Bowl
from ..core.example import Example
from ..core.search import Cut
from ..core.trace import Model
from ..draw.markup import html, tag, together
from ..draw.plots import Plot, Span, padded
from ..draw.scatter import label_key, label_styles
from ..draw.sums import worked
from ..draw.text import num, settled
from ..draw.working import sum_line, verdict, working_box
from .bowl import draw_curve
from .inputs import chosen, setting_control
from .reveal import answer, covered, question
from .root_cuts import RootCuts
from .scene import Scene

HEIGHT = 250


def two_bowls(*, example: Example | None = None) -> Scene:
    """One leaf's bowl beside the two that a cut makes of it. Twice the extra drop is the gain."""
    rows = chosen(example)

    @cache
    def root_at(reg_lambda: float) -> RootCuts:
        return RootCuts(Model(rows, max_depth=1, reg_lambda=reg_lambda).tree())

    penalty = setting_control("reg_lambda", Model(rows).settings.reg_lambda, [0, 1, 5])
    opening = root_at(penalty.value)
    free = root_at(0)
    every = [_bowls(free, cut) for own in free.by_name.values() for cut in own]
    largest = max(left.drop + right.drop for left, right, _ in every) or 1
    steps = padded([0, *(own.bottom for three in every for own in three)], 0.25)
    changes = -1.2 * largest, 0.3 * largest

    def view(feature: str, cut: int, reg_lambda: float) -> Markup:
        root = root_at(reg_lambda)
        mine = root.at(feature, cut)
        left, right, parent = _bowls(root, mine)
        plots = [
            _bowls_plot("One leaf: one step for all", {"": parent}, steps, changes),
            _bowls_plot(
                "Two leaves: a step for each", {"xt-west": left, "xt-east": right}, steps, changes
            ),
            _drops_plot(left, right, parent, changes),
        ]
        asked = question("How much further does the loss drop with two leaves than with one?")
        pictures = _strip(root, mine), tag("div", plots, class_="xt-row")
        return together(asked, pictures, _working(root, mine))

    controls = [*opening.controls(at_chosen=True), penalty]
    caption = "The bowl of all the rows, the bowls of a cut's two sides, and their drops compared."
    return Scene(caption, [view], controls, height=490, reset=True, example=lambda: rows)


def _bowls(root: RootCuts, cut: Cut) -> list[Bowl]:
    groups = [cut.left, cut.right, cut.left + cut.right]
    return [Bowl(sums, root.tree.settings) for sums in groups]


def _strip(root: RootCuts, cut: Cut) -> Markup:
    """The rows in order, as a left group and a right group."""
    example, order = root.tree.example, root.in_order(cut)
    styles = label_styles(example)
    sides = {"xt-west": order[: len(cut.left_rows)], "xt-east": order[len(cut.left_rows) :]}
    groups = (
        tag("span", (tag("i", style=styles[row]) for row in rows), class_=f"xt-group {kind}")
        for kind, rows in sides.items()
    )
    words = html("<span>Left: {}</span>", root.title(cut))
    return tag("p", words, groups, tag("small", label_key(example)), class_="xt-strip")


def _bowls_plot(title: str, bowls: dict[str, Bowl], steps: Span, changes: Span) -> Markup:
    plot = Plot(steps, changes, width=280, height=HEIGHT, title=title, across="step")
    plot.level(0)
    for line, (kind, own) in enumerate(bowls.items(), 1):
        draw_curve(plot, own, kind)
        plot.line((own.bottom, own.bottom), (0, -own.drop), f"xt-dashed {kind}")
        plot.dot(own.bottom, -own.drop, f"xt-tinted {kind}")
        down = plot.bottom - plot.y(changes[1]) - 6 - 14 * (len(bowls) - line)
        plot.corner(f"drop {num(own.drop)}", "start", down, f"xt-strong {kind}")
    return plot.svg(f"{title}. Drop: {' and '.join(num(own.drop) for own in bowls.values())}.")


def _drops_plot(left: Bowl, right: Bowl, parent: Bowl, changes: Span) -> Markup:
    both = left.drop + right.drop
    names = {0.5: "one", 1.6: "two"}
    plot = Plot(
        (-0.1, 4),
        changes,
        width=215,
        height=HEIGHT,
        title="The drops",
        across="leaves",
        xticks=names,
        yticks={},
    )
    plot.level(0)
    plot.box((0.1, 0.9), (0, -parent.drop), "xt-block xt-faint")
    with plot.answer():
        plot.box((1.2, 2), (0, -left.drop), "xt-block xt-west")
        plot.box((1.2, 2), (-left.drop, -both), "xt-block xt-east")
        for drop in (parent.drop, both):
            plot.line((0.1, 2.4), (-drop, -drop), "xt-dashed")
        plot.arrow((2.25, -parent.drop), (2.25, -both))
        won, middle = settled(both - parent.drop), -(both + parent.drop) / 2
        plot.text(2.45, middle, num(abs(won)), anchor="start", shift=(2, -3), kind="xt-strong")
        plot.text(2.45, middle, "more" if won >= 0 else "less", anchor="start", shift=(2, 12))
    return plot.svg("The drop of the one bowl, beside those of the two together.")


def _working(root: RootCuts, cut: Cut) -> Markup:
    left, right, parent = _bowls(root, cut)
    gain = settled(cut.gain)
    formula = Markup('<span class="xt-west">{}</span> + <span class="xt-east">{}</span> − {}')
    extra = worked(formula, left.drop, right.drop, parent.drop, result=gain / 2).markup()
    check = None
    if root.is_chosen(cut):
        check = verdict("XGBoost chose this cut, and stored", root.tree.root.gain, gain)
    steps = html(
        '<p>The best steps: <span class="xt-west">{} on the left</span>, '
        '<span class="xt-east">{} on the right</span>, and {} for all rows together.{}</p>',
        *(num(own.bottom) for own in (left, right, parent)),
        root.objection(cut),
    )
    doubled = sum_line("The gain is twice that, before rounding:", tag("b", num(gain)), check)
    return working_box(steps, sum_line("extra drop =", answer(extra)), covered(doubled))
