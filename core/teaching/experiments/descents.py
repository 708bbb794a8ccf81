"""Batch, mini-batch, stochastic and momentum descent, side by side on one problem."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from ...common.arrays import Matrix, Rows, Vector, sample_rows
from ...common.errors import DataError
from ...common.limits import check_alpha
from ...common.wording import listing, number
from ...solving.cost import RowCost
from ...solving.problem import Problem
from ...textbook.descent import Evaluate, gradient_descent, momentum_descent

BATCH, MINI_BATCH, STOCHASTIC, MOMENTUM = "Batch", "Mini-batch", "Stochastic", "Momentum"
MOST_EPOCHS = 100
# Stochastic descent takes one step a row, so the rows are sampled to keep within these.
MOST_STEPS = 4_000
MOST_ROWS = 500
MOST_POINTS = 300
# A path ends once its cost has grown this much.
RUNAWAY = 1e4


@dataclass(frozen=True, eq=False)
class Variants:
    """`table` has method, passes and cost. `paths` has θ for each of a method's rows in it.

    `cost` is J on the rows that were used, and `note` says so if they are a sample.
    """

    table: pd.DataFrame
    paths: dict[str, Matrix]
    diverged: tuple[str, ...]
    cost: RowCost
    note: str
    finding: str


def variants(
    problem: Problem,
    alpha: float | None = None,
    epochs: int = 10,
    batch_size: int = 16,
) -> Variants:
    """Each method makes `epochs` passes over the rows, from zeros and with the same α."""
    alpha = problem.bowl.curvature.safe_alpha / 3 if alpha is None else alpha
    _check(alpha, epochs, batch_size)
    epochs, examples = int(epochs), problem.examples
    rows = sample_rows(examples.m, min(MOST_STEPS // epochs, MOST_ROWS))
    m = len(rows)
    X, penalty = problem.basis.rows(examples.encoded(rows)), problem.cost.shrinkage * m
    cost = RowCost(problem.family.loss, penalty, X, examples.y[rows])
    batches = math.ceil(m / batch_size)
    zeros = np.zeros(problem.basis.size)
    methods = {
        BATCH: (gradient_descent(cost.evaluate, alpha, zeros), 1),
        MINI_BATCH: (gradient_descent(in_batches(cost, int(batch_size)), alpha, zeros), batches),
        STOCHASTIC: (gradient_descent(in_batches(cost, 1), alpha, zeros), m),
        MOMENTUM: (momentum_descent(cost.evaluate, alpha, zeros), 1),
    }
    paths, tables, diverged = {}, [], []
    for method, (descent, per_pass) in methods.items():
        with np.errstate(all="ignore"):
            thetas = np.array([theta for theta, _ in islice(descent, epochs * per_pass + 1)])
            steps, costs = _steps_to_show(cost, thetas)
        paths[method] = thetas[steps]
        tables.append(pd.DataFrame({"method": method, "passes": steps / per_pass, "cost": costs}))
        if steps[-1] < len(thetas) - 1:
            diverged.append(method)
    table = pd.concat(tables, ignore_index=True)
    sample = m if m < examples.m else None
    note = f"These runs use a sample of {m:,} of the {examples.m:,} rows." if sample else ""
    finding = _finding(table, diverged, epochs, sample)
    return Variants(table, paths, tuple(diverged), cost, note, finding)


def in_batches(cost: RowCost, size: int) -> Evaluate:
    """Each gradient comes from the next few rows. They are shuffled before every pass."""

    def batches() -> Iterator[RowCost]:
        random = np.random.default_rng(0)
        while True:
            order = random.permutation(cost.m)
            X, y = cost.X[order], cost.y[order]
            for start in range(0, cost.m, size):
                rows = slice(start, start + size)
                yield RowCost(cost.loss, cost.shrinkage * len(y[rows]), X[rows], y[rows])

    stream = batches()
    return lambda theta: next(stream).evaluate(theta)


def _steps_to_show(cost: RowCost, thetas: Matrix) -> tuple[Rows, Vector]:
    """Evenly spaced steps and their costs, ending before the cost runs away."""
    steps = np.unique(np.linspace(0, len(thetas) - 1, MOST_POINTS).round().astype(int))
    costs = cost.values(thetas[steps])
    wild = ~(costs / RUNAWAY <= costs[0])
    if not wild.any():
        return steps, costs
    end = steps[max(wild.argmax(), 1)]
    return _steps_to_show(cost, thetas[:end]) if end > 1 else (steps[:1], costs[:1])


def _finding(table: pd.DataFrame, diverged: list[str], epochs: int, sample: int | None) -> str:
    start = table["cost"].iloc[0]
    ends = table.groupby("method", sort=False)["cost"].last().drop(diverged).sort_values()
    sentences = []
    if len(ends):
        passes = "1 pass" if epochs == 1 else f"{epochs} passes"
        rows = f"a sample of {sample:,} rows, the cost on them" if sample else "the rows, the cost"
        results = listing(f"{number(J)} for {str(method).lower()}" for method, J in ends.items())
        sentences.append(f"After {passes} over {rows} has gone from {number(start)} to {results}.")
    if diverged:
        sentences.append(f"{listing(diverged).capitalize()} descent ran away.")
    if diverged or ends[BATCH] > start * (1 + 1e-9):
        sentences.append("Try a smaller α.")
    return " ".join(sentences)


def _check(alpha: float, epochs: int, batch_size: int) -> None:
    check_alpha(alpha)
    if not (1 <= epochs <= MOST_EPOCHS and epochs % 1 == 0):
        raise DataError(f"The passes must be a whole number from 1 to {MOST_EPOCHS}.")
    if not (batch_size >= 1 and batch_size % 1 == 0):
        raise DataError("The batch size must be a whole number, 1 or more.")
