"""The split search by hand, as XGBoost's exact method does it on rows without blanks."""

from dataclasses import dataclass

import numpy as np

from ..models.forest import VERSION
from .formulas import score
from .settings import Settings

# Two cuts whose gains are equal on paper are told apart by rounding, which changed in 3.4.
ROUNDS_THE_STEP = VERSION >= (3, 4)


@dataclass(frozen=True)
class Cut:
    feature: int
    threshold: float
    G_left: float
    H_left: float
    G_right: float
    H_right: float
    gain: float

    def allowed(self, settings: Settings) -> bool:
        return min(self.H_left, self.H_right) >= settings.min_child_weight


def candidates(X: np.ndarray, g: np.ndarray, h: np.ndarray, settings: Settings) -> list[Cut]:
    """A cut halfway between each pair of neighbouring values, by feature and then threshold."""
    cuts, G, H = [], g.sum(dtype=float), h.sum(dtype=float)
    for feature, column in enumerate(X.astype(np.float32).T):
        order = np.argsort(column)
        x = column[order]
        GL, HL = g[order].cumsum(dtype=float)[:-1], h[order].cumsum(dtype=float)[:-1]
        gain = score(GL, HL, settings) + score(G - GL, H - HL, settings) - score(G, H, settings)
        table = np.column_stack([(x[:-1] + x[1:]) / 2, GL, HL, G - GL, H - HL, gain])
        cuts += [Cut(feature, *row) for row in table[x[:-1] < x[1:]].tolist()]
    return cuts


def choose(cuts: list[Cut], settings: Settings) -> Cut:
    """XGBoost's choice: the highest gain as float32 sees it. A tie goes to the earliest column,
    at its highest threshold."""
    f32 = np.float32

    def rounded(G: float, H: float) -> np.float32:
        H += settings.reg_lambda
        if not ROUNDS_THE_STEP:
            return f32(G * G) / f32(H)
        step = f32(-G / H)
        return f32(-(2 * G * float(step) + H * float(step * step)))

    def order(cut: Cut) -> tuple[np.float32, int, float]:
        sides = rounded(cut.G_left, cut.H_left) + rounded(cut.G_right, cut.H_right)
        return sides, -cut.feature, cut.threshold

    return max(cuts, key=order)
