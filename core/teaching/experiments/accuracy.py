"""Correct digits as the features come to look more and more alike."""

import time
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pandas as pd

from ...common.arrays import Matrix, Vector
from ...common.errors import DataError
from ...common.reporting import Listener
from ...common.wording import count, superscript
from ...solving.agreement import MOST_DIGITS
from ...solving.fitting import fit
from .stopwatch import Clock
from .timing import SECONDS

INVERSE, OURS, DESCENT = "Textbook inverse", "Our solver", "Gradient descent"
ROWS, FEATURES = 60, 5
POWERS_OF_TEN = range(13)
STEPS = 10_000
# Here XᵀX has a condition number of 10¹⁶, which is all the digits that a float holds.
TELLING_POWER = 8


@dataclass(frozen=True, eq=False)
class Accuracy:
    """`table` has condition (of X), method and digits. Descent took `steps` steps each time."""

    table: pd.DataFrame
    steps: int
    finding: str


def digits_by_conditioning(
    steps: int = STEPS,
    *,
    seconds: float = SECONDS,
    report: Listener | None = None,
    clock: Clock = time.perf_counter,
) -> Accuracy:
    if not 1 <= steps <= 10 * STEPS:
        raise DataError(f"Descent's steps must be from 1 to {10 * STEPS:,}.")
    results, deadline = {}, clock() + seconds
    for power in POWERS_OF_TEN:
        results[power] = _digits_of_each(*conditioned_data(10.0**power), steps)
        if clock() > deadline:
            break
        if report:
            report(len(results) / (len(POWERS_OF_TEN) + 1))
    if report:
        report(1.0)
    table = pd.DataFrame(
        {"condition": 10.0**power, "method": method, "digits": digits}
        for power, methods in results.items()
        for method, digits in methods.items()
    )
    power = min(TELLING_POWER, max(results))
    inverse, ours, descent = map(int, results[power].values())
    return Accuracy(
        table,
        steps,
        f"When X has a condition number of 10{superscript(power)}, and so XᵀX one of "
        f"10{superscript(2 * power)}, the textbook inverse gets {count(inverse, 'digit')} right, "
        f"our solver {ours}, and {count(steps, 'step')} of descent {descent}.",
    )


def conditioned_data(condition: float) -> tuple[Matrix, Vector]:
    """Centred features whose widest direction is `condition` times their narrowest."""
    random = np.random.default_rng(0)
    cloud = random.standard_normal((ROWS, FEATURES))
    U, _, Vt = np.linalg.svd(cloud - cloud.mean(axis=0), full_matrices=False)
    X = np.sqrt(ROWS) * U * np.geomspace(1, 1 / condition, FEATURES) @ Vt
    return X, 1 + X @ random.uniform(1, 2, FEATURES)


def true_solution(X: Matrix, y: Vector) -> Vector:
    """Least squares in fractions. Every float is a fraction, so only the result is rounded."""
    rows = np.frompyfunc(Fraction, 1, 1)(np.column_stack([X, y]))
    system = rows[:, :-1].T @ rows
    for j in range(len(system)):
        pivot_row = system[j] / system[j, j]
        system -= np.outer(system[:, j], pivot_row)
        system[j] = pivot_row
    return system[:, -1].astype(float)


def _digits_of_each(features: Matrix, y: Vector, steps: int) -> dict[str, float]:
    X = np.column_stack([np.ones(len(y)), features])
    truth = true_solution(X, y)
    descent = fit(features, y, solver="gradient_descent", iterations=steps)
    answers = {
        INVERSE: _by_inverse(X, y),
        OURS: fit(features, y).solution.coefficients,
        DESCENT: descent.solution.coefficients,
    }
    errors = {method: np.abs(theta / truth - 1).max() for method, theta in answers.items()}
    return {m: float(abs(np.log10(np.clip(e, 10.0**-MOST_DIGITS, 1)))) for m, e in errors.items()}


def _by_inverse(X: Matrix, y: Vector) -> Vector:
    """θ = (XᵀX)⁻¹Xᵀy, as printed. Zeros where rounding has left XᵀX with no inverse."""
    try:
        return np.linalg.inv(X.T @ X) @ X.T @ y
    except np.linalg.LinAlgError:
        return np.zeros(X.shape[1])
