"""From what a user calls a model to a tree booster that is safe to read."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import xgboost as xgb

from .files import read_model_file
from .forest import Forest
from .pipeline import unwrap

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

# In quotes, because scikit-learn takes over a second to import.
ModelLike: TypeAlias = "xgb.Booster | BaseEstimator | str | PathLike[str]"

MODEL_SUFFIXES = (".json", ".ubj", ".model", ".bin", ".bst", ".xgb")
NOT_FITTED = "This model is not fitted yet: call fit or xgb.train first."

# Where scikit-learn's other wrappers keep the fitted model, or a list of them.
HOLDERS = {
    "regressor_": ".regressor_",
    "estimator_": ".estimator_",
    "estimators_": ".estimators_[0]",
    "calibrated_classifiers_": ".calibrated_classifiers_[0].estimator",
}


def read_forest(model: ModelLike) -> Forest:
    if isinstance(model, str | PathLike):
        model = read_model_file(Path(model).expanduser())
    return Forest(as_booster(model), model)


def read_round(model: ModelLike, tree: int) -> tuple[Forest, int]:
    """Only the round that holds `tree`, and the tree's place in it. The rest is never read."""
    booster = as_booster(model)
    rounds = booster.num_boosted_rounds()
    first_round = Forest(booster[:1] if rounds > 1 else booster, model)
    trees = rounds * len(first_round)
    if not 0 <= tree < trees:
        raise ValueError(f"There is no tree {tree}: the model has {trees}, counted from 0.")
    round_, place = divmod(tree, len(first_round))
    if round_ == 0:
        return first_round, place
    return Forest(booster[round_ : round_ + 1], model), place


def as_booster(model: ModelLike) -> xgb.Booster:
    """The booster in `model`, which is sure to be fitted and to have trees."""
    booster = any_booster(model)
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
        return read_forest(model).booster  # which checks every tree's shape, as XGBoost does not
    inner, _ = unwrap(model)
    if not isinstance(inner, xgb.XGBModel):
        raise TypeError(_not_a_model(inner))
    if not inner.__sklearn_is_fitted__():
        raise ValueError(NOT_FITTED)
    return inner.get_booster()


def _not_a_model(thing: Any) -> str:
    kind = type(thing).__name__
    if hasattr(thing, "refit"):
        return f"This {kind} holds no fitted model: fit it, with refit=True."
    inside = [place for name, place in HOLDERS.items() if hasattr(thing, name)]
    return (
        "A model is an XGBoost Booster, a fitted XGBoost estimator, a Pipeline or search that ends "
        f"in one, or the path of a .json or .ubj file, not a {kind}."
    ) + (f" If this one wraps such a model, pass its {inside[0]}." if inside else "")
