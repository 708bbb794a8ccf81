"""What the exact least squares fit missed, and how sure its coefficients are."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...common.arrays import Vector
from ...common.wording import listing, names, number, quote
from ...inference import Uncertainty
from ...solving.problem import Problem
from .contours import Columns
from .plotted import histogram
from .scene import Axis, Scene

MOST_EFFECTS = 25
FEWEST_ROWS = 10
# With enough rows, any wobble is beyond chance. One weaker than this is not worth a word.
WEAKEST_CORRELATION = 0.1
# Beside the target's range, a miss this small is only rounding.
ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Intervals:
    """`effects` has the `table`'s largest weights, for a change of one σ in each term."""

    table: pd.DataFrame
    effects: pd.DataFrame
    finding: str


def intervals(problem: Problem) -> Intervals:
    uncertainty = Uncertainty.of(problem)
    table = uncertainty.coefficients()
    effects = table.iloc[1:].mul(problem.design.standard.scale, axis=0)
    unsure = effects.index[(effects["low"] <= 0) & (effects["high"] >= 0)]
    if uncertainty.residual_sd <= ROUNDING * np.ptp(problem.examples.y):
        finding = "The fit is perfect, so there is no noise to be unsure about."
    elif len(unsure):
        finding = (
            f"Zero lies inside the interval for {names(unsure)}: within this model, these rows "
            "cannot tell whether the effect is up or down."
        )
    else:
        finding = "No weight's interval includes zero, so within this model every sign is clear."
    largest = np.sort(np.argsort(-effects["coefficient"].abs().to_numpy())[:MOST_EFFECTS])
    return Intervals(table, effects.iloc[largest], finding)


@dataclass(frozen=True, eq=False)
class Residuals:
    """`points` are the scene's rows. The `histogram` and the `finding` are of every row."""

    points: Columns
    histogram: tuple[Vector, np.ndarray]
    finding: str


def residuals(problem: Problem, scene: Scene, axis: Axis | None) -> Residuals:
    """Actual − predicted along an axis, or else along the predictions."""
    examples, predicted = problem.examples, problem.scores(problem.exact)
    title = axis.title if axis else f"predicted {examples.target.name}"
    x, misses = axis.values if axis else predicted, examples.y - predicted
    worst = int(np.abs(misses).argmax())
    if abs(misses[worst]) <= ROUNDING * np.ptp(examples.y):
        finding = "The fit is perfect: any miss here is only rounding."
    else:
        finding = (
            f"{_pattern(x, misses, title, problem.l2)} The largest miss is "
            f"{number(misses[worst])}, in row {scene.row_number(worst):,}."
        )
    shown, tips = misses[scene.rows], scene.tips(axis.name) if axis else scene.tips()
    tips = np.array([f"{tip} · miss: {number(y)}" for tip, y in zip(tips, shown, strict=True)])
    return Residuals({"x": x[scene.rows], "y": shown, "tip": tips}, histogram(misses), finding)


def _pattern(x: Vector, misses: Vector, title: str, l2: float) -> str:
    if len(x) < FEWEST_ROWS:
        return f"It takes about {FEWEST_ROWS} rows to tell a pattern from chance."
    if np.ptp(x) <= 1e-12 * np.abs(x).max():
        return f"{quote(title)} is the same in every row, so the misses cannot follow it."
    x, misses = (x - x.mean()) / np.ptp(x), misses / np.abs(misses).max()
    line, *bends = _orthogonal_powers(x)
    signs = {
        "slope": _related(line, misses),
        "curve": any(_related(bend, misses) for bend in bends),
        "change in size": _related(line, np.abs(misses)),
    }
    found = [sign for sign, shown in signs.items() if shown]
    if not found:
        return f"The misses show no clear slope, curve or change in size along {quote(title)}."
    if signs["slope"] and l2:
        lesson = "The penalty holds the weights back from following it."
    elif signs["slope"] or signs["curve"]:
        lesson = "A power or a product may be missing."
    else:
        lesson = "Intervals assume one size, so trust them less."
    return f"The misses {listing(found)} along {quote(title)}. {lesson}"


def _orthogonal_powers(x: Vector) -> list[Vector]:
    """x, x² and x³, each without what the lower powers explain. Few distinct x give fewer."""
    powers: list[Vector] = []
    for whole in (x, x * x, x * x * x):
        power = whole - whole.mean()
        for lower in powers:
            power -= np.mean(power * lower) * lower
        if power.std() > 1e-6 * np.abs(whole).max():
            powers.append(power / power.std())
    return powers


def _related(shape: Vector, values: Vector) -> bool:
    """Whether the values follow a standardised shape by more than chance would."""
    products, root_m = shape * (values - values.mean()), np.sqrt(len(values))
    covariance = abs(products.mean())
    strong = covariance > max(3 / root_m, WEAKEST_CORRELATION) * values.std() + 1e-12
    # A few wild rows can make a strong correlation, but not a steady one.
    return bool(strong and covariance > 2 / root_m * products.std())
