"""A user's rows, checked against a model and put in the form that its trees compare."""

from typing import Any

import numpy as np
import pandas as pd
import xgboost as xgb
from scipy.sparse import csr_matrix, issparse

from ..tables.columns import listing
from .forest import Forest, Labels, categorical_features, category_labels
from .pipeline import transform

NOT_NUMBERS = "X must hold finite numbers, with NaN for a blank."


class FeatureMatrix:
    """`data` is float32, dense or CSR, with each category as the code that the model knows.

    `labels` are categories known from other rows, for a model that does not store its own.
    """

    def __init__(
        self, forest: Forest, X: Any, missing: float = np.nan, labels: Labels | None = None
    ) -> None:
        self.names = forest.names
        self.labels = (labels or {}) | category_labels(forest.booster)
        self.missing = missing

        X = _as_frame_or_array(transform(forest.transformers, X), forest.booster.feature_names)
        if X.ndim != 2 or X.shape[1] != len(forest.names) or not X.shape[0]:
            raise ValueError(
                f"The model needs rows of {len(forest.names)} columns, but X has shape {X.shape}."
            )
        if isinstance(X, pd.DataFrame):
            self.names = list(X.columns)
            X = self._frame_as_numbers(X, categorical_features(forest.booster))
        elif self.labels and not issparse(X):
            X = self._array_as_numbers(X)
        try:
            self.data = (csr_matrix(X) if issparse(X) else X).astype(np.float32, copy=False)
        except (ValueError, TypeError):
            raise ValueError(NOT_NUMBERS) from None

    def __len__(self) -> int:
        return int(self.data.shape[0])

    def for_xgboost(self) -> xgb.DMatrix:
        threads = 1 if len(self) < 1000 else None
        try:
            return xgb.DMatrix(self.data, missing=self.missing, nthread=threads)
        except ValueError:
            raise ValueError(NOT_NUMBERS) from None

    def column(self, number: int) -> np.ndarray:
        """With NaN for whatever XGBoost takes as blank."""
        values = self.data[:, number]
        if issparse(values):
            stored, values = values.tocoo(), np.full(len(self), np.nan, np.float32)
            values[stored.row] = stored.data
        return np.where(values == self.missing, np.nan, values)

    def columns_with_blanks(self) -> set[int]:
        if issparse(self.data):
            return set(range(len(self.names)))
        blank = np.isnan(self.data) | (self.data == self.missing)
        return set(np.flatnonzero(blank.any(axis=0)).tolist())

    def per_row(self, values: Any, name: str) -> np.ndarray:
        """Labels or weights as float32, with one line for each row."""
        try:
            array = np.asarray(values, np.float32)
        except (ValueError, TypeError):
            raise ValueError(f"{name} must be the numbers that the model was trained on.") from None
        if array.shape[:1] != (len(self),):
            raise ValueError(f"X has {len(self)} rows, but {name} has shape {array.shape}.")
        if not np.isfinite(array).all():
            raise ValueError(f"{name} must hold a finite number for every row.")
        return array.reshape(len(self), -1)

    def _frame_as_numbers(self, X: pd.DataFrame, categorical: list[int]) -> np.ndarray:
        numbers = np.empty(X.shape, np.float32)
        for feature, (name, column) in enumerate(X.items()):
            if feature in categorical and isinstance(column.dtype, pd.CategoricalDtype):
                self.labels.setdefault(feature, list(column.cat.categories))
            if feature in self.labels:
                numbers[:, feature] = _codes(column, self.labels[feature])
            elif pd.api.types.is_numeric_dtype(column):
                numbers[:, feature] = column.to_numpy(np.float32, na_value=np.nan)
            elif feature in categorical:
                raise ValueError(
                    f"The model does not store the categories of {name!r}: "
                    "give that column the category dtype that it had in training."
                )
            else:
                raise ValueError(f"The model needs numbers in {name!r}, not {column.dtype}.")
        return numbers

    def _array_as_numbers(self, X: np.ndarray) -> np.ndarray:
        """An array does not say if it holds categories or their codes, so its values must tell."""
        columns = []
        for feature, values in enumerate(X.T):
            column = pd.Series(values, name=self.names[feature])
            if feature in self.labels:
                column = column.mask(column == self.missing)
                if not _holds_codes(column, self.labels[feature]):
                    column = _codes(column, self.labels[feature])
            columns.append(column)
        return np.column_stack(columns)


def _as_frame_or_array(X: Any, model_names: Any) -> Any:
    if isinstance(X, xgb.DMatrix):
        raise TypeError("Pass the rows themselves (an array or DataFrame), not a DMatrix.")
    if issparse(X):
        return X
    if hasattr(X, "to_pandas"):  # a table of pyarrow or polars
        X = X.to_pandas()
    if not isinstance(X, pd.DataFrame):
        return np.asarray(X)
    X = X.set_axis([_as_xgboost_names(column) for column in X.columns], axis=1)
    return _in_model_order(X, list(model_names)) if model_names else X


def _as_xgboost_names(column: Any) -> str:
    """XGBoost joins the levels of a MultiIndex with spaces."""
    return " ".join(map(str, column)) if isinstance(column, tuple) else str(column)


def _in_model_order(X: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    lacking = [name for name in names if name not in X.columns]
    extra = X.columns.difference([*names, "qid"], sort=False)  # XGBRanker reads groups from qid
    faults = []
    if lacking:
        faults.append(f"lacks {listing(lacking)}")
    if len(extra):
        faults.append(f"has {listing(extra)}, which the model does not")
    if X.columns.has_duplicates:
        faults.append(f"has {listing(X.columns[X.columns.duplicated()])} twice")
    if faults:
        raise ValueError(f"The columns do not match the model: X {' and '.join(faults)}.")
    return X[names]


def _codes(column: pd.Series, labels: list[Any]) -> np.ndarray:
    codes = pd.Index(labels).get_indexer(column)
    unseen = column[(codes < 0) & column.notna()].unique()
    if len(unseen):
        raise ValueError(f"The model never saw {listing(unseen.tolist())} in {column.name!r}.")
    return np.where(codes < 0, np.nan, codes)


def _holds_codes(column: pd.Series, labels: list[Any]) -> bool:
    values = set(column.dropna().unique().tolist())
    if not values <= set(range(len(labels))):
        return False
    if values <= set(labels) and any(labels[int(value)] != value for value in values):
        raise ValueError(
            f"The numbers in {column.name!r} could be its categories or their codes: "
            "pass X as a DataFrame."
        )
    return True
