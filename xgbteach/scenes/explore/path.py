"""Where a node is, and the conditions that lead a row to it."""

from markupsafe import Markup

from ...core.nodes import Node
from ...draw.colours import chip
from ...draw.layout import yes_is_left
from ...draw.markup import Content, html, tag, together
from .study import Study

CATEGORIES = 6  # named in one condition


def whereabouts(study: Study, at: int) -> Markup:
    forest = study.forest
    name = f"Tree {forest.tree[at]}, node {forest.node_id(at)}"
    return together(tag("b", name), about_tree(study, int(forest.tree[at])))


def about_tree(study: Study, tree: int) -> Markup:
    """People count rounds from 1. Trees keep XGBoost's numbers, which start at 0."""
    forest = study.forest
    facts: list[Content] = [f"round {forest.round_of(tree) + 1:,}"]
    if forest.outputs > 1:
        facts.append(study.classes[forest.group[tree]])
    if tree >= study.late:
        facts.append(tag("mark", "after the best round"))
    return together(html(" · {}", fact) for fact in facts)


def path(study: Study, at: int) -> Markup:
    """From the root to entry `at`, and then what happens there."""
    forest, node = study.forest, study.node(at)
    steps: list[Markup] = []
    while (parent := int(forest.parent[at])) >= 0:
        above = study.node(parent)
        test = _test(study, above, left=at == forest.left[parent])
        steps.insert(0, tag("li", above.name, " ", test))
        at = parent
    if node.children:
        question = [chip(node.feature, node.name), " ", _test(study, node, left=yes_is_left(node))]
        last = tag("li", "split: ", tag("b", question), class_="xt-here")
    else:
        last = tag("li", tag("b", "a leaf"), class_="xt-here")
    first = tag("li", "All rows")
    return tag("ol", first, steps, last, class_="xt-path", aria_label="The path from the root")


def _test(study: Study, node: Node, left: bool) -> Markup:
    """What is true of the rows that go one way."""
    takes_blanks = left == node.blanks_left
    if node.parts_blanks:
        return together("is blank" if takes_blanks else "is not blank")
    if node.categories is None:
        test = together("< " if left else "≥ ", study.spell(node))
    elif node.feature in study.true_false:
        test = together("is False" if left else "is True")
    else:
        test = _categories(node.categories, among=not left)
    if takes_blanks and node.feature in study.blanks:
        test += html(" <small>or blank</small>")
    return test


def _categories(categories: list[str], among: bool) -> Markup:
    if len(categories) == 1:
        return together("is " if among else "is not ", categories[0])
    words = together("is one of " if among else "is none of ", ", ".join(categories[:CATEGORIES]))
    if rest := categories[CATEGORIES:]:
        words += html(' and <abbr title="{}">{} more</abbr>', ", ".join(rest), len(rest))
    return words
