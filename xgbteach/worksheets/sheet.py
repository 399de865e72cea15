"""One sheet: its tree without the top gain, and the answers that its printed numbers give."""

from dataclasses import replace

import numpy as np

from ..core.formulas import gain, sums_of
from ..core.metrics import METRICS, leaders
from ..core.trace import Model
from ..draw.layout import Detail, lay_out
from ..draw.node_words import sizes_of
from ..draw.rows import label_cells
from ..draw.text import cells, plain, printed
from ..draw.tree import tree_svg
from ..draw.working import gain_sum, metric_sum, sides_text, terms_of


class Sheet:
    def __init__(self, model: Model, relabelled: bool = False) -> None:
        """`relabelled` says that some rows have the label of another row."""
        example, tree, start = model.example, model.tree(), model.params["base_score"]
        self.names, self.target, self.relabelled = example.names, example.target, relabelled
        self.start = plain(start)
        self.rows = list(zip(*map(cells, example.columns), label_cells(example)))
        uncut = Detail(ems=10, lines=None, sizes=2)
        top, *others = lay_out(tree.root, detail=uncut, blanks=example.features_with_blanks)
        blanked = replace(top, facts=["gain ______", " · ".join(sizes_of(tree.root))])
        self.tree = tree_svg([blanked, *others], action=None)

        # As on a calculator: XGBoost's float32 can move the last digit of the top gain.
        g, sides = start - example.y, [tree.members[child.id] for child in tree.root.children]
        left, right = (sums_of(g[rows], tree.h[rows]) for rows in sides)
        self.gain = tree.root.gain = gain(left, right, tree.settings)
        self.sides, self.working = sides_text(left, right), gain_sum(left, right, tree.settings)

        self.values, self.leads, self.sums = {}, {}, {}  # by metric, and then by feature
        splits, features = tree.root.splits(), range(len(self.names))
        for name, metric in METRICS.items():
            terms = [list(map(printed, terms_of(metric, splits, feature))) for feature in features]
            self.values[name] = [printed(metric.value(own)) for own in terms]
            self.leads[name] = leaders(np.array(self.values[name], float))
            self.sums[name] = [metric_sum(metric, own) if own else "0" for own in terms]
