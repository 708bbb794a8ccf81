import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression

import core


def classes(random, m, n, strength=1.0):
    X = random.normal(3, 2, (m, n))
    return X, (strength * (X - 3) @ random.normal(size=n) + random.logistic(size=m) > 0) * 1.0


@pytest.mark.parametrize(("m", "strength"), [(80, 0.5), (30_000, 0.5), (30_000, 20)])
def test_newton_matches_statsmodels(random, m, strength):
    X, y = classes(random, m, 3, strength)
    oracle = sm.Logit(y, sm.add_constant(X)).fit(disp=0, tol=1e-13, maxiter=100)
    model = core.fit(X, y, "logistic")
    assert model.status == "converged"
    assert_allclose(model.coefficients, oracle.params, 1e-9)
    assert model.cost == pytest.approx(-oracle.llf / m, rel=1e-11)


@pytest.mark.parametrize("solver", ["exact", "gradient_descent"])
@pytest.mark.parametrize(("m", "n"), [(100, 3), (20, 60)])
def test_the_penalty_matches_scikit_learn(random, solver, m, n):
    X, y = classes(random, m, n)
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    oracle = LogisticRegression(C=1 / 2.5, solver="newton-cholesky", tol=1e-13).fit(Z, y)
    model = core.fit(X, y, "logistic", solver, l2=2.5)
    assert_allclose(model.predict(X), oracle.predict_proba(Z)[:, 1], atol=1e-8)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(seed=st.integers(0, 10**6), m=st.integers(4, 16), n=st.integers(1, 3))
def test_separation_agrees_with_a_linear_programme(seed, m, n):
    """Small whole numbers give many ties, and so many incomplete separations."""
    random = np.random.default_rng(seed)
    X, y = random.integers(0, 4, (m, n)), np.append([0, 1], random.integers(0, 2, m - 2))
    signed = np.column_stack([np.ones(m), X]) * (2 * y - 1)[:, None]
    separable = linprog(-signed.sum(axis=0), -signed, np.zeros(m), bounds=(-1, 1)).fun < -1e-7
    assert core.fit(X, y, "logistic").status == ("separated" if separable else "converged")


def test_one_rare_label_separates_a_large_table(random):
    X, y = classes(random, 20_000, 2)
    frame = pd.DataFrame(X).assign(group="common")
    frame.loc[np.flatnonzero(y)[-3:], "group"] = "rare"
    assert core.fit(frame, y, "logistic").status == "separated"
    assert core.fit(frame, y, "logistic", l2=1).status == "converged"


def test_a_far_point_is_not_separation(random):
    X, y = classes(random, 60, 1)
    near = core.fit(X, y, "logistic")
    far = core.fit(
        np.append(X, 1e6 * np.sign(near.coefficients.iloc[1])), np.append(y, 1), "logistic"
    )
    assert far.status == "converged"
    assert_allclose(far.coefficients, near.coefficients, 1e-6)


def test_a_redundant_column_changes_no_probability(random):
    X, y = classes(random, 90, 2)
    wider = np.column_stack([X, X @ [2, -1] + 7, np.full(90, 0.3)])
    model = core.fit(wider, y, "logistic")
    assert model.status == "converged"
    assert_allclose(model.predict(wider), core.fit(X, y, "logistic").predict(X), 1e-9)


@pytest.mark.parametrize(
    ("zero", "one", "positive"),
    [
        (-1, 1, None),
        (1, 2, None),
        (False, True, None),
        ("no", "Yes", None),
        ("zero", "true", None),
        ("b", "a", "A"),
        (9, 10, None),
        (1, 0, "0"),
    ],
)
def test_any_two_labels(random, zero, one, positive):
    X, y = classes(random, 60, 1)
    model = core.fit(X, pd.Series(np.where(y == 1, one, zero)), "logistic", positive=positive)
    assert_allclose(model.coefficients, core.fit(X, y, "logistic").coefficients, 1e-12)


def test_yes_and_no_in_several_spellings_are_two_classes(random):
    X, y = classes(random, 60, 1)
    typed = np.where(
        y == 1, random.choice(["Y", "yes", "TRUE"], 60), random.choice(["N", "no"], 60)
    )
    assert_allclose(
        core.fit(X, typed, "logistic").coefficients, core.fit(X, y, "logistic").coefficients
    )


def test_one_class_against_the_rest(houses):
    model = core.fit(houses[["price"]], houses["town"], "logistic", positive="Bray")
    oracle = sm.Logit(houses["town"] == "Bray", sm.add_constant(houses["price"])).fit(disp=0)
    assert_allclose(model.coefficients, oracle.params, 1e-8)
    assert model.notes == ("In `town`, `Bray` counts as 1, and `Aston` and `Cole` as 0.",)
