"""What a teaching figure is given: its rows, and the controls that several figures have."""

from collections.abc import Sequence
from itertools import combinations
from numbers import Integral
from typing import Any

import numpy as np

from ..core.example import Example
from ..core.toy import ten_rows
from ..core.trace import Model
from .scene import Control

AS_EXAMPLE = 'example=xt.Example(table, "target"), where the table holds the labels too'
DEPTHS = range(1, 7)


def chosen(example: Example | None, data_seed: int = 0, label_seed: int = 0) -> Example:
    for seed in (data_seed, label_seed):
        require_whole("A seed", seed)
    if example is None:
        if not (0 <= data_seed < 2**32 and 0 <= label_seed < 2**32):
            raise ValueError("data_seed and label_seed go from 0 to 4,294,967,295.")
        return ten_rows(int(data_seed), int(label_seed))
    if not isinstance(example, Example):
        raise TypeError(f"example is a {type(example).__name__}: give {AS_EXAMPLE}.")
    if data_seed or label_seed:
        raise ValueError("The seeds draw random rows, so give either them or an example.")
    return example


def require_whole(what: str, value: object) -> None:
    if isinstance(value, Example):
        raise TypeError("Give an Example by name: example=….")
    if not isinstance(value, Integral):
        raise TypeError(
            f"{what} is a whole number, not a {type(value).__name__}. To use your own rows, give "
            f"{AS_EXAMPLE}. For a model of your own, use xt.explore(model, X, y)."
        )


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
