"""A scene as a public figure: live in Jupyter, and frozen while a handout is being made."""

import os
from collections.abc import Callable
from functools import wraps
from typing import Any

from .scenes.scene import Scene
from .show.frozen import EXPORTING, Frozen


def shown(make: Callable[..., Scene]) -> Callable[..., Any]:
    @wraps(make)
    def figure(*args: Any, **kwargs: Any) -> Any:
        if EXPORTING in os.environ:
            return Frozen(make(*args, **kwargs))
        from .show.live import Figure

        return Figure(make(*args, **kwargs))

    return figure
