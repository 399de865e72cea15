"""One node worked out: from the rows if they give what XGBoost stored, or else from its steps."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from markupsafe import Markup

from ...core.formulas import Sums, cancelled
from ...core.nodes import Node
from ...draw.markup import Content, html, tag, together
from ...draw.node_words import yes_is_left
from ...draw.rows import table
from ...draw.sums import worked
from ...draw.text import num, nums
from ...draw.working import (
    checked_sum,
    gain_sum,
    held_out_sum,
    leaf_sum,
    stored_number,
    sum_line,
    tick,
)
from ...models.equations import SIGNS
from . import reasons
from .reasons import path
from .traced import TracedModel

Columns = dict[str, Sequence[float]]  # a heading -> its number for each node


def worked_out(model: TracedModel, at: int, held_out: bool) -> Markup:
    """The path to entry `at`, and its arithmetic."""
    if (at, held_out) not in model.workings:
        working = _held_out_working if held_out else _gain_working
        model.workings[at, held_out] = path(model, at) + working(model, at)
    return model.workings[at, held_out]


def _gain_working(model: TracedModel, at: int) -> Markup:
    """A split's gain or a leaf's value. Nothing is ticked unless it gives the stored number."""
    node, entries = model.node(at), model.forest.family(at)
    nodes = [*node.children, node]
    columns: Columns = {}
    if model.routing:
        columns["rows"] = [each.rows or 0 for each in nodes]
    H = [each.cover for each in nodes]
    columns["cover H"] = H

    if node.agrees and len(model.forest.splits):  # with no split, nothing confirms λ
        G = _parent_cancelled([each.G for each in nodes])
        columns["G"] = G
        working = checked_sum(node, list(map(Sums, G, H)), model.steps.settings, model.steps.rate)
        source = f"G and H are sums over your rows. {reasons.settings(model, moved=False)}"
    elif model.steps.explain(at):
        w, G = _stored_steps(model, entries)
        columns |= {"step": w, "G": G}
        working = _from_steps(model, at, list(map(Sums, G, H)))
        source = (
            "G comes from the model's stored steps: G = −step × (H + λ). "
            f"{reasons.settings(model, moved=True)} {reasons.about_rows(model, at)}"
        )
    else:
        kind, stored = stored_number(node)
        working = sum_line(html("<span>The stored {} is <b>{}</b>.</span>", kind, num(stored)))
        source = f"{reasons.why_not(model, at)} {reasons.about_rows(model, at)}"
    return _laid_out(node, columns, working, source)


def _held_out_working(model: TracedModel, at: int) -> Markup:
    held, entries = model.held, model.forest.family(at)
    assert held
    G = _parent_cancelled(held.G[entries].tolist())
    w, _ = _stored_steps(model, entries)
    columns: Columns = {"new rows": held.rows[entries].tolist(), "their G": G, "step": w}

    gain = float(held.gain[at])
    working = sum_line(tag("span", "held-out gain ="), held_out_sum(held.k, G, w, gain))
    source = (
        "Each product is a G of the held-out rows times a stored step: first each side, "
        f"then both together. In training, this split gained {num(model.split(at).gain)}."
    )
    if num(held.k) != "1":
        source += f" The factor {num(held.k)} scales the held-out rows to the training rows."
    return _laid_out(model.split(at), columns, working, source)


def _stored_steps(model: TracedModel, entries: list[int]) -> tuple[list[float], list[float]]:
    """The steps and the G that they give. Where G is 0, so is the step."""
    G = _parent_cancelled(model.steps.G(entries).tolist())
    return [w if g else 0 for w, g in zip(model.steps.w(entries).tolist(), G)], G


def _parent_cancelled(G: list[float]) -> list[float]:
    """The parent's G is 0 where its two sides cancel, and what is left is only rounding."""
    *sides, parent = G
    return [*sides, cancelled(parent, sum(map(abs, sides)))]


def _laid_out(node: Node, columns: Columns, working: Markup, source: str) -> Markup:
    heads = ["leaf"]
    if node.children:
        heads = ["yes", "no", "both"] if yes_is_left(node) else ["no", "yes", "both"]
    cells = zip(*(nums(values) for values in columns.values()))
    lines = (
        tag("tr", tag("th", head, scope="row"), (tag("td", cell) for cell in line))
        for head, line in zip(heads, cells)
    )
    numbers = table("xt-sides", [tag("span", "side", class_="xt-quiet"), *columns], lines)
    return together(
        tag("div", numbers, working, class_="xt-arithmetic"),
        tag("p", source.strip(), class_="xt-soft"),
    )


def _from_steps(model: TracedModel, at: int, sums: list[Sums]) -> Markup:
    """A leaf gets no tick, as its step and its value are one number stored twice."""
    steps, node = model.steps, model.node(at)
    settings = replace(steps.settings, reg_alpha=0)  # α has already moved these G
    if not node.children:
        return sum_line(leaf_sum(sums[0], settings, steps.rate, node.value))

    equation = steps.equations(np.array([at]))
    gain = (equation.scores(steps.guess) @ SIGNS).item()
    left, right, both = sums
    pieces: list[Content] = [gain_sum(left, right, settings, both)]
    if steps.guess.bonus:
        numbers = steps.guess.bonus, *abs(equation.steps(steps.guess)[0]).tolist()
        without = (equation.scores(replace(steps.guess, bonus=0)) @ SIGNS).item()
        line = worked("{} + {} × ({} + {} − {})", without, *numbers, result=gain)
        pieces.append(html("<span>and with 2α × |step|:</span> <span>{}</span>", line.markup()))
    return sum_line(*pieces, tick("XGBoost stored", node.gain, gain))
