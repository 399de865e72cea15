"""The lab's linked view for any tree model: all scores, the splits behind one, and one tree."""

from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from html import escape
from typing import Any

import numpy as np

from ..core.settings import Settings
from ..draw.layout import Box, in_full, lay_out
from ..draw.scores import pickable, scores_table
from ..draw.text import count, num
from ..draw.tree import pickable as pickable_node
from ..draw.tree import tree_svg
from ..draw.working import metric_working, node_working, panel, terms_of
from ..models.categories import category_labels
from ..models.forest import Forest
from ..models.load import Model, read_forest
from ..models.nodes import Node, tree_nodes
from ..models.replay import Replayer
from ..models.scores import Scores, best_placed, stored_scores, summed_scores
from .scene import Control, Scene, State, link

LEVELS = 3  # of splits on show at once
PAGE = 5  # trees and splits listed at once
FEATURES = 500  # listed at most
OFFLINE_TREES, OFFLINE_CLASSES = 40, 10


def explore(model: Model, X: Any = None, y: Any = None, **params: Any) -> Scene:
    """Trace any tree model's scores to its splits.

    The training rows `X` add row counts, and `y` the arithmetic. `params` are those of `replay`.
    """
    if X is None and (y is not None or params):
        raise ValueError("Labels and parameters need their rows: pass X as well.")
    if X is None:
        return Explorer(read_forest(model)).scene()
    replayer = Replayer(model, X, y, **params)
    replayer.forest.names = replayer.rows.names
    return Explorer(replayer.forest, replayer, replayer.rows.labels).scene()


class Explorer:
    """`classes` names the outputs, `more` adds measures, and `dates` are features in days."""

    def __init__(
        self,
        forest: Forest,
        replayer: Replayer | None = None,
        labels: dict[int, list[Any]] | None = None,
        classes: Sequence[Any] = (),
        more: Scores | None = None,
        dates: Collection[int] = (),
    ) -> None:
        if not len(forest):
            raise ValueError("This model has no trees yet.")
        self.forest, self.replayer, self.dates = forest, replayer, dates
        self.labels = labels or category_labels(forest.booster)
        kind = "class" if forest.objective.startswith("multi") else "target"
        self.classes = [f"{kind} {name}" for name in classes or range(forest.outputs)]
        self.stored = stored_scores(forest.booster) | (more or {})
        best = forest.booster.attr("best_iteration")
        self.late = len(forest)  # the first tree after the best round
        if best and int(best) < forest.rounds:
            self.late = forest.round_starts[int(best) + 1]
        self.splits_of = cache(self._splits_of)
        self.rebuild = lru_cache(2)(replayer.rounds) if replayer else None

    def scene(self) -> Scene:
        forest = self.forest
        trees = range(len(forest)) if len(forest) > 1 else ()
        classes = ["all", *self.classes] if forest.outputs > 1 else []
        kept_classes = classes[: OFFLINE_CLASSES + 1]
        # An offline page keeps each class's first tree, each feature's best, then the earliest.
        by_gain = forest.splits[np.argsort(-forest.gain[forest.splits])]
        best = by_gain[np.sort(np.unique(forest.feature[by_gain], return_index=True)[1])]
        firsts = [self._opening(name)["tree"] for name in kept_classes]
        kept = dict.fromkeys([0, *firsts, *forest.tree[best].tolist(), *trees[:OFFLINE_TREES]])
        controls = [
            Control("tree", 0, trees, list(kept)[:OFFLINE_TREES], lambda _: {"top": 0}),
            Control("classes", "all", classes, kept_classes, self._opening),
            *(
                Control(name, value)
                for name, value in self._opening("all").items()
                if name != "tree"
            ),
        ]
        caption = "A model's five metrics, the splits behind one number, and one of its trees."
        return Scene(caption, [self.scores, self.sources, self.tree], controls, height=900)

    def _splits_of(self, classes: str) -> np.ndarray:
        forest, at = self.forest, self.forest.splits
        if classes == "all":
            return at
        return at[forest.group[forest.tree[at]] == self.classes.index(classes)]

    def _opening(self, classes: str) -> State:
        """The first tree of `classes`, and the total_gain of their leading feature."""
        gains = summed_scores(self.forest, self.splits_of(classes))["total_gain"]
        tree = 0 if classes == "all" else self.classes.index(classes) * self.forest.parallel
        return {
            "tree": tree,
            "top": 0,
            "feature": int(gains.argmax()),
            "metric": "total_gain",
            "page": 0,
        }

    def _late_share(self, at: np.ndarray, terms: np.ndarray) -> str:
        share = terms[self.forest.tree[at] >= self.late].sum() / terms.sum()
        return f"{share:.1%}" if share >= 0.001 else "under 0.1%" if share else "none"

    def scores(self, classes: str) -> str:
        forest, at = self.forest, self.splits_of(classes)
        scores = self.stored if classes == "all" else summed_scores(forest, at)
        listed = np.sort(best_placed(scores, FEATURES))
        order = listed[np.argsort(-scores["total_gain"][listed], kind="stable")].tolist()
        trees = (
            count(len(forest), "tree") if classes == "all" else f"the trees of {escape(classes)}"
        )
        note = (
            f"<b>{count(len(forest.names), 'feature')}, {count(len(at), 'split')}</b> in {trees}. "
            + f"The {FEATURES} best placed are listed. " * (len(forest.names) > FEATURES)
            + "<mark>Marked</mark> ranks differ at least twofold, and by 2 places. "
            f'<span class="xt-hint">Pick a number to trace it, or a heading to sort.'
            f"{' Scroll the table for more.' * (len(order) > 8)}</span>"
        )
        if self.late < len(forest) and len(at):
            note += (
                f"<br/><b>Trees {self.late:,} to {len(forest) - 1:,} follow the best round.</b> "
                f"They hold {self._late_share(at, np.ones(len(at)))} of the splits and "
                f"{self._late_share(at, forest.gain[at])} of the gain."
            )

        def action(feature: int, metric: str) -> str:
            return f"{pickable(feature, metric)} {link(feature=feature, metric=metric, page=0)}"

        table = scores_table(forest.names, scores, action, order)
        return f'<p class="xt-note">{note}</p><div class="xt-scroll xt-long">{table}</div>'

    def sources(self, feature: int, metric: str, page: int, classes: str) -> str:
        forest, at = self.forest, self.splits_of(classes)
        at = at[forest.feature[at] == feature]
        at = at[
            np.argsort(-(forest.cover if "cover" in metric else forest.gain)[at], kind="stable")
        ]
        terms = np.array(
            terms_of(metric, forest.gain[at].tolist(), forest.cover[at].tolist()), float
        )
        stored = self.stored[metric][feature] if classes == "all" else None
        html = metric_working(feature, forest.names[feature], metric, terms.tolist(), stored)
        if not len(at):
            return f'<div class="xt-working xt-sources">{html}</div>'
        if self.late < len(forest):
            late = f" Trees after the best round give {self._late_share(at, terms)} of the sum.</p>"
            html = html.replace("</p>", late, 1)

        trees, first, which = np.unique(forest.tree[at], return_index=True, return_inverse=True)
        totals, shown = np.bincount(which, terms), slice(page * PAGE, (page + 1) * PAGE)
        by_tree = [
            self._go_to(at[first[i]], f"tree {trees[i]}: <b>{num(totals[i])}</b>")
            for i in np.argsort(-totals, kind="stable")[shown]
        ]
        by_split = [
            self._go_to(i, f"tree {forest.tree[i]}, node {self._id(i)}: <b>{num(term)}</b>")
            for i, term in zip(at[shown], terms[shown])
        ]
        turns = [
            f'<button class="xt-turn" {link(page=other)}>{text}</button>'
            for other, text in ((page - 1, "‹ larger"), (page + 1, "smaller ›"))
            if 0 <= other * PAGE < len(at)
        ]
        lists = {"Trees": by_tree + turns, "Splits": by_split}
        html += "".join(
            f'<p class="xt-links"><span>{head}</span>{"".join(links)}</p>'
            for head, links in lists.items()
            if links
        )
        return f'<div class="xt-working xt-sources" aria-live="polite">{html}</div>'

    def _id(self, at: int) -> int:
        return int(at - self.forest.starts[self.forest.tree[at]])

    def _top_of(self, at: int) -> int:
        """The node that starts the unfolded levels in which entry `at` is drawn."""
        while self.forest.depth[at] % LEVELS:
            at = self.forest.parent[at]
        return self._id(at)

    def _go_to(self, at: int, text: str) -> str:
        target = link(tree=int(self.forest.tree[at]), top=self._top_of(at))
        return f'<button {target} data-pick="n{self._id(at)}" data-away="">{text}</button>'

    def _spell(self, node: Node) -> str:
        if node.feature in self.dates:
            return np.datetime_as_string(np.datetime64(round(node.value * 1440), "m"), "auto")
        return in_full(node)

    def tree(self, tree: int, top: int) -> str:
        forest, rebuilt = self.forest, None
        round_ = int(forest.round_of(tree))
        settings, cause = Settings(), "the training rows X and labels y were not given"
        if self.replayer and self.rebuild:
            rebuilt = self.rebuild(round_, round_ + 1)
            settings, cause = self.replayer.settings, self.replayer.likely_cause(rebuilt)
        root = tree_nodes(forest, tree, self.labels, rebuilt)
        boxes = lay_out(next(n for n in root.walk() if n.id == top), LEVELS, self._spell)

        about = [f"<b>Tree {tree:,}</b>", f"round {round_:,}"]
        about += [escape(self.classes[forest.group[tree]])] * (forest.outputs > 1)
        about += ["<mark>after the best round</mark>"] * bool(tree >= self.late)
        about += [count(len(root.splits()), "split")] + [f"from node {top} down"] * bool(top)
        moves = [
            f"<button {link(tree=other, top=0)}>{text}</button>"
            for other, text in ((tree - 1, "‹ previous tree"), (tree + 1, "next tree ›"))
            if 0 <= other < len(forest)
        ]
        if top:
            above = self._top_of(forest.parent[forest.starts[tree] + top])
            moves.append(f"<button {link(tree=tree, top=above)}>↑ levels above</button>")

        def action(box: Box) -> str:
            return pickable_node(box) + f" {link(tree=tree, top=box.node.id)}" * box.folded

        why = f"<p><b>Not rebuilt from the rows.</b> The likely cause: {cause}.</p>"
        hint = (
            '<p class="xt-hint">Pick a <b>node</b> to work it out, or a dashed box to open it.</p>'
        )
        panels = [panel("", hint, why * bool(cause))]
        for node in (box.node for box in boxes):
            working = node_working(node, settings, settings.eta / forest.parallel, self._spell)
            panels.append(panel(f"n{node.id}", working, why * (not node.agrees)))
        return (
            f'<p class="xt-links xt-head"><span>{" · ".join(about)}</span>{"".join(moves)}</p>'
            f'<div class="xt-scroll xt-wide">{tree_svg(boxes, action, blanks=True)}</div>'
            f'<div class="xt-working" aria-live="polite">{"".join(panels)}</div>'
        )
