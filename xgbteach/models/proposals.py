"""A split's equation, rearranged for each unknown. Two unknowns take a pair of splits."""

from dataclasses import replace

import numpy as np

from .equations import SIGNS, Equations, Guess

Proposals = dict[str, np.ndarray]  # for each unknown, the value that each split or pair proposes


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
