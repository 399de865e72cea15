"""The public figures: live in Jupyter, and frozen while a handout is being made."""

import os
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec

from .exercises import views
from .export.frozen import EXPORTING, Frozen
from .scenes import be_the_tree as _be_the_tree
from .scenes import boosting as _boosting
from .scenes import experiments as _experiments
from .scenes import explore as _explore
from .scenes import explore_file as _explore_file
from .scenes import lab as _lab
from .scenes import regularise as _regularise
from .scenes import walkthrough as _walkthrough
from .scenes.scene import Scene

P = ParamSpec("P")


def shown(make: Callable[P, Scene]) -> Callable[P, Any]:
    @wraps(make)
    def figure(*args: P.args, **kwargs: P.kwargs) -> Any:
        if EXPORTING in os.environ:
            return Frozen(make(*args, **kwargs))
        from .live import Figure

        return Figure(make(*args, **kwargs))

    return figure


lab = shown(_lab.lab)
walkthrough = shown(_walkthrough.walkthrough)
explore = shown(_explore.explore)
explore_file = shown(_explore_file.explore_file)
be_the_tree = shown(_be_the_tree.be_the_tree)
regularise = shown(_regularise.regularise)
boosting = shown(_boosting.boosting)
seed_ranks = shown(_experiments.seed_ranks)
weak_signal = shown(_experiments.weak_signal)
copied_column = shown(_experiments.copied_column)
fever_and_cough = shown(_experiments.fever_and_cough)
exercise = shown(views.exercise)
check = shown(views.check)
