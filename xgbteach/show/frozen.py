"""A scene with its states computed ahead, so that it works in a page without Python."""

import json
import re
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from html import unescape
from typing import Any

from markupsafe import Markup

from ..draw.markup import tag
from ..figures.scene import Control, Scene, State, inputs, render
from .frame import frame, plan
from .packing import pack

LINK = re.compile(r' data-set="([^"]*)"')


def freeze(scene: Scene, state: State | None = None) -> Markup:
    """The figure, opening at `state`, with every state that its controls and links lead to."""
    state = state or scene.opening
    controls = [_coarse(control, state[control.name]) for control in scene.controls]
    found = _reachable(scene, controls, state)
    view = frame(scene, controls, state, [next(iter(own.values())) for own in found])
    if not scene.controls:
        return tag("div", view, class_="xt-frozen")

    packed = pack(plan(scene, controls) | {"state": state}, found)
    fewer = [
        f"{len(kept.values)} of the {len(full.values):,} values of {full.name}"
        for kept, full in zip(controls, scene.controls)
        if len(kept.values) < len(full.values)
    ]
    note = f" This page holds {', '.join(fewer)}." if fewer else ""
    return tag(
        "figure",
        view,
        tag("figcaption", scene.caption, tag("span", note)),
        tag("script", packed, type="application/gzip"),
        class_="xt-frozen",
    )


def _coarse(control: Control, shown: Any) -> Control:
    if not control.coarse:
        return control
    kept = {control.value, shown, *control.coarse}
    return replace(control, values=[value for value in control.values if value in kept])


def _reachable(scene: Scene, controls: Sequence[Control], start: State) -> list[dict[str, Markup]]:
    """Each part's markup, by the JSON of its inputs."""
    names = [inputs(part) for part in scene.parts]
    moves = [control.move(value) for control in controls for value in control.values]
    found: list[dict[str, Markup]] = [{} for _ in scene.parts]
    queue = deque([start, scene.opening])
    while queue:
        state = queue.popleft()
        for part, own, states in zip(scene.parts, names, found):
            key = json.dumps([state[name] for name in own])
            if key not in states:
                states[key] = render(part, state, offline=True)
                links = [json.loads(unescape(link)) for link in LINK.findall(states[key])]
                queue += [state | changes for changes in moves + links]
    return found
