"""The columns of a table that has been read: finding them by name, and tidying their values."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from ..core.names import no_such_column


def is_text(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def find_column(table: pd.DataFrame, name: str) -> str:
    """The column called `name`, in any letter case."""
    if name in table.columns:
        return name
    alike = [own for own in table.columns if own.casefold() == name.strip().casefold()]
    if len(alike) != 1:
        raise no_such_column(name, table.columns)
    return alike[0]


def find_columns(table: pd.DataFrame, names: str | Collection[str]) -> list[str]:
    if isinstance(names, str):
        names = [names]
    return [find_column(table, name) for name in names]


def find_target(table: pd.DataFrame, name: str | None) -> str:
    """The column to predict, which is the last unless it is named."""
    return table.columns[-1] if name is None else find_column(table, name)


def tidied(table: pd.DataFrame) -> pd.DataFrame:
    """Infinity becomes a blank, and Yes, YES and yes become the commonest of them."""
    columns = dict(table.items())
    for name, column in columns.items():
        if column.dtype.kind == "f":
            columns[name] = column.replace([np.inf, -np.inf], np.nan)
        elif is_text(column):
            columns[name] = _in_one_spelling(column)
    return pd.DataFrame(columns)


def rows_with_a(target: str, table: pd.DataFrame) -> pd.DataFrame:
    """The rows in which `target` is known, tidied."""
    known = tidied(table[[target]])[target].notna()
    return tidied(table[known]).reset_index(drop=True)


def _in_one_spelling(column: pd.Series) -> pd.Series:
    counts = column.value_counts()  # the commonest first
    usual: dict[str, str] = {}
    spelling = {}
    for label in counts.index[counts > 0]:
        spelling[label] = usual.setdefault(str(label).casefold(), str(label))
    labels = sorted(usual.values(), key=str.casefold)
    return column.astype(object).map(spelling).astype(pd.CategoricalDtype(labels))
