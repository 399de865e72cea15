"""What a kernel's widgets held after the last cell, by the id of each widget's model."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

VIEW = "application/vnd.jupyter.widget-view+json"  # the output that shows a widget


@dataclass
class Widgets:
    states: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    buffers: Mapping[str, Mapping[Any, Mapping[str, str]]] = field(default_factory=dict)
    figures: dict[str, str] = field(default_factory=dict)  # ours, as frozen HTML

    def children(self, model: str) -> list[str]:
        children = self.states.get(model, {}).get("children") or []
        return [str(child).removeprefix("IPY_MODEL_") for child in children]

    def shown_in(self, holders: Iterable[Mapping[str, Any]]) -> list[str]:
        """The widgets in the outputs of these cells or Output widgets, and all inside them."""
        outputs = [output for holder in holders for output in holder.get("outputs", [])]
        models = [model for output in outputs if (model := model_of(output))]
        return [inner for model in models for inner in self._within(model)]

    def _within(self, model: str) -> Iterator[str]:
        yield model
        for child in self.children(model):
            yield from self._within(child)
        yield from self.shown_in([self.states.get(model, {})])


def model_of(output: Mapping[str, Any]) -> str | None:
    return output.get("data", {}).get(VIEW, {}).get("model_id")
