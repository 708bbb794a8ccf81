"""The model refitted: to more and more rows, to redrawn rows, and with another feature."""

from dataclasses import dataclass, replace

import numpy as np

from ...common.arrays import Rows
from ...common.errors import DataError
from ...common.reporting import stage
from ...common.wording import contrasted, count, number, quote
from ...data.engineering import Engineered
from ...data.examples import Examples
from ...solving.problem import Problem
from ...validation import (
    ROUNDING,
    Errors,
    Score,
    affordable_rows,
    check_refittable,
    learning_curve,
    refits,
    sampled,
)
from .comparing import Trial, standing
from .contours import Columns
from .scene import Scene

MOST_REFITTED_ROWS = 5_000


def _affordable(problem: Problem) -> int:
    check_refittable(problem)
    return min(affordable_rows(problem), MOST_REFITTED_ROWS)


def more_rows(problem: Problem, test: Examples | None = None) -> tuple[Rows, Errors, str]:
    """The errors as the rows grow. The last point is the model itself.

    Where too few points would have a minimum, all are given a penalty.
    """
    examples, sample = problem.examples, problem.examples.sample(_affordable(problem))
    with stage(0, 5):
        whole = Trial.of(problem, test)
    if not whole.has_minimum:
        raise DataError("This model has no minimum, and so no fair score. Add a penalty λ.")
    # λ stays as it is, since the question is what this very λ would do with fewer rows.
    with stage(1, 2):
        sizes, fewer = learning_curve(problem.on(sample), test=test)
    missing = int(np.count_nonzero(~fewer.ranked[:-1]))
    if 2 * missing > len(sizes) and not problem.l2:
        sizes, errors, finding = more_rows(replace(problem, l2=1.0), test)
        why = "On fewer rows your model mostly has no minimum, so this is the same one with λ = 1."
        return sizes, errors, f"{why} {finding}"
    errors = replace(
        fewer,
        training=np.append(fewer.training[:-1], whole.training),
        validation=np.append(fewer.validation[:-1], whole.unseen),
        m=examples.m,
    )
    finding = (
        f"With all {examples.m:,} rows, the {problem.family.error_name} is "
        f"{number(whole.training)} on them and {number(whole.unseen)} on "
        f"{'the test set' if test else 'unseen rows'}. "
    )
    if whole.unseen <= whole.rounding:
        finding += "Both are only rounding, so more rows cannot help."
    elif whole.unseen > 1.2 * whole.training:
        finding += "Such a gap is usually variance, which more rows would lessen."
    else:
        finding += "The two have about met, so what is left is mostly bias or noise."
    if missing:
        finding += f" Not drawn: {count(missing, 'size')} at which a fit has no minimum."
    return np.append(sizes[:-1], examples.m), errors, finding


@dataclass(frozen=True, eq=False)
class Variance:
    """`times` refits along the scene's first axis, each to `m` rows."""

    curves: Columns
    times: int
    m: int
    finding: str


def variance(problem: Problem, scene: Scene) -> Variance:
    scene.require_axis()
    axis, sample = scene.axes[0], sampled(problem, _affordable(problem))
    x, cases = scene.along(axis, 80)
    with np.errstate(all="ignore"):
        outputs = refits(sample, cases)
        spread = np.nan_to_num(np.subtract(*np.percentile(outputs, [90, 10], axis=0)))
    along = np.tile(x, len(outputs))
    lines = np.repeat(np.arange(len(outputs)), len(x))
    curves = {"x": along, "y": scene.drawable(outputs).ravel(), "line": lines, "order": along}

    inside = (axis.extent[0] <= x) & (x <= axis.extent[1])
    x, spread = (x[inside], spread[inside]) if inside.any() else (x, spread)
    if spread.max() <= ROUNDING * np.ptp(scene.y):
        finding = "The refits lie on top of each other: this fit has no variance."
    else:
        finding = (
            f"About four in five refits lie in a band {number(float(np.median(spread)), 3)} high "
            f"at a typical x, and {number(spread.max(), 3)} high where {quote(axis.title)} is "
            f"{number(x[spread.argmax()], 3)}. That spread is the variance."
        )
        if sample is not problem:
            finding += (
                f" Each refit has only {sample.examples.m:,} rows, so your fit to "
                f"{problem.examples.m:,} varies less."
            )
    return Variance(curves, len(outputs), sample.examples.m, finding)


def feature_finding(recipe: Engineered, without: Score, with_it: Score, error_name: str) -> str:
    name, before, after = quote(recipe), *contrasted(without.error, with_it.error)
    if max(without.error, with_it.error) <= ROUNDING * without.baseline:
        return f"The fit is perfect with or without {name}."
    words = standing(with_it, without).words
    finding = (
        f"On the same {count(with_it.m, 'row')}, with {name} the unseen {error_name} is {words}"
    )
    return (
        f"{finding}."
        if with_it.unsettled or without.unsettled
        else f"{finding}: from {before} to {after}."
    )
