"""Questions on the five metrics: what each adds up, and which one a call gives."""

import xgboost as xgb

from ..core.metrics import METRICS
from ..core.toy import ten_rows, toy_data, train_toy
from ..core.trace import Model
from ..draw.sums import worked
from ..draw.text import joined, num
from ..draw.tree import still_tree
from ..draw.working import metric_sum, terms_of
from ..models.scores import importance
from .question import Question


def _new_model() -> Model:
    """One that lesson 1 has not shown."""
    return Model(ten_rows(1, 1))


def average_gain() -> Question:
    model = _new_model()
    table, gains = importance(model.booster), terms_of(METRICS["gain"], model.splits(), 1)
    total = table.total_gain["f1"]
    question = Question(
        "In this tree, what is the metric called gain for f1?",
        table.gain["f1"],
        {
            total: "That is the total, total_gain. The metric called gain is the average.",
            total / len(model.splits()): "Divide by the splits on f1, not by all splits.",
            table.gain["f0"]: "That is the gain of the split on f0. Use the splits on f1.",
            **dict.fromkeys(gains, "That is one split on f1. Average all of them."),
        },
        f"Average the splits on f1: {metric_sum(METRICS['gain'], gains)}.",
    )
    question.picture = still_tree(model.tree().root)
    return question


def total_cover() -> Question:
    model, metric = _new_model(), METRICS["total_cover"]
    table, covers = importance(model.booster), terms_of(metric, model.splits(), 1)
    return Question(
        "In the same tree, what is the total_cover of f1?",
        table.total_cover["f1"],
        {
            table.cover["f1"]: "That is the average, cover. total_cover is the sum.",
            table.weight["f1"]: "That is weight, the number of splits. Add up their covers.",
            table.cover["f0"]: "That is the cover of the split on f0. Use the splits on f1.",
            **dict.fromkeys(covers, "That is one split. A row counts at each that it passes."),
        },
        f"Add up the splits on f1: {metric_sum(metric, covers)}.",
    )


def logistic_cover() -> Question:
    p, example = 0.8, ten_rows()
    cover = Model(example, objective="binary:logistic", base_score=p).roots[0].cover
    rows, h = len(example), p * (1 - p)
    return Question(
        f"A classifier gives each of {rows} rows p = {p}. What is the next root's cover?",
        cover,
        {
            rows: "You counted rows. Cover adds up hessians, and here h = p × (1 − p).",
            h: "That is the h of one row. Add it up over all of them.",
            rows * p: "You added up p. Add up p × (1 − p).",
        },
        f"Add up p × (1 − p) for each row: {worked('{} × {} × {}', rows, p, 1 - p, result=cover)}.",
    )


def average_cover() -> Question:
    example = ten_rows()
    params = {"objective": "binary:logistic", "eta": 1, "min_child_weight": 0.25}
    model = Model(example, max_depth=1, num_boost_round=2, **params)
    f0, metric = importance(model.booster).loc["f0"], METRICS["cover"]
    covers = terms_of(metric, model.splits(), 0)
    return Question(
        f"A classifier has {len(covers)} splits on f0. Each split has {len(example)} rows, and "
        f"their hessians add up to {joined(map(num, covers))}. What is the cover of f0?",
        f0.cover,
        {
            f0.total_cover: "That is total_cover. The metric called cover is the average.",
            len(example): "You counted rows. Cover adds up hessians.",
            len(example) * len(covers): "You counted rows, and added them. Average the H.",
        },
        f"Average the splits on f0: {metric_sum(metric, covers)}.",
    )


def default_metric() -> Question:
    booster = train_toy()
    scores = {metric: booster.get_score(importance_type=metric) for metric in METRICS}
    right = next(metric for metric in METRICS if scores[metric] == booster.get_score())
    never = "A feature's {} {}, and needs importance_type. The default only counts splits."
    return Question(
        "A colleague calls booster.get_score() with no argument. Which metric do they get?",
        right,
        {m.name: never.format(m.name, m.meaning) for m in METRICS.values() if m.name != right},
        f"It gives {right}, a count of splits, as plot_importance does.",
    )


def rescaled_gain() -> Question:
    model = xgb.XGBRegressor(n_estimators=1, max_depth=3, base_score=0.5, tree_method="exact")
    table = importance(model.fit(*toy_data()))
    f0, f1 = table.gain
    share = (table / table.sum()).loc["f1"]
    return Question(
        f"In lesson 1, f0 split once with gain {num(f0)}, and f1 twice with total_gain "
        f"{num(table.total_gain['f1'])}. What would feature_importances_ give f1?",
        model.feature_importances_[1],
        {
            share.weight: "That is f1's share of weight. The attribute uses gain.",
            share.total_gain: "That is its share of total_gain. The attribute uses gain.",
            f1: "That is gain itself. The attribute rescales it, so that the features add up to 1.",
        },
        f"Divide its gain by the sum: {worked('{} ÷ ({} + {})', f1, f0, f1, result=share.gain)}.",
    )
