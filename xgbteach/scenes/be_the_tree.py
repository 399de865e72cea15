"""Be the tree: try the cuts of the root by hand, then see XGBoost's."""

from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from ..core.example import Example
from ..core.search import Cut, cuts, make_cut
from ..core.trace import Model, Tree
from ..draw.markup import html, tag, together
from ..draw.plots import Plot, feature_title, padded, round_values
from ..draw.rows import g_and_h, rows_table, scrolling
from ..draw.scatter import label_key, label_styles
from ..draw.text import cells, chip, count, num, threshold, tint
from ..draw.working import gain_sum, penalty_text, split_name, sum_line, sums_text, working_box
from .inputs import chosen
from .scene import Control, Scene


@dataclass
class Search:
    """The root's cuts on one feature, from the fewest rows on the left to the most."""

    tree: Tree
    feature: int
    cuts: list[Cut]

    def title(self, cut: Cut) -> Markup:
        """A cut in the table's own words: which rows go left."""
        column = self.tree.example.columns[self.feature]
        left, right = column.values[cut.left_rows], column.values[cut.right_rows]
        if np.isnan(right).all():
            words = "is not blank"
        elif column.words:
            words = "is " + " or ".join(dict.fromkeys(cells(column)[row] for row in cut.left_rows))
        else:
            below, above = float(np.nanmax(left)), float(np.nanmin(right))
            words = f"< {threshold((below + above) / 2, below, above)}"
            if np.isnan(left).any():
                words += " or blank"
        return html("{} {}", chip(self.feature, column.name), words)


def be_the_tree(
    data_seed: int = 0, label_seed: int = 0, *, example: Example | None = None
) -> Scene:
    """Slide a cut over the rows and watch G, H and gain, then see what XGBoost chose."""
    example = chosen(example, data_seed, label_seed)
    tree = Model(example, max_depth=1).tree()
    every = cuts(tree, tree.members[0])
    searches = {}
    for feature, name in enumerate(example.names):
        own = sorted((c for c in every if c.feature == feature), key=lambda c: len(c.left_rows))
        if own:
            searches[name] = Search(tree, feature, own)
    if not searches:
        raise ValueError("Every row has the same features, so there is nowhere to cut.")
    best = None
    if tree.root.children:
        sides = (tree.members[side.id] for side in tree.root.children)
        best = make_cut(tree, tree.root.feature, *sides)
    gains = padded([0, *(cut.gain for cut in every)], 0.15)

    def view(feature: str, cut: int, xgboost: str) -> Markup:
        search, shown = searches[feature], xgboost == "shown"
        mine = search.cuts[min(cut, len(search.cuts)) - 1]
        in_view = list(searches.values()) if len(searches) <= 2 else [search]
        size = 270 if len(in_view) == 2 else 440
        curves = [_curve(s, gains, size, mine, best if shown else None, shown) for s in in_view]
        last = ", its last cut" if cut > len(search.cuts) else ""
        facts = html(
            "<p><b>Your cut:</b> {}{}. Left, {}: {}. Right, {}: {}. {}.</p>",
            search.title(mine),
            last,
            count(len(mine.left_rows), "row"),
            sums_text(mine.left),
            count(len(mine.right_rows), "row"),
            sums_text(mine.right),
            penalty_text(tree.settings),
        )
        return together(
            tag("p", _note(tree, mine, best, shown), class_="xt-note"),
            tag("div", _sorted_rows(search, mine, in_view), curves, class_="xt-row"),
            working_box(facts, sum_line(gain_sum(mine.left, mine.right, tree.settings))),
        )

    most = max(len(search.cuts) for search in searches.values())
    controls = [
        Control("feature", next(iter(searches)), list(searches)),
        Control("cut", min(2, most), range(1, most + 1)),
        Control("xgboost", "hidden", ["hidden", "shown"]),
    ]
    caption = "The gain of each cut that the root could make."
    return Scene(caption, [view], controls, 470, reset=True, example=lambda: example)


def _note(tree: Tree, mine: Cut, best: Cut | None, shown: bool) -> Markup:
    if not shown:
        return html("Each cut that you try adds its gain to the plot. Can you find the highest?")
    if not best:
        return html("<b>XGBoost made no split:</b> no cut that its settings allow gains enough.")
    if mine.feature == best.feature and mine.left_rows in (best.left_rows, best.right_rows):
        yours = "So did you."
    elif not mine.allowed(tree.settings):
        yours = "min_child_weight forbids yours."
    elif best.gain - mine.gain <= 1e-6 * best.gain:
        yours = "Yours gains as much."
    else:
        yours = f"Yours gains {num(best.gain - mine.gain)} less."
    stored = num(tree.root.gain)
    return html(
        "<b>★ XGBoost chose</b> {}, and stored a gain of {}. {}",
        split_name(tree.root),
        stored,
        yours,
    )


def _sorted_rows(search: Search, mine: Cut, in_view: list[Search]) -> Markup:
    """The left rows, a rule, and the right rows."""
    tree = search.tree
    values = np.nan_to_num(tree.example.columns[search.feature].values, nan=np.inf)
    left, right = (
        sorted(side, key=values.__getitem__) for side in (mine.left_rows, mine.right_rows)
    )
    marks = [{"class_": "xt-cut" if row == right[0] else None} for row in range(len(values))]
    features = [shown.feature for shown in in_view]
    return scrolling(
        rows_table(
            tree.example, g_and_h(tree), features=features, order=left + right, attributes=marks
        )
    )


def _curve(
    search: Search, gains: tuple[float, float], size: int, mine: Cut, best: Cut | None, shown: bool
) -> Markup:
    """A stem for each cut, hidden until it has been tried or XGBoost's choice is `shown`."""
    feature, example = search.feature, search.tree.example
    places = range(1, len(search.cuts) + 1)
    strip = gains[0] - 0.12 * (gains[1] - gains[0])
    plot = Plot(
        (0, len(places) + 1),
        (strip, gains[1]),
        size,
        262,
        html("gain of a cut on {}", feature_title(feature, example.names[feature])),
        "cut",
        {place: str(place) for place in places if len(places) < 20 or place % 5 == 0},
        {value: num(value) for value in round_values(gains)},
    )
    plot.level(0)
    for place, cut in zip(places, search.cuts):
        key = f"{feature}.{place}"
        hidden = None if shown or cut is mine else key
        plot.line((place, place), (0, cut.gain), style=tint(feature), data_after=hidden)
        plot.dot(place, cut.gain, "xt-tinted", style=tint(feature), data_after=hidden)
        if cut is mine:
            plot.line((place, place), plot.ys, "xt-dashed", data_visit=key)
            plot.dot(place, cut.gain, "xt-tinted xt-large", style=tint(feature))
        if best and best.feature == feature and cut.left_rows in (best.left_rows, best.right_rows):
            plot.text(place, cut.gain, "★", shift=(0, -9), kind="xt-star")

    if len(places) == len(example) - 1 and _one_row_at_a_time(search):
        styles = label_styles(example)
        for place, row in enumerate(np.argsort(example.columns[feature].values).tolist()):
            plot.dot(place + 0.5, strip + 0.06 * (gains[1] - strip), style=styles[row])
        plot.text(0, strip, label_key(example), "start", (0, 30), "xt-small")
    tried = f": {', '.join(num(cut.gain) for cut in search.cuts)}" if shown else ""
    return plot.svg(f"The gains of the cuts on {example.names[feature]}{tried}")


def _one_row_at_a_time(search: Search) -> bool:
    """Whether the cuts lie between the sorted rows, so that the rows can be drawn under them."""
    column = search.tree.example.columns[search.feature]
    return not column.words and not np.isnan(column.values).any()
