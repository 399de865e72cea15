"""The story of the class: five answers, the one tree that they come from, and a change to it."""

from collections.abc import Iterator

from ...core.example import Example
from ...core.trace import Model
from ..inputs import chosen, depth_control
from ..scene import Scene
from . import ending, growth, importances
from .deck import Step, deck


def walkthrough(
    max_depth: int | None = None,
    data_seed: int = 0,
    label_seed: int = 0,
    *,
    example: Example | None = None,
    fill_page: bool = False,
) -> Scene:
    """A 15-minute class for a projector. Click it, then use Space, the arrows or a clicker.

    `max_depth` is 3 unless given. With `fill_page`, a handout opens as slides that fill the window.
    """
    rows = chosen(example, data_seed, label_seed)
    model = Model(rows, max_depth=depth_control(max_depth, rows).value)
    slides = deck(list(_steps(model)), fill_page)
    caption = "The first slide of the walkthrough."
    return Scene(caption, [lambda: slides], height=490, kind="xt-slides", example=lambda: rows)


def _steps(model: Model) -> Iterator[Step]:
    tree, scores = model.tree(), model.scores()
    yield importances.opening(tree, scores)
    yield growth.errors(tree)
    if tree.root.children:
        yield growth.first_split(tree)
        yield growth.sums(tree)
        yield growth.scores(tree)
        yield from growth.later_splits(tree)
    yield growth.finished(tree)
    if tree.root.children:
        yield from importances.one_by_one(tree, scores)
        yield importances.verdict(tree, scores)
    yield ending.what_if(tree, scores)
