"""`core` beside scikit-learn, statsmodels, glum and NumPy, on fresh random data."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler

import core
from core.common.arrays import Matrix, Vector
from core.validation import splits, sweep

from .timing import Case

Solver = Callable[[], Vector]
SHAPES = ((100, 2), (10_000, 10), (1_000_000, 20), (100_000, 200))
random = np.random.default_rng()


def data(m: int, n: int, kind: str) -> tuple[Matrix, Vector]:
    """Mildly correlated columns."""
    X = random.normal(size=(m, n)) + 0.3 * random.normal(size=(m, 1))
    z = X @ random.normal(size=n) / np.sqrt(n) + random.choice([0, 0.5])
    if kind == "linear":
        return X, z + random.normal(0, 0.5, m)
    return X, (z + random.logistic(size=m) > 0).astype(float)


def agreed(name: str, ours: Solver, peers: dict[str, Solver], tolerance: float) -> Case:
    answer = ours()
    for peer, solve in peers.items():
        np.testing.assert_allclose(solve(), answer, atol=tolerance, rtol=tolerance, err_msg=peer)
    return name, ours, dict(peers)


def fitted(estimator: Ridge, X: Matrix, y: Vector) -> Solver:
    return lambda: np.append(estimator.fit(X, y).intercept_, estimator.coef_)


def least_squares(m: int, n: int) -> Case:
    X, y = data(m, n, "linear")
    peers = {
        "LinearRegression": fitted(LinearRegression(), X, y),
        "Ridge (cholesky)": fitted(Ridge(1e-10, solver="cholesky"), X, y),
    }
    if m > 10_000:
        with_ones = sm.add_constant(X)
        peers["lstsq"] = lambda: np.linalg.lstsq(with_ones, y)[0]
        peers["statsmodels"] = lambda: sm.OLS(y, with_ones).fit().params
    name = f"Least squares, {m:,} × {n}"
    return agreed(name, lambda: core.fit(X, y).solution.coefficients, peers, 1e-9)


def logistic(m: int, n: int) -> Case:
    X, y = data(m, n, "logistic")
    peers = {
        solver: fitted(LogisticRegression(C=np.inf, solver=solver, tol=1e-8, max_iter=999), X, y)
        for solver in ("lbfgs", "newton-cholesky")
    }
    if m > 10_000:
        glum = GeneralizedLinearRegressor(family="binomial", alpha=0, gradient_tol=1e-8)
        peers["glum"] = fitted(glum, X, y)
    name = f"Logistic, {m:,} × {n}"
    return agreed(name, lambda: core.fit(X, y, "logistic").solution.coefficients, peers, 1e-5)


def descent(m: int, n: int, kind: str, steps: int = 1_000) -> Case:
    X, y = data(m, n, kind)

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
    pipeline = make_pipeline(
        StandardScaler(), PolynomialFeatures(include_bias=False), StandardScaler(), Ridge()
    )
    grid = {"polynomialfeatures__degree": degrees, "ridge__alpha": l2s}
    folds = splits(core.prepare(X, y))

    def peer() -> Vector:
        search = GridSearchCV(pipeline, grid, cv=folds, scoring="neg_mean_squared_error")
        return np.sqrt(-search.fit(X, y).cv_results_["mean_test_score"])

    def ours() -> Vector:
        problem = core.Problem(core.Design(core.prepare(X, y)))
        return sweep(problem, degrees, l2s).validation.ravel()

    return agreed(f"12 degrees × 30 λ × 5 folds, {m:,} rows", ours, {"GridSearchCV": peer}, 1e-8)


def with_text(m: int) -> Case:
    X, y = data(m, 8, "linear")
    frame = pd.DataFrame(X).add_prefix("x")
    frame["town"] = pd.Series(random.choice(list("abcdef"), m), dtype="str")
    dummies = OneHotEncoder(drop="first", sparse_output=False)
    encode = make_column_transformer((dummies, ["town"]), remainder="passthrough")
    pipeline = make_pipeline(encode, Ridge(1e-10, solver="cholesky"))
    return agreed(
        f"Least squares on a DataFrame with text, {m:,} rows",
        lambda: core.fit(frame, y).predict(frame[:5]),
        {"Ridge pipeline": lambda: pipeline.fit(frame, y).predict(frame[:5])},
        1e-9,
    )


def cases() -> Iterator[Case]:
    yield from (least_squares(*shape) for shape in SHAPES)
    yield from (logistic(*shape) for shape in SHAPES)
    yield from (with_text(m) for m in (1_000, 1_000_000))
    yield descent(1_000_000, 20, "linear")
    yield descent(100_000, 20, "logistic")
    yield grid_search()
