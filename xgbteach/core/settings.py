"""The training parameters that enter the arithmetic."""

import json
from dataclasses import dataclass
from typing import Any

import xgboost as xgb

ALIASES = {
    "learning_rate": "eta",
    "lambda": "reg_lambda",
    "alpha": "reg_alpha",
    "min_split_loss": "gamma",
    "random_state": "seed",
    "n_jobs": "nthread",
}


def one_spelling(params: dict[str, Any]) -> dict[str, Any]:
    """XGBoost has two names for some parameters. One that is None counts as not given."""
    return {ALIASES.get(name, name): value for name, value in params.items() if value is not None}


def gbtree_of(learner: dict[str, Any]) -> dict[str, Any]:
    """The part of XGBoost's JSON that is about trees. Before XGBoost 3.3, dart nests it."""
    outer = learner["gradient_booster"]
    return outer.get("gbtree", outer)


@dataclass(frozen=True)
class Settings:
    eta: float
    reg_lambda: float
    reg_alpha: float
    gamma: float
    min_child_weight: float
    max_depth: int
    max_cat_to_onehot: int
    scale_pos_weight: float
    subsample: float
    clipped: bool  # max_delta_step or a monotone constraint bounds the leaves

    @classmethod
    def of(cls, booster: xgb.Booster, params: dict[str, Any]) -> "Settings":
        """The booster's own, then `params`. A model from a file reports the defaults."""
        config = booster.save_config()
        for name in params:
            if f'"{name}"' not in config and name not in xgb.XGBModel().get_params():
                raise ValueError(f"{name!r} is not a parameter of an XGBoost tree model.")
        learner = json.loads(config)["learner"]
        found = one_spelling(gbtree_of(learner)["tree_train_param"])
        found |= {"scale_pos_weight": 1} | learner["objective"].get("reg_loss_param", {})
        found |= one_spelling(params)
        is_monotone = "1" in str(found["monotone_constraints"])  # such as (0,-1)
        found["clipped"] = float(found["max_delta_step"]) > 0 or is_monotone
        # XGBoost gives every value as text.
        return cls(**{name: kind(found[name]) for name, kind in cls.__annotations__.items()})
