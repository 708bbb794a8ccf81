"""Every task, by the name that a step's file gives it."""

from collections.abc import Callable
from functools import partial

from ..practice.by_hand import cost_by_hand, step_by_hand, zscore_by_hand
from ..practice.exercise import Exercise
from . import goals, questions, sums
from .board import Board

TASKS: dict[str, Callable[[Board], Exercise]] = {
    "line_prediction": sums.line_prediction,
    "cost": cost_by_hand,
    "slope_step": sums.slope_step,
    "reach_the_bottom": goals.reach_the_bottom,
    "step": step_by_hand,
    "set_the_pace": goals.set_the_pace,
    "read_the_costs": questions.read_the_costs,
    "level_intercept": sums.level_intercept,
    "weighted_sum": sums.weighted_sum,
    "matrix_shape": sums.matrix_shape,
    "step_of_two_weights": partial(step_by_hand, features=2),
    "what_scaling_changes": questions.what_scaling_changes,
    "zscore": zscore_by_hand,
    "best_candidate": goals.best_candidate,
    "normal_entries": sums.normal_entries,
    "twin_weight": sums.twin_weight,
    "curve_prediction": sums.curve_prediction,
    "best_degree": goals.best_degree,
    "bias_or_variance": questions.bias_or_variance,
    "penalised_cost": partial(cost_by_hand, squared_term=True, l2=6.0),
    "penalised_step": partial(step_by_hand, l2=6.0),
    "best_penalty": goals.best_penalty,
    "line_crossing": sums.line_crossing,
    "probability": sums.probability,
    "boundary_point": sums.boundary_point,
    "circle_radius": sums.circle_radius,
    "lowest_points": questions.lowest_points,
    "winning_class": questions.winning_class,
    "which_solver": questions.which_solver,
}
