"""A different pencil-and-paper worksheet for each student, and the key to them all."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from markupsafe import Markup

from ..core.example import Example
from ..core.metrics import METRICS, leaders
from ..draw import rows
from ..draw.layout import lay_out
from ..draw.markup import html, tag
from ..draw.node_words import sizes_of
from ..draw.text import cells, num, plain, printed
from ..draw.tree import tree_svg
from ..draw.working import gain_sum, metric_sum, sides_text, terms_of
from ..export.files import guard, write
from ..export.page import page
from ..tables.columns import find_target
from ..tables.read import read_table
from .invented import invented_variants
from .prepared import prepare
from .sampled import Variant, sampled_variants

MOST = 500


@dataclass(frozen=True)
class Answer:
    """One feature's value of one metric, from the gains as they are printed."""

    value: float
    working: str
    leads: bool


@dataclass(frozen=True)
class Sheet:
    names: list[str]
    heads: list[Markup]
    target: str
    start: str
    relabelled: bool
    rows: Markup
    tree: Markup
    gain: float
    sides: str
    working: Markup
    answers: dict[str, list[Answer]]  # by metric, then by feature


def write_worksheets(
    output: Path,
    count: int,
    seed: int,
    table: Path | None = None,
    target: str | None = None,
    force: bool = False,
) -> None:
    if not 1 <= count <= MOST or seed < 0:
        raise ValueError(f"--count must be from 1 to {MOST}, and --seed 0 or more.")
    if target is not None and table is None:
        raise ValueError("--target names a column of your own table: give --table too.")
    sheets_page, key_page = output / "worksheets.html", output / "answers.html"
    key_csv = output / "answers.csv"
    source, name, own_rows = f"worksheet {seed}", f"set {seed}", None
    if table is not None:
        own_rows = read_table(table)  # first, as it refuses a file that is missing or too large
        if key_csv.exists() and key_csv.samefile(table):
            raise ValueError(f"{key_csv} is the table itself: choose another output.")
        source += f" {sha256(table.read_bytes()).hexdigest()} {target}"
        name = f"{table.stem}, {name}"
    guard(sheets_page, source, force)
    guard(key_page, source, force, beside=[key_csv])

    variants, note = _variants(own_rows, target, seed)
    sheets = [_sheet(variant) for variant in islice(variants, count)]
    if not sheets:
        raise ValueError(f"XGBoost finds no split in the rows of {table}.")
    if len(sheets) < count:
        raise ValueError(f"{table} gives only {len(sheets)} different sheets: lower --count.")

    values = {"sheets": sheets, "name": name, "note": note, "metrics": METRICS, "num": num}
    write(sheets_page, page("worksheets.html", f"XGBoost worksheets, {name}", **values), source)
    key = page("answers.html", f"XGBoost answers, {name}", **values)
    write(key_page, key, source, beside={key_csv: _csv(sheets)})


def _variants(
    table: pd.DataFrame | None, target: str | None, seed: int
) -> tuple[Iterator[Variant], str]:
    """Invented rows or those of `table`, and what was done to their labels."""
    if table is None:
        return map(Variant, invented_variants(seed)), ""
    prepared = prepare(table, find_target(table, target))
    *features, target = prepared.table.columns
    print(f"The sheets predict {target} from {', '.join(features)}. {prepared.note}".strip())
    return sampled_variants(prepared, seed), prepared.note


def _sheet(variant: Variant) -> Sheet:
    tree = variant.model.tree()
    example, splits = tree.example, tree.root.splits()
    top, *others = lay_out(tree.root)
    blanked = replace(top, facts=["gain ______", " · ".join(sizes_of(tree.root))])
    left, right = (child.sums for child in tree.root.children)

    answers = {}
    for name, metric in METRICS.items():
        features = range(len(example.names))
        terms = [list(map(printed, terms_of(metric, splits, feature))) for feature in features]
        values = np.array([metric.value(own) for own in terms], float)
        answers[name] = [
            Answer(value, metric_sum(metric, own) if own else "0", leads)
            for value, own, leads in zip(values.tolist(), terms, leaders(values).tolist())
        ]
    return Sheet(
        names=example.names,
        heads=list(map(_breakable, example.names)),
        target=example.target,
        start=plain(example.params["base_score"]),
        relabelled=variant.relabelled,
        rows=_rows(example),
        tree=tree_svg([blanked, *others], action=None, blanks=example.features_with_blanks),
        gain=tree.root.gain,
        sides=sides_text(left, right),
        working=gain_sum(left, right, tree.settings),
        answers=answers,
    )


def _rows(example: Example) -> Markup:
    """As narrow as it can be, to leave room for the tree. The student fills in g."""
    columns = [*map(cells, example.columns), rows.label_cells(example), [""] * len(example)]
    lines = (tag("tr", (tag("td", cell) for cell in row)) for row in zip(*columns))
    return rows.table("xt-rows", map(_breakable, [*example.names, example.target, "g"]), lines)


def _breakable(name: str) -> Markup:
    """A name such as body_mass_g may break after each underscore."""
    return html("_<wbr/>").join(name.split("_"))


def _csv(sheets: Sequence[Sheet]) -> str:
    """No heading starts with a user's text, so a spreadsheet takes none for a formula."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    heads = [f"{metric} of {name}" for metric in METRICS for name in sheets[0].names]
    writer.writerow(["sheet", "top gain", *heads])
    for number, sheet in enumerate(sheets, 1):
        values = [answer.value for own in sheet.answers.values() for answer in own]
        writer.writerow([number, *(f"{printed(value):.12g}" for value in [sheet.gain, *values])])
    if text.getvalue().isascii():
        return text.getvalue()
    return "\ufeff" + text.getvalue()  # without this mark, Excel garbles other letters
