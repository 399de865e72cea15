"""A sensible model for a table, with an account of every choice made."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import xgboost as xgb

from ..models.experiments import loss, permutation
from ..models.rows import listing
from ..models.scores import best_placed, stored_scores
from .columns import find_column

MIN_ROWS, MAX_CLASSES, MAX_CATEGORIES = 20, 100, 1000
MAX_ROUNDS, MAX_DEPTH = 2000, 12
ETA, HELD_OUT = 0.1, 0.25
SHUFFLED_ROWS, SHUFFLED_COLUMNS = 5000, 50
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|guid|index))$|[a-z](Id|ID)$|^(?i:id)[\W_]")


@dataclass
class Fitted:
    booster: xgb.Booster  # trained without names, since XGBoost refuses some
    X: np.ndarray  # the training rows
    y: np.ndarray
    names: list[str]
    labels: dict[int, list[Any]]
    dates: list[int]
    classes: list[Any]
    permutation: np.ndarray
    notes: dict[str, str]


def fit(
    table: pd.DataFrame,
    target: str | None = None,
    task: str | None = None,
    rounds: int = 100,
    max_depth: int = 4,
) -> Fitted:
    if not (1 <= rounds <= MAX_ROUNDS and 1 <= max_depth <= MAX_DEPTH):
        raise ValueError(f"--rounds goes from 1 to {MAX_ROUNDS}, and --max-depth to {MAX_DEPTH}.")
    name = table.columns[-1] if target is None else find_column(table, target)
    notes = {
        "Target": name + ", the last column (the target option picks another)" * (target is None)
    }
    table = pd.DataFrame({column: _tidy(table[column]) for column in table.columns})
    known = table[name].notna()
    if known.sum() < MIN_ROWS:
        raise ValueError(f"{known.sum()} rows have a {name!r}, and a report needs {MIN_ROWS}.")
    y, classes, params, notes["Task"] = _target(table.pop(name)[known], task)

    reasons = {column: _unfit(table[column][known]) for column in table.columns}
    aside = [f"{column} ({reason})" for column, reason in reasons.items() if reason]
    aside += [f"the rows with no target ({(~known).sum():,})"] * (not known.all())
    notes["Set aside"] = "; ".join(aside) or "nothing"
    names = [column for column, reason in reasons.items() if not reason]
    if not names:
        raise ValueError(f"No column is left to predict {name!r} from.")
    X, labels, dates = _encode(table.loc[known, names])
    for heading, columns in (("Categories", labels), ("Dates", dates)):
        if columns:
            notes[heading] = ", ".join(names[i] for i in columns)

    shuffled = np.random.default_rng(0).permutation(len(y))
    held, used = np.split(shuffled, [round(HELD_OUT * len(y))])
    kinds = ["c" if i in labels else "q" for i in range(len(names))]
    rows = xgb.QuantileDMatrix(X[used], y[used], feature_types=kinds, enable_categorical=True)
    booster = xgb.train(params | {"max_depth": max_depth, "eta": ETA}, rows, rounds)
    notes["Settings"] = (
        f"{params['objective']}, rounds {rounds}, max_depth {max_depth}, "
        f"learning rate {ETA}; trained on {len(used):,} rows, with {len(held):,} held out at random"
    )

    held = held[:SHUFFLED_ROWS]
    tried = best_placed(stored_scores(booster), SHUFFLED_COLUMNS)
    rises = permutation(booster, params["objective"], X[held], y[held], tried)
    notes["Held-out loss"] = _skill(
        booster, params["objective"], X[held], y[held], y[used], classes
    )
    return Fitted(booster, X[used], y[used], names, labels, dates, classes, rises, notes)


def _tidy(column: pd.Series) -> pd.Series:
    """Infinity becomes a blank, and Yes, YES and yes become the commonest of them."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return column.replace([np.inf, -np.inf], np.nan) if column.dtype.kind == "f" else column
    usual: dict[str, str] = {}
    counts = column.value_counts()
    spelling = {v: usual.setdefault(str(v).casefold(), str(v)) for v in counts.index[counts > 0]}
    return (
        column.astype(object)
        .map(spelling)
        .astype(pd.CategoricalDtype(sorted(usual.values(), key=str.casefold)))
    )


def _target(
    column: pd.Series, task: str | None
) -> tuple[np.ndarray, list[Any], dict[str, Any], str]:
    numeric, kinds = column.dtype.kind in "iufb", column.nunique()
    if kinds < 2:
        raise ValueError(f"Every row has the same {column.name!r}, so there is nothing to predict.")
    if column.dtype.kind in "Mm" or (task == "regression" and not numeric):
        raise ValueError(
            f"{column.name!r} does not hold numbers to predict: pick another --target."
        )
    held = f"the target holds {kinds:,} different {'numbers' if numeric else 'labels'}"
    why = "as asked" if task else f"because {held} (the task option overrules this)"
    if task == "regression" or (not task and numeric and kinds > 2):
        return column.to_numpy(float), [], {"objective": "reg:squarederror"}, f"regression, {why}"
    if kinds > MAX_CLASSES or kinds > len(column) / 2:
        raise ValueError(
            f"{column.name!r} has {kinds:,} classes, and the limit is {MAX_CLASSES}, "
            "with two rows a class on average."
        )
    y, classes = pd.factorize(column, sort=True)
    params = {"objective": "multi:softprob", "num_class": kinds}
    params = params if kinds > 2 else {"objective": "binary:logistic"}
    return y, list(classes), params, f"classification into {listing(classes.tolist())}, {why}"


def _unfit(column: pd.Series) -> str:
    """Why a column cannot be a feature, or nothing."""
    values = column.dropna()
    kinds, text = values.nunique(), isinstance(column.dtype, pd.CategoricalDtype)
    if not kinds:
        return "empty"
    if column.dtype.kind not in "iufbM" and not text:
        return "neither numbers, dates nor text"
    if column.dtype.kind == "f" and values.abs().max() > np.finfo(np.float32).max:
        return "numbers too large for XGBoost"
    whole = column.dtype.kind in "iuf" and (values % 1 == 0).all()
    counter = whole and kinds == len(column) and values.max() - values.min() < 1.1 * kinds
    named = (text or whole) and kinds > 10 and ID_NAME.search(str(column.name))
    if counter or named or (text and kinds > len(values) / 2):
        return "looks like an identifier"
    return f"over {MAX_CATEGORIES:,} categories" if text and kinds > MAX_CATEGORIES else ""


def _encode(table: pd.DataFrame) -> tuple[np.ndarray, dict[int, list[Any]], list[int]]:
    """Categories as their codes, and dates as days since 1970."""
    X, labels, dates = np.empty(table.shape, np.float32), {}, []
    for i, (_, column) in enumerate(table.items()):
        if isinstance(column.dtype, pd.CategoricalDtype):
            labels[i] = list(column.cat.categories)
            column = column.cat.codes.where(column.notna())
        elif column.dtype.kind == "M":
            dates.append(i)
            column = (column.dt.tz_localize(None) - pd.Timestamp(0)) / pd.Timedelta(days=1)
        X[:, i] = column.to_numpy(np.float32, na_value=np.nan)
    return X, labels, dates


def _skill(
    booster: xgb.Booster,
    objective: str,
    X: np.ndarray,
    y: np.ndarray,
    seen: np.ndarray,
    classes: list[Any],
) -> str:
    p = booster.inplace_predict(X)
    guess = np.bincount(seen, minlength=len(classes)) / len(seen) if p.ndim > 1 else seen.mean()
    ours, blind = loss(objective, p, y), loss(objective, np.broadcast_to(guess, p.shape), y)
    digits = max(0, 3 - int(np.log10(blind or 1)))
    return (
        f"{'log loss' if classes else 'mean squared error'} {ours:,.{digits}f}, "
        f"against {blind:,.{digits}f} for a guess that ignores every column"
        + ". The model is no better than that, so its importances describe noise"
        * (ours >= blind)
    )
