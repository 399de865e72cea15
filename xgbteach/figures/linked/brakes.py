"""Which of three brakes removed each split of a tree. XGBoost is trained again without them."""

from functools import cache
from itertools import combinations

from markupsafe import Markup

from ...core.nodes import Node
from ...core.search import least_gain, make_cut
from ...core.trace import Model, Tree
from ...draw.markup import html
from ...draw.text import joined, num
from ...draw.working import split_name

SLIDERS = ("min_child_weight", "gamma", "reg_lambda")  # the most direct cause first


def fates(usual: Tree, now: Model) -> list[Markup]:
    """For each split of the `usual` tree: its name, and what the settings of `now` do to it.

    To blame are the fewest settings that must be put back for the split to return.
    """
    tree, old = now.tree(), vars(usual.settings)
    moved = [name for name in SLIDERS if vars(now.settings)[name] != old[name]]
    choices = [names for size in range(1, len(moved)) for names in combinations(moved, size)]

    @cache
    def put_back(names: tuple[str, ...]) -> Tree:
        return Model(now.example, **now.params | {name: old[name] for name in names}).tree()

    def fate(split: Node) -> Markup:
        if node := _same_split(split, usual, tree):
            if node.gain < tree.settings.gamma:
                return html("<b>stays</b>: its gain is under gamma, but a split below holds it up.")
            return html("<b>stays</b>, with gain {}.", num(node.gain))
        enough = (names for names in choices if _same_split(split, usual, put_back(names)))
        blamed = list(next(enough, moved))
        brake, why = _evidence(split, usual, tree, blamed)
        blamed.remove(brake)
        more = html(" To get it back, reset {} too.", joined(blamed)) if blamed else None
        return html("is <b>removed by {}</b>: {}.{}", brake, why, more)

    return [html("{} {}", split_name(split), fate(split)) for split in usual.root.splits()]


def _evidence(split: Node, usual: Tree, tree: Tree, blamed: list[str]) -> tuple[str, str]:
    """The one of the `blamed` settings whose work can be seen in `tree`, and what is seen."""
    cut = make_cut(tree, split.feature, *(usual.members[side.id] for side in split.children))
    if "min_child_weight" in blamed and not cut.allowed(tree.settings):
        return "min_child_weight", f"one side has cover {num(min(cut.left.H, cut.right.H))}"
    if "reg_lambda" in blamed and cut.gain <= least_gain():
        return "reg_lambda", f"its gain falls to {num(cut.gain)}"
    rows = usual.members[split.id].tolist()
    node = next((n for n in tree.root.walk() if tree.members[n.id].tolist() == rows), None)
    if node and node.children:
        return blamed[0], "another cut now wins its rows"
    if "gamma" in blamed and cut.gain < tree.settings.gamma:
        return "gamma", f"its gain is only {num(cut.gain)}"
    if not node:
        return blamed[0], "a split above it has changed"
    if cut.gain < tree.settings.gamma:
        return blamed[0], f"its gain of {num(cut.gain)} is under gamma, and no split holds it up"
    return blamed[0], "its rows now end in a leaf"


def _same_split(split: Node, usual: Tree, tree: Tree) -> Node | None:
    """The split of `tree` that parts the same rows by the same feature as a `usual` one."""
    sides = {tuple(usual.members[side.id]) for side in split.children}
    same = (n for n in tree.root.splits() if n.feature == split.feature)
    return next((n for n in same if {tuple(tree.members[c.id]) for c in n.children} == sides), None)
