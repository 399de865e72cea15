"""What a model's stored steps show, before any of its settings is known."""

import numpy as np

from .forest import Forest

SAMPLE = 300  # splits that settings are solved from
# Up to XGBoost 3.3 these objectives replace each leaf's value after the tree has grown.
REPLACE_LEAVES = ("reg:absoluteerror", "reg:quantileerror")
# More equal steps than this, or more different covers among them, are no coincidence.
BY_CHANCE, COVERS_BY_CHANCE = 12, 2


def leaves_with_eta(forest: Forest) -> np.ndarray:
    """Up to XGBoost 3.4, hist and approx store a leaf's step with the learning rate in it."""
    has_eta = _leaves_that_move(forest) & (forest.base_weight == forest.value)
    if forest.objective in REPLACE_LEAVES:
        rates = rates_shown(forest, has_eta)
        if not np.allclose(rates, rates[:1], rtol=1e-5):  # the values say nothing of the steps
            return _leaves_that_move(forest)
    return has_eta


def rates_shown(forest: Forest, has_eta: np.ndarray) -> np.ndarray:
    """Any other leaf shows the learning rate, as its value divided by its step."""
    at = np.flatnonzero(_leaves_that_move(forest) & ~has_eta)[:SAMPLE]
    return forest.value[at].astype(float) / forest.base_weight[at] * forest.parallel


def _leaves_that_move(forest: Forest) -> np.ndarray:
    return ~forest.forks & (forest.depth >= 0) & (forest.base_weight != 0)


def capped_nodes(forest: Forest, has_eta: np.ndarray) -> np.ndarray:
    """Those that max_delta_step seems to have clipped: many share the largest step."""
    size = abs(forest.base_weight)
    capped = np.zeros(len(size), bool)
    for kind in (has_eta, ~has_eta):
        largest = kind & (size == size[kind].max(initial=0))
        if largest.sum() > BY_CHANCE or len(np.unique(forest.cover[largest])) > COVERS_BY_CHANCE:
            capped |= largest
    return capped


def sample_of_splits(forest: Forest, capped: np.ndarray) -> np.ndarray:
    """Different splits: the smallest, where λ matters most, and others from every part."""
    at = forest.splits
    touched = capped[at] | capped[forest.left[at]] | capped[forest.right[at]]
    if not touched.all():
        at = at[~touched]
    if len(at) > SAMPLE:
        size = np.minimum(forest.cover[forest.left[at]], forest.cover[forest.right[at]])
        smallest = np.argpartition(size, SAMPLE // 3)[: SAMPLE // 3]
        spread = np.random.default_rng(0).integers(len(at), size=SAMPLE - len(smallest))
        at = at[np.concatenate([smallest, spread])]
    _, one_of_each = np.unique(forest.gain[at], return_index=True)
    return at[one_of_each]
