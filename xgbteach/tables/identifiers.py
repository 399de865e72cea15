"""Which columns say who a row is about, and not what it is like.

The values decide. A column's name only tips the balance, where the values could be either.
"""

import re

import numpy as np
import pandas as pd

FEW = 10  # up to this many different values are kinds of thing, and not individuals
MANY = 20  # from this many on, the values alone can show individuals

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


def is_text(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def is_identifier(column: pd.Series, ties_rows: bool) -> bool:
    """`ties_rows` is what `fixes_another` says of the column."""
    values = column.dropna()
    if not is_text(column) and (column.dtype.kind not in "iuf" or (values[:1000] % 1).any()):
        return False
    kinds = values.nunique()
    if kinds <= FEW:
        return False
    if CALLED_ID.search(_words(column)) and (ties_rows or kinds >= MANY):
        return True
    if is_text(column):
        rows_each = len(values) / kinds
        if rows_each < 2 or (kinds >= MANY and rows_each < 5):
            return True
        return ties_rows or _look_personal(column)

    low, high = float(values.min()), float(values.max())
    if (low > 1500 and high < 2100) or CALLED_MEASURE.search(_words(column)):
        return False
    span = high - low + 1
    if ties_rows:
        return span < 1.5 * kinds
    if kinds < 0.98 * len(values):
        return False
    # Measurements so close together would often coincide. Numbers that are handed out do not.
    coincidences = len(values) ** 2 / (2 * span)
    in_sequence = values.is_monotonic_increasing and span < low / 2
    return coincidences > 8 + 0.04 * kinds or in_sequence


def fixes_another(column: pd.Series, codes: np.ndarray, others: np.ndarray) -> bool:
    """Whether rows with one value in `column` agree in another column, for no visible reason.

    A patient's rows share a height, which says nothing about the next patient's. An age fixes a
    year of birth too, but those two move together. `codes` are the column's values as numbers,
    and `others` is the whole table's, with the target first. No row may repeat another.
    """
    rows = np.argsort(codes)[: np.count_nonzero(~np.isnan(codes))]
    same = codes[rows[1:]] == codes[rows[:-1]]
    kinds = len(rows) - same.sum()
    needed = FEW + 1 if CALLED_ID.search(_words(column)) else MANY
    if column.dtype.kind == "M" or kinds < needed or len(rows) < 1.5 * kinds:
        return False
    before, after = rows[:-1][same], rows[1:][same]
    firsts = rows[np.append(True, ~same)]
    glance = slice(None, None, len(before) // 30 + 1)
    likely = (others[before[glance]] == others[after[glance]]).mean(axis=0) > 0.8
    for other in np.flatnonzero(likely):
        values = others[:, other]
        each = pd.Series(values[firsts]).rank()
        shares = each.value_counts(normalize=True)
        varies = shares.max() <= 0.8 and (len(shares) > FEW or other == 0)  # a town fixes a region
        fixed = np.mean(values[before] == values[after]) > 0.95
        if varies and fixed and abs(each.autocorr()) < 0.5:
            return True
    return False


def may_name_people(column: pd.Series) -> bool:
    """Whether the labels of a text column could be people's names or addresses."""
    called_so = CALLED_PERSON.search(_words(column)) is not None
    return column.nunique() > 2 and (called_so or _look_personal(column))


def _look_personal(column: pd.Series) -> bool:
    labels = column.cat.categories[:1000]
    personal = [label for label in labels if PERSONAL.fullmatch(label)]
    return len(personal) >= 0.75 * len(labels)


def _words(column: pd.Series) -> str:
    """Its name as small words: "customerID" and "Customer_Id" both give "customer id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", str(column.name))
    return spaced.strip().lower()
