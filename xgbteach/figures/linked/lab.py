"""The lab: rows, tree and five metrics, trained again on every move and every edit."""

import json
from collections.abc import Sequence
from functools import lru_cache

from markupsafe import Markup

from ...core.example import Example, train
from ...core.metrics import Scores, stored_scores
from ...core.trace import Model
from ...draw.markup import html, tag
from ...draw.pinned import pinned_rows, table_width
from ...draw.rows import g_and_h, holders
from ...draw.scatter import scatter
from ..inputs import Plots, chosen, depth_control, with_stop
from ..scene import Control, Scene
from ..stopping import growth_note, leaf_reasons
from . import what_if
from .panels import Panels
from .view import how_g_is_made, linked_scene, linked_view, side_view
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
        Control("only", None),
    ]
    opening_seeds = data_seed, label_seed
    panels = Panels.of(opening, table_width(opening, g_and_h(Model(opening).tree())))

    def rows(data_seed: int, label_seed: int, edits: Sequence[Edit]) -> Example:
        return what_if.edited(chosen(example, data_seed, label_seed), edits)

    @lru_cache(1)  # every frame of a drag is compared with the same rows
    def until(edits: str, depth: int, *seeds: int) -> tuple[Example, Scores]:
        then = what_if.edited(chosen(example, *seeds), json.loads(edits))
        return then, stored_scores(train(then.matrix(), **then.parameters(max_depth=depth)))

    def view(
        max_depth: int,
        data_seed: int,
        label_seed: int,
        plot: str,
        edits: Sequence[Edit],
        only: str | None,
        offline: bool,
    ) -> Markup:
        earlier = original = rows(data_seed, label_seed, [])
        before = None
        if edits:
            earlier, before = until(json.dumps(edits[:-1]), max_depth, data_seed, label_seed)
        now = what_if.edited(earlier, edits[-1:])
        model = Model(now, max_depth=max_depth)
        tree, scores = model.tree(), model.scores()
        reasons = leaf_reasons(tree)

        if before is None:
            note = growth_note(model, reasons)
        else:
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
            panels, tree, scores, reasons, side=side, note=note, hint=hint, before=before, only=only
        )

    caption = "The rows, the tree that XGBoost grows from them, and each feature's five metrics."
    return linked_scene(caption, [view], controls, reset=True, example=rows)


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
