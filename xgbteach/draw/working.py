"""The arithmetic behind a number, written out."""

from collections.abc import Iterable, Sequence
from math import isclose

import numpy as np
from markupsafe import Markup

from ..core.formulas import Sums, score, shrunk
from ..core.metrics import Metric
from ..core.nodes import Node
from ..core.objectives import LOGISTIC, Objective
from ..core.settings import Settings
from .colours import chip
from .markup import Content, html, tag, together
from .node_words import condition, sizes_of
from .sums import Sum, added_up, worked
from .text import count, joined, num, nums

# Screen readers, and text that is copied, get "top ÷ (H + λ)".
OVER_CURVATURE = Markup(
    '<span class="xt-frac"><span>TOP</span><span class="xt-quiet"> ÷ (</span>'
    '<span>{} + {}</span><span class="xt-quiet">)</span></span>'
)
SCORE, STEP = (OVER_CURVATURE.replace("TOP", top) for top in ("{}²", "−{}"))


def panel(pick: str, *content: Content) -> Markup:
    """Shown while `pick` is picked. The panel of "" is shown while nothing is."""
    return tag("div", content, data_when=pick, hidden=bool(pick))


def working_box(*content: Content) -> Markup:
    return tag("div", content, class_="xt-working", aria_live="polite")


def sum_line(*content: Content) -> Markup:
    """A line of arithmetic, in larger type. It may break between the pieces."""
    return tag("p", Markup(" ").join(map(together, content)), class_="xt-sum")


def terms_of(metric: Metric, splits: Iterable[Node], feature: int) -> Sequence[float]:
    """What each of the `splits` on `feature` adds to `metric`."""
    own = [node for node in splits if node.feature == feature]
    return metric.terms([node.gain for node in own], [node.cover for node in own])


def metric_sum(metric: Metric, terms: Sequence[float], stored: float | None = None) -> str:
    """Such as `(0.354 + 0.396) ÷ 2 = 0.375`, from a term for each split. It may end in `stored`."""
    result, many = stored or metric.value(terms), len(terms) > 6
    if len(terms) == 1 and not metric.averages:
        return num(result)
    formula = "{} + {} + {} + … + {}" if many else " + ".join(["{}"] * len(terms))
    if metric.averages:
        formula = f"({formula}) ÷ {len(terms):,}" if len(terms) > 1 else "{} ÷ 1"
    if not many:
        return str(worked(formula, *terms, result=result))
    return f"{formula} = {{}}".format(*nums([*terms[:3], terms[-1], result])).replace("+ −", "− ")


def verdict(says: Content, stored: float, ours: float) -> Markup:
    """XGBoost's number, with a tick only if ours is the same but for rounding."""
    if num(stored) == num(ours) or isclose(stored, ours, rel_tol=1e-3):
        return tick(says, stored, ours)
    return html('<span class="xt-check">{} {}</span>', says, num(stored))


def tick(says: Content, stored: float, ours: float) -> Markup:
    """For numbers that are known to agree, as far as float32 lets them."""
    rounding = "" if num(stored) == num(ours) else ", in float32"
    return html('<span class="xt-check">✓ {} {}{}</span>', says, num(stored), rounding)


def metric_working(
    feature: int, name: str, metric: Metric, terms: Sequence[float], stored: float | None
) -> Markup:
    """`stored` is what `get_score` says, where it has a say."""
    head = html("<b>{}</b> of {} {}.", metric.name, chip(feature, name), metric.meaning)
    if not len(terms):
        unused = html("<p>{} No split uses it, so there is nothing to add up.</p>", head)
        if stored is None:
            return unused
        return unused + html("<p><code>get_score</code> leaves it out, and we show 0.</p>")
    check = None
    if stored is not None:
        check = verdict(html("<code>get_score</code> says"), stored, metric.value(terms))
    first = html("<p>{} It has {}.</p>", head, count(len(terms), "split"))
    return first + sum_line(tag("span", metric_sum(metric, terms)), check)


def leaf_sum(sums: Sums, settings: Settings, rate: float, value: float) -> Markup:
    """The learning rate times −G ÷ (H + λ), with the numbers put in."""
    numbers = rate, shrunk(sums.G, settings), sums.H, settings.reg_lambda
    line = worked("{} × " + STEP, *numbers, result=value)
    return html("<span>value = learning rate × step</span> <span>= {}</span>", line.markup())


def gain_sums(groups: Sequence[Sums], settings: Settings) -> tuple[list[Sum], Sum]:
    """G² ÷ (H + λ) of left, right and parent, each with the digits that their gain needs."""
    left, right, parent = scores = [score(group.G, group.H, settings) for group in groups]
    result = 0 if isclose(left + right, parent, rel_tol=1e-12) else left + right - parent
    gain = worked("{} + {} − {}", left, right, parent, result=result)
    numbers = [(shrunk(group.G, settings), group.H, settings.reg_lambda) for group in groups]
    fractions = zip(numbers, scores)
    return [worked(SCORE, *own, result=s, notation=gain.notation) for own, s in fractions], gain


def gain_sum(left: Sums, right: Sums, settings: Settings, parent: Sums | None = None) -> Markup:
    """The gain formula with the G and H of both sides put in."""
    scores, gain = gain_sums([left, right, parent or left + right], settings)
    sign = "=" if all(own.sign == "=" for own in scores) else "≈"
    fractions = (own.left for own in scores)
    return html(
        "<span>gain = {} + {} − {}</span> <span>{} {}</span>", *fractions, sign, gain.markup()
    )


def sums_text(sums: Sums) -> str:
    return f"G = {num(sums.G)}, H = {num(sums.H)}"


def sides_text(left: Sums, right: Sums) -> str:
    return f"Left: {sums_text(left)}. Right: {sums_text(right)}."


def penalty_text(settings: Settings) -> str:
    text = f"λ = {num(settings.reg_lambda)}"
    if settings.reg_alpha:
        text += f", and each G moves α = {num(settings.reg_alpha)} towards 0"
    return text


def split_name(node: Node) -> Markup:
    name, test = condition(node)
    return html("{} {}", chip(node.feature, name), test)


def stored_number(node: Node) -> tuple[str, float]:
    """What a node's arithmetic must come to, and the word for it."""
    return ("gain", node.gain) if node.children else ("value", node.value)


def checked_sum(node: Node, sums: Sequence[Sums], settings: Settings, rate: float) -> Markup:
    """The arithmetic of a node that `agrees`. `sums` are its children's, and then its own."""
    if node.children:
        left, right, both = sums
        working = gain_sum(left, right, settings, both)
    else:
        (own,) = sums
        working = leaf_sum(own, settings, rate, node.rebuilt)
    _, stored = stored_number(node)
    return sum_line(working, tick("XGBoost stored", stored, node.rebuilt))


def node_working(node: Node, settings: Settings) -> Markup:
    """A node's stored numbers, with their derivation only where it gives the same."""
    what = html("splits on {}", split_name(node)) if node.children else "is a leaf"
    head = html("<b>Node {}</b> {}, with {}.", node.id, what, joined(sizes_of(node)))
    if not node.agrees:
        kind, stored = stored_number(node)
        return html("<p>{} Its stored {} is {}.</p>", head, kind, num(stored))

    if node.children:
        left, right = (child.sums for child in node.children)
        sums, facts = [left, right, left + right], f"{sides_text(left, right)} "
    else:
        sums, facts = [node.sums], f"{sums_text(node.sums)}, "
    first = html("<p>{} {}{}.</p>", head, facts, penalty_text(settings))
    return first + checked_sum(node, sums, settings, settings.eta)


def held_out_sum(
    k: float,
    G: Sequence[float],
    w: Sequence[float],
    gain: float,
    kinds: Sequence[str | None] = (None, None),
) -> Markup:
    """k × [G × w − G × w on the left − G × w on the right], with the numbers put in.

    `G` and `w` are of the left side, the right side and the parent. `kinds` style the two sides.
    """
    left, right = (tag("span", "{} × {}", class_=kind) for kind in kinds)
    formula = "−" + left + " − " + right + " + {} × {}"
    numbers = [number for pair in zip(G, w) for number in pair]
    if num(k) != "1":
        formula, numbers = "{} × [" + formula + "]", [k, *numbers]
    line = worked(formula, *numbers, result=gain)
    return html("<span>{}</span> <span>{} <b>{}</b></span>", line.left, line.sign, line.result)


def prediction_sum(
    objective: Objective,
    start: float,
    terms: Sequence[float],
    total: float,
    stored: float,
    kind: str | None = None,
) -> Markup:
    """`stored` is what `predict` says, and `kind` styles the terms."""
    line = added_up(start, terms, total, kind)
    margin = html("<span>{} = {}</span>", objective.trees_add_up_to, line.markup())
    prediction = float(objective.prediction(np.float32(total)))
    check = verdict(html("<code>predict</code> says"), stored, prediction)
    if objective is LOGISTIC:
        return sum_line(margin, html("<span>so p = <b>{}</b></span>", num(prediction)), check)
    return sum_line(margin, check)
