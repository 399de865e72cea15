"""A class on the ten-row example: each step asks for a prediction, and the next key reveals."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..draw.layout import LINE, Box, extent, lay_out
from ..draw.plots import scatter
from ..draw.rows import rows_table
from ..draw.scores import scores_table, who_leads
from ..draw.text import chip, count, joined, num
from ..draw.tree import tree_svg
from ..draw.working import MEANINGS, fraction, gain_sum, metric_sum, split_name, terms_of
from ..models.nodes import Node
from ..models.scores import METRICS, stored_scores
from ..models.toy import Traced, trace_toy
from .lab import toy_controls
from .parts import leaf_reasons, why_stopped
from .scene import Scene

ORDER = {  # each metric builds on the one before; the text is the speaker's
    "weight": "Have the class count boxes by name. A split of two rows counts as much as the root.",
    "total_cover": "A row is counted again at each split that it passes. Cover equals rows "
    "here only because every h is 1.",
    "cover": "This is total_cover ÷ weight. It is high for a feature that splits near the root.",
    "total_gain": "This is the ranking that is most often advised. Lesson 4 shows when it fails.",
    "gain": "This is total_gain ÷ weight, and what feature_importances_ reports, rescaled.",
}


@dataclass
class Step:
    question: str
    answer: str
    note: str
    before: str  # the pictures while the class predicts
    after: str


def walkthrough(max_depth: int = 3, data_seed: int = 0, label_seed: int = 0) -> Scene:
    """A 15-minute class for a projector. Click it, then use the arrow keys or a clicker."""
    toy_controls(max_depth, data_seed, label_seed)  # refuses what the lab refuses
    tree = trace_toy(max_depth, data_seed, label_seed)
    steps = [*_rows(tree), *_growth(tree), *_metrics(tree)]
    slides = "".join(
        f'<div class="xt-slide{" xt-revealed" * revealed}"{hidden}>'
        f'<p class="xt-question"><small>{number} of {len(steps)}</small> {step.question}</p>'
        f'<div class="xt-stage">{step.after if revealed else step.before}</div>'
        f'<div class="xt-answer">{step.answer if revealed else "<p>Make your guess.</p>"}</div>'
        f'<p class="xt-speaker xt-secret"><b>Note:</b> {step.note}</p></div>'
        for number, step in enumerate(steps, 1)
        for revealed in (False, True)
        for hidden in [' hidden=""' * (number > 1 or revealed)]
    )
    deck = (
        '<div class="xt-deck" tabindex="0" role="group" aria-label="Walkthrough">'
        f'<div aria-live="polite">{slides}</div><p class="xt-links xt-remote">'
        '<button data-deck="back">← Back</button><button data-deck="next">Next →</button>'
        '<button data-deck="notes" class="xt-secret" aria-pressed="false">Notes</button>'
        '<button data-deck="full">Full screen</button></p></div>'
    )
    return Scene("The first step of the walkthrough.", [lambda: deck], height=470)


def _undecided(box: Box) -> Box:
    """All alike, so that a box does not give away whether it will split."""
    lines, height = ["?", count(box.node.rows or 0, "row")], 2 * LINE + 5
    y = box.y + (height - box.height) / 2
    return replace(
        box,
        node=replace(box.node, children=[]),
        lines=lines,
        folded=True,
        y=y,
        width=60,
        height=height,
    )


def _growing(tree: Traced, made: Collection[int], lit: str = "") -> str:
    """The scatter and the tree with only the splits `made`, each node already in its last place."""
    boxes = lay_out(tree.root)
    seen = {0, *(c.id for node in tree.root.splits() if node.id in made for c in node.children)}
    shown = [b if b.node.id in made else _undecided(b) for b in boxes if b.node.id in seen]
    return scatter(tree, made, lit) + tree_svg(shown, None, lit=lit, size=extent(boxes))


def _rows(tree: Traced) -> Iterator[Step]:
    ones, start = int(tree.y.sum()), num(tree.p[0])
    blank = scatter(tree, ())
    yield Step(
        f"The model starts by guessing {start} for every row. How far off is each guess?",
        f"<p>Call the error <b>g</b> = guess − y. It is {num(tree.p[0] - 1)} for the "
        f"{count(ones, 'row')} with y = 1, "
        f"and {start} for the {len(tree.y) - ones} with y = 0. Each row counts <b>h</b> = 1.</p>",
        "Read one row aloud. g is the gradient and h the hessian, which this loss keeps at 1.",
        rows_table(tree, ["y"]) + blank,
        rows_table(tree) + blank,
    )
    G, H, penalty = tree.root.G, tree.root.H, tree.settings.reg_lambda
    square = fraction(f"({num(G)})²", f"{num(H)} + {num(penalty)}")
    yield Step(
        f"<b>G</b> adds up g, and <b>H</b> adds up h. A group scores G² ÷ (H + {num(penalty)}). "
        f"What do all {len(tree.y)} rows score?",
        f'<p class="xt-sum"><span>{square} = <b>{num(G * G / (H + penalty))}</b>.</span> '
        f"<span>The {num(penalty)} is a brake, λ.</span> "
        "<span>A split's <b>gain</b> is left score + right score − this one.</span></p>",
        "A group scores well when its errors point the same way, so one step can mend them all. "
        "λ is reg_lambda.",
        rows_table(tree) + blank,
        rows_table(tree) + scatter(tree, (), "n0"),
    )


def _growth(tree: Traced) -> Iterator[Step]:
    made: list[int] = []
    for node in tree.root.splits():
        lit, (left, right) = f"n{node.id}", node.children
        working = gain_sum((left.G, left.H), (right.G, right.H), tree.settings)
        yield Step(
            f"Where would you cut {'these' if made else 'the'} {node.rows} rows, "
            "to part the ● from the ○?",
            f'<p class="xt-sum"><b>{split_name(node)}</b> {working}</p>',
            f"Take a vote on the feature first. XGBoost tried all {len(tree.cuts(node))} cuts "
            f"and kept the highest gain. The cover is H, here {num(node.cover)}.",
            _growing(tree, made, lit),
            _growing(tree, [*made, node.id], lit),
        )
        made.append(node.id)
    yield Step(
        "A split's <b>cover</b> is its H, here its rows. Will the tree split again?"
        if made
        else "Where would you cut the rows?",
        f"<p>{'No' if made else 'Nowhere'}: {why_stopped(leaf_reasons(tree))}.</p>",
        f"A leaf's value is {num(tree.settings.eta)} × −G ÷ (H + λ), and is added to the guess. "
        "Leaves play no part in any importance.",
        _growing(tree, made),
        scatter(tree) + tree_svg(lay_out(tree.root), None),
    )


def _metrics(tree: Traced) -> Iterator[Step]:
    scores, names = stored_scores(tree.booster), tree.names
    chips = [chip(i, name) for i, name in enumerate(names)]
    drawing = tree_svg(lay_out(tree.root), None)

    def stage(known: Collection[str]) -> str:
        shown = {m: scores[m] if m in known else np.full(len(names), np.nan) for m in METRICS}
        return scores_table(names, shown, None) + drawing

    def worked(feature: int, metric: str) -> str:
        own: list[Node] = [node for node in tree.root.splits() if node.feature == feature]
        terms = terms_of(metric, [node.gain for node in own], [node.cover for node in own])
        return f"<span>{chips[feature]}: {metric_sum(metric, terms) if own else 'unused, 0'}</span>"

    known: list[str] = []
    for metric, note in ORDER.items():
        yield Step(
            f"A feature's <b>{metric}</b> {MEANINGS[metric]}. What is it for {joined(chips)}?",
            f'<p class="xt-each">{"".join(worked(i, metric) for i in range(len(names)))}</p>',
            note,
            stage(known),
            stage([*known, metric]),
        )
        known.append(metric)

    yield Step(
        "So which feature is the most important?",
        f"<p>{who_leads(names, scores) or 'Neither: without a split, every score is 0.'}</p>"
        "<p>Always say which importance you mean.</p>",
        "The labels are coin flips, so neither feature tells us anything. "
        "Importance describes the model, not the world.",
        stage(known),
        stage(known),
    )
