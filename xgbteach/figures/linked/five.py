"""The five metrics of every feature: the largest numbers of a linked view."""

from collections.abc import Iterator

from markupsafe import Markup

from ...core.example import Example
from ...core.metrics import Scores, leaders
from ...draw.colours import chip, tint
from ...draw.markup import classes, html, tag
from ...draw.rows import table
from ...draw.text import BOLD, nums, width
from .panels import SHARES, WIDTH, Panels, ems_of

PADDING = 100  # pixels of a line that hold no number, as in linked.css


def five(example: Example, scores: Scores, before: Scores | None, panels: Panels) -> Markup:
    """A number that differs from the one `before` also shows that one, where it has the room."""
    written = {metric: nums(values.tolist()) for metric, values in scores.items()}
    ems = max(panels.ems, ems_of(scores))  # so the type keeps its size, unless it has to shrink
    room = WIDTH - panels.names
    size = min(0.7 * panels.line, 24, (room - PADDING) / ems)
    stacked = panels.line >= 34  # a star then stands over an old value, and not beside it

    def cells(metric: str) -> Iterator[Markup]:
        values = scores[metric]
        earlier = nums(before[metric].tolist()) if before else written[metric]
        standing = zip(written[metric], earlier, leaders(values), values / (values.max() or 1))
        for feature, (text, old, leads, share) in enumerate(standing):
            was = f"was {old}" if old != text else ""
            aside = was or ("unused" if metric == "weight" and not share else "")
            star = size if leads and not stacked else 0
            needed = star + 12 * width(aside) + BOLD * size * width(text) + 22
            spoken = [f"{metric} of {example.names[feature]}: {text}", leads and "leader", was]
            yield html(
                '<td><button class="{}" data-pick="{}" aria-label="{}"><i style="width:{}"></i>'
                '<span><span>{}</span><small class="xt-was">{}</small></span>'
                "<b>{}</b></button></td>",
                "xt-changed" if was else "",
                f"f{feature}.{metric}",
                ", ".join(filter(None, spoken)),
                f"{share:.0%}",
                "★" if leads else "",
                aside if needed <= room * SHARES[metric] else "",
                text,
            )

    lines = [
        tag("tr", tag("th", chip(feature, name), scope="row"), own, style=tint(feature))
        for feature, (name, *own) in enumerate(zip(example.names, *map(cells, scores)))
    ]
    widths = [tag("col", style=f"--share:{share}") for share in SHARES.values()]
    numbers = table("xt-scores", ["feature", *scores], lines, [tag("col"), *widths])
    kind = classes("xt-five", "xt-stacked" if stacked else None)
    return tag("div", numbers, class_=kind, style=f"--ems:{ems}")
