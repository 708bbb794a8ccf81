"""Judging and choosing models, beside scikit-learn on the same folds."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import core
from core.common.arrays import Vector
from core.validation import forward_search, rank_features, splits

from .fitting import Solver, agreed, pipeline
from .shapes import Table, random, real, synthetic, tables
from .timing import Case


def five_folds(kind: str, name: str, table: Table) -> Case:
    X, y = table
    folds = splits(core.prepare(X, y, kind))

    def peer(last: Ridge, method: str) -> Solver:
        model = pipeline(X, StandardScaler(), last)
        return lambda: cross_val_predict(model, X, y, cv=folds, method=method).reshape(len(y), -1)[
            :, -1
        ]

    peers = {"Ridge pipeline": peer(Ridge(1, solver="cholesky"), "predict")}
    if kind == "logistic":
        peers = {
            f"{solver} pipeline": peer(
                LogisticRegression(solver=solver, tol=1e-8, max_iter=999), "predict_proba"
            )
            for solver in ("lbfgs", "newton-cholesky")
        }
    name = f"Five-fold error, {kind}, {name}"
    return agreed(name, lambda: core.cross_validate(X, y, kind=kind, l2=1).predictions, peers, 1e-4)


def searching(m: int = 1_500, n: int = 80, wanted: int = 10) -> Case:
    frame = pd.DataFrame(synthetic(m, n, "linear")[0]).add_prefix("x")
    y = frame.iloc[:, :wanted] @ np.linspace(1, 2, wanted) + random.normal(size=m)
    names, folds = list(frame.columns), splits(core.prepare(frame, y))

    def peer() -> Vector:
        search = SequentialFeatureSelector(
            LinearRegression(),
            n_features_to_select=wanted,
            scoring="neg_mean_squared_error",
            cv=folds,
        )
        return search.fit(frame, y).get_support() * 1.0

    def ours() -> Vector:
        problem = core.Problem(core.Design(core.prepare(frame, y)))
        found = forward_search(problem, frame, names, wanted).features
        rank_features(problem, frame, found, [name for name in names if name not in found])
        return np.array([name in found for name in names], dtype=float)

    name = f"Forward search for {wanted} features, then ranking, {m:,} × {n}"
    return agreed(name, ours, {"SequentialFeatureSelector": peer}, 0)


def ten_classes() -> Case:
    X, y = load_digits(return_X_y=True)

    def peer(solver: str) -> Solver:
        classifier = OneVsRestClassifier(LogisticRegression(solver=solver, tol=1e-8, max_iter=999))
        return lambda: make_pipeline(StandardScaler(), classifier).fit(X, y).predict(X)

    peers = {solver: peer(solver) for solver in ("lbfgs", "newton-cholesky", "newton-cg")}
    return agreed(
        "Ten classes, the digits",
        lambda: core.fit(X, y, "one_vs_all", l2=1).classify(X).codes,
        peers,
        0,
    )


def cases() -> Iterator[Case]:
    for kind in ("linear", "logistic"):
        for name, table in chain(
            tables(kind, 500, 20, "plain"),
            tables(kind, 300_000, 20, "plain correlated offset labelled"),
            real(kind).items(),
        ):
            yield five_folds(kind, name, table)
    yield searching()
    yield ten_classes()
