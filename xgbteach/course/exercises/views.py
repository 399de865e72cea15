"""An exercise as a scene. What is in `xt-secret` is left out of handouts without solutions."""

import json
import re
from collections.abc import Callable, Collection
from html import escape, unescape
from typing import Any

import numpy as np

from ...draw.text import num
from ...scenes.scene import Scene
from .questions import QUESTIONS
from .tasks import TASKS, cases


def exercise(name: str) -> Scene:
    """A question that gives a verdict at once, and explains a typical slip."""
    _require(name, QUESTIONS)
    question = QUESTIONS[name]()
    says = {v: f"✗ {why}" for v, why in question.slips.items()} | {question.right: "✓ Right."}
    if isinstance(question.right, str):
        says = dict(sorted(says.items()))  # so that the place of the right one tells nothing
        marks = [(float(place), 0.0) for place in range(len(says))]
        choices = "".join(
            f'<label><input type="radio" name="answer" value="{place}"/> {choice}</label>'
            for place, choice in enumerate(says)
        )
        entry = f'<fieldset aria-label="Your answer">{choices}</fieldset>'
    else:
        marks = [(float(value), _rounding(float(value))) for value in says]
        entry = '<label>Your answer <input type="text" name="answer" autocomplete="off"/></label> '
    answers = [
        {"value": value, "within": within, "says": text, "right": bool(given == question.right)}
        for (value, within), (given, text) in zip(marks, says.items())
    ]
    html = (
        f'<form class="xt-ask"><p>{question.text}</p>{question.picture}<div>{entry}'
        f'<button class="xt-secret" data-answers="{escape(json.dumps(answers))}">Check</button>'
        f"<output></output>{_folded(question.solution)}</div></form>"
    )
    return Scene(f"Exercise: {unescape(re.sub('<.*?>', '', question.text))}", [lambda: html])


def check(name: str, function: Callable[..., Any]) -> Scene:
    """Try a learner's function against XGBoost. One that returns nothing is not answered yet."""
    _require(name, TASKS)
    kind, verdict = _try(name, function)
    solution = _folded(f"<pre>{escape(TASKS[name][1])}</pre>")
    html = f'<div class="xt-ask"><p class="{kind}" role="status">{verdict}</p>{solution}</div>'
    return Scene(f"Exercise: write {name}.", [lambda: html])


def _try(name: str, function: Callable[..., Any]) -> tuple[str, str]:
    for arguments, right, slips in cases(name):
        try:
            result = function(*arguments)
            if result is None or result is ...:
                return (
                    "",
                    "Not answered yet. In the notebook, make the function return its result.",
                )
            given = np.asarray(result, float)
        except Exception as error:  # a learner's mistake must not stop Run All
            return "xt-wrong", f"✗ Your function gave {escape(f'{type(error).__name__}: {error}')}"
        if not _same(given, right):
            why = next((why for value, why in slips if _same(given, value)), "")
            return "xt-wrong", f"✗ You got {_listed(given)}, and XGBoost {_listed(right)}. {why}"
    return "xt-right", "✓ Right: it agrees with XGBoost on every model we tried."


def _same(given: np.ndarray, value: Any) -> bool:
    return given.shape == np.shape(value) and np.allclose(given, value, rtol=1e-4, atol=1e-7)


def _listed(values: Any) -> str:
    return ", ".join(map(num, np.ravel(values)[:6].tolist())) + ", …" * (np.size(values) > 6)


def _rounding(value: float) -> float:
    """How far off a typed answer may be: nothing for a whole number, else its second decimal."""
    return 1e-6 if abs(value - round(value)) < 1e-5 else min(0.0051, 0.03 * abs(value))


def _folded(solution: str) -> str:
    return f'<details class="xt-secret"><summary>Worked solution</summary>{solution}</details>'


def _require(name: str, known: Collection[str]) -> None:
    if name not in known:
        raise ValueError(f"There is no exercise {name!r}. Choose from {', '.join(known)}.")
