"""A few of the rows on screen, made short enough for pencil and paper."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...common.arrays import Matrix, Rows, Vector, sample_rows
from ...common.errors import DataError
from ...common.wording import listing, number, quote, subscript
from ...data.examples import Examples

ROWS_TO_PICK_FROM, ROWS_TO_REDRAW = 200, 5


@dataclass(frozen=True, eq=False)
class ShortRows:
    """`legend` says where each column comes from."""

    X: Matrix
    y: Vector
    names: list[str]
    legend: str

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(np.column_stack([self.X, self.y]), columns=[*self.names, "y"])


def short_rows(examples: Examples, features: int, turn: int = 0) -> ShortRows:
    """Three rows of up to this many features, with two digits to each number."""
    pool = sample_rows(examples.m, ROWS_TO_PICK_FROM)
    columns = np.flatnonzero(np.ptp(examples.encoded(pool), axis=0))[:features]
    if not len(columns):
        raise DataError("No feature varies in these rows. Choose another.")
    if turn:
        some = np.random.default_rng(turn).permutation(pool)[:ROWS_TO_REDRAW]
        pool = some if np.ptp(examples.encoded(some)[:, columns], axis=0).all() else pool
    rows = _spread_out(examples, pool, int(columns[0]))
    names = ["x"] if len(columns) == 1 else [f"x{subscript(j + 1)}" for j in range(len(columns))]
    X, meanings = zip(
        *(_shorten(examples.encoded(rows)[:, j], examples.encoder.names[j]) for j in columns),
        strict=True,
    )
    target = examples.target
    if target.labels:
        y, meaning = examples.y[rows], f"1 for {quote(target.positive)}"
    else:
        y, meaning = _shorten(examples.y[rows], target.title)
    pairs = zip([*names, "y"], [*meanings, meaning], strict=True)
    legend = listing(f"{name} is {meaning}" for name, meaning in pairs)
    return ShortRows(
        np.column_stack(X), y, names, f"These {len(y)} rows are from the data, rounded: {legend}."
    )


def _spread_out(examples: Examples, pool: Rows, column: int) -> Rows:
    """The least, middle and greatest in a column, with both classes among them."""
    ordered = pool[np.argsort(examples.encoded(pool)[:, column], kind="stable")]
    rows = ordered[sorted({0, len(pool) // 2, len(pool) - 1})]
    if examples.target.labels and len(rows) == 3 and not np.ptp(examples.y[rows]):
        rows[1] = np.argmax(examples.y != examples.y[rows[0]])
    return rows


def _shorten(values: Vector, name: str) -> tuple[Vector, str]:
    """Values between −10 and 10, to one decimal, and how they were made."""
    meaning, spread = f"the data's {quote(name)}", float(np.ptp(values))
    # Years such as 1971 and 1982 would all round to 2.0 thousand.
    if 0 < spread < np.abs(values).max() / 10:
        offset = round(float(values.min()), -math.floor(math.log10(spread)))
        values = values - offset
        meaning += f" {'minus' if offset > 0 else 'plus'} {number(abs(offset), 15)}, then"
    unit = 10.0 ** math.floor(math.log10(max(np.abs(values).max(), 1e-300) if values.any() else 1))
    if unit != 1:
        meaning += f" divided by {number(unit)}"
    return np.round(values / unit, 1) + 0.0, meaning.removesuffix(", then")
