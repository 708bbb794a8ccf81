import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss, root_mean_squared_error
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler

import core
from core.validation import affordable_rows, compare, hold_out, sampled, score, sweep


def problem_of(X, y, kind="linear", degree=1, **options):
    return core.Problem(core.Design(core.prepare(X, y, kind), degree), **options)


def curve(degree, last):
    powers = PolynomialFeatures(degree, include_bias=False)
    return make_pipeline(StandardScaler(), powers, StandardScaler(), last)


def test_many_rows_with_a_large_penalty(random):
    X = random.normal(size=(200_000, 1))
    y = 10 * X[:, 0] + random.normal(size=200_000)
    found = core.cross_validate(X, y, degree=3, l2=1_000)
    folds = PredefinedSplit(found.folds)
    assert_allclose(
        found.predictions, cross_val_predict(curve(3, Ridge(1_000)), X, y, cv=folds), atol=1e-9
    )
    guesses = cross_val_predict(DummyRegressor(), X, y, cv=folds)
    assert found.baseline == pytest.approx(root_mean_squared_error(y, guesses), rel=1e-12)
    assert found.error == pytest.approx(1, abs=0.02)


def test_a_rare_class(random):
    X = random.normal(size=(20_000, 2))
    y = (2 * X[:, 0] - 8 + random.logistic(size=20_000) > 0) * 1
    found = core.cross_validate(X, y, kind="logistic")
    oracle = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-13)
    for model, error in ((oracle, found.error), (DummyClassifier(), found.baseline)):
        p = cross_val_predict(model, X, y, cv=PredefinedSplit(found.folds), method="predict_proba")
        assert error == pytest.approx(log_loss(y, p), rel=1e-9)
    assert y.sum() < 80 and found.error < found.baseline and not found.unsettled


@pytest.mark.parametrize("m", [60, 6_000])
@pytest.mark.parametrize("l2", [0.0, 7.0])
def test_labels_that_a_fold_has_not_seen_count_as_the_baseline(random, m, l2):
    X = pd.DataFrame({"x": random.normal(size=m), "town": random.choice(list("bcd"), m)})
    X.loc[:1, "town"] = ["a", "z"]
    y, folds = X["x"] + (X["town"] == "c") + random.normal(size=m), np.arange(m) % 3 * 10
    dummies = OneHotEncoder(drop="first", handle_unknown="ignore", sparse_output=False)
    encode = make_column_transformer((dummies, ["town"]), remainder="passthrough")
    with pytest.warns(UserWarning, match="unknown categories"):
        expected = cross_val_predict(
            make_pipeline(encode, StandardScaler(), Ridge(l2)), X, y, cv=PredefinedSplit(folds)
        )
    assert_allclose(core.cross_validate(X, y, folds, l2=l2).predictions, expected, atol=1e-10)


@pytest.mark.parametrize("seed", range(40))
def test_any_options_equal_fitting_each_fold_by_hand(seed):
    random = np.random.default_rng(seed)
    m, kind = random.choice([120, 6_000]), random.choice(["linear", "logistic"])
    X = pd.DataFrame(
        {"a": random.normal(50, 5, m), "b": random.integers(0, random.choice([2, 9]), m)}
    )
    X["c"] = random.choice(list("pq"), m)
    y = (X["a"] - 50) / 9 + 2 * random.logistic(size=m)
    y = y > 0 if kind == "logistic" else y
    if seed % 3 == 0:
        X.loc[::11, "a"] = np.nan
    choices = {"degree": [1, 2, 3], "l2": [0, 4], "scaling": ["zscore", "mean", "max", "none"]}
    choices |= dict.fromkeys(["centre", "fill", "intercept"], (True, True, False))
    options = {name: random.choice(values) for name, values in choices.items()} | {"kind": kind}
    if seed % 5 == 0:
        options |= {"solver": "gradient_descent", "iterations": 5}
    found, expected = core.cross_validate(X, y, **options), np.full(m, np.nan)
    for fold in range(5):
        test, train = found.folds == fold, ~np.isin(found.folds, [fold, -1])
        expected[test] = core.fit(X[train], y[train], **options).predict(X[test])
    assert_allclose(found.predictions, expected, atol=1e-7)
    assert found.m == np.isfinite(expected).sum()


@pytest.mark.parametrize(("kind", "target"), [("linear", "price"), ("logistic", "sold")])
def test_a_rows_fold_does_not_depend_on_the_features(houses, kind, target):
    houses.loc[::3, "size"] = np.nan
    few, every = (
        core.cross_validate(houses[columns], houses[target], kind=kind, l2=1)
        for columns in (["size", "age"], ["age"])
    )
    assert_array_equal(few.folds, np.where(houses["size"].isna(), -1, every.folds))


def test_two_models_are_compared_on_the_rows_that_both_can_use(houses):
    houses.loc[::3, "size"] = np.nan
    plain, rich = (problem_of(houses[c], houses["price"]) for c in (["age"], ["age", "size"]))
    first, second = compare(plain, rich)
    shared = houses["size"].notna()
    alone = core.cross_validate(
        houses[["age"]][shared], houses["price"][shared], first.folds[shared]
    )
    assert_array_equal(first.folds, second.folds)
    assert (first.error, second.error) == pytest.approx((alone.error, score(rich).error))


def test_the_rows_left_by_a_hold_out_get_five_folds_of_their_own(houses):
    training, test = hold_out(core.prepare(houses[["size"]], houses["price"]))
    folds = score(core.Problem(core.Design(training))).folds
    assert set(folds[training.kept]) == set(range(5)) and set(folds[test.kept]) == {-1}


@pytest.mark.parametrize("folds", [[0, 1], [0] * 80, [0, 1, None, 1] * 20])
def test_folds_that_make_no_sense_are_refused(houses, folds):
    with pytest.raises(core.DataError, match="fold"):
        core.cross_validate(houses[["size"]], houses["price"], folds)


@pytest.mark.parametrize("m", [25, 6_000])
def test_a_sweep_has_the_same_errors_as_each_model_alone(random, m):
    x = random.uniform(-3, 3, m)
    y, degrees, l2s = np.sin(x) + random.normal(0, 0.3, m), [1, 4, 9], [0.0, 0.1, 30.0]
    errors = sweep(problem_of(x, y), degrees, l2s)
    for i, j in np.ndindex(3, 3):
        model = core.fit(x, y, degree=degrees[i], l2=l2s[j])
        alone = core.cross_validate(x, y, degree=degrees[i], l2=l2s[j])
        assert errors.training[i, j] == pytest.approx(root_mean_squared_error(y, model.predict(x)))
        assert errors.validation[i, j] == pytest.approx(alone.error)


def test_a_sample_keeps_the_pull_of_the_penalty_and_the_class_balance(random):
    x = random.normal(size=100_000)
    line = problem_of(x, 10 * x + random.normal(size=100_000), l2=10_000)
    swept = sweep(line, [1], [line.l2], most_rows=5_000)
    assert swept.m == 5_000 and swept.validation[0, 0] == pytest.approx(score(line).error, rel=0.05)

    rare = problem_of(x, x + random.logistic(size=100_000) > 6.5, "logistic", l2=50)
    sample = sampled(rare, affordable_rows(rare, 12))
    assert sample.examples.m < 50_000 and sample.examples.y.sum() >= 50
    assert sample.examples.y.mean() == pytest.approx(rare.examples.y.mean(), rel=0.01)
    assert sample.l2 / sample.examples.m == pytest.approx(50 / 100_000)


def test_fits_with_no_minimum_are_not_ranked():
    x = np.arange(40.0)
    problem = problem_of(x, x > 19, "logistic")
    assert sweep(problem, [1, 2], [0.0]).best is None
    assert sweep(problem, [1], [0.0, 1.0, 100.0]).best == 1
    assert score(problem).unsettled == 5
