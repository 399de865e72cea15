"""The lessons' questions by name: each public function of these modules makes one."""

from collections.abc import Callable
from inspect import getmembers, isfunction

from . import on_gain, on_held_out, on_metrics, on_models
from .question import Question

QUESTIONS: dict[str, Callable[[], Question]] = {
    name: make
    for module in (on_metrics, on_gain, on_models, on_held_out)
    for name, make in getmembers(module, isfunction)
    if make.__module__ == module.__name__ and not name.startswith("_")
}
