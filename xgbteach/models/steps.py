"""Each node's step and G from the model alone, with no rows.

A node stores its step w = −G ÷ (H + λ) and its cover H, so G = −w × (H + λ).
"""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ..core.settings import Settings, one_spelling
from .equations import Equations, Guess
from .forest import Forest
from .solve import solve, solve_alpha

SOLVABLE = ("reg_lambda", "reg_alpha", "eta")
SAMPLE = 300  # splits that settings are solved from
# Up to XGBoost 3.3 these objectives replace each leaf's value after the tree has grown.
REPLACE_LEAVES = ("reg:absoluteerror", "reg:quantileerror")
# More equal steps than this, or more different covers among them, are no coincidence.
BY_CHANCE, COVERS_BY_CHANCE = 12, 2


class Steps:
    """`settings` are those in `params`, then the model's own where they fit, then solved ones."""

    def __init__(self, forest: Forest, params: dict[str, Any]) -> None:
        self.forest = forest
        self.recorded = Settings.of(forest.booster, params)
        self.told = one_spelling(params).keys() & set(SOLVABLE)
        self.has_eta = leaves_with_eta(forest)
        self.capped = capped_nodes(forest, self.has_eta)
        self.sample = self.equations(sample_of_splits(forest, self.capped))

        known = self.recorded
        if "eta" not in self.told:
            known = _with_rate_shown(known, rates_shown(forest, self.has_eta))
        self.guess = solve(self.sample, _first_guess(self.sample, known), self.told)

        self.settings = replace(known, reg_lambda=self.guess.reg_lambda)
        if known.eta:
            self.settings = replace(self.settings, eta=self.guess.eta)
        if "reg_alpha" not in self.told:
            alpha = solve_alpha(self.sample, self.guess, known.reg_alpha)
            self.settings = replace(self.settings, reg_alpha=alpha)

    @property
    def solved(self) -> dict[str, float]:
        """The settings that the model did not remember, and that its splits gave."""
        found = {name: getattr(self.settings, name) for name in SOLVABLE}
        return {name: v for name, v in found.items() if v != getattr(self.recorded, name)}

    @property
    def rate(self) -> float:
        """What turns a leaf's step into its value. A forest's trees share the learning rate."""
        return self.settings.eta / self.forest.parallel

    @cached_property
    def has_custom_objective(self) -> bool:
        """`xgb.train` records one as squared error, whose h would be the same in every round."""
        forest = self.forest
        if callable(getattr(forest.estimator, "objective", None)):
            return True
        if forest.objective != "reg:squarederror" or self.settings.subsample < 1:
            return False
        roots = forest.cover[forest.starts[:-1]]
        # A file forgets subsample, under which weighted covers go up as often as down.
        falls, rises = (np.diff(roots) < 0).sum(), (np.diff(roots) > 0).sum()
        return bool((roots % 1).any() and falls > 3 * rises + 4)

    def w(self, at: Any) -> np.ndarray:
        """The steps of the entries `at`, before the learning rate."""
        return self.guess.step(self._weight(at), self.has_eta[at])

    def G(self, at: Any) -> np.ndarray:
        return self.guess.G(self.w(at), self.forest.cover[at].astype(float))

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

    def _weight(self, at: Any) -> np.ndarray:
        """The trees of a forest share the learning rate, and that sharing is undone here."""
        sharing = np.where(self.has_eta[at], self.forest.parallel, 1)
        return self.forest.base_weight[at].astype(float) * sharing


def _with_rate_shown(recorded: Settings, rates: np.ndarray) -> Settings:
    if len(rates) and not np.isclose(rates[0], recorded.eta, rtol=1e-6):
        return replace(recorded, eta=float(f"{rates[0]:.7g}"))
    return recorded


def _first_guess(sample: Equations, known: Settings) -> Guess:
    guess = Guess(known.reg_lambda, known.eta or 1)  # a guess divides by its rate
    bounded = replace(guess, bonus=2 * known.reg_alpha)
    return max(guess, bounded, key=lambda each: sample.fits(each).sum())


def leaves_with_eta(forest: Forest) -> np.ndarray:
    """Up to XGBoost 3.4, hist and approx store a leaf's step with the learning rate in it."""
    has_eta = _leaves_that_move(forest) & (forest.base_weight == forest.value)
    if forest.objective in REPLACE_LEAVES:
        rates = rates_shown(forest, has_eta)
        if not np.allclose(rates, rates[:1], rtol=1e-5):  # the values say nothing of the steps
            return _leaves_that_move(forest)
    return has_eta


def rates_shown(forest: Forest, has_eta: np.ndarray) -> np.ndarray:
    """Any other leaf shows the learning rate, as its value divided by its step."""
    at = np.flatnonzero(_leaves_that_move(forest) & ~has_eta)[:SAMPLE]
    return forest.value[at].astype(float) / forest.base_weight[at] * forest.parallel


def _leaves_that_move(forest: Forest) -> np.ndarray:
    return ~forest.forks & (forest.depth >= 0) & (forest.base_weight != 0)


def capped_nodes(forest: Forest, has_eta: np.ndarray) -> np.ndarray:
    """Those that max_delta_step seems to have clipped: many share the largest step."""
    size = abs(forest.base_weight)
    capped = np.zeros(len(size), bool)
    for kind in (has_eta, ~has_eta):
        largest = kind & (size > 0) & (size == size[kind].max(initial=0))
        if largest.sum() > BY_CHANCE or len(np.unique(forest.cover[largest])) > COVERS_BY_CHANCE:
            capped |= largest
    return capped


def sample_of_splits(forest: Forest, capped: np.ndarray) -> np.ndarray:
    """Different splits: the smallest, where λ matters most, and others from every part."""
    at = forest.splits
    touched = capped[at] | capped[forest.left[at]] | capped[forest.right[at]]
    if not touched.all():
        at = at[~touched]
    if len(at) > SAMPLE:
        size = np.minimum(forest.cover[forest.left[at]], forest.cover[forest.right[at]])
        smallest = np.argpartition(size, SAMPLE // 3)[: SAMPLE // 3]
        spread = np.random.default_rng(0).integers(len(at), size=SAMPLE - len(smallest))
        at = at[np.concatenate([smallest, spread])]
    _, one_of_each = np.unique(forest.gain[at], return_index=True)
    return at[one_of_each]
