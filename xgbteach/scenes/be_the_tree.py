"""Be the tree: try every cut of the root by hand, then see XGBoost's."""

import numpy as np

from ..core.search import Cut, choose
from ..draw.plots import Frame, feature_name, padded, whole_numbers
from ..draw.rows import rows_table
from ..draw.text import chip, colour, count, num
from ..draw.working import gain_sum, split_name, sums
from ..models.toy import Traced, trace_toy
from .scene import Control, Scene


def be_the_tree(data_seed: int = 0, label_seed: int = 0) -> Scene:
    """Slide a threshold over the rows and watch G, H and gain, then see what XGBoost chose."""
    tree = trace_toy(1, data_seed, label_seed)
    cuts = tree.cuts(tree.root)

    def view(feature: str, cut: int, xgboost: str) -> str:
        column = tree.names.index(feature)
        mine = [c for c in cuts if c.feature == column][cut - 1]
        best = choose(cuts, tree.settings) if xgboost == "shown" and tree.root.children else None
        left, right = (mine.G_left, mine.H_left), (mine.G_right, mine.H_right)
        order = np.argsort(tree.X[:, column]).tolist()
        curves = "".join(_curve(tree, i, cuts, mine, best) for i in range(len(tree.names)))
        return (
            f'<p class="xt-note">{_note(tree, mine, best, xgboost == "shown")}</p>'
            f'<div class="xt-search">{rows_table(tree, order=order, cut=cut)}{curves}</div>'
            f'<div class="xt-working"><p><b>Your cut:</b> {chip(column, feature)} &lt; '
            f"{num(mine.threshold)}. Left, {count(cut, 'row')}: {sums(*left)}. "
            f"Right, {count(len(order) - cut, 'row')}: {sums(*right)}. "
            f"λ = {num(tree.settings.reg_lambda)}.</p>"
            f'<p class="xt-sum">{gain_sum(left, right, tree.settings)}</p></div>'
        )

    controls = [
        Control("feature", tree.names[0], tree.names),
        Control("cut", 2, range(1, len(tree.X))),
        Control("xgboost", "hidden", ["hidden", "shown"]),
    ]
    return Scene("The gain of every cut that the root could make.", [view], controls, height=380)


def _note(tree: Traced, mine: Cut, best: Cut | None, shown: bool) -> str:
    if not shown:
        return "Slide the cut and watch G, H and gain. Then set <b>xgboost</b> to shown."
    if not best:
        return "<b>XGBoost made no split:</b> no cut gains more than 0."
    short = best.gain - mine.gain
    yours = "Yours gains as much." if short < 1e-9 else f"Yours gains {num(short)} less."
    return (
        f"<b>★ XGBoost chose</b> {split_name(tree.root)}, and stored a gain of "
        f"{num(tree.root.gain)}. {'So did you.' if mine == best else yours}"
    )


def _curve(tree: Traced, feature: int, cuts: list[Cut], mine: Cut, best: Cut | None) -> str:
    """Gain against threshold, over a strip of the rows. It only changes as a row changes side."""
    low, high = min(0, *(c.gain for c in cuts)), max(0.1, *(c.gain for c in cuts))
    strip, x = low - 0.2 * (high - low), tree.X[:, feature]
    frame = Frame(
        padded(x), (strip - 0.08 * (high - low), high + 0.15 * (high - low)), 290, 255, 42
    )
    gains = [cut.gain for cut in cuts if cut.feature == feature]
    marks = [
        frame.line(frame.xs, (0, 0), "gray", "xt-thin"),
        frame.line(
            np.sort(x).repeat(2)[1:-1].tolist(), np.repeat(gains, 2).tolist(), colour(feature)
        ),
        *(frame.dot(value, strip, "xt-one" * bool(label)) for value, label in zip(x, tree.y)),
        frame.label(frame.width - 12, 12, "● y = 1   ○ y = 0", "end"),
    ]
    if mine.feature == feature:
        marks.append(frame.line([mine.threshold] * 2, frame.ys, "currentColor", "xt-dashed"))
        marks.append(
            frame.dot(mine.threshold, mine.gain, "xt-mine", f'style="--c:{colour(feature)}"')
        )
    if best and best.feature == feature:
        at = f'x="{frame.x(best.threshold)}" y="{frame.y(best.gain) - 8}"'
        marks.append(f'<text class="xt-star" {at} text-anchor="middle">★</text>')
    name = tree.names[feature]
    return frame.svg(
        f"gain of a cut on {feature_name(feature, name)}",
        f"The gains of the cuts on {name}: {', '.join(map(num, gains))}",
        "".join(marks),
        {float(tick): num(tick) for tick in whole_numbers(frame.xs)},
        [0, round(high, 3)],
    )
