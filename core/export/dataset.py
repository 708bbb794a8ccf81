"""The cleaned table that goes with the script: the columns that the fit uses, for every row."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..common.lazy import lazy
from ..data.examples import Examples
from ..data.features import Date, Labels, Number, as_dates, column_kind, column_of, source_columns

Column = Number | Date | Labels


@dataclass(frozen=True, eq=False)
class Dataset:
    examples: Examples
    frame: pd.DataFrame

    @lazy
    def inputs(self) -> list[Column]:
        """The raw columns that the features are read or built from."""
        columns: dict[str, Column] = {}
        for feature in self.examples.encoder.features:
            for name in source_columns(feature):
                columns[name] = feature if isinstance(feature, Date | Labels) else Number(name)
        return list(columns.values())

    @lazy
    def target(self) -> Number | Labels:
        target = self.examples.target
        cells = column_of(self.frame, target.name)
        if target.labels and (column_kind(cells) != "number" or cells.dtype.kind == "b"):
            return Labels(target.name, target.labels)
        return Number(target.name)

    @lazy
    def columns(self) -> list[Column]:
        return list(dict.fromkeys([*self.inputs, self.target]))

    @lazy
    def marker(self) -> str | None:
        """The name of an extra column that marks the training rows, where some are held out."""
        if self.examples.m + self.examples.left_out == len(self.frame):
            return None
        name = "training row"
        while name in self.frame:
            name += "_"
        return name

    def table(self) -> pd.DataFrame:
        table = cleaned(self.frame, self.columns)
        if self.marker:
            training = np.zeros(len(table), dtype=int)
            training[self.examples.kept] = 1
            table[self.marker] = training
        return table


def cleaned(frame: pd.DataFrame, columns: Iterable[Column]) -> pd.DataFrame:
    """These columns as the fit reads them, with one spelling for each label."""
    return pd.DataFrame({column.name: _cells(frame, column) for column in columns}, copy=False)


def _cells(frame: pd.DataFrame, column: Column) -> "np.ndarray | pd.Categorical[str]":
    if isinstance(column, Date):
        return as_dates(frame[column.name]).to_numpy()
    values = column.read(frame)
    if isinstance(column, Number):
        return np.where(np.isinf(values), np.nan, values) if np.isinf(values).any() else values
    codes = np.nan_to_num(values, nan=-1).astype(int)
    return pd.Categorical.from_codes(codes, pd.Index(column.labels))
