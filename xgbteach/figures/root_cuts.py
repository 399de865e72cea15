"""The cuts that the root could make, for the figures in which a learner picks one."""

import numpy as np
from markupsafe import Markup

from ..core.search import Cut, cuts, make_cut
from ..core.trace import Tree
from ..draw.colours import chip
from ..draw.markup import html
from ..draw.text import cells, num, threshold
from .scene import Control
from .stopping import leaf_reasons


class RootCuts:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.chosen: Cut | None = None  # by XGBoost
        every = cuts(tree, tree.members[0])
        if tree.root.children:
            sides = (tree.members[side.id] for side in tree.root.children)
            self.chosen = make_cut(tree, tree.root.feature, *sides)
            if not any(map(self.is_chosen, every)):  # its versions put words in other orders
                every.append(self.chosen)

        self.by_name: dict[str, list[Cut]] = {}  # from the fewest rows on the left to the most
        for cut in sorted(every, key=lambda cut: (cut.feature, len(cut.left_rows))):
            self.by_name.setdefault(tree.example.names[cut.feature], []).append(cut)
        if not self.by_name:
            raise ValueError(f"There is nowhere to cut: the root {leaf_reasons(tree)[0]}.")

    def controls(self, at_chosen: bool) -> list[Control]:
        """`feature` and `cut`, which open at XGBoost's choice or else at an early cut."""
        most = max(map(len, self.by_name.values()))
        feature, place = next(iter(self.by_name)), min(2, most)
        for name, own in self.by_name.items():
            for number, cut in enumerate(own, 1):
                if at_chosen and self.is_chosen(cut):
                    feature, place = name, number
        return [
            Control("feature", feature, list(self.by_name)),
            Control("cut", place, range(1, most + 1)),
        ]

    def at(self, feature: str, cut: int) -> Cut:
        """Past its last cut, a feature stays there."""
        own = self.by_name[feature]
        return own[min(cut, len(own)) - 1]

    def is_chosen(self, cut: Cut) -> bool:
        best = self.chosen
        if best is None or cut.feature != best.feature:
            return False
        return cut.left_rows in (best.left_rows, best.right_rows)

    def title(self, cut: Cut) -> Markup:
        """Which rows go left, in the table's own words."""
        column = self.tree.example.columns[cut.feature]
        left, right = column.values[cut.left_rows], column.values[cut.right_rows]
        if np.isnan(right).all():
            words = "is not blank"
        elif np.isnan(left).all():
            words = "is blank"
        elif column.words:
            words = "is " + " or ".join(dict.fromkeys(cells(column)[row] for row in cut.left_rows))
        else:
            below, above = float(np.nanmax(left)), float(np.nanmin(right))
            at = self.tree.root.value if self.is_chosen(cut) else (below + above) / 2
            words = f"< {threshold(at, below, above)}"
            if np.isnan(left).any():
                words += " or blank"
        return html("{} {}", chip(cut.feature, column.name), words)

    def objection(self, cut: Cut) -> Markup | None:
        """Why XGBoost may not make this cut, whatever it gains."""
        least = num(self.tree.settings.min_child_weight)
        words = html(" <mark>min_child_weight forbids this cut: one H is under {}.</mark>", least)
        return None if cut.allowed(self.tree.settings) else words

    def in_order(self, cut: Cut) -> list[int]:
        """The left rows and then the right, each by the cut's feature."""
        values = np.nan_to_num(self.tree.example.columns[cut.feature].values, nan=np.inf)
        sides = (sorted(side, key=values.__getitem__) for side in (cut.left_rows, cut.right_rows))
        return [row for side in sides for row in side]
