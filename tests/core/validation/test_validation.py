import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import core
from core.solving.family import LEAST_SQUARES, LOGISTIC
from core.solving.metrics import roc_curve
from core.validation import compare_features, hold_out, learning_curve, score, splits, sweep


def test_regression_metrics_match_scikit_learn(random):
    z, y = random.normal(size=(2, 50))
    expected = [metrics.r2_score, metrics.root_mean_squared_error, metrics.mean_absolute_error]
    assert_allclose(list(LEAST_SQUARES.metrics(z, y).values()), [f(y, z) for f in expected])


def test_classification_metrics_match_scikit_learn(random):
    z, y = random.normal(size=90).round(1) + 0.05, np.repeat([0.0, 1.0], [60, 30])
    p = 1 / (1 + np.exp(-z))
    assert LOGISTIC.metrics(z, y) == pytest.approx(
        {
            "Accuracy": metrics.accuracy_score(y, p >= 0.5),
            "Majority baseline": 2 / 3,
            "Precision": metrics.precision_score(y, p >= 0.5),
            "Recall": metrics.recall_score(y, p >= 0.5),
            "F1": metrics.f1_score(y, p >= 0.5),
            "Log loss": metrics.log_loss(y, p),
            "AUC": metrics.roc_auc_score(y, p),
        }
    )


@pytest.mark.parametrize("kind", ["linear", "logistic"])
def test_the_sweep_learns_everything_inside_each_fold(houses, kind):
    houses.loc[::7, "size"] = np.nan
    X = houses[["size", "age"]]
    examples = core.prepare(X, houses["price" if kind == "linear" else "sold"], kind, fill=True)
    found = sweep(core.Problem(core.Design(examples)), [1, 2], [0.0, 5.0]).validation
    for (i, j), error in np.ndenumerate(found):
        l2, folds = 5.0 * j, splits(examples)
        steps = (
            SimpleImputer(),
            StandardScaler(),
            PolynomialFeatures(i + 1, include_bias=False),
            StandardScaler(),
        )
        if kind == "linear":
            guesses = cross_val_predict(make_pipeline(*steps, Ridge(l2)), X, examples.y, cv=folds)
            assert error == pytest.approx(metrics.root_mean_squared_error(examples.y, guesses))
        else:
            last = LogisticRegression(
                C=1 / l2 if l2 else np.inf, solver="newton-cholesky", tol=1e-12
            )
            p = cross_val_predict(
                make_pipeline(*steps, last), X, examples.y, cv=folds, method="predict_proba"
            )
            assert error == pytest.approx(metrics.log_loss(examples.y, p))


def test_the_roc_curve_encloses_the_auc(random):
    z, y = random.normal(size=90).round(1), np.repeat([0.0, 1.0], [60, 30])
    false_alarm_rate, recall = roc_curve(z + y, y)
    assert np.trapezoid(recall, false_alarm_rate) == pytest.approx(metrics.roc_auc_score(y, z + y))


def test_folds_are_seeded_stratified_and_cover_every_row():
    examples = core.prepare(np.arange(50), np.arange(50) < 10, "logistic")
    tests = [test for _, test in splits(examples)]
    assert [examples.y[test].sum() for test in tests] == [2] * 5
    assert sorted(np.concatenate(tests)) == list(range(50))
    assert list(splits(examples)[0][1]) == list(tests[0]) != list(range(0, 50, 5))


def test_a_hold_out_fills_from_training_rows_only(houses):
    houses.loc[::5, "size"] = np.nan
    train, test = hold_out(core.prepare(houses[["size"]], houses["price"], fill=True))
    assert (train.m, test.m, np.intersect1d(train.kept, test.kept).size) == (64, 16, 0)
    assert train.encoder.fills["size"] == pytest.approx(houses["size"].iloc[train.kept].mean())


def test_the_right_product_cuts_the_held_out_error(houses):
    y = houses["size"] * houses["age"]
    problem = core.Problem(core.Design(core.prepare(houses[["size", "age"]], y)))
    product = core.Engineered("product", ("size", "age"))
    without, with_it = compare_features(problem, houses, ["size", "age"], product)
    assert without.error == pytest.approx(score(problem).error)
    assert with_it.error < 1e-9 * without.error


def test_learning_curves_meet_at_the_noise(random):
    x = random.normal(size=3_000)
    problem = core.Problem(core.Design(core.prepare(x, x + random.normal(0, 2, 3_000)), 2))
    sizes, errors = learning_curve(problem)
    assert sizes[-1] == 2_400
    assert errors.validation[-1] == pytest.approx(score(problem).error)
    assert errors.training[0] < 2 < errors.validation[0]
    assert_allclose([errors.training[-1], errors.validation[-1]], 2, 0.05)
