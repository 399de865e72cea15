"""A scene with its states computed ahead, so that it works in a page without Python."""

import gzip
import json
import re
from base64 import b64encode
from collections import deque
from html import escape, unescape
from itertools import product
from typing import Any

from ..scenes.scene import Control, Scene, inputs, render

EXPORTING = "XGBTEACH_HANDOUT"  # set in the kernel that runs a notebook for export
MIMETYPE = "application/vnd.xgbteach.figure+html"
LINKED = 1_500_000  # characters of HTML, a part, spent on states that only links lead to


class Frozen:
    """What a figure's call returns in a notebook that is being exported."""

    def __init__(self, scene: Scene) -> None:
        self.bundle = {MIMETYPE: freeze(scene), "text/plain": scene.caption}

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return self.bundle


def freeze(scene: Scene) -> str:
    controls = [control for control in scene.controls if control.values]
    grid = {control.name: _kept(control) for control in controls}
    parts, complete = _states(scene, grid)
    view = "".join(f"<div>{part['html'][0]}</div>" for part in parts)
    view = f'<div class="xt">{view}</div>'
    if not scene.controls:
        return f'<div class="xt-frozen">{view}</div>'

    packed = {
        "opening": scene.opening,
        "controls": {c.name: [c.move(value) for value in grid[c.name]] for c in controls},
        "parts": parts,
    }
    data = gzip.compress(json.dumps(packed, ensure_ascii=False).encode(), 6, mtime=0)
    bar = "".join(_input(control, grid[control.name]) for control in controls)
    bar += "<button>Reset</button>" * scene.reset
    fewer = [
        f"{len(grid[c.name])} of the {len(c.values):,} values of {c.name}"
        for c in controls
        if len(grid[c.name]) < len(c.values)
    ]
    note = f" This page has a coarser grid than the live figure: {', '.join(fewer)}." * bool(fewer)
    note += " Some links work only in Jupyter." * (not complete)
    return (
        '<figure class="xt-frozen">'
        + f'<fieldset class="xt-bar" aria-label="Controls" disabled>{bar}</fieldset>' * bool(bar)
        + f"{view}<figcaption>{escape(scene.caption)}<span>{note}</span></figcaption>"
        f'<script type="application/gzip">{b64encode(data).decode()}</script></figure>'
    )


def _kept(control: Control) -> list[Any]:
    return sorted({control.value, *(control.coarse or control.values)}, key=control.values.index)


def _states(scene: Scene, grid: dict[str, list[Any]]) -> tuple[list[dict[str, Any]], bool]:
    """Render each part over its grid, then follow links, nearest first, while there is room."""
    names = [inputs(part) for part in scene.parts]
    queue = deque([(scene.opening, False)])
    for own in names:
        axes = [[(name, value) for value in grid[name]] for name in own if name in grid]
        queue += [(scene.opening | dict(values), False) for values in product(*axes)]
    moves = (c.move(value) for c in scene.controls for value in grid.get(c.name, []))
    queue += [(scene.opening | move, False) for move in moves]
    found: list[dict[tuple[Any, ...], str]] = [{} for _ in names]
    room, complete = [LINKED] * len(names), True
    while queue:
        state, linked = queue.popleft()
        for i, part in enumerate(scene.parts):
            key = tuple(state[name] for name in names[i])
            if key in found[i]:
                continue
            if linked and (room[i] < 0 or any(state[n] not in grid[n] for n in grid)):
                complete = False
                continue
            html = found[i][key] = render(part, state)
            room[i] -= len(html) * linked
            links = re.findall(r'data-set="([^"]*)"', html)
            queue += [(state | json.loads(unescape(link)), True) for link in links]
    parts = []
    for own, states in zip(names, found):
        unique = {html: n for n, html in enumerate(dict.fromkeys(states.values()))}
        index = [(key, unique[html]) for key, html in states.items()]
        parts.append({"inputs": own, "states": index, "html": list(unique)})
    return parts, complete


def _input(control: Control, values: list[Any]) -> str:
    name = control.name
    if control.is_choice:
        options = "".join(
            f'<option value="{escape(v)}"{" selected" * (v == control.value)}>{escape(v)}</option>'
            for v in values
        )
        return f'<label>{name} <select name="{name}" aria-label="{name}">{options}</select></label>'
    # A run of whole numbers is its own scale. Any other scale counts its stops from 0.
    low = values[0] if values == list(range(int(values[0]), int(values[-1]) + 1)) else 0
    return (
        f'<label>{name} <input type="range" name="{name}" aria-label="{name}" min="{low}" '
        f'max="{low + len(values) - 1}" value="{low + values.index(control.value)}">'
        f"<span>{control.value:g}</span></label>"
    )
