"""Each scene as a public figure."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

from .scenes.scene import Scene
from .show.live import Figure

Arguments = ParamSpec("Arguments")


def shown(make: Callable[Arguments, Scene]) -> Callable[Arguments, Figure]:
    @wraps(make)
    def figure(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Figure:
        return Figure(make(*args, **kwargs))

    return figure
