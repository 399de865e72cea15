"""`explore` for a file: a saved model as it is, or a table with a model trained on it."""

from dataclasses import replace
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

from ..models.load import MODEL_SUFFIXES, read_forest
from ..models.replay import Replayer
from ..tables.fit import fit
from ..tables.read import read_table
from .explore import Explorer
from .scene import Scene

READING = ("decimal", "dates", "text", "encoding")


def explore_file(path: str | PathLike[str], target: str | None = None, **options: Any) -> Scene:
    """Trace a model file, or train a model on a table to predict `target` and trace that.

    `options` are `task`, `rounds`, `max_depth` and those of `read_table`.
    """
    if Path(path).suffix.lower() in MODEL_SUFFIXES:
        if target or options:
            raise ValueError(f"{Path(path).name} is a model, so it takes no target or options.")
        explorer = Explorer(forest := read_forest(path))
        notes = {"Objective": forest.objective, "Features": f"{len(forest.names):,}"}
    else:
        reading = {name: options.pop(name) for name in READING if name in options}
        fitted = fit(read_table(path, **reading), target, **options)
        replayer = Replayer(fitted.booster, fitted.X, fitted.y)
        replayer.forest.names, notes = fitted.names, fitted.notes
        classes = fitted.classes if len(fitted.classes) > 2 else []
        more = {"permutation": fitted.permutation}
        explorer = Explorer(replayer.forest, replayer, fitted.labels, classes, more, fitted.dates)
    facts = "".join(f"<dt>{head}</dt><dd>{escape(note)}</dd>" for head, note in notes.items())
    scene = explorer.scene()
    parts = [lambda: f'<dl class="xt-facts">{facts}</dl>', *scene.parts]
    return replace(scene, parts=parts, height=scene.height + 30 * len(notes))
