"""What a figure is, apart from where it is shown."""

import json
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from inspect import signature
from typing import Any

from markupsafe import Markup, escape

from ..core.example import Example

State = dict[str, Any]  # each control's value, as JSON can hold it
Part = Callable[..., Markup]


@dataclass
class Control:
    """Numbers make a slider, and words a choice. Without `values`, only links set it."""

    name: str
    value: Any
    values: Sequence[Any] = ()
    coarse: Sequence[Any] = ()  # the values that an offline page keeps, where all are too many
    also: Callable[[Any], State] = field(default=lambda _: {})  # what else a move changes

    def __post_init__(self) -> None:
        self.value = self._stop_at(self.value)

    def _stop_at(self, value: Any) -> Any:
        if not self.values:
            return value
        if value in self.values:
            return self.values[self.values.index(value)]  # our own, for a NumPy number
        if self.is_choice:
            raise ValueError(f"{self.name} is one of {', '.join(self.values)}, not {value!r}.")
        first, last = self.values[0], self.values[-1]
        raise ValueError(
            f"{self.name} has stops from {first:g} to {last:g}, and none at {value!r}."
        )

    def move(self, value: Any) -> State:
        """All that changes when this control goes to `value`."""
        value = self._stop_at(value)
        return {self.name: value} | self.also(value)

    @property
    def is_choice(self) -> bool:
        return isinstance(self.values[0], str)


@dataclass
class Scene:
    """Each part is a function from the controls that it names to well-formed markup.

    A part may also name `offline`, which is True in a page without Python.
    """

    caption: str
    parts: Sequence[Part]
    controls: Sequence[Control] = ()
    _: KW_ONLY
    height: int = 0  # of the still picture, in pixels; without it the caption stands in
    reset: bool = False
    kind: str | None = None  # a class for the whole figure, where it has a layout of its own
    example: Callable[..., Example | None] | None = None  # the rows on show, by its controls

    @property
    def opening(self) -> State:
        return {control.name: control.value for control in self.controls}


def inputs(part: Callable[..., Any]) -> list[str]:
    """The controls that a part depends on."""
    return [name for name in signature(part).parameters if name != "offline"]


def call(part: Callable[..., Any], state: State, offline: bool = False) -> Any:
    values = state | {"offline": offline}
    return part(*(values[name] for name in signature(part).parameters))


def render(part: Part, state: State, offline: bool = False) -> Markup:
    return escape(call(part, state, offline))


def link(**changes: Any) -> str:
    """The `data_set` attribute of a button that sets controls."""
    return json.dumps(changes, separators=(",", ":"))
