"""Where XGBoost's feature importances come from: number, splits, rows, arithmetic."""

from importlib import import_module
from typing import Any

# Each name loads on first use, so that importing the package and `xgbteach --help` are instant.
_MODULES = {
    "model.toy": "toy_data train_toy",
    "model.scores": "importance splits",
    "model.replay": "replay",
    "tables.read": "read_table",
    "draw.dot": "to_graphviz",
    "draw.pyplot": "plot_tree plot_importance",
    "figures": "lab walkthrough explore be_the_tree regularise boosting seed_ranks weak_signal "
    "explore_file copied_column fever_and_cough exercise check",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'xgbteach' has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
