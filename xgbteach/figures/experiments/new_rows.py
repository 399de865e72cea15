"""Gain on new rows: a split's steps, beside what rows that it has not seen ask for."""

from dataclasses import replace

import numpy as np
import pandas as pd
from markupsafe import Markup

from ...core.example import ROWS, Example
from ...core.formulas import cancelled
from ...core.nodes import Node
from ...core.objectives import LOGISTIC
from ...core.trace import Model, members_of
from ...draw.markup import html, tag, together
from ...draw.plots import Plot, Span, feature_title, padded
from ...draw.scale import Scale
from ...draw.scatter import spread
from ...draw.sums import worked
from ...draw.text import signed
from ...draw.working import held_out_sum, split_name, sum_line, verdict, working_box
from ...models.held_out import trace_held_out
from ..inputs import chosen
from ..reveal import covered, question
from ..scene import Control, Scene

ROUNDS, DRAWS = 2, 10
TRAINING_SEED = 748  # its flats give round numbers
SIDES = ("xt-west", "xt-east")


def gardens(seed: int) -> Example:
    """Sixteen invented flats. A garden adds 60 to the price, and the door's number nothing."""
    rng = np.random.default_rng(seed)
    garden = rng.permutation(16) < 8
    price = 170 + 60 * garden + 10 * rng.normal(0, 2.5, 16).round()
    table = pd.DataFrame({"garden": garden, "door": rng.permutation(40)[:16] + 1, "price": price})
    return Example(table, "price", eta=1, reg_lambda=0)


class RoutedRows:
    """Some rows, as the model's trees find them."""

    def __init__(self, model: Model, example: Example) -> None:
        self.example, self.objective = example, model.objective
        # The leaves are by tree, then by row. The margins are before each tree, and after the last.
        self.leaves, self.margins = model.route(example.matrix())
        # Label − guess, which is −g, before each tree.
        self.errors = example.y - model.objective.prediction(self.margins[:-1])
        self.traced = trace_held_out(model.booster, example.X, example.y, check=False)

    def at(self, tree: int, node: Node) -> np.ndarray:
        return members_of(node, self.leaves[tree])[node.id]

    def errors_at(self, tree: int, node: Node) -> np.ndarray:
        return self.errors[tree, self.at(tree, node)]

    def G(self, tree: int, node: Node) -> float:
        return cancelled(-self.errors_at(tree, node).sum(), size=abs(self.errors[tree]).sum())

    def step(self, tree: int, node: Node) -> float:
        """For the training rows. Where their errors cancel, the stored step is only rounding."""
        stored = self.traced.w[self.traced.forest.starts[tree] + node.id]
        return float(stored) if self.G(tree, node) else 0

    def moved(self, tree: int, leaf: Node) -> float:
        """How far the leaf's whole step moves its rows' guesses. For squared error, it is w."""
        margins = self.margins[tree, self.at(tree, leaf)]
        after = self.objective.prediction(margins + self.step(tree, leaf))
        return float(np.mean(after - self.objective.prediction(margins)))

    def gain(self, tree: int) -> float:
        forest = self.traced.forest
        root = forest.starts[tree]
        return cancelled(float(self.traced.gain[root]), size=forest.gain[root])


def new_rows(*, example: Example | None = None) -> Scene:
    """Two trees of one split each, judged on the training rows and on new rows.

    Of an example, rows 0, 2, 4… train the model, and the others are the new rows.
    """
    if example is None:
        training, draws = gardens(TRAINING_SEED), [gardens(100 + n) for n in range(DRAWS)]
    elif len(chosen(example)) >= 2 * ROWS[0]:
        training, draws = example.take(slice(0, None, 2)), [example.take(slice(1, None, 2))]
    else:
        raise ValueError(f"Half the rows are held out, so this figure needs {2 * ROWS[0]} or more.")
    model = Model(training, max_depth=1, num_boost_round=ROUNDS)
    if model.settings.reg_alpha:
        raise ValueError("With reg_alpha a gain is not G × w: use an Example without it.")
    seen = RoutedRows(model, training)
    unseen = [RoutedRows(model, draw) for draw in draws]

    def view(round: int, new_rows: int) -> Markup:
        tree, new = round - 1, unseen[new_rows - 1]
        root = model.tree(tree).root
        if not root.children:
            return html('<p class="xt-note"><b>Round {}</b> makes no split.</p>', round)
        key = str(round)  # each round is a new question
        errors = padded([0, *(e for rows in (seen, *unseen) for e in rows.errors[tree])], 0.1)
        plots = [
            _errors_plot("what the training rows ask for", seen, seen, tree, root, errors, None),
            _errors_plot("what the new rows ask for", new, seen, tree, root, errors, key),
            _draws_plot(root, tree, unseen, new, key),
        ]
        asked = question(
            html("<b>Round {}</b> splits on {}.", round, split_name(root)),
            " Will new rows ask for the steps that the arrows take?",
            reached=key if new_rows > 1 else "",
        )
        pictures = tag("div", plots, class_="xt-row")
        return together(asked, pictures, _working(seen, new, tree, root, key))

    controls = [
        Control("round", 1, range(1, ROUNDS + 1), also=lambda _: {"new_rows": 1}),
        Control("new_rows", 1, range(1, len(draws) + 1)),
    ]
    caption = "One split's steps, against the errors of its training rows and of new rows."
    return Scene(
        caption, [view], controls, height=490, reset=True, example=lambda: example or training
    )


def _errors_plot(
    title: str,
    rows: RoutedRows,
    seen: RoutedRows,
    tree: int,
    root: Node,
    errors: Span,
    key: str | None,
) -> Markup:
    column, trained_on = (r.example.columns[root.feature] for r in (rows, seen))
    scale = Scale(replace(column, values=np.append(column.values, trained_on.values)))
    across = feature_title(root.feature, column.name, 19)
    plot = Plot(
        scale.span, errors, width=270, height=250, title=title, across=across, xticks=scale.ticks()
    )
    plot.level(0)
    strips_of = scale.cut(scale.strips(), root)
    with plot.answer(key):
        for x, y in spread(plot, scale.positions(), rows.errors[tree].tolist()):
            plot.marks.append(tag("circle", class_="xt-dot xt-tinted xt-faint", r=4, cx=x, cy=y))
        for side, strips, kind in zip(root.children, strips_of, SIDES):
            own = rows.errors_at(tree, side)
            for strip in strips if len(own) else []:
                plot.line(strip, [own.mean()] * 2, f"xt-dashed xt-medium {kind}")

    # A split on words may send the rows of its left side to the right of this axis.
    middles = [np.mean(max(strips, key=lambda s: s[1] - s[0])) for strips in strips_of]
    for side, middle, kind in zip(root.children, middles, SIDES):
        plot.arrow((middle, 0), (middle, seen.moved(tree, side)), f"xt-bold {kind}")
        anchor = "start" if middle == min(middles) else "end"
        plot.corner(f"w = {signed(seen.step(tree, side))}", anchor, 8, f"xt-strong {kind}")
        if seen.objective is LOGISTIC:  # w is a step in the margin, and this axis holds y − p
            plot.corner(f"moves p by {signed(seen.moved(tree, side))}", anchor, 22, kind)
    return plot.svg(f"{title}, by {column.name}")


def _draws_plot(
    root: Node, tree: int, draws: list[RoutedRows], picked: RoutedRows, key: str
) -> Markup:
    gains = [draw.gain(tree) for draw in draws]
    span = padded([0, root.gain, *gains])
    names = {0: "training", 1: "new"}
    plot = Plot((-0.6, 1.6), span, width=190, height=250, title="this split's gain", xticks=names)
    plot.level(0)
    plot.dot(0, root.gain, "xt-tinted")
    with plot.answer(key):
        for gain in gains:
            plot.dot(1, gain, "xt-tinted xt-faint")
        plot.dot(1, picked.gain(tree), "xt-tinted xt-second")
    return plot.svg("The split's gain on the training rows, and on each set of new rows.")


def _sum(rows: RoutedRows, seen: RoutedRows, tree: int, root: Node) -> Markup:
    family = [*root.children, root]
    G = [rows.G(tree, node) for node in family]
    w = [seen.step(tree, node) for node in family]
    return held_out_sum(rows.traced.k, G, w, rows.gain(tree), SIDES)


def _G_of(new: RoutedRows, tree: int, side: Node, name: str, kind: str) -> Markup:
    g = (-new.errors_at(tree, side)).tolist() or [0]
    line = worked(" + ".join(["{}"] * len(g)), *g, result=new.G(tree, side))
    return tag("p", tag("span", f"G′ on the {name}", class_=kind), " = ", line.markup(kind))


def _working(seen: RoutedRows, new: RoutedRows, tree: int, root: Node, key: str) -> Markup:
    rule = html(
        '<p>gain = <span class="xt-west">−G<sub>L</sub> × w<sub>L</sub></span> '
        '<span class="xt-east">− G<sub>R</sub> × w<sub>R</sub></span> + G × w. '
        "A dot is a row's label minus its guess, which is −g. Dashed lines are averages.</p>"
    )
    check = verdict("XGBoost stored", root.gain, seen.gain(tree))
    old, now = (tag("small", words, class_="xt-lead") for words in ("training rows", "new rows"))
    sides = [_G_of(new, tree, *side) for side in zip(root.children, ("left", "right"), SIDES)]
    return working_box(
        rule,
        sum_line(old, _sum(seen, seen, tree, root), check),
        covered(sides, sum_line(now, _sum(new, seen, tree, root)), keys=key),
    )
