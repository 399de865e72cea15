"""From what a user calls a model to a tree booster that is safe to read."""

import subprocess
import sys
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import xgboost as xgb

from .forest import Forest

# In quotes, because naming XGBModel imports scikit-learn, which takes over a second.
Model: TypeAlias = "xgb.Booster | xgb.XGBModel | str | PathLike[str]"

MODEL_SUFFIXES = (".json", ".ubj", ".model", ".bin", ".bst", ".xgb")
MAX_MODEL_MB = 1000

# A damaged file can crash, stall or exhaust XGBoost's reader, so a child process reads it first
# and hands back XGBoost's own copy. Hiding the optional imports starts it sooner.
READER = """
import sys
sys.modules.update(sklearn=None, pandas=None)
import xgboost
data = bytearray(sys.stdin.buffer.read())
xgboost.set_config(nthread=1, verbosity=0)
if sys.platform == "linux":
    import resource
    limit = 2**31 + 50 * len(data)
    resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
booster = xgboost.Booster(model_file=data)
if b"gblinear" not in data and booster.num_boosted_rounds():
    booster[0:]  # slicing trusts the stored round boundaries, so it is tried here first
sys.stdout.buffer.write(booster.save_raw("ubj"))
"""


def read_forest(model: Model) -> Forest:
    if not isinstance(model, str | PathLike):
        return Forest(as_booster(model))
    return Forest(as_booster(_read_file(Path(model).expanduser())))


def read_tree(model: Model, tree: int) -> tuple[Forest, int]:
    """Only the round that holds `tree`, and the tree's place in it. The rest is never read."""
    booster = as_booster(model)
    rounds = booster.num_boosted_rounds()
    forest = Forest(booster[:1] if rounds > 1 else booster)
    if not 0 <= tree < (trees := rounds * len(forest)):
        raise ValueError(f"There is no tree {tree}: the model has {trees}, counted from 0.")
    before, within = divmod(tree, len(forest))
    return Forest(booster[before : before + 1]) if before else forest, within


def as_booster(model: Model) -> xgb.Booster:
    if isinstance(model, str | PathLike):
        return read_forest(model).booster
    if not isinstance(model, xgb.Booster) and not isinstance(model, xgb.XGBModel):
        raise TypeError(
            "A model is an XGBoost Booster, a fitted XGBoost estimator or the path of a .json "
            f"or .ubj file, not a {type(model).__name__}."
        )
    try:
        booster = model if isinstance(model, xgb.Booster) else model.get_booster()
        config = booster.save_config()
    except ValueError:  # scikit-learn's NotFittedError and XGBoostError are both kinds of it
        raise ValueError("This model is not fitted yet: call fit or xgb.train first.") from None
    if '"gblinear"' in config:
        raise ValueError("A gblinear model has no trees, so it has no splits to trace.")
    return booster


def _read_file(path: Path) -> xgb.Booster:
    resave = "save the model with save_model('model.json')"
    if not path.is_file():
        raise FileNotFoundError(f"There is no model file at {path}.")
    if path.stat().st_size > MAX_MODEL_MB * 1e6:
        raise ValueError(f"{path.name} is over the limit of {MAX_MODEL_MB} MB for a model file.")
    data = path.read_bytes()
    if not data:
        raise ValueError(f"{path.name} is empty.")
    if data.startswith(b"\x80") or path.suffix.lower() in (".pkl", ".pickle", ".joblib"):
        raise ValueError(
            f"{path.name} looks like a pickle, which can run code and is never opened: {resave}."
        )
    if not data.lstrip().startswith(b"{"):
        raise ValueError(
            f"{path.name} is not a JSON or UBJSON model: if it is in the old binary format, "
            f"load it in XGBoost 3.0 or earlier and {resave}."
        )
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-c", READER],
            input=data,
            capture_output=True,
            check=True,
            timeout=20 + len(data) / 2e6,
        )
    except subprocess.SubprocessError:
        raise ValueError(f"{path.name} is cut short, damaged or not an XGBoost model.") from None
    return xgb.Booster(model_file=bytearray(child.stdout))
