"""From what a user calls a model to a tree booster that is safe to read."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import xgboost as xgb

from .files import read_model_file
from .forest import Forest

# In quotes, because naming XGBModel imports scikit-learn, which takes over a second.
ModelLike: TypeAlias = "xgb.Booster | xgb.XGBModel | str | PathLike[str]"

MODEL_SUFFIXES = (".json", ".ubj", ".model", ".bin", ".bst", ".xgb")
NOT_FITTED = "This model is not fitted yet: call fit or xgb.train first."

# Where scikit-learn's wrappers keep the fitted model, or a list of them.
HOLDS_ONE = ("best_estimator_", "estimator_", "regressor_", "estimator")
HOLDS_MANY = ("calibrated_classifiers_", "estimators_")


def read_forest(model: ModelLike) -> Forest:
    if isinstance(model, str | PathLike):
        return _from_file(model)
    return Forest(as_booster(model))


def _from_file(path: str | PathLike[str]) -> Forest:
    """A Forest checks the shape of every tree, which XGBoost does not."""
    return Forest(_with_trees(read_model_file(Path(path).expanduser())))


def read_round(model: ModelLike, tree: int) -> tuple[Forest, int]:
    """Only the round that holds `tree`, and the tree's place in it. The rest is never read."""
    booster = as_booster(model)
    rounds = booster.num_boosted_rounds()
    first_round = Forest(booster[:1] if rounds > 1 else booster)
    trees = rounds * len(first_round)
    if not 0 <= tree < trees:
        raise ValueError(f"There is no tree {tree}: the model has {trees}, counted from 0.")
    round_, place = divmod(tree, len(first_round))
    if round_ == 0:
        return first_round, place
    return Forest(booster[round_ : round_ + 1]), place


def as_booster(model: ModelLike) -> xgb.Booster:
    """The booster in `model`, which is sure to be fitted and to have trees."""
    return _with_trees(any_booster(model))


def _with_trees(booster: xgb.Booster) -> xgb.Booster:
    try:
        config = booster.save_config()
    except xgb.core.XGBoostError:
        raise ValueError(NOT_FITTED) from None
    if '"gblinear"' in config:
        raise ValueError("A gblinear model has no trees, so it has no splits to trace.")
    if '"reg:linear"' in config:  # under this old name XGBoost trains, but cannot slice or copy
        booster = xgb.Booster(model_file=booster.save_raw())
        booster.load_config(config.replace('"reg:linear"', '"reg:squarederror"'))
    return booster


def any_booster(model: ModelLike) -> xgb.Booster:
    if isinstance(model, xgb.Booster):
        return model
    if isinstance(model, str | PathLike):
        return _from_file(model).booster
    if not isinstance(model, xgb.XGBModel):
        raise TypeError(_not_a_model(model))
    if not model.__sklearn_is_fitted__():
        raise ValueError(NOT_FITTED)
    return model.get_booster()


def _not_a_model(thing: Any) -> str:
    kind = type(thing).__name__
    if hasattr(thing, "get_params"):
        for expression, rows in _models_inside(thing, "model", "X"):
            advice = f"pass {expression}"
            if rows != "X":
                advice += f", whose rows are {rows}"
            return f"This {kind} holds an XGBoost model: {advice}."
    return (
        "A model is an XGBoost Booster, a fitted XGBoost estimator or the path of a .json "
        f"or .ubj file, not a {kind}."
    )


def _models_inside(thing: Any, name: str, rows: str) -> Iterator[tuple[str, str]]:
    """The expression for each XGBoost model in a wrapper, and for the rows that reach it."""
    if isinstance(thing, xgb.XGBModel):
        yield name, rows
        return
    held = getattr(thing, "__dict__", {})
    if "steps" in held:
        if len(thing.steps) > 1:
            rows = f"{name}[:-1].transform({rows})"
        yield from _models_inside(thing[-1], f"{name}[-1]", rows)
    for attribute in HOLDS_MANY:
        for i, inner in enumerate(held.get(attribute, [])):
            yield from _models_inside(inner, f"{name}.{attribute}[{i}]", rows)
    for attribute in HOLDS_ONE:
        if attribute in held:
            yield from _models_inside(held[attribute], f"{name}.{attribute}", rows)
