"""The whole pipeline in one call."""

from collections.abc import Callable, Sequence
from typing import Any

from ..common.errors import DataError
from ..common.wording import quote
from ..data.examples import prepare
from ..data.features import Choice, LabelsOf
from ..design.design import Design
from .methods import METHODS
from .model import Model
from .one_vs_all import one_vs_all
from .problem import Problem


def fit(
    X: Any,
    y: Any,
    kind: str = "linear",
    solver: str = "exact",
    degree: int = 1,
    l2: float = 0.0,
    scaling: str = "zscore",
    centre: bool = True,
    intercept: bool = True,
    alpha: float | None = None,
    iterations: int | None = None,
    positive: object = None,
    *,
    features: Sequence[Choice] | None = None,
    fill: bool = False,
    merged_labels: LabelsOf = (),
    dropped_labels: LabelsOf = (),
    pool_labels: bool = False,
    log_target: bool = False,
) -> Any:
    """Fit a regression of y (a Series or 1-D array) on X (a DataFrame or 2-D array).

    It returns a `Model`, or for "one_vs_all" a `OneVsAll` that holds a model for each class.

    kind: "linear", "logistic" or "one_vs_all".
    solver: "exact" (the normal equation, or Newton's method), "gradient_descent" or "momentum".
    degree: the highest power of the numeric columns, cross terms included.
    l2: the penalty λ, on the scaled weights and never on the intercept.
    scaling: "zscore", "mean", "max" or "none".
    centre: when scaling, also centre x before taking powers. False is the course's order.
    alpha: the learning rate. None chooses it from the curvature of the cost.
    iterations: that many steps from zeros. None runs until converged, up to a cap.
    positive: the label that counts as 1. None takes yes or true, or else the greatest.
    features: names of the columns to use, and `Engineered` features. None uses all of X.
    fill: fill blank features instead of leaving their rows out.
    merged_labels: (column, label) pairs that count as the column's commonest other label.
    dropped_labels: (column, label) pairs whose rows are left out.
    pool_labels: in a column with over 20 labels, count the rarer ones as one.
    log_target: fit log y. Predictions are still in y's own units.
    """
    problem, solve = pose(**locals())
    return one_vs_all(problem, solve) if problem.examples.target.classes else solve(problem)


def pose(
    solver: str,
    degree: int,
    l2: float,
    scaling: str,
    centre: bool,
    intercept: bool,
    alpha: float | None,
    iterations: int | None,
    **preparing: Any,
) -> tuple[Problem, Callable[[Problem], Model]]:
    """From every argument of `fit`: the problem, and what solves it."""
    solve = solver_named(solver, alpha, iterations)
    design = Design(prepare(**preparing), degree, bool(intercept))
    return Problem(design, scaling, centre, l2), solve


def solver_named(
    solver: str, alpha: float | None, iterations: int | None
) -> Callable[[Problem], Model]:
    if solver == "exact":
        return lambda problem: problem.exact
    if solver in METHODS:
        return lambda problem: problem.descend(alpha, iterations, method=METHODS[solver])
    raise DataError(
        f"solver must be 'exact', 'gradient_descent' or 'momentum', not {quote(solver)}."
    )
