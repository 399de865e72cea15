"""The browser's part of every figure."""

from base64 import b64encode
from functools import cache
from importlib.resources import files


@cache
def static(name: str) -> str:
    return (files("xgbteach") / "static" / name).read_text(encoding="utf-8")


def data_address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def styles() -> str:
    return "\n".join(map(static, ["view.css", "explore.css", "exercise.css", "deck.css"]))


def script() -> str:
    """One module. The later files add to the `behaviours` of the first."""
    general = ["view.js", "patch.js", "figure.js", "live.js"]
    particular = ["edit.js", "explore.js", "calculate.js", "exercise.js", "deck.js"]
    return "\n".join(map(static, general + particular))
