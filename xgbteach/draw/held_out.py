"""One split's held-out gain, written out."""

from collections.abc import Sequence

from markupsafe import Markup

from .markup import html, tag
from .sums import worked
from .text import num


def held_out_sum(
    k: float,
    G: Sequence[float],
    w: Sequence[float],
    gain: float,
    kinds: Sequence[str | None] = (None, None),
) -> Markup:
    """k × [G × w − G × w on the left − G × w on the right], with the numbers put in.

    `G` and `w` are of the left side, the right side and the parent. `kinds` style the two sides.
    """
    left, right = (tag("span", "{} × {}", class_=kind) for kind in kinds)
    formula = "−" + left + " − " + right + " + {} × {}"
    numbers = [number for pair in zip(G, w) for number in pair]
    if num(k) != "1":
        formula, numbers = "{} × [" + formula + "]", [k, *numbers]
    line = worked(formula, *numbers, result=gain)
    return html("<span>{}</span> <span>{} <b>{}</b></span>", line.left, line.sign, line.result)
