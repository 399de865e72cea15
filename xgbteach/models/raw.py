"""The table that goes into a Pipeline: which column feeds which, and each split in its values."""

import re
from functools import cache
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from ..core.nodes import Node
from .forest import Forest
from .matrix import FeatureMatrix

TRIED = 5000  # rows, to find which column feeds which
LONGEST_LIST = 50  # of raw values. A longer one, as of free text, says less than the column's name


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

    def restate(self, node: Node, at: int) -> bool:
        """Put the split `at` into `node` in raw values, and say whether that could be done.

        It cannot if no one raw column feeds the split, or if all its values go one way.
        """
        forest, column = self.forest, int(self.forest.feature[at])
        if (source := self.sources[column]) is None or not (read := self._values(column)):
            return False
        values, given = read
        left = ~np.isin(given, forest.codes[at]) if at in forest.codes else given < forest.value[at]
        left[np.isnan(given)] = forest.blanks_left[at]
        left, blanks_left = left[:-1], bool(left[-1])

        turns = np.flatnonzero(np.diff(left)) + 1  # where the values change sides
        if not len(turns) and (blanks_left in left or not self.has_blanks(source)):
            return False
        if values.dtype.kind in "iuf" and len(turns) == 1 and left[0]:
            pair = slice(turns[0] - 1, turns[0] + 1)
            (below, above), ends = values[pair].tolist(), given[pair]
            cut = np.interp(forest.value[at], ends, [below, above]) if ends[0] < ends[1] else below
            if cut - below < (above - below) / 1000:  # 23.000002 says the same as 24
                cut = above
            node.value, node.between = float(cut), (below, above)
        else:
            if values.dtype.kind in "iufM":
                values, left = _spans(values, turns), left[[0, *turns]]
            listed_left = bool(left.sum() < (~left).sum())  # the shorter list is named
            listed = values[left == listed_left]
            if len(listed) > LONGEST_LIST:
                return False
            node.categories, node.listed_left = list(map(str, listed)), listed_left
            node.parts_blanks = not node.categories
        node.name, node.blanks_left = source, blanks_left
        return True


def _spans(values: pd.Index, turns: np.ndarray) -> pd.Index:
    """Each run of values between two turns, as "3 to 7"."""
    runs = zip([0, *turns], [*turns, len(values)])
    ends = (dict.fromkeys(values[[first, stop - 1]].astype(str)) for first, stop in runs)
    return pd.Index(map(" to ".join, ends))


def _filled(data: Any) -> Any:
    """A copy in which one blank equals another."""
    data = data.copy()
    np.nan_to_num(data.data if issparse(data) else data, copy=False, nan=np.finfo("f4").min)
    return data
