"""Models trained on each fold, and what their held-out rows say: when to stop, and what helps."""

from functools import cached_property
from typing import Any

import numpy as np
import scipy  # which loads its slow parts only when they are used
import xgboost as xgb

from ..core.metrics import stored_scores
from ..models.scores import best_placed
from .features import Features
from .folds import Folds
from .target import Target

Params = dict[str, Any]
LEARNING = 10  # rounds times the learning rate, at most
PATIENCE = 10  # rounds without a better loss
SHUFFLED_COLUMNS, SHUFFLED_ROWS = 50, 10_000  # few rows are shuffled up to ten times
# How often luck may do as well. Folds share their training rows, and so their luck, which is why
# these are stricter than usual: a column of noise is named in about 3 tables of 100.
LUCK_OF_MODEL, LUCK_OF_LEADER, LUCK_OF_OTHERS = 0.05, 0.01, 0.001


class CrossValidation:
    """Trains for `rounds` rounds or, without them, for as long as the held-out loss falls."""

    def __init__(
        self, features: Features, target: Target, folds: Folds, params: Params, rounds: int | None
    ) -> None:
        self.X, self.target, self.params = features.X, target, params
        self.held = [held for _, held in folds.pairs]
        self.rows, self.groups = np.concatenate(self.held), folds.groups

        # The models grow in step, so that their joint loss says when to stop.
        matrices = [[features.matrix(target.y, rows) for rows in pair] for pair in folds.pairs]
        boosters = [xgb.Booster(params, pair) for pair in matrices]
        lowest, self.rounds = np.inf, 0
        for round_ in range(rounds or round(LEARNING / params["eta"])):
            for booster, (train, _) in zip(boosters, matrices):
                booster.update(train, round_)
            predicted = np.concatenate([b.predict(m[1]) for b, m in zip(boosters, matrices)])
            losses = self.target.losses(predicted, self.rows)
            if rounds or losses.mean() < lowest:
                lowest, self.rounds = losses.mean(), round_ + 1
                self.predicted, self.losses = predicted, losses
            elif round_ + 1 - self.rounds >= PATIENCE:
                break
        self.boosters = [booster[: self.rounds] for booster in boosters]
        self.blind = target.losses(target.blind_guess(), self.rows)

    @cached_property
    def changes(self) -> dict[int, np.ndarray]:
        """For the best-placed columns, how far each row's loss rises when that one is shuffled."""
        columns = best_placed(stored_scores(self.boosters[0]), SHUFFLED_COLUMNS)
        return {column: self._changes(column) for column in columns.tolist()}

    def rises(self) -> np.ndarray:
        columns = range(self.X.shape[1])
        return np.array([np.mean(self.changes.get(column, np.nan)) for column in columns])

    def helping(self) -> list[int]:
        """The columns whose rise is beyond luck, the largest first. Each is one more chance."""
        luck = {c: self._luck(change) * self.X.shape[1] for c, change in self.changes.items()}
        ranked = sorted(luck, key=lambda column: -self.changes[column].mean())
        limits = dict.fromkeys(ranked, LUCK_OF_OTHERS)
        if self._luck(self.blind - self.losses) < LUCK_OF_MODEL:
            limits[ranked[0]] = LUCK_OF_LEADER  # the model beats a blind guess, so something helps
        return [column for column in ranked if luck[column] < limits[column]]

    def confirms(self, column: int, chances: int) -> bool:
        """A test by ranks, because a few stretches often hold most of the loss."""
        sums = np.bincount(self.groups[self.rows], self.changes.get(column, 0 * self.losses))
        return bool(
            sums.sum() > 0
            and scipy.stats.wilcoxon(sums, alternative="greater")[1] * chances < LUCK_OF_OTHERS
        )

    def _changes(self, column: int) -> np.ndarray:
        """Each held-out row gets the values of others in its own fold."""
        rng = np.random.default_rng(column)
        times = int(np.clip(SHUFFLED_ROWS // len(self.rows), 1, 10))
        shuffled = []
        for booster, held in zip(self.boosters, self.held):
            rows = np.tile(held, (times, 1))
            X = self.X[rows.ravel()]
            X[:, column] = self.X[rng.permuted(rows, axis=1).ravel(), column]
            losses = self.target.losses(booster.inplace_predict(X), rows.ravel())
            shuffled.append(losses.reshape(times, -1))
        # Subtract first: the rounding of a mean would pass for a steady rise.
        return (np.hstack(shuffled) - self.losses).mean(axis=0)

    def _luck(self, change: np.ndarray) -> float:
        """How often luck gives so large a mean rise: a t-test in which a group counts once."""
        deviations = np.bincount(self.groups[self.rows], change - change.mean())
        count = len(np.unique(self.groups))
        if not deviations.any():
            return 1
        error = np.sqrt(deviations @ deviations * count / (count - 1))
        return float(scipy.special.stdtr(count - 1, -change.sum() / error))
