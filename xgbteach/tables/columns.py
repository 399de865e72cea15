"""The columns of a table that has been read: finding them by name, and tidying their values."""

import warnings
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd

INFINITE = [np.inf, -np.inf]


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
    return [find_column(table, name) for name in ([names] if isinstance(names, str) else names)]


def find_target(table: pd.DataFrame, name: str | None) -> str:
    """The column to predict, which is the last unless it is named."""
    return table.columns[-1] if name is None else find_column(table, name)


def tidied(table: pd.DataFrame, as_typed: Collection[str] = ()) -> pd.DataFrame:
    """Infinity becomes a blank, and Yes, YES and yes become one label, but not in `as_typed`."""
    columns = dict(table.items())
    for name, column in columns.items():
        if column.dtype.kind == "f":
            columns[name] = column.replace(INFINITE, np.nan)
        elif is_text(column):
            columns[name] = _respelled(column, merge=name not in as_typed)
    return pd.DataFrame(columns)


def rows_with_a(target: str, table: pd.DataFrame, as_typed: Collection[str] = ()) -> pd.DataFrame:
    """The rows in which `target` is known, tidied."""
    known = table[target].notna() & ~table[target].isin(INFINITE)
    return tidied(table[known], as_typed).reset_index(drop=True)


def _respelled(column: pd.Series, merge: bool) -> pd.Series:
    """Labels as text in alphabetical order, and with `merge` each in its commonest letter case."""
    counts, usual = column.value_counts(), dict[str, str]()
    spelling = {label: str(label) for label in counts.index[counts > 0]}
    merged = {label: usual.setdefault(text.casefold(), text) for label, text in spelling.items()}
    if merge and 1 < len(usual) < len(spelling):  # in AA, Aa and aa, the case is all there is
        note = f"Labels of {column.name!r} that differ only in letter case count as one."
        warnings.warn(note, stacklevel=1)
        spelling = merged
    labels = sorted(set(spelling.values()), key=lambda label: (label.casefold(), label))
    return pd.Series(pd.Categorical(column.map(spelling), labels), column.index, name=column.name)


def listing(names: Iterable[Any], most: int = 8) -> str:
    quoted = [repr(name) for name in names]
    if len(quoted) > most:
        return f"{', '.join(quoted[:most])} and {len(quoted) - most} more"
    return ", ".join(quoted)


def no_such_column(name: str, names: Iterable[str]) -> ValueError:
    return ValueError(f"There is no column {name!r}. The columns: {listing(names, 60)}.")


def require_different(names: Iterable[str]) -> None:
    if twice := [name for name, times in Counter(names).items() if times > 1]:
        raise ValueError(f"Two columns are named {listing(twice)}: rename one.")
