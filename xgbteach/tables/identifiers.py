"""Which columns say who a row is about, and not what it is like.

The values decide. A column's name only tips the balance, where the values could be either.
"""

import re

import numpy as np
import pandas as pd

from .columns import is_text

FEW = 10  # up to this many different values are kinds of thing, and not individuals
MANY = 20  # from this many on, the values alone can show individuals
GLANCE = 1000  # values that are enough to tell what kind a column holds

PEOPLE = (
    "person|patient|student|pupil|customer|client|employee|user|member|subject|participant"
    "|respondent|doctor|teacher|manager|owner|author|player|driver|agent|rep"
)
CALLED_ID = re.compile(rf"^id\b|\b(id|uuid|guid|phone|({PEOPLE})( no| nr| number| code)?)$")
CALLED_PERSON = re.compile(rf"\b(\w*name|address|street|e?mail|contact person|{PEOPLE})( id)?$")
CALLED_MEASURE = re.compile(r"\b(year|month|week|day|hour|minute|time|age|dose|temperature)s?\b")
NAME = r"[^\W\da-z_](\.|[^\W\dA-Z_][\w'’-]*)"  # a word with a capital, or an initial
PERSONAL = re.compile(
    rf"{NAME}\.?,?( \w+)? {NAME}|(?i:{PEOPLE})\W*\d+"  # Ann Lee, or Patient 12
    r"|\S+@\S+\.\w+"
    rf"|\d+\w?,? {NAME} \w.*|{NAME}\D* \d+\w?,.+"  # 12 Mill Lane, or Mill Lane 12, York
)


def is_identifier(column: pd.Series, ties_rows: bool) -> bool:
    """`ties_rows` is what `fixes_another` says of the column."""
    values = column.dropna()
    if not (is_text(values) or _are_whole(values)):
        return False
    kinds = values.nunique()
    if kinds <= FEW:
        return False
    if CALLED_ID.search(_words(column)) and (ties_rows or kinds >= MANY):
        return True
    if is_text(values):
        rows_each = len(values) / kinds
        seldom_repeat = rows_each < 2 or (kinds >= MANY and rows_each < 5)
        return seldom_repeat or ties_rows or _look_personal(values)
    return _were_handed_out(values, kinds, ties_rows)


def _are_whole(values: pd.Series) -> bool:
    return values.dtype.kind in "iuf" and not (values[:GLANCE] % 1).any()


def _were_handed_out(values: pd.Series, kinds: int, ties_rows: bool) -> bool:
    """Whether whole numbers are serial numbers, as opposed to measurements."""
    low, high = float(values.min()), float(values.max())
    are_years = low > 1500 and high < 2100
    if are_years or CALLED_MEASURE.search(_words(values)):
        return False
    span = high - low + 1
    if ties_rows:
        return span < 1.5 * kinds  # they leave few numbers out
    if kinds < 0.98 * len(values):  # they repeat
        return False
    # Measurements so close together would often coincide. Numbers that are handed out do not.
    coincidences = len(values) ** 2 / (2 * span)
    in_sequence = values.is_monotonic_increasing and span < low / 2
    return coincidences > 8 + 0.04 * kinds or in_sequence


def fixes_another(column: pd.Series, codes: np.ndarray, table: np.ndarray) -> bool:
    """Whether rows with one value in `column` agree in another column, for no visible reason.

    A patient's rows share a height, which says nothing about the next patient's. `codes` are the
    column's values as numbers, and `table` has all columns so, with the target first. No row may
    repeat another.
    """
    in_order = np.argsort(codes)[: np.count_nonzero(~np.isnan(codes))]  # blanks sort last
    as_before = codes[in_order[1:]] == codes[in_order[:-1]]
    one_of_each = in_order[np.append(True, ~as_before)]
    enough = FEW + 1 if CALLED_ID.search(_words(column)) else MANY
    rows_each = len(in_order) / len(one_of_each)
    if column.dtype.kind == "M" or len(one_of_each) < enough or rows_each < 1.5:
        return False

    pairs = in_order[:-1][as_before], in_order[1:][as_before]
    return any(
        _is_arbitrary(table[one_of_each, other], is_target=other == 0)
        for other in _columns_that_agree(table, *pairs)
    )


def _columns_that_agree(table: np.ndarray, rows: np.ndarray, partners: np.ndarray) -> list[int]:
    """Those in which nearly all `rows` equal their `partners`. Some 30 pairs rule out most."""
    step = len(rows) // 30 + 1
    at_a_glance = (table[rows[::step]] == table[partners[::step]]).mean(axis=0)
    likely = np.flatnonzero(at_a_glance > 0.8).tolist()
    return [at for at in likely if np.mean(table[rows, at] == table[partners, at]) > 0.95]


def _is_arbitrary(values: np.ndarray, is_target: bool) -> bool:
    """Whether the `values` that a column fixes, in that column's order, could be anything.

    A town fixes a region, but there are few regions. An age fixes a year of birth, but those two
    move together.
    """
    ranks = pd.Series(values).rank()
    shares = ranks.value_counts(normalize=True)
    varies = shares.max() <= 0.8 and (len(shares) > FEW or is_target)
    return varies and abs(ranks.autocorr()) < 0.5


def may_name_people(column: pd.Series) -> bool:
    """Whether the labels of a text column could be people's names or addresses."""
    called_so = CALLED_PERSON.search(_words(column)) is not None
    return column.nunique() > 2 and (called_so or _look_personal(column))


def _look_personal(column: pd.Series) -> bool:
    labels = column.cat.categories[:GLANCE]
    personal = [label for label in labels if PERSONAL.fullmatch(label)]
    return len(personal) >= 0.75 * len(labels)


def _words(column: pd.Series) -> str:
    """Its name as small words: "customerID" and "Customer_Id" both give "customer id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", str(column.name))
    return spaced.strip().lower()
