"""The controls around a scene's parts, and the plan by which the browser works them."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from ..draw.markup import Content, classes, html, tag
from ..draw.text import plain
from ..figures.scene import Control, Scene, State, inputs

MANY_STOPS = 25  # a mouse cannot be sure to reach each of more, so they get − and + buttons
TOOLS = html(
    '<div class="xt-tools"><details class="xt-save"><summary>Save</summary><div></div></details>'
    '<button data-expand="">Expand</button></div>'
)


def plan(scene: Scene, controls: Sequence[Control]) -> dict[str, Any]:
    return {
        "opening": scene.opening,
        "moves": {c.name: [c.move(value) for value in c.values] for c in controls if c.values},
        "inputs": [inputs(part) for part in scene.parts],
    }


def frame(
    scene: Scene, controls: Sequence[Control], state: State, parts: Sequence[Content]
) -> Markup:
    """The bar is disabled until a script takes charge of it. The tools need no kernel."""
    fields = [_field(c, state[c.name]) for c in controls if len(c.values) > 1]
    if scene.reset:
        undo = tag("button", "Undo", data_undo=True) if "edits" in state else None
        reset = tag("button", "Reset", data_reset=True)
        fields.append(tag("div", undo, reset, class_="xt-actions"))
    bar = tag("fieldset", fields, class_="xt-bar", aria_label="Controls", disabled=True)
    top = [bar if fields else None, TOOLS if scene.height else None]
    return tag(
        "div",
        tag("div", top, class_="xt-top") if any(top) else None,
        tag("p", class_="xt-status", role="status"),
        tag("div", (tag("div", part) for part in parts), class_="xt-parts"),
        class_=classes("xt", scene.kind),
    )


def _field(control: Control, value: Any) -> Markup:
    name, stop = control.name, control.values.index(value)
    if not control.is_choice:
        kind, content = "xt-slider", _slider(control, stop)
    elif len(control.values) <= 3 and sum(map(len, control.values)) <= 36:
        kind, content = "xt-toggle", _buttons(control, stop)
    else:
        options = (tag("option", v, selected=i == stop) for i, v in enumerate(control.values))
        kind, content = "", [tag("select", options, aria_label=name)]
    label = tag("span", name)
    return tag("div", label, content, class_=classes("xt-field", kind), data_control=name)


def _slider(control: Control, stop: int) -> list[Markup]:
    name, last = control.name, len(control.values) - 1
    slider = [tag("input", type="range", min=0, max=last, value=stop, aria_label=name)]
    if last >= MANY_STOPS:
        slider.insert(0, tag("button", "−", data_step=-1, aria_label=f"Lower {name}"))
        slider.append(tag("button", "+", data_step=1, aria_label=f"Raise {name}"))
    room = max(len(plain(value)) for value in control.values)
    return [*slider, html('<b style="min-width:{}ch">{}</b>', room, plain(control.values[stop]))]


def _buttons(control: Control, stop: int) -> list[Markup]:
    return [
        tag("button", value, data_stop=i, aria_pressed="true" if i == stop else "false")
        for i, value in enumerate(control.values)
    ]
