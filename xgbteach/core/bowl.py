"""Why a step and a score are what they are: a leaf's loss, against its step, is a bowl."""

from dataclasses import dataclass
from typing import Any

from .formulas import Sums, best_step, curvature, score
from .settings import Settings


@dataclass(frozen=True)
class Bowl:
    sums: Sums
    settings: Settings

    def __post_init__(self) -> None:
        if self.settings.reg_alpha:
            raise ValueError("reg_alpha puts a corner in the bowl: use an Example without it.")

    @property
    def slope(self) -> float:
        return self.sums.G

    @property
    def curvature(self) -> float:
        return curvature(self.sums.H, self.settings)

    def change(self, step: Any) -> Any:
        """How the loss changes when every row takes `step`, with the penalty ½·λ·step² in it."""
        return self.slope * step + self.curvature * step**2 / 2

    @property
    def bottom(self) -> float:
        return float(best_step(self.sums.G, self.sums.H, self.settings))

    @property
    def drop(self) -> float:
        return float(score(self.sums.G, self.sums.H, self.settings)) / 2
