"""One node worked out: from the rows if they give what XGBoost stored, or else from its steps."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from markupsafe import Markup

from ...core.formulas import Sums, cancelled
from ...core.nodes import Node
from ...draw.held_out import held_out_sum
from ...draw.layout import yes_is_left
from ...draw.markup import Content, html, tag, together
from ...draw.rows import table
from ...draw.text import count, joined, num
from ...draw.working import (
    gain_sum,
    penalty_text,
    step_fraction,
    sum_line,
    verdict,
)
from .path import path
from .study import Study

Columns = dict[str, Sequence[float]]  # a heading -> its number for each node


def worked_out(study: Study, at: int, held_out: bool = False) -> Markup:
    """The path to entry `at`, and its arithmetic."""
    if (at, held_out) not in study.workings:
        working = _held_out_working if held_out else _gain_working
        study.workings[at, held_out] = path(study, at) + working(study, at)
    return study.workings[at, held_out]


def _gain_working(study: Study, at: int) -> Markup:
    """A split's gain or a leaf's value. Nothing is ticked unless it gives the stored number."""
    node, entries = study.node(at), _family(study, at)
    nodes = [study.node(entry) for entry in entries]
    columns: Columns = {}
    if study.replayer:
        columns["rows"] = [each.rows or 0 for each in nodes]
    columns["cover H"] = [each.cover for each in nodes]

    if node.agrees:
        columns["G"] = G = _tidied([each.G for each in nodes])
        working = _from_rows(study, node, [Sums(*pair) for pair in zip(G, columns["cover H"])])
        source = f"G and H are sums over your rows. {_settings(study, moved=False)}"
    elif _steps_fit(study, at):
        G = _tidied(study.steps.G(entries).tolist())
        columns["step"] = [w if g else 0 for w, g in zip(study.steps.w(entries).tolist(), G)]
        columns["G"] = G
        working = _from_steps(study, at, [Sums(*pair) for pair in zip(G, columns["cover H"])])
        source = (
            "G comes from the model's stored steps: G = −step × (H + λ). "
            f"{_settings(study, moved=True)} {_about_rows(study, at)}"
        )
    else:
        kind, stored = ("gain", node.gain) if node.children else ("value", node.value)
        working = sum_line(html("<span>The stored {} is <b>{}</b>.</span>", kind, num(stored)))
        source = f"{_why_not(study, at)} {_about_rows(study, at)}"
    return _laid_out(node, columns, working, source)


def _held_out_working(study: Study, at: int) -> Markup:
    held, entries = study.held, _family(study, at)
    assert held
    G = _tidied(held.G[entries].tolist())
    in_training = _tidied(study.steps.G(entries).tolist())
    w = [step if g else 0 for step, g in zip(held.w[entries].tolist(), in_training)]
    columns: Columns = {"new rows": held.rows[entries].tolist(), "their G": G, "step": w}

    gain = float(held.gain[at])
    working = sum_line(tag("span", "held-out gain ="), held_out_sum(held.k, G, w, gain))
    source = (
        "Each product is a G of the held-out rows times a stored step: first both sides together, "
        f"then each side. In training, this split gained {num(study.node(at).gain)}."
    )
    if num(held.k) != "1":
        source += f" The factor {num(held.k)} scales the held-out rows to the training rows."
    return _laid_out(study.node(at), columns, working, source)


def _family(study: Study, at: int) -> list[int]:
    """A split's children and then itself, in the order of the formula. A leaf stands alone."""
    forest = study.forest
    return [int(forest.left[at]), int(forest.right[at]), at] if forest.forks[at] else [at]


def _tidied(G: list[float]) -> list[float]:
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


def _from_rows(study: Study, node: Node, sums: list[Sums]) -> Markup:
    settings = study.steps.settings
    if node.children:
        working = gain_sum(sums[0], sums[1], settings, sums[2])
        return sum_line(working, verdict("XGBoost stored", node.gain, node.rebuilt))
    working = _leaf_value(study, step_fraction(sums[0], settings), node.rebuilt)
    return sum_line(working, verdict("XGBoost stored", node.value, node.rebuilt))


def _from_steps(study: Study, at: int, sums: list[Sums]) -> Markup:
    """A leaf gets no tick, as its step and its value are one number stored twice."""
    steps, node = study.steps, study.node(at)
    settings = replace(steps.settings, reg_alpha=0)  # α has already moved these G
    if not node.children:
        return sum_line(_leaf_value(study, step_fraction(sums[0], settings), node.value))

    equation = steps.equations(np.array([at]))
    left, right, both = equation.scores(steps.guess)[0].tolist()
    gain = left + right - both
    pieces: list[Content] = [gain_sum(sums[0], sums[1], settings, sums[2])]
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
    return sum_line(*pieces, verdict("XGBoost stored", node.gain, gain))


def _leaf_value(study: Study, step: Markup, value: float) -> Markup:
    rate = num(study.steps.settings.eta / study.forest.parallel)
    words = html("<span>value = learning rate × step</span>")
    return html("{} <span>= {} × {} = <b>{}</b></span>", words, rate, step, num(value))


def _steps_fit(study: Study, at: int) -> bool:
    """A leaf fits if the split above it does, and the learning rate gives its value."""
    forest, steps = study.forest, study.steps
    if forest.forks[at]:
        return bool(steps.fits(np.array([at]))[0])
    value = steps.settings.eta / forest.parallel * steps.w(at)
    parent = int(forest.parent[at])
    return parent >= 0 and _steps_fit(study, parent) and np.isclose(value, forest.value[at], atol=0)


def _settings(study: Study, moved: bool) -> str:
    """`moved` says that each G is shown after α has acted on it."""
    steps = study.steps
    text = penalty_text(replace(steps.settings, reg_alpha=0) if moved else steps.settings)
    if moved and steps.settings.reg_alpha:
        text += f", and α = {num(steps.settings.reg_alpha)} has moved each G towards 0"
    words = {"reg_lambda": "λ", "reg_alpha": "α", "eta": f"learning rate {num(steps.settings.eta)}"}
    if solved := [words[name] for name in steps.solved]:
        return f"{text}. The model's splits were solved for {joined(solved)}."
    return f"{text}."


def _about_rows(study: Study, at: int) -> str:
    """Why the rows were not used, and what the row counts then mean."""
    forest, replayer = study.forest, study.replayer
    sampled = "With subsample, the cover is that of this tree's sample."
    if not replayer:
        return sampled if study.steps.settings.subsample < 1 else ""
    counts = f"The row counts are of all {count(len(replayer.journey.rows), 'row')}."
    rebuilt = study.rebuilt(int(forest.tree[at]))
    assert rebuilt
    if study.steps.settings.subsample < 1:
        return f"{sampled} {counts}"
    if not replayer.journey.objective:
        return f"The g and h of {forest.objective} are not built in. {counts}"
    if replayer.journey.y is None:
        return "Pass the labels y too, to take the sums from your rows."
    if forest.dropout:
        return "Your rows give other sums, as dart left out trees at random in training."
    if not rebuilt.cover_agrees[at - rebuilt.entries.start]:
        return (
            f"{counts} The cover is not theirs: training used a sample (subsample), other rows, "
            "weights or a custom objective."
        )
    if _steps_fit(study, at) and not study.steps.settings.clipped:
        return "Your rows give other sums: training may have had other labels or a base_margin."
    return ""


def _why_not(study: Study, at: int) -> str:
    steps, forest = study.steps, study.forest
    if not forest.forks[at] and forest.parent[at] < 0:
        return "This tree has no split."
    if not forest.forks[at] and _steps_fit(study, int(forest.parent[at])):
        return "It is not this leaf's step times the model's one learning rate."
    limits = "max_delta_step or a monotone constraint"
    if steps.settings.clipped or steps.capped[_family(study, at)].any():
        return f"It cannot be worked out, as {limits} clipped a step here."
    if steps.sample.fits(steps.guess).sum() > 1:
        return (
            "The λ and learning rate that fit other splits do not fit here. "
            f"Probably {limits} clipped a step, or a setting changed in training."
        )
    if steps.told:
        return "The settings that you passed do not fit this model's splits."
    return (
        "The model does not remember λ and its learning rate, and too few splits agree to tell "
        "them. Pass reg_lambda=… and learning_rate=… to explore."
    )
