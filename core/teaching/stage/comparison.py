"""Both methods' numbers in one table, with the digits that differ set apart."""

import numpy as np

from ...common.wording import number, percent, x_symbols
from ...data.examples import Examples
from ...solving.model import Descent, Model
from ...solving.problem import Problem
from ...textbook.scaling import SCALINGS
from .effects import effects
from .window import Drawing

DIGITS = 6
# A longer model shows its largest effects, and the rest on request.
MOST_TERMS_UNASKED, LARGEST_SHOWN = 10, 8
SHARES = {"Accuracy", "Majority baseline", "Precision", "Recall"}
HELD_OUT = ("R²", "RMSE", "Accuracy", "Log loss")


def is_long(problem: Problem) -> bool:
    return len(problem.design.terms) > MOST_TERMS_UNASKED


def split_where_different(one: str, other: str) -> tuple[list[str], list[str]]:
    """Each number as the digits that they share, and the rest. 120 and 12.5 share none."""

    def size(text: str) -> tuple[int, str]:
        mantissa, _, exponent = text.partition("e")
        return len(mantissa.partition(".")[0].rstrip("%")), exponent

    shared = 0
    while size(one) == size(other) and shared < len(one) and one[shared] == other[shared:][:1]:
        shared += 1
    return [one[:shared], one[shared:]], [other[:shared], other[shared:]]


def _compared(name: str, descent: str, exact: str) -> Drawing:
    return {"name": name, "cells": split_where_different(descent, exact)}


def _stated(name: str, descent: str, exact: str) -> Drawing:
    return {"name": name, "cells": ([descent, ""], [exact, ""])}


def coefficient_rows(
    problem: Problem, descent: Descent, symbols: list[str], scaled: bool, every: bool
) -> list[Drawing]:
    exact, sizes = problem.exact, effects(problem)
    ours, theirs = descent.solution.coefficients, exact.solution.coefficients
    if scaled:
        ours, theirs = descent.solution.theta, problem.optimum
    order = np.argsort(-sizes, kind="stable") if is_long(problem) else np.arange(len(sizes))
    if is_long(problem) and not every:
        order = order[:LARGEST_SHOWN]
    columns = dict(enumerate(x_symbols(problem.design.terms.n), 1))
    rows = []
    for j in (0, *(1 + order)):
        row = _compared(exact.names[j], number(ours[j], DIGITS), number(theirs[j], DIGITS))
        if columns.get(j, row["name"]) != row["name"]:
            row["column"] = columns[j]
        if j and len(sizes) > 1:
            row["effect"] = round(float(sizes[j - 1] / (sizes.max() or 1)), 3)
        rows.append(row | {"symbol": symbols[j]})
    return rows


def score_rows(
    descent: dict[str, float], exact: dict[str, float], suffix: str = ""
) -> list[Drawing]:
    def text(name: str, value: float) -> str:
        return percent(value) if name in SHARES else number(value, 4)

    return [_compared(k + suffix, text(k, descent[k]), text(k, exact[k])) for k in exact]


def cost_row(descent: Descent, exact: Model) -> Drawing:
    return _compared("Cost J", number(descent.cost, DIGITS), number(exact.cost, DIGITS))


def held_out_scores(model: Model, test: Examples, threshold: float) -> dict[str, float]:
    with np.errstate(all="ignore"):
        metrics = model.family.metrics(model.scores(test.values), test.y, threshold)
    return {name: metrics[name] for name in HELD_OUT if name in metrics}


def effort_rows(problem: Problem, descent: Descent) -> list[Drawing]:
    exact, scaling = problem.exact, SCALINGS[problem.scaling]
    steps = "1 solve" if problem.family.is_quadratic else f"{exact.steps:,}"
    return [
        _stated("Steps", f"{descent.steps:,}", steps),
        _stated("α", number(descent.run.alpha), "none"),
        _stated("Scaling", scaling, scaling if problem.l2 else "no effect"),
        _stated("Time", _duration(descent.seconds), _duration(exact.seconds)),
    ]


def _duration(seconds: float) -> str:
    return f"{number(seconds, 2)} s" if seconds >= 1 else f"{number(seconds * 1e3, 2)} ms"
