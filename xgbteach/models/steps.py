"""Each node's step and G from the model alone, with no rows.

A node stores its step w = −G ÷ (H + λ) and its cover H, so G = −w × (H + λ).
"""

from dataclasses import replace
from typing import Any

import numpy as np

from ..core.settings import Settings, one_spelling
from .equations import Equations, Guess
from .forest import Forest
from .solve import solve, solve_alpha

SAMPLE = 300  # splits that settings are solved from
SOLVABLE = ("reg_lambda", "reg_alpha", "eta")
# Up to XGBoost 3.3 these objectives replace each leaf's value after the tree has grown.
REPLACE_LEAVES = ("reg:absoluteerror", "reg:quantileerror")


class Steps:
    """`settings` are those in `params`, then the model's own where they fit, then solved ones."""

    def __init__(self, forest: Forest, params: dict[str, Any]) -> None:
        self.forest = forest
        self.recorded = Settings.of(forest.booster, params)
        self.told = one_spelling(params).keys() & set(SOLVABLE)
        self.has_eta, eta = self._read_leaves()

        self.capped = self._capped()
        self.sample = self.equations(self._sample())
        self.guess = solve(self.sample, self._first_guess(eta), self.told)
        alpha = self.recorded.reg_alpha
        if "reg_alpha" not in self.told:
            alpha = solve_alpha(self.sample, self.guess, alpha)
        eta = self.guess.eta if eta else 0  # a guess divides by its rate, so it is never 0
        self.settings = replace(
            self.recorded, reg_lambda=self.guess.reg_lambda, eta=eta, reg_alpha=alpha
        )

    @property
    def solved(self) -> dict[str, float]:
        """The settings that the model did not remember, and that its splits gave."""
        found = {name: getattr(self.settings, name) for name in SOLVABLE}
        return {name: v for name, v in found.items() if v != getattr(self.recorded, name)}

    @property
    def rate(self) -> float:
        """What turns a leaf's step into its value. A forest's trees share the learning rate."""
        return self.settings.eta / self.forest.parallel

    def w(self, at: Any) -> np.ndarray:
        """The steps of the entries `at`, before the learning rate."""
        return self._weight(at) / np.where(self.has_eta[at], self.guess.eta, 1)

    def G(self, at: Any) -> np.ndarray:
        """With reg_alpha, this is G after α has moved it towards 0."""
        return -self.w(at) * (self.forest.cover[at].astype(float) + self.guess.reg_lambda)

    def fits(self, at: np.ndarray) -> np.ndarray:
        """Whether the steps and covers give the gains that the splits `at` store."""
        return self.equations(at).fits(self.guess)

    def explain(self, at: int) -> bool:
        """A split must fit. Of a leaf the parent must, and the rate must give its value."""
        forest = self.forest
        if forest.forks[at]:
            return bool(self.fits(np.array([at]))[0])
        parent = int(forest.parent[at])
        gives_value = bool(np.isclose(self.rate * self.w(at), forest.value[at], atol=0))
        return parent >= 0 and self.explain(parent) and gives_value

    def equations(self, at: np.ndarray) -> Equations:
        forest = self.forest
        nodes = np.column_stack([forest.left[at], forest.right[at], at])
        cover, gain = forest.cover[nodes].astype(float), forest.gain[at].astype(float)
        return Equations(self._weight(nodes), self.has_eta[nodes], cover, gain)

    def _read_leaves(self) -> tuple[np.ndarray, float]:
        """Which nodes store their step with the learning rate in it, and the rate to start from.

        Up to XGBoost 3.4, the leaves of hist and approx do. Any other leaf shows the rate, as its
        value divided by its step.
        """
        forest, eta = self.forest, self.recorded.eta
        leaves = ~forest.forks & (forest.depth >= 0) & (forest.base_weight != 0)
        has_eta = leaves & (forest.base_weight == forest.value)
        others = np.flatnonzero(leaves & ~has_eta)[:SAMPLE]
        shown = forest.value[others].astype(float) / forest.base_weight[others] * forest.parallel

        if forest.objective in REPLACE_LEAVES and not np.allclose(shown, shown[:1], rtol=1e-5):
            return leaves, eta
        if len(shown) and "eta" not in self.told and not np.isclose(shown[0], eta, rtol=1e-6):
            eta = float(f"{shown[0]:.7g}")
        return has_eta, eta

    def _weight(self, at: Any) -> np.ndarray:
        """The trees of a forest share the learning rate, and that sharing is undone here."""
        sharing = np.where(self.has_eta[at], self.forest.parallel, 1)
        return self.forest.base_weight[at].astype(float) * sharing

    def _first_guess(self, eta: float) -> Guess:
        guess = Guess(self.recorded.reg_lambda, eta or 1)
        if not self.recorded.reg_alpha:
            return guess
        bounded = replace(guess, bonus=2 * self.recorded.reg_alpha)
        return max(guess, bounded, key=lambda each: self.sample.fits(each).sum())

    def _sample(self) -> np.ndarray:
        """Different splits: the smallest, where λ matters most, and others from every part."""
        forest, at = self.forest, self.forest.splits
        capped = self.capped[at] | self.capped[forest.left[at]] | self.capped[forest.right[at]]
        if not capped.all():
            at = at[~capped]
        if len(at) > SAMPLE:
            size = np.minimum(forest.cover[forest.left[at]], forest.cover[forest.right[at]])
            smallest = np.argpartition(size, SAMPLE // 3)[: SAMPLE // 3]
            spread = np.random.default_rng(0).integers(len(at), size=SAMPLE - len(smallest))
            at = at[np.concatenate([smallest, spread])]
        _, one_of_each = np.unique(forest.gain[at], return_index=True)
        return at[one_of_each]

    def _capped(self) -> np.ndarray:
        """The nodes that max_delta_step seems to have clipped: many share the largest step."""
        size = abs(self.forest.base_weight)
        capped = np.zeros(len(size), bool)
        for kind in (self.has_eta, ~self.has_eta):
            largest = kind & (size == size[kind].max(initial=0))
            if len(np.unique(self.forest.cover[largest])) > 2 or largest.sum() > 12:
                capped |= largest
        return capped
