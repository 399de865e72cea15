"""The lessons' questions by name, in course order. Each is made from a real model when asked."""

from collections.abc import Callable

from . import on_gain, on_held_out, on_metrics, on_models
from .question import Question

QUESTIONS: dict[str, Callable[[], Question]] = {
    make.__name__: make
    for make in [
        on_metrics.average_gain,
        on_metrics.total_cover,
        on_gain.best_step,
        on_gain.leaf_value,
        on_gain.split_gain,
        on_gain.gain_with_gamma,
        on_gain.second_tree_g,
        on_metrics.logistic_cover,
        on_metrics.average_cover,
        on_metrics.default_metric,
        on_metrics.rescaled_gain,
        on_models.finds_the_signal,
        on_models.copy_score,
        on_models.drop_the_original,
        on_models.one_hot_gain,
        on_models.blank_rows,
        on_models.at_the_threshold,
        on_models.trees_that_count,
        on_held_out.held_out_split,
        on_held_out.held_out_sign,
        on_held_out.held_out_twin,
    ]
}
