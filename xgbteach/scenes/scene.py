"""What a figure is, apart from where it is shown."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from inspect import signature
from typing import Any

State = dict[str, Any]
Part = Callable[..., str | Iterator[str]]


@dataclass
class Control:
    """Numbers make a slider, and words a choice. Without `values`, only links set it."""

    name: str
    value: Any
    values: Sequence[Any] = ()
    coarse: Sequence[Any] = ()  # the values that an offline page keeps, where all are too many
    also: Callable[[Any], State] = lambda _: {}  # how other controls follow a move to a value

    def __post_init__(self) -> None:
        self._require(self.value)

    def _require(self, value: Any) -> None:
        if self.values and value not in self.values:
            first, last = self.values[0], self.values[-1]
            raise ValueError(
                f"{self.name} has stops from {first} to {last}, and none at {value!r}."
            )

    def move(self, value: Any) -> State:
        """All that changes when this control goes to `value`."""
        self._require(value)
        return {self.name: value} | self.also(value)

    @property
    def is_choice(self) -> bool:
        return isinstance(self.value, str)


@dataclass
class Scene:
    """Each part is a function from the controls that it names to well-formed HTML.

    A slow part is a generator: it yields its progress, and last its result.
    """

    caption: str
    parts: Sequence[Part]
    controls: Sequence[Control] = ()
    height: int = 0  # of the still picture, in pixels; without it the caption stands in
    reset: bool = False

    @property
    def opening(self) -> State:
        return {control.name: control.value for control in self.controls}


def inputs(part: Part) -> list[str]:
    return list(signature(part).parameters)


def frames(part: Part, state: State) -> Iterator[str]:
    result = part(*(state[name] for name in inputs(part)))
    return iter([result]) if isinstance(result, str) else result


def render(part: Part, state: State) -> str:
    *_, last = frames(part, state)
    return last


def link(**changes: Any) -> str:
    """The attribute that makes an element set controls."""
    return f'data-set="{escape(json.dumps(changes))}"'


def static(name: str) -> str:
    return (files("xgbteach") / "static" / name).read_text(encoding="utf-8")


def styles() -> str:
    """The style of every figure."""
    return "".join(map(static, ["view.css", "explore.css", "exercise.css", "deck.css"]))


def script() -> str:
    """The browser's part of every figure, as one module."""
    return static("view.js")
