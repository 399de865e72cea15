"""The public Example, which also opens a file, and the two that come with the package."""

from collections.abc import Collection
from functools import lru_cache
from os import PathLike
from typing import Any

import pandas as pd

from ..core import example
from ..core.toy import CLASSIC, toy_data
from .columns import find_column, find_columns, tidied
from .read import read_table

READING = ("decimal", "dates", "text", "encoding", "header")


class Example(example.Example):
    """A small table to teach with: 4 to 40 rows, and 1 to 8 columns beside the `target`.

    `table` is a DataFrame or a file, and `drop` names columns to leave out. `params` are
    XGBoost's, such as `objective="binary:logistic"`, and for a file those of `read_table`.
    """

    def __init__(
        self,
        table: pd.DataFrame | str | PathLike[str],
        target: str,
        *,
        drop: str | Collection[str] = (),
        **params: Any,
    ) -> None:
        if isinstance(table, str | PathLike):
            options = {name: params.pop(name) for name in READING if name in params}
            table = read_table(table, **options)
            table = tidied(table, find_columns(table, options.get("text", ())))
            target = find_column(table, target)
        elif not isinstance(table, pd.DataFrame):
            raise TypeError(
                f"An Example needs a DataFrame or a file, not a {type(table).__name__}. "
                'From arrays: xt.Example(pd.DataFrame(X).add_prefix("f").assign(y=y), "y").'
            )
        table = table.rename(columns=str)
        super().__init__(table.drop(columns=find_columns(table, drop)), target, **params)


@lru_cache(64)
def ten_rows(data_seed: int = 0, label_seed: int = 0) -> Example:
    X, y = toy_data(data_seed, label_seed)
    return Example(pd.DataFrame({"f0": X[:, 0], "f1": X[:, 1], "y": y}), "y", **CLASSIC)


def flats(**params: Any) -> Example:
    """Twelve invented flats: their size in m², floor and garden, and their price in thousands."""
    table = {
        "size": [30, 35, 40, 45, 50, 55, 70, 75, 80, 90, 100, 110],
        "floor": [2, 2, 4, 5, 3, 3, 6, 1, 5, 4, 6, 3],
        "garden": ["no", "no", "no", "no", "yes", "no", "yes", "yes", "no", "yes", "yes", "no"],
        "price": [90, 110, 140, 160, 210, 140, 270, 220, 210, 290, 330, 230],
    }
    return Example(pd.DataFrame(table), "price", **params)
