"""From a table's columns to the numbers that XGBoost takes, with a reason for each left out."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from .columns import is_text
from .identifiers import MANY, fixes_another, is_identifier, may_name_people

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


def choose_features(
    table: pd.DataFrame, target: str, keep: Collection[str], drop: Collection[str]
) -> Features:
    """The columns of `table` to predict `target` from. `keep` and `drop` overrule the choice."""
    others = table.columns.drop(target)
    faults = {name: _fault(table[name]) for name in others}
    usable = [name for name in others if not faults[name]]
    keys, identifiers = _individuals(table[[target, *usable]], keep)

    features = Features(keys=keys)
    for name in others:
        if name in drop:
            features.aside[name] = "as asked"
        elif name in identifiers:
            features.aside[name] = "looks like an identifier"
        elif faults[name]:
            features.aside[name] = faults[name]
        elif is_text(table[name]) and table[name].nunique() > MAX_CATEGORIES:
            features.aside[name] = f"over {MAX_CATEGORIES:,} categories"
        else:
            features.names.append(name)
        if name in keep and name in features.aside:
            raise ValueError(f"{name!r} cannot be kept: {features.aside[name]}.")

    features.X = np.empty((len(table), len(features.names)), np.float32)
    for place, name in enumerate(features.names):
        column = table[name]
        if is_text(column) and name not in keep:
            if may_name_people(column):
                features.unnamed.append(name)
                column = numbered(column)
            column = _pooled(column)
        if is_text(column):
            features.labels[place] = list(column.cat.categories)
        elif column.dtype.kind == "M":
            features.dates.append(place)
        features.X[:, place] = as_numbers(column)
    return features


def _individuals(table: pd.DataFrame, keep: Collection[str]) -> tuple[list[str], list[str]]:
    """The columns that tie rows to one individual, and those of them that do nothing else.

    The target is the first column of `table`.
    """
    numbers = pd.DataFrame({name: as_numbers(column) for name, column in table.items()})
    distinct = numbers[~pd.util.hash_pandas_object(numbers, index=False).duplicated()].to_numpy()
    keys, identifiers = [], []
    for place, (name, column) in enumerate(table.items()):
        if place == 0 or name in keep:
            continue
        ties_rows = fixes_another(column, distinct[:, place], distinct)
        if is_identifier(column, ties_rows):
            keys.append(name)
            identifiers.append(name)
        elif ties_rows and column.value_counts().max() <= len(table) / MANY:
            keys.append(name)  # such as each patient's height
    return keys, identifiers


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
