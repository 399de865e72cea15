"""An exercise as a scene. What is in `xt-secret` is left out of handouts without solutions."""

import json
import os
import re
from collections.abc import Callable
from dataclasses import asdict
from hashlib import sha256
from inspect import getmembers, getsource, isfunction
from typing import Any

import numpy as np
import pandas as pd
import xgboost as xgb
from markupsafe import Markup

from ..draw.markup import Content, classes, html, tag
from ..figures.scene import Scene
from . import on_gain, on_held_out, on_metrics, on_models, solutions
from .question import Question, marks
from .tasks import TASKS, Case
from .trial import try_function

# Each public function of these modules makes one of the lessons' questions.
QUESTIONS: dict[str, Callable[[], Question]] = {
    name: make
    for module in (on_metrics, on_gain, on_models, on_held_out)
    for name, make in getmembers(module, isfunction)
    if make.__module__ == module.__name__ and not name.startswith("_")
}
NO_SOLUTIONS = html(
    '<p class="xt-no-solutions xt-soft" hidden="">'
    "This copy has no solutions in it, so there is no Check button.</p>"
)
NO_VERDICT = html(
    '<p class="xt-no-solutions" hidden="">Run the notebook to have your function marked.</p>'
)
COLUMNS_SHOWN = ["round", "tree", "feature", "gain", "cover"]  # of a table of splits


def exercise(name: str | Question) -> Scene:
    """A question that gives a verdict at once, explains a typical slip, and keeps the answer.

    `name` is that of a lesson's exercise, or a `Question` of your own.
    """
    if isinstance(name, Question):
        question, key = name, name.text
        # Two questions may have the same words. A page, which must not hold this, counts them.
        key_in_file = f"{key} ({_fingerprint(name.right)})"
    elif isinstance(name, str) and name in QUESTIONS:
        question, key, key_in_file = QUESTIONS[name](), name, name
    elif isinstance(name, str) and name in TASKS:
        raise ValueError(f"{name} is answered with code: use xt.check({name!r}, {name}).")
    else:
        raise ValueError(
            f"There is no exercise {name!r}. Give an xt.Question, or one of {', '.join(QUESTIONS)}."
        )

    # Jupyter tells a kernel which notebook it runs. An export or a script has no notebook.
    if notebook := os.environ.get("JPY_SESSION_NAME"):
        file = notebook.removesuffix(".ipynb") + ".answers.json"
        form = _form(question, _fingerprint([file, key_in_file]), key_in_file)
    else:
        form = _form(question, _fingerprint(key))
    return Scene(f"Exercise: {question.text}", [lambda: form])


def _form(question: Question, key: str, key_in_file: str | None = None) -> Markup:
    """exercise.js marks it. kept.js keeps its answer, under `key` in the browser's storage."""
    marking = {
        "marks": [asdict(mark) for mark in marks(question)],
        "percent": 1 if _is_in_percent(question) else 0.01,
    }
    buttons = [
        tag("button", "Check", type="button", class_="xt-secret", data_marking=json.dumps(marking)),
        tag("button", "Clear", type="button", data_clear=True, hidden=True),
    ]
    return tag(
        "form",
        tag("p", question.text, class_="xt-asked"),
        question.picture,
        tag("div", _entry(question), buttons, class_="xt-entry"),
        tag("output"),
        tag("p", class_="xt-unsaved", role="status"),
        NO_SOLUTIONS,
        _folded(question.solution),
        class_="xt-ask",
        data_key=key,
        data_name=key_in_file,
    )


def _entry(question: Question) -> Markup:
    if not question.is_choice:
        box = tag("input", type="text", name="answer", autocomplete="off", maxlength=200)
        return tag("label", "Your answer ", box)
    choices = [
        tag("label", tag("input", type="radio", name="answer", value=choice), " ", choice)
        for choice in question.choices
    ]
    return tag("fieldset", choices, aria_label="Your answer")


def _is_in_percent(question: Question) -> bool:
    """Whether 58.6% means 58.6, and not 0.586."""
    if isinstance(question.right, str) or abs(question.right) <= 1:
        return False
    return re.search("%|per ?cent", question.text, re.IGNORECASE) is not None


def check(name: str, function: Callable[..., Any]) -> tuple[Scene, bool]:
    """The verdict as a scene, and whether the function passed."""
    if not isinstance(name, str) or name not in TASKS:
        raise ValueError(f"There is no exercise {name!r} in code. Choose from {', '.join(TASKS)}.")
    if not callable(function):
        raise TypeError(f"Give the function itself, with no brackets: xt.check({name!r}, {name}).")
    verdict = try_function(list(TASKS[name]()), function)
    if verdict.kind == "unanswered":
        said = [tag("p", verdict.says, role="status")]
    else:
        kind = classes(f"xt-{verdict.kind}", "xt-secret")
        said = [tag("p", verdict.says, class_=kind, role="status"), NO_VERDICT]
    if verdict.failed:
        said.append(_inputs(verdict.failed))
    solution = _folded(tag("pre", getsource(getattr(solutions, name))))
    view = tag("div", said, solution, class_="xt-ask")
    return Scene(f"Exercise: write {name}.", [lambda: view]), verdict.kind == "right"


def _inputs(case: Case) -> Markup:
    lines = [f"{name} = {_shown(value)}" for name, value in case.arguments.items()]
    return html('<div class="xt-secret"><p>It was given:</p><pre>{}</pre></div>', "\n".join(lines))


def _shown(value: Any) -> str:
    if isinstance(value, pd.DataFrame):
        return "(some of its columns)\n" + value[COLUMNS_SHOWN].round(4).to_string()
    if isinstance(value, xgb.Booster):
        return f"a model of {value.num_boosted_rounds()} trees on {value.num_features()} features"
    if isinstance(value, np.ndarray):
        return np.array2string(value, 100, precision=4, suppress_small=True, separator=", ")
    if isinstance(value, float):
        return f"{value:.6g}"
    return repr(value)


def _folded(solution: Content) -> Markup | None:
    if not solution:
        return None
    summary = tag("summary", "Worked solution")
    return tag("details", summary, tag("div", solution), class_="xt-secret")


def _fingerprint(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()[:12]
