"""An exercise, and the three ways of answering one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import pandas as pd

from ...common.arrays import Vector
from ...common.errors import DataError
from ...common.wording import count
from ...solving.model import Descent
from ...solving.problem import Problem

Answer = str | Sequence[float] | None


@dataclass(frozen=True, eq=False)
class Feedback:
    """`costs` is J before the first step and after each one, where there is a run to see.

    With a `solution`, the `reason` for a wrong answer is only a hint, and gives nothing away.
    """

    correct: bool
    reason: str
    costs: Vector | None = None
    solution: str = ""


@dataclass(frozen=True, eq=False)
class Desk:
    """What a question is made from. Each `turn` gives other numbers."""

    problem: Problem
    notation: str
    turn: int


@dataclass(frozen=True, eq=False)
class Screen(Desk):
    """With the descent that the learner is looking at."""

    descent: Descent


@dataclass(frozen=True, eq=False)
class Exercise:
    """Pick one of `choices`, or fill the `blanks`. With neither, it is a goal for the controls."""

    question: str
    judge: Callable[..., Feedback] = field(repr=False)
    table: pd.DataFrame | None = None
    choices: tuple[str, ...] = ()
    blanks: tuple[str, ...] = ()
    key: str = ""
    title: str = ""

    def mark(self, answer: Answer = None) -> Feedback:
        if self.choices:
            if answer not in self.choices:
                raise DataError("Choose one of the answers first.")
            return self.judge(answer)
        if not self.blanks:
            return self.judge()
        typed = () if answer is None or isinstance(answer, str) else answer
        numbers = [value for value in typed if value is not None and math.isfinite(value)]
        if len(numbers) != len(self.blanks):
            raise DataError(f"This needs {count(len(self.blanks), 'number')}. Fill every blank.")
        return self.judge(numbers)
