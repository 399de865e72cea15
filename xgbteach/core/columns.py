"""A column of a small table: numbers for XGBoost, and the table's own words for people."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

LARGEST = 1e15  # XGBoost squares sums of labels in float32, which ends near 3e38
TEXT = ("string", "categorical")  # as pandas calls the kinds of column


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: np.ndarray  # a blank is NaN, and a word is its position in `words`
    words: tuple[str, ...] = ()
    is_text: bool = False  # XGBoost splits text by sets of words, and True/False as 1 and 0

    @property
    def is_zero_or_one(self) -> bool:
        return len(self.words) <= 2 and set(self.values.tolist()) <= {0, 1}

    @property
    def has_blanks(self) -> bool:
        return bool(np.isnan(self.values).any())

    @cached_property
    def names_the_rows(self) -> bool:
        return only_names_rows(pd.Series(self.to_pandas()))

    @property
    def ends(self) -> tuple[float, float]:
        """The lowest and the highest value. Two labels stay two, even if only one occurs."""
        return (0, 1) if self.is_zero_or_one else (np.nanmin(self.values), np.nanmax(self.values))

    def changed(self, row: int, value: float) -> "Column":
        """A copy with one other cell. NaN makes it blank."""
        if abs(value) > LARGEST:
            raise ValueError(f"{self.name} needs a number between −{LARGEST:g} and {LARGEST:g}.")
        values = self.values.copy()
        values[row] = value
        return replace(self, values=values)

    def to_pandas(self) -> Any:
        if self.is_text:
            codes = np.nan_to_num(self.values, nan=-1).astype(int)
            return pd.Categorical.from_codes(codes, list(self.words))
        if self.words:
            return pd.array(self.values, "boolean") if self.has_blanks else self.values.astype(bool)
        if (self.values % 1 == 0).all():
            return self.values.astype(int)
        return self.values


def only_names_rows(cells: pd.Series) -> bool:
    """Whether a column is text that never repeats, or a count from 0 or 1 in row order."""
    if pd.api.types.infer_dtype(cells, skipna=True) in TEXT:
        words = cells.dropna()
        return len(words) > 1 and words.is_unique
    if cells.dtype.kind not in "iuf":
        return False
    numbers = cells.to_numpy(float, na_value=np.nan)
    return any(np.array_equal(numbers, first + np.arange(len(cells))) for first in (0, 1))


def read_column(name: str, cells: pd.Series) -> Column:
    kind = pd.api.types.infer_dtype(cells, skipna=True)
    if kind in TEXT:
        text = cells.astype("category").cat.remove_unused_categories().cat
        codes = np.where(text.codes < 0, np.nan, text.codes)
        words = tuple(map(str, text.categories))
        return Column(name, codes, words, is_text=bool(words))

    if kind not in ("boolean", "integer", "floating", "mixed-integer-float", "decimal", "empty"):
        raise ValueError(
            f"{name!r} holds {kind} values: make them all numbers or all text, or leave it out."
        )
    values = cells.to_numpy(object, na_value=np.nan).astype(float)
    if (abs(values) > LARGEST).any():
        raise ValueError(f"{name!r} holds a number past {LARGEST:g}: use a larger unit.")
    return Column(name, values, ("False", "True") if kind == "boolean" else ())
