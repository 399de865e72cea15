"""The last step: one label changes, and XGBoost trains again."""

import numpy as np
from markupsafe import Markup

from ...core.example import Example
from ...core.metrics import Scores, stored_scores
from ...core.trace import Model, Tree
from ...draw.markup import html, isolated
from ...draw.scatter import Scatter
from ...draw.text import cells
from ..linked.what_if import effect
from . import pictures
from .deck import Step
from .importances import five_answers


def what_if(tree: Tree, scores: Scores) -> Step:
    example, depth = tree.example, tree.settings.max_depth
    others = [_with_other_label(example, row) for row in range(len(example))]
    trained = (stored_scores(other.train(depth)) for other in others)
    moves = [abs(_shares(after) - _shares(scores)).sum() for after in trained]
    row = int(np.argmax(np.round(moves, 4)))  # so that rounding decides no tie
    model = Model(others[row], max_depth=depth)
    new_tree, new_scores = model.tree(), model.scores()

    def stage(shown: Tree, now: Scores) -> list[Markup]:
        plot = Scatter(shown, pictures.axes(tree.root, new_tree.root))
        plot.add_regions(shown.root, shown.root.splits())
        plot.add_points(range(len(example)), ringed=row)
        leaders = five_answers(example.names, now, before=scores)
        return [plot.svg(), pictures.whole(shown, room=380), leaders]

    old, new = (isolated(cells(rows.label)[row]) for rows in (example, others[row]))
    return Step(
        "What if?",
        html(
            "What if the row in the ring had {} = <b>{}</b>, and not {}?",
            isolated(example.target),
            new,
            old,
        ),
        stage(tree, scores),
        stage(new_tree, new_scores),
        html(
            "<p><b>{}</b></p><p>An importance describes one model, trained on one set of rows.</p>",
            effect(example.names, scores, new_scores),
        ),
        f"We changed each row in turn, and this one, row {row}, had the largest effect. "
        "In the lab of lesson 1 the class can change any row themselves.",
    )


def _with_other_label(example: Example, row: int) -> Example:
    """A flipped label, or for numbers the other end of their range."""
    low, high = example.label.ends
    other = low if example.y[row] > (low + high) / 2 else high
    return example.changed(row, example.label_place, other)


def _shares(scores: Scores) -> np.ndarray:
    """Each feature's share of each metric."""
    return np.array([values / (values.sum() or 1) for values in scores.values()])
