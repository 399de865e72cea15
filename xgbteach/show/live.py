"""A scene in Jupyter: ipywidgets controls around one view."""

import os
from base64 import b64encode
from html import escape
from typing import Any

import anywidget
import ipywidgets
import traitlets
from IPython.display import display

from ..scenes.scene import Control, Scene, frames, inputs, render, script, styles

STILL_WIDTH = 820


class View(anywidget.AnyWidget):
    """The HTML of each part, in the traits `part0`, `part1`…, so that only what changed is sent."""

    _esm = script()
    _css = styles()

    def __init__(self, parts: list[str]) -> None:
        super().__init__()
        traits = {f"part{i}": traitlets.Unicode(html) for i, html in enumerate(parts)}
        self.add_traits(**{name: trait.tag(sync=True) for name, trait in traits.items()})


class Figure(ipywidgets.VBox):
    """A live figure. `controls` holds its widgets by name; set their `value` to move it."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.state = scene, scene.opening
        self.view = View([render(part, self.state) for part in scene.parts])
        self.view.on_msg(lambda _, changes, __: self.set(**changes))
        self.controls = {c.name: self._widget(c) for c in scene.controls if c.values}
        row = list(self.controls.values())
        if scene.reset:
            row.append(ipywidgets.Button(description="Reset", layout={"width": "64px"}))
            row[-1].on_click(lambda _: self.set(**scene.opening))
        bar = [ipywidgets.HBox(row).add_class("xt-bar")] if row else []
        super().__init__([*bar, self.view])
        self.add_class("xt-live")

    @property
    def html(self) -> str:
        """What the view shows now."""
        return "".join(getattr(self.view, f"part{i}") for i in range(len(self.scene.parts)))

    def set(self, **changes: Any) -> None:
        """Move several controls at once, and draw the parts that depend on them."""
        for control in self.scene.controls:
            if (value := changes.get(control.name)) not in (None, self.state[control.name]):
                changes = control.move(value) | changes
        moved = {name for name, value in changes.items() if self.state[name] != value}
        self.state = self.state | changes
        for name in moved & self.controls.keys():
            self.controls[name].value = changes[name]
        for i, part in enumerate(self.scene.parts):
            if moved.intersection(inputs(part)):
                for html in frames(part, self.state):
                    setattr(self.view, f"part{i}", html)

    def _widget(self, control: Control) -> Any:
        values = control.values
        common = {"description": control.name, "value": control.value}
        if control.is_choice:
            kind = ipywidgets.ToggleButtons if len(values) <= 2 else ipywidgets.Dropdown
            widget = kind(options=values, **common)
        elif isinstance(values, range):
            widget = ipywidgets.IntSlider(min=values[0], max=values[-1], step=values.step, **common)
        else:
            widget = ipywidgets.SelectionSlider(options=[(f"{v:g}", v) for v in values], **common)
        widget.observe(lambda change: self.set(**{control.name: change["new"]}), "value")
        return widget

    def _ipython_display_(self) -> None:
        widget = self._repr_mimebundle_() | {"text/plain": self.scene.caption}
        still = {"text/html": f'<div class="xt-still">{self._still()}</div>'}
        # JupyterLab reopens a saved widget as an error, never as its fallback. So there the still
        # is an output of its own, which view.css hides while the widget works.
        for bundle in [widget, still] if "JPY_SESSION_NAME" in os.environ else [widget | still]:
            display(bundle, raw=True)

    def _still(self) -> str:
        """For where widgets cannot run. An image is all that an untrusted notebook keeps whole."""
        if not self.scene.height:
            return f"<p><em>{escape(self.scene.caption)} Run the cell to answer it.</em></p>"
        svg = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{STILL_WIDTH}" '
            f'height="{self.scene.height}" style="background:white">'
            f"<style><![CDATA[{styles()}]]></style>"
            '<foreignObject width="100%" height="100%">'
            f'<div xmlns="http://www.w3.org/1999/xhtml" class="xt">{self.html}</div>'
            "</foreignObject></svg>"
        )
        caption, image = escape(self.scene.caption), b64encode(svg.encode()).decode()
        return (
            f'<img alt="{caption}" src="data:image/svg+xml;base64,{image}">'
            f"<p><em>{caption} This is a still picture: run the cell to work it.</em></p>"
        )
