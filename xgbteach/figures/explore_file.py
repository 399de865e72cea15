"""`explore` for a file: a saved model as it is, or a table with a model trained on it."""

import re
import warnings
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from ..core.metrics import stored_scores
from ..draw.markup import Content, tag
from ..fitting.fit import Fitted, TooFewRows, fit
from ..models.files import refuse_dump
from ..models.load import MODEL_SUFFIXES
from ..tables.columns import find_columns, find_target, is_text
from ..tables.read import read_table
from ..tables.reading import READING, option
from .explore import Explorer
from .explore.traced import Extras, TracedModel
from .file_facts import facts, verdict
from .file_labels import Disguise
from .scene import Scene

NEEDS_ROWS = "Which columns help on new rows? That takes rows, and a saved model holds none."
# The facts that stand with the verdict.
UP_FRONT = ("In doubt", "New rows", "Quality", "Probability", "Set aside")
LINE = 26  # pixels


@dataclass
class Findings:
    verdict: str
    explorer: Explorer
    facts: dict[str, str]
    remarks: list[str] = field(default_factory=list)  # on how the file was read

    def scene(self) -> Scene:
        """The figure and the facts under it. A page puts `lead` above its controls."""
        scene = self.explorer.scene()
        parts = [*scene.parts, self.account]
        lines = 3 + len(self.remarks) + len(self.facts)
        return replace(scene, parts=parts, height=scene.height + LINE * lines)

    def summary(self) -> list[str]:
        """What a reader must know before trusting the verdict."""
        headings = [heading for heading in UP_FRONT if heading in self.facts]
        return [f"{heading}: {self.facts[heading]}." for heading in headings] + self.remarks

    def lead(self) -> Markup:
        lines = [tag("p", _marked(line), class_="xt-note") for line in self.summary()]
        return tag("div", tag("p", self.verdict, class_="xt-verdict"), lines)

    def account(self) -> Markup:
        rest = [h for h in self.facts if h not in UP_FRONT]
        return tag(
            "dl", [[tag("dt", h), tag("dd", self.facts[h])] for h in rest], class_="xt-facts"
        )


def _marked(line: str) -> list[Content]:
    """A fact's heading in bold, and each flag kept on one line."""
    heading = next((f"{h}:" for h in UP_FRONT if line.startswith(f"{h}:")), "")
    parts: list[Content] = [*re.split(r"(--[\w-]+)", line.removeprefix(heading))]
    parts[1::2] = [tag("span", flag, style="white-space:nowrap") for flag in parts[1::2]]
    return [tag("b", heading), *parts]


def explore_file(path: str | PathLike[str], target: str | None = None, **options: Any) -> Scene:
    """Trace a model file, or train a model on a table to predict `target` and trace that.

    `options` are `task`, `rounds`, `max_depth`, `keep`, `drop`, `group`, `shuffle`, `hide`, and
    those of `read_table`.
    """
    findings = examine(Path(path).expanduser(), target, **options)
    scene = findings.scene()
    return replace(scene, parts=[findings.lead, *scene.parts])


def examine(
    path: Path, target: str | None = None, *, is_page: bool = False, **options: Any
) -> Findings:
    if path.suffix.lower() in MODEL_SUFFIXES:
        if target or options:
            raise ValueError(f"{path.name} is a model, so it takes no target or options.")
        study = TracedModel(path)
        return Findings(NEEDS_ROWS, Explorer(study), {"Objective": study.forest.objective})

    refuse_dump(path)
    reading = {name: options.pop(name) for name in READING if name in options}
    table, remarks = _read(path, reading)
    target, hide = find_target(table, target), _with_labels(table, options.pop("hide", ()))
    try:
        fitted = fit(table, target, **options)
    except TooFewRows as error:
        given = [repr(str(path)), repr(target), *(f"{k}={v!r}" for k, v in reading.items())]
        lab = f"xt.lab(example=xt.Example({', '.join(given)}))"
        raise ValueError(f"{error} To trace so small a table, run {lab} in a notebook.") from None

    disguise = Disguise(hide, find_columns(table, options.get("keep", ())), is_page)
    features, y = fitted.features, fitted.target.y
    labels = {
        place: disguise.labels(features.names[place], own, features.X[:, place])
        for place, own in features.labels.items()
    }
    classes = disguise.classes(target, fitted.target.classes, y)
    extras = Extras(
        names=features.names,
        labels=labels,
        dates=features.dates,
        classes=classes if len(classes) > 2 else (),
        more={"permutation": fitted.evidence.rises},
        order=_order(fitted),
    )
    explorer = Explorer(TracedModel(fitted.booster, features.X, y, extras=extras), headline=False)
    account = facts(fitted, target, classes, len(table)) | disguise.facts()
    return Findings(verdict(fitted), explorer, account, remarks)


def _with_labels(table: pd.DataFrame, names: Collection[str]) -> list[str]:
    found = find_columns(table, names)
    for name in found:
        if not is_text(table[name]):
            advice = f"{option('text', name)} as well, or {option('drop', name)}"
            raise ValueError(f"{name!r} has no labels to hide: give {advice}.")
    return found


def _order(fitted: Fitted) -> list[int]:
    """The columns that help, those in doubt, the others in use, and the rest, by rise in loss."""
    evidence, splits = fitted.evidence, stored_scores(fitted.booster)["weight"]
    by_rise = np.argsort(-evidence.rises, kind="stable").tolist()
    used = [column for column in by_rise if splits[column]]
    return list(dict.fromkeys(evidence.helps + evidence.in_doubt + used + by_rise))


def _read(path: Path, options: dict[str, Any]) -> tuple[pd.DataFrame, list[str]]:
    """The table and its warnings. Where it is refused, they may explain why."""
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        try:
            table = read_table(path, **options)
        except ValueError as error:
            raise ValueError(" ".join([str(error), *(str(w.message) for w in caught)])) from None
    return table, [str(w.message) for w in caught if w.category is UserWarning]
