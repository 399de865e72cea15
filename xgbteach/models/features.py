"""Features as people think of them: each is one of the model's columns, or several together."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import issparse

from ..core.metrics import Scores, from_totals
from ..tables.columns import listing, no_such_column
from .forest import Forest
from .raw import RawTable

Groups: TypeAlias = Mapping[str, Iterable[str]] | None  # a feature's name -> its columns


class FeatureGroups:
    """A Pipeline's columns are gathered by the raw table `X`, and any columns by `groups`."""

    def __init__(self, forest: Forest, X: Any = None, groups: Groups = None) -> None:
        is_table = forest.transformers and len(np.shape(X)) == 2 and not issparse(X)
        self.raw = RawTable(forest, X) if is_table else None
        sources = order = forest.names
        if self.raw:
            sources = [source or own for source, own in zip(self.raw.sources, forest.names)]
            order = [name for name in self.raw.names if name in sources] + sources

        group_of = _group_of(groups or {}, list(dict.fromkeys(order)))
        self.names = list(dict.fromkeys(group_of.get(name, name) for name in order))
        numbers = {name: number for number, name in enumerate(self.names)}
        self.of_column = np.array([numbers[group_of.get(name, name)] for name in sources])

    def with_blanks(self, columns: Iterable[int]) -> set[int]:
        """The features that may be blank, where these `columns` may. A raw table knows best."""
        if not self.raw:
            return {int(self.of_column[column]) for column in columns}
        gaps = {name for name in self.raw.names if self.raw.has_blanks(name)}
        return {int(f) for f, source in zip(self.of_column, self.raw.sources) if source in gaps}

    def sums(self, by_column: np.ndarray) -> np.ndarray:
        return np.bincount(self.of_column, by_column, len(self.names))

    def scores(self, by_column: Scores) -> Scores:
        """The totals are added up first, and divided afterwards, in float32 as XGBoost does."""
        totals = (self.sums(by_column[name]) for name in ("weight", "total_gain", "total_cover"))
        return from_totals(*(total.astype(np.float32) for total in totals))


def _group_of(groups: Mapping[str, Iterable[str]], names: list[str]) -> dict[str, str]:
    if not isinstance(groups, Mapping) or any(isinstance(own, str) for own in groups.values()):
        raise TypeError('groups gives each name a list of columns: {"region": ["north", "south"]}.')
    group_of: dict[str, str] = {}
    for group, members in groups.items():
        for name in map(str, members):
            if name not in names:
                raise no_such_column(name, names)
            if group_of.setdefault(name, str(group)) != str(group):
                raise ValueError(f"{name!r} is in two groups: {group_of[name]!r} and {group!r}.")
    if taken := [group for group in groups if group in names and group not in group_of]:
        raise ValueError(f"A group and a column outside it are both named {listing(taken)}.")
    return group_of
