"""Whatever was passed as X, as numbers.

There is a column for each feature, and then one for each ingredient of an engineered feature.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..common.arrays import Matrix
from ..common.errors import DataError
from ..common.limits import check_design_size
from ..common.room import room_for
from ..common.wording import count, names, x_symbols
from .features import (
    Choice,
    Feature,
    Labels,
    LabelsOf,
    Number,
    feature_for,
    ingredients,
    source_columns,
)
from .values import Values


def first_reading(
    X: Any, chosen: Sequence[Choice] | None, merged: LabelsOf = (), pool: bool = False
) -> tuple[tuple[Feature, ...], Values]:
    """The features of X (all of its columns, unless some are `chosen`), and their values."""
    X = _two_dimensional(X)
    if chosen is None and isinstance(X, np.ndarray) and X.dtype.kind in "fiub":
        features: tuple[Feature, ...] = tuple(map(Number, x_symbols(X.shape[1])))
    else:
        X = _named(X, x_symbols(X.shape[1]))
        choices = dict.fromkeys(X.columns if chosen is None else chosen)
        check_design_size(len(X), len(choices), "Choose fewer features.")
        features = tuple(_feature(choice, X, merged, pool) for choice in choices)
    if not features:
        raise DataError("There is nothing to predict from. Choose at least one feature.")
    return features, _values(X, features)


def _feature(choice: Choice, frame: pd.DataFrame, merged: LabelsOf, pool: bool) -> Feature:
    feature = feature_for(choice, frame)
    if not isinstance(feature, Labels):
        return feature
    feature = feature.pooling(frame) if pool else feature
    rare = [label for column, label in merged if column == feature.name]
    return feature.merging(rare, frame) if rare else feature


def later_reading(X: Any, features: tuple[Feature, ...]) -> Matrix:
    """The values of known features in new rows. An array is matched by position."""
    wanted = needed_columns(features)
    if isinstance(X, pd.Series) and set(wanted) <= set(X.index):
        X = X.to_frame().T
    elif isinstance(X, dict):
        X = pd.DataFrame({name: np.atleast_1d(cells) for name, cells in X.items()})
    elif np.ndim(X) == 1 and len(wanted) > 1:
        X = [list(X)]
    X = _two_dimensional(X)
    unnamed = wanted == x_symbols(len(wanted))  # The model was fitted on an array.
    if unnamed and isinstance(X, pd.DataFrame) and not set(wanted) & set(X.columns):
        X = X.to_numpy()
    if isinstance(X, np.ndarray) and X.shape[1] != len(wanted):
        raise DataError(f"Each row needs {count(len(wanted), 'value')}: {names(wanted)}.")
    values = _values(_named(X, wanted), features)
    with room_for(8 * len(values) * values.width, len(values)):
        return values[:]


def needed_columns(features: tuple[Feature, ...]) -> list[str]:
    return list(dict.fromkeys(name for feature in features for name in source_columns(feature)))


def _two_dimensional(X: Any) -> pd.DataFrame | np.ndarray:
    if isinstance(X, pd.DataFrame):
        return X
    if isinstance(X, pd.Series) and X.name is not None:
        return X.to_frame()
    try:
        array = np.asarray(X)
    except ValueError as error:
        raise DataError("The rows of X have different lengths. Give each the same.") from error
    if array.ndim > 2:
        raise DataError("X must be a table: one row for each example, one column for each feature.")
    if array.dtype.kind == "U":  # NumPy would turn the numbers beside a label into text.
        array = np.asarray(X, dtype=object)
    return array if array.ndim == 2 else array.reshape(-1, 1)


def _named(X: pd.DataFrame | np.ndarray, fallback: list[str]) -> pd.DataFrame:
    if isinstance(X, np.ndarray):
        return pd.DataFrame(X, columns=fallback, copy=False)
    if X.columns.inferred_type != "string":
        X = X.rename(columns=str)
    if X.columns.has_duplicates:
        repeated = X.columns[X.columns.duplicated()].unique()
        raise DataError(f"More than one column is called {names(repeated)}. Rename or drop one.")
    return X


def _values(X: pd.DataFrame | np.ndarray, features: tuple[Feature, ...]) -> Values:
    if isinstance(X, np.ndarray):
        return Values(X.astype(np.float64, copy=False))
    floats = {Number(str(name)) for name, dtype in X.dtypes.items() if dtype == np.float64}
    if len(features) == len(floats) and features == tuple(map(Number, X.columns)):
        return Values(X.to_numpy())  # Often a view, with nothing to copy.
    features += ingredients(features)
    with room_for(8 * len(X) * sum(feature not in floats for feature in features), len(X)):
        return Values(tuple(feature.read(X) for feature in features))
