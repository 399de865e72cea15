"""Which of a table's labels a report shows. The model is trained first, and never changes."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..fitting.features import RARE, words_of
from ..tables.reading import option

POOLED = "(rare labels)"
CALLED_A_NAME = re.compile(r"names?\b")  # surname, or Patient Name
E_MAIL = re.compile(r"[^\s@]@[^\s@]+\.\w")


@dataclass
class Disguise:
    """`hide` always holds. The other rules are for a page that is passed on, except in `keep`."""

    hide: Collection[str]
    keep: Collection[str]
    is_page: bool
    shown: list[str] = field(default_factory=list)
    numbered: list[str] = field(default_factory=list)

    def labels(self, name: str, labels: list[Any], codes: np.ndarray) -> list[Any]:
        """What stands for each of a column's `labels`. `codes` has each row's place among them."""
        if not isinstance(labels[0], str):
            return labels
        careful = self.is_page and name not in self.keep
        personal = CALLED_A_NAME.search(words_of(name)) or any(map(E_MAIL.search, labels))
        counts = pd.Series(codes).value_counts()
        is_rare = [careful and counts[code] < RARE for code in range(len(labels))]
        if name in self.hide or (careful and personal):
            self.numbered.append(name)
            labels = [f"label {code + 1}" for code in range(len(labels))]
        elif not all(is_rare):
            self.shown.append(name)
        return [POOLED if rare else label for label, rare in zip(labels, is_rare)]

    def classes(self, name: str, classes: list[Any], y: np.ndarray) -> list[Any]:
        """Each class has trees of its own, so rare ones need a number to tell them apart."""
        labels = self.labels(name, classes, y) if classes else []
        if labels.count(POOLED) < 2:
            return labels
        numbers = iter(range(1, len(labels) + 1))
        return [f"{POOLED} {next(numbers)}" if label == POOLED else label for label in labels]

    def facts(self) -> dict[str, str]:
        facts = {}
        if self.shown and self.is_page:
            facts["Labels shown"] = (
                f"{', '.join(self.shown)} ({option('hide', 'COLUMN')} numbers them)"
            )
        if self.numbered:
            unasked = set(self.numbered) - set(self.hide)
            advice = f" ({option('keep', 'COLUMN')} shows them)" if unasked else ""
            facts["Labels numbered"] = ", ".join(self.numbered) + advice
        return facts
