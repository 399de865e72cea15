"""A model file, which may be anything, read without harm to this process."""

import re
import subprocess
import sys
from pathlib import Path

import xgboost as xgb

MAX_MODEL_MB = 1000
PICKLE_SUFFIXES = (".pkl", ".pickle", ".joblib")
RESAVE = "save the model with save_model('model.json')"

# How the text, JSON and DOT forms of `dump_model` and `get_dump` begin.
DUMP = re.compile(
    rb"""[\s\["']* (
        booster\[\d+\]: | 0:\[ | 0:leaf=
        | \{ (\\n|\s)* \\?"nodeid
        | digraph \s \{ \s+ graph \s \[ \s rankdir
    )""",
    re.VERBOSE,
)

# A damaged file can crash, stall or exhaust XGBoost's reader, so a child process reads it first
# and hands back XGBoost's own copy. Hiding the optional imports starts it sooner.
READER = """
import sys
sys.modules.update(sklearn=None, pandas=None)
import xgboost
data = bytearray(sys.stdin.buffer.read())
xgboost.set_config(nthread=1, verbosity=0)
if sys.platform == "linux":
    import resource  # Windows has none
    limit, allowed = 2**31 + 50 * len(data), resource.getrlimit(resource.RLIMIT_DATA)[0]
    if allowed != resource.RLIM_INFINITY:
        limit = min(limit, allowed)
    resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
booster = xgboost.Booster(model_file=data)
if b"gblinear" not in data and booster.num_boosted_rounds():
    booster[0:]  # slicing trusts the stored round boundaries, so it is tried here first
sys.stdout.buffer.write(booster.save_raw("ubj"))
"""


def read_model_file(path: Path) -> xgb.Booster:
    if not path.is_file():
        raise FileNotFoundError(f"There is no model file at {path}.")
    if path.stat().st_size > MAX_MODEL_MB * 1e6:
        raise ValueError(f"{path.name} is over the limit of {MAX_MODEL_MB} MB for a model file.")
    refuse_dump(path)
    data = path.read_bytes()
    _refuse_other_formats(path, data)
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


def refuse_dump(path: Path) -> None:
    """Raise if `path` is a printout of trees. Any other path, even a missing one, passes."""
    if not path.is_file():
        return
    with path.open("rb") as file:
        if DUMP.match(file.read(200)):
            raise ValueError(f"{path.name} is a dump, which XGBoost cannot load: {RESAVE}.")


def _refuse_other_formats(path: Path, data: bytes) -> None:
    if not data:
        raise ValueError(f"{path.name} is empty.")
    if data.startswith(b"\x80") or path.suffix.lower() in PICKLE_SUFFIXES:
        raise ValueError(
            f"{path.name} looks like a pickle, which can run code and is never opened: {RESAVE}."
        )
    if not data.lstrip().startswith(b"{"):
        raise ValueError(
            f"{path.name} is not a JSON or UBJSON model: if it is in the old binary format, "
            f"load it in XGBoost 3.0 or earlier and {RESAVE}."
        )
