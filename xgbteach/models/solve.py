"""λ and the learning rate, which a model file forgets, found again from its splits.

Any one split can be made to fit by some λ, which proves nothing. So each split only proposes a
value, and a value is kept where other splits agree with it.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from .equations import ROUNDING, SIGNS, Equations, Guess

WITNESSES, SHARE_OF_WITNESSES = 3, 0.05  # splits that must confirm a value, where others miss it
ROUGHLY, CLOSELY = 20, 0.5  # errors, in units of float32's rounding
DECIMALS = range(12)
SUREST = 9  # splits whose middle proposal is taken for α
Proposals = dict[str, np.ndarray]  # for each unknown, the value that each split or pair proposes


def solve(splits: Equations, first: Guess, told: Collection[str]) -> Guess:
    """Improve on `first` until it fits every split, or nothing helps. `told` fields stay."""
    ways = [for_lambda, for_lambda_and_bonus]
    if splits.has_eta.any():
        ways += [for_eta, for_lambda_and_eta]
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
    proposals = {name: np.maximum(values, 0) for name, values in proposals.items()}
    if any(len(values) < 2 for values in proposals.values()):
        return guess
    # The best proposal could owe its place to its own split alone. The second best cannot.
    second = np.argsort(_misses(splits, guess, proposals))[1]
    better = replace(guess, **{name: float(values[second]) for name, values in proposals.items()})

    fitted, unknowns = splits.fits(better).sum(), len(proposals)
    gained = fitted - splits.fits(guess).sum()
    if fitted == len(splits):
        is_confirmed = gained > unknowns
    else:  # among clipped splits, a few can agree on a wrong value by chance
        is_confirmed = gained >= max(WITNESSES * unknowns, SHARE_OF_WITNESSES * len(splits))
    return better if is_confirmed else guess


def _misses(splits: Equations, guess: Guess, proposals: Proposals) -> np.ndarray:
    """For each proposal, how many splits it misses. A near miss counts as a part of one."""
    # With two more axes, for the splits and their three nodes, all proposals are tried at once.
    stacked = {name: values.reshape(-1, 1, 1) for name, values in proposals.items()}
    errors = abs(splits.error(replace(guess, **stacked)))
    return np.fmin(errors, 1).sum(axis=1)


def _shortest(splits: Equations, guess: Guess, solved: list[str]) -> Guess:
    """Each value with as few decimals as fit as well, since people type 0.1 and not 0.0999999."""
    splits = splits[splits.fits(guess, within=ROUGHLY)]
    guess = _refined(splits, guess, solved)
    needed = splits.fits(guess, within=CLOSELY).sum()
    for place, name in enumerate(solved):
        for rounded in _roundings(splits, guess, name, free=solved[place + 1 :]):
            if splits.fits(rounded, within=CLOSELY).sum() >= needed:
                guess = rounded
                break
    return guess


def _roundings(splits: Equations, guess: Guess, name: str, free: list[str]) -> Iterator[Guess]:
    """`guess` with `name` rounded to 0, 1, 2… decimals, and the `free` values fitted to that."""
    for decimals in DECIMALS:
        rounded = replace(guess, **{name: round(getattr(guess, name), decimals)})
        if rounded.eta > 0:
            yield _refined(splits, rounded, free)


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


def solve_alpha(splits: Equations, guess: Guess, alpha: float) -> float:
    """α from the splits that fit `guess`, or `alpha` again if it fits them or nothing else does.

    A step gives G after α has moved it towards 0. Before that, the two sides added up to the whole.
    """
    splits = splits[splits.fits(guess) & (splits.weight != 0).all(axis=1)]
    if len(splits) < 2:
        return alpha
    moved = guess.G(splits.steps(guess), splits.cover)
    proposals = -(moved @ SIGNS) / (np.sign(moved) @ SIGNS)
    slack = ROUNDING * abs(moved).sum(axis=1)

    def support(value: float) -> int:
        return int((abs(proposals - value) <= slack).sum())

    surest = proposals[np.argsort(slack)[:SUREST]]
    found = max(0.0, float(np.median(surest)))
    candidates = [alpha, *(round(found, decimals) for decimals in DECIMALS)]
    best = max(candidates, key=support)  # of equally good ones, the earliest
    return best if support(best) > len(splits) / 2 else alpha


def for_lambda(splits: Equations, guess: Guess) -> Proposals:
    """λ adds λ·(w_L² + w_R² − w²) to the gain that a split would have without it."""
    added = splits.gain - splits.scores(replace(guess, reg_lambda=0)) @ SIGNS
    return {"reg_lambda": added / (splits.steps(guess) ** 2 @ SIGNS)}


def for_eta(splits: Equations, guess: Guess) -> Proposals:
    """With x = 1 ÷ eta, a split that has a leaf says a·x² + b·x + c = 0."""
    splits = splits[splits.has_eta.any(axis=1)]
    leaves = splits.weight * splits.has_eta
    a = (leaves**2 * (splits.cover + guess.reg_lambda)).sum(axis=1)
    b = guess.bonus * abs(leaves).sum(axis=1)
    c = (splits.scores(guess) * ~splits.has_eta) @ SIGNS - splits.gain
    return {"eta": 1 / np.fmax(*_roots(a, b, c))}


def for_lambda_and_bonus(splits: Equations, guess: Guess) -> Proposals:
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


def for_lambda_and_eta(splits: Equations, guess: Guess) -> Proposals:
    """For shallow trees, where every split has a leaf.

    Each split says eta² = (a + λ·b) ÷ (c − λ·d), and two of them must give the same eta.
    """
    leaves, inner = splits.weight**2 * splits.has_eta, splits.weight**2 * ~splits.has_eta
    a1, a2 = _halves((leaves * splits.cover) @ SIGNS)
    b1, b2 = _halves(leaves @ SIGNS)
    c1, c2 = _halves(splits.gain - (inner * splits.cover) @ SIGNS)
    d1, d2 = _halves(inner @ SIGNS)
    # (a1 + λ·b1)(c2 − λ·d2) = (a2 + λ·b2)(c1 − λ·d1), multiplied out
    squared = b2 * d1 - b1 * d2
    linear = b1 * c2 - a1 * d2 - b2 * c1 + a2 * d1
    constant = a1 * c2 - a2 * c1
    lambdas = _roots(squared, linear, constant)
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
