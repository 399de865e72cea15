"""The table that goes into a Pipeline: which column feeds which, and each split in its values."""

import re
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from .forest import Forest
from .matrix import FeatureMatrix

TRIED = 5000  # rows, to find which column feeds which


@dataclass(frozen=True)
class RawSplit:
    """Where a split sends a raw column's values. It has a threshold, or else lists each side."""

    blanks_left: bool
    threshold: float = np.nan
    between: tuple[float, float] | None = None  # the values on either side of the threshold
    left: list[Any] = field(default_factory=list)
    right: list[Any] = field(default_factory=list)


class RawTable:
    """`sources` names, for each of the model's columns, the one raw column that feeds it."""

    def __init__(self, forest: Forest, X: Any) -> None:
        self.forest, self.matrix = forest, FeatureMatrix(forest, X, forest.missing)
        X = X.to_pandas() if hasattr(X, "to_pandas") else X
        self.is_frame = isinstance(X, pd.DataFrame)
        self.table = pd.DataFrame(X).infer_objects().reset_index(drop=True)
        self.names = [str(name) if self.is_frame else f"x{name}" for name in self.table]
        self.sources = list(map(self._source, forest.names, self._candidates()))
        self._values = cache(self._read_values)

    def _candidates(self) -> np.ndarray:
        """For each of the model's columns, the raw columns that could feed it alone.

        Half of the raw columns are rolled by a row. Whatever then moves is fed from that half.
        """
        some = np.random.default_rng(0).permutation(len(self.table))[:TRIED]
        table, numbers = self.table.iloc[some].reset_index(drop=True), np.arange(len(self.names))
        rolled = table.iloc[np.roll(table.index, 1)].reset_index(drop=True)
        candidates = np.ones((len(self.forest.names), len(numbers)), bool)
        before = _filled(self.matrix.data[some])
        for bit, side in product(range(len(self.names).bit_length()), (0, 1)):
            half, X = (numbers >> bit) % 2 == side, table.copy()
            X[table.columns[half]] = rolled.loc[:, half]
            after = FeatureMatrix(self.forest, X if self.is_frame else X.to_numpy()).data
            candidates[np.ravel((before != _filled(after)).sum(axis=0)) > 0] &= half
        return candidates

    def _source(self, column: str, candidates: np.ndarray) -> str | None:
        """A column that never moves, such as a level that the rows lack, goes by its name."""
        names = [self.names[i] for i in np.flatnonzero(candidates)]
        if len(names) > 1:
            named_after = r"(.*__)?(missingindicator_)?{}(_.*)?"
            names = [n for n in names if re.fullmatch(named_after.format(re.escape(n)), column)]
        return max(names, key=len, default=None)

    def has_blanks(self, name: str) -> bool:
        return bool(self.table.iloc[:, self.names.index(name)].isna().any())

    def _read_values(self, column: int) -> tuple[pd.Index, np.ndarray] | None:
        """The raw values in order, and what the model gets for each, and last for a blank."""
        raw = self.table.iloc[:, self.names.index(str(self.sources[column]))]
        codes, values = pd.factorize(raw, sort=True)
        given = np.full(len(values) + 1, np.nan, np.float32)
        given[codes] = found = self.matrix.column(column)
        is_fed_alone = np.allclose(given[codes], found, equal_nan=True)
        return (values, given) if is_fed_alone else None

    def split(self, at: int) -> RawSplit | None:
        """Nothing, if no one raw column feeds the split `at`, or if all its values go one way."""
        forest, column = self.forest, int(self.forest.feature[at])
        if (source := self.sources[column]) is None or not (read := self._values(column)):
            return None
        values, given = read
        left = ~np.isin(given, forest.codes[at]) if at in forest.codes else given < forest.value[at]
        left[np.isnan(given)] = forest.blanks_left[at]
        left, blanks_left = left[:-1], bool(left[-1])

        turns = np.flatnonzero(np.diff(left)) + 1  # where the values change sides
        if not len(turns) and (blanks_left in left or not self.has_blanks(source)):
            return None
        if values.dtype.kind not in "iufM":
            return RawSplit(blanks_left, left=list(values[left]), right=list(values[~left]))
        if len(turns) == 1 and left[0] and values.dtype.kind != "M":
            pair = slice(turns[0] - 1, turns[0] + 1)
            (below, above), ends = values[pair].tolist(), given[pair]
            cut = np.interp(forest.value[at], ends, [below, above]) if ends[0] < ends[1] else below
            if cut - below < (above - below) / 1000:  # 23.000002 says the same as 24
                cut = above
            return RawSplit(blanks_left, float(cut), (below, above))
        sides: dict[bool, list[str]] = {True: [], False: []}
        for first, stop in zip([0, *turns], [*turns, len(values)]):
            span = dict.fromkeys(values[[first, stop - 1]].astype(str))
            sides[left[first]].append(" to ".join(span))
        return RawSplit(blanks_left, left=sides[True], right=sides[False])


def _filled(data: Any) -> Any:
    """A copy in which one blank equals another."""
    data = data.copy()
    np.nan_to_num(data.data if issparse(data) else data, copy=False, nan=np.finfo("f4").min)
    return data
