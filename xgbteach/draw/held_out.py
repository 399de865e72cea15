"""One split's held-out gain, written out."""

from collections.abc import Sequence

from markupsafe import Markup

from .markup import html, tag
from .text import num, printed
from .working import bracketed, equals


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
    left, right, parent = (f"{bracketed(a)} × {bracketed(b)}" for a, b in zip(G, w))
    sides = [tag("span", side, class_=kind) for side, kind in zip((left, right), kinds)]
    terms = html("{} − {} − {}", parent, *sides)
    if num(k) != "1":
        terms = html("{} × [{}]", num(k), terms)
    on_left, on_right, of_parent = (printed(a) * printed(b) for a, b in zip(G, w))
    shown = printed(k) * (of_parent - on_left - on_right)
    return html("<span>{}</span> <span>{} <b>{}</b></span>", terms, equals(shown, gain), num(gain))
