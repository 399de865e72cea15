"""A node in words: its test, its branches and its size."""

from collections.abc import Callable

import numpy as np

from ..core.nodes import Node
from .text import count, num, plain, threshold

Spelling = Callable[[Node], str]  # of a split's threshold


def brief(node: Node) -> str:
    return threshold(node.value, *node.between) if node.between else num(node.value)


def in_full(node: Node) -> str:
    """The shortest spelling of a float32, so that a threshold sends no row the wrong way."""
    return brief(node) if node.between else plain(np.float32(node.value))


def condition(node: Node, spell: Spelling = brief) -> tuple[str, str]:
    """A split's feature, and the test that it is put to."""
    return node.name, true_of(node, yes_is_left(node), spell)


def true_of(node: Node, left: bool, spell: Spelling) -> str:
    """What is true of the rows that a split sends left, or of the others."""
    if node.parts_blanks:
        return "is blank" if left == node.blanks_left else "is not blank"
    if node.categories is None:
        return f"< {spell(node)}" if left else f"≥ {spell(node)}"
    if left == node.listed_left:
        return f"is {' or '.join(node.categories)}"
    if len(node.categories) == 1:
        return f"is not {node.categories[0]}"
    return f"is none of {', '.join(node.categories)}"


def yes_is_left(node: Node) -> bool:
    """Rows below a threshold go left, but listed categories usually go right."""
    if node.parts_blanks:
        return node.blanks_left
    return node.categories is None or node.listed_left


def answers(node: Node, blanks: bool) -> list[str]:
    """The labels of a split's left and right branch."""
    labels = ["yes", "no"] if yes_is_left(node) else ["no", "yes"]
    if blanks and not node.parts_blanks:
        labels[0 if node.blanks_left else 1] += ", blank"
    return labels


def sizes_of(node: Node) -> list[str]:
    """Its rows, if they are known, and its cover."""
    cover = f"cover {num(node.cover)}"
    return [cover] if node.rows is None else [count(node.rows, "row"), cover]


def pick_of(node: int) -> str:
    """The key by which view.js knows that a node is picked."""
    return f"n{node}"
