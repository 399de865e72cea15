"""Questions answered with a number or a choice, in lesson order."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import xgboost as xgb

from ...core.formulas import best_step, score
from ...draw.layout import lay_out
from ...draw.text import joined, num
from ...draw.tree import tree_svg
from ...draw.working import gain_sum, metric_sum, node_working, sums
from ...models import experiments
from ...models.nodes import Node
from ...models.replay import replay
from ...models.scores import METRICS, importance, leaders
from ...models.toy import CLASSIFIER, Traced, toy_data, trace_toy, train, train_toy


@dataclass
class Question:
    """`slips` maps typical wrong answers to what went wrong. With words, they are the choices."""

    text: str
    right: float | str
    slips: dict[Any, str]
    solution: str
    picture: str = ""


QUESTIONS: dict[str, Callable[[], Question]] = {}


def question(make: Callable[[], Question]) -> Callable[[], Question]:
    QUESTIONS[make.__name__] = make
    return make


def _new_tree() -> tuple[Traced, list[Node], str]:
    """A tree that lesson 1 has not shown, the splits on f1, and its picture."""
    tree = trace_toy(3, 1, 1)
    own = [node for node in tree.root.splits() if node.name == "f1"]
    return tree, own, tree_svg(lay_out(tree.root), None)


def _labels(tree: Traced, node: Node) -> str:
    return ", ".join(map(num, tree.y[tree.members[node.id]].tolist()))


@question
def average_gain() -> Question:
    tree, own, picture = _new_tree()
    f1 = importance(tree.booster).loc["f1"]
    slips = {
        f1.total_gain: "That is the total, total_gain. The metric called gain is the average.",
        f1.total_gain / len(tree.root.splits()): "Divide by the splits on f1, not by all splits.",
    }
    solution = f"Average the splits on f1: {metric_sum('gain', [node.gain for node in own])}."
    return Question(
        "What is the <b>gain</b> of f1 in this tree?", f1.gain, slips, solution, picture
    )


@question
def total_cover() -> Question:
    tree, own, _ = _new_tree()
    f1 = importance(tree.booster).loc["f1"]
    slips = {
        f1.cover: "That is the average, cover. total_cover is the sum.",
        f1.weight: "That is weight, the number of splits. Add up their covers.",
        max(node.cover for node in own): "That is one split. A row counts at each split it meets.",
    }
    solution = f"Add up the splits on f1: {metric_sum('total_cover', [n.cover for n in own])}."
    text = "In the same tree, what is the <b>total_cover</b> of f1?"
    return Question(text, f1.total_cover, slips, solution)


@question
def default_metric() -> Question:
    booster = train_toy()
    scores = {metric: booster.get_score(importance_type=metric) for metric in METRICS}
    shown = {m: joined(f"{f} = {num(np.sum(v))}" for f, v in scores[m].items()) for m in METRICS}
    right = next(metric for metric in METRICS if scores[metric] == booster.get_score())
    slips = {m: f"For our ten rows that would be {shown[m]}." for m in METRICS if m != right}
    text = "A colleague calls <code>booster.get_score()</code> with no argument. What do they get?"
    return Question(
        text, right, slips, f"It gives {right}, here {shown[right]}: a count of splits."
    )


@question
def leaf_value() -> Question:
    tree = trace_toy(1, 1, 1)
    leaf, settings = max(tree.root.children, key=lambda node: abs(node.G)), tree.settings
    slips = {
        settings.eta * -leaf.G / leaf.H: "You forgot λ. Divide by H + λ.",
        best_step(
            leaf.G, leaf.H, settings
        ): "That is the full step. Multiply by the learning rate.",
        -leaf.value: "The sign is wrong. A leaf steps against G, so it uses −G.",
    }
    text = (
        f"A leaf holds rows with the labels {_labels(tree, leaf)}, each predicted as 0.5 so far. "
        "With squared error, λ = 1 and a learning rate of 0.3, what is its <b>value</b>?"
    )
    return Question(text, leaf.value, slips, node_working(leaf, settings, settings.eta))


@question
def split_gain() -> Question:
    tree = trace_toy(1, 0, 1)
    root, settings = tree.root, tree.settings
    left, right = ((child.G, child.H) for child in root.children)
    free = replace(settings, reg_lambda=0)
    slips = {
        root.gain / 2: "You halved it, as the paper does. XGBoost stores gain without the ½.",
        score(*left, free) + score(*right, free) - score(root.G, root.H, free): "You forgot λ.",
        root.gain + score(root.G, root.H, settings): "Subtract the score of the parent too.",
    }
    text = (
        f"A split sends the labels {_labels(tree, root.children[0])} left and "
        f"{_labels(tree, root.children[1])} right, each predicted as 0.5 so far. "
        "With squared error and λ = 1, what is its <b>gain</b>?"
    )
    working = gain_sum(left, right, settings)
    solution = f'<p>Left: {sums(*left)}. Right: {sums(*right)}.</p><p class="xt-sum">{working}</p>'
    return Question(text, root.gain, slips, solution)


@question
def gain_with_gamma() -> Question:
    gamma = 0.1
    gain, stored = trace_toy(1).root.gain, trace_toy(1, gamma=gamma).root.gain
    slips = {
        gain - gamma: "gamma is a bar to clear. It is not taken off the stored gain.",
        gain / 2 - gamma: "That is the paper's formula. XGBoost stores neither the ½ nor the −γ.",
        gain / 2: "You halved it, as the paper does. XGBoost does not.",
        0: "The split survives, because its gain is not under gamma.",
    }
    text = (
        f"A tree's only split has gain {num(gain)}. You train again with <code>gamma={gamma}"
        "</code>. What <b>gain</b> does XGBoost report now?"
    )
    solution = f"{num(gain)} is not under {gamma}, so the split stays and its gain is unchanged."
    return Question(text, stored, slips, solution)


@question
def logistic_cover() -> Question:
    p = 0.8
    root = trace_toy(objective="binary:logistic", base_score=p).root
    rows, h = len(toy_data()[1]), p * (1 - p)
    slips = {
        rows: "You counted rows. Cover adds up hessians, and here h = p × (1 − p).",
        h: "That is the h of one row. Add it up over all of them.",
        rows * p: "You added up p. Add up p × (1 − p).",
    }
    text = f"A classifier gives each of {rows} rows p = {p}. What is the next root's <b>cover</b>?"
    solution = (
        f"Each h is {p} × {num(1 - p)} = {num(h)}, and {rows} of them make {num(root.cover)}."
    )
    return Question(text, root.cover, slips, solution)


@question
def average_cover() -> Question:
    booster = train_toy(**CLASSIFIER | {"num_boost_round": 3})
    f0, roots = importance(booster).loc["f0"], replay(booster, *toy_data()).query("node == 0")
    slips = {
        f0.total_cover: "That is the total, total_cover. The metric called cover is the average.",
        roots.rows.mean(): "You counted rows. Cover adds up hessians.",
        roots.rows.sum(): "You counted rows, and gave the total. Average the three H.",
    }
    text = (
        f"Three trees each split once, on f0. Each split has {roots.rows.max()} rows, and their "
        f"hessians add up to {joined(map(num, roots.H))}. What is the <b>cover</b> of f0?"
    )
    return Question(text, f0.cover, slips, f"{metric_sum('cover', list(roots.H))}.")


@question
def rescaled_gain() -> Question:
    model = xgb.XGBRegressor(n_estimators=1, max_depth=3, base_score=0.5, tree_method="exact")
    table = importance(model.fit(*toy_data()))
    (f0, f1), share = table.gain, (table / table.sum()).loc["f1"]
    slips = {
        share.weight: "That is f1's share of weight. The attribute uses gain.",
        share.total_gain: "That is its share of total_gain. The attribute uses the average, gain.",
        f1: "That is gain itself. The attribute rescales it, so that the features add up to 1.",
    }
    text = (
        f"In lesson 1, f0 split once with gain {num(f0)}, and f1 twice with total_gain "
        f"{num(table.total_gain['f1'])}. What would <code>feature_importances_</code> give f1?"
    )
    solution = f"The gain of f1 is {num(f1)}, and {num(f1)} ÷ ({num(f0)} + {num(f1)}) = "
    return Question(text, model.feature_importances_[1], slips, f"{solution}{num(share.gain)}.")


@question
def finds_the_signal() -> Question:
    scores = experiments.run(experiments.weak_signal, 1, 100)
    options = ["weight", "total_cover", "total_gain", "permutation"]
    right = next(measure for measure in options if leaders(scores[measure])[0])
    slips = {
        m: f"It gives the continuous noise {num(scores[m][1])} and the signal {num(scores[m][0])}."
        for m in options
        if m != right
    }
    text = "You train 100 deep trees on the weak yes/no signal among noise. Which ranks it first?"
    solution = f"Only {right} uses held-out rows. The others add up every split that fitted noise."
    return Question(text, right, slips, solution)


def _step_gains(copies: int) -> np.ndarray:
    """The total_gain of each of some identical columns that set a label to 0 or 10."""
    a = np.repeat([0.0, 1], 4)
    booster = train(np.tile(a, (copies, 1)).T, 10 * a, reg_lambda=0, base_score=5)
    return importance(booster).total_gain.to_numpy()


@question
def copy_score() -> Question:
    (alone,), (_, copy) = _step_gains(1), _step_gains(2)
    slips = {
        alone / 2: "They do not share. Every tie goes to the earlier column.",
        alone: "The copy would gain as much, but a node makes only one split.",
    }
    text = (
        f"A column has total_gain {num(alone)}. You add an exact copy as the last column and "
        "train again. What is the copy's <b>total_gain</b>?"
    )
    return Question(text, copy, slips, f"The copy ties at every split and loses each: {num(copy)}.")


@question
def drop_the_original() -> Question:
    (alone,), (_, copy) = _step_gains(1), _step_gains(2)
    slips = {
        copy: "A score of 0 means unused, not useless. Nothing beats the copy now.",
        alone / 2: "The copy holds all that the original did, not half of it.",
    }
    text = "Now you drop the original and train once more. What is the copy's <b>total_gain</b>?"
    return Question(text, alone, slips, f"It makes the very same splits, and gains {num(alone)}.")


@question
def blank_rows() -> Question:
    x, y = np.array([[1, 2, 3, 4, np.nan, np.nan]]).T, np.array([0, 0, 9, 9, 9, 9])
    _, left, right = replay(train(x, y, max_depth=1), x, y).rows
    blanks = int(np.isnan(x).sum())
    slips = {
        right - blanks: "Blanks are not dropped. They go to the side where they gain most.",
        right - blanks / 2: "Blanks are not shared out. At each split they all go one way.",
    }
    text = (
        "Six rows have x = 1, 2, 3, 4, blank, blank and y = 0, 0, 9, 9, 9, 9. "
        "After the best single split, how many <b>rows</b> are in the leaf of x = 4?"
    )
    solution = f"The blanks have y = 9, so they join 3 and 4: {right} rows there, {left} opposite."
    return Question(text, right, slips, solution)


@question
def trees_that_count() -> Question:
    rng, classes = np.random.default_rng(0), 3
    X = rng.normal(size=(200, 2))
    y = np.digitize(X[:, 0] + rng.normal(size=200), [-0.5, 0.5])
    model = xgb.XGBClassifier(early_stopping_rounds=5, n_jobs=1)
    booster = model.fit(
        X[:100], y[:100], eval_set=[(X[100:], y[100:])], verbose=False
    ).get_booster()
    rounds, best = booster.num_boosted_rounds(), model.best_iteration + 1
    slips = {
        best * classes: "The estimator's predict stops at the best round, but importances do not.",
        rounds: "That is the rounds. Each round grows one tree for each class.",
        best: "Importances count the later rounds too, and each round grows a tree for each class.",
    }
    text = (
        f"A model of {classes} classes is at its best after {best} rounds, and stops early after "
        f"{rounds}. How many <b>trees</b> does <code>get_score</code> add up?"
    )
    trees = len(booster.get_dump())
    return Question(text, trees, slips, f"All of them: {rounds} × {classes} = {trees}.")


@question
def at_the_threshold() -> Question:
    x, y = np.array([[0], [0], [0.1], [0.1]]), np.array([0, 0, 1, 1])
    booster = train(x, y, tree_method="hist")
    side = {1: "left, to yes", 2: "right, to no"}
    leaf = int(booster.predict(xgb.DMatrix(x), pred_leaf=True).ravel()[-1])
    slips = {side[3 - leaf]: "That is what float64 says. XGBoost rounds the row to float32 first."}
    text = "A split reads <code>x &lt; 0.100000001</code>. Where does a row with x = 0.1 go?"
    solution = "In float32, 0.1 is 0.100000001 too, and a number is not less than itself."
    return Question(text, side[leaf], slips, solution)
