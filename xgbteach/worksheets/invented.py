"""Nine invented rows for each sheet, whose gains are exact in one decimal."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import xgboost as xgb

from ..core.example import Example, train
from ..core.formulas import score
from ..core.trace import Model

ROWS = 9
PARAMS: dict[str, Any] = {"base_score": 5, "eta": 1, "tree_method": "exact"}


def invented_variants(seed: int) -> Iterator[Model]:
    """Trees of three splits over both features. Printed sets rely on the order of the draws."""
    rng = np.random.default_rng(seed)
    seen = set()
    while True:
        X = np.column_stack([rng.permutation(ROWS) + 1 for _ in range(2)])
        y = rng.integers(1, 10, ROWS)
        depth = int(rng.integers(2, 4))

        # Most draws fail here, before the slower work of following their rows.
        booster = train(xgb.DMatrix(X, y, nthread=1), 1, max_depth=depth, **PARAMS)
        totals = np.array(list(booster.get_score(importance_type="total_gain").values()))
        if len(totals) < 2 or not _short(totals.tolist()):
            continue

        table = pd.DataFrame({"f0": X[:, 0], "f1": X[:, 1], "y": y})
        model = Model(Example(table, "y", max_depth=depth, **PARAMS))
        gains = [node.gain for node in model.splits()]
        key = tuple(round(gain, 1) for gain in gains)
        if len(gains) != 3 or not _short(gains) or key in seen:
            continue
        if _short([score(node.G, node.H, model.settings) for node in model.tree().root.walk(1)]):
            seen.add(key)
            yield model


def _short(values: Sequence[float]) -> bool:
    return bool(np.allclose(values, np.round(values, 1), rtol=0, atol=2e-5))
