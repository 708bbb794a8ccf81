"""Descents thinned for drawing: what their costs show, and several runs compared."""

from dataclasses import dataclass, replace

import numpy as np

from ...common.arrays import Rows, Vector
from ...common.errors import NeedsScaling
from ...common.reporting import stage
from ...common.wording import about, contrasted, number
from ...solving.curvature import round_down
from ...solving.model import Descent, Model
from ...solving.problem import Problem
from ...solving.run import Run
from ...textbook.scaling import SCALINGS
from .contours import Columns

DRAWN_STEPS = 50
RACE_STEPS = 40
# Past this growth a diverging run has made its point, and would only flatten the picture.
READABLE_GROWTH = 1e4
# Costs that differ by less than this share differ only by rounding.
SAME_COST = 1e-12


def spaced_steps(last: int, most: int) -> Rows:
    """Up to `most` + 1 steps from 0 to `last`: each early one, then ever wider gaps."""
    if last <= most:
        return np.arange(last + 1)
    widening = np.rint(np.geomspace(1, last - most + 1, most + 1)).astype(int) - 1
    return np.arange(most + 1) + widening


def readable_steps(run: Run) -> int:
    wild = np.flatnonzero(run.costs / READABLE_GROWTH > run.costs[0])
    return min(run.steps, max(int(wild[0]), 6)) if len(wild) else run.steps


def cost_finding(descent: Descent, exact: Model) -> str:
    run, costs = descent.run, descent.run.costs
    first, last = contrasted(costs[0], costs[-1])
    fall, too_large = costs[0] - costs[-1], "so α is too large"
    if run.method.remembers and descent.status != "diverged" and not run.blew_up:
        too_large = "which momentum can cause by rolling too far"
    if abs(fall) <= SAME_COST * costs[0]:
        if run.blew_up:
            return f"From {number(costs[0])}, one step took the cost out of reach, {too_large}."
        lowest = exact.status == "converged" and costs[0] - exact.cost <= SAME_COST * costs[0]
        where = ", which is the lowest there is" if lowest else ""
        return f"The cost ends where it began, at {number(costs[0])}{where}."
    if fall < 0:
        shown = readable_steps(run)
        cut = f" The chart stops at step {shown:,}." if shown < run.steps else ""
        if descent.status == "converged":
            return f"Descent began at the lowest cost, and {first} differs from {last} by rounding."
        return f"The cost rose from {first} to {last}, {too_large}.{cut}"
    fell = f"The cost fell from {first} to {last}"
    if run.climbing and run.costs[-10:].max() > exact.cost + SAME_COST * costs[0]:
        return f"{fell}, but in the last steps it also rose, {too_large}."
    if descent.status == "diverged":
        return f"{fell}, but α is too large for it to settle."
    if exact.status == "separated":
        return f"{fell}. It has no lowest point: larger weights would always lower it."
    if exact.status == "converged" and costs[-1] - exact.cost > 0.01 * fall:
        return f"{fell}, still above the lowest, {contrasted(exact.cost, costs[-1])[0]}."
    finding = (
        f"{fell}, and 99% of that came by step {np.argmax(costs[0] - costs >= 0.99 * fall):,}."
    )
    if descent.status != "converged":
        finding += " A flat curve does not prove that the weights have arrived."
    return finding


@dataclass(frozen=True, eq=False)
class Race:
    """The `costs` at each step for each of the `alphas`. Those past the `ceiling` are not shown."""

    alphas: Vector
    costs: list[Vector]
    limit: float
    ceiling: float
    finding: str

    @property
    def curves(self) -> dict[str, Columns]:
        return {
            f"α = {number(alpha, 3)}": {"x": np.arange(len(costs)), "y": costs}
            for alpha, costs in zip(self.alphas, self.costs, strict=True)
        }

    @property
    def visible_costs(self) -> Vector:
        return np.minimum(np.concatenate(self.costs), self.ceiling)


def race(problem: Problem) -> Race:
    """A few steps from zeros, at learning rates on both sides of the stability limit."""
    curvature, runs = problem.bowl.curvature, []
    shares = (0.01, 0.1, 0.5, 0.95, 1.05, 8 if curvature.is_bound else 1.5)
    alphas = np.array([float(f"{share * curvature.limit:.3g}") for share in shares])
    for i, alpha in enumerate(alphas):
        with stage(i, len(alphas)):
            runs.append(problem.descend(alpha, RACE_STEPS).run)
    start, limit = runs[0].costs[0], round_down(curvature.limit, 3)
    ends = np.array([run.costs[-1] for run in runs])
    level = ends <= ends.min() + SAME_COST * start

    lowest, slowest = contrasted(ends.min(), ends[0])
    finding = (
        f"After {RACE_STEPS} steps, α = {number(alphas[level.argmax()], 3)} has reached {lowest}, "
        f"and none is lower. α = {number(alphas[0], 3)} is still at {slowest}."
    )
    if level[0]:
        finding = f"From zeros the cost has no slope to follow, so no α gets below {number(start)}."
    elif curvature.is_bound:
        finding += (
            f" Below {number(limit, 3)}, no step can raise the cost. Log loss flattens as the "
            "model grows sure, so a larger α may get away with it, or may bounce."
        )
    else:
        finding += f" Past the limit of {number(limit, 3)}, steps overshoot by more and more."
    ceiling = 30 * start
    return Race(alphas, [np.minimum(r.costs, 1e3 * ceiling) for r in runs], limit, ceiling, finding)


@dataclass(frozen=True, eq=False)
class ScalingTrial:
    """`steps` is an estimate, in words."""

    problem: Problem
    condition: float
    alpha: float
    steps: str


def scaling_trials(problem: Problem) -> dict[str, ScalingTrial]:
    """How descent would fare under each scaling that it can work in, with an automatic α."""
    trials = {}
    for scaling in SCALINGS:
        scaled = replace(problem, scaling=scaling)
        try:
            curvature = scaled.bowl.curvature
        except NeedsScaling:
            continue
        steps = about(scaled.bowl.steps_needed(curvature.safe_alpha))
        trials[scaling] = ScalingTrial(scaled, curvature.condition, curvature.safe_alpha, steps)
    return trials
