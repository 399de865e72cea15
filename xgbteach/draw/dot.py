"""XGBoost's own drawing of a tree, rendered without a `dot` program."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import graphviz
import pygraphviz
import xgboost as xgb

from ..models.load import Model, read_tree

FONT = {"fontname": "Helvetica", "fontsize": "11"}


def to_graphviz(model: Model, tree: int = 0) -> graphviz.Source:
    """`xgboost.to_graphviz` with each node's gain and cover. It displays without Graphviz."""
    forest, within = read_tree(model, tree)
    return Drawing(xgb.to_graphviz(forest.booster, tree_idx=within, with_stats=True).source)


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
