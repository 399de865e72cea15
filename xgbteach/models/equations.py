"""What ties a model's stored numbers to the settings that it was trained with.

Every node stores its step w and its cover H, so every split must satisfy

    gain = w_L²(H_L + λ) + w_R²(H_R + λ) − w²(H + λ)
"""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

SIGNS = np.array([1, 1, -1])  # left + right − parent
ROUNDING = 2e-6  # float32 leaves a gain no more exact than this share of its three scores


@dataclass(frozen=True)
class Guess:
    """One guess, as numbers, or many at once, as arrays."""

    reg_lambda: Any
    eta: Any
    # Before XGBoost 3.4, a model whose steps are bounded adds 2α·|w| to each score. This is 2α.
    bonus: Any = 0.0

    def step(self, weight: Any, has_eta: Any) -> Any:
        return weight / np.where(has_eta, self.eta, 1)

    def G(self, step: Any, cover: Any) -> Any:
        """With reg_alpha, this is G after α has moved it towards 0."""
        return -step * (cover + self.reg_lambda)


@dataclass(frozen=True)
class Equations:
    """A line for each split. The three columns are its left child, its right child and itself."""

    weight: np.ndarray  # w or, where `has_eta`, the learning rate times w
    has_eta: np.ndarray
    cover: np.ndarray
    gain: np.ndarray

    def __len__(self) -> int:
        return len(self.gain)

    def __getitem__(self, lines: Any) -> "Equations":
        return Equations(*(getattr(self, field.name)[lines] for field in fields(self)))

    def steps(self, guess: Guess) -> np.ndarray:
        return guess.step(self.weight, self.has_eta)

    def scores(self, guess: Guess) -> np.ndarray:
        w = self.steps(guess)
        return w**2 * (self.cover + guess.reg_lambda) + guess.bonus * abs(w)

    def error(self, guess: Guess) -> np.ndarray:
        """How far each gain is from the stored one. From −1 to 1 is only rounding."""
        scores = self.scores(guess)
        return (scores @ SIGNS - self.gain) / (ROUNDING * scores.sum(axis=-1) + 1e-30)

    def fits(self, guess: Guess, within: float = 1) -> np.ndarray:
        return abs(self.error(guess)) <= within
