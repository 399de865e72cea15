"""The lab: rows, tree and five metrics, retrained on every move."""

from ..draw.plots import scatter
from ..draw.rows import rows_table
from ..models.toy import trace_toy
from .parts import growth_note, leaf_reasons, linked_view
from .scene import Control, Scene


def toy_controls(max_depth: int, data_seed: int, label_seed: int) -> list[Control]:
    return [
        Control("max_depth", max_depth, range(1, 7)),
        Control("data_seed", data_seed, range(max(200, data_seed + 1)), coarse=range(8)),
        Control("label_seed", label_seed, range(max(200, label_seed + 1)), coarse=range(8)),
    ]


def lab(max_depth: int = 3, data_seed: int = 0, label_seed: int = 0) -> Scene:
    """Ten rows, their tree and the five metrics. Pick a number or a node to see its arithmetic."""
    caption = "Ten rows, the tree that XGBoost grows from them, and each feature's five metrics."
    controls = toy_controls(max_depth, data_seed, label_seed)
    return Scene(caption, [view], controls, height=490, reset=True)


def view(max_depth: int, data_seed: int, label_seed: int) -> str:
    tree = trace_toy(max_depth, data_seed, label_seed)
    reasons = leaf_reasons(tree)
    return linked_view(tree, growth_note(reasons), rows_table(tree) + scatter(tree), reasons)
