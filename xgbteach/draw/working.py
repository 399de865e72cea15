"""The arithmetic behind a number, written out."""

from collections.abc import Sequence
from html import escape

from ..core.formulas import score, shrunk
from ..core.settings import Settings
from ..models.nodes import Node
from .layout import Spelling, brief, condition
from .text import chip, count, num, printed

MEANINGS = {
    "weight": "counts its splits",
    "gain": "is the average gain of its splits",
    "cover": "is the average cover of its splits",
    "total_gain": "adds up the gain of its splits",
    "total_cover": "adds up the cover of its splits",
}


def panel(pick: str, *content: str) -> str:
    """Shown while `pick` is picked. The panel of "" is shown while nothing is."""
    hidden = ' hidden=""' * bool(pick)
    return f'<div data-when="{pick}"{hidden}>{"".join(content)}</div>'


def equals(shown: float, result: float) -> str:
    """ "=" where the rounded terms give the printed result, and "≈" where they just miss."""
    return "=" if num(round(shown, 12)) == num(result) else "≈"


def metric_sum(metric: str, terms: Sequence[float]) -> str:
    """Such as `(0.354 + 0.396) ÷ 2 = 0.375`. `terms` holds one number for each split."""
    n, total = len(terms), float(sum(terms))
    if n > 6:
        text, shown = " + ".join([*map(num, terms[:3]), "…", num(terms[-1])]), total
    else:
        text, shown = " + ".join(map(num, terms)), sum(map(printed, terms))
    if metric in ("gain", "cover"):
        text = f"({text})" if n > 1 else text
        return f"{text} ÷ {n:,} {equals(shown / n, total / n)} {num(total / n)}"
    return f"{text} {equals(shown, total)} {num(total)}" if n > 1 else text


def terms_of(metric: str, gains: Sequence[float], covers: Sequence[float]) -> Sequence[float]:
    return [1] * len(gains) if metric == "weight" else gains if "gain" in metric else covers


def verdict(says: str, stored: float, ours: float) -> str:
    same = num(stored) == num(ours)
    return f'<span class="xt-check">✓ {says} {num(stored)}{", in float32" * (not same)}</span>'


def metric_working(
    feature: int, name: str, metric: str, terms: Sequence[float], stored: float | None
) -> str:
    """`stored` is what `get_score` says, where it has a say."""
    head = f"<b>{metric}</b> of {chip(feature, name)} {MEANINGS[metric]}."
    if not len(terms):
        return (
            f"<p>{head} No split uses it, so there is nothing to add up.</p>"
            + "<p><code>get_score</code> leaves it out, and we show 0.</p>" * (stored is not None)
        )
    ours = sum(terms) / (len(terms) if metric in ("gain", "cover") else 1)
    check = "" if stored is None else verdict("<code>get_score</code> says", stored, ours)
    return (
        f"<p>{head} It has {count(len(terms), 'split')}.</p>"
        f'<p class="xt-sum"><span>{metric_sum(metric, terms)}</span> {check}</p>'
    )


def fraction(top: str, bottom: str) -> str:
    return (
        f'<span class="xt-frac"><span>{top}</span><span class="xt-quiet"> ÷ (</span>'
        f'<span>{bottom}</span><span class="xt-quiet">)</span></span>'
    )


def _signed(value: float) -> str:
    return f"({num(value)})" if value < 0 else num(value)


def gain_sum(left: tuple[float, float], right: tuple[float, float], settings: Settings) -> str:
    """The gain formula with the G and H of both sides put in."""
    sides = [left, right, (left[0] + right[0], left[1] + right[1])]
    a, b, c = (
        fraction(f"{_signed(shrunk(G, settings))}²", f"{num(H)} + {num(settings.reg_lambda)}")
        for G, H in sides
    )
    x, y, z = (float(score(G, H, settings)) for G, H in sides)
    gain = round(x + y - z, 12)
    sign = equals(printed(x) + printed(y) - printed(z), gain)
    return (
        f"<span>gain = {a} + {b} − {c}</span> "
        f"<span>= {num(x)} + {num(y)} − {num(z)} {sign} <b>{num(gain)}</b></span>"
    )


def sums(G: float, H: float) -> str:
    return f"G = {num(round(G, 12))}, H = {num(H)}"


def split_name(node: Node, spell: Spelling = brief) -> str:
    name, test = condition(node, spell)
    return f"{chip(node.feature, name)} {escape(test)}"


def node_working(node: Node, settings: Settings, rate: float, spell: Spelling = brief) -> str:
    """A node's stored numbers, with their derivation only where it gives the same."""
    what = f"splits on {split_name(node, spell)}" if node.children else "is a leaf"
    rows = "" if node.rows is None else f"{count(node.rows, 'row')} and "
    head = f"<b>Node {node.id}</b> {what}, with {rows}cover {num(node.cover)}."
    stored = node.gain if node.children else node.value
    if not node.agrees:
        return f"<p>{head} Its stored {'gain' if node.children else 'value'} is {num(stored)}.</p>"
    penalty = f"λ = {num(settings.reg_lambda)}"
    if settings.reg_alpha:
        penalty += f", and each G moves α = {num(settings.reg_alpha)} towards 0"
    if node.children:
        left, right = ((child.G, child.H) for child in node.children)
        facts = f"Left: {sums(*left)}. Right: {sums(*right)}. {penalty}."
        working = gain_sum(left, right, settings)
    else:
        facts = f"{sums(node.G, node.H)}, {penalty}. The learning rate is {num(rate)}."
        G = _signed(round(shrunk(node.G, settings), 12))
        step = fraction(f"−{G}", f"{num(node.H)} + {num(settings.reg_lambda)}")
        working = f"<span>value = {num(rate)} × {step} = <b>{num(node.rebuilt)}</b></span>"
    check = verdict("XGBoost stored", stored, node.rebuilt)
    return f'<p>{head} {facts}</p><p class="xt-sum">{working} {check}</p>'
