"""A table's verdict in words, with an account of how it was reached."""

from typing import Any

import numpy as np

from ..fitting.evidence import is_sorted
from ..fitting.fit import Fitted
from ..fitting.validation import CrossValidation
from ..tables.columns import listing
from ..tables.reading import option


def verdict(fitted: Fitted) -> str:
    if not fitted.evidence.helps:
        return "No column clearly helps on new rows"
    return f"Helps on new rows: {_names(fitted, fitted.evidence.helps)}"


def facts(fitted: Fitted, target: str, classes: list[Any], rows: int) -> dict[str, str]:
    """`classes` are the target's, as they may be shown. The file had `rows` rows."""
    features, shuffled = fitted.features, fitted.evidence.shuffled
    aside = [f"{column} ({reason})" for column, reason in fitted.aside.items()]
    if unknown := rows - len(features.X):
        aside.append(f"the rows with no target ({unknown:,})")
    task = f"classification into {listing(classes)}" if classes else "regression"
    found = {
        "In doubt": _doubt(fitted),
        "New rows": _new_rows(fitted),
        "Quality": f"predicting {target}, {_quality(fitted)}",
        "Probability": f"that {target} is {classes[1]!r}" if len(classes) == 2 else "",
        "Set aside": "; ".join(aside),
        "Target": f"{target} ({option('target', 'COLUMN')} picks another)",
        "Task": f"{task} ({option('task')} picks the other)",
        "Categories": _names(fitted, list(features.labels)),
        "Dates": _names(fitted, features.dates),
        "Model": (
            "{objective}, max_depth {max_depth}, learning rate {eta}, min_child_weight "
            "{min_child_weight:g}, rounds {rounds}; trained on {rows:,} rows"
        ).format(rounds=shuffled.rounds, rows=len(features.X), **shuffled.params),
    }
    return {heading: fact for heading, fact in found.items() if fact}


def _names(fitted: Fitted, columns: list[int]) -> str:
    return ", ".join(fitted.features.names[column] for column in columns)


def _doubt(fitted: Fitted) -> str:
    if not fitted.evidence.in_doubt:
        return ""
    return (
        f"{_names(fitted, fitted.evidence.in_doubt)}. Each helps among shuffled rows but not on "
        "whole stretches of the file, so it may only tell where a row lies. "
        f"Give {option('shuffle', True)} if the order means nothing, "
        f"or {option('group', 'COLUMN')} if a column says which rows belong together"
    )


def _new_rows(fitted: Fitted) -> str:
    shuffled, stretches = fitted.evidence.shuffled, fitted.evidence.stretches
    judged, rows = len(shuffled.rows), len(fitted.features.X)
    which = f"each of the {rows:,} rows" if judged == rows else f"each of {judged:,} sampled rows"
    ways = [f"{which}, held out once in {len(shuffled.held)} shuffled folds", *fitted.ties]
    for step in stretches:
        if step == 1:
            ways.append("then whole stretches of the file, because its order is not random")
        else:
            ways.append(f"then rows {step:,} apart together, because those are alike")
    if not fitted.target.classes and is_sorted(fitted.target.y):
        ways.append("the file is sorted by its target, so its order could not be tested")
    return "; ".join(ways)


def _quality(fitted: Fitted) -> str:
    shuffled, stretches = fitted.evidence.shuffled, fitted.evidence.stretches.values()
    score = _score(shuffled)
    if stretches:
        worst = max(stretches, key=lambda validation: validation.losses.mean())
        score = f"{_score(worst)} on stretches and {score} on shuffled rows"
    if not fitted.target.classes:
        return f"held-out R² is {score}, against 0 for always guessing the mean"
    return (
        f"held-out accuracy is {score}, against {shuffled.target.blind_guess().max():.1%} for "
        f"always guessing the commonest class (log loss {shuffled.losses.mean():.3f} against "
        f"{shuffled.blind.mean():.3f}{', on shuffled rows' if stretches else ''})"
    )


def _score(validation: CrossValidation) -> str:
    """R², or the accuracy."""
    predicted, target = validation.predicted, validation.target
    if not target.classes:
        explained = 1 - validation.losses.mean() / (validation.blind.mean() or np.nan)
        return f"{explained:z.2f}".replace("-", "−")
    picked = predicted > 0.5 if predicted.ndim == 1 else predicted.argmax(axis=1)
    return f"{np.mean(picked == target.y[validation.rows]):.1%}"
