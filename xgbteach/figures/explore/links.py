"""Where the figure's buttons lead."""

from ..scene import link

LARGEST_SPLIT = {"page": 0, "rank": 0}
ROOT = {"top": 0, "node": 0}


def score_link(feature: int, metric: str) -> str:
    return link(feature=feature, metric=metric, **LARGEST_SPLIT)


def tree_link(tree: int | None) -> str:
    """None closes the tree."""
    return link(tree=tree, **ROOT)
