"""The stage's sliders: the values that each stops at, and what it says."""

import math
from collections.abc import Iterable

from core.common.limits import HIGHEST_DEGREE, LONGEST_OFFERED_RUN
from core.common.wording import number
from core.solving.curvature import round_down
from core.teaching.stage.window import Drawing

from ..analysis import Analysis

# Each one's name, and what it does. The sidebar's dials say the same.
WORDS = {
    "alpha": (
        "Learning rate α",
        "The size of each step. Auto picks a safe one from how sharply the cost curves.",
    ),
    "iterations": (
        "Iterations",
        "How many steps descent takes. Auto stops when it matches the exact solution, or "
        "early if that is far out of reach.",
    ),
    "degree": ("Degree", "The highest power of the features: 1 is straight, and 2 adds squares."),
    "l2": (
        "Penalty λ",
        "Regularisation: a price on large weights, which smooths the model. 0 means none.",
    ),
}
FINE = (1, 1.1, 1.2, 1.3, 1.5, 1.6, 1.8, 2, 2.2, 2.5, 2.7, 3, 3.3, 3.6, 4, 4.5, 5, 5.5, 6, 7, 8, 9)
COARSE = (1, 1.5, 2, 3, 5, 7)


def _stops(least: float, greatest: float, digits: Iterable[float]) -> list[float]:
    powers = range(math.floor(math.log10(least)), math.floor(math.log10(greatest)) + 1)
    stops = (float(f"{digit}e{power}") for power in powers for digit in digits)
    return [stop for stop in stops if least <= stop <= greatest]


ITERATIONS = [k for k in _stops(1, LONGEST_OFFERED_RUN / 10, COARSE) if k % 1 == 0]
L2S = [0.0, *_stops(1e-4, 1e4, COARSE)]


def dial(name: str, analysis: Analysis) -> Drawing:
    run, settings = analysis.descent.run, analysis.settings
    if name == "alpha":
        curvature = analysis.problem.bowl.curvature
        limit = run.method.reach * curvature.limit
        # A limit that is only a bound can be passed by a long way before anything breaks.
        stops = _stops(limit / 300, limit * (40 if curvature.is_bound else 4), FINE)
        word = "safe to" if curvature.is_bound else "limit"
        mark = {"value": limit, "label": f"{word} {number(round_down(limit, 3), 3)}"}
        return _dial(name, run.alpha, stops) | {"auto": settings.alpha is None, "limit": mark}
    if name == "iterations":
        steps = settings.iterations or run.steps
        return _dial(name, steps, ITERATIONS) | {"auto": settings.iterations is None}
    if name == "degree":
        return _dial(name, settings.degree, range(1, HIGHEST_DEGREE + 1))
    return _dial(name, settings.l2, L2S)


def _dial(name: str, value: float, stops: Iterable[float]) -> Drawing:
    label, explanation = WORDS[name]
    values = sorted({*stops, value})
    return {
        "name": name,
        "label": label,
        "help": explanation,
        "stops": values,
        "at": values.index(value),
    }
