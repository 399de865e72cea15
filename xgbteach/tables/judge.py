"""Models trained on each fold, and what their held-out rows say: when to stop, and what helps."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import xgboost as xgb
from scipy.special import stdtr

from .features import Features
from .folds import Fold, Plan
from .target import Target

LEARNING = 10  # rounds times the learning rate, at most
PATIENCE = 10  # rounds without a better loss
JUDGED_ROWS = 5000  # of each fold's held-out rows
SHUFFLES = 10  # of each column, where the rows are few
# How often luck may do as well. Folds share their training rows, and so their luck, which is why
# these are stricter than usual: a column of noise is named in about 3 tables of 100.
LUCK_OF_MODEL, LUCK_OF_LEADER, LUCK_OF_OTHERS = 0.05, 0.01, 0.001


def matrix(features: Features, target: Target, rows: np.ndarray) -> xgb.DMatrix:
    """Without the names, since XGBoost refuses some."""
    kinds = ["c" if i in features.labels else "q" for i in range(len(features.names))]
    X, y = features.X[rows], target.y[rows]
    return xgb.DMatrix(X, y, feature_types=kinds, enable_categorical=True)


@dataclass
class Evidence:
    rises: np.ndarray  # of the held-out loss, when each column is shuffled; NaN if it was not
    helps: list[int]  # the columns whose rise is beyond chance, the largest first


class Judge:
    """Trains for `rounds` rounds or, without them, for as long as the held-out loss falls."""

    def __init__(
        self,
        features: Features,
        target: Target,
        plan: Plan,
        params: dict[str, Any],
        rounds: int | None,
    ) -> None:
        self.X, self.target, self.rng = features.X, target, np.random.default_rng(0)
        self.params = params
        self.folds = [
            Fold(fold.train, self.rng.permutation(fold.held)[:JUDGED_ROWS]) for fold in plan.folds
        ]
        self.rows = np.concatenate([fold.held for fold in self.folds])
        self.groups = np.unique(plan.groups[self.rows], return_inverse=True)[1]

        self.boosters = self._trained(features, rounds)
        self.rounds = self.boosters[0].num_boosted_rounds()

        pairs = zip(self.boosters, self.folds)
        self.predicted = np.concatenate([b.inplace_predict(self.X[f.held]) for b, f in pairs])
        self.blind = target.blind_guess(self.rows)
        self.losses = target.losses(self.predicted, self.rows)
        self.blind_losses = target.losses(self.blind, self.rows)

    def _trained(self, features: Features, rounds: int | None) -> list[xgb.Booster]:
        """A model for each fold. They grow in step, so that their joint loss says when to stop."""
        train = [matrix(features, self.target, fold.train) for fold in self.folds]
        held = [matrix(features, self.target, fold.held) for fold in self.folds]
        boosters = [xgb.Booster(self.params, pair) for pair in zip(train, held)]
        curve: list[float] = []
        for round_ in range(rounds or round(LEARNING / self.params["eta"])):
            for booster, rows in zip(boosters, train):
                booster.update(rows, round_)
            predicted = np.concatenate([b.predict(rows) for b, rows in zip(boosters, held)])
            curve.append(self.target.losses(predicted, self.rows).mean())
            if not rounds and round_ - np.argmin(curve) >= PATIENCE:
                break
        best = rounds or int(np.argmin(curve)) + 1
        return [booster[:best] for booster in boosters]

    def evidence(self, columns: np.ndarray) -> Evidence:
        """Shuffle each of `columns`, and test whether the rows' losses rise by more than luck."""
        rises, luck = np.full(self.X.shape[1], np.nan), {}
        for column in columns.tolist():
            change = self._changes(column)
            rises[column] = change.mean()
            luck[column] = self._luck(change) * len(rises)  # each column is one more chance
        ranked = sorted(luck, key=lambda column: -rises[column])
        limits = dict.fromkeys(ranked, LUCK_OF_OTHERS)
        if self._luck(self.blind_losses - self.losses) < LUCK_OF_MODEL:
            limits[ranked[0]] = LUCK_OF_LEADER  # the model beats a blind guess, so something helps
        return Evidence(rises, [column for column in ranked if luck[column] < limits[column]])

    def _changes(self, column: int) -> np.ndarray:
        """How far each held-out row's loss rises when it gets the values of others in its fold."""
        times = int(np.clip(2 * JUDGED_ROWS // len(self.rows), 1, SHUFFLES))
        shuffled = []
        for booster, fold in zip(self.boosters, self.folds):
            rows = np.tile(fold.held, times)
            others = np.concatenate([self.rng.permutation(fold.held) for _ in range(times)])
            X = self.X[rows]
            X[:, column] = self.X[others, column]
            losses = self.target.losses(booster.inplace_predict(X), rows)
            shuffled.append(losses.reshape(times, -1))
        # Subtract first: the rounding of a mean would pass for a steady rise.
        return (np.hstack(shuffled) - self.losses).mean(axis=0)

    def _luck(self, change: np.ndarray) -> float:
        """How often luck gives so large a mean rise: a t-test in which a group counts once."""
        count = self.groups.max() + 1
        deviations = np.bincount(self.groups, change - change.mean())
        if count < 2 or not deviations.any():
            return 1
        error = np.sqrt(deviations @ deviations * count / (count - 1))
        return float(stdtr(count - 1, -change.sum() / error))

    def quality(self) -> str:
        loss, blind_loss = self.losses.mean(), self.blind_losses.mean()
        if not self.target.classes:
            explained = 1 - loss / blind_loss if blind_loss else 0
            return f"held-out R² is {explained:z.2f}, against 0 for always guessing the mean"
        ours = self.target.accuracy(self.predicted, self.rows)
        blind = self.target.accuracy(self.blind, self.rows)
        return (
            f"held-out accuracy is {ours:.1%}, against {blind:.1%} for always guessing the "
            f"commonest class (log loss {loss:.3f} against {blind_loss:.3f})"
        )

    def settings(self) -> str:
        return (
            "{objective}, max_depth {max_depth}, learning rate {eta}, "
            "min_child_weight {min_child_weight:g}, rounds {rounds}"
        ).format(rounds=self.rounds, **self.params)
