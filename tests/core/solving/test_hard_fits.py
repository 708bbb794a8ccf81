"""Fits that plain floats get wrong, against arithmetic with hundreds of digits."""

import mpmath
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import core
from core.common.errors import NeedsScaling


def powers(x, degree):
    return mpmath.matrix([[mpmath.mpf(float(v)) ** p for p in range(degree + 1)] for v in x])


def floats(vector):
    return [float(value) for value in vector]


def precise_ridge(X, y, l2):
    D = mpmath.diag([0] + [l2] * (X.cols - 1))
    theta = mpmath.lu_solve(X.T * X + D, X.T * mpmath.matrix(list(y)))
    return floats(theta), floats(X * theta)


def precise_newton_step(X, y, theta, l2=0):
    """From a true minimum, a step goes nowhere."""
    theta, D = mpmath.matrix(list(theta)), mpmath.diag([0] + [l2] * (X.cols - 1))
    f = [1 / (1 + mpmath.exp(-max(min(z, 1e4), -1e4))) for z in X * theta]
    gradient = X.T * mpmath.matrix([p - int(label) for p, label in zip(f, y, strict=True)])
    H = X.T * mpmath.diag([p * (1 - p) for p in f]) * X
    return floats(theta - mpmath.lu_solve(H + D, gradient + D * theta))


@pytest.fixture(autouse=True)
def many_digits():
    with mpmath.workdps(400):
        yield


@pytest.mark.parametrize(("degree", "l2"), [(4, 1e-3), (7, 50.0), (11, 1.0)])
@pytest.mark.parametrize(("low", "high"), [(1960, 2020), (1.7e9, 1.71e9), (300, 5_000)])
def test_ridge_on_unscaled_powers_far_from_zero(random, low, high, degree, l2):
    x = random.uniform(low, high, 40)
    y = 5 + np.sin(6 * (x - low) / (high - low)) + random.normal(0, 0.1, 40)
    coefficients, fitted = precise_ridge(powers(x, degree), y, l2)
    model = core.fit(x, y, degree=degree, l2=l2, scaling="none")
    assert_allclose(model.predict(x), fitted, 1e-11)
    assert_allclose(model.coefficients, coefficients, 1e-8)


def test_logistic_ridge_on_unscaled_powers_of_years(random):
    x = np.arange(1980.0, 2025)
    y = np.sin(x / 5) + random.logistic(0, 0.5, 45) > 0
    model = core.fit(x, y, "logistic", degree=3, l2=1, scaling="none")
    other = core.fit(x, y, "logistic", degree=7, l2=1, scaling="none")
    assert model.status == other.status == "converged" and other.cost < model.cost
    assert_allclose(
        model.coefficients, precise_newton_step(powers(x, 3), y, model.coefficients, 1), 1e-8
    )


def test_a_penalty_lost_in_rounding_is_refused_with_the_way_out(random):
    x, y = np.repeat([2000.0, 2005, 2010, 2015, 2020], 6), random.normal(size=30)
    with pytest.raises(NeedsScaling, match="scaling"):
        core.fit(x, y, degree=12, l2=1, scaling="none")
    assert core.fit(x, y, degree=12, l2=1).status == "converged"


def test_a_faint_penalty_splits_twin_columns_evenly(random):
    x = random.normal(3e6, 1e6, 500).round()
    y = x / 1e6 + random.normal(size=500)
    model = core.fit(np.column_stack([x, x]), y, l2=0.01, scaling="none")
    assert_allclose(model.coefficients[1:], np.polyfit(x, y, 1)[0] / 2, 1e-7)


@pytest.mark.parametrize("label", [0, 1])
@pytest.mark.parametrize(("far", "degree"), [(1e6, 3), (1e9, 1), (1e9, 2), (-1e13, 1)])
def test_one_far_row_does_not_pass_for_separation(random, far, degree, label):
    x = random.uniform(0, 10, 30)
    y = np.append(x - 5 + 2 * random.logistic(size=30) > 0, label)
    x = np.append(x, far)
    model = core.fit(x, y, "logistic", degree=degree)
    assert (model.status, model.notes) == ("converged", ())
    assert_allclose(
        model.coefficients, precise_newton_step(powers(x, degree), y, model.coefficients), 1e-7
    )


def test_a_far_row_among_many_changes_nothing(random):
    X = random.normal(size=(30_000, 3))
    y = X @ [1, -1, 0.5] + random.logistic(size=30_000) > 0
    model = core.fit(np.vstack([X, [999_999_999, 0, 999_999_999]]), np.append(y, True), "logistic")
    assert model.status == "converged"
    assert_allclose(model.coefficients, core.fit(X, y, "logistic").coefficients, 1e-8)


def least_separating_degree(x, y):
    """The fewest roots that a polynomial needs, to be on no row's wrong side and off some row."""
    fewest = {(sign, False): 0 for sign in (1, -1)}
    for share in pd.Series(y).groupby(x).mean():
        moves = []
        for (sign, strict), roots in fewest.items():
            for here, used in ((sign, roots), (-sign, roots + 1)):
                moves.append(((-here, strict), used + 1))  # A root on this very x.
                if share == (here > 0):
                    moves.append(((here, True), used))
        fewest = dict(sorted(moves, key=lambda move: -move[1]))
    return min((roots for (_, strict), roots in fewest.items() if strict), default=np.inf)


@pytest.mark.parametrize("seed", range(25))
def test_powers_of_a_skewed_column_separate_only_if_they_really_do(seed):
    random = np.random.default_rng(seed)
    m = random.choice([15, 40, 300])
    x = random.lognormal(3, random.uniform(0.8, 2), m).round(random.choice([-1, 1]))
    y = np.append([0, 1], np.log1p(x[2:]) - 3 + random.logistic(0, 0.6, m - 2) > 0)
    needed = least_separating_degree(x, y)
    for degree in (1, 2, 4, 6):
        status = core.fit(x, y, "logistic", degree=degree).status
        assert status == ("separated" if degree >= needed else "converged"), degree
