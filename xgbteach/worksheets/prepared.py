"""An instructor's table, cut down to a few columns and to labels that a calculator manages."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import xgboost as xgb

from ..core.example import ROWS, train
from ..core.metrics import stored_scores
from ..draw.text import magnitude, plain
from ..tables.columns import is_text, rows_with_a
from ..tables.features import choose_features
from ..tables.target import require_variety

FEATURES = 3  # on a sheet
STUDIED = 2000  # the rows by which they are chosen


@dataclass(frozen=True)
class Prepared:
    table: pd.DataFrame  # the target is its last column
    start: float  # a round number near the mean label
    note: str  # what was done to the labels


def prepare(table: pd.DataFrame, target: str) -> Prepared:
    table = rows_with_a(target, table)
    if len(table) < ROWS[0]:
        raise ValueError(f"A worksheet needs at least {ROWS[0]} rows that have a {target!r}.")
    labels = table[target]
    require_variety(labels)

    if labels.dtype.kind in "iuf" and set(labels) != {0, 1}:
        labels, start, note = _rounded(labels.astype(float))
        y = labels.to_numpy()
    elif labels.nunique() == 2 and labels.dtype.kind != "M":
        start, note = 0.5, ""
        y = pd.factorize(labels, sort=True)[0]
    else:
        raise ValueError(
            f"A worksheet's target is a number or two labels, and {target!r} is neither: "
            "pick another --target."
        )
    return Prepared(table[_best_features(table, target, y)].join(labels), start, note)


def _rounded(labels: pd.Series) -> tuple[pd.Series, float, str]:
    """Three digits of the labels' spread, in a unit that puts that spread between 0.1 and 1000."""
    low, high = labels.quantile([0.05, 0.95])
    power = magnitude(high - low or labels.max() - labels.min())
    unit_power = 0 if -1 <= power <= 2 else 3 * (power // 3)  # thousands, millions…
    unit, decimals = 10.0**unit_power, 2 - (power - unit_power)

    rounded = (labels / unit).round(decimals)
    changes = []
    if unit != 1:
        changes.append(f"in units of {plain(unit)}")
    if not np.allclose(rounded, labels / unit, rtol=1e-12, atol=0):
        changes.append("rounded")
    note = f"{labels.name} is {', and '.join(changes)}." if changes else ""
    if abs(rounded).median() >= 10_000:
        raise ValueError(
            f"The values of {labels.name!r} differ only in their last digits, which XGBoost's "
            "float32 would lose: subtract their common part."
        )
    start = round(float(rounded.median()), decimals - 1)
    if (rounded % 1 == 0).all():
        start = round(start)
    return rounded, start, note


def _best_features(table: pd.DataFrame, target: str, y: np.ndarray) -> list[str]:
    """Those that gain most, among the columns that are no identifiers, names or dates."""
    features = choose_features(table, target, keep=(), drop=())
    usable = []
    for place, name in enumerate(features.names):
        names_each_row = is_text(table[name]) and table[name].nunique() > len(table) / 2
        if place not in features.dates and name not in features.unnamed and not names_each_row:
            usable.append(place)
    if not usable:
        raise ValueError(f"No column is left to predict {target!r} from: only names, ids or dates.")

    rows = np.random.default_rng(0).permutation(len(table))[:STUDIED]
    matrix = xgb.DMatrix(features.X[np.ix_(rows, usable)], y[rows], nthread=1)
    gains = stored_scores(train(matrix, 10, max_depth=2))["total_gain"]
    best = np.argsort(-gains, kind="stable")[:FEATURES]
    return [features.names[usable[place]] for place in sorted(best)]
