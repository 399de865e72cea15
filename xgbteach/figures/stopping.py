"""Why a small tree stopped growing. Every figure takes its reasons from here."""

import numpy as np
from markupsafe import Markup

from ..core.formulas import score
from ..core.search import least_gain, ways_to_cut
from ..core.trace import Model, Tree
from ..draw.markup import html
from ..draw.text import plain
from .inputs import DEPTHS

BRAKES = {
    "max_depth": "max_depth allows no more",
    "min_child_weight": "min_child_weight asks for more cover",
    "gamma": "gamma asks for more gain",
    "float32": "XGBoost's float32 rounds away the digits that differ",
}
HELD_BACK = "could split, but "
CAN_GROW = HELD_BACK + BRAKES["max_depth"]


def leaf_reasons(tree: Tree) -> dict[int, str]:
    """What kept each leaf from splitting, worded to follow "It".

    Where brakes are named, they are the fewest that must be lifted for it to split.
    """
    leaves = tree.root.leaves()
    leaf_of, depth = np.zeros((2, len(tree.example)))
    for leaf in leaves:
        leaf_of[tree.members[leaf.id]], depth[tree.members[leaf.id]] = leaf.id, leaf.depth
    gains, against = _tried(tree, leaf_of == leaf_of[:, None], depth)
    return {leaf.id: _why(tree, tree.members[leaf.id], gains, against) for leaf in leaves}


def _tried(tree: Tree, together: np.ndarray, depth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the gains of the cuts at its values, and the `BRAKES` against each."""
    settings, g, h = tree.settings, tree.g.astype(float), tree.h.astype(float)
    left, as_seen = (
        np.concatenate([ways_to_cut(tree, c, together, precision) for c in tree.example.columns])
        for precision in (np.float64, np.float32)
    )
    right = together & ~left
    G, H = together @ g, together @ h
    G_left, H_left = left @ g, left @ h
    apart = score(G_left, H_left, settings) + score(G - G_left, H - H_left, settings)
    gains = np.where(left.any(axis=2) & right.any(axis=2), apart - score(G, H, settings), -np.inf)
    gains[abs(gains) <= 1e-6 * apart] = 0  # no more than the rounding of float32
    against = np.broadcast_arrays(
        depth >= settings.max_depth,
        np.minimum(H_left, H - H_left) < np.float32(settings.min_child_weight),
        gains < settings.gamma,
        (left != as_seen).any(axis=2),
    )
    return gains.T, np.array(against).T


def _why(tree: Tree, rows: np.ndarray, gains: np.ndarray, against: np.ndarray) -> str:
    if not len(rows):
        return "holds no rows, as float32 has no threshold between two values so close"
    if len(set(tree.g[rows].tolist())) == 1:
        if len(set(tree.example.y[rows].tolist())) == 1:
            return "holds rows of one label only"
        if len(set(tree.prediction[rows].tolist())) == 1:
            return "holds labels that XGBoost's float32 rounds to one number"
        return "holds rows that all have the same error"
    best = gains[rows].max(initial=-np.inf)
    if best == -np.inf:
        return "holds rows that no feature tells apart"
    if best <= least_gain():
        return f"has no cut that gains more than {plain(least_gain() if best > 0 else 0)}"
    gaining = against[rows][gains[rows] > least_gain()]
    fewest = gaining[gaining.sum(axis=1).argmin()]
    if not fewest.any():
        return "has no cut that XGBoost's own search accepts"
    return HELD_BACK + " and ".join(words for words, on in zip(BRAKES.values(), fewest) if on)


def all_leaves(reasons: dict[int, str]) -> str:
    """One statement that is true of every leaf, worded to follow "each leaf"."""
    kinds = list(dict.fromkeys(reasons.values()))
    held_back = [kind for kind in kinds if kind.startswith(HELD_BACK)]
    if len(kinds) > 1 and held_back:
        brakes = [name for name, words in BRAKES.items() if words in " ".join(held_back)]
        kinds = [kind for kind in kinds if kind not in held_back]
        kinds.append(f"is stopped by {' or '.join(brakes)}")
    return ", or ".join(kinds)


def growth_note(model: Model, reasons: dict[int, str]) -> Markup:
    """Whether more depth would change the first tree and, if not, why."""
    if growing := list(reasons.values()).count(CAN_GROW):
        why = f"{growing} of its leaves could still split"
    elif model.settings.gamma and _grows(model):
        why = "gamma removes a weak split now, but keeps it above a strong one"
    elif not model.settings.reg_lambda and _grows(model):
        why = "with λ = 0, even the rounding of float32 passes for a gain"
    elif model.roots[0].children:
        return html("<b>The tree stops here:</b> each leaf {}.", all_leaves(reasons))
    else:
        return no_split_note(reasons)
    return html("<b>More depth would grow this tree:</b> {}.", why)


def no_split_note(reasons: dict[int, str]) -> Markup:
    return html("<b>This tree has no split</b>, so every importance is 0. Its root {}.", reasons[0])


def _grows(model: Model) -> bool:
    """For growth that no single leaf shows, XGBoost is asked."""
    deepest = Model(model.example, **model.params | {"max_depth": DEPTHS[-1]})
    return len(deepest.splits()) > len(model.splits())
