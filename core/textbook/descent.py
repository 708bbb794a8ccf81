"""Gradient descent."""

from collections.abc import Callable, Iterator

from ..common.arrays import Vector

Evaluate = Callable[[Vector], tuple[float, Vector]]


def gradient_descent(
    evaluate: Evaluate, alpha: float, theta: Vector
) -> Iterator[tuple[Vector, float]]:
    """Repeat θ ← θ − α ∇J(θ), yielding each θ and its cost, from the start onwards.

    θ holds b and every w, so they are all updated together, from the same gradient.
    """
    while True:
        J, gradient = evaluate(theta)
        yield theta, J
        theta = theta - alpha * gradient
