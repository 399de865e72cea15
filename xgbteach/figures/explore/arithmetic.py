"""One node worked out: from the rows if they give what XGBoost stored, or else from its steps."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from markupsafe import Markup

from ...core.formulas import Sums, cancelled
from ...core.nodes import Node
from ...draw.held_out import held_out_sum
from ...draw.markup import Content, html, tag, together
from ...draw.node_words import yes_is_left
from ...draw.rows import table
from ...draw.text import num
from ...draw.working import (
    checked_sum,
    gain_sum,
    leaf_sum,
    stored_number,
    sum_line,
    tick,
)
from ...models.equations import SIGNS
from . import reasons
from .path import path
from .traced import TracedModel

Columns = dict[str, Sequence[float]]  # a heading -> its number for each node


def worked_out(study: TracedModel, at: int, held_out: bool = False) -> Markup:
    """The path to entry `at`, and its arithmetic."""
    if (at, held_out) not in study.workings:
        working = _held_out_working if held_out else _gain_working
        study.workings[at, held_out] = path(study, at) + working(study, at)
    return study.workings[at, held_out]


def _gain_working(study: TracedModel, at: int) -> Markup:
    """A split's gain or a leaf's value. Nothing is ticked unless it gives the stored number."""
    node, entries = study.node(at), study.forest.family(at)
    nodes = [study.node(entry) for entry in entries]
    columns: Columns = {}
    if study.replayer:
        columns["rows"] = [each.rows or 0 for each in nodes]
    H = [each.cover for each in nodes]
    columns["cover H"] = H

    if node.agrees:
        G = _parent_cancelled([each.G for each in nodes])
        columns["G"] = G
        working = checked_sum(node, list(map(Sums, G, H)), study.steps.settings, study.steps.rate)
        source = f"G and H are sums over your rows. {reasons.settings(study, moved=False)}"
    elif study.steps.explain(at):
        w, G = _stored_steps(study, entries)
        columns |= {"step": w, "G": G}
        working = _from_steps(study, at, list(map(Sums, G, H)))
        source = (
            "G comes from the model's stored steps: G = −step × (H + λ). "
            f"{reasons.settings(study, moved=True)} {reasons.about_rows(study, at)}"
        )
    else:
        kind, stored = stored_number(node)
        working = sum_line(html("<span>The stored {} is <b>{}</b>.</span>", kind, num(stored)))
        source = f"{reasons.why_not(study, at)} {reasons.about_rows(study, at)}"
    return _laid_out(node, columns, working, source)


def _held_out_working(study: TracedModel, at: int) -> Markup:
    held, entries = study.held, study.forest.family(at)
    assert held
    G = _parent_cancelled(held.G[entries].tolist())
    w, _ = _stored_steps(study, entries)
    columns: Columns = {"new rows": held.rows[entries].tolist(), "their G": G, "step": w}

    gain = float(held.gain[at])
    working = sum_line(tag("span", "held-out gain ="), held_out_sum(held.k, G, w, gain))
    source = (
        "Each product is a G of the held-out rows times a stored step: first each side, "
        f"then both together. In training, this split gained {num(study.node(at).gain)}."
    )
    if num(held.k) != "1":
        source += f" The factor {num(held.k)} scales the held-out rows to the training rows."
    return _laid_out(study.node(at), columns, working, source)


def _stored_steps(study: TracedModel, entries: list[int]) -> tuple[list[float], list[float]]:
    """The steps and the G that they give. Where G is 0, so is the step."""
    G = _parent_cancelled(study.steps.G(entries).tolist())
    return [w if g else 0 for w, g in zip(study.steps.w(entries).tolist(), G)], G


def _parent_cancelled(G: list[float]) -> list[float]:
    """The parent's G is 0 where its two sides cancel, and what is left is only rounding."""
    *sides, parent = G
    return [*sides, cancelled(parent, sum(map(abs, sides)))]


def _laid_out(node: Node, columns: Columns, working: Markup, source: str) -> Markup:
    heads = ["leaf"]
    if node.children:
        heads = ["yes", "no", "both"] if yes_is_left(node) else ["no", "yes", "both"]
    lines = []
    for i, head in enumerate(heads):
        cells = [tag("td", _number(values[i])) for values in columns.values()]
        lines.append(tag("tr", tag("th", head, scope="row"), cells))
    numbers = table("xt-sides", [tag("span", "side", class_="xt-quiet"), *columns], lines)
    return together(
        tag("div", numbers, working, class_="xt-arithmetic"),
        tag("p", source.strip(), class_="xt-soft"),
    )


def _number(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else num(value)


def _from_steps(study: TracedModel, at: int, sums: list[Sums]) -> Markup:
    """A leaf gets no tick, as its step and its value are one number stored twice."""
    steps, node = study.steps, study.node(at)
    settings = replace(steps.settings, reg_alpha=0)  # α has already moved these G
    if not node.children:
        (own,) = sums
        return sum_line(leaf_sum(own, settings, steps.rate, node.value))

    equation = steps.equations(np.array([at]))
    gain = (equation.scores(steps.guess) @ SIGNS).item()
    left, right, both = sums
    pieces: list[Content] = [gain_sum(left, right, settings, both)]
    if steps.guess.bonus:
        sizes = map(num, abs(equation.steps(steps.guess)[0]).tolist())
        pieces.append(
            html(
                "<span>plus 2α × |step|:</span> <span>{} × ({} + {} − {}) gives <b>{}</b></span>",
                num(steps.guess.bonus),
                *sizes,
                num(gain),
            )
        )
    return sum_line(*pieces, tick("XGBoost stored", node.gain, gain))
