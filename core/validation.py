"""Error on rows that the model has not seen. Everything is learned inside each training part."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from .common.arrays import Matrix, Rows, Vector
from .common.errors import DataError
from .data.engineering import Engineered
from .data.examples import Examples, prepare
from .data.features import Built, Choice
from .design.design import Design
from .solving.losses import LOSSES
from .solving.metrics import error_from_loss
from .solving.newton import newton
from .solving.normal_equation import solve_for_penalties
from .solving.problem import Problem

FOLDS = 5
MOST_SWEPT_TERMS = {"linear": 150, "logistic": 50}
# Called with the share of the work that is done.
Report = Callable[[float], object]


def shuffled(examples: Examples, seed: int = 0) -> Rows:
    """A seeded order of the rows, class by class. Dealing it out like cards stratifies."""
    order = np.random.default_rng(seed).permutation(examples.m)
    return order[np.argsort(examples.y[order], kind="stable")] if examples.target.labels else order


def folds(examples: Examples, k: int = FOLDS, seed: int = 0) -> Iterator[tuple[Rows, Rows]]:
    """The training rows and the test rows of each fold. Each row is tested once."""
    if examples.m < 4:
        raise DataError("Testing on unseen rows needs at least 4 rows. Add more.")
    if examples.target.labels and min(examples.y.sum(), examples.m - examples.y.sum()) < 2:
        raise DataError("Testing on unseen rows needs at least 2 rows of each class. Add more.")
    fold = np.empty(examples.m, dtype=int)
    fold[shuffled(examples, seed)] = np.arange(examples.m) % k
    for i in range(min(k, examples.m)):
        yield np.flatnonzero(fold != i), np.flatnonzero(fold == i)


def hold_out(examples: Examples, seed: int = 0) -> tuple[Examples, Examples]:
    """Four fifths of the examples to train on, and one fifth to test on."""
    train, test = next(folds(examples, 5, seed))
    training = examples.subset(train)
    training.target.check_varies(training.y)
    return training, examples.subset(test)


@dataclass(frozen=True, eq=False)
class Errors:
    """RMSE or log loss: on the rows that were fitted, and on those held back."""

    training: np.ndarray
    validation: np.ndarray

    @property
    def best(self) -> int:
        """Where validation is lowest. Of those that differ only by rounding, the first."""
        margin = 1e-9 * self.training.max()
        return int(np.flatnonzero(self.validation <= self.validation.min() + margin)[0])


def affordable_degrees(problem: Problem, highest: int, needed: int = 1) -> list[int]:
    """The degrees up to `highest` whose terms are few enough to refit dozens of times."""
    terms, most = problem.design.terms, MOST_SWEPT_TERMS[problem.examples.target.kind]
    degrees = terms.degrees_within(most, highest)
    if needed not in degrees:
        raise DataError(
            f"This view refits the model many times, so it takes at most {most} terms. "
            "Choose fewer features or a lower degree."
        )
    return degrees if terms.numeric else [1]


def sweep(
    problem: Problem,
    degrees: Sequence[int],
    l2s: Sequence[float],
    k: int = FOLDS,
    seed: int = 0,
    report: Report | None = None,
) -> Errors:
    """Cross-validated error for each degree (rows) and each λ (columns)."""
    examples = problem.examples
    totals, trained = np.zeros((2, len(degrees), len(l2s))), 0
    for fold, (train, test) in enumerate(folds(examples, k, seed)):
        part = examples.subset(train)
        X_test, trained = part.encoder.encode(examples.values[test]), trained + len(train)
        # The terms of a lower degree are the first columns of a higher one, so all the
        # curves share one design. A straight line has its own, because it is never centred.
        for group in ([d for d in degrees if d == 1], [d for d in degrees if d > 1]):
            if group:
                top = replace(problem, design=Design(part, max(group), problem.design.intercept))
                where = [list(degrees).index(degree) for degree in group]
                totals[:, where] += _total_losses(top, group, l2s, X_test, examples.y[test])
        if report:
            report((fold + 1) / k)
    kind = examples.target.kind
    return Errors(
        error_from_loss(kind, totals[0] / trained), error_from_loss(kind, totals[1] / examples.m)
    )


def _total_losses(
    top: Problem, degrees: list[int], l2s: Sequence[float], X_test: Matrix, y_test: Vector
) -> np.ndarray:
    """Summed loss, indexed by (training or test, degree, λ)."""
    totals, strengths = np.zeros((2, len(degrees), len(l2s))), np.array(l2s)
    unpenalised = strengths == 0
    for chosen, design, basis in (
        (unpenalised, top.design, lambda: top.design.standard),
        (~unpenalised, top.working_design, lambda: top.basis),
    ):
        if not chosen.any():
            continue
        whole, test_rows = design.cost(basis()), basis().rows(X_test)
        for i, degree in enumerate(degrees):
            size = design.intercept + len(replace(design.terms, degree=degree))
            cost = replace(whole, X=whole.X[:, :size], penalty=np.zeros(size))
            penalties = np.outer(strengths[chosen], design.penalty(1.0)[:size])
            if not top.is_linear:
                rank = None if penalties.any() or not design.redundancy.found else size
                fits = [newton(replace(cost, penalty=p), rank, precision=1e-14) for p in penalties]
                thetas = np.array([fit.theta for fit in fits])
            elif penalties.any():
                thetas = solve_for_penalties(cost.X, cost.y, penalties)
            else:
                thetas = np.linalg.lstsq(cost.X, cost.y, rcond=1e-13)[0][None]
            test = replace(cost, X=test_rows[:, :size], y=y_test, m=1)
            with np.errstate(over="ignore"):
                totals[:, i, chosen] = cost.values(thetas) * top.examples.m, test.values(thetas)
    return totals


def cross_validate(problem: Problem, k: int = FOLDS, seed: int = 0) -> float:
    """The k-fold error of the exact fit, pooled over all the rows."""
    return float(sweep(problem, [problem.design.degree], [problem.l2], k, seed).validation[0, 0])


def compare_features(
    problem: Problem, frame: pd.DataFrame, features: Sequence[Choice], extra: Engineered
) -> tuple[float, float]:
    """The k-fold error without and with an extra feature, on the same rows and the same folds."""
    Built(extra).check(frame)
    examples, target = problem.examples, problem.examples.target
    rows = frame.iloc[examples.table_rows(np.arange(examples.m))]
    fill, y = examples.encoder.fills is not None, examples.y
    richer = prepare(rows, y, target.kind, features=[*features, extra], fill=fill)
    kept = richer.table_rows(np.arange(richer.m))
    plainer = prepare(rows.iloc[kept], y[kept], target.kind, features=features, fill=fill)
    return cross_validate(problem.on(plainer)), cross_validate(problem.on(richer))


def learning_curve(
    problem: Problem, points: int = 8, seed: int = 0, report: Report | None = None
) -> tuple[Rows, Errors]:
    """Errors as the training part grows: the numbers of rows, and the pooled errors."""
    examples, kind = problem.examples, problem.examples.target.kind
    splits = list(folds(examples, FOLDS, seed))
    most = min(len(train) for train, _ in splits)
    fewest = min(most, max(3, most // 50), problem.basis.size + 2) if most > 3 else 2
    sizes = np.unique(np.rint(np.geomspace(fewest, most, points)).astype(int))
    losses, rows_seen = np.zeros((2, 2, len(sizes)))
    for i, (train, test) in enumerate(splits):
        order = np.random.default_rng(seed + i).permutation(train)
        for j, size in enumerate(sizes):
            # The last point uses the whole training part, and so is the cross-validated error.
            part = order[:size] if size < most else order
            model = problem.on(examples.subset(part)).exact
            for side, rows in enumerate((part, test)):
                with np.errstate(over="ignore"):
                    z = model.scores(examples.values[rows])
                    losses[side, j] += LOSSES[kind].each(z, examples.y[rows]).sum()
                rows_seen[side, j] += len(rows)
        if report:
            report((i + 1) / len(splits))
    return sizes, Errors(*error_from_loss(kind, losses / rows_seen))


def refits(problem: Problem, at: Matrix, times: int = 20, seed: int = 0) -> Matrix:
    """Predictions `at` some cases, from fits to the rows drawn again with replacement."""
    examples, random = problem.examples, np.random.default_rng(seed)
    draws = random.integers(examples.m, size=(times, examples.m))
    models = (problem.on(examples.subset(rows)).exact for rows in draws)
    return np.array([model.output(model.scores(at)) for model in models])
