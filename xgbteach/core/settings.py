"""The training parameters that enter the arithmetic."""

import json
from dataclasses import dataclass
from typing import Any

import xgboost as xgb

ALIASES = {"learning_rate": "eta", "reg_lambda": "lambda", "reg_alpha": "alpha"}


@dataclass(frozen=True)
class Settings:
    eta: float = 0.3
    reg_lambda: float = 1
    reg_alpha: float = 0
    gamma: float = 0
    min_child_weight: float = 1
    max_depth: int = 6
    max_cat_to_onehot: int = 4
    scale_pos_weight: float = 1
    subsample: float = 1
    clipped: bool = False  # max_delta_step or a monotone constraint bounds the leaves

    @classmethod
    def of(cls, booster: xgb.Booster, params: dict[str, Any]) -> "Settings":
        """The booster's own, then `params`. A model from a file reports the defaults."""
        config = booster.save_config()
        for name in params:
            if f'"{name}"' not in config and name not in xgb.XGBModel().get_params():
                raise ValueError(f"{name!r} is not a parameter of an XGBoost tree model.")
        learner = json.loads(config)["learner"]
        outer = learner["gradient_booster"]
        found = outer.get("gbtree", outer)["tree_train_param"]
        found |= learner["objective"].get("reg_loss_param", {})
        found |= {ALIASES.get(name, name): v for name, v in params.items() if v is not None}
        return cls(
            eta=float(found["eta"]),
            reg_lambda=float(found["lambda"]),
            reg_alpha=float(found["alpha"]),
            gamma=float(found["gamma"]),
            min_child_weight=float(found["min_child_weight"]),
            max_depth=int(found["max_depth"]),
            max_cat_to_onehot=int(found["max_cat_to_onehot"]),
            scale_pos_weight=float(found.get("scale_pos_weight", 1)),
            subsample=float(found["subsample"]),
            clipped=float(found["max_delta_step"]) > 0 or "1" in str(found["monotone_constraints"]),
        )
