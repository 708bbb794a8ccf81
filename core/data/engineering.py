"""New features made from old ones, such as area = frontage × depth."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..common.arrays import Vector
from ..common.errors import DataError


@dataclass(frozen=True)
class Operation:
    template: str
    compute: Callable[..., Vector]
    needs: str
    columns: int = 1


OPERATIONS = {
    "product": Operation("{0} × {1}", np.multiply, "the product is too large to hold", 2),
    "ratio": Operation("{0} / {1}", np.divide, "nothing can be divided by 0", 2),
    "power": Operation("{0}^{power:g}", np.power, "that power of it is not a number we can hold"),
    "sqrt": Operation("√{0}", np.sqrt, "a square root needs 0 or more"),
    "log": Operation("log({0})", np.log, "a logarithm needs more than 0"),
}


@dataclass(frozen=True)
class Engineered:
    """A feature computed from one or two number columns. The logarithm is the natural one."""

    operation: str
    columns: tuple[str, ...]
    power: float = 2.0

    def __post_init__(self) -> None:
        known = OPERATIONS.get(self.operation)
        if known is None or len(self.columns) != known.columns:
            raise DataError(
                "An engineered feature is the product or ratio of two columns, "
                "or the power, sqrt or log of one."
            )

    def __str__(self) -> str:
        return OPERATIONS[self.operation].template.format(*self.columns, power=self.power)

    def compute(self, *columns: Vector) -> Vector:
        """Its value in each row: NaN where it has none."""
        extra = [self.power] if self.operation == "power" else []
        with np.errstate(all="ignore"):
            values = OPERATIONS[self.operation].compute(*columns, *extra)
        return np.where(np.isfinite(values) & np.isfinite(columns).all(axis=0), values, np.nan)
