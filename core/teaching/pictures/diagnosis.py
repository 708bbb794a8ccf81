"""What the exact fit missed, and how sure its coefficients are."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...common.arrays import Rows, Vector
from ...common.errors import DataError
from ...common.wording import contrasted, listing, names, number, percent, quote
from ...data.examples import Examples
from ...data.inputs import needed_columns
from ...data.target import Target
from ...inference import Uncertainty, log_odds_ratios
from ...misses import Misses
from ...solving.family import family_of
from ...solving.problem import Problem
from ...validation import ROUNDING, Fit
from ...validation.marking import error_of, row_losses
from ...validation.testing import scores_of
from .contours import Columns
from .plotted import Numbering, histogram, row_tips
from .scene import MOST_TIP_FEATURES, Axis, Scene

MOST_EFFECTS = 12
FEWEST_ROWS = 10
# Beyond this, e to the power could not be drawn.
WILDEST_LOG_ODDS = 700
# With enough rows, any wobble is beyond chance. One weaker than this is not worth a word.
WEAKEST_CORRELATION = 0.1


@dataclass(frozen=True, eq=False)
class Intervals:
    """`effects` has some of the `table`'s weights, largest first, for one σ of each term."""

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
    return Intervals(table, _largest(effects), finding)


def _largest(effects: pd.DataFrame) -> pd.DataFrame:
    largest = np.argsort(-effects["coefficient"].abs().to_numpy())[:MOST_EFFECTS]
    return effects.iloc[largest]


def odds_ratios(problem: Problem) -> Intervals:
    """By what factor the odds change. Without intervals, `low` and `high` are the ratio itself."""
    logs, target = log_odds_ratios(problem), problem.examples.target
    if logs.empty:
        raise DataError("No feature varies, so none changes the odds.")
    effects = _largest(logs.mul(problem.design.standard.scale, axis=0))
    with np.errstate(over="ignore"):
        table = logs.apply(np.exp)
    strongest = str(effects["coefficient"].abs().idxmax())
    factor = number(np.exp(min(effects["coefficient"][strongest], WILDEST_LOG_ODDS)), 3)
    finding = (
        f"With the other terms held still, one σ more of {quote(strongest)} multiplies the odds "
        f"of {quote(target.positive)} by {factor}."
    )
    if len(unsure := logs.index[(logs["low"] < 0) & (logs["high"] > 0)]):
        finding += f" The interval for {names(unsure)} includes 1, which is no effect."
    return Intervals(
        table, effects.clip(-WILDEST_LOG_ODDS, WILDEST_LOG_ODDS).apply(np.exp), finding
    )


@dataclass(frozen=True, eq=False)
class Residuals:
    """`points` are the scene's rows. The `histogram` and the `finding` are of every row."""

    points: Columns
    histogram: tuple[Vector, np.ndarray]
    finding: str


def fitted_name(target: Target) -> str:
    """What least squares is fitted to, and so what its coefficients and residuals are in."""
    return f"log({target.name})" if target.logged else target.name


def residuals(problem: Problem, scene: Scene, axis: Axis | None) -> Residuals:
    """Actual − predicted along an axis, or else along the predictions."""
    examples, predicted = problem.examples, problem.scores(problem.exact)
    title = axis.title if axis else f"predicted {fitted_name(examples.target)}"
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


@dataclass(frozen=True)
class MissedRow:
    number: int
    miss: str
    cells: str


def missed_rows(scene: Scene, found: Misses, rows: Rows) -> list[MissedRow]:
    """These examples in words, each with its first few features."""
    examples, target = scene.examples, scene.examples.target
    if not target.labels:
        rounding = ROUNDING * np.ptp(examples.outcomes)
        rows = rows[np.abs(found.predicted[rows] - examples.outcomes[rows]) > rounding]

    def miss(row: int) -> str:
        actual, predicted = examples.outcomes[row], found.predicted[row]
        if target.classes:
            said = target.classes[int(predicted)]
            return f"is {target.labels[int(actual)]}, and is classed as {said}"
        if target.labels:
            chance = f"{percent(predicted)} for {target.positive}"
            return f"is {target.labels[int(actual)]}, and the model gives {chance}"
        return "is {}, and the model says {}".format(*contrasted(actual, predicted))

    listed = []
    columns = needed_columns(examples.encoder.features)[:MOST_TIP_FEATURES]
    tips = row_tips(scene.frame, examples.table_rows(rows), columns, scene.numbering)
    for row, tip in zip(rows.tolist(), tips, strict=True):
        (head, _, cells), pull = tip.partition(" · "), found.influence[row]
        influence = f"influence {number(pull, 2)} · " if np.isfinite(pull) else ""
        listed.append(MissedRow(scene.row_number(row), f"{head} {miss(row)}", influence + cells))
    return listed


def ruling_row(fit: Fit, test: Examples, numbering: Numbering) -> str:
    """What to say if one test row makes most of the error, and otherwise nothing."""
    z = scores_of(fit, test)
    losses, family = row_losses(test, z), family_of(test.target)
    worst = int(losses.argmax())
    others = np.delete(losses, worst)
    is_rounding = error_of(test, losses) <= ROUNDING * np.ptp(test.outcomes)
    if test.m < FEWEST_ROWS or is_rounding or not losses[worst] > others.sum():
        return ""
    row, how = int(numbering(test.table_rows(np.array([worst])))[0]), ""
    if not test.target.labels:
        said = family.judged_by.predict(z[0, [worst]])[0]
        how = f" It is {number(test.outcomes[worst])}, and the model says {number(said)}."
    return (
        f"Row {row:,} alone does more harm than all the other test rows together.{how} On those "
        f"others, the {family.error_name} is {number(error_of(test, others), 5)}. See whether it "
        "is a mistake, or lies beyond the training rows, where a model can be far out."
    )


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
