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


def momentum_descent(evaluate: Evaluate, alpha: float, theta: Vector) -> Steps:
    """Take the same step, then roll on by a share β of the last move (Nesterov's method).

    β = k / (k + 3) grows with the k steps of rolling downhill, and starts again from 0 when the
    slope turns against the motion. In a narrow valley, 10,000 plain steps become a few hundred.
    """
    landing, k = theta, 0
    while True:
        J, gradient = evaluate(theta)
        yield theta, J
        previous, landing = landing, theta - alpha * gradient
        motion = landing - previous
        if gradient @ motion > 0:
            k = 0
        theta = landing + k / (k + 3) * motion
        k += 1
