"""The lab: rows, tree and five metrics, trained again on every move and every edit."""

from collections.abc import Sequence

from markupsafe import Markup

from ...core.example import Example, train
from ...core.metrics import stored_scores
from ...core.trace import Model
from ...draw.markup import html, tag
from ...draw.pinned import pinned_rows, table_width
from ...draw.rows import g_and_h, holders
from ...draw.scatter import scatter
from ..inputs import Plots, chosen, depth_control, with_stop
from ..scene import Control, Scene
from ..stopping import growth_note, leaf_reasons
from . import what_if
from .panels import HEIGHT, Panels
from .view import how_g_is_made, linked_view, side_view
from .what_if import Edit

HINT = "G adds up the g of a node's rows, and H their h. Shading marks where every leaf is above 0."


def lab(
    max_depth: int | None = None,
    data_seed: int = 0,
    label_seed: int = 0,
    *,
    example: Example | None = None,
) -> Scene:
    """Rows, their tree and the five metrics. Pick a number or a node to see its arithmetic.

    Change a label or drag a point to ask "what if?". `max_depth` opens at 3.
    """
    opening = chosen(example, data_seed, label_seed)
    plots = Plots(opening)
    controls = [
        depth_control(max_depth, opening),
        _seed_control("data_seed", data_seed, example),
        _seed_control("label_seed", label_seed, example),
        plots.control(),
        Control("edits", []),
    ]
    opening_seeds = data_seed, label_seed
    panels = Panels.of(opening, table_width(opening, g_and_h(Model(opening).tree())))

    def rows(data_seed: int, label_seed: int, edits: Sequence[Edit]) -> Example:
        return what_if.edited(chosen(example, data_seed, label_seed), edits)

    def view(
        max_depth: int,
        data_seed: int,
        label_seed: int,
        plot: str,
        edits: Sequence[Edit],
        offline: bool,
    ) -> Markup:
        original = rows(data_seed, label_seed, [])
        earlier = what_if.edited(original, edits[:-1])
        now = what_if.edited(earlier, edits[-1:])
        model = Model(now, max_depth=max_depth)
        tree, scores = model.tree(), model.scores()
        reasons = leaf_reasons(tree)

        if not edits:
            note, before = growth_note(model, reasons), None
        else:
            before = stored_scores(
                train(earlier.matrix(), **earlier.parameters(max_depth=max_depth))
            )
            change = what_if.what_changed(earlier, now, edits[-1])
            note = html("{} <b>{}</b>", change, what_if.effect(now.names, before, scores))

        if offline:
            at_opening = (data_seed, label_seed) == opening_seeds
            labels = what_if.offline_labels(original, now, at_opening)
        else:
            labels = what_if.live_labels(original, now)
        changed = {row for row, _ in edits}
        marks = [
            {"data_row": row, "data_lit": picks, "class_": "xt-edited" if row in changed else None}
            for row, picks in enumerate(holders(tree))
        ]
        columns = g_and_h(tree)
        side = side_view(
            how_g_is_made("start", model.params["base_score"], columns["g"]),
            pinned_rows(now, columns, marks, labels),
            scatter(tree, plots.axes[plot], panels.plot, original),
        )
        hint = [_invitation(original, offline), tag("p", HINT, class_="xt-soft")]
        return linked_view(
            panels, tree, scores, reasons, side=side, note=note, hint=hint, before=before
        )

    caption = "The rows, the tree that XGBoost grows from them, and each feature's five metrics."
    return Scene(caption, [view], controls, height=HEIGHT, reset=True, example=rows)


def _seed_control(name: str, seed: int, example: Example | None) -> Control:
    if example is not None:
        return Control(name, 0)
    stops = with_stop(int(seed), range(200))
    return Control(name, seed, stops, coarse=range(8), also=lambda _: {"edits": []})


def _invitation(example: Example, offline: bool) -> Markup | None:
    flips = example.label.is_zero_or_one
    if offline and not flips:
        return None
    change = "Click a label to flip it" if flips else "Type another label"
    more = "one at a time" if offline else "or drag a point in the plot"
    return html('<p class="xt-hint"><b>What if?</b> {}, {}.</p>', change, more)
