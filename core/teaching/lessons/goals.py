"""Tasks that are met by moving something in the picture. Each can be reached on any table."""

from collections.abc import Callable, Sequence

import numpy as np

from ...common.wording import number, quote
from ...solving.curvature import round_down
from ...validation import ROUNDING, Errors
from ..practice.exercise import Exercise, Feedback
from ..practice.goals import NEAR_BEST, PENALTIES, TOO_FREE, TOO_STIFF
from .board import Board
from .curves import DEGREES


def _goal(question: str, obstacle: Callable[[], str], success: str, solution: str) -> Exercise:
    """`obstacle` gives a hint, or nothing once the goal is met."""

    def judge() -> Feedback:
        hint = obstacle()
        return Feedback(False, hint, solution=solution) if hint else Feedback(True, success)

    return Exercise(question, judge)


def reach_the_bottom(board: Board) -> Exercise:
    problem, theta = board.problem, board.readings["theta"]
    J, lowest = problem.cost.evaluate(theta)[0], problem.exact.cost
    drop = problem.examples.y.var() / 2 - lowest  # From a level line to the best one.
    most = float(f"{1.01 * lowest + board.in_turn(0.025, 0.015, 0.008) * drop:.3g}")
    intercept, weight = board.names(2)
    b, w = problem.exact.solution.coefficients

    def obstacle() -> str:
        if most >= J:
            return ""
        x, y = problem.examples.column(0), problem.examples.y
        own_b, own_w = problem.basis.own_units(theta)
        height, tilt = own_w * x.mean() + own_b - y.mean(), (own_w - w) * x.std()
        if abs(height) > abs(tilt):
            advice = f"On the whole, your line is too {'high' if height > 0 else 'low'}."
        else:
            ends = "down and its left end up" if tilt > 0 else "up and its left end down"
            advice = f"Your line is tilted: move its right end {ends}."
        return f"J is {number(J)}. {advice}"

    return _goal(
        f"Drag your line, or its point on the map, until J is at most {number(most)}.",
        obstacle,
        f"J is {number(J)}, and the lowest is {number(lowest)}. A line that fits well and a point "
        "near the bottom of the bowl are the same thing.",
        f"The bottom is at the cross, where {weight} = {number(w)} and {intercept} = {number(b)}. "
        "Drag the point onto it.",
    )


def set_the_pace(board: Board) -> Exercise:
    limit, alpha = board.problem.bowl.curvature.limit, board.readings["alpha"]
    doings = (
        "walks down without overshooting",
        "overshoots from side to side, but still settles",
        "diverges",
    )
    wanted, share = board.in_turn(1, 2, 0), round(alpha / limit, 9)
    now = 0 if share <= 0.5 else 1 if share < 1 else 2
    rule = (
        f"Descent overshoots once α passes half of the limit, {number(limit / 2, 3)}, and "
        f"diverges once it passes the limit, {number(round_down(limit, 3), 3)}."
    )

    def obstacle() -> str:
        move = "Raise α." if now < wanted else "Lower α."
        return "" if now == wanted else f"With α = {number(alpha)}, it {doings[now]}. {move}"

    return _goal(
        f"Find an α with which descent {doings[wanted]}.",
        obstacle,
        rule,
        f"{rule} Try α = {number(round_down((wanted + 0.7) * limit / 2))}.",
    )


def best_candidate(board: Board) -> Exercise:
    costs: dict[str, float] = board.readings["costs"]
    ranked = sorted(costs, key=costs.__getitem__)
    place, words = board.in_turn((0, "lowest"), (-1, "highest"))
    wanted, chosen = ranked[place], board.readings["chosen"]
    found = f"{quote(wanted)} gives the {words} cost, {number(costs[wanted])}."

    def obstacle() -> str:
        if abs(costs[chosen] - costs[wanted]) <= ROUNDING * board.problem.examples.y.var():
            return ""
        return (
            f"With {quote(chosen)}, J is {number(costs[chosen])}, and another choice goes "
            f"{'lower' if place == 0 else 'higher'}. Watch how far the dots lie from the fit."
        )

    return _goal(
        f"Guess which choice gives the {words} cost. Then try them, and leave that one chosen.",
        obstacle,
        found,
        found,
    )


def best_degree(board: Board) -> Exercise:
    too_low = "The curve is too stiff to follow the shape. Raise the degree."
    too_high = "The curve has more freedom than these rows can use. Lower the degree."
    return _best_setting(board, "degree", DEGREES, board.readings["degree"], too_low, too_high)


def best_penalty(board: Board) -> Exercise:
    return _best_setting(board, "λ", PENALTIES, board.readings["l2"], TOO_FREE, TOO_STIFF)


def _best_setting(
    board: Board, name: str, stops: Sequence[float], now: float, too_low: str, too_high: str
) -> Exercise:
    errors: Errors = board.readings["errors"]
    rows, values = board.in_turn(("unseen", errors.validation), ("training", errors.training))
    values = np.nan_to_num(values, nan=np.inf)
    at, best = stops.index(now), int(values.argmin())
    found = f"The error on {rows} rows is lowest, {number(values[best])}, at {name} = "
    found += f"{number(stops[best])}."
    moral = "That is the error to choose by, since it is new rows that you will predict."
    if rows == "training":
        moral = "Training error favours the freest curve, so it is no guide to choosing."

    def obstacle() -> str:
        if values[at] <= NEAR_BEST * values[best] + ROUNDING * board.problem.examples.y.std():
            return ""
        if rows == "training":
            return "Follow the grey line this time. Which way does it fall?"
        return too_low if at < best else too_high

    return _goal(
        f"Set {name if name == 'λ' else 'the degree'} so that the error on **{rows} rows** is at "
        "its lowest, or within 10% of that.",
        obstacle,
        f"{found} {moral}",
        found,
    )
