"""Exercises that ask for a prediction, and then show what happens."""

import math

import numpy as np
import pandas as pd

from ...common.errors import DataError
from ...common.wording import count, number, quote
from ...solving.metrics import Confusion
from ...solving.problem import Problem
from ...validation import score
from .exercise import Exercise, Feedback, Screen
from .trials import (
    at_degree,
    check_can_validate,
    first_costs,
    highest_degree,
    pick,
    plain,
    without_dust,
)

SAME_ERROR = 0.05


def forecast_alpha(screen: Screen) -> Exercise:
    problem = screen.problem
    curvature = problem.bowl.curvature
    steepest = float(curvature.values[0])
    fall = steepest * (curvature.directions[0] @ problem.optimum) ** 2 / 2
    if not fall > 1e-6 * problem.cost.evaluate(0 * problem.optimum)[0]:
        raise DataError("Descent starts level with the lowest point, so no α overshoots it.")
    choices = (
        "It settles, without overshooting",
        "It overshoots, but still settles",
        "It diverges",
    )
    alpha = float(f"{pick((0.3, 1.5, 2.4, 0.6, 1.8, 3.0), problem, screen.turn) / steepest:.2g}")
    rate = alpha * steepest
    outcome = min(int(rate), 2)
    meaning = (
        "That is between 0 and 1, so the distance shrinks and never changes sides.",
        "That is between −1 and 0, so each step lands on the other side, but closer.",
        "That is below −1, so each step lands on the other side and farther away.",
    )[outcome]

    def judge(answer: str) -> Feedback:
        reason = (
            "In the steepest direction, each step multiplies the distance to the lowest point "
            f"by 1 − α × curvature = {number(1 - rate, 2)}. {meaning} "
            f"The limit for α is 2 / curvature = {number(curvature.limit, 3)}."
        )
        return Feedback(answer == choices[outcome], reason, first_costs(problem, alpha))

    return Exercise(
        f"With the settings on screen, the cost's steepest curvature is {number(steepest, 3)}: "
        "its slope changes by that much for each unit that you move. "
        f"What does plain descent from zeros do with α = {number(alpha)}?",
        judge,
        choices=choices,
    )


def forecast_scaling(screen: Screen) -> Exercise:
    scaled, raw = plain(screen.problem), plain(screen.problem, "none")
    steps = scaled.bowl.steps_needed(scaled.bowl.curvature.safe_alpha)
    raw_alpha = raw.bowl.curvature.safe_alpha
    if not steps < 1e7:
        raise DataError("Descent hardly converges here, even with scaling.")
    choices = (
        "Under 10 times as many",
        "From 10 to 100,000 times as many",
        "Over 100,000 times as many",
    )

    def judge(answer: str) -> Feedback:
        raw_steps = raw.bowl.steps_needed(raw_alpha)
        times, needed = math.inf, "over a trillion steps"
        if raw_steps < 1e13:
            times = float(f"{raw_steps / steps:.2g}")
            rough = int(float(f"{raw_steps:.3g}"))
            needed = f"about {count(rough, 'step')}, or {number(times)} times as many"
        outcome = (times >= 10) + (times > 100_000)
        reason = (
            f"Without scaling it takes {needed}. The steepest direction limits α, and the "
            "flattest sets the pace. The ratio of their curvatures is "
            f"{number(raw.bowl.curvature.condition, 2)} without scaling, and "
            f"{number(scaled.bowl.curvature.condition, 2)} with z-scores. The best fit is "
            "equally good either way. The curve shows the first steps without scaling."
        )
        return Feedback(answer == choices[outcome], reason, first_costs(raw, raw_alpha))

    design = screen.problem.design.uncentred
    sizes = {"mean": design.summary.mean[:-1], "σ": design.summary.sigma[:-1]}
    return Exercise(
        "With z-scores, λ = 0 and the automatic α, plain descent needs about "
        f"{count(int(steps), 'step')} here. Look at the sizes of the features. How many steps does "
        "it need with no scaling?",
        judge,
        pd.DataFrame({"feature": design.names, **sizes}),
        choices,
    )


def forecast_degree(screen: Screen) -> Exercise:
    problem, highest = screen.problem, highest_degree(screen.problem)
    now = problem.design.degree
    others = [d for d in (1, now + 2, highest) if d != now and d <= highest]
    if now > highest or not others:
        raise DataError("No other degree can be tried with these features.")
    other = pick(others, problem, screen.turn)
    check_can_validate(problem, max(now, other))
    choices = ("It falls by over 5%", "It stays within 5%", "It rises by over 5%")

    def judge(answer: str) -> Feedback:
        (before, seen_before), (after, seen_after) = (_errors(problem, d) for d in (now, other))
        margin = SAME_ERROR * before
        outcome = 0 if after < before - margin else 1 if after <= before + margin else 2
        higher_is_better = (outcome == 0) == (other > now)
        higher_is_closer = seen_after <= seen_before if other > now else seen_before <= seen_after
        if outcome == 1:
            meaning = "On unseen rows, the extra terms make little difference."
        elif not higher_is_closer:
            how = "Under this penalty" if problem.l2 else "In the target's own units"
            meaning = f"{how}, the extra terms do not even suit the training rows."
        elif higher_is_better:
            meaning = "The lower degree misses a shape that the higher one finds: it underfits."
        else:
            meaning = "The higher degree bends to suit the rows that it saw: it overfits."
        return Feedback(
            answer == choices[outcome],
            f"On unseen rows the error (RMSE) goes from {number(before)} to {number(after)}, and "
            f"on the training rows from {number(seen_before)} to {number(seen_after)}. {meaning}",
        )

    return Exercise(
        f"Suppose the degree goes from {now} to {other}, and λ stays at {number(problem.l2)}. "
        "What happens to the error on rows that the model has not seen (the cross-validated "
        "error)?",
        judge,
        choices=choices,
    )


def _errors(problem: Problem, degree: int) -> tuple[float, float]:
    """At this degree: on unseen rows, and on the training rows."""
    trial = at_degree(problem, degree)
    training = trial.family.error(trial.scores(trial.exact), trial.examples.y)
    return without_dust(score(trial).error, problem), without_dust(training, problem)


def forecast_threshold(screen: Screen) -> Exercise:
    problem = screen.problem
    if problem.examples.target.classes:
        raise DataError("Among many classes the most probable wins, so there is no threshold.")
    threshold = pick((0.2, 0.3, 0.4, 0.6, 0.7, 0.8), problem, screen.turn)
    choices = ("Fewer mistakes", "Just as many", "More mistakes")

    def judge(answer: str) -> Feedback:
        probability = problem.exact.output(problem.scores(problem.exact))
        before, after = (Confusion.of(probability, problem.examples.y, t) for t in (0.5, threshold))
        trade = "A lower threshold can only add false alarms and remove misses."
        if threshold > 0.5:
            trade = "A higher threshold can only remove false alarms and add misses."
        return Feedback(
            answer == choices[1 + np.sign(after.wrong - before.wrong)],
            f"{trade} False alarms go from {before.false_positives:,} to "
            f"{after.false_positives:,}, and misses from {before.false_negatives:,} to "
            f"{after.false_negatives:,}. So the mistakes go from {before.wrong:,} to "
            f"{after.wrong:,}.",
        )

    return Exercise(
        f"Suppose the model from Newton's method says {quote(problem.examples.target.positive)} "
        f"when its probability is at least 0.5. Move that threshold to {threshold}. Does it make "
        "more mistakes on the training rows, or fewer?",
        judge,
        choices=choices,
    )
