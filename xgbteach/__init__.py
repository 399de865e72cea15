"""Where XGBoost's feature importances come from: number, splits, rows, arithmetic."""

from importlib import import_module
from typing import Any

# Each name loads on first use, so that importing the package and `xgbteach --help` are instant.
_FUNCTIONS = {
    "core.toy": "toy_data train_toy",
    "models.scores": "importance splits",
    "models.replay": "replay",
    "models.held_out": "held_out_gain",
    "tables.read": "read_table",
    "tables.example": "Example flats",
    "course.exercises.question": "Question",
    "draw.dot": "to_graphviz",
    "draw.pyplot": "plot_tree plot_importance",
}
_FIGURES = {
    "scenes.lab": "lab",
    "course.slides.walkthrough": "walkthrough",
    "scenes.be_the_tree": "be_the_tree",
    "scenes.bowl": "bowl",
    "scenes.two_bowls": "two_bowls",
    "scenes.trees_add_up": "trees_add_up",
    "scenes.s_curve": "s_curve",
    "scenes.regularise": "regularise",
    "scenes.boosting": "boosting",
    "course.experiments.seed_ranks": "seed_ranks",
    "course.experiments.weak_signal": "weak_signal",
    "course.experiments.twins": "copied_column fever_and_cough",
    "course.experiments.shap_pushes": "shap_pushes",
    "course.experiments.shuffle": "shuffle",
    "course.experiments.new_rows": "new_rows",
    "scenes.explore": "explore",
    "scenes.explore_file": "explore_file",
    "course.exercises.views": "exercise check",
}
_HOMES = {name: home for home, names in (_FUNCTIONS | _FIGURES).items() for name in names.split()}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'xgbteach' has no attribute {name!r}")
    found = getattr(import_module(f".{_HOMES[name]}", __name__), name)
    if _HOMES[name] in _FIGURES:
        from .figures import shown

        found = shown(found)
    return globals().setdefault(name, found)


def __dir__() -> list[str]:
    return __all__
