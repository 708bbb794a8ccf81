import mpmath
import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge
from sklearn.preprocessing import PolynomialFeatures

import core
from core.inference import Uncertainty

SCALINGS = ["zscore", "mean", "max", "none"]


def exactly(columns, y):
    """Least squares in 120-digit arithmetic."""
    X = mpmath.matrix([list(row) for row in zip(*columns, strict=True)])
    return np.array([float(c) for c in mpmath.lu_solve(X.T * X, X.T * mpmath.matrix(list(y)))])


def exact_polynomial(x, y, degree, intercept=True):
    with mpmath.workdps(120):
        powers = range(0 if intercept else 1, degree + 1)
        return exactly([[mpmath.mpf(float(v)) ** p for v in x] for p in powers], y)


@pytest.mark.parametrize(
    ("low", "high", "degree", "noise"),
    [
        (-9, -3, 10, 0.01),
        (0, 20, 5, 1e6),
        (1950, 2020, 4, 1),
        (1.7e9, 1.7001e9, 3, 1),
        (0, 1, 1, 0),
    ],
)
def test_hard_polynomials_are_right_to_13_digits(random, low, high, degree, noise):
    x = random.uniform(low, high, 50)
    y = 5 + np.sin(6 * (x - low) / (high - low)) + random.normal(0, noise, 50)
    assert_allclose(
        core.fit(x, y, degree=degree).coefficients, exact_polynomial(x, y, degree), 1e-13
    )


def test_no_intercept_is_right_to_13_digits(random):
    x, y = random.uniform(60, 70, 30), random.normal(130, 3, 30)
    model = core.fit(x, y, degree=3, intercept=False)
    assert_allclose(model.coefficients, exact_polynomial(x, y, 3, intercept=False), 1e-13)


@pytest.mark.parametrize("copies", [1, 2_000])
def test_nearly_collinear_columns_far_from_zero(random, copies):
    X = 1e5 + random.normal(size=(20, 1)) + 1e-4 * random.normal(size=(20, 4))
    y = X @ [1, -2, 3, 0.5] + random.normal(size=20)
    with mpmath.workdps(120):
        truth = exactly([np.ones(20), *X.T], y)
    assert_allclose(
        core.fit(np.tile(X, (copies, 1)), np.tile(y, copies)).coefficients, truth, 1e-13
    )


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 10**6),
    degree=st.integers(1, 3),
    scaling=st.sampled_from(SCALINGS),
    centre=st.booleans(),
    l2=st.sampled_from([0.0, 0.03, 40.0]),
)
def test_every_option_matches_scikit_learn(seed, degree, scaling, centre, l2):
    random = np.random.default_rng(seed)
    X, y = random.uniform(-1, 3, (40, 2)), random.normal(size=40)
    centred = centre and scaling != "none" and degree > 1
    T = PolynomialFeatures(degree, include_bias=False).fit_transform(X - centred * X.mean(axis=0))
    T /= {"zscore": T.std(0), "mean": np.ptp(T, 0), "max": abs(T).max(0), "none": 1}[scaling]
    oracle = Ridge(l2, solver="svd").fit(T, y)
    model = core.fit(X, y, degree=degree, scaling=scaling, centre=centre, l2=l2)

    assert_allclose(model.predict(X), oracle.predict(T), atol=1e-9)
    raw = PolynomialFeatures(degree).fit_transform(X) @ model.coefficients
    assert_allclose(raw, oracle.predict(T), atol=1e-9)
    cost = (np.sum((oracle.predict(T) - y) ** 2) + l2 * oracle.coef_ @ oracle.coef_) / 80
    assert model.cost == pytest.approx(cost, rel=1e-10)


@pytest.mark.parametrize("offset", [0, 1e4])
def test_many_rows_and_a_nearly_perfect_fit(random, offset):
    X = random.normal(offset, 1, (60_000, 6))
    y = X @ random.normal(size=6) + random.normal(0, 1e-5, len(X))
    oracle = sm.OLS(y, sm.add_constant(X - offset)).fit()
    model = core.fit(X, y)
    assert_allclose(model.coefficients[1:], oracle.params[1:], 1e-10)
    assert model.cost == pytest.approx(oracle.ssr / 2 / len(X), rel=1e-6)


@pytest.mark.parametrize(
    ("x_unit", "y_unit"), [(1e150, 1e150), (1e-150, 1e-150), (1e200, 1), (1e-150, 1e150)]
)
@pytest.mark.parametrize("solver", ["exact", "gradient_descent"])
def test_units_change_nothing_but_the_units(random, x_unit, y_unit, solver):
    x, y = random.uniform(1, 9, (2, 30))
    slope, intercept = np.polyfit(x, y, 1)
    model = core.fit(x * x_unit, y * y_unit, solver=solver)
    assert_allclose(model.coefficients, [intercept * y_unit, slope * y_unit / x_unit], 1e-8)


def test_redundant_and_constant_columns_are_named_and_harmless(houses):
    plain = core.fit(houses[["size", "age"]], houses["price"])
    X = houses[["size", "age"]].assign(rate=0.1, feet=houses["size"] * 10.7639 + 3)
    model = core.fit(X, houses["price"])
    assert_allclose(model.predict(X), plain.predict(X), 1e-12)
    assert model.coefficients["rate"] == 0
    assert set(model.notes) == {
        "Redundant: `rate` never changes.",
        "Redundant: `feet` follows from `size`.",
    }


def test_more_columns_than_rows_gives_the_smallest_solution(random):
    X, y = random.normal(size=(8, 30)), random.normal(size=8)
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    for solver in ("exact", "gradient_descent"):
        model = core.fit(X, y, solver=solver)
        assert_allclose(
            model.coefficients[1:], np.linalg.pinv(Z, 1e-10) @ y / X.std(axis=0), atol=1e-8
        )
        assert "8 rows cannot pin down 31" in model.notes[0]


def test_standard_errors_and_intervals_match_statsmodels(houses):
    X = houses[["size", "age"]]
    T = PolynomialFeatures(2).fit_transform(X)
    oracle = sm.OLS(houses["price"].to_numpy(), T).fit()
    uncertainty = Uncertainty.of(core.Problem(core.Design(core.prepare(X, houses["price"]), 2)))
    found = uncertainty.coefficients()
    assert_allclose(found["standard error"], oracle.bse, 1e-8)
    assert_allclose(found[["low", "high"]], oracle.conf_int(), 1e-7)
    low, high = oracle.get_prediction(T[:5]).conf_int(obs=True).T
    assert_allclose(uncertainty.prediction_margin(X[:5].to_numpy()), (high - low) / 2, 1e-9)
