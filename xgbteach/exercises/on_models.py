"""Questions on which measure to trust, and on what real models and tables bring."""

import numpy as np
import pandas as pd
import xgboost as xgb

from ..core.example import Example
from ..core.metrics import leaders
from ..core.toy import copies_of_a_column
from ..core.trace import Model
from ..draw.sums import worked
from ..draw.text import joined, num
from ..figures.experiments.measures import PERMUTATION
from ..figures.experiments.planted import Trial, weak_signal
from ..models.scores import importance
from .question import Question


def finds_the_signal() -> Question:
    scores = Trial(weak_signal, 1, 100).scores()
    faults = {
        "weight": "It counts splits, and a continuous column offers the most places to split.",
        "total_cover": "It adds up every split, helpful or not, and the noise has the most.",
        "total_gain": "It adds up every lucky split, because luck gains on the training rows.",
    }
    right = next(measure for measure in [*faults, PERMUTATION] if leaders(scores[measure])[0])
    return Question(
        "You train 100 deep trees on the weak yes/no signal among noise. Which measure ranks the "
        "signal first?",
        right,
        faults,
        f"Only {right} uses held-out rows. The others add up every split that fitted noise.",
    )


def _total_gain_of_last(copies: int) -> float:
    return Model(copies_of_a_column(copies)).scores()["total_gain"][-1]


def copy_score() -> Question:
    alone, second = _total_gain_of_last(1), _total_gain_of_last(2)
    return Question(
        f"A column has total_gain {num(alone)}. You add an exact copy as the last column and "
        "train again. What is the copy's total_gain?",
        second,
        {
            alone / 2: "They do not share. Every tie goes to the earlier column.",
            alone: "The copy would gain as much, but a node makes only one split.",
        },
        f"The copy ties at every split, and the earlier column wins each tie. So: {num(second)}.",
    )


def drop_the_original() -> Question:
    alone, second = _total_gain_of_last(1), _total_gain_of_last(2)
    return Question(
        "Now you drop the original and train once more. What is the copy's total_gain?",
        alone,
        {
            second: "A score of 0 means unused, not useless. No column wins against the copy now.",
            alone / 2: "The copy holds all that the original did, not half of it.",
        },
        f"It makes the same splits as the original did, and gains {num(alone)}.",
    )


def one_hot_gain() -> Question:
    X = pd.get_dummies(pd.DataFrame({"town": list("aabbcc"), "new": [0, 1] * 3}))
    booster = Model(Example(X.assign(y=[0, 6, 2, 8, 13, 19]), "y", reg_lambda=0)).booster
    columns = importance(booster).filter(like="town", axis=0).query("weight > 0")
    town = importance(booster, groups={"town": columns.index}).loc["town"]
    weights, totals = (joined(map(num, columns[name])) for name in ("weight", "total_gain"))
    return Question(
        f"The one-hot columns of town have the weights {weights}, and the total_gain {totals}. "
        "What is the metric called gain for town as a whole?",
        town.gain,
        {
            town.total_gain: "That is its total_gain. Divide by its number of splits.",
            columns.gain.sum(): "You added averages. Add the totals, and divide afterwards.",
            columns.gain.mean(): "The columns have different numbers of splits. Add, then divide.",
        },
        f"Add, then divide: {worked('{} ÷ {}', town.total_gain, town.weight, result=town.gain)}.",
    )


def blank_rows() -> Question:
    table = pd.DataFrame({"x": [10, 20, 30, 40, None, None], "y": [0, 0, 9, 9, 9, 9]})
    tree = Model(Example(table, "y"), max_depth=1).tree()
    rows, blanks = len(tree.members[tree.path(3)[-1].id]), table.x.isna().sum()
    return Question(
        "Six rows have x = 10, 20, 30, 40, blank, blank and y = 0, 0, 9, 9, 9, 9. "
        "After the best single split, how many rows are in the leaf of x = 40?",
        rows,
        {
            rows - blanks: "Blanks are not dropped. They go to the side where they gain most.",
            rows - blanks / 2: "Blanks are not divided. At each split they all go one way.",
        },
        f"The blanks have y = 9, so they join x = 30 and x = 40. That makes {rows} rows.",
    )


def at_the_threshold() -> Question:
    table = pd.DataFrame({"x": [0, 0, 0.1, 0.1], "y": [0, 0, 1, 1]})
    tree = Model(Example(table, "y", tree_method="hist")).tree()
    went, other = "left, to yes", "right, to no"
    if tree.path(3)[-1] is tree.root.children[1]:
        went, other = other, went
    return Question(
        "A split reads x < 0.100000001. Where does a row with x = 0.1 go?",
        went,
        {other: "That is what float64 says. XGBoost rounds the row to float32 first."},
        "In float32, 0.1 is 0.100000001 too, and a number is not less than itself.",
    )


def trees_that_count() -> Question:
    rng, classes = np.random.default_rng(0), 3
    X = rng.normal(size=(200, 2))
    y = np.digitize(X[:, 0] + rng.normal(size=200), [-0.5, 0.5])
    model = xgb.XGBClassifier(early_stopping_rounds=5, n_jobs=1)
    model.fit(X[:100], y[:100], eval_set=[(X[100:], y[100:])], verbose=False)
    booster = model.get_booster()
    rounds, best = booster.num_boosted_rounds(), model.best_iteration + 1
    trees = len(booster.get_dump())
    return Question(
        f"A model of {classes} classes is at its best after {best} rounds, and stops early after "
        f"{rounds}. How many trees does get_score add up?",
        trees,
        {
            best * classes: "The estimator's predict stops at the best round. Importances do not.",
            rounds: "That is the rounds. Each round grows one tree for each class.",
            best: "The later rounds count too, and each round grows a tree for each class.",
        },
        f"All of them: {worked('{} × {}', rounds, classes, result=trees)}.",
    )
