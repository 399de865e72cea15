"""The browser's part of every figure."""

from base64 import b64encode
from functools import cache
from importlib.resources import files
from pathlib import Path


@cache
def static(name: str) -> str:
    return (files("xgbteach") / "static" / name).read_text(encoding="utf-8")


def data_address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


@cache
def styles() -> str:
    return _bundle("view.css")


def script() -> str:
    """One module. The later files add to the `behaviours` of the first."""
    return _bundle("view.js")


def _bundle(first: str) -> str:
    """That file of static/figure/, and then the others of its kind."""
    names = {file.name for file in (files("xgbteach") / "static" / "figure").iterdir()}
    others = sorted(name for name in names - {first} if Path(name).suffix == Path(first).suffix)
    return "\n".join(static(f"figure/{name}") for name in [first, *others])
