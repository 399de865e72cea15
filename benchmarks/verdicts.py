"""How often a report names noise, and finds a real effect: python benchmarks/verdicts.py [SEEDS]"""

import sys
from functools import partial

import numpy as np
import pandas as pd

from xgbteach.fitting.fit import fit

NOISE = ["a", "b", "c"]
DAYS = pd.date_range("2010-01-01", periods=180, freq="MS")
SPELLINGS = {
    "dates": DAYS,
    "text": pd.Categorical(DAYS.strftime("%b %Y")),
    "numbers": DAYS.strftime("%Y%m").astype(int),
}


def columns(values):
    return pd.DataFrame(values.reshape(-1, 4).round(3), columns=[*NOISE, "y"])


def walks(rng, spelling=None):
    """Four unrelated random walks."""
    table = columns(rng.normal(size=(180, 4)).cumsum(axis=0))
    return table.assign(month=SPELLINGS[spelling]) if spelling else table


def walks_to_classes(rng):
    table = walks(rng)
    return table.assign(y=table.y > table.y.median())


def panel(rng, by="shop"):
    """Four unrelated random walks for each of 12 shops."""
    table = columns(rng.normal(size=(12, 20, 4)).cumsum(axis=1))
    shops = pd.Categorical([f"s{n:02}" for n in range(12)]).repeat(20)
    table = table.assign(shop=shops, month=np.tile(DAYS[:20], 12))
    return table.sort_values(by, kind="stable", ignore_index=True)


def grouped(rng, name="mouse", as_text=True, each=10):
    """Several rows for each individual, whose four levels are unrelated."""
    count = 240 // each
    table = columns(rng.normal(size=(count, 1, 4)) + 0.3 * rng.normal(size=(count, each, 4)))
    who = rng.permutation(count).repeat(each)
    return table.assign(**{name: pd.Categorical(who.astype(str)) if as_text else who})


def grouped_by_class(rng):
    """The first half of the individuals are of one class."""
    return grouped(rng).assign(y=np.arange(240) < 120)


def trial(rng, rows=200, effect=0.4):
    """One yes/no column of six moves the outcome from 30% to 70%."""
    table = pd.DataFrame(rng.normal(size=(rows, 5)).round(2), columns=[*NOISE, "d", "e"])
    table["treated"] = rng.integers(0, 2, rows)
    return table.assign(y=rng.random(rows) < 0.5 + effect * (table.treated - 0.5))


def sorted_trial(rng):
    return trial(rng).sort_values("y", kind="stable", ignore_index=True)


def with_effect(rng, make):
    """A yes/no column adds 3 to the target of a table whose other columns are noise."""
    table = make(rng)
    treated = rng.integers(0, 2, len(table))
    return table.assign(treated=treated, y=table.y + 3 * treated)


WITHOUT_EFFECT = {
    "Independent rows": partial(trial, effect=0),
    "Random walks, no date": walks,
    **{f"Random walks, months as {kind}": partial(walks, spelling=kind) for kind in SPELLINGS},
    "Random walks, a yes/no target": walks_to_classes,
    "Panel, shop by shop": panel,
    "Panel, month by month": partial(panel, by="month"),
    "Ten rows a mouse": grouped,
    "Four rows a numbered batch": partial(grouped, name="batch", as_text=False, each=4),
    "Ten rows a mouse, sorted by class": grouped_by_class,
}
WITH_EFFECT = {
    "200 rows": trial,
    "200 rows, sorted by the target": sorted_trial,
    "1,000 rows": partial(trial, rows=1000),
    "Among random walks": partial(with_effect, make=walks),
    "In a panel, month by month": partial(with_effect, make=partial(panel, by="month")),
    "Among mice": partial(with_effect, make=grouped),
}


def helping(make, seeds):
    """For each seed, the columns that the verdict names."""
    fits = (fit(make(np.random.default_rng(seed)), "y") for seed in range(seeds))
    return [[fitted.features.names[column] for column in fitted.evidence.helps] for fitted in fits]


def noise_named(make, seeds):
    return sum(bool(set(names) & {*NOISE, "d", "e"}) for names in helping(make, seeds))


def effect_found(make, seeds):
    return sum(names[:1] == ["treated"] for names in helping(make, seeds))


if __name__ == "__main__":
    seeds = int(sys.argv[1]) if sys.argv[1:] else 40
    for what, make in WITH_EFFECT.items():
        print(f"{what}: the effect is named first in {effect_found(make, seeds)} of {seeds}")
    for what, make in WITHOUT_EFFECT.items():
        print(f"{what}: noise is named in {noise_named(make, seeds)} of {seeds}")
