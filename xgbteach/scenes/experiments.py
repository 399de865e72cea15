"""The four experiments on planted data, each with permutation and SHAP beside the five."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from ..draw.layout import lay_out
from ..draw.rows import table
from ..draw.scores import scores_table, who_leads
from ..draw.text import chip, num
from ..draw.tree import tree_svg
from ..models import experiments
from ..models.forest import Forest
from ..models.nodes import tree_nodes
from ..models.scores import Scores, leaders
from ..models.toy import train
from .scene import Control, Scene

RUNS = 20


def _view(
    truth: str,
    names: Sequence[str],
    scores: Scores,
    finding: str,
    above: str = "",
    counts: bool = False,
) -> str:
    measures = scores_table(names, scores, None, mark_unused=not counts)
    return (
        f'<p class="xt-note"><b>The truth:</b> {truth}</p>{above}'
        f'<div class="xt-scroll" tabindex="0">{measures}</div>'
        f'<div class="xt-working xt-brief" aria-live="polite"><p>{finding}</p></div>'
    )


def seed_ranks() -> Scene:
    """How often each feature comes first when the data's seed, or XGBoost's own, changes."""
    names = ["strong", "close second", "weak", "noise"]
    truth = "the four columns move the label by 1, 0.9, 0.5 and 0."

    def view(vary: str, subsample: float) -> Iterator[str]:
        wins: Scores = {}
        for run in range(RUNS):
            data_seed, seed = (run, 0) if vary == "data seed" else (0, run)
            params = {"max_depth": 3, "subsample": subsample, "seed": seed}
            scores = experiments.run(experiments.close_race, data_seed, 20, **params)
            wins = {m: wins.get(m, 0) + leaders(v).astype(int) for m, v in scores.items()}
            finding = (
                f'<progress value="{run + 1}" max="{RUNS}"></progress> Run {run + 1} of {RUNS}'
            )
            if run + 1 == RUNS:
                steady = [m for m, v in wins.items() if set(v) <= {0, RUNS}]
                finding = (
                    f"Each number counts the runs, of {RUNS}, in which that feature came first "
                    "or tied for it. "
                )
                if len(steady) == len(wins):
                    finding += "<b>No measure changed its leader.</b>"
                else:
                    finding += (
                        f"<b>{len(wins) - len(steady)} of the 7 measures changed their leader.</b>"
                    )
            yield _view(truth, names, wins, finding, counts=True)

    controls = [
        Control("vary", "data seed", ["data seed", "XGBoost's seed"]),
        Control("subsample", 1, [0.5, 1]),
    ]
    return Scene(f"First places in {RUNS} runs, by seven measures.", [view], controls, 240)


def weak_signal() -> Scene:
    """A weak yes/no signal against three columns of noise, by depth and rounds."""
    names = ["signal", "noise_continuous", "noise_4_levels", "noise_yes_no"]

    def view(max_depth: int, rounds: int, data_seed: int) -> str:
        scores = experiments.run(experiments.weak_signal, data_seed, rounds, max_depth=max_depth)
        return _view("only the signal affects the label.", names, scores, who_leads(names, scores))

    controls = [
        Control("max_depth", 6, range(1, 7), coarse=[1, 2, 4, 6]),
        Control("rounds", 100, [1, 2, 5, 10, 20, 50, 100], coarse=[1, 5, 20, 100]),
        Control("data_seed", 0, range(30), coarse=range(3)),
    ]
    return Scene("One true signal among noise, by seven measures.", [view], controls, 240)


def copied_column() -> Scene:
    """A column beside its copy, in either order."""

    def view(first: str, blur: float, colsample_bytree: float) -> str:
        planted = partial(experiments.copied_column, blur=blur, copy_first=first == "copy")
        scores = experiments.run(planted, 0, 30, max_depth=3, colsample_bytree=colsample_bytree)
        # The table keeps its order and colours, whichever column the model was given first.
        order = [1, 0, 2] if first == "copy" else [0, 1, 2]
        scores, names = {m: v[order] for m, v in scores.items()}, ["original", "copy", "other"]
        truth = "original moves the label by 2 and other by 1.4. The copy adds nothing."
        return _view(truth, names, scores, who_leads(names, scores))

    controls = [
        Control("first", "original", ["original", "copy"]),
        Control("blur", 0, [0, 0.01, 0.1, 1]),
        Control("colsample_bytree", 1, [0.34, 0.67, 1]),
    ]
    return Scene("A column and its copy, by seven measures.", [view], controls, 210)


def fever_and_cough() -> Scene:
    """Make cough matter more, and watch its total_gain fall."""
    names = ["fever", "cough"]

    def view(bonus: int) -> str:
        X, y = experiments.fever_and_cough(bonus)
        booster = train(X, y, max_depth=2, eta=1, reg_lambda=0, base_score=y.mean())
        booster.feature_names = names
        scores = experiments.six_measures(booster, X)
        scores["permutation"] = experiments.every_shuffle(booster, X, y)
        lines = [f"<tr>{''.join(f'<td>{num(v)}</td>' for v in row)}</tr>" for row in np.c_[X, y]]
        patients = table("xt-rows", [chip(0, names[0]), chip(1, names[1]), "risk"], lines)
        tree = tree_svg(lay_out(tree_nodes(Forest(booster), 0)), None)
        truth = "cough matters more than fever." if bonus else "fever and cough matter equally."
        above = f'<div class="xt-pair">{patients}{tree}</div>'
        return _view(truth, names, scores, who_leads(names, scores), above)

    caption = "Four patients, their tree, and seven measures of two symptoms."
    return Scene(caption, [view], [Control("bonus", 0, range(0, 31, 5))], 390)
