"""Whether rows are like those that a model was trained on, by what its first trees store.

A node stores its share of the cover and its mean g. Like rows give the same, but for chance.
A gap is the difference, in standard errors.
"""

import numpy as np
from scipy.sparse import issparse

from ..core.objectives import LOGISTIC, SQUARED_ERROR
from .forest import Forest
from .objectives import KNOWN, start_margin
from .routing import Routing, RowOptions, Visit
from .steps import Steps

TREES, ROWS = 6, 1000  # compared at most. On more rows, even a slight drift would be plain.
WIDEST_GAP = 5
GO_ON = "To go on all the same, pass check=False."


def require_weights(steps: Steps, options: RowOptions) -> None:
    given = options.sample_weight is not None or options.base_margin is not None
    has_one_h = KNOWN.get(steps.forest.objective) in (SQUARED_ERROR, LOGISTIC)
    if has_one_h and not (given or steps.settings.scale_pos_weight % 1 or _counts(steps.forest)):
        raise ValueError(
            "The model's covers show that it was trained with weights or a base_margin, and the "
            f"held-out rows have none: give them their own sample_weight or base_margin. {GO_ON}"
        )


def _counts(forest: Forest) -> bool:
    """Whether the first tree's covers count whole rows, each with the h of the start value."""
    h = 1.0
    if KNOWN.get(forest.objective) is LOGISTIC:
        h = LOGISTIC.h(LOGISTIC.prediction(start_margin(forest)))[0]
    rows = forest.cover[(forest.tree == 0) & (forest.depth >= 0)] / h
    return np.allclose(rows, rows.round(), rtol=1e-6 / h, atol=0.01)


def require_alike(routing: Routing, whose: str) -> None:
    """Without g and h, only covers that count rows can be compared."""
    steps = routing.steps
    knows_g = routing.y is not None and not steps.has_custom_objective
    comparable = knows_g or (_counts(steps.forest) and steps.settings.scale_pos_weight == 1)
    if len(steps.forest) and comparable and (cause := _cause(routing, knows_g)):
        raise ValueError(
            f"{whose} are plainly not like those that the model was trained on. "
            f"The likely cause: {cause}. {GO_ON}"
        )


def _cause(routing: Routing, knows_g: bool) -> str | None:
    some = routing.sample(ROWS, routing.rows.missing)
    gaps, data = _gaps(some, knows_g), some.rows.data
    ends = [] if issparse(data) else [np.fmin.reduce(data, None), np.fmax.reduce(data, None), 0]
    for blank in (value for value in dict.fromkeys(ends) if (data == value).sum() > 1):
        without = _gaps(routing.sample(ROWS, blank), knows_g)
        if gaps @ gaps > 1.5 * without @ without + 50 and without.max() <= WIDEST_GAP:
            sparse = ", as zeros are in a sparse matrix" if blank == 0 else ""
            return f"{blank:g} was a blank in training{sparse}, so pass missing={blank:g}"
    if gaps.max() <= WIDEST_GAP:
        return None
    causes = ["another column order", "weights (sample_weight) or a base_margin", "other labels"]
    if gaps[0] > WIDEST_GAP:  # the first root's g, which no column has a part in
        del causes[0]
    elif issparse(data):
        causes.insert(0, "the zeros of sparse rows are blanks, and those of dense rows are not")
    return "; or else ".join(causes)


def _gaps(routing: Routing, knows_g: bool) -> np.ndarray:
    forest, steps, found = routing.forest, routing.steps, []
    rounds = TREES // forest.round_starts[1] if knows_g and not forest.dropout else 1
    for visit in routing.visits(0, np.clip(rounds, 1, forest.rounds)):
        forms = visit.hessians if knows_g else [visit.weight]
        found.append(min((_tree_gaps(steps, visit, h, knows_g) for h in forms), key=np.sum))
    return np.concatenate(found)


@np.errstate(all="ignore")  # a node without rows has no gap
def _tree_gaps(steps: Steps, visit: Visit, h: np.ndarray, knows_g: bool) -> np.ndarray:
    """Those of each node's mean g, and then those of its share of the cover."""
    forest, g = steps.forest, visit.g.astype(float)
    at = np.arange(visit.entries.start, visit.entries.stop)
    sums = np.column_stack([visit.by_leaf(v) for v in (None, g, h, g * g, g * h, h * h)])
    forest.carry_up(sums, visit.entries)
    rows, G, H, gg, gh, hh = sums.T
    cover = forest.cover[at].astype(float)
    twice = 1 + H / cover  # chance moves the training rows' numbers too

    share = cover / cover[0]
    variance = np.maximum(hh * (1 - 2 * share) + hh[0] * share**2, hh[0] * share * (1 - share))
    of_share = abs(H - share * H[0]) / np.sqrt(variance * twice[0]) * (not forest.cross_fits)

    # A node's rows may lack a rare label, so they vary at least as all do, and as the tree gains.
    mean = steps.G(at) / cover
    least = max(
        gg[0], forest.gain[at][forest.forks[at]].sum() * H[0] / cover[0] * visit.weight.mean()
    )
    variance = np.maximum(gg - 2 * mean * gh + mean**2 * hh, least * rows / rows[0])
    of_g = (abs(G - mean * H) - steps.settings.reg_alpha * H / cover) / np.sqrt(variance * twice)

    # A step gives its G only where it fits the gain of its split. One label alone tells nothing.
    split = np.where(forest.parent[at] < 0, at, forest.parent[at])
    of_g *= forest.forks[split] & steps.fits(split) & ~steps.capped[at]
    of_g *= knows_g and g.min() < 0 < g.max()
    return np.nan_to_num([of_g, of_share], posinf=0).clip(0)[:, forest.depth[at] >= 0].ravel()
