"""Fits that share their steps, or what their folds have learned, equal those made alone."""

import gc
import weakref

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression

import core
from core.common.reporting import reporting_to
from core.design import design as designs
from core.solving.together import newton_together
from core.validation import score, sweep, training


def test_a_stack_of_problems_matches_scikit_learn_and_a_separated_one_never_settles(random):
    X = np.concatenate([np.ones((3, 80, 1)), random.normal(size=(3, 80, 2))], axis=2)
    y = (X[..., 1] + [[1], [1], [0]] * random.logistic(size=(3, 80)) > 0) * 1.0
    l2s = np.array([0.0, 0.5, 30.0])
    penalties = l2s[:, None, None] * np.array([0, 1, 1])
    thetas, settled = newton_together(X, y, penalties, np.zeros((3, 3, 3)))
    assert np.argwhere(~settled).tolist() == [[0, 2]]
    for i, k in np.argwhere(settled):
        oracle = LogisticRegression(
            C=1 / l2s[i] if i else np.inf, solver="newton-cholesky", tol=1e-13
        )
        oracle.fit(X[k, :, 1:], y[k])
        assert_allclose(thetas[i, k], [*oracle.intercept_, *oracle.coef_[0]], atol=1e-10)


@pytest.mark.parametrize("seed", range(12))
def test_a_sweep_agrees_with_single_scores_on_which_fits_have_a_minimum(seed):
    random = np.random.default_rng(seed)
    X = random.standard_t(3, size=(40, 2)).round(seed % 3)
    y = X[:, 0] * (1 + seed % 4) + random.logistic(size=40) > 0
    problem, l2s = core.Problem(core.Design(core.prepare(X, y, "logistic"))), [0, 1e-6, 0.1, 100]
    errors = sweep(problem, [1, 2, 3], l2s).validation
    for (i, j), error in np.ndenumerate(errors):
        alone = score(problem.at(i + 1, l2s[j]))
        assert_allclose(error, np.nan if alone.unsettled else alone.error, 1e-7)


@pytest.mark.parametrize("m", [60, 6_000])
@pytest.mark.parametrize("kind", ["linear", "logistic"])
def test_a_new_penalty_sums_up_no_rows_again(random, monkeypatch, kind, m):
    frame = pd.DataFrame({"x": random.normal(size=m), "town": random.choice(list("abc"), m)})
    y = frame["x"] + random.logistic(size=m) > 0
    expected = core.cross_validate(frame, y, kind=kind, degree=2, l2=7.0).predictions
    problem = core.Problem(core.Design(core.prepare(frame, y, kind), 2), l2=1.0)
    score(problem)
    monkeypatch.setattr(designs, "summarise", None)
    monkeypatch.setattr(training, "summarise", None)
    assert_array_equal(score(problem.at(2, 7.0)).predictions, expected)


def test_what_the_folds_learned_goes_with_the_design(random):
    problem = core.Problem(core.Design(core.prepare(random.normal(size=50), np.arange(50))))
    score(problem)
    folds = weakref.ref(training.Folds.of(problem.design))
    del problem
    gc.collect()
    assert folds() is None


def test_a_long_score_reports_in_order_and_can_be_abandoned_and_taken_up_again(random):
    X = random.normal(size=(30_000, 3))
    y = X[:, 0] + random.logistic(size=len(X)) > 0
    heard = []
    with reporting_to(heard.append):
        expected = core.cross_validate(X, y, kind="logistic")
    assert len(heard) > 20 and (np.diff(heard) >= -1e-12).all() and 0.8 < heard[-1] <= 1

    def give_up(share):
        if share > 0.5:
            raise TimeoutError

    problem = core.Problem(core.Design(core.prepare(X, y, "logistic")))
    with pytest.raises(TimeoutError), reporting_to(give_up):
        score(problem)
    assert_array_equal(score(problem).predictions, expected.predictions)
