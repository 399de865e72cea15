"""Gain on new rows: a split's steps, beside what rows that it has not seen ask for."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd
from markupsafe import Markup

from ...core.example import ROWS, Example
from ...core.formulas import cancelled
from ...core.nodes import Node
from ...core.objectives import Objective
from ...core.trace import Model, members_of
from ...draw.dots import spread
from ...draw.held_out import held_out_sum
from ...draw.markup import html, tag, together
from ...draw.plots import Plot, Span, feature_title, padded
from ...draw.scale import Scale
from ...draw.scores import scores_table
from ...draw.text import num, signed
from ...draw.working import split_name, sum_line, verdict, working_box
from ...models.held_out import HeldOut, trace_held_out
from ..inputs import chosen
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


@dataclass
class Rows:
    """Some rows, as the model's trees find them."""

    example: Example
    objective: Objective
    traced: HeldOut
    leaves: np.ndarray  # by tree, then by row
    margins: np.ndarray  # before each tree, and after the last
    errors: np.ndarray  # label − guess, which is −g, before each tree

    @classmethod
    def of(cls, model: Model, example: Example) -> "Rows":
        leaves, margins = model.route(example.matrix())
        errors = example.y - model.objective.prediction(margins[:-1])
        traced = trace_held_out(model.booster, example.X, example.y, check=False)
        return cls(example, model.objective, traced, leaves, margins, errors)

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
    seen = Rows.of(model, training)

    @cache
    def unseen() -> list[Rows]:
        return [Rows.of(model, draw) for draw in draws]

    def view(round: int, new_rows: int) -> Markup:
        tree, new = round - 1, unseen()[new_rows - 1]
        root = model.tree(tree).root
        in_training = model.scores()["total_gain"]
        held_out = map(cancelled, new.traced.by_feature(new.traced.forest.splits), in_training)
        totals = {"total_gain": in_training, "held-out gain": np.array(list(held_out))}
        table = html(
            '<div class="xt-totals"><p>Over both rounds</p>{}</div>',
            scores_table(training.names, totals),
        )
        if not root.children:
            return html('<p class="xt-note"><b>Round {}</b> makes no split.</p>{}', round, table)
        errors = padded([0, *(e for rows in (seen, *unseen()) for e in rows.errors[tree])], 0.12)
        plots = [
            _errors_plot("what the training rows ask for (−g)", seen, seen, tree, root, errors),
            _errors_plot("what the new rows ask for (−g)", new, seen, tree, root, errors),
        ]
        note = html(
            '<p class="xt-note"><b>Round {}</b> splits on {}. Arrows show its steps, and '
            "dashed lines what each side asks for on average.</p>",
            round,
            split_name(root),
        )
        aside = tag("div", table, _draws_plot(root, tree, unseen(), new), class_="xt-aside")
        pictures = tag("div", plots, aside, class_="xt-row")
        return together(note, pictures, _working(seen, new, tree, root))

    controls = [
        Control("round", 1, range(1, ROUNDS + 1)),
        Control("new_rows", 1, range(1, len(draws) + 1)),
    ]
    caption = "One split's steps, against the errors of its training rows and of new rows."
    height = 360 + 36 * len(training.columns)
    return Scene(
        caption, [view], controls, height=height, reset=True, example=lambda: example or training
    )


def _errors_plot(title: str, rows: Rows, seen: Rows, tree: int, root: Node, errors: Span) -> Markup:
    column, trained_on = (r.example.columns[root.feature] for r in (rows, seen))
    scale = Scale.of(replace(column, values=np.append(column.values, trained_on.values)))
    across = feature_title(root.feature, column.name)
    plot = Plot(
        scale.span, errors, width=280, height=270, title=title, across=across, xticks=scale.ticks()
    )
    plot.level(0)
    for x, y in spread(plot, scale.positions(), rows.errors[tree].tolist()):
        plot.marks.append(tag("circle", class_="xt-dot xt-tinted xt-faint", r=4, cx=x, cy=y))
    for side, strips, kind in zip(root.children, scale.cut(scale.strips(), root), SIDES):
        own = rows.errors_at(tree, side)
        if len(own):
            for strip in strips:
                plot.line(strip, [own.mean()] * 2, f"xt-dashed xt-medium {kind}")
        middle = float(np.mean(max(strips, key=lambda strip: strip[1] - strip[0])))
        plot.arrow((middle, 0), (middle, seen.moved(tree, side)), f"xt-bold {kind}")
        step = f"w = {signed(seen.step(tree, side))}"
        if side is root.children[0]:
            plot.text(
                plot.xs[0], errors[1], step, anchor="start", shift=(6, 12), kind=f"xt-strong {kind}"
            )
        else:
            plot.text(
                plot.xs[1], errors[1], step, anchor="end", shift=(0, 12), kind=f"xt-strong {kind}"
            )
    return plot.svg(f"{title}, by {column.name}")


def _draws_plot(root: Node, tree: int, draws: list[Rows], picked: Rows) -> Markup:
    gains = [draw.gain(tree) for draw in draws]
    span = padded([0, root.gain, *gains])
    plot = Plot(
        span,
        (-0.6, 1.6),
        width=230,
        height=120,
        title="This split's gain",
        yticks={1: "training", 0: "new"},
    )
    plot.line((0, 0), plot.ys, "xt-thin")
    plot.dot(root.gain, 1, "xt-tinted")
    for gain in gains:
        plot.dot(gain, 0, "xt-tinted xt-faint")
    plot.dot(picked.gain(tree), 0, "xt-tinted xt-second")
    return plot.svg(f"It gains {num(root.gain)}, and on new rows {', '.join(map(num, gains))}.")


def _sum(rows: Rows, seen: Rows, tree: int, root: Node) -> Markup:
    family = [*root.children, root]
    G = [rows.G(tree, node) for node in family]
    w = [seen.step(tree, node) for node in family]
    return held_out_sum(rows.traced.k, G, w, rows.gain(tree), SIDES)


def _working(seen: Rows, new: Rows, tree: int, root: Node) -> Markup:
    rule = html(
        '<p>gain = G × w − <span class="xt-west">G<sub>L</sub> × w<sub>L</sub></span> − '
        '<span class="xt-east">G<sub>R</sub> × w<sub>R</sub></span>. The steps w stay.</p>'
    )
    check = verdict("XGBoost stored", root.gain, seen.gain(tree))
    return working_box(
        rule,
        sum_line(
            tag("small", "training rows", class_="xt-lead"), _sum(seen, seen, tree, root), check
        ),
        sum_line(tag("small", "new rows", class_="xt-lead"), _sum(new, seen, tree, root)),
    )
