"""Gradient descent. A descent yields each θ and its cost, for as long as it is asked."""

from collections.abc import Callable, Iterator

from ..common.arrays import Vector

# From θ to the cost J and its gradient.
Evaluate = Callable[[Vector], tuple[float, Vector]]
Steps = Iterator[tuple[Vector, float]]


def gradient_descent(evaluate: Evaluate, alpha: float, theta: Vector) -> Steps:
    """Repeat θ ← θ − α ∇J(θ).

    θ holds b and every w, so they are all updated together, from the same gradient.
    """
    while True:
        J, gradient = evaluate(theta)
        yield theta, J
        theta = theta - alpha * gradient


def momentum_descent(evaluate: Evaluate, alpha: float, theta: Vector, beta: float) -> Steps:
    """Repeat v ← βv + ∇J(θ) and θ ← θ − αv, so that a steady slope builds up speed."""
    velocity = 0 * theta
    while True:
        J, gradient = evaluate(theta)
        yield theta, J
        velocity = beta * velocity + gradient
        theta = theta - alpha * velocity
