"""A node in words: the way to it, and where the numbers of its working come from."""

from dataclasses import replace

from markupsafe import Markup

from ...core.nodes import Node
from ...draw.colours import chip
from ...draw.markup import Content, html, isolated, tag, together
from ...draw.node_words import true_of, yes_is_left
from ...draw.text import count, joined, num
from ...draw.working import penalty_text
from ...models.replay import rules_out
from .traced import TracedModel

CATEGORIES = 6  # named in one condition
UNSEEN = "other labels or weights, a base_margin or a custom objective"  # a model keeps none
OTHER_ROWS = f"The rows X are not the training rows, or training had {UNSEEN}."


def about_tree(model: TracedModel, tree: int) -> Markup:
    """People count rounds from 1. Trees keep XGBoost's numbers, which start at 0."""
    forest = model.forest
    facts: list[Content] = [f"round {forest.round_of(tree) + 1:,}"]
    if forest.outputs > 1:
        facts.append(model.classes[forest.group[tree]])
    if tree >= model.late:
        facts.append(tag("mark", "after the best round"))
    return together(html(" · {}", fact) for fact in facts)


def path(model: TracedModel, at: int) -> Markup:
    """From the root to entry `at`, and then what happens there."""
    forest, node = model.forest, model.split(at)
    steps: list[Markup] = []
    while (parent := int(forest.parent[at])) >= 0:
        above = model.split(parent)
        test = _test(model, above, left=at == forest.left[parent])
        steps.insert(0, tag("li", isolated(above.name), " ", test))
        at = parent
    if node.children:
        question = [chip(node.feature, node.name), " ", _test(model, node, left=yes_is_left(node))]
        last = tag("li", "split: ", tag("b", question))
    else:
        last = tag("li", tag("b", "a leaf"))
    first = tag("li", "All rows")
    return tag("ol", first, steps, last, class_="xt-path", aria_label="The path from the root")


def _test(model: TracedModel, node: Node, left: bool) -> Markup:
    """What is true of the rows that go one way."""
    if node.categories == ["True"] and model.forest.true_false:
        test = together("is False" if left else "is True")
    elif node.categories and len(node.categories) > CATEGORIES:
        named, rest = node.categories[:CATEGORIES], node.categories[CATEGORIES:]
        words = true_of(replace(node, categories=named), left, model.spell)
        test = html('{} <abbr title="{}">or {} more</abbr>', words, ", ".join(rest), len(rest))
    else:
        test = together(true_of(node, left, model.spell))
    takes_blanks = left == node.blanks_left and node.feature in model.blanks
    if takes_blanks and not node.parts_blanks:
        test += html(" <small>or blank</small>")
    return test


def settings(model: TracedModel, moved: bool) -> str:
    """`moved` says that each G is shown after α has acted on it."""
    steps = model.steps
    text = penalty_text(replace(steps.settings, reg_alpha=0) if moved else steps.settings)
    if moved and steps.settings.reg_alpha:
        text += f", and α = {num(steps.settings.reg_alpha)} has moved each G towards 0"
    words = {"reg_lambda": "λ", "reg_alpha": "α", "eta": f"learning rate {num(steps.settings.eta)}"}
    if solved := [words[name] for name in steps.solved]:
        return f"{text}. The model's splits were solved for {joined(solved)}."
    return f"{text}."


def has_other_rows(model: TracedModel, tree: int) -> bool:
    rebuilt = model.rebuilt(0 if model.forest.dropout else tree)
    return bool(model.routing and rebuilt and rules_out(model.routing, rebuilt))


def about_rows(model: TracedModel, at: int) -> str:
    """Why the rows were not used, and what the row counts then mean."""
    forest, routing = model.forest, model.routing
    sampled = "With subsample, the cover is that of this tree's sample."
    if not routing:
        return sampled if model.steps.settings.subsample < 1 else ""
    counts = f"The row counts are of all {count(len(routing.rows), 'row')}."
    rebuilt = model.rebuilt(int(forest.tree[at]))
    assert rebuilt
    if has_other_rows(model, 0) or has_other_rows(model, int(forest.tree[at])):
        return f"{OTHER_ROWS} {counts}"
    if model.steps.settings.subsample < 1:
        return f"{sampled} {counts}"
    if not routing.objective:
        return f"The g and h of {forest.objective} are not built in. {counts}"
    if routing.y is None:
        return "Pass the labels y too, to check the sums against your rows."
    if forest.cross_fits:
        return "A TargetEncoder gave the rows other values in training."
    if forest.dropout:
        return "Your rows give other sums, as dart left out trees at random in training."
    if not rebuilt.cover_agrees[at - rebuilt.entries.start]:
        return f"{counts} The cover is not theirs: training had subsample, other rows, {UNSEEN}."
    if model.steps.explain(at) and not model.steps.settings.clipped:
        return f"Your rows give other sums: training may have had reg_alpha, {UNSEEN}."
    return ""


def why_not(model: TracedModel, at: int) -> str:
    steps, forest = model.steps, model.forest
    if not forest.forks[at] and forest.parent[at] < 0:
        return "This tree has no split."
    if not forest.forks[at] and model.steps.explain(int(forest.parent[at])):
        return "It is not this leaf's step times the model's one learning rate."
    limits = "max_delta_step or a monotone constraint"
    if steps.settings.clipped or steps.capped[forest.family(at)].any():
        return f"It cannot be worked out, as {limits} clipped a step here."
    if steps.sample.fits(steps.guess).sum() > 1:
        return (
            "The λ and learning rate that fit other splits do not fit here. "
            f"Probably {limits} clipped a step, or a setting changed in training."
        )
    if steps.told:
        return "The settings that you passed do not fit this model's splits."
    return (
        "The model does not remember λ and its learning rate, and too few splits agree to tell "
        "them. Pass reg_lambda=… and learning_rate=… to explore."
    )
