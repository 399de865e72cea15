"""λ and the learning rate, which a model file forgets, found again from its splits.

Every node stores its step w and its cover H, so every split must satisfy

    gain = w_L²(H_L + λ) + w_R²(H_R + λ) − w²(H + λ)

Any one split can be made to fit by some λ, which proves nothing. So each split only proposes a
value, and a value is kept where other splits agree with it.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, fields, replace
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
        return self.weight / np.where(self.has_eta, guess.eta, 1)

    def scores(self, guess: Guess) -> np.ndarray:
        w = self.steps(guess)
        return w**2 * (self.cover + guess.reg_lambda) + guess.bonus * abs(w)

    def error(self, guess: Guess) -> np.ndarray:
        """How far each gain is from the stored one. From −1 to 1 is only rounding."""
        scores = self.scores(guess)
        return (scores @ SIGNS - self.gain) / (ROUNDING * scores.sum(axis=-1) + 1e-30)

    def fits(self, guess: Guess, within: float = 1) -> np.ndarray:
        return abs(self.error(guess)) <= within


Proposals = dict[str, np.ndarray]  # for each unknown, the value that each split or pair proposes


def solve(splits: Equations, first: Guess, told: Collection[str]) -> Guess:
    """Improve on `first` until it fits every split, or nothing helps. `told` fields stay."""
    ways: list[Callable[[Equations, Guess], Proposals]] = [_lambda, _lambda_and_bonus]
    if splits.has_eta.any():
        ways += [_eta, _lambda_and_eta]
    guess = first
    with np.errstate(all="ignore"):  # a split that says nothing proposes NaN or infinity
        for propose in ways:
            if splits.fits(guess).all():
                break
            proposals = propose(splits, guess)
            if not proposals.keys() & told:
                guess = _vote(splits, guess, proposals)
        solved = [name for name, value in vars(guess).items() if value != getattr(first, name)]
        return _shortest(splits, guess, solved)


def _vote(splits: Equations, guess: Guess, proposals: Proposals) -> Guess:
    """The proposal that the splits agree on, or else `guess` again."""
    if len(next(iter(proposals.values()))) < 2:
        return guess
    proposals = {name: np.maximum(values, 0) for name, values in proposals.items()}
    every = replace(guess, **{name: v[:, None, None] for name, v in proposals.items()})
    misses = np.fmin(abs(splits.error(every)), 1).sum(axis=1)
    # The best proposal could owe its place to its own split alone. The second best cannot.
    second = np.argsort(misses)[1]
    better = replace(guess, **{name: float(v[second]) for name, v in proposals.items()})

    fitted, unknowns = splits.fits(better).sum(), len(proposals)
    gained = fitted - splits.fits(guess).sum()
    if fitted == len(splits):
        return better if gained > unknowns else guess
    # Among clipped splits, a few can agree on a wrong value by chance.
    return better if gained >= max(3 * unknowns, 0.05 * len(splits)) else guess


def _shortest(splits: Equations, guess: Guess, solved: list[str]) -> Guess:
    """Each value with as few decimals as fit as well, since people type 0.1 and not 0.0999999."""
    if not solved:
        return guess
    splits = splits[splits.fits(guess, within=20)]
    guess = _refined(splits, guess, solved)
    close = splits.fits(guess, within=0.5).sum()
    for done, name in enumerate(solved, 1):
        for decimals in range(12):
            short = replace(guess, **{name: round(getattr(guess, name), decimals)})
            if short.eta > 0:
                short = _refined(splits, short, solved[done:])
                if splits.fits(short, within=0.5).sum() >= close:
                    guess = short
                    break
    return guess


def _refined(splits: Equations, guess: Guess, names: list[str]) -> Guess:
    """One step of least squares, which settles the last digits of the values `names`."""
    if not names:
        return guess
    error, nudge = splits.error(guess), 1e-9
    nudged = [replace(guess, **{name: getattr(guess, name) + nudge}) for name in names]
    slopes = np.column_stack([(splits.error(each) - error) / nudge for each in nudged])
    changes = np.linalg.lstsq(slopes, -error)[0].tolist()
    values = {name: max(0.0, getattr(guess, name) + d) for name, d in zip(names, changes)}
    return replace(guess, **values)


def _lambda(splits: Equations, guess: Guess) -> Proposals:
    rest = splits.gain - splits.scores(replace(guess, reg_lambda=0)) @ SIGNS
    return {"reg_lambda": rest / (splits.steps(guess) ** 2 @ SIGNS)}


def _eta(splits: Equations, guess: Guess) -> Proposals:
    """With x = 1 ÷ eta, a split that has a leaf is a quadratic equation in x."""
    splits = splits[splits.has_eta.any(axis=1)]
    leaves = splits.weight * splits.has_eta
    a = (leaves**2 * (splits.cover + guess.reg_lambda)).sum(axis=1)
    b = guess.bonus * abs(leaves).sum(axis=1)
    c = (splits.scores(guess) * ~splits.has_eta) @ SIGNS - splits.gain
    return {"eta": 1 / np.fmax(*_roots(a, b, c))}


def _lambda_and_bonus(splits: Equations, guess: Guess) -> Proposals:
    """Each split says λ·a + bonus·b = c, and two such lines cross."""
    splits = splits[~splits.has_eta.any(axis=1)]
    a1, a2 = _halves(splits.weight**2 @ SIGNS)
    b1, b2 = _halves(abs(splits.weight) @ SIGNS)
    c1, c2 = _halves(splits.gain - (splits.weight**2 * splits.cover) @ SIGNS)
    determinant = a1 * b2 - a2 * b1
    return {
        "reg_lambda": (c1 * b2 - c2 * b1) / determinant,
        "bonus": (a1 * c2 - a2 * c1) / determinant,
    }


def _lambda_and_eta(splits: Equations, guess: Guess) -> Proposals:
    """For shallow trees, where every split has a leaf.

    Each split says eta² = (a + λ·b) ÷ (c − λ·d), and two of them must give the same eta.
    """
    leaves, inner = splits.weight**2 * splits.has_eta, splits.weight**2 * ~splits.has_eta
    a1, a2 = _halves((leaves * splits.cover) @ SIGNS)
    b1, b2 = _halves(leaves @ SIGNS)
    c1, c2 = _halves(splits.gain - (inner * splits.cover) @ SIGNS)
    d1, d2 = _halves(inner @ SIGNS)
    lambdas = _roots(b2 * d1 - b1 * d2, b1 * c2 - a1 * d2 - b2 * c1 + a2 * d1, a1 * c2 - a2 * c1)
    etas = np.sqrt((a1 + a2 + lambdas * (b1 + b2)) / (c1 + c2 - lambdas * (d1 + d2)))
    return {"reg_lambda": lambdas.ravel(), "eta": etas.ravel()}


def _halves(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs in which no split takes part twice."""
    half = len(values) // 2
    return values[:half], values[half : 2 * half]


def _roots(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    """Both x with a·x² + b·x + c = 0, in a form that stays exact where a is close to 0."""
    q = -(b + np.copysign(np.sqrt(b**2 - 4 * a * c), b)) / 2
    return np.array([q / a, c / q])


def solve_alpha(splits: Equations, guess: Guess, alpha: float) -> float:
    """α from the splits that fit `guess`, or `alpha` again if it fits them or nothing else does.

    A step gives G after α has moved it towards 0. Before that, the two sides added up to the whole.
    """
    splits = splits[splits.fits(guess) & (splits.weight != 0).all(axis=1)]
    moved = -splits.steps(guess) * (splits.cover + guess.reg_lambda)
    proposals = -(moved @ SIGNS) / (np.sign(moved) @ SIGNS)
    slack = ROUNDING * abs(moved).sum(axis=1)

    def support(value: float) -> int:
        return int((abs(proposals - value) <= slack).sum())

    if len(splits) < 2:
        return alpha
    surest = proposals[np.argsort(slack)[:9]]
    found = max(0.0, float(np.median(surest)))
    best = max([alpha, *(round(found, decimals) for decimals in range(9))], key=support)
    return best if support(best) > len(splits) / 2 else alpha
