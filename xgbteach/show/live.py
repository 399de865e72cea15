"""A scene in Jupyter."""

import json
import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from time import perf_counter
from typing import Any

import anywidget
import ipywidgets
import traitlets
from IPython.display import display
from markupsafe import Markup

from ..core.example import Example
from ..draw.markup import together
from ..figures.scene import Control, Scene, State, call, inputs, render
from .assets import script, styles
from .frame import frame, plan
from .frozen import freeze
from .still import still

OPEN: dict[str, "Figure"] = {}  # by widget id, for an export to find
SPARE = 0.04  # seconds spent on states ahead at a time, so that a real move never waits long
KEPT = 32  # drawings, so that a state that was drawn ahead is not drawn again


class FigureWidget(anywidget.AnyWidget):
    """The traits `part0`, `part1`… hold each part's inputs and markup. live.js is the other end."""

    _esm = script()
    _css = styles()
    frame = traitlets.Unicode().tag(sync=True)
    plan: Any = traitlets.Dict().tag(sync=True)
    state: Any = traitlets.Dict().tag(sync=True)
    answers = traitlets.Int(0).tag(sync=True)  # counts the requests for a state


class Figure(ipywidgets.VBox):
    """A live figure. Move it with `set`, or through the widgets in `controls`."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.state = scene.opening
        self._controls: dict[str, ipywidgets.ValueWidget] = {}  # made only when asked for
        self._inputs = [inputs(part) for part in scene.parts]
        self._drawn = lru_cache(KEPT)(self._draw)
        parts = {
            f"part{i}": traitlets.List([self._values(i, self.state), render(part, self.state)])
            for i, part in enumerate(scene.parts)
        }
        empty = frame(scene, scene.controls, self.state, [None] * len(parts))
        self.view = FigureWidget(frame=empty, plan=plan(scene, scene.controls), state=self.state)
        self.view.add_traits(**{name: trait.tag(sync=True) for name, trait in parts.items()})
        self.view.on_msg(self._answer)
        super().__init__([self.view])
        self.add_class("xt-live")
        OPEN[self.model_id] = self

    @property
    def html(self) -> Markup:
        """What the parts show now."""
        return together(getattr(self.view, f"part{i}")[1] for i in range(len(self.scene.parts)))

    @property
    def example(self) -> Example | None:
        """The rows on show, with the learner's edits. None, if the figure is not of an Example."""
        return call(self.scene.example, self.state) if self.scene.example else None

    @property
    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        """A widget for each control, by name. Its `value` follows the figure, and moves it."""
        if not self._controls:
            self._controls = {c.name: self._widget(c) for c in self.scene.controls if c.values}
        return self._controls

    def set(self, **changes: Any) -> None:
        """Move one or several controls, and draw the parts that depend on them."""
        controls = {control.name: control for control in self.scene.controls}
        following: State = {}  # what the moves bring with them, unless it is given too
        given: State = {}
        for name, value in changes.items():
            if name not in controls:
                raise ValueError(f"This figure has no {name!r}. It has {', '.join(controls)}.")
            move = controls[name].move(value)
            given[name] = move[name]
            if move[name] != self.state[name]:
                following |= move
        self._show(self.state | following | given)

    def close(self) -> None:
        """Free the figure and every widget that it made."""
        if self.comm is None:
            return
        del OPEN[self.model_id]
        for widget in [self.view, *self._controls.values()]:
            for owned in (getattr(widget, "style", None), widget.layout, widget):
                if owned is not None:
                    owned.close()
        self._controls = {}
        self.layout.close()
        super().close()

    def _values(self, part: int, state: State) -> list[Any]:
        return [state[name] for name in self._inputs[part]]

    def _show(self, state: State, **more: Any) -> None:
        """Draw first, so that a state which cannot be drawn leaves the figure as it was."""
        traits = {"state": state} | more
        traits |= {f"part{i}": drawn for i, *drawn in self._parts_changed_by(state)}
        self.state = state
        with self.view.hold_sync():  # in one message
            for name, value in traits.items():
                setattr(self.view, name, value)
        for name, widget in self._controls.items():
            widget.value = state[name]

    def _answer(self, _: FigureWidget, request: dict[str, Any], __: Any) -> None:
        """The browser asks for a state, or for some states ahead. Every request gets an answer."""
        if "ahead" in request:
            self._answer_ahead(request["ahead"])
            return
        answers = self.view.answers + 1
        try:
            self._show(self.state | request["state"], answers=answers)
        except (Exception, KeyboardInterrupt) as error:  # such as a label that XGBoost cannot take
            self.view.answers = answers
            self.view.send({"error": str(error)})

    def _answer_ahead(self, states: list[State]) -> None:
        """As many of `states` as there is spare time for."""
        started = perf_counter()
        drawn: list[list[Any]] = []
        for state in states:
            if perf_counter() - started > SPARE:
                break
            with suppress(Exception):  # the fault is told if the learner does go there
                drawn += self._parts_changed_by(state)
        self.view.send({"ahead": drawn})

    def _parts_changed_by(self, state: State) -> Iterator[list[Any]]:
        """The number, inputs and markup of each."""
        for i in range(len(self.scene.parts)):
            values = self._values(i, state)
            if values != self._values(i, self.state):
                yield [i, values, self._drawn(i, json.dumps(values))]

    def _draw(self, i: int, values: str) -> Markup:
        return render(self.scene.parts[i], dict(zip(self._inputs[i], json.loads(values))))

    def _widget(self, control: Control) -> ipywidgets.ValueWidget:
        values = control.values
        common = {"description": control.name, "value": self.state[control.name]}
        if control.is_choice:
            widget = ipywidgets.Dropdown(options=values, **common)
        elif isinstance(values, range):
            widget = ipywidgets.IntSlider(min=values[0], max=values[-1], step=values.step, **common)
        else:
            widget = ipywidgets.SelectionSlider(options=values, **common)
        widget.observe(lambda change: self.set(**{control.name: change["new"]}), "value")
        return widget

    def _ipython_display_(self) -> None:
        widget = self._repr_mimebundle_() | {"text/plain": self.scene.caption}
        picture = {"text/html": still(self.scene, self.html)}
        # JupyterLab reopens a widget whose state was not saved as an error, never as its fallback.
        # So there the still is an output of its own, which view.css hides while the widget shows.
        if "JPY_SESSION_NAME" in os.environ:
            display(widget, picture, raw=True)
        else:
            display(widget | picture, raw=True)


def freeze_open(ids: Collection[str]) -> dict[str, Markup]:
    """The open figures among the widgets `ids`, as they stand now."""
    return {key: freeze(OPEN[key].scene, OPEN[key].state) for key in OPEN if key in ids}
