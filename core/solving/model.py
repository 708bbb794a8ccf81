"""A fitted model. It holds no training rows, and never changes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..common.arrays import Matrix, Vector, in_blocks
from ..common.lazy import lazy
from ..common.wording import count, number
from ..data.encoding import Encoder
from ..data.inputs import later_reading
from ..data.target import Target
from ..data.values import Values
from .family import Family, family_of
from .run import Run
from .solution import Solution, Status


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    solution: Solution
    encoder: Encoder
    target: Target
    m: int
    notes: tuple[str, ...]

    @property
    def family(self) -> Family:
        return family_of(self.target)

    @property
    def seconds(self) -> float:
        return self.solution.seconds

    @property
    def cost(self) -> float:
        return float(self.solution.cost)

    @property
    def status(self) -> Status:
        return self.solution.status

    @property
    def steps(self) -> int:
        return self.solution.steps

    @property
    def method(self) -> str:
        return self.family.exact_method

    @lazy
    def names(self) -> list[str]:
        basis = self.solution.basis
        terms = basis.terms.names(self.encoder.names)
        return ["intercept", *terms] if basis.intercept else terms

    @property
    def coefficients(self) -> pd.Series:
        """In the data's own units: the intercept, then each term."""
        return pd.Series(self.solution.coefficients, self.names, name="coefficient", copy=True)

    def predict(self, X: Any) -> Vector:
        """Values, or probabilities for logistic regression, from raw rows.

        A row with a blank, or with a label that training never saw, gets NaN.
        """
        values = later_reading(X, self.encoder.features)
        with np.errstate(all="ignore"):
            return np.where(self.encoder.usable(values), self.output(self.scores(values)), np.nan)

    def scores(self, values: Matrix | Values) -> Vector:
        """z = w·x + b for features already read.

        It uses the scaled basis: raw coefficients can cancel away every digit.
        """
        basis, theta = self.solution.basis, self.solution.theta

        def score(block: slice) -> Vector:
            return basis.scores(self.encoder.encode(values[block]), theta)

        return np.concatenate(in_blocks(score, (len(values), basis.size), most_rows=4_096))

    def output(self, z: Vector) -> Vector:
        return self.family.judged_by.predict(z)

    def __repr__(self) -> str:
        width = max(map(len, self.names))
        steps = f" after {count(self.steps, 'step')}" if self.steps != 1 else ""
        pairs = zip(self.names, self.solution.coefficients, strict=True)
        return "\n".join(
            [
                f"{self.target.kind.capitalize()} regression of {self.target.name} "
                f"on {count(self.m, 'row')}, by {self.method}",
                f"{self.status}{steps}, cost {number(self.cost, 6)}",
                *(f"  {name:<{width}}  {number(value, 6):>14}" for name, value in pairs),
                *self.notes,
            ]
        )


@dataclass(frozen=True, eq=False, repr=False)
class Descent(Model):
    """A model, with the path that led to it."""

    run: Run

    @property
    def method(self) -> str:
        return self.run.method.name
