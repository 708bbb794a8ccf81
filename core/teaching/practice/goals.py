"""Exercises that are met with the page's controls. Each is set only where it can be reached."""

import math
from dataclasses import replace

import numpy as np

from ...common.errors import DataError
from ...common.wording import count, number
from ...solving.curvature import round_down
from ...solving.problem import Problem
from ...validation import sweep
from .exercise import Exercise, Feedback, Screen
from .trials import for_validation, has_signal, highest_degree, plain

LONGEST_GOAL = 100_000
PENALTIES = (0.0, *(10.0**power for power in range(-4, 5)))
NEAR_BEST = 1.1


def converge_quickly(screen: Screen) -> Exercise:
    """The goal lies halfway between the automatic α's steps and those of a well-chosen α."""
    problem, run, reference = screen.problem, screen.descent.run, plain(screen.problem)
    curvature = reference.bowl.curvature
    balanced = 2 / float(curvature.values[0] + curvature.values[-1])
    good_alpha = min(round_down(balanced * 1.001), round_down(0.95 * curvature.limit))
    quick, automatic = map(reference.bowl.steps_needed, (good_alpha, curvature.safe_alpha))
    if not 1.2 * quick + 2 < automatic < LONGEST_GOAL:
        raise DataError("No α does much better than the automatic one here.")
    most = int(round_down((quick + automatic) / 2))

    def obstacle() -> str:
        if problem.l2:
            return "Set λ to 0: a penalty changes the problem."
        if run.thetas[0].any():
            return "Descent must start from zeros. Reset its starting point."
        if screen.descent.status == "diverged":
            return f"Descent diverged. Keep α below {number(problem.bowl.curvature.limit, 3)}."
        if run.arrived is not None and run.arrived <= most:
            return ""
        if run.steps < most and problem.bowl.steps_needed(run.alpha) <= most:
            return "This α may do it, but descent stopped early. Allow more iterations."
        late = f"It converged at step {run.arrived:,}." if run.arrived else "It has not converged."
        if problem.bowl.curvature.condition > 1.1 * curvature.condition:
            return f"{late} Z-score scaling makes the bowl rounder, so try that first."
        if run.alpha * curvature.limit > good_alpha * problem.bowl.curvature.limit:
            return f"{late} α is so large that the steps overshoot. Lower it a little."
        return (
            f"{late} Try a larger α, below the limit of {number(problem.bowl.curvature.limit, 3)}."
        )

    def judge() -> Feedback:
        success = f"With α = {number(run.alpha)}, descent converged at step {run.arrived}."
        hindrance = obstacle()
        return Feedback(not hindrance, hindrance or success, run.costs)

    return Exercise(
        f"Make descent converge in at most {count(most, 'step')}, from zeros and with λ = 0. "
        "Change the learning rate α, and the scaling if you need to.",
        judge,
    )


def tame_a_high_degree(screen: Screen) -> Exercise:
    problem, degree = screen.problem, highest_degree(screen.problem)
    if degree < 4:
        raise DataError("These features allow no high degree. Choose fewer.")
    trial, sampled = for_validation(problem, degree)

    def judge() -> Feedback:
        if problem.design.degree != degree:
            return Feedback(False, f"The degree is {problem.design.degree}. Set it to {degree}.")
        error, *others = sweep(trial, [degree], [problem.l2, *PENALTIES]).validation[0]
        best = int(np.nanargmin(others))
        found = (
            f"With λ = {number(problem.l2)}, the error on unseen rows is {number(error)}. "
            f"The lowest among λ = 0, 0.0001, 0.001, … 10,000 is {number(others[best])}.{sampled}"
        )
        if error <= NEAR_BEST * others[best] + 1e-9 * trial.design.summary.sigma[-1]:
            return Feedback(True, found)
        if problem.l2 < PENALTIES[best]:
            return Feedback(False, f"{found} The curve is still too free. Raise λ.")
        return Feedback(False, f"{found} The penalty makes the curve too stiff. Lower λ.")

    return Exercise(
        f"Set the degree to {degree}. Then find a penalty λ whose error on unseen rows "
        "(the cross-validated error) is within 10% of the lowest at that degree.",
        judge,
    )


def shrink_the_weights(screen: Screen) -> Exercise:
    """The weights shrink smoothly to 0 as λ grows, so some λ always meets this."""
    problem = screen.problem
    if not has_signal(problem):
        raise DataError("The best weights are 0 already.")

    def judge() -> Feedback:
        now, reference = _weight_length(problem), _weight_length(replace(problem, l2=1.0))
        found = (
            f"With λ = {number(problem.l2)} the weights' length is {number(now)}, "
            f"against {number(reference)} with λ = 1."
        )
        if now > reference / 2:
            hint = "Raise λ." if problem.scaling != "none" else "Turn on scaling, and raise λ."
            return Feedback(False, f"{found} {hint}")
        if now < reference / 10:
            return Feedback(False, f"{found} That is too much shrinking. Lower λ.")
        return Feedback(True, f"{found} Smaller weights make the probabilities change more gently.")

    return Exercise(
        "Use the penalty λ to make the model less sure of itself. Shrink the scaled weights until "
        "their length, √(sum of their squares), is between a tenth and a half of what it is "
        "with λ = 1.",
        judge,
    )


def _weight_length(problem: Problem) -> float:
    return math.hypot(*problem.optimum[int(problem.design.intercept) :])
