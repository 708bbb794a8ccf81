"""What a solver gives back."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..common.arrays import Vector
from ..design.basis import Basis

Status = Literal["converged", "unfinished", "diverged", "separated"]


class Minimum(NamedTuple):
    """Where an exact solver stopped, and why."""

    theta: Vector
    cost: float
    steps: int = 1
    status: Status = "converged"
    by_textbook: bool = False


@dataclass(frozen=True, eq=False)
class Solution:
    """θ in its basis, and the same model as `coefficients` in the data's own units.

    `seconds` is the pass over the rows and then the solver's own arithmetic, as they took when
    they were done. `by_textbook` says whether that was the code in `textbook` itself.
    """

    basis: Basis
    theta: Vector
    coefficients: Vector
    cost: float
    steps: int
    status: Status
    seconds: float
    by_textbook: bool
