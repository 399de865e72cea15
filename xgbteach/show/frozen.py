"""A scene with its states computed ahead, so that it works in a page without Python."""

import gzip
import json
import re
from base64 import b64decode, b64encode
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from html import unescape
from typing import Any

from markupsafe import Markup

from ..draw.markup import tag
from ..figures.scene import Control, Scene, State, inputs, render
from .frame import frame, plan

LINK = re.compile(r' data-set="([^"]*)"')
States = Mapping[str, str]  # one part's markup, by the JSON of its inputs
PIECE = re.compile(r"(?=<(?:div|g|p|svg|tr|path|polyline)[ >])")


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


def pack(plan: dict[str, Any], parts: Sequence[States]) -> str:
    """States share most of their rows and nodes, so each distinct piece is stored once."""
    pieces: dict[str, int] = {}

    def numbered(markup: str) -> list[int]:
        return [pieces.setdefault(piece, len(pieces)) for piece in PIECE.split(str(markup))]

    stored = [[(json.loads(key), numbered(part[key])) for key in part] for part in parts]
    text = json.dumps(plan | {"parts": stored, "pieces": list(pieces)}, ensure_ascii=False)
    return b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def unpack(packed: str) -> tuple[dict[str, Any], list[States]]:
    plan = json.loads(gzip.decompress(b64decode(packed)))
    stored, pieces = plan.pop("parts"), plan.pop("pieces")

    def joined(numbers: list[int]) -> str:
        return "".join(pieces[number] for number in numbers)

    return plan, [{json.dumps(key): joined(numbers) for key, numbers in part} for part in stored]
