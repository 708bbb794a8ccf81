"""`core` beside scikit-learn and glum."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from glum import GeneralizedLinearRegressor
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler

import core
from core.common.arrays import Matrix, Vector
from core.validation import splits, sweep

from .shapes import Table, random, real, synthetic, tables
from .timing import Case

Solver = Callable[[], Any]
ROWS_COMPARED = 5
MOST_FOR_SLOW_PEERS = 60_000


def agreed(
    name: str,
    ours: Solver,
    peers: dict[str, Solver],
    tolerance: float,
    read: Callable[[Any], Vector] = np.asarray,
) -> Case:
    """The case, once what is `read` from each side's result is seen to agree."""
    answer = read(ours())
    for peer, solve in peers.items():
        np.testing.assert_allclose(read(solve()), answer, tolerance, tolerance, err_msg=peer)
    return name, ours, dict(peers)


def pipeline(X: Matrix | pd.DataFrame, *steps: object) -> Pipeline:
    """These steps, after dummies for any labels."""
    labels = list(X.select_dtypes(exclude="number")) if isinstance(X, pd.DataFrame) else []
    dummies = OneHotEncoder(drop="first", sparse_output=False)
    encode = make_column_transformer((dummies, labels), remainder="passthrough")
    return make_pipeline(*((encode, *steps) if labels else steps))


def fitted(table: Table, *steps: Any) -> Solver:
    X, y = table
    model = pipeline(X, *steps) if isinstance(X, pd.DataFrame) or steps[1:] else steps[0]
    return lambda: model.fit(X, y)


def first_outputs(table: Table, model: Any) -> Vector:
    few = table[0][:ROWS_COMPARED]
    is_classifier = hasattr(model, "predict_proba")
    return np.asarray(model.predict_proba(few)[:, 1] if is_classifier else model.predict(few))


def least_squares(name: str, table: Table) -> Case:
    X, y = table
    peers = {"Ridge (cholesky)": fitted(table, Ridge(1e-10, solver="cholesky"))}
    if len(y) <= MOST_FOR_SLOW_PEERS:
        peers["LinearRegression"] = fitted(table, LinearRegression(tol=1e-12))
    ours = partial(core.fit, X, y)
    return agreed(f"Least squares, {name}", ours, peers, 1e-6, partial(first_outputs, table))


def logistic(name: str, table: Table) -> Case:
    """Unless the columns are near zero and alike in size, the peers need them scaled."""
    X, y = table
    largest = np.abs(pd.DataFrame(X[:100]).select_dtypes("number").to_numpy()).max()
    scaler = [StandardScaler()] if largest > 20 else []
    peers = {
        solver: fitted(
            table, *scaler, LogisticRegression(C=np.inf, solver=solver, tol=1e-8, max_iter=999)
        )
        for solver in ("lbfgs", "newton-cholesky")
    }
    if len(y) <= MOST_FOR_SLOW_PEERS:
        glum = GeneralizedLinearRegressor(family="binomial", alpha=0, gradient_tol=1e-8)
        peers["glum"] = fitted(table, *scaler, glum)
    ours = partial(core.fit, X, y, "logistic")
    return agreed(f"Logistic, {name}", ours, peers, 1e-4, partial(first_outputs, table))


def descent(m: int, n: int, kind: str, steps: int = 1_000) -> Case:
    table, y = synthetic(m, n, kind)
    X = np.asarray(table)

    def textbook() -> Vector:
        w, b, history = np.zeros(n), 0.0, []
        for _ in range(steps):
            f = X @ w + b
            if kind == "logistic":
                f = 1 / (1 + np.exp(-f))
                history.append(-np.mean(y * np.log(f) + (1 - y) * np.log(1 - f)))
            error = f - y
            if kind == "linear":
                history.append(error @ error / (2 * m))
            w, b = w - 0.01 * (X.T @ error) / m, b - 0.01 * error.mean()
        return np.append(b, w)

    def ours() -> Vector:
        model = core.fit(
            X, y, kind, "gradient_descent", scaling="none", alpha=0.01, iterations=steps
        )
        return model.solution.coefficients

    name = f"{steps:,} {kind} descent steps, {m:,} × {n}"
    return agreed(name, ours, {"textbook loop": textbook}, 1e-10)


def grid_search(m: int = 2_000) -> Case:
    X = random.uniform(-3, 3, (m, 1))
    y = np.sin(X[:, 0]) + random.normal(0, 0.3, m)
    degrees, l2s = list(range(1, 13)), list(np.geomspace(1e-3, 1e3, 30))
    ridge = make_pipeline(
        StandardScaler(), PolynomialFeatures(include_bias=False), StandardScaler(), Ridge()
    )
    grid = {"polynomialfeatures__degree": degrees, "ridge__alpha": l2s}
    folds = splits(core.prepare(X, y))

    def peer() -> Vector:
        search = GridSearchCV(ridge, grid, cv=folds, scoring="neg_mean_squared_error")
        return np.sqrt(-search.fit(X, y).cv_results_["mean_test_score"])

    def ours() -> Vector:
        problem = core.Problem(core.Design(core.prepare(X, y)))
        return sweep(problem, degrees, l2s).validation.ravel()

    return agreed(f"12 degrees × 30 λ × 5 folds, {m:,} rows", ours, {"GridSearchCV": peer}, 1e-8)


def cases() -> Iterator[Case]:
    for kind, case in (("linear", least_squares), ("logistic", logistic)):
        for name, table in chain(
            tables(kind, 100, 2, "plain"),
            tables(kind, 10_000, 10, "plain"),
            tables(kind, 1_000_000, 20, "plain correlated offset labelled"),
            tables(kind, 100_000, 100, "correlated"),
            tables(kind, 100_000, 200, "plain"),
            real(kind).items(),
        ):
            yield case(name, table)
    yield descent(100_000, 20, "linear")
    yield descent(100_000, 20, "logistic")
    yield grid_search()
