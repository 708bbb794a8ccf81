"""Many classes: a logistic model for each against the rest, and the highest probability wins."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd

from ..common.arrays import Mask, Matrix
from ..common.reporting import stage
from ..common.wording import count
from ..data.inputs import later_reading
from ..data.values import Values
from .model import Model
from .problem import Problem
from .solution import Status

Fitted = TypeVar("Fitted", bound=Model, covariant=True)
WORST_FIRST: tuple[Status, ...] = ("separated", "diverged", "unfinished", "converged")


@dataclass(frozen=True, eq=False, repr=False)
class OneVsAll(Generic[Fitted]):
    models: dict[str, Fitted]

    @property
    def classes(self) -> list[str]:
        return list(self.models)

    @property
    def coefficients(self) -> pd.DataFrame:
        """A column for each class."""
        return pd.DataFrame({label: model.coefficients for label, model in self.models.items()})

    @property
    def cost(self) -> float:
        """The sum of the models' costs."""
        return sum(model.cost for model in self.models.values())

    @property
    def status(self) -> Status:
        """That of the model which fared worst."""
        return min((model.status for model in self.models.values()), key=WORST_FIRST.index)

    @property
    def steps(self) -> int:
        return max(model.steps for model in self.models.values())

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(note for model in self.models.values() for note in model.notes))

    def scores(self, values: Matrix | Values) -> Matrix:
        """z for features already read, with a row for each class."""
        return np.array([model.scores(values) for model in self.models.values()])

    def predict(self, X: Any) -> Matrix:
        """Each class's probability against the rest, in a column. They need not sum to 1."""
        return np.column_stack([model.predict(X) for model in self.models.values()])

    def classify(self, X: Any) -> "pd.Categorical[str]":
        """The winning class of each row, or a blank where there is no prediction."""
        encoder = next(iter(self.models.values())).encoder
        values = later_reading(X, encoder.features)
        with np.errstate(all="ignore"):
            return self.winners(self.scores(values), encoder.usable(values))

    def winners(self, scores: Matrix, usable: Mask) -> "pd.Categorical[str]":
        """From the scores, since probabilities can round to a tie where scores do not."""
        codes = np.where(usable, scores.argmax(axis=0), -1)
        return pd.Categorical.from_codes(codes, pd.Index(self.classes))

    def __repr__(self) -> str:
        first = next(iter(self.models.values()))
        return (
            f"One against all for {len(self.models)} classes of {first.target.name} on "
            f"{count(first.m, 'row')}, by {first.method}\n{self.status}\n{self.coefficients}"
        )


def one_vs_all(problem: Problem, solve: Callable[[Problem], Fitted]) -> OneVsAll[Fitted]:
    models, classes = {}, problem.examples.target.classes
    for i, each in enumerate(problem.per_class()):
        with stage(i, len(classes)):
            models[classes[i]] = solve(each)
    return OneVsAll(models)
