"""Why classification needs the sigmoid and the log loss, and what a threshold does."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...common.arrays import Vector
from ...common.errors import DataError
from ...common.wording import contrasted, count, number, percent, quote
from ...data.examples import Examples
from ...solving.family import LEAST_SQUARES, LOGISTIC
from ...solving.fitting import fit
from ...solving.metrics import (
    Confusion,
    confusion_matrix,
    log_odds,
    precision_recall_curve,
    roc_curve,
)
from ...solving.model import Model
from ...solving.problem import Problem
from ...textbook.logistic import log_loss, sigmoid
from ...validation import Score
from ...validation.marking import true_classes
from .contours import Columns
from .scene import Axis, Scene, padded


def confusion(problem: Problem, threshold: float) -> Confusion:
    """Of the exact fit, on every training row."""
    model = problem.exact
    return Confusion.of(model.output(problem.scores(model)), problem.examples.y, threshold)


def roc(problem: Problem) -> Columns:
    x, y = roc_curve(problem.scores(problem.exact), problem.examples.y)
    return {"x": x, "y": y}


def precision_recall(problem: Problem) -> Columns:
    x, y = precision_recall_curve(problem.scores(problem.exact), problem.examples.y)
    return {"x": x, "y": y}


def unseen_confusion(examples: Examples, found: Score, threshold: float = 0.5) -> np.ndarray:
    """With each row classed by the fold that did not see it."""
    chances, many = found.predictions[found.folds >= 0], len(examples.target.classes)
    said = chances.argmax(axis=1) if many else (chances >= threshold).astype(np.intp)
    return confusion_matrix(said, true_classes(examples), many or 2)


def unseen_accuracy(examples: Examples, found: Score, threshold: float) -> tuple[float, float]:
    """The model's, and that of always saying the commonest class."""
    counts = unseen_confusion(examples, found, threshold)
    return counts.trace() / found.m, counts.sum(axis=1).max() / found.m


def confusion_finding(counts: np.ndarray, classes: Sequence[str]) -> str:
    right, rows = int(counts.trace()), int(counts.sum())
    if right == rows:
        return f"All {rows:,} rows get the right class."
    mistakes = counts - np.diag(counts.diagonal())
    truly, said = divmod(int(mistakes.argmax()), len(classes))
    return (
        f"{right:,} of the {rows:,} rows get the right class: {percent(right / rows)}. No mistake "
        f"is commoner than taking {quote(classes[truly])} for {quote(classes[said])}, in "
        f"{count(int(mistakes.max()), 'row')}."
    )


def loss_curve(y: int) -> Columns:
    """The loss against the predicted probability, for one true class."""
    z = np.linspace(-5, 5, 81)
    return {"x": sigmoid(z), "y": log_loss(z, np.full(len(z), y))}


def loss_finding(problem: Problem, scene: Scene) -> str:
    losses = log_loss(problem.scores(problem.exact), problem.examples.y)
    row = scene.row_number(int(losses.argmax()))
    return (
        "The more confident a mistake, the more it costs, without limit. Here the middle row costs "
        f"{number(float(np.median(losses)), 3)}, and the worst, row {row:,}, costs "
        f"{number(losses.max(), 3)}."
    )


def _require_variation(axis: Axis) -> None:
    if axis.extent[0] == axis.extent[1]:
        raise DataError(f"{quote(axis.name)} never changes. Choose a feature that does.")


@dataclass(frozen=True, eq=False)
class LineAndSigmoid:
    """Both models of one feature. `far` is the x of the added row, if there is one."""

    line: Columns
    sigmoid: Columns
    far: float | None
    finding: str


def line_and_sigmoid(
    axis: Axis, examples: Examples, distance: float, threshold: float
) -> LineAndSigmoid:
    """With one more 1 that lies `distance` data-widths out, on the side where 1s tend to be."""
    _require_variation(axis)
    x, y, (least, greatest) = axis.values, examples.y, axis.extent
    before = after = [fit(x, y, family.kind) for family in (LEAST_SQUARES, LOGISTIC)]
    far, reach = None, distance * (greatest - least)
    if distance:
        far = greatest + reach if x[y == 1].mean() >= x[y == 0].mean() else least - reach
        after = [fit(np.append(x, far), np.append(y, 1), model.target.kind) for model in before]
        finding = " ".join(
            _effect(name, old, new, level, x, y, threshold)
            for name, old, new, level in zip(
                ("line", "sigmoid"), before, after, (threshold, log_odds(threshold)), strict=True
            )
        )
    else:
        low, high = np.sort(before[0].predict(np.array(axis.extent)))
        finding = "Over these rows the line predicts from {} to {}".format(
            *contrasted(low, high, 3)
        )
        finding += (
            ", but a probability stays within 0 and 1."
            if low < -1e-9 or high > 1 + 1e-9
            else ", though further out nothing holds it within 0 and 1."
        )
        finding += " Now move the slider to add one far row."
    if after[1].status != "converged":
        finding += " The sigmoid has no best fit here, and is drawn where Newton's method stopped."
    ends = padded(np.array([least, greatest, least if far is None else far]), 0.04)
    grid = np.union1d(np.linspace(*ends, 60), np.linspace(least, greatest, 60))
    line, curve = ({"x": grid, "y": model.predict(grid)} for model in after)
    return LineAndSigmoid(line, curve, far, finding)


def _effect(
    name: str, old: Model, new: Model, level: float, x: Vector, y: Vector, threshold: float
) -> str:
    """What the far row does to the x at which z reaches `level`, and to the other rows."""

    def crossing(model: Model) -> str:
        b, w = model.solution.coefficients
        low, high = np.sort(b + w * np.array([x.min(), x.max()]))
        return f"at {number((level - b) / w)}" if low < level < high else "nowhere among the rows"

    def mistakes(model: Model) -> int:
        return Confusion.of(model.predict(x), y, threshold).wrong

    was = f"The {name} crossed {number(threshold)} {crossing(old)}"
    was += f", with {count(mistakes(old), 'mistake')}"
    if (crossing(old), mistakes(old)) == (crossing(new), mistakes(new)):
        return f"{was}, and the far row changes neither."
    return f"{was}; now it crosses {crossing(new)}, with {mistakes(new):,}."
