"""All that differs between least squares and logistic regression."""

from abc import ABC, abstractmethod
from contextlib import suppress
from itertools import islice
from typing import ClassVar

import numpy as np

from ..common.arrays import Matrix, Unbuilt, Vector, in_blocks
from ..data.target import Target
from ..design.basis import Basis
from ..design.design import Design
from ..textbook import linear, logistic
from .cost import Cost, RowCost, SummaryCost, TextbookCost, UnscaledCost
from .least_squares import FAINT, careful_normal_equation, without_rounding
from .logistic import logistic_minima
from .losses import LogLoss, Loss, Marking, SquaredLoss, SquaredLossOfExp
from .metrics import classification_metrics, log_odds, regression_metrics
from .refinement import polish
from .solution import Minimum, Solution

# Up to this many numbers in X, the textbook's own code is about as quick as any.
SMALL = 1_000
TEXTBOOK_NEWTON_STEPS = 15


class Family(ABC):
    kind: ClassVar[str]
    # What the fit makes small, and what its predictions are marked by, in the target's units.
    loss: ClassVar[Loss]
    judged_by: ClassVar[Marking]
    exact_method: ClassVar[str]
    error_name: ClassVar[str]
    # The model's output, written around its score z.
    formula: ClassVar[str]
    # Whether y is a class, and the output its probability.
    classifies: ClassVar[bool]
    # Whether the cost bends alike everywhere, so that one solve finds its lowest point.
    is_quadratic: ClassVar[bool]
    # What a step of descent costs on the smallest table, in steps of least squares.
    step_price: ClassVar[int]
    # Refitting dozens of times is affordable up to this many terms, and this many numbers in X.
    most_swept_terms: ClassVar[int]
    most_swept_cells: ClassVar[int]

    def cost(self, design: Design, basis: Basis, l2: float = 0.0) -> Cost:
        """J over this basis: the textbook's on a small table, and otherwise the fast form."""
        if not _is_small(design):
            return self.fast_cost(design, basis, l2)
        return TextbookCost(self.loss, design.penalty(l2), design.matrix(basis), design.examples.y)

    @abstractmethod
    def fast_cost(self, design: Design, basis: Basis, l2: float = 0.0) -> Cost: ...

    def by_textbook(self, design: Design, penalty: Vector) -> Minimum | None:
        """The lowest point in the standard basis, where the textbook finds it to full precision."""
        summary = design.summary
        if not (_is_small(design) and design.intercept and summary.condition is not None):
            return None
        if abs(summary.mean[-1]) > 30 * summary.sigma[-1] or design.is_lopsided:
            return None
        return self._textbook_minimum(design.matrix(design.standard)[:], design.examples.y, penalty)

    @abstractmethod
    def _textbook_minimum(self, X: Matrix, y: Vector, penalty: Vector) -> Minimum | None: ...

    @abstractmethod
    def minima(
        self,
        design: Design,
        penalties: Matrix,
        mix: Matrix | None = None,
        start: Vector | None = None,
    ) -> list[Minimum]:
        """The lowest point under each row of `penalties`, as v where the safest θ is mix @ v."""

    def polished(self, design: Design, solution: Solution) -> Solution:
        """An unpenalised fit with its last digits made right."""
        return solution

    @abstractmethod
    def natural_size(self, design: Design) -> float:
        """A change of z that would count as large."""

    @abstractmethod
    def guess(self, mean_of_y: float) -> float:
        """The best z for a model that sees no feature, from the mean in the target's units."""

    @abstractmethod
    def error_from(self, mean_loss: np.ndarray) -> np.ndarray:
        """The one figure by which models are compared."""

    @abstractmethod
    def metrics(self, z: Vector, y: Vector, threshold: float = 0.5) -> dict[str, float]: ...

    def error(self, z: Vector, y: Vector) -> float:
        with np.errstate(over="ignore"):
            totals = in_blocks(lambda b: self.judged_by.each(z[b], y[b]).sum(), (len(y), 1))
            return float(self.error_from(np.sum(totals) / len(y)))


def _is_small(design: Design) -> bool:
    """The textbook sums squares before it divides by m, so they must not be huge either."""
    small = design.examples.m * design.size <= SMALL
    return small and abs(design.summary.mean[-1]) + design.summary.sigma[-1] < 1e100


class LeastSquares(Family):
    kind, loss, formula = "linear", SquaredLoss(), "{z}"
    judged_by: ClassVar[Marking] = loss
    exact_method, error_name = "the normal equation", "RMSE"
    classifies, is_quadratic, step_price = False, True, 1
    most_swept_terms, most_swept_cells = 150, 1_500_000

    def fast_cost(self, design: Design, basis: Basis, l2: float = 0.0) -> SummaryCost:
        R, r = design.summary.reduced(basis)
        return SummaryCost(self.loss, design.penalty(l2), R, r, design.examples.m)

    def _textbook_minimum(self, X: Matrix, y: Vector, penalty: Vector) -> Minimum:
        theta = linear.normal_equation(X, y, penalty)
        return Minimum(theta, linear.cost_and_gradient(X, y, penalty, theta)[0], by_textbook=True)

    def minima(
        self,
        design: Design,
        penalties: Matrix,
        mix: Matrix | None = None,
        start: Vector | None = None,
    ) -> list[Minimum]:
        cost = self.fast_cost(design, design.safest)
        cost = cost if mix is None else cost.mixed(mix)
        faint = ((penalties > 0) & (penalties < FAINT * cost.m)).any()
        if faint and design.redundancy.found:
            cost = without_rounding(cost, design)
        return careful_normal_equation(cost, penalties)

    def polished(self, design: Design, solution: Solution) -> Solution:
        return solution if design.redundancy.found else polish(design, solution)

    def natural_size(self, design: Design) -> float:
        return max(design.summary.sigma[-1], 1e-6 * abs(design.summary.mean[-1]))

    def guess(self, mean_of_y: float) -> float:
        return mean_of_y

    def error_from(self, mean_loss: np.ndarray) -> np.ndarray:
        return np.sqrt(2 * mean_loss)

    def metrics(self, z: Vector, y: Vector, threshold: float = 0.5) -> dict[str, float]:
        return regression_metrics(z, y)


class LogLeastSquares(LeastSquares):
    """Least squares on log y."""

    judged_by, formula = SquaredLossOfExp(), "exp({z})"

    def guess(self, mean_of_y: float) -> float:
        return float(np.log(mean_of_y))

    def metrics(self, z: Vector, y: Vector, threshold: float = 0.5) -> dict[str, float]:
        return regression_metrics(self.judged_by.predict(z), np.exp(y))


class Logistic(Family):
    kind, loss, formula = "logistic", LogLoss(), "g({z})"
    judged_by = loss
    exact_method, error_name = "Newton's method", "log loss"
    classifies, is_quadratic, step_price = True, False, 3
    most_swept_terms, most_swept_cells = 50, 60_000

    def fast_cost(self, design: Design, basis: Basis, l2: float = 0.0) -> RowCost:
        X = design.matrix(basis)
        if isinstance(X, Unbuilt) and basis.origin is design.origin:
            return UnscaledCost.of(self.loss, design, basis, l2)
        return RowCost(self.loss, design.penalty(l2), X, design.examples.y)

    def _textbook_minimum(self, X: Matrix, y: Vector, penalty: Vector) -> Minimum | None:
        with suppress(np.linalg.LinAlgError):
            path = list(islice(logistic.newton(X, y, penalty), TEXTBOOK_NEWTON_STEPS))
            theta, J = path[-1]
            # Far from 0, f − y has no digits left to tell a minimum from a separation.
            if len(path) < TEXTBOOK_NEWTON_STEPS and np.abs(X @ theta).max() < 20:
                return Minimum(theta, J, len(path), by_textbook=True)
        return None

    def minima(
        self,
        design: Design,
        penalties: Matrix,
        mix: Matrix | None = None,
        start: Vector | None = None,
    ) -> list[Minimum]:
        return logistic_minima(design, self.fast_cost(design, design.safest), penalties, mix, start)

    def natural_size(self, design: Design) -> float:
        return 1.0

    def guess(self, mean_of_y: float) -> float:
        return log_odds(mean_of_y)

    def error_from(self, mean_loss: np.ndarray) -> np.ndarray:
        return mean_loss

    def metrics(self, z: Vector, y: Vector, threshold: float = 0.5) -> dict[str, float]:
        return classification_metrics(z, y, threshold, self.error(z, y))


LEAST_SQUARES, LOG_LEAST_SQUARES, LOGISTIC = LeastSquares(), LogLeastSquares(), Logistic()


def family_of(target: Target) -> Family:
    return LOGISTIC if target.labels else LOG_LEAST_SQUARES if target.logged else LEAST_SQUARES
