"""Questions on held-out gain: the tree's steps, with G from rows that it has not seen."""

import pandas as pd

from ..core.toy import copies_of_a_column
from ..core.trace import Model
from ..draw.markup import html
from ..draw.sums import worked
from ..draw.text import joined, num
from ..draw.working import held_out_sum
from ..models.held_out import held_out_gain, trace_held_out
from .question import Question

LEFT, RIGHT = [1, 2], [6, 9]  # the labels of the held-out rows on each side of the split
LOW, HIGH = [2, 3], [7, 8]  # others, so that no question prints the answer to another


def _new_rows(model: Model) -> pd.DataFrame:
    column = [0] * len(LEFT) + [1] * len(RIGHT)
    return pd.DataFrame(dict.fromkeys(model.example.names, column))


def _held_out(model: Model, labels: list[int]) -> pd.Series:
    return held_out_gain(model.booster, _new_rows(model), labels)


def held_out_split() -> Question:
    model = Model(copies_of_a_column(1))
    held = trace_held_out(model.booster, _new_rows(model), LEFT + RIGHT)
    gain, trained, unseen = held.gain[0], len(model.example), len(LEFT + RIGHT)
    at = held.forest.family(0)
    G, w = held.G[at].tolist(), held.w[at].tolist()
    G_left, G_right, G_root = map(num, G)
    w_left, w_right, w_root = map(num, w)
    sums = (
        f"G′ adds up prediction − label: {G_left} on the left, {G_right} on the right, "
        f"and {G_root} at the root. k = {worked('{} ÷ {}', trained, unseen, result=held.k)}."
    )
    return Question(
        f"A model starts at {num(model.margins[0][0])}, with squared error. Its one split was "
        f"trained on {trained} rows. The steps are w = {w_root} at the root, {w_left} on the "
        f"left and {w_right} on the right. Of {unseen} held-out rows, those with the labels "
        f"{joined(LEFT)} go left, and those with {joined(RIGHT)} go right. What is the split's "
        "held-out gain, on the scale of total_gain?",
        gain,
        {
            gain / held.k: "Multiply by k, the training rows' H divided by the held-out rows' H.",
            gain / held.k**2: "You divided by k. With fewer held-out rows, k makes the sum larger.",
            -gain: "The sign is wrong. g is prediction − label, and each side adds −G′ × w.",
            model.roots[0].gain: "That is the gain on the training rows. Use the new rows' G′.",
        },
        html("{} So the gain is {}.", sums, held_out_sum(held.k, G, w, gain)),
    )


def held_out_sign() -> Question:
    model = Model(copies_of_a_column(1))
    agreeing, opposite = (_held_out(model, y).sum() for y in (LOW + HIGH, HIGH + LOW))
    return Question(
        "A feature's held-out gain is below 0. What does that tell you?",
        "Its splits step the wrong way for new rows.",
        {
            "Higher values of it lower the prediction.": "The sign says nothing about the "
            "direction of an effect. A step down gains too, if new rows need a step down.",
            "No model could learn anything from it.": "Held-out gain judges the splits that this "
            "model made. A model with fewer splits may use the same column well.",
            "Its splits raised the loss on the training rows.": "On the training rows every split "
            "gains. Only new rows can disagree with a step.",
        },
        f"Each side adds −G′ × w, which is below 0 when new rows need a step the other way. One "
        f"split gains {num(agreeing)} on new rows that agree with it, and {num(opposite)} when "
        "the two sides exchange their labels. Splits that fitted noise often score below 0.",
    )


def held_out_twin() -> Question:
    original, copy = _held_out(Model(copies_of_a_column(2)), LOW + HIGH)
    return Question(
        f"A column has a held-out gain of {num(original)}. An exact copy of it stands later in "
        "the table, so no split uses the copy. What is the copy's held-out gain?",
        copy,
        {
            original: "The copy would do as well, but only the model's own splits are judged.",
            original / 2: "They do not share. Each split counts for the one column that it uses.",
            -original: "A value below 0 needs splits that step the wrong way. The copy has none.",
        },
        f"A feature's value is a sum over its splits. The copy has none, so it gets {num(copy)}. "
        "New rows do not show that an unused column is useless.",
    )
