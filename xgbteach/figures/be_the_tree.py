"""Be the tree: try the cuts of the root by hand, then see XGBoost's."""

from markupsafe import Markup

from ..core.example import Example
from ..core.search import Cut
from ..core.trace import Model
from ..draw.colours import tint
from ..draw.markup import html, tag, together
from ..draw.plots import Plot, Span, feature_title, padded, ticks
from ..draw.rows import g_and_h, rows_table
from ..draw.scatter import label_key, label_styles
from ..draw.text import count, num
from ..draw.working import gain_sum, penalty_text, split_name, sum_line, sums_text, working_box
from .inputs import chosen
from .reveal import answer
from .root_cuts import RootCuts
from .scene import Control, Scene
from .stopping import leaf_reasons

ASKED = "Each cut that you try adds its gain to the plot. Can you find the highest dot?"


def be_the_tree(
    data_seed: int = 0, label_seed: int = 0, *, example: Example | None = None
) -> Scene:
    """Slide a cut over the rows and watch G, H and gain, then see what XGBoost chose."""
    rows = chosen(example, data_seed, label_seed)
    tree = Model(rows, max_depth=1).tree()
    root = RootCuts(tree)
    gains = padded([0, *(cut.gain for own in root.by_name.values() for cut in own)], 0.15)

    def view(feature: str, cut: int, xgboost: str) -> Markup:
        mine, shown = root.at(feature, cut), xgboost == "shown"
        in_view = list(root.by_name) if len(root.by_name) <= 2 else [feature]
        size = 270 if len(in_view) == 2 else 440
        curves = [_curve(root, name, mine, shown, gains, size) for name in in_view]

        order = root.in_order(mine)
        first_right = order[len(mine.left_rows)]
        marks = [{"class_": "xt-cut" if row == first_right else None} for row in range(len(rows))]
        features = [rows.names.index(name) for name in in_view]
        table = rows_table(rows, g_and_h(tree), features=features, order=order, attributes=marks)
        sheet = tag("div", table, class_="xt-sheet", tabindex=0, role="group", aria_label="Rows")
        facts = html(
            "<p><b>Your cut:</b> {}{}. Left, {}: {}. Right, {}: {}. {}.{}</p>",
            root.title(mine),
            ", its last cut" if cut > len(root.by_name[feature]) else "",
            count(len(mine.left_rows), "row"),
            sums_text(mine.left),
            count(len(mine.right_rows), "row"),
            sums_text(mine.right),
            penalty_text(tree.settings),
            root.objection(mine),
        )
        said = _choice(root, mine)
        return together(
            tag("p", ASKED, class_="xt-note", data_reached=_key(root, mine)),
            tag("div", sheet, curves, class_="xt-row"),
            working_box(facts, sum_line(gain_sum(mine.left, mine.right, tree.settings))),
            tag("p", "★ XGBoost's choice: ", said if shown else answer(said), class_="xt-note"),
        )

    controls = [*root.controls(at_chosen=False), Control("xgboost", "hidden", ["hidden", "shown"])]
    caption = "The gain of each cut that the root could make."
    return Scene(caption, [view], controls, height=500, reset=True, example=lambda: rows)


def _key(root: RootCuts, cut: Cut) -> str:
    return f"{cut.feature}.{root.by_name[root.tree.example.names[cut.feature]].index(cut)}"


def _choice(root: RootCuts, mine: Cut) -> Markup:
    best, split = root.chosen, root.tree.root
    if not best:
        return html("<b>no split.</b> The root {}.", leaf_reasons(root.tree)[0])
    if root.is_chosen(mine):
        yours = "You found it."
    elif not mine.allowed(root.tree.settings):
        yours = "min_child_weight forbids yours."
    elif abs(best.gain - mine.gain) <= 1e-5 * best.gain:
        yours = "Yours gains as much."
    elif mine.gain > best.gain:
        yours = "Yours gains more, but XGBoost tries only some sets of words."
    else:
        yours = f"Yours gains {num(best.gain - mine.gain)} less."
    return html("<b>{}</b>, stored gain {}. {}", split_name(split), num(split.gain), yours)


def _curve(root: RootCuts, name: str, mine: Cut, shown: bool, gains: Span, size: int) -> Markup:
    """A stem for each cut, hidden until it has been tried or XGBoost's choice is `shown`."""
    own, example = root.by_name[name], root.tree.example
    feature = own[0].feature
    places = range(1, len(own) + 1)
    room = 0.12 * (gains[1] - gains[0])  # for a strip of the rows
    plot = Plot(
        (0, len(own) + 1),
        (gains[0] - room, gains[1]),
        width=size,
        height=262,
        title=html("gain of a cut on {}", feature_title(feature, name, size / 13 - 9)),
        across="cut",
        xticks={place: str(place) for place in places if len(own) < 20 or place % 5 == 0},
        yticks=ticks(gains),
    )
    plot.level(0)
    for place, cut in zip(places, own):
        with plot.answer(None if shown else _key(root, cut)):
            if cut.allowed(root.tree.settings):
                plot.line((place, place), (0, cut.gain), style=tint(feature))
                size_of_dot = "xt-tinted xt-large" if cut is mine else "xt-tinted"
                plot.dot(place, cut.gain, size_of_dot, style=tint(feature))
            else:
                plot.text(place, cut.gain, "×", shift=(0, 5), kind="xt-star xt-grey xt-named")
        if cut is mine:
            plot.line((place, place), plot.ys, "xt-dashed")
        if root.is_chosen(cut):
            with plot.answer(None if shown else "answer"):
                plot.text(place, cut.gain, "★", shift=(0, -9), kind="xt-star")
    if not all(cut.allowed(root.tree.settings) for cut in own):
        plot.corner("× forbidden", "end", 4, "xt-small")

    # Where each cut moves one more row, the rows themselves fit between the cuts.
    column = example.columns[feature]
    if len(own) == len(example) - 1 and not column.words and not column.has_blanks:
        styles = label_styles(example)
        for place, row in enumerate(root.in_order(own[0])):
            plot.dot(place + 0.5, gains[0] - room / 2, style=styles[row])
        plot.text(0, plot.ys[0], label_key(example), anchor="start", shift=(0, 30), kind="xt-small")
    listed = f": {', '.join(num(cut.gain) for cut in own)}" if shown else ""
    return plot.svg(f"The gains of the cuts on {name}{listed}")
