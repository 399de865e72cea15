"""From a table's columns to the numbers that XGBoost takes, with a reason for each left out."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import xgboost as xgb

from ..tables.columns import is_text

MAX_CATEGORIES = 1000
RARE = 5  # a label with fewer rows is rare


@dataclass
class Features:
    X: np.ndarray
    names: list[str]
    labels: dict[int, list[str]]  # of the text columns, by code
    dates: list[int]  # the columns that hold days since 1970

    @classmethod
    def of(cls, table: pd.DataFrame) -> "Features":
        """Labels get their codes in order of appearance, so their spelling cannot matter."""
        features = cls(np.empty(table.shape, np.float32), list(table), {}, [])
        for place, (_, column) in enumerate(table.items()):
            if is_text(column):
                codes, labels = pd.factorize(column)
                column, features.labels[place] = pd.Series(codes).mask(codes < 0), list(labels)
            elif column.dtype.kind == "M":
                seconds = column.dt.tz_localize(None).dt.as_unit("s") - np.datetime64(0, "s")
                column = seconds.dt.total_seconds() / (24 * 3600)
                features.dates.append(place)
            features.X[:, place] = column.to_numpy(float, na_value=np.nan)
        return features

    def matrix(self, y: np.ndarray, rows: np.ndarray | slice = slice(None)) -> xgb.DMatrix:
        """Without the columns' names, since XGBoost refuses some."""
        kinds = ["c" if place in self.labels else "q" for place in range(len(self.names))]
        return xgb.DMatrix(self.X[rows], y[rows], feature_types=kinds, enable_categorical=True)


def words_of(name: str) -> str:
    """A name as small words: "customerID" and "Customer_Id" both give "customer id"."""
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])|[\W_]+", " ", name).strip().lower()


def why_identifier(column: pd.Series) -> str:
    """By which rule a column only tells rows apart, or nothing."""
    if words_of(str(column.name)).split()[-1:] == ["id"]:
        return "an id"
    counts = column.value_counts() if is_text(column) else pd.Series()
    rare = counts[counts < RARE]
    return "text that seldom repeats" if len(rare) > 10 and rare.sum() > counts.sum() / 2 else ""


def why_unusable(column: pd.Series) -> str:
    """Why XGBoost cannot take a column, or nothing."""
    if is_text(column) and column.nunique() > MAX_CATEGORIES:
        return f"over {MAX_CATEGORIES:,} categories"
    if column.dtype.kind == "f" and column.abs().max() > float(np.finfo(np.float32).max):
        return "numbers too large for XGBoost"
    return "" if column.count() else "empty"
