"""Descents thinned for drawing: replays, cost curves, and several runs compared."""

from dataclasses import dataclass, replace

import numpy as np

from ...common.arrays import Matrix, Rows, Vector
from ...solving.model import Descent
from ...solving.problem import Problem
from ...solving.run import Run
from ...textbook.scaling import SCALINGS
from .contours import Columns

FRAMES = 50
RACE_STEPS = 40
# Past this growth a diverging run has made its point, and would only flatten the picture.
READABLE_GROWTH = 1e4


def spaced_steps(last: int, most: int) -> Rows:
    """Up to `most` + 1 steps from 0 to `last`: each early one, then ever wider gaps."""
    if last <= most:
        return np.arange(last + 1)
    widening = np.rint(np.geomspace(1, last - most + 1, most + 1)).astype(int) - 1
    return np.arange(most + 1) + widening


def readable_steps(run: Run) -> int:
    wild = np.flatnonzero(run.costs / READABLE_GROWTH > run.costs[0])
    return min(run.steps, max(int(wild[0]), 6)) if len(wild) else run.steps


def cost_curve(run: Run, most: int = 150) -> Columns:
    steps = spaced_steps(readable_steps(run), most)
    return {"x": steps, "y": run.costs[steps]}


def frames(descent: Descent) -> tuple[Rows, Matrix, list[Descent]]:
    """The steps that a replay shows, with θ and the model at each."""
    run = descent.run
    wanted = spaced_steps(readable_steps(run), FRAMES)
    chosen = np.unique(np.searchsorted(run.kept, wanted))
    thetas = run.thetas[chosen]
    models = [replace(descent, solution=replace(descent.solution, theta=t)) for t in thetas]
    return run.kept[chosen], thetas, models


@dataclass(frozen=True, eq=False)
class Racer:
    alpha: float
    costs: Vector


def race(problem: Problem) -> list[Racer]:
    """A few steps at learning rates on both sides of the stability limit."""
    racers = []
    for share in (0.01, 0.1, 0.5, 0.95, 1.05, 1.5 if problem.is_linear else 8):
        alpha = float(f"{share * problem.bowl.curvature.limit:.3g}")
        run = problem.descend(alpha, RACE_STEPS).run
        racers.append(Racer(alpha, run.costs))
    return racers


@dataclass(frozen=True, eq=False)
class ScalingTrial:
    problem: Problem
    condition: float
    alpha: float
    steps: float


def scaling_trials(problem: Problem) -> dict[str, ScalingTrial]:
    """How descent would fare under each scaling, each with its own automatic α."""
    trials = {}
    for scaling in SCALINGS:
        scaled = replace(problem, scaling=scaling)
        alpha = scaled.bowl.curvature.safe_alpha
        steps = scaled.bowl.steps_needed(alpha)
        trials[scaling] = ScalingTrial(scaled, scaled.bowl.curvature.condition, alpha, steps)
    return trials
