"""Cross-validating a set of features, and that set with one more or one fewer, many times."""

from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np

from ..common.arrays import Matrix, Rows
from ..common.reporting import reporting_to, stage
from ..data.examples import Examples
from ..solving.cost import RowCost
from ..solving.family import LOGISTIC, family_of
from ..solving.newton import careful_newton
from ..solving.together import MOST_TOGETHER, newton_together
from .folds import splits
from .marking import error_of, row_losses


class Trials(ABC):
    """The kept features' error, and what it would be with one more or one fewer."""

    most_cells: int
    least_l2: float

    def __init__(self, examples: Examples, l2: float, share_of_rows: float) -> None:
        self.examples, self.whole_l2, self.l2 = examples, l2, l2 * share_of_rows
        self.parts, self.kept = splits(examples), np.zeros(0, dtype=np.intp)
        self._complete_X = None if examples.has_filled_blanks else examples.encoded(slice(None))
        owners = np.array([j for j, _ in examples.encoder.columns])
        self.columns = [np.flatnonzero(owners == j) for j in range(len(examples.encoder.features))]

    def z_scores(self, train: Rows) -> Matrix:
        """Every row, filled and scaled as these training rows would have it."""
        examples, X = self.examples, self._complete_X
        if X is None:
            fills = examples.subset(train).encoder.fills
            X = replace(examples.encoder, fills=fills).encode(examples.values[:])
        training = X[train]
        sigma = np.where(np.ptp(training, axis=0) > 0, training.std(axis=0), np.inf)
        return (X - training.mean(axis=0)) / sigma

    def marked(self, z: Matrix) -> float:
        return error_of(self.examples, row_losses(self.examples, z))

    def promising(self, features: list[int]) -> list[int]:
        return features

    @abstractmethod
    def error(self) -> float: ...

    @abstractmethod
    def adding(self, features: list[int]) -> list[float]:
        """The error with each of these in turn."""

    @abstractmethod
    def without(self, feature: int) -> float: ...

    @abstractmethod
    def keep(self, feature: int, refit: bool = True) -> None: ...


class EliminationTrials(Trials):
    """Least squares. What the kept features explain is taken out of every other column once.

    One more feature is then a fit of what is left of y on what is left of its own columns.
    """

    most_cells, least_l2 = 1_500_000, 0.0
    # A trace of a penalty, as λ/m, gives a copy of a kept feature an answer: nothing.
    TRACE = 1e-10

    def __init__(self, examples: Examples, l2: float, share_of_rows: float) -> None:
        super().__init__(examples, l2, share_of_rows)
        size = len(examples.encoder.columns) + 1
        # The products of the training rows' columns, by fold; and each row as its fold sees it.
        self.products, self.rows = (
            np.empty((len(self.parts), size, size)),
            np.empty((examples.m, size)),
        )
        self.fold = np.empty(examples.m, dtype=np.intp)
        for i, (train, test) in enumerate(self.parts):
            self.fold[test] = i
            both = np.column_stack([self.z_scores(train), examples.y - examples.y[train].mean()])
            training = both[train]
            self.products[i], self.rows[test] = training.T @ training, both[test]
        self.products[:, range(size - 1), range(size - 1)] += self.l2 + self.TRACE * examples.m
        self.products_left, self.rows_left = self.products.copy(), self.rows.copy()

    def _error(self, products: np.ndarray, rows: Matrix, columns: Rows) -> float:
        weights = np.linalg.solve(products[:, columns[:, None], columns], products[:, columns, -1:])
        explained = np.vecdot(rows[:, columns], weights[self.fold, :, 0])
        return self.marked((self.examples.y - rows[:, -1] + explained)[None])

    def error(self) -> float:
        return self.marked((self.examples.y - self.rows_left[:, -1])[None])

    def adding(self, features: list[int]) -> list[float]:
        # A lone column's weight is one division, so all of those are tried at once.
        lone = {j: self.columns[j][0] for j in features if len(self.columns[j]) == 1}
        left, rows, columns = self.products_left, self.rows_left, list(lone.values())
        weights = left[:, columns, -1] / left[:, columns, columns]
        z = rows[:, columns] * weights[self.fold] + (self.examples.y - rows[:, -1])[:, None]
        mean_losses = (row_losses(self.examples, z.T[None]) / len(z)).sum(axis=1)
        errors = dict(
            zip(lone, family_of(self.examples.target).error_from(mean_losses).tolist(), strict=True)
        )
        return [
            errors[j] if j in lone else self._error(left, rows, self.columns[j]) for j in features
        ]

    def without(self, feature: int) -> float:
        return self._error(self.products, self.rows, np.setdiff1d(self.kept, self.columns[feature]))

    def keep(self, feature: int, refit: bool = True) -> None:
        columns, left = self.columns[feature], self.products_left
        shares = np.linalg.solve(left[:, columns[:, None], columns], left[:, columns])
        left -= left[:, :, columns] @ shares
        for share, (_, test) in zip(shares, self.parts, strict=True):
            self.rows_left[test] -= self.rows_left[test[:, None], columns] @ share
        self.kept = np.append(self.kept, columns)


class NewtonTrials(Trials):
    """Logistic regression. Each trial starts from the kept features' fit."""

    # Without a penalty, any rare label could leave a trial with no minimum.
    most_cells, least_l2 = 400_000, 1.0
    SHORT_LIST = 6

    def __init__(self, examples: Examples, l2: float, share_of_rows: float) -> None:
        super().__init__(examples, l2, share_of_rows)
        self.columns = [columns + 1 for columns in self.columns]
        self.kept = np.zeros(1, dtype=np.intp)  # The column of ones.
        self.ys = [examples.of_class(x).y for x in examples.target.classes] or [examples.y]
        # Every fold's training rows in one stack. A row of zeros fills a gap, and pulls at nothing.
        longest, size = (
            max(len(train) for train, _ in self.parts),
            len(examples.encoder.columns) + 1,
        )
        self.X = np.zeros((len(self.parts), size, longest)).mT
        self.y, self.unseen = np.zeros((len(self.ys), len(self.parts), longest)), []
        for i, (train, test) in enumerate(self.parts):
            X = np.column_stack([np.ones(examples.m), self.z_scores(train)])
            self.X[i, : len(train)], self.y[:, i, : len(train)] = (
                X[train],
                np.take(self.ys, train, 1),
            )
            self.unseen.append(X[test])
        self.thetas = np.zeros((len(self.ys), len(self.parts), size))
        self.thetas, self._error = self._fit(self.kept)

    def _fit(self, columns: Rows) -> tuple[np.ndarray, float]:
        X, start = self.X.mT[:, columns].mT, self.thetas[..., columns]
        penalty = np.where(columns > 0, self.l2, 0.0)
        found, settled = start.copy(), np.zeros(start.shape[:2], dtype=bool)
        if X[0].size <= MOST_TOGETHER:
            found, settled = newton_together(X, self.y, penalty, start, tolerance=1e-3)
        with reporting_to(None):
            for k, i in np.argwhere(~settled):
                cost = RowCost(LOGISTIC.loss, penalty, X[i], self.y[k, i])
                found[k, i] = careful_newton(
                    cost, lambda: False, start[k, i], precision=1e-10
                ).theta
        thetas, z = np.zeros_like(self.thetas), np.empty((len(self.ys), self.examples.m))
        thetas[..., columns] = found
        for i, (_, test) in enumerate(self.parts):
            z[:, test] = thetas[:, i] @ self.unseen[i].T
        return thetas, self.marked(z)

    def promising(self, features: list[int]) -> list[int]:
        """Those along which the cost falls most steeply, beyond what chance gives their columns."""
        falls, penalty = np.zeros(len(features)), np.full(self.X.shape[2], self.l2)
        penalty[0] = 0
        for theta, y in zip(self.thetas[:, 0], self.y[:, 0], strict=True):
            cost = RowCost(LOGISTIC.loss, penalty, self.X[0], y)
            slope, H = cost.evaluate(theta)[1], cost.hessian(theta)
            H -= H[:, self.kept] @ np.linalg.solve(H[self.kept[:, None], self.kept], H[self.kept])
            for n, columns in enumerate(self.columns[j] for j in features):
                step = np.linalg.solve(H[columns[:, None], columns], slope[columns])
                falls[n] += cost.m * step @ slope[columns] - 2 * len(columns)
        return [features[n] for n in np.argsort(-falls)[: self.SHORT_LIST]]

    def error(self) -> float:
        return self._error

    def adding(self, features: list[int]) -> list[float]:
        errors = []
        for i, j in enumerate(features):
            with stage(i, len(features)):
                errors.append(self._fit(np.append(self.kept, self.columns[j]))[1])
        return errors

    def without(self, feature: int) -> float:
        return self._fit(np.setdiff1d(self.kept, self.columns[feature]))[1]

    def keep(self, feature: int, refit: bool = True) -> None:
        self.kept = np.append(self.kept, self.columns[feature])
        if refit:
            self.thetas, self._error = self._fit(self.kept)
