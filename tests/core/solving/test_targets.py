"""Many classes, a log target, pooled labels and momentum, through the public calls."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets, metrics
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import core
from core.solving.metrics import precision_recall_curve
from core.validation import exact_fit, learning_curve, mark, score, split_off, sweep


def one_vs_rest():
    last = LogisticRegression(C=1, solver="newton-cholesky", tol=1e-12)
    return make_pipeline(StandardScaler(), OneVsRestClassifier(last))


@pytest.mark.parametrize("load", [datasets.load_iris, datasets.load_digits])
def test_one_against_all_matches_scikit_learn(load):
    X, y = load(return_X_y=True)
    model, oracle = core.fit(X, y, "one_vs_all", l2=1), one_vs_rest().fit(X, y)
    p = model.predict(X)
    assert model.status == "converged" and model.classes == [str(k) for k in np.unique(y)]
    assert_allclose(p / p.sum(axis=1, keepdims=True), oracle.predict_proba(X), atol=1e-8)
    assert_array_equal(model.classify(X).codes, oracle.predict(X))

    found = core.cross_validate(X, y, kind="one_vs_all", l2=1)
    unseen = cross_val_predict(
        one_vs_rest(), X, y, cv=PredefinedSplit(found.folds), method="predict_proba"
    )
    assert found.error == pytest.approx(metrics.log_loss(y, unseen))
    assert found.baseline == pytest.approx(np.log(len(model.classes)), rel=1e-3)


def test_a_class_that_separates_is_not_hidden_by_the_others():
    X, y = datasets.load_iris(return_X_y=True)
    model = core.fit(X, y, "one_vs_all")
    assert [each.status for each in model.models.values()] == ["separated", *["converged"] * 2]
    assert model.status == "separated"


def test_a_log_target_answers_and_is_scored_in_its_own_units(houses):
    X, y = houses[["size", "age"]], houses["price"]
    oracle = TransformedTargetRegressor(LinearRegression(), func=np.log, inverse_func=np.exp)
    assert_allclose(core.fit(X, y, log_target=True).predict(X), oracle.fit(X, y).predict(X))
    found = core.cross_validate(X, y, log_target=True)
    unseen = cross_val_predict(oracle, X, y, cv=PredefinedSplit(found.folds))
    assert_allclose(found.predictions, unseen)
    assert found.error == pytest.approx(metrics.root_mean_squared_error(y, unseen))
    assert found.baseline == pytest.approx(core.cross_validate(X, y).baseline)
    with pytest.raises(core.DataError, match="is 0 in row 3"):
        core.fit(X, y.mask(y.index == 2, 0), log_target=True)


@pytest.mark.parametrize(
    ("target", "options"), [("price", {"log_target": True}), ("town", {"kind": "one_vs_all"})]
)
def test_sweeps_and_curves_end_on_the_models_own_score(houses, target, options):
    problem = core.Problem(
        core.Design(core.prepare(houses[["age"]], houses[target], **options), 2), l2=3
    )
    errors, unseen = sweep(problem, [1, 2], [0, 3]), score(problem).error
    assert errors.validation[1, 1] == pytest.approx(unseen)
    assert errors.training[1, 1] == pytest.approx(
        mark(exact_fit(problem), problem.examples, problem.examples).error
    )
    assert learning_curve(problem)[1].validation[-1] == pytest.approx(unseen)


def test_a_test_set_is_scored_and_never_trained_on(houses):
    train, test = houses[:12], houses[12:].copy()
    test.loc[12, "price"] = np.nan
    examples = core.prepare(train[["size"]], train["price"])
    problem, others = core.Problem(core.Design(examples)), examples.others(test)

    def error(rows):
        line = np.polyfit(train["size"][:rows], train["price"][:rows], 1)
        return metrics.root_mean_squared_error(
            test["price"][1:], np.polyval(line, test["size"][1:])
        )

    marks = mark(problem.exact, examples, others)
    assert (marks.m, others.left_out, marks.error) == (67, 1, pytest.approx(error(12)))
    assert sweep(problem, [1], [0], test=others).validation[0, 0] == pytest.approx(error(12))
    sizes, errors = learning_curve(problem, test=others)
    assert list(sizes) == list(range(2, 13))
    assert_allclose(errors.validation, list(map(error, sizes)))


def test_a_split_counts_its_mistakes_by_class():
    X, y = datasets.load_wine(return_X_y=True)
    test = np.arange(178) % 3 == 0
    training, held = split_off(core.prepare(X[:, :2], y, "one_vs_all"), np.flatnonzero(test))
    marks = mark(exact_fit(core.Problem(core.Design(training), l2=1)), training, held)
    said = one_vs_rest().fit(X[~test, :2], y[~test]).predict(X[test, :2])
    assert_array_equal(marks.confusion, metrics.confusion_matrix(y[test], said))


def test_precision_and_recall_lie_on_scikit_learns_curve(random):
    y = random.random(400) < 0.1
    z = (y + random.normal(size=400)).round(1)
    precision, recall, _ = metrics.precision_recall_curve(y, z)
    points = set(zip(*np.round(precision_recall_curve(z, y * 1.0), 12), strict=True))
    assert (
        points <= set(zip(recall.round(12), precision.round(12), strict=True))
        and max(points)[0] == 1
    )


def test_rare_labels_are_pooled_and_new_ones_join_them(random):
    towns = pd.Series([f"t{k:02}" for k in random.geometric(0.08, 900)], name="town")
    y = random.normal(size=900)
    model = core.fit(towns, y, pool_labels=True)
    pooled = (towns.groupby(towns).transform("size") < 3).to_numpy()
    answers = model.predict(towns)
    with_the_rarest = answers == answers[pooled][0]
    assert len(model.names) == 20 and towns.nunique() > 30 and with_the_rarest[pooled].all()
    assert model.predict({"town": "elsewhere"})[0] == pytest.approx(y[with_the_rarest].mean())


def test_filling_and_pooling_give_every_new_row_a_prediction(houses):
    X, new = (
        houses[["size", "town"]],
        {"size": [np.nan, 80, 80], "town": ["Bray", "Nowhere", "Aston"]},
    )
    assert np.isnan(core.fit(X, houses["price"], fill=True).predict(new)[1])
    found = core.fit(X, houses["price"], fill=True, pool_labels=True).predict(new)
    assert np.isfinite(found).all() and found[1] == found[2]


def test_momentum_finishes_what_plain_descent_does_not():
    X, y = datasets.load_iris(return_X_y=True)
    quick = core.fit(X, y == 2, "logistic", "momentum")
    assert quick.status == "converged" and quick.steps < 5_000
    assert_allclose(quick.coefficients, core.fit(X, y == 2, "logistic").coefficients, 1e-6)
    assert (
        core.fit(X, y == 2, "logistic", "gradient_descent", iterations=20_000).status
        == "unfinished"
    )
