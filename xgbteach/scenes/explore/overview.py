"""What leads, every score, and the facts of the model."""

from collections.abc import Iterable

import numpy as np
from markupsafe import Markup

from ...core.metrics import Scores, leaders, ranks
from ...core.objectives import LOGISTIC
from ...draw.colours import distinct
from ...draw.markup import Content, html, tag, together
from ...draw.rows import table
from ...draw.scores import STAR, bar
from ...draw.text import COLOURS, chip, count, joined, num, tint
from ...models.objectives import KNOWN
from ..scene import link
from .offer import Offer
from .study import ALL, HELD_OUT, Study


def overview(offer: Offer, classes: str, headline: bool) -> Markup:
    study, features = offer.study, offer.features(classes)
    opening: Content = None
    if not len(study.splits_of(classes)):
        opening = _why_no_split(study, classes)
    elif headline or classes != ALL:
        scores = {name: study.scores(classes)[name] for name in study.metrics}
        opening = [_who_leads(study, scores), _widest_gap(study, scores)]
    scroller = tag(
        "div",
        _table(study, study.scores(classes), features),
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


def colours(study: Study, classes: str, features: Iterable[int]) -> str:
    """The style that gives features their colours in the table, as far as those differ."""
    rows = {feature: row for row, feature in enumerate(study.listed(classes))}
    found = distinct({feature: rows.get(feature, feature) for feature in features})
    return ";".join(f"--f{feature}:{colour}" for feature, colour in found.items())


def _who_leads(study: Study, scores: Scores) -> Markup:
    won: dict[tuple[int, ...], list[str]] = {}
    for metric in dict.fromkeys(["total_gain", *scores]):
        won.setdefault(tuple(np.flatnonzero(leaders(scores[metric])).tolist()), []).append(metric)

    sentences: list[Content] = []
    for first, metrics in won.items():
        on = "every metric" if len(metrics) == len(scores) else joined(metrics)
        if len(first) == 1:
            sentences.append(html("{} leads on {}. ", _name(study, first[0]), on))
        elif len(first) > 3:
            sentences.append(html("{} features tie on {}. ", len(first), on))
        elif first:
            sentences.append(html("{} tie on {}. ", joined(_name(study, f) for f in first), on))
        elif HELD_OUT.name in metrics:
            sentences.append("No feature gains on the held-out rows. ")
    return together(sentences)


def _widest_gap(study: Study, scores: Scores) -> Content:
    """Among the features that some metric puts in its top three, the one whose rank moves most."""
    metrics = list(scores)
    places = np.array([ranks(values) for values in scores.values()])
    best, worst = places.min(axis=0), places.max(axis=0)
    gaps = np.where((best <= 3) & (scores["weight"] > 0), worst - best, 0)
    feature = int(gaps.argmax())
    if gaps[feature] < 2:
        return None
    return html(
        "The metrics disagree most about {}: it is number {} by {}, but number {} by {}.",
        _name(study, feature),
        best[feature],
        metrics[places[:, feature].argmin()],
        worst[feature],
        metrics[places[:, feature].argmax()],
    )


def _name(study: Study, feature: int) -> Markup:
    return tag("b", study.forest.names[feature])


def _why_no_split(study: Study, classes: str) -> Markup:
    forest, settings = study.forest, study.steps.settings
    cover = float(forest.cover[forest.starts[study.trees_of(classes)]].max())
    least = f"min_child_weight = {num(settings.min_child_weight)}"
    if cover < 2 * settings.min_child_weight:
        why = f"Each side of a split needs a cover of {least}, and the root has only {num(cover)}."
    elif settings.gamma:
        why = f"No cut gains gamma = {num(settings.gamma)} and leaves each side a cover of {least}."
    else:
        why = "No cut gains enough for gamma, and leaves each side the cover of min_child_weight."
    return html("<b>No tree has a split</b>, so every score is 0. {}", why)


def _table(study: Study, scores: Scores, features: list[int]) -> Markup:
    names = study.forest.names
    lead = {measure: leaders(values) for measure, values in scores.items()}
    places = {measure: ranks(values) for measure, values in scores.items()}
    top = {measure: np.nanmax(values, initial=0) for measure, values in scores.items()}

    def cell(feature: int, measure: str) -> Markup:
        value = float(scores[measure][feature])
        if np.isnan(value):
            return tag("td", tag("div", "–"), data_value="-Infinity")
        mark = STAR if lead[measure][feature] else None
        if not mark and value > 0:
            mark = tag("small", f"#{places[measure][feature]}", class_="xt-rank")
        content = [mark, num(value), bar(value, top[measure])]
        if measure not in study.metrics:
            return tag("td", tag("div", content), data_value=f"{value:.7g}")
        label = f"{measure} of {names[feature]}: {num(value)}"
        if lead[measure][feature]:
            label += ", leader"
        pick = link(feature=feature, metric=measure, page=0, rank=0)
        button = tag("button", content, data_set=pick, aria_label=label)
        return tag("td", button, data_value=f"{value:.7g}")

    def line(feature: int) -> Markup:
        name = chip(feature, names[feature])
        if not scores["weight"][feature]:
            name += html(" <small>unused</small>")
        cells = [cell(feature, measure) for measure in scores]
        head = tag("th", name, scope="row")
        return tag("tr", head, cells, style=tint(feature), data_feature=feature)

    heads: list[Content] = list(scores)
    if len(features) > 1:
        heads = [tag("button", measure, data_sort=True) for measure in scores]
    return table("xt-scores", ["feature", *heads], map(line, features))


def _facts(study: Study, classes: str, listed: int) -> Markup:
    forest, at = study.forest, study.splits_of(classes)
    features = count(len(forest.names), "feature")
    if listed < len(forest.names):
        features = f"{listed} of {features}"
    trees = count(len(study.trees_of(classes)), "tree")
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


def start_value(study: Study, classes: str) -> str:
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


def late_share(study: Study, at: np.ndarray, terms: np.ndarray) -> str:
    """How much of the sum of `terms` comes from trees after the best round."""
    late = terms[study.forest.tree[at] >= study.late].sum()
    if not late:
        return "none"
    share = late / terms.sum()
    return f"{share:.1%}" if share >= 0.001 else "under 0.1%"
