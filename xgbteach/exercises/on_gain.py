"""Questions on a leaf's step, a split's gain, and the next tree."""

from ..core.formulas import score
from ..core.nodes import Node
from ..core.toy import flats, ten_rows
from ..core.trace import Model, Tree
from ..draw.markup import html
from ..draw.sums import worked
from ..draw.text import num
from ..draw.working import gain_sum, node_working, sides_text, sum_line
from .question import Question


def _labels(tree: Tree, node: Node) -> str:
    return ", ".join(map(num, tree.example.y[tree.members[node.id]].tolist()))


def best_step() -> Question:
    penalty = 4
    leaf = Model(flats(), max_depth=1, eta=1, reg_lambda=penalty).tree().root.children[0]
    G, H = leaf.G, leaf.H
    return Question(
        f"A leaf has G = {num(G)} and H = {num(H)}, and λ = {penalty}. Its loss, drawn against "
        "its step w, is a bowl. At which step w is the lowest point?",
        leaf.value,
        {
            -leaf.value: "The sign is wrong. G is the slope at w = 0, so the bowl falls the other "
            "way: use −G.",
            -G / H: "You left out λ. The penalty makes the bowl narrower: divide by H + λ.",
            G * leaf.value / 2: "That is the change in loss at the lowest point. Give the step.",
            -G * leaf.value: "That is the similarity score, G² ÷ (H + λ). Give the step.",
        },
        f"The slope starts at G, and changes by H + λ for each unit of w. So it is 0 at "
        f"w = −G ÷ (H + λ) = {worked('−{} ÷ ({} + {})', G, H, penalty, result=leaf.value)}.",
    )


def leaf_value() -> Question:
    tree = Model(ten_rows(1, 1), max_depth=1).tree()
    leaf, eta = max(tree.root.children, key=lambda node: abs(node.G)), tree.settings.eta
    return Question(
        f"A leaf holds rows with the labels {_labels(tree, leaf)}, each predicted as 0.5 so far. "
        f"With squared error, λ = 1 and a learning rate of {num(eta)}, what is its value?",
        leaf.value,
        {
            eta * -leaf.G / leaf.H: "You left out λ. Divide by H + λ.",
            leaf.value / eta: "That is the full step. Multiply by the learning rate.",
            -leaf.value: "The sign is wrong. A leaf steps against G, so it uses −G.",
        },
        node_working(leaf, tree.settings),
    )


def split_gain() -> Question:
    tree = Model(ten_rows(0, 1), max_depth=1).tree()
    root, settings = tree.root, tree.settings
    left, right = root.children
    without_lambda = left.G**2 / left.H + right.G**2 / right.H - root.G**2 / root.H
    sides = html("<p>{}</p>", sides_text(left.sums, right.sums))
    return Question(
        f"A split sends the labels {_labels(tree, left)} left and {_labels(tree, right)} right, "
        "each predicted as 0.5 so far. With squared error and λ = 1, what is its gain?",
        root.gain,
        {
            root.gain / 2: "You halved it, as the paper does. XGBoost stores gain without the ½.",
            without_lambda: "You left out λ. Divide by H + λ.",
            root.gain + score(root.G, root.H, settings): "Subtract the parent's similarity score.",
        },
        sides + sum_line(gain_sum(left.sums, right.sums, settings)),
    )


def gain_with_gamma() -> Question:
    gamma = 0.1
    tree = Model(ten_rows(), max_depth=1, gamma=gamma).tree()
    gain = tree.root.gain
    parent, left, right = (score(n.G, n.H, tree.settings) for n in tree.root.walk())
    return Question(
        f"The two sides of a split have the similarity scores {num(left)} and {num(right)}, and "
        f"their parent {num(parent)}. With gamma={gamma}, what gain does XGBoost report?",
        gain,
        {
            gain - gamma: "gamma is only the least gain that a split needs. It is not subtracted.",
            gain / 2 - gamma: "That is the paper's formula. XGBoost stores neither the ½ nor −γ.",
            gain / 2: "You halved it, as the paper does. XGBoost does not.",
            0: "The split stays, because its gain is not under gamma.",
        },
        f"{worked('{} + {} − {}', left, right, parent, result=gain)}. That is not under {gamma}, "
        "so the split stays, and its gain is unchanged.",
    )


def second_tree_g() -> Question:
    row, model = 0, Model(flats(), max_depth=1, num_boost_round=2)
    first, second = model.tree(0), model.tree(1)
    label, start = model.example.y[row], first.prediction[row]
    leaf, now, g = first.path(row)[-1].value, second.prediction[row], second.g[row]
    return Question(
        f"A row has the label {num(label)}, and the model starts at {num(start)}. In the first "
        f"tree the row reaches a leaf of value {num(leaf)}, with the learning rate already in it. "
        "With squared error, what is the row's g for the second tree?",
        g,
        {
            first.g[row]: "That was its g for the first tree. The prediction has moved since.",
            now: "That is the new prediction. g is the prediction minus the label.",
            -g: "That is the residual. g has the other sign: prediction minus label.",
            start - leaf - label: "Add the leaf's value to the start value, with its sign.",
        },
        f"The prediction is now {worked('{} + {}', start, leaf, result=now)}. So g = "
        f"{worked('{} − {}', now, label, result=g)}: the error that the first tree left.",
    )
