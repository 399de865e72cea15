"""Two experiments on columns that stand in for each other, or work together."""

from functools import partial

import numpy as np
import pandas as pd
from markupsafe import Markup

from ...core.example import Example
from ...core.metrics import Scores
from ...core.trace import Model
from ...draw.colours import tint
from ...draw.markup import tag, together
from ...draw.plots import Plot, padded
from ...draw.rows import rows_table
from ...draw.tree import still_tree
from ..reveal import covered, question
from ..scene import Control, Scene
from . import planted
from .measures import PERMUTATION, SHAP, mean_abs_shap, results

COPIES = ["original", "copy", "other"]
ASKED = "original and other both move the label. The copy adds nothing. Who gets the credit?"


def copied_column() -> Scene:
    """A column beside its copy, in either order."""

    def view(first: str, blur: float, colsample_bytree: float) -> Markup:
        data = partial(planted.copied_column, blur=blur, copy_first=first == "copy")
        trial = planted.Trial(data, 0, 30, max_depth=3, colsample_bytree=colsample_bytree)
        # The table keeps its order and colours, whichever column the model was given first.
        order = [1, 0, 2] if first == "copy" else [0, 1, 2]
        scores = {measure: values[order] for measure, values in trial.scores().items()}
        moved = (first, blur, colsample_bytree) != ("original", 0, 1)
        plots = _pair_plot(trial.training[0][:60, order[:2]]), _shares_plot(scores)
        return together(
            question(ASKED, reached="answer" if moved else ""),
            tag("div", plots, class_="xt-row"),
            covered(results(COPIES, scores)),
        )

    controls = [
        Control("first", "original", ["original", "copy"]),
        Control("blur", 0, [0, 0.01, 0.1, 1], coarse=[0, 0.1, 1]),
        Control("colsample_bytree", 1, [0.34, 0.67, 1]),
    ]
    return Scene(
        "A column and its copy, by seven measures.", [view], controls, height=400, reset=True
    )


def _pair_plot(pairs: np.ndarray) -> Markup:
    span = padded(pairs.ravel())
    plot = Plot(span, span, width=200, height=150, title="copy", across="original")
    for original, copy in pairs:
        plot.dot(original, copy, "xt-tinted xt-faint xt-tiny")
    return plot.svg("The copy against the original, in the first rows.")


def _shares_plot(scores: Scores) -> Markup:
    measures = {0: "total_gain", -1: SHAP, -2: PERMUTATION}
    percents = {0: "0", 0.5: "50%", 1: "100%"}
    plot = Plot(
        (0, 1),
        (-2.5, 0.5),
        width=410,
        height=150,
        title="each column's share",
        xticks=percents,
        yticks=measures,
    )
    with plot.answer():
        for place, measure in measures.items():
            shares = np.maximum(scores[measure], 0) / np.maximum(scores[measure], 0).sum()
            for feature, (share, end) in enumerate(zip(shares, shares.cumsum())):
                style = f"{tint(feature)};opacity:0.55"
                plot.box((end - share, end), (place - 0.4, place + 0.4), "xt-block", style=style)
                if share > 0.16:
                    plot.text(end - share / 2, place, COPIES[feature], shift=(0, 4), kind="xt-bare")
    return plot.svg("Each column's share of three measures. The table has the numbers.")


def fever_and_cough() -> Scene:
    """Make cough matter more, and watch its total_gain fall."""

    def patients(bonus: int) -> Example:
        """Risk is 80 with both symptoms, and a cough adds `bonus` whatever the fever."""
        table = pd.DataFrame({"fever": [0, 0, 1, 1], "cough": [0, 1, 0, 1]})
        table["risk"] = 80 * table.fever * table.cough + bonus * table.cough
        return Example(table, "risk", max_depth=2, eta=1, reg_lambda=0)

    def view(bonus: int) -> Markup:
        example = patients(bonus)
        model, X = Model(example), example.X.to_numpy(float)
        scores = model.scores() | {SHAP: mean_abs_shap(model.booster, X)}
        truth = "Cough matters more than fever." if bonus else "Fever and cough matter equally."
        return together(
            tag("p", truth, " The tree has λ = 0 and a learning rate of 1.", class_="xt-note"),
            tag("div", rows_table(example), still_tree(model.tree().root), class_="xt-row"),
            results(example.names, scores),
        )

    caption = "Four patients, their tree, and six measures of two symptoms."
    return Scene(
        caption, [view], [Control("bonus", 0, range(0, 31, 5))], height=420, example=patients
    )
