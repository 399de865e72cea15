"""λ and the learning rate, which a model file forgets, found again from its splits.

Any one split can be made to fit by some λ, which proves nothing. So each split only proposes a
value, and a value is kept where other splits agree with it.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from .equations import ROUNDING, SIGNS, Equations, Guess
from .proposals import Proposals, for_eta, for_lambda, for_lambda_and_bonus, for_lambda_and_eta

WITNESSES, SHARE_OF_WITNESSES = 3, 0.05  # splits that must confirm a value, where others miss it
ROUGHLY, CLOSELY = 20, 0.5  # errors, in units of float32's rounding
DECIMALS = range(12)
SUREST = 9  # splits whose middle proposal is taken for α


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
    if not solved:
        return guess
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
