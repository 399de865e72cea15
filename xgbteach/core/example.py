"""A table small enough to follow every row, and the model that XGBoost trains on it."""

from collections.abc import Collection
from copy import copy
from dataclasses import replace
from os import PathLike
from typing import Any, Self

import numpy as np
import pandas as pd
import xgboost as xgb

from ..tables.columns import find_column, find_columns, require_different, tidied
from ..tables.read import read_table
from ..tables.reading import READING
from .columns import Column, read_column
from .objectives import LOGISTIC, OBJECTIVES
from .settings import one_spelling

ROWS, COLUMNS = range(4, 41), range(1, 9)
# The parameters under which every row takes part in every tree, as the figures say it does.
TRACEABLE = {
    *("objective", "base_score", "eta", "max_depth", "tree_method", "max_cat_to_onehot"),
    *("reg_lambda", "reg_alpha", "gamma", "min_child_weight", "seed", "nthread"),
}
ALLOWED_IN_NAMES = str.maketrans("[]<", "［］＜")  # XGBoost refuses the usual three


class Example:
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
        table = _shaped(table, drop)
        columns = {str(name): read_column(str(name), cells) for name, cells in table.items()}
        self.target = find_column(table, str(target))
        self.label = columns.pop(self.target)
        self.columns = list(columns.values())
        self.params = one_spelling(params)
        _check_params(self.params)
        _check_label(self.label, self.params)
        if self._has_text and self.params.get("tree_method") == "exact":
            raise ValueError("XGBoost's exact method cannot split text: leave out tree_method.")

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def all_columns(self) -> list[Column]:
        """The features, and then the label."""
        return [*self.columns, self.label]

    @property
    def label_place(self) -> int:
        return len(self.columns)

    @property
    def features_with_blanks(self) -> list[int]:
        return [place for place, column in enumerate(self.columns) if column.has_blanks]

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame({c.name: c.to_pandas() for c in self.all_columns})

    @property
    def X(self) -> pd.DataFrame:
        """The features as XGBoost takes them."""
        return pd.DataFrame(dict(zip(self._model_names(), (c.to_pandas() for c in self.columns))))

    @property
    def y(self) -> np.ndarray:
        return self.label.values

    def changed(self, row: int, column: int, value: float) -> Self:
        """A copy with one other cell. `column` is a place in `all_columns`."""
        columns = self.all_columns
        columns[column] = columns[column].changed(row, value)
        if columns[-1].has_blanks:
            raise ValueError(f"Row {row} needs a {self.target!r}.")
        return self._with(columns)

    def take(self, rows: slice) -> Self:
        return self._with([replace(c, values=c.values[rows]) for c in self.all_columns])

    def _with(self, columns: list[Column]) -> Self:
        other = copy(self)
        *other.columns, other.label = columns
        return other

    def train(self, max_depth: int | None = None, **params: Any) -> xgb.Booster:
        """The Booster that the figures show. `params` are XGBoost's, and `num_boost_round`."""
        if self._has_text:  # from a DataFrame, the Booster also learns the words
            rows = xgb.DMatrix(self.X, self.y, enable_categorical=True, nthread=1)
        else:
            rows = self.matrix()
        return train(rows, **self.parameters(max_depth=max_depth, **params))

    def parameters(self, **params: Any) -> dict[str, Any]:
        """Our defaults, then the example's own parameters, then these."""
        method = "hist" if self._has_text else "exact"
        found: dict[str, Any] = {"max_depth": 3, "tree_method": method}
        found |= self.params | one_spelling(params)
        start = float(self.y.mean())
        if found.get("objective") == LOGISTIC.name:
            start = min(max(start, 0.01), 0.99)  # edits can make every label alike
            if not 0 < found.get("base_score", start) < 1:
                raise ValueError(f"Under {LOGISTIC.name}, base_score must lie between 0 and 1.")
        return {"base_score": start} | found

    def matrix(self) -> xgb.DMatrix:
        """The rows with each word as its code, which XGBoost takes far sooner than a DataFrame."""
        kinds = ["c" if column.is_text else "q" for column in self.columns]
        return xgb.DMatrix(
            np.column_stack([column.values for column in self.columns]),
            self.y,
            feature_names=self._model_names(),
            feature_types=kinds if self._has_text else None,
            enable_categorical=True,
            nthread=1,
        )

    @property
    def _has_text(self) -> bool:
        return any(column.is_text for column in self.columns)

    def _model_names(self) -> list[str]:
        return [name.translate(ALLOWED_IN_NAMES) for name in self.names]

    def __len__(self) -> int:
        return len(self.y)

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str:
        return self.table.to_html(na_rep="")


def train(rows: xgb.DMatrix, num_boost_round: int = 1, **params: Any) -> xgb.Booster:
    """`xgb.train` without its callbacks and final copy, which on a few rows are half its time."""
    booster = xgb.Booster({"nthread": 1} | params, [rows])
    for round_ in range(num_boost_round):
        booster.update(rows, round_)
    return booster


def _shaped(table: pd.DataFrame, drop: str | Collection[str]) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame):
        raise TypeError(
            f"An Example needs a DataFrame or a file, not a {type(table).__name__}. "
            'From arrays: xt.Example(pd.DataFrame(X).add_prefix("f").assign(y=y), "y").'
        )
    table = table.set_axis(list(map(str, table.columns)), axis=1)
    table = table.drop(columns=find_columns(table, drop))
    names = table.columns
    if len(table) not in ROWS or len(names) - 1 not in COLUMNS:
        raise ValueError(
            f"An Example has {ROWS[0]} to {ROWS[-1]} rows, and {COLUMNS[0]} to {COLUMNS[-1]} "
            f"columns beside the target. This table has {len(table):,} and {len(names) - 1:,}: "
            "for a larger one, use xt.explore(model, X, y) or xt.explore_file(path)."
        )
    require_different(names)
    return table


def _check_params(params: dict[str, Any]) -> None:
    if others := params.keys() - TRACEABLE:
        raise ValueError(
            f"The figures cannot follow every row under {', '.join(sorted(others))}: "
            "give it to example.train, and trace that model with xt.explore."
        )
    if "objective" in params and params["objective"] not in OBJECTIVES:
        raise ValueError(
            f"An Example's objective is {' or '.join(OBJECTIVES)}: for others, use xt.explore."
        )


def _check_label(label: Column, params: dict[str, Any]) -> None:
    blank = np.flatnonzero(np.isnan(label.values))
    if len(blank):
        raise ValueError(f"Row {blank[0]}, counted from 0, has no {label.name!r}: fill or drop it.")
    if len(label.words) not in (0, 2):
        raise ValueError(
            f"The target must be a number or two labels, and {label.name!r} has "
            f"{len(label.words)}: for more, use xt.explore or xt.explore_file."
        )
    if params.get("objective") == LOGISTIC.name and not label.is_zero_or_one:
        raise ValueError(f"{LOGISTIC.name} needs two words, or 0 and 1, in {label.name!r}.")
