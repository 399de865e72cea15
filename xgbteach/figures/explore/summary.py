"""The answer first: what leads, by what kind of splits, and whether that holds on new rows."""

from markupsafe import Markup

from ...core.metrics import leading
from ...draw.markup import Content, html, isolated, tag
from ...draw.text import joined, num
from .subset import ALL, HELD_OUT, TreeSubset


def summary(subset: TreeSubset) -> Markup:
    words: Content
    if first := leading(subset.scores["total_gain"]):
        words = [_lead(subset, first), " ", _on_new_rows(subset, first)]
    else:
        words = _why_no_split(subset)
    return tag("p", words, class_="xt-headline")


def _named(subset: TreeSubset, features: list[int]) -> Content:
    if len(features) > 3:
        return f"{len(features)} features"
    return joined(tag("b", isolated(subset.model.features.names[f])) for f in features)


def _percent(share: float) -> str:
    return "under 1%" if share < 0.005 else "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"


def _lead(subset: TreeSubset, first: list[int]) -> Markup:
    gains, splits = subset.scores["total_gain"], subset.scores["weight"]
    who = _named(subset, first)
    share = gains[first[0]] / gains.sum()
    gain = "the gain, which is how much the splits improved the fit to the training rows"
    if len(first) > 1:
        return html("{} tie for the lead, each with {} of {}.", who, _percent(share), gain)
    own, total = splits[first[0]], splits.sum()
    if own == total:
        return html("{} leads: no other feature is used.", who)

    # "Many" is more than the average used feature has, and "large" is above the average gain.
    kind = "many small splits"
    if share > own / total:
        kind = "many large splits" if own > total / (splits > 0).sum() else "a few large splits"
    if own == 1:
        kind = "one large split"
    second = leading(gains * (gains < gains.max()))
    runner_up = None
    if len(second) == 1:
        behind = _percent(gains[second[0]] / gains.sum())
        place = "Close behind" if gains[second[0]] > 0.9 * gains.max() else "Next"
        runner_up = html(" {} is {}, with {}.", place, _named(subset, second), behind)
    how = f"It gets there by {kind}: {own:,} of the {total:,}."
    return html("{} leads, with {} of {}. {}{}", who, _percent(share), gain, how, runner_up)


def _on_new_rows(subset: TreeSubset, first: list[int]) -> Content:
    if subset.model.lacks_weights:
        return (
            "The training rows have weights and the held-out rows have none, so there is no "
            "held-out gain: pass held_out=(X, y, sample_weight)."
        )
    if not subset.model.held:
        return None
    held = subset.scores[HELD_OUT.name]
    if not (there := leading(held)):
        return "That does not hold: no feature gains on the held-out rows."
    top = next((feature for feature in first if feature in there), first[0])
    kept = held[top] / subset.scores["total_gain"][top]
    part = "all" if kept > 0.995 else _percent(kept)
    keeps = f"keeps {part} of its gain" if kept > 0 else "gains nothing"
    who = _named(subset, [top])
    if top in there:
        return html("The lead holds on the held-out rows, where {} {}.", who, keeps)
    others = _named(subset, there)
    lead = "leads" if len(there) == 1 else "lead"
    return html("On the held-out rows {} {} instead, and {} {}.", others, lead, who, keeps)


def _why_no_split(subset: TreeSubset) -> Markup:
    forest, settings = subset.model.forest, subset.model.steps.settings
    cover = float(forest.cover[forest.starts[subset.trees]].max())
    least = f"min_child_weight = {num(settings.min_child_weight)}"
    if cover < 2 * settings.min_child_weight:
        each = "By default each" if settings.min_child_weight == 1 else "Each"  # a file forgets it
        why = f"{each} side needs a cover of {least}, and the root has only {num(cover)}."
    elif settings.gamma:
        why = f"No cut tried gains gamma = {num(settings.gamma)} with {least} on each side."
    else:
        why = "No cut tried gains anything, or gamma, reg_alpha or min_child_weight forbids it."
    trees = "No tree" if subset.name == ALL else f"No tree of {subset.name}"
    return html("<b>{} has a split</b>, so every score is 0. {}", trees, why)
