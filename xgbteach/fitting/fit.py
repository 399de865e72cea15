"""A sensible model for a table, and a verdict on which of its columns help on new rows."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
import xgboost as xgb

from ..tables.columns import find_column, find_columns, find_target, rows_with_a
from ..tables.reading import option
from .evidence import Evidence, gather_evidence
from .features import Features, why_identifier, why_unusable
from .folds import tied_rows
from .target import Target, read_target

MIN_ROWS, MAX_ROUNDS, MAX_DEPTH = 20, 2000, 12
LARGE = 10_000  # rows
MOST_EACH = 50  # rows of one individual; a larger group is a shop or a town


class TooFewRows(ValueError):
    pass


@dataclass
class Fitted:
    booster: xgb.Booster  # of all the rows that have a target
    features: Features
    target: Target
    aside: dict[str, str]  # column -> why it is left out
    ties: list[str]  # which rows stayed on one side
    evidence: Evidence


def fit(
    table: pd.DataFrame,
    target: str | None = None,
    task: str | None = None,
    rounds: int | None = None,
    max_depth: int | None = None,
    keep: Collection[str] = (),
    drop: Collection[str] = (),
    group: str | None = None,
    shuffle: bool = False,
) -> Fitted:
    for name, value, most in [("rounds", rounds, MAX_ROUNDS), ("max_depth", max_depth, MAX_DEPTH)]:
        if value is not None and value not in range(1, most + 1):
            raise ValueError(f"{option(name)} goes from 1 to {most}.")
    target, group = find_target(table, target), group and find_column(table, group)
    keep, drop = find_columns(table, keep), find_columns(table, drop)
    if target in [*drop, group] or set(keep) & set(drop):
        raise ValueError("The target cannot be dropped or be the group, nor a kept column dropped.")
    table = rows_with_a(target, table, as_typed=keep)
    if len(table) < MIN_ROWS:
        raise TooFewRows(f"{len(table)} rows have a {target!r}, and a report needs {MIN_ROWS}.")
    goal = read_target(table.pop(target), task)

    ids = {name: why for name in table if name not in keep and (why := why_identifier(table[name]))}
    aside = _set_aside(table, ids | dict.fromkeys(drop, "as asked"), group, keep)
    features = Features.of(table.drop(columns=list(aside)))
    groups, ties = tied_rows(features.X, table[list(ids)], table[group] if group else None)

    is_large = len(table) > LARGE  # so many rows bear long steps and deep trees
    individual = min(int(np.bincount(groups).max()), len(table) // 10, MOST_EACH)
    params = goal.params(individual + 1) | {"eta": 0.25 if is_large else 0.1}
    depths = [max_depth] if max_depth else [4] if is_large else [2, 4]
    candidates = [params | {"max_depth": depth} for depth in depths]
    evidence = gather_evidence(features, goal, groups, candidates, rounds, shuffle)
    booster = xgb.train(evidence.shuffled.params, features.matrix(goal.y), evidence.shuffled.rounds)
    return Fitted(booster, features, goal, aside, ties, evidence)


def _set_aside(
    table: pd.DataFrame, reasons: dict[str, str], group: str | None, keep: list[str]
) -> dict[str, str]:
    aside = {}
    for name, column in table.items():
        fault = why_unusable(column)
        if name in keep and fault:
            raise ValueError(f"{name!r} cannot be kept: {fault}.")
        if name not in keep and (why := "the group" if name == group else reasons.get(name, fault)):
            aside[name] = why
    if len(aside) == len(table.columns):
        left_out = "; ".join(f"{name} ({why})" for name, why in aside.items()) or "nothing"
        raise ValueError(f"No column is left to predict from. Set aside: {left_out}.")
    return aside
