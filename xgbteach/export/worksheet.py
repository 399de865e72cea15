"""A different pencil-and-paper worksheet for each student, and the key to them all."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from ..core.formulas import score
from ..draw.layout import lay_out
from ..draw.rows import rows_table
from ..draw.tree import tree_svg
from ..draw.working import gain_sum, metric_sum, sums, terms_of
from ..models.forest import Forest
from ..models.replay import Replayer
from ..models.scores import METRICS
from ..models.toy import Traced, trace, train
from .page import page, write

ROWS, START, MOST = 9, 5, 500


def variants(seed: int) -> Iterator[Traced]:
    """Trees of three splits over both features, whose gains are exact in one decimal."""
    rng, seen = np.random.default_rng(seed), set()
    while True:
        X = np.column_stack([rng.permutation(ROWS) + 1 for _ in range(2)])
        y = rng.integers(1, 10, ROWS)
        booster = train(X, y, max_depth=rng.integers(2, 4), base_score=START, eta=1)
        totals = booster.get_score(importance_type="total_gain")
        if len(totals) < 2 or not _short(list(totals.values())):
            continue
        gains = (forest := Forest(booster)).gain[forest.splits]
        if len(gains) != 3 or not _short(gains) or (key := tuple(gains.round(1))) in seen:
            continue
        tree = trace(Replayer(booster, X, y))
        if _short([score(node.G, node.H, tree.settings) for node in tree.root.walk(1)]):
            seen.add(key)
            yield tree


def _short(values: Any) -> bool:
    return bool(np.allclose(values, np.round(values, 1), rtol=0, atol=2e-5))


def _sheet(tree: Traced) -> dict[str, Any]:
    root, *rest = lay_out(tree.root)
    blank = replace(root, lines=[root.lines[0], "gain ______", *root.lines[2:]])
    left, right = ((child.G, child.H) for child in tree.root.children)
    metrics = {}
    for feature, name in enumerate(tree.names):
        own = [node for node in tree.root.splits() if node.feature == feature]
        gains, covers = [round(node.gain, 1) for node in own], [node.cover for node in own]
        metrics[name] = [metric_sum(m, terms_of(m, gains, covers)) for m in METRICS]
    return {
        "rows": rows_table(tree, ["y"]),
        "tree": tree_svg([blank, *rest], None),
        "sides": f"Left: {sums(*left)}. Right: {sums(*right)}.",
        "gain": gain_sum(left, right, tree.settings),
        "metrics": metrics,
    }


def write_worksheets(output: Path, count: int, seed: int) -> None:
    if not 1 <= count <= MOST or seed < 0:
        raise ValueError(f"--count must be from 1 to {MOST}, and --seed 0 or more.")
    sheets = [_sheet(tree) for tree in islice(variants(seed), count)]
    for name in ("worksheets", "answers"):
        values = {"sheets": sheets, "seed": seed, "start": START, "heads": METRICS}
        write(
            output / f"{name}.html", page(f"{name}.html", f"XGBoost {name}, set {seed}", **values)
        )
