"""Which columns help on new rows: among shuffled rows, and on whole stretches of the file."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from .features import Features
from .folds import alike_at, at_random, in_stretches
from .target import Target
from .validation import CrossValidation, Params

MOST_ROWS = 20_000


@dataclass
class Evidence:
    shuffled: CrossValidation
    stretches: dict[int, CrossValidation]  # by how far apart the rows lie that are alike
    rises: np.ndarray  # each column's least rise in loss when shuffled; NaN if it was not
    helps: list[int]
    in_doubt: list[int]  # these help among shuffled rows only


def gather_evidence(
    features: Features,
    target: Target,
    groups: np.ndarray,
    candidates: list[Params],
    rounds: int | None,
    shuffle: bool,
) -> Evidence:
    """From the models of whichever of the `candidates` has the lowest held-out loss."""
    rows = np.sort(np.random.default_rng(0).permutation(len(groups))[:MOST_ROWS])
    # Classes too get their codes in order of appearance, so that their spelling cannot matter.
    y = pd.factorize(target.y[rows])[0] if target.classes else target.y[rows]
    features, target = replace(features, X=features.X[rows]), replace(target, y=y)
    folds = at_random(groups[rows])
    tried = [CrossValidation(features, target, folds, params, rounds) for params in candidates]
    shuffled = min(tried, key=lambda validation: validation.losses.mean())
    found = shuffled.helping()

    # A column that only rises or falls says where in the file a row is, so it is made constant.
    trends = [is_sorted(column) for column in features.X.T]
    level = replace(features, X=np.where(trends, np.float32(0), features.X))
    stretches = {}
    for step in [] if shuffle else sorted(_steps(features.X[:, found], target)):
        folds = in_stretches(y, is_sorted(y), step)
        stretches[step] = CrossValidation(level, target, folds, shuffled.params, rounds)
    rises = np.min([validation.rises() for validation in [shuffled, *stretches.values()]], axis=0)
    if stretches:
        rises[trends] = np.nan
    helps = [c for c in found if all(each.confirms(c, len(found)) for each in stretches.values())]
    in_doubt = [column for column in found if column not in helps]
    return Evidence(shuffled, stretches, rises, sorted(helps, key=lambda c: -rises[c]), in_doubt)


def _steps(helping: np.ndarray, target: Target) -> set[int]:
    """A sorted target shows nothing, but within its classes the columns that help still can."""
    if not is_sorted(target.y):
        return alike_at(target.y)
    ranks = pd.DataFrame(helping).groupby(target.y).rank(pct=True) if target.classes else {}
    return {step for column in ranks for step in alike_at(ranks[column].to_numpy())}


def is_sorted(values: np.ndarray) -> bool:
    steps = np.diff(values[~np.isnan(values)])
    return bool((steps >= 0).all() or (steps <= 0).all())
