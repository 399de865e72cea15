"""Seeded small tables of every kind that an Example takes, with random settings."""

import numpy as np
import pandas as pd

import xgbteach as xt


def random_example(seed, **params):
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([4, 6, 9, 14, 25, 40]))

    def column():
        values = [
            rng.integers(0, 4, rows).astype(float),
            rng.normal(size=rows).round(3) * 10.0 ** rng.integers(-3, 5),
            20240101.0 + rng.integers(0, 6, rows),
            rng.choice(list("abcdef")[: rng.integers(2, 7)], rows),
        ][rng.integers(4)]
        return pd.Series(values).mask((rng.random(rows) < 0.2) & (rng.random() < 0.3))

    table = pd.DataFrame({f"x{place}": column() for place in range(rng.choice([1, 2, 3, 8]))})
    scale = [1, 1, 0.001, 7, 300, 110_000, 3e8][seed % 7]
    own = {"reg_lambda": rng.choice([0, 0.5, 1, 1, 3]), "eta": rng.choice([0.1, 0.3, 1])}
    if seed % 7 < 2:
        labels = rng.permutation(np.arange(rows) % 3 == 0).astype(int)
    else:
        labels = scale * rng.uniform(-1, 9, rows).round(rng.integers(0, 3))
    if seed % 7 == 0:
        own |= {"objective": "binary:logistic", "min_child_weight": rng.choice([0, 0.25, 1])}
    elif rng.random() < 0.4:
        own["min_child_weight"] = rng.integers(2, 5)
    if rng.random() < 0.3:
        own["gamma"] = rng.uniform(0, 2) * labels.var()
    if rng.random() < 0.15:
        own["reg_alpha"] = rng.uniform(0, 1) * labels.std()
    own = {name: np.array(value).item() for name, value in own.items()}
    return xt.Example(table.assign(y=labels), "y", **own | params)
