"""An instructor's table, cut down to a few columns and to labels that a calculator manages."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd
import xgboost as xgb

from ..core.columns import LARGEST, only_names_rows
from ..core.example import ROWS, train
from ..core.metrics import stored_scores
from ..draw.text import magnitude, plain
from ..tables.columns import find_column, find_target, is_text, rows_with_a

FEATURES = 3  # on a sheet
STUDIED = 2000  # the rows by which they are chosen
READS_AS_A_TEST = re.compile(r"^blank$|^not | or ")  # after the "is" of a split


def prepare(
    table: pd.DataFrame, target: str | None, keep: Collection[str], drop: Collection[str]
) -> tuple[pd.DataFrame, float, str]:
    """The features and the labels, a round first prediction, and what was done to the labels."""
    target = find_target(table, target)
    keep, drop = ({find_column(table, name) for name in names} for names in (keep, drop))
    if target in keep | drop or keep & drop:
        raise ValueError("A column can be only one of the --target, a --keep and a --drop.")
    names = _candidates(table.drop(columns=[target, *drop]), keep)  # while a count has no gaps
    if not names:
        raise ValueError(f"No column is left to predict {target!r} from.")
    table = rows_with_a(target, table[[*names, target]])
    if len(table) < ROWS[0]:
        raise ValueError(f"A worksheet needs at least {ROWS[0]} rows that have a {target!r}.")
    labels = table[target]
    if labels.nunique() < 2:
        raise ValueError(f"Every row has the same {target!r}, so there is nothing to predict.")

    if labels.dtype.kind in "iuf" and set(labels) != {0, 1}:
        labels, start, note = _rounded(labels.astype(float))
        y = labels.to_numpy()
    elif labels.nunique() == 2 and labels.dtype.kind != "M":
        start, note = 0.5, ""
        y = pd.factorize(labels, sort=True)[0]
    else:
        raise ValueError(f"{target!r} is not a number or two labels: pick another --target.")
    features = _best_features(table[names], y, keep)
    print(f"The sheets predict {target} from {', '.join(features)}. {note}".strip())
    return features.join(labels), start, note


def _rounded(labels: pd.Series) -> tuple[pd.Series, float, str]:
    """Three digits of the labels' spread, in a unit that puts that spread between 0.1 and 1000."""
    low, high = labels.quantile([0.05, 0.95])
    power = magnitude(high - low or labels.max() - labels.min())
    unit_power = 0 if -1 <= power <= 2 else 3 * (power // 3)  # thousands, millions…
    unit, decimals = 10.0**unit_power, 2 - (power - unit_power)

    rounded = (labels / unit).round(decimals)
    changes = [] if unit == 1 else [f"in units of {plain(unit)}"]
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


def _candidates(table: pd.DataFrame, keep: Collection[str]) -> list[str]:
    """The columns that may go on a sheet. The terminal names each other one, with the reason."""
    if len(keep) > FEATURES:
        raise ValueError(f"A sheet has room for {FEATURES} columns, and --keep names {len(keep)}.")
    usable = []
    for name, column in table.items():
        is_date = column.dtype.kind == "M"
        if not column.count() or not (is_text(column) or column.dtype.kind in "iufbM"):
            print(f"Left out {name!r}: it holds no numbers, words or dates.")
        elif column.dtype.kind in "iuf" and column[np.isfinite(column)].abs().gt(LARGEST).any():
            print(f"Left out {name!r}: it holds a number past {LARGEST:g}.")
        elif name not in keep and only_names_rows(column.astype("category") if is_date else column):
            print(f"Left out {name!r}: it only names the rows. --keep overrules this.")
        else:
            usable.append(name)
    return usable


def _best_features(table: pd.DataFrame, y: np.ndarray, keep: Collection[str]) -> pd.DataFrame:
    """Those to `keep`, and then those that gain most, in the table's order."""
    rows = np.random.default_rng(0).permutation(len(table))[:STUDIED]
    X = np.column_stack([_numbers(column.iloc[rows]) for _, column in table.items()])
    gains = stored_scores(train(xgb.DMatrix(X, y[rows], nthread=1), 10, max_depth=2))["total_gain"]
    gains[table.columns.isin(keep)] = np.inf
    best = sorted(np.argsort(-gains, kind="stable")[:FEATURES])
    return pd.concat([_for_paper(table.iloc[:, place]) for place in best], axis=1)


def _numbers(column: pd.Series) -> np.ndarray:
    """A word is its place in the alphabet: split by sets, rare words would gain by chance."""
    column = column.cat.codes.where(column.notna()) if is_text(column) else _for_paper(column)
    return column.to_numpy(float, na_value=np.nan)


def _for_paper(column: pd.Series) -> pd.Series:
    if column.dtype.kind == "M" and column.count():
        first = column.min().normalize()
        days = (column - first) / pd.Timedelta(days=1)
        return days.rename(f"{column.name} (days after {first:%Y-%m-%d})")
    return column.map(_unmistakable, na_action="ignore") if is_text(column) else column


def _unmistakable(word: str) -> str:
    word = " ".join(word.split())
    return f"“{word}”" if READS_AS_A_TEST.search(word) else word
