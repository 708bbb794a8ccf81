"""Exercises that are met with the page's controls. Each is set only where it can be reached."""

import math
from collections.abc import Callable
from dataclasses import replace

from ...common.errors import DataError
from ...common.wording import count, number
from ...solving.curvature import round_down
from ...solving.methods import PLAIN
from ...solving.problem import Problem
from ...validation import score, sweep
from .exercise import Exercise, Feedback, Screen
from .trials import check_can_validate, has_signal, highest_degree, plain, without_dust

LONGEST_GOAL = 100_000
PENALTIES = (0.0, *(10.0**power for power in range(-4, 5)))
NEAR_BEST = 1.1
TOO_FREE = "The curve is still too free. Raise λ."
TOO_STIFF = "The penalty makes the curve too stiff. Lower λ."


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
        if run.method is not PLAIN:
            return "This goal is for plain gradient descent. Turn momentum off."
        if problem.l2:
            return "Set λ to 0: a penalty changes the problem."
        if run.thetas[0].any():
            return "Descent must start from zeros. Reset its starting point."
        if run.arrived is not None and run.arrived <= most:
            return ""
        if run.steps < most and problem.bowl.steps_needed(run.alpha) <= most:
            return "This α may do it, but descent stopped early. Allow more iterations."
        late = f"It converged at step {run.arrived:,}." if run.arrived else "It has not converged."
        if problem.bowl.curvature.condition > 1.1 * curvature.condition:
            return f"{late} Z-score scaling makes the bowl rounder, so try that first."
        if run.alpha * curvature.limit > good_alpha * problem.bowl.curvature.limit:
            return f"{late} α is so large that the steps overshoot. Lower it a little."
        return f"{late} Try a larger α, below the limit of {_limit(screen)}."

    def judge() -> Feedback:
        if hindrance := obstacle():
            return Feedback(False, hindrance, run.costs)
        success = f"With α = {number(run.alpha)}, descent converged at step {run.arrived:,}."
        return Feedback(True, success, run.costs)

    return _goal(
        screen,
        f"Make descent converge in at most {count(most, 'step')}, from zeros and with λ = 0. "
        "Change the learning rate α, and the scaling if you need to.",
        judge,
    )


def tame_a_high_degree(screen: Screen) -> Exercise:
    problem, degree = screen.problem, highest_degree(screen.problem)
    if degree < 4:
        raise DataError("These features allow no high degree. Choose fewer.")
    check_can_validate(problem, degree)

    def judge() -> Feedback:
        if problem.design.degree != degree:
            return Feedback(False, f"The degree is {problem.design.degree}. Set it to {degree}.")
        swept = sweep(problem, [degree], PENALTIES)
        if (best := swept.best) is None:
            return Feedback(False, "These powers are too large to compare. Turn on scaling.")
        error = without_dust(score(problem).error, problem)
        lowest = without_dust(swept.validation[0, best], problem)
        found = (
            f"With λ = {number(problem.l2)}, the error on unseen rows is {number(error)}. "
            f"Among λ = 0, 0.0001, 0.001, … 10,000, the lowest is {number(lowest)}."
        )
        if error <= NEAR_BEST * lowest:
            return Feedback(True, found)
        hint = TOO_FREE if problem.l2 < PENALTIES[best] else TOO_STIFF
        return Feedback(False, f"{found} {hint}")

    return _goal(
        screen,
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
        if problem.exact.status != "converged":
            return Feedback(False, f"With λ = {number(problem.l2)} no weights are best. Raise λ.")
        now, reference = _weight_length(problem), _weight_length(replace(problem, l2=1.0))
        found = (
            f"With λ = {number(problem.l2)} the best weights' length is {number(now)}, "
            f"against {number(reference)} with λ = 1."
        )
        if now > reference / 2:
            hint = "Raise λ." if problem.scaling != "none" else "Turn on scaling, and raise λ."
            return Feedback(False, f"{found} {hint}")
        if now < reference / 10:
            return Feedback(False, f"{found} That is too much shrinking. Lower λ.")
        return Feedback(True, f"{found} Smaller weights make the probabilities change more gently.")

    return _goal(
        screen,
        "Use the penalty λ to make the model less sure of itself. Shrink the scaled weights until "
        "their length, √(sum of their squares), is between a tenth and a half of what it is "
        "with λ = 1.",
        judge,
    )


def _goal(screen: Screen, question: str, judge: Callable[[], Feedback]) -> Exercise:
    """No goal is met while the descent on screen diverges."""

    def judge_if_sound() -> Feedback:
        if screen.descent.status != "diverged":
            return judge()
        reason = f"Descent diverged. Keep α below {_limit(screen)}."
        return Feedback(False, reason, screen.descent.run.costs)

    return Exercise(question, judge_if_sound)


def _limit(screen: Screen) -> str:
    limit = screen.problem.bowl.curvature.limit * screen.descent.run.method.reach
    return number(round_down(limit * (1 + 1e-12), 3), 3)


def _weight_length(problem: Problem) -> float:
    return math.hypot(*problem.optimum[int(problem.design.intercept) :])
