"""XGBoost's own drawing of a tree, rendered without a `dot` program."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import graphviz
import pygraphviz
import xgboost as xgb

from ..core.nodes import Node
from ..models.features import FeatureGroups
from ..models.load import ModelLike, read_round
from ..models.nodes import subtree

FONT = {"fontname": "Helvetica", "fontsize": "11"}
UNNAMED = re.compile(r'^( +\d+ \[ label=")f(\d+)', re.MULTILINE)
EDGE = re.compile(r'^( +\d+ -> (\d+) \[label=")([^"]*)', re.MULTILINE)


def to_graphviz(model: ModelLike, tree: int = 0) -> graphviz.Source:
    """`xgboost.to_graphviz` with each node's gain and cover. It displays without Graphviz."""
    forest, place = read_round(model, tree)
    source = xgb.to_graphviz(forest.booster, tree_idx=place, with_stats=True).source
    if not forest.booster.feature_names:  # a Pipeline's names may hold a "<", which XGBoost refuses
        names = [re.sub(r'["\\]', r"\\\g<0>", name) for name in forest.names]
        source = UNNAMED.sub(lambda split: split[1] + names[int(split[2])], source)
    if forest.true_false:
        root = subtree(forest, FeatureGroups(forest), {}, int(forest.starts[place]))
        splits = [node for node in root.splits() if node.feature in forest.true_false]
        labels = {child: label for node in splits for child, label in _answers(node).items()}
        source = EDGE.sub(lambda edge: edge[1] + labels.get(int(edge[2]), edge[3]), source)
    return Drawing(source)


def _answers(node: Node) -> dict[int, str]:
    """The label for each child of a True/False split. XGBoost's "yes" leads to the False rows."""
    goes_left = {"yes": 1 < node.value, "no": 0 < node.value, "missing": node.blanks_left}
    left, right = node.children
    return {
        left.id: ", ".join(answer for answer in goes_left if goes_left[answer]),
        right.id: ", ".join(answer for answer in goes_left if not goes_left[answer]),
    }


class Drawing(graphviz.Source):
    """A Source whose `pipe`, and so its display, uses the Graphviz inside pygraphviz."""

    def pipe(
        self, format: str | None = None, *_: Any, encoding: str | None = None, **__: Any
    ) -> Any:
        with _no_stderr():
            graph = pygraphviz.AGraph(string=self.source)
            graph.graph_attr.update(ranksep="0.2")  # small enough to see whole in a notebook
            graph.node_attr.update(shape="box", style="rounded", margin="0.15,0.06", **FONT)
            graph.edge_attr.update(FONT)
            data = graph.draw(format=format or self.format, prog=self.engine)
        return data.decode(encoding) if encoding else data


@contextmanager
def _no_stderr() -> Iterator[None]:
    """The Fontconfig inside pygraphviz warns about a newer system's settings, from C."""
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
