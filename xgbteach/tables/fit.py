"""A sensible model for a table, with a verdict on its columns and an account of every choice."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
import xgboost as xgb

from ..core.metrics import stored_scores
from ..models.scores import best_placed
from .columns import find_columns, find_target, is_text, rows_with_a
from .features import Features, choose_features, numbered
from .folds import Plan, plan_folds
from .identifiers import may_name_people
from .judge import Evidence, Judge, matrix
from .target import Target, read_target

MIN_ROWS, MAX_ROUNDS, MAX_DEPTH = 20, 2000, 12
ETA, LARGE_ETA = 0.1, 0.25
DEPTHS = [2, 4]
SHUFFLED_COLUMNS = 50
WHY_HIDDEN = "they may name people; --keep shows them"


class TooFewRows(ValueError):
    def __init__(self, count: int, target: str) -> None:
        super().__init__(f"{count} rows have a {target!r}, and a report needs {MIN_ROWS}.")
        self.target = target


@dataclass
class Fitted:
    booster: xgb.Booster
    rows: np.ndarray  # those that it was trained on
    features: Features
    target: Target
    evidence: Evidence
    notes: dict[str, str]

    @property
    def helps(self) -> list[str]:
        return [self.features.names[column] for column in self.evidence.helps]

    @property
    def verdict(self) -> str:
        if not self.helps:
            return "No column clearly helps on new rows"
        return f"Helps on new rows: {', '.join(self.helps)}"

    @property
    def order(self) -> list[int]:
        """The columns that help, then the others in use, then the rest, each by rise in loss."""
        by_rise = np.argsort(-self.evidence.rises, kind="stable").tolist()
        splits = stored_scores(self.booster)["weight"]
        used = [column for column in by_rise if splits[column]]
        return list(dict.fromkeys(self.evidence.helps + used + by_rise))


def fit(
    table: pd.DataFrame,
    target: str | None = None,
    task: str | None = None,
    rounds: int | None = None,
    max_depth: int | None = None,
    keep: Collection[str] = (),
    drop: Collection[str] = (),
) -> Fitted:
    if not (_within(rounds, MAX_ROUNDS) and _within(max_depth, MAX_DEPTH)):
        raise ValueError(f"--rounds goes from 1 to {MAX_ROUNDS}, and --max-depth to {MAX_DEPTH}.")
    keep, drop = find_columns(table, keep), find_columns(table, drop)
    name = find_target(table, target)
    if name in drop or set(keep) & set(drop):
        raise ValueError("A column given to --drop cannot be the --target or a --keep.")
    known = rows_with_a(name, table, as_typed=keep)
    if len(known) < MIN_ROWS:
        raise TooFewRows(len(known), name)

    hidden = []
    if is_text(known[name]) and name not in keep and may_name_people(known[name]):
        known[name] = numbered(known[name])
        hidden.append(name)
    goal = read_target(known[name], task)
    features = choose_features(known, name, keep, drop)
    hidden += features.unnamed
    aside = [f"{column} ({reason})" for column, reason in features.aside.items()]
    if not features.names:
        left_out = "; ".join(aside) or "nothing"
        raise ValueError(f"No column is left to predict {name!r} from. Set aside: {left_out}.")
    if len(known) < len(table):
        aside.append(f"the rows with no target ({len(table) - len(known):,})")

    plan = plan_folds(known, features, goal.y)
    judge = _best_judge(features, goal, plan, rounds, max_depth)
    booster, rows = _model_to_show(features, plan, judge)
    evidence = judge.evidence(best_placed(stored_scores(booster), SHUFFLED_COLUMNS))

    notes = {
        "Target": name if target else f"{name}, the last column (--target picks another)",
        "Task": goal.account,
        "Quality": f"predicting {name}, {judge.quality()}",
        "Held out": plan.account,
        "Set aside": "; ".join(aside),
        "Labels hidden": ", ".join(f"{column} ({WHY_HIDDEN})" for column in hidden),
        "Categories": ", ".join(features.names[i] for i in features.labels),
        "Dates": ", ".join(features.names[i] for i in features.dates),
        "Model": f"{judge.settings()}; trained on {len(rows):,} rows",
    }
    notes = {heading: note for heading, note in notes.items() if note}
    return Fitted(booster, rows, features, goal, evidence, notes)


def _within(setting: int | None, limit: int) -> bool:
    return setting is None or setting in range(1, limit + 1)


def _best_judge(
    features: Features, goal: Target, plan: Plan, rounds: int | None, max_depth: int | None
) -> Judge:
    """That of the depth with the lowest held-out loss."""
    eta, depths = ETA, DEPTHS
    if plan.is_large:  # so many rows bear long steps and deep trees
        eta, depths = LARGE_ETA, DEPTHS[-1:]
    if max_depth:
        depths = [max_depth]
    params = goal.params(plan.individual + 1) | {"eta": eta}
    judges = [Judge(features, goal, plan, params | {"max_depth": d}, rounds) for d in depths]
    return min(judges, key=lambda judge: judge.losses.mean())


def _model_to_show(features: Features, plan: Plan, judge: Judge) -> tuple[xgb.Booster, np.ndarray]:
    """The model of the only fold, or else one of all the rows. With it, the rows that it had."""
    if plan.is_large:
        return judge.boosters[0], judge.folds[0].train
    rows = np.arange(len(features.X))
    return xgb.train(judge.params, matrix(features, judge.target, rows), judge.rounds), rows
