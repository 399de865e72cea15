"""XGBoost's arithmetic: from the sums of g and h to leaves and gain."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .settings import Settings


def best_step(G: Any, H: Any, settings: Settings) -> Any:
    """A leaf's value before the learning rate: −G / (H + λ)."""
    return -shrunk(G, settings) / curvature(H, settings)


def score(G: Any, H: Any, settings: Settings) -> Any:
    """G² / (H + λ). Gain is this for the left side, plus the right side, minus the parent."""
    return shrunk(G, settings) ** 2 / curvature(H, settings)


def curvature(H: Any, settings: Settings) -> Any:
    """H + λ, and a trifle more, so that no rows and no penalty give a step of 0 and not 0 / 0."""
    return H + settings.reg_lambda + 1e-16


def shrunk(G: Any, settings: Settings) -> Any:
    """G moved towards 0 by α."""
    if not settings.reg_alpha:
        return G
    return np.sign(G) * np.maximum(abs(G) - settings.reg_alpha, 0)


@dataclass(frozen=True)
class Sums:
    """G and H of a group of rows."""

    G: float
    H: float

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(cancelled(self.G + other.G, abs(self.G) + abs(other.G)), self.H + other.H)


def sums_of(g: np.ndarray, h: np.ndarray) -> Sums:
    errors = g.tolist()
    return Sums(cancelled(sum(errors), sum(map(abs, errors))), sum(h.tolist()))


def cancelled(total: float, size: float) -> float:
    """`total`, or 0 where it is only the rounding left over from terms of this `size`."""
    return 0.0 if abs(total) <= 1e-5 * size else total


def gain(left: Sums, right: Sums, settings: Settings) -> float:
    """How much better two groups score apart than together."""
    parent = left + right
    apart = score(left.G, left.H, settings) + score(right.G, right.H, settings)
    return float(apart - score(parent.G, parent.H, settings))
