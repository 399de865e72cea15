"""The XGBoost model inside a Pipeline or a fitted search, and the steps that come before it."""

from contextlib import suppress
from typing import Any

import pandas as pd
import xgboost as xgb

from ..core.metrics import feature_names


def unwrap(model: Any) -> tuple[Any, list[Any]]:
    """The innermost model, and the steps that transform its rows. A resampler is not one."""
    if hasattr(model, "best_estimator_"):
        return unwrap(model.best_estimator_)
    if not hasattr(model, "named_steps"):
        return model, []
    *before, last = (step for _, step in model.steps)
    inner, later = unwrap(last)
    return inner, [step for step in before if hasattr(step, "transform")] + later


def column_names(booster: xgb.Booster, steps: list[Any]) -> list[str]:
    """The model's own names for its columns, or else those that the steps give them."""
    if steps and not booster.feature_names:
        with suppress(AttributeError, ValueError):  # a step need not name its outputs
            names = None
            for step in steps:
                names = step.get_feature_names_out(names)
            if names is not None and len(set(names)) == booster.num_features():
                return list(map(str, names))
    return feature_names(booster)


def cross_fits(steps: list[Any]) -> bool:
    """A TargetEncoder gives the training rows other values than it ever gives again."""
    parts = (
        part for step in steps for part in [step, *getattr(step, "get_params", dict)().values()]
    )
    return any(type(part).__name__ == "TargetEncoder" for part in parts)


def transform(steps: list[Any], X: Any) -> Any:
    """The raw table as the model gets it. Named columns may come in any order."""
    names = list(getattr(steps[0], "feature_names_in_", [])) if steps else []
    if isinstance(X, pd.DataFrame) and set(names) == set(X.columns):
        X = X[names]
    if steps and hasattr(X, "copy"):  # a step may work in place
        X = X.copy()
    try:
        for step in steps:
            X = step.transform(X)
    except (ValueError, KeyError) as error:
        raise ValueError(f"X must be the raw table that the Pipeline takes: {error}") from error
    return X
