"""Each scene as a public figure."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any, ParamSpec

from .exercises.views import check as _check
from .exercises.views import exercise as _exercise
from .figures.be_the_tree import be_the_tree as _be_the_tree
from .figures.bowl import bowl as _bowl
from .figures.experiments.new_rows import new_rows as _new_rows
from .figures.experiments.seed_ranks import seed_ranks as _seed_ranks
from .figures.experiments.shap_pushes import shap_pushes as _shap_pushes
from .figures.experiments.shuffle import shuffle as _shuffle
from .figures.experiments.twins import copied_column as _copied_column
from .figures.experiments.twins import fever_and_cough as _fever_and_cough
from .figures.experiments.weak_signal import weak_signal as _weak_signal
from .figures.explore import explore as _explore
from .figures.explore_file import explore_file as _explore_file
from .figures.linked.boosting import boosting as _boosting
from .figures.linked.lab import lab as _lab
from .figures.linked.regularise import regularise as _regularise
from .figures.s_curve import s_curve as _s_curve
from .figures.scene import Scene
from .figures.trees_add_up import trees_add_up as _trees_add_up
from .figures.two_bowls import two_bowls as _two_bowls
from .figures.walkthrough import walkthrough as _walkthrough
from .show.live import Figure

Arguments = ParamSpec("Arguments")


def shown(make: Callable[Arguments, Scene]) -> Callable[Arguments, Figure]:
    @wraps(make)
    def figure(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Figure:
        return Figure(make(*args, **kwargs))

    # Or `help` would say that it returns a Scene.
    figure.__dict__["__signature__"] = signature(make).replace(return_annotation=Figure)
    return figure


lab = shown(_lab)
walkthrough = shown(_walkthrough)
bowl = shown(_bowl)
two_bowls = shown(_two_bowls)
be_the_tree = shown(_be_the_tree)
regularise = shown(_regularise)
trees_add_up = shown(_trees_add_up)
s_curve = shown(_s_curve)
boosting = shown(_boosting)

shuffle = shown(_shuffle)
shap_pushes = shown(_shap_pushes)
weak_signal = shown(_weak_signal)
seed_ranks = shown(_seed_ranks)
copied_column = shown(_copied_column)
fever_and_cough = shown(_fever_and_cough)
new_rows = shown(_new_rows)

explore = shown(_explore)
explore_file = shown(_explore_file)

exercise = shown(_exercise)


class Check(Figure):
    """The verdict on a learner's function. A grader asserts `passed`."""

    def __init__(self, scene: Scene, passed: bool) -> None:
        super().__init__(scene)
        self.passed = passed

    def __bool__(self) -> bool:
        return self.passed  # or an `assert` that forgot `.passed` would give everyone the marks


def check(name: str, function: Callable[..., Any]) -> Check:
    """Try a learner's function against XGBoost. One that returns nothing is not answered yet."""
    return Check(*_check(name, function))
