"""A user's rows, checked against a model and put in the form that its trees compare."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import xgboost as xgb
from scipy.sparse import csr_matrix, issparse

from .categories import category_labels
from .forest import Forest


def listing(names: Iterable[Any], most: int = 8) -> str:
    quoted = [repr(name) for name in names]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most} more" * (len(quoted) > most))


class Rows:
    """`data` is float32, dense or CSR, with each category as the code that the model knows."""

    def __init__(self, forest: Forest, X: Any, missing: float = np.nan) -> None:
        booster = forest.booster
        if isinstance(X, xgb.DMatrix):
            raise TypeError("Pass the rows themselves (an array or DataFrame), not a DMatrix.")
        if isinstance(X, pd.DataFrame):
            X = _in_model_order(X.rename(columns=str), booster.feature_names)
        elif not issparse(X):
            X = np.asarray(X)
        if X.ndim != 2 or X.shape[1] != len(forest.names) or not X.shape[0]:
            raise ValueError(
                f"The model needs rows of {len(forest.names)} columns, but X has shape {X.shape}."
            )
        self.names = list(X.columns) if isinstance(X, pd.DataFrame) else forest.names
        self.labels = category_labels(booster, X)
        if isinstance(X, pd.DataFrame):
            columns = [_numbers(X.iloc[:, i], self.labels.get(i)) for i in range(X.shape[1])]
            X = np.column_stack(columns)
        try:
            self.data = (csr_matrix(X) if issparse(X) else X).astype(np.float32, copy=False)
            self.matrix = xgb.DMatrix(
                self.data, missing=missing, nthread=1 if X.shape[0] < 1000 else None
            )
        except ValueError:
            raise ValueError("X must hold finite numbers, with NaN for a blank.") from None
        self.missing = missing

    def __len__(self) -> int:
        return int(self.data.shape[0])

    def per_row(self, values: Any, name: str) -> np.ndarray:
        """Labels or weights as float32, with one line for each row."""
        try:
            array = np.asarray(values, np.float32)
        except (ValueError, TypeError):
            raise ValueError(f"{name} must be the numbers that the model was trained on.") from None
        if array.shape[:1] != (len(self),):
            raise ValueError(f"X has {len(self)} rows, but {name} has shape {array.shape}.")
        return array.reshape(len(self), -1)


def _in_model_order(X: pd.DataFrame, names: Any) -> pd.DataFrame:
    if not names:
        return X
    lacking = [name for name in names if name not in X.columns]
    extra = X.columns.difference([*names, "qid"], sort=False)  # XGBRanker reads groups from qid
    faults = [f"lacks {listing(lacking)}"] * bool(lacking)
    faults += [f"has {listing(extra)}, which the model does not"] * bool(len(extra))
    if faults:
        raise ValueError(f"The columns do not match the model: X {' and '.join(faults)}.")
    return X[list(names)]


def _numbers(column: pd.Series, labels: list[Any] | None) -> np.ndarray:
    if labels is None:
        if not pd.api.types.is_numeric_dtype(column):
            raise ValueError(f"The model needs numbers in {column.name!r}, not {column.dtype}.")
        return column.to_numpy(np.float32, na_value=np.nan)
    codes = pd.Index(labels).get_indexer(column)
    unseen = column[(codes < 0) & column.notna()].unique()
    if len(unseen):
        raise ValueError(f"The model never saw {listing(unseen.tolist())} in {column.name!r}.")
    return np.where(codes < 0, np.nan, codes).astype(np.float32)
