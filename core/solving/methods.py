"""The kinds of descent. Each is a generator of steps, with the little that others must know."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from ..common.arrays import Vector
from ..textbook.descent import Evaluate, Steps, gradient_descent, momentum_descent
from .curvature import Curvature, round_down


@dataclass(frozen=True)
class Method:
    """`steps_for` estimates its steps from those that plain descent would need.

    Its limit of α is `reach` times plain descent's, and it gets `patience` times the usual steps
    to finish in. One that `remembers` more than θ cannot be taken up again halfway.
    """

    name: str
    steps: Callable[[Evaluate, float, Vector], Steps]
    safe_alpha: Callable[[Curvature], float]
    steps_for: Callable[[float], float]
    reach: float = 1.0
    patience: int = 1
    remembers: bool = False


PLAIN = Method("gradient descent", gradient_descent, lambda bend: bend.safe_alpha, lambda k: k)
MOMENTUM = Method(
    "descent with momentum",
    momentum_descent,
    safe_alpha=lambda bend: min(bend.safe_alpha, round_down(bend.limit / 2)),
    steps_for=lambda k: min(k, 4.5 * math.sqrt(k)),
    reach=2 / 3,
    patience=30,
    remembers=True,
)
# By the name that `fit` takes as its solver.
METHODS = {"gradient_descent": PLAIN, "momentum": MOMENTUM}
