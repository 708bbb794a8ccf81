"""Which terms and features matter most to the exact fit."""

import numpy as np

from ...common.arrays import Vector
from ...data.features import Built
from ...solving.problem import Problem


def effects(problem: Problem) -> Vector:
    """How far z moves for one standard deviation of each term.

    A label is set against all the other labels. Against its baseline alone, every label would
    seem to matter whenever the baseline is a rare and odd one.
    """
    design, solution = problem.design, problem.exact.solution
    standard, encoder = design.standard, problem.examples.encoder
    weights = standard.express(solution.theta, solution.basis)[1:]
    for feature in encoder.seen:
        dummies = [k for k, (j, _) in enumerate(encoder.columns) if j == feature]
        shares, spreads = standard.shift[dummies], standard.scale[dummies]
        above_baseline = weights[dummies] / spreads
        weights[dummies] = spreads * (above_baseline - shares @ above_baseline) / (1 - shares)
    return np.abs(weights)


def column_effects(problem: Problem) -> dict[str, float]:
    """For each of the table's columns, the effects of all the terms that it has a part in."""
    encoder, total = problem.examples.encoder, dict[str, float]()
    for factors, effect in zip(problem.design.terms.factors, effects(problem), strict=True):
        for feature in (encoder.features[encoder.columns[k][0]] for k in set(factors)):
            for name in feature.recipe.columns if isinstance(feature, Built) else [feature.name]:
                total[name] = total.get(name, 0) + effect
    return total
