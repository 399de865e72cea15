"""The rows of a small example as a table."""

from collections.abc import Sequence

import numpy as np

from ..models.toy import Traced
from .text import chip, num


def holders(tree: Traced) -> list[str]:
    """For each row, the picks of the nodes that hold it."""
    nodes: list[list[str]] = [[] for _ in tree.X]
    for node, rows in tree.members.items():
        for row in rows:
            nodes[row].append(f"n{node}")
    return [" ".join(picks) for picks in nodes]


def table(kind: str, heads: Sequence[str], lines: Sequence[str]) -> str:
    head = "".join(f'<th scope="col">{text}</th>' for text in heads)
    body = "".join(lines)
    return f'<table class="{kind}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def rows_table(
    tree: Traced,
    columns: Sequence[str] = ("y", "g", "h"),
    order: Sequence[int] | None = None,
    cut: int | None = None,
) -> str:
    """The features and the named `columns` of `tree`. A rule is drawn after `cut` rows."""
    values = np.column_stack([tree.X, *(getattr(tree, name) for name in columns)])
    decimals = [max(len(num(round(v, 3)).partition(".")[2]) for v in c) for c in values.T.tolist()]
    nodes, lines = holders(tree), []
    for place, row in enumerate(order or range(len(values))):
        cells = "".join(f"<td>{v:.{d}f}</td>" for v, d in zip(values[row].tolist(), decimals))
        kind = ' class="xt-cut"' * (place == cut)
        lines.append(
            f'<tr{kind} data-lit="{nodes[row]}"><th scope="row">{row}</th>'
            f"{cells.replace('-', '−')}</tr>"
        )
    heads = ["row", *(chip(i, name) for i, name in enumerate(tree.names)), *columns]
    return table("xt-rows", heads, lines)
