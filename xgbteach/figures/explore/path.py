"""Where a node is, and the conditions that lead a row to it."""

from dataclasses import replace

from markupsafe import Markup

from ...core.nodes import Node
from ...draw.colours import chip
from ...draw.markup import Content, html, isolated, tag, together
from ...draw.node_words import true_of, yes_is_left
from .traced import TracedModel

CATEGORIES = 6  # named in one condition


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
