"""Some rows of an instructor's table for each sheet."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..core.columns import Column
from ..core.example import Example
from ..core.trace import Model
from ..draw.text import cells
from .sheet import Sheet

ROWS = [7, 8, 9, 10]  # on a sheet
PATIENCE = 100  # draws in a row that give no new sheet, before the next demand is tried


@dataclass(frozen=True)
class Demand:
    splits: range
    features: int = 1  # at least this many are used
    own_top_gain: bool = False  # no other sheet has the same first answer
    relabelled: int = 0  # rows that get the label of another row


# The best sheets come first. A small table soon runs out of them.
DEMANDS = [
    Demand(range(3, 4), features=2, own_top_gain=True),
    Demand(range(2, 5), features=2),
    Demand(range(2, 5)),
    Demand(range(2, 5), relabelled=2),
    Demand(range(1, 6), relabelled=4),
]


def sampled_sheets(table: pd.DataFrame, start: float, seed: int) -> Iterator[Sheet]:
    """No two have the same answers. They end when the table gives no more."""
    rng = np.random.default_rng(seed)
    seen_answers, seen_tops = set(), set()
    for demand in DEMANDS:
        misses = 0
        while misses < PATIENCE:
            misses += 1
            model = _draw(table, start, demand.relabelled, rng)
            if model is None or not _meets(model, demand):
                continue
            top = _key(model.roots[0].gain)
            answers = tuple(sorted((n.feature, _key(n.gain), n.cover) for n in model.splits()))
            if answers in seen_answers or (demand.own_top_gain and top in seen_tops):
                continue
            seen_answers.add(answers)
            seen_tops.add(top)
            misses = 0
            yield Sheet(model, demand.relabelled > 0)


def _draw(table: pd.DataFrame, start: float, swaps: int, rng: np.random.Generator) -> Model | None:
    target = table.columns[-1]
    size = min(int(rng.choice(ROWS)), len(table))
    chosen = np.sort(rng.choice(len(table), size, replace=False))
    labels_from = chosen.copy()
    labels_from[rng.choice(size, swaps, replace=False)] = rng.choice(len(table), swaps)

    rows = table.iloc[chosen].reset_index(drop=True)
    rows[target] = table[target].iloc[labels_from].reset_index(drop=True)
    if rows[target].nunique() < 2:
        return None
    depth = int(rng.integers(2, 4))
    example = Example(rows, target, base_score=start, eta=1, max_depth=depth)
    example.columns = [c if c.words else _as_printed(c) for c in example.columns]
    return Model(example)


def _as_printed(column: Column) -> Column:
    """The numbers as a student reads them. They keep their order and their ties."""
    texts = [text.replace("−", "-").replace("blank", "nan") for text in cells(column)]
    read = replace(column, values=np.array(texts, float))
    return read if cells(read) == cells(column) else _as_printed(read)


def _meets(model: Model, demand: Demand) -> bool:
    """Also, every gain is large enough to print, and is what its G and H give."""
    splits = model.splits()
    if len(splits) not in demand.splits or len({n.feature for n in splits}) < demand.features:
        return False
    worked_out = model.tree().root.splits()
    return all(node.gain >= 0.001 and _key(node.rebuilt) == _key(node.gain) for node in worked_out)


def _key(gain: float) -> float:
    """Gains with one key count as the same. Printed sets rely on this rounding."""
    if not 0.01 <= gain < 1e6:
        return float(f"{gain:.2g}" if gain < 0.01 else f"{gain:.4g}")
    return round(gain + 1e-6, 0 if gain >= 1000 else 2 if gain >= 100 else 3)
