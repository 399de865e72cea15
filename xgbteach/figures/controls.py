"""The controls that several teaching figures have."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from ..core.example import Example
from ..core.trace import Model
from .inputs import require_whole
from .scene import Control

DEPTHS = range(1, 7)


def depth_control(max_depth: int | None, example: Example) -> Control:
    """It opens at `max_depth`, or else at the example's own."""
    depth = example.parameters(max_depth=max_depth)["max_depth"]
    require_whole("max_depth", depth)
    return Control("max_depth", depth, DEPTHS)


def with_stop(value: Any, stops: Sequence[Any]) -> Sequence[Any]:
    return stops if value in stops else sorted([*stops, value])


def setting_control(
    name: str, own: float, stops: Sequence[float], coarse: Sequence[float] = ()
) -> Control:
    """It opens at the example's `own` setting, which XGBoost has rounded to float32."""
    own = float(f"{own:.6g}")
    return Control(name, own, with_stop(own, stops), coarse)


class Plots:
    """The pairs of columns that a scatter can show. One feature is paired with the label."""

    def __init__(self, example: Example) -> None:
        names = [*example.names, example.target]
        features = range(max(2, len(example.columns)))
        self.axes = {f"{names[a]} and {names[b]}": (a, b) for a, b in combinations(features, 2)}
        self.example = example

    def control(self, kept: int = 3) -> Control:
        """It opens on the two features that gain most, and a page keeps the best `kept`."""
        if len(self.axes) == 1:
            return Control("plot", next(iter(self.axes)))
        best = np.argsort(-Model(self.example).scores()["total_gain"], kind="stable").tolist()
        (opening,) = self._among(best[:2])
        return Control("plot", opening, list(self.axes), coarse=self._among(best[:kept]))

    def _among(self, features: list[int]) -> list[str]:
        return [name for name, pair in self.axes.items() if set(pair) <= set(features)]
