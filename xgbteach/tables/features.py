"""From a table's columns to the numbers that XGBoost takes, with a reason for each left out."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from .identifiers import MANY, fixes_another, is_identifier, is_text, may_name_people

MAX_CATEGORIES = 1000
RARE = 5  # a label with fewer rows could point to one person
POOLED = "(rare labels)"


@dataclass
class Features:
    X: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.float32))
    names: list[str] = field(default_factory=list)
    labels: dict[int, list[Any]] = field(default_factory=dict)  # of the text columns, by code
    dates: list[int] = field(default_factory=list)  # the columns that hold days since 1970
    aside: dict[str, str] = field(default_factory=dict)  # column -> why it is left out
    keys: list[str] = field(default_factory=list)  # columns that tie rows to one individual
    unnamed: list[str] = field(default_factory=list)  # columns whose labels are kept off the page


def tidy(column: pd.Series) -> pd.Series:
    """Infinity becomes a blank, and Yes, YES and yes become the commonest of them."""
    if column.dtype.kind == "f":
        return column.replace([np.inf, -np.inf], np.nan)
    if not is_text(column):
        return column
    usual: dict[str, str] = {}
    spelling = {}
    for label, count in column.value_counts().items():
        if count:
            spelling[label] = usual.setdefault(str(label).casefold(), str(label))
    labels = sorted(usual.values(), key=str.casefold)
    return column.astype(object).map(spelling).astype(pd.CategoricalDtype(labels))


def choose_features(
    table: pd.DataFrame, target: str, keep: Collection[str], drop: Collection[str]
) -> Features:
    """The columns of `table` to predict `target` from. `keep` and `drop` overrule the choice."""
    features = Features()
    faults = {name: _fault(column) for name, column in table.items()}
    usable = [target, *(name for name in table.columns.drop(target) if not faults[name])]
    numbers = pd.DataFrame({name: as_numbers(table[name]) for name in usable})
    distinct = numbers[~pd.util.hash_pandas_object(numbers, index=False).duplicated()]
    every_column = distinct.to_numpy()

    for name in table.columns.drop(target):
        reason = faults[name]
        if not reason and name not in keep:
            ties_rows = fixes_another(table[name], distinct[name].to_numpy(), every_column)
            if is_identifier(table[name], ties_rows):
                reason = "looks like an identifier"
                features.keys.append(name)
            elif ties_rows and table[name].value_counts().max() <= len(table) / MANY:
                features.keys.append(name)  # such as each patient's height
        if not reason and is_text(table[name]) and table[name].nunique() > MAX_CATEGORIES:
            reason = f"over {MAX_CATEGORIES:,} categories"
        if name in drop:
            reason = "as asked"
        if reason and name in keep:
            raise ValueError(f"{name!r} cannot be kept: {reason}.")
        if reason:
            features.aside[name] = reason
        else:
            features.names.append(name)

    features.X = np.empty((len(table), len(features.names)), np.float32)
    for i, name in enumerate(features.names):
        column = table[name]
        if is_text(column):
            if name not in keep and may_name_people(column):
                features.unnamed.append(name)
                column = numbered(column)
            if name not in keep:
                column = _pooled(column)
            features.labels[i] = list(column.cat.categories)
        elif column.dtype.kind == "M":
            features.dates.append(i)
        features.X[:, i] = as_numbers(column)
    return features


def as_numbers(column: pd.Series) -> np.ndarray:
    """Categories as their codes, and dates as days since 1970."""
    if is_text(column):
        column = column.cat.codes.where(column.notna())
    elif column.dtype.kind == "M":
        seconds = column.dt.tz_localize(None).dt.as_unit("s")
        column = (seconds - np.datetime64(0, "s")).dt.total_seconds() / (24 * 3600)
    return column.to_numpy(float, na_value=np.nan)


def _fault(column: pd.Series) -> str:
    """Why XGBoost cannot take a column at all, or nothing."""
    if not column.count():
        return "empty"
    if column.dtype.kind not in "iufbM" and not is_text(column):
        return "neither numbers, dates nor text"
    if column.dtype.kind == "f" and column.abs().max() > float(np.finfo(np.float32).max):
        return "numbers too large for XGBoost"
    return ""


def numbered(column: pd.Series) -> pd.Series:
    """Labels as numbers, in the order in which the table first has them."""
    labels = column.dropna().unique().tolist()
    numbers = [f"label {n + 1}" for n in range(len(labels))]
    return column.cat.reorder_categories(labels).cat.rename_categories(numbers)


def _pooled(column: pd.Series) -> pd.Series:
    counts = column.value_counts()
    rare = counts.index[counts < RARE]
    if not len(rare):
        return column
    if POOLED not in column.cat.categories:
        column = column.cat.add_categories(POOLED)
    return column.mask(column.isin(rare), POOLED).cat.remove_unused_categories()
