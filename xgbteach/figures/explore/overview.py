"""What leads, every score, and the facts of the model."""

from collections.abc import Iterable

import numpy as np
from markupsafe import Markup

from ...core.metrics import Scores, leading, ranks
from ...core.objectives import LOGISTIC
from ...draw.colours import COLOURS, chip, distinct
from ...draw.markup import Content, html, tag, together
from ...draw.scores import Score, scores_table, total_gain_first, who_leads
from ...draw.text import count, num
from ...models.objectives import KNOWN
from .links import score_link
from .offer import Offer
from .traced import ALL, TracedModel
from .view import HELD_OUT


def overview(offer: Offer, classes: str, headline: bool) -> Markup:
    study, features = offer.study, offer.features(classes)
    opening: Content = None
    if not len(study.views[classes].splits):
        opening = _why_no_split(study, classes)
    elif headline or classes != ALL:
        opening = _headline(study, classes)
    scroller = tag(
        "div",
        _table(study, classes, features),
        class_="xt-long",
        data_marks="feature metric",
        data_colours=" ".join(COLOURS),
    )
    return tag(
        "div",
        tag("p", opening, class_="xt-headline") if opening else None,
        scroller,
        tag("p", _facts(study, classes, len(features)), class_="xt-soft xt-about"),
        class_="xt-overview",
        style=colours(study, classes, features),
    )


def colours(study: TracedModel, classes: str, features: Iterable[int]) -> str:
    """The style that gives features their colours in the table, as far as those differ."""
    rows = {feature: row for row, feature in enumerate(study.views[classes].listed)}
    found = distinct({feature: rows.get(feature, feature) for feature in features})
    return ";".join(f"--f{feature}:{colour}" for feature, colour in found.items())


def _headline(study: TracedModel, classes: str) -> Content:
    view = study.views[classes]
    scores = {name: view.scores[name] for name in view.metrics}
    sentences: list[Content] = [who_leads(study.features.names, total_gain_first(scores))]
    if study.held and not leading(scores[HELD_OUT.name]):
        sentences.append(" No feature gains on the held-out rows.")
    return [sentences, _widest_gap(study, scores)]


def _widest_gap(study: TracedModel, scores: Scores) -> Content:
    """Among the features that some metric puts in its top three, the one whose rank moves most."""
    metrics = list(scores)
    places = np.array([ranks(values) for values in scores.values()])
    best, worst = places.min(axis=0), places.max(axis=0)
    gaps = np.where((best <= 3) & (scores["weight"] > 0), worst - best, 0)
    feature = int(gaps.argmax())
    if gaps[feature] < 2:
        return None
    return html(
        " The metrics disagree most about {}: it is number {} by {}, but number {} by {}.",
        chip(feature, study.features.names[feature]),
        best[feature],
        metrics[places[:, feature].argmin()],
        worst[feature],
        metrics[places[:, feature].argmax()],
    )


def _why_no_split(study: TracedModel, classes: str) -> Markup:
    forest, settings = study.forest, study.steps.settings
    cover = float(forest.cover[forest.starts[study.views[classes].trees]].max())
    least = f"min_child_weight = {num(settings.min_child_weight)}"
    if cover < 2 * settings.min_child_weight:
        why = f"Each side of a split needs a cover of {least}, and the root has only {num(cover)}."
    elif settings.gamma:
        why = f"No cut gains gamma = {num(settings.gamma)} and leaves each side a cover of {least}."
    else:
        why = "No cut gains enough for gamma, and leaves each side the cover of min_child_weight."
    trees = "No tree" if classes == ALL else f"No tree of {classes}"
    return html("<b>{} has a split</b>, so every score is 0. {}", trees, why)


def _table(study: TracedModel, classes: str, features: list[int]) -> Markup:
    scores, traceable = study.views[classes].scores, study.views[classes].metrics

    def cell(score: Score) -> Markup:
        if np.isnan(score.value):
            return tag("td", tag("div", "–"), data_value="-Infinity")
        rank = None
        if score.value > 0 and not score.leads:
            rank = tag("small", f"#{score.rank}", class_="xt-rank")
        content = [rank, score.number, score.bar]
        if score.measure in traceable:
            pick = score_link(score.feature, score.measure)
            shown = tag("button", content, data_set=pick, aria_label=score.spoken)
        else:
            shown = tag("div", content)
        return tag("td", shown, data_value=f"{score.value:.7g}")

    heads = None
    if len(features) > 1:
        heads = [tag("button", measure, data_sort=True) for measure in scores]
    return scores_table(study.features.names, scores, cell, features=features, heads=heads)


def _facts(study: TracedModel, classes: str, listed: int) -> Markup:
    forest, at = study.forest, study.views[classes].splits
    features = count(len(study.features.names), "feature")
    if listed < len(study.features.names):
        features = f"{listed} of {features}"
    trees = count(len(study.views[classes].trees), "tree")
    if classes != ALL:
        trees += f" of {classes}"
    facts: list[Content] = [f"{features}, {count(len(at), 'split')} in {trees}. "]
    facts.append(start_value(study, classes))
    hint = " Scroll, sort, or pick a number." if listed > 5 else " Pick a number to trace it."
    facts.append(tag("span", hint, class_="xt-hint"))
    if study.late < len(forest) and len(at):
        splits = late_share(study, at, np.ones(len(at)))
        gain = late_share(study, at, forest.gain[at])
        first = f"Trees {study.late:,} and later came after the best round, and are included"
        facts.append(
            html("<br/><b>{}:</b> {} of the splits and {} of the gain.", first, splits, gain)
        )
    return together(facts)


def start_value(study: TracedModel, classes: str) -> str:
    """Where a row's prediction stands before the first tree."""
    forest = study.forest
    if study.has_base_margin:
        return "Each row starts at its base_margin."
    starts = np.broadcast_to(forest.base_score, forest.outputs)
    if classes != ALL:
        starts = starts[[study.classes.index(classes)]]
    if starts.min() < starts.max():
        return f"The start values run from {num(starts.min())} to {num(starts.max())}."
    if KNOWN.get(forest.objective) is LOGISTIC:
        margin = LOGISTIC.margin(starts)[0]
        return f"The start value is a probability of {num(starts[0])} (margin {num(margin)})."
    return f"The start value is {num(starts[0])}."


def late_share(study: TracedModel, at: np.ndarray, terms: np.ndarray) -> str:
    """How much of the sum of `terms` comes from trees after the best round."""
    late = terms[study.forest.tree[at] >= study.late].sum()
    if not late:
        return "none"
    share = late / terms.sum()
    return f"{share:.1%}" if share >= 0.001 else "under 0.1%"
