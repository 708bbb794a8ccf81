"""Tables whose matrices are too large to keep: the same answers, in the memory foretold."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.linalg  # noqa: F401 (so that its import is not measured)
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import core
from core.common import arrays
from core.validation import bytes_needed, exact_fit, mark, score


def table(random, m, numbers=3, labels=6):
    frame = pd.DataFrame(random.normal(5, 2, (m, numbers))).add_prefix("x")
    towns = [f"t{k:03}" for k in range(labels)]
    frame["town"] = pd.Categorical.from_codes(random.integers(labels, size=m), towns)
    return frame, (frame["x0"] - frame["x1"] + (frame["town"] == "t001")).to_numpy()


def target(random, z, kind):
    noisy = z + random.logistic(size=len(z))
    return {"linear": noisy, "logistic": noisy > 0, "one_vs_all": np.digitize(noisy, [-2, 0, 2])}[
        kind
    ]


SOLVERS = ("exact", "gradient_descent")
CHANGES = {
    "plain": (lambda f: f, {}),
    "powers": (lambda f: f, {"degree": 2, "l2": 3.0}),
    "uncentred powers": (lambda f: f, {"degree": 2, "l2": 3.0, "scaling": "none"}),
    "no intercept": (lambda f: f, {"intercept": False}),
    "far from zero": (lambda f: f.assign(x0=f["x0"] + 1e7), {}),
    "redundant": (lambda f: f.assign(twice=2 * f["x0"]), {}),
    "one far row": (lambda f: f.assign(x2=f["x2"].mask(f.index == 7, 1e12)), {}),
    "filled": (lambda f: f.assign(x0=f["x0"].mask(f.index % 9 == 0)), {"fill": True}),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("kind", ["linear", "logistic", "one_vs_all"])
def test_rows_built_in_blocks_give_the_same_model_and_score(random, monkeypatch, kind, change):
    frame, z = table(random, 20_000)
    (changed, options), y = CHANGES[change], target(random, z, kind)
    frame = changed(frame)

    def results():
        models = (core.fit(frame, y, kind, solver, iterations=5, **options) for solver in SOLVERS)
        unseen = core.cross_validate(frame, y, kind=kind, **options).predictions
        return [*(model.predict(frame) for model in models), unseen]

    whole = results()
    monkeypatch.setattr(arrays, "MOST_KEPT_CELLS", 0)
    for found, expected in zip(results(), whole, strict=True):
        assert_allclose(found, expected, 1e-8, 1e-9)


def test_a_long_logistic_score_matches_scikit_learn(random):
    frame, z = table(random, 120_000, labels=20)
    y = target(random, z, "logistic")
    found = core.cross_validate(frame, y, kind="logistic", l2=50.0)
    newton = LogisticRegression(C=1 / 50, solver="newton-cholesky", tol=1e-12)
    X, folds = pd.get_dummies(frame, drop_first=True), PredefinedSplit(found.folds)
    oracle = cross_val_predict(
        make_pipeline(StandardScaler(), newton), X, y, cv=folds, method="predict_proba"
    )
    assert_allclose(found.predictions, oracle[:, 1], atol=1e-9)


def test_separation_is_found_in_rows_that_are_never_held_whole(random, monkeypatch):
    monkeypatch.setattr(arrays, "MOST_KEPT_CELLS", 0)
    x = random.integers(-3, 4, (20_000, 2)).astype(float)
    side = x.sum(axis=1)
    y = np.where(side == 0, random.random(len(x)) < 0.5, side > 0)
    assert core.fit(x, y, "logistic").status == "separated"


@pytest.mark.parametrize(
    ("kind", "m", "labels", "degree"),
    [
        ("logistic", 400_000, 20, 1),
        ("linear", 400_000, 20, 2),
        ("one_vs_all", 150_000, 20, 1),
        ("logistic", 60_000, 20, 2),
        ("linear", 6_000, 400, 1),
    ],
)
def test_the_memory_foretold_is_enough_and_not_far_too_much(random, kind, m, labels, degree):
    frame, z = table(random, m, labels=labels)
    y = target(random, z, kind)
    tracemalloc.start()
    try:
        examples = core.prepare(frame, y, kind)
        problem = core.Problem(core.Design(examples, degree), l2=1.0)
        mark(exact_fit(problem), examples, examples)
        score(problem)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    models = len(examples.target.classes) or 1
    assert peak < bytes_needed(m, frame.shape[1], len(problem.design.terms), models) < 4 * peak
