"""Following a descent: keeping its path, and knowing when to stop."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..common.arrays import Matrix, Rows, Vector
from ..textbook.descent import Evaluate
from .agreement import CONVERGED_DIGITS, POLISHED_DIGITS, Yardstick
from .methods import Method

# Told the steps done and planned. It returns True to end the run there.
Progress = Callable[[int, int], bool | None]

BLOW_UP = 1e30
KEPT_PER_BATCH = 64


@dataclass(frozen=True, eq=False)
class Run:
    """`costs` has J before the first step and after each one.

    `thetas` has θ after each of `kept` steps: all the early ones, then fewer and fewer.
    `arrived` is the first step that matched the exact solution, if any did.
    `seconds` is the time spent stepping, without that spent judging the steps.
    """

    method: Method
    alpha: float
    costs: Vector
    kept: Rows
    thetas: Matrix
    digits: float
    arrived: int | None
    blew_up: bool
    cut_short: bool
    seconds: float

    @property
    def steps(self) -> int:
        return len(self.costs) - 1

    @property
    def climbing(self) -> bool:
        """Whether the cost rose, by more than rounding, in the last few steps."""
        last = self.costs[-10:]
        return bool((last[1:] > last[:-1] * (1 + 1e-9)).any())

    def theta_at(self, step: int, evaluate: Evaluate) -> Vector:
        """θ after any step, retraced from one that was kept."""
        nearest = int(np.searchsorted(self.kept, step, side="right")) - 1
        if self.method.remembers and self.kept[nearest] != step:
            nearest = 0
        path = self.method.steps(evaluate, self.alpha, self.thetas[nearest])
        return next(islice(path, step - int(self.kept[nearest]), None))[0]


def follow(
    method: Method,
    evaluate: Evaluate,
    alpha: float,
    start: Vector,
    steps: int,
    yardstick: Yardstick | None,
    *,
    stop_on_arrival: bool,
    largest_batch: int,
    progress: Progress | None = None,
) -> Run:
    """Take up to `steps` steps. They are judged in batches, so judging costs little."""
    descent, seconds = method.steps(evaluate, alpha, start), 0.0
    costs: list[Vector] = []
    kept, thetas = [], []
    done, arrived, stop, cut_short = 0, None, False, False
    while done <= steps and not stop:
        size = min(max(done, 32), largest_batch, steps + 1 - done)
        with np.errstate(all="ignore"):
            started = time.perf_counter()
            batch = list(islice(descent, size))
            seconds_a_step = (time.perf_counter() - started) / size
            path, J = map(np.array, zip(*batch, strict=True))
            sane = np.isfinite(J) & (((costs[0] if costs else J)[0] or np.inf) >= J / BLOW_UP)
        digits = yardstick.digits(path) if yardstick else np.zeros(size)

        end = size if sane.all() else int(sane.argmin())
        blew_up = stop = end < size
        if stop_on_arrival and (polished := np.flatnonzero(digits[:end] >= POLISHED_DIGITS)).size:
            end, stop, blew_up = polished[0] + 1, True, False
        elif stop_on_arrival and size > 1 and (path[-1] == path[-2]).all():
            stop = True  # Rounding has the last word: no further step will change θ.
        if end:
            if arrived is None and (near := np.flatnonzero(digits[:end] >= CONVERGED_DIGITS)).size:
                arrived = done + int(near[0])
            stride = 1 + min(done // 256, largest_batch, size * 4 // KEPT_PER_BATCH)
            keep = np.arange(end - 1, -1, -stride)[::-1]
            costs.append(J[:end])
            kept.append(done + keep)
            thetas.append(path[keep])
            seconds += end * seconds_a_step
            done, reached = done + end, float(digits[end - 1])
        if not stop and done <= steps and progress and progress(done, steps):
            stop = cut_short = True
    history = np.concatenate(costs), np.concatenate(kept), np.concatenate(thetas)
    return Run(method, alpha, *history, reached, arrived, blew_up, cut_short, seconds)
