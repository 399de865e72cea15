"""A learner's function, tried on a task's cases."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ..draw.text import minus
from .question import CLOSE
from .tasks import Case

THREE_DECIMALS, TWO_DECIMALS = 0.00051, 0.0051
MOST_SHOWN = 6


@dataclass(frozen=True)
class Verdict:
    kind: Literal["unanswered", "right", "wrong"]
    says: str
    failed: Case | None = None


def try_function(cases: list[Case], function: Callable[..., Any]) -> Verdict:
    for case in cases:
        try:
            result = function(*deepcopy(list(case.arguments.values())))
        except Exception as error:  # a learner's mistake must not stop Run All
            return Verdict("wrong", f"✗ Your function gave {type(error).__name__}: {error}", case)
        if case is cases[0] and (result is None or result is ...):
            says = "Not answered yet. In the notebook, make the function return its result."
            return Verdict("unanswered", says)
        if fault := _fault(result, case):
            return Verdict("wrong", fault, case)
    return Verdict("right", f"✓ Right: it agrees with XGBoost on all {len(cases)} models tried.")


def _fault(result: Any, case: Case) -> str | None:
    """What is wrong with `result`, if anything is."""
    given, right = _as_numbers(result), _listed(case.right)
    if given is None:
        what = "nothing" if result is None else f"a {type(result).__name__}"
        return f"✗ Your function returned {what}, and XGBoost gives {right}."
    if _agrees(given, case.right):
        return None
    both = f"You got {_listed(given)}, and XGBoost {right}."
    for why, slip in case.slips.items():
        if _agrees(given, slip):
            return f"✗ {both} {why}"
    if given.size != np.size(case.right):
        return f"✗ {both} Your result has size {given.size}, and not {np.size(case.right)}."
    if _agrees(given, case.right, TWO_DECIMALS):
        return f"{CLOSE} {both}"
    return f"✗ {both}"


def _as_numbers(result: Any) -> np.ndarray | None:
    if result is None:
        return None
    try:
        return np.asarray(result, float)
    except (TypeError, ValueError):
        return None


def _agrees(given: np.ndarray, wanted: Any, within: float = THREE_DECIMALS) -> bool:
    """One number in a list or a Series counts as that number."""
    given, wanted = np.squeeze(given), np.squeeze(np.asarray(wanted, float))
    return given.shape == wanted.shape and np.allclose(given, wanted, rtol=1e-5, atol=within)


def _listed(values: Any) -> str:
    """With enough digits that two results which do not agree never look the same."""
    shown = [minus(f"{round(value, 4):.10g}") for value in np.ravel(values)[:MOST_SHOWN].tolist()]
    if np.size(values) > MOST_SHOWN:
        shown.append("…")
    if len(shown) == 1:
        return shown[0]
    return f"[{', '.join(shown)}]"
