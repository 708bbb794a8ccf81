"""Which exercises each topic has."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ...common.errors import DataError
from ...common.wording import names, quote
from ...solving.model import Descent
from ...solving.problem import Problem
from .by_hand import cost_by_hand, step_by_hand, zscore_by_hand
from .exercise import Exercise, Screen
from .forecasts import forecast_alpha, forecast_degree, forecast_scaling, forecast_threshold
from .goals import converge_quickly, shrink_the_weights, tame_a_high_degree
from .notation import parameter_names

CATALOGUE: dict[str, dict[str, tuple[str, Callable[[Screen], Exercise]]]] = {
    "linear": {
        "cost": ("Work out a cost", cost_by_hand),
        "step": ("Take one step", step_by_hand),
        "alpha": ("Will it converge?", forecast_alpha),
        "quick": ("Converge quickly", converge_quickly),
    },
    "multivariate": {
        "zscore": ("Scale a feature", zscore_by_hand),
        "step": ("Step every weight", partial(step_by_hand, features=2)),
        "scaling": ("What does scaling save?", forecast_scaling),
        "quick": ("Beat the automatic α", converge_quickly),
    },
    "polynomial": {
        "degree": ("Change the degree", forecast_degree),
        "cost": ("Add the penalty", partial(cost_by_hand, squared_term=True, l2=6.0)),
        "step": ("Take a penalised step", partial(step_by_hand, l2=6.0)),
        "tame": ("Tame a high degree", tame_a_high_degree),
    },
    "logistic": {
        "cost": ("Work out a log loss", cost_by_hand),
        "step": ("Take one step", step_by_hand),
        "threshold": ("Move the threshold", forecast_threshold),
        "shrink": ("Shrink the weights", shrink_the_weights),
    },
}
TITLES = {
    topic: {key: title for key, (title, _) in entries.items()}
    for topic, entries in CATALOGUE.items()
}


def exercises(
    topic: str, problem: Problem, descent: Descent, notation: str = "wb", turn: int = 0
) -> list[Exercise]:
    """The topic's exercises, leaving out any that cannot be made from this data."""
    if topic not in CATALOGUE:
        raise DataError(f"The topics are {names(CATALOGUE)}, not {quote(topic)}.")
    if problem.family.classifies != (topic == "logistic") or not isinstance(descent, Descent):
        raise DataError(f"These exercises need a {topic} regression and its gradient descent.")
    parameter_names(notation, 2)  # Refuses an unknown notation.
    screen, made = Screen(problem, notation, turn, descent), []
    for key, (title, make) in CATALOGUE[topic].items():
        with suppress(DataError):
            made.append(replace(make(screen), key=key, title=title))
    return made
