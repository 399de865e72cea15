"""Two bowls: a split gives each side a step of its own, and the depth that this wins is gain."""

from functools import cache

from markupsafe import Markup

from ..core.bowl import Bowl
from ..core.example import Example
from ..core.search import Cut
from ..core.trace import Model
from ..draw.dots import label_key, label_styles
from ..draw.markup import html, tag, together
from ..draw.plots import Plot, Span, padded
from ..draw.text import num, printed, settled
from ..draw.working import equals, sum_line, verdict, working_box
from .bowl import draw_curve
from .controls import setting_control
from .inputs import chosen
from .root_cuts import RootCuts
from .scene import Scene

HEIGHT = 250


def two_bowls(*, example: Example | None = None) -> Scene:
    """One leaf's bowl beside the two that a cut makes of it. Twice the depth won is the gain."""
    rows = chosen(example)

    @cache
    def root_at(reg_lambda: float) -> RootCuts:
        return RootCuts(Model(rows, max_depth=1, reg_lambda=reg_lambda).tree())

    penalty = setting_control("reg_lambda", Model(rows).settings.reg_lambda, [0, 1, 5])
    opening = root_at(penalty.value)
    free = root_at(0)
    every = [_bowls(free, cut) for own in free.by_name.values() for cut in own]
    deepest = max(left.depth + right.depth for left, right, _ in every) or 1
    steps = padded([0, *(own.bottom for three in every for own in three)], 0.25)
    changes = -1.2 * deepest, 0.3 * deepest

    def view(feature: str, cut: int, reg_lambda: float) -> Markup:
        root = root_at(reg_lambda)
        mine = root.at(feature, cut)
        left, right, parent = _bowls(root, mine)
        plots = [
            _bowls_plot("One leaf: one step for all", {"": parent}, steps, changes),
            _bowls_plot(
                "Two leaves: a step for each", {"xt-west": left, "xt-east": right}, steps, changes
            ),
            _depths_plot(left, right, parent, changes),
        ]
        return together(
            _strip(root, mine), tag("div", plots, class_="xt-row"), _working(root, mine)
        )

    controls = [*opening.controls(at_chosen=True), penalty]
    caption = "The bowl of all the rows, the bowls of a cut's two sides, and their depths compared."
    return Scene(caption, [view], controls, height=440, reset=True, example=lambda: rows)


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
        plot.line((own.bottom, own.bottom), (0, -own.depth), f"xt-dashed {kind}")
        plot.dot(own.bottom, -own.depth, f"xt-tinted {kind}")
        depth = f"depth {num(own.depth)}"
        raised = 6 + 14 * (len(bowls) - line)  # the lines stack up from the corner
        plot.text(
            steps[0],
            changes[0],
            depth,
            anchor="start",
            shift=(6, -raised),
            kind=f"xt-strong {kind}",
        )
    return plot.svg(f"{title}. Depth: {' and '.join(num(own.depth) for own in bowls.values())}.")


def _depths_plot(left: Bowl, right: Bowl, parent: Bowl, changes: Span) -> Markup:
    both = left.depth + right.depth
    names = {0.5: "one", 1.6: "two"}
    plot = Plot(
        (-0.1, 4),
        changes,
        width=215,
        height=HEIGHT,
        title="The depths",
        across="leaves",
        xticks=names,
        yticks={},
    )
    plot.level(0)
    plot.box((0.1, 0.9), (0, -parent.depth), "xt-block xt-faint")
    plot.box((1.2, 2), (0, -left.depth), "xt-block xt-west")
    plot.box((1.2, 2), (-left.depth, -both), "xt-block xt-east")
    for depth in (parent.depth, both):
        plot.line((0.1, 2.4), (-depth, -depth), "xt-dashed")
    plot.arrow((2.25, -parent.depth), (2.25, -both))
    won = settled(both - parent.depth)
    middle = -(both + parent.depth) / 2
    plot.text(
        2.45, middle, "deeper by" if won >= 0 else "less deep by", anchor="start", shift=(2, -3)
    )
    plot.text(2.45, middle, num(abs(won)), anchor="start", shift=(2, 12), kind="xt-strong")
    return plot.svg(f"One bowl is {num(parent.depth)} deep, and the two are {num(both)} together.")


def _working(root: RootCuts, cut: Cut) -> Markup:
    left, right, parent = _bowls(root, cut)
    gain = settled(cut.gain)
    shown = 2 * (printed(left.depth) + printed(right.depth) - printed(parent.depth))
    line = html(
        '<span>gain = 2 × (<span class="xt-west">{}</span> + '
        '<span class="xt-east">{}</span> − {}) {} <b>{}</b></span>',
        *(num(own.depth) for own in (left, right, parent)),
        equals(shown, gain),
        num(gain),
    )
    check = None
    if root.is_chosen(cut):
        check = verdict("XGBoost chose this cut, and stored", root.tree.root.gain, gain)
    steps = html(
        '<p>The best steps: <span class="xt-west">{} on the left</span>, '
        '<span class="xt-east">{} on the right</span>, and {} for all rows together.</p>',
        *(num(own.bottom) for own in (left, right, parent)),
    )
    return working_box(steps, sum_line(line, check))
