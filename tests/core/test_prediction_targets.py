"""Predictions under a log target, one against all and pooled labels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

import core
from core.prediction import class_shares, predict_rows, remarks_on, with_predictions


def problem_of(X, y, kind="linear", l2=0.0, **options):
    return core.Problem(core.Design(core.prepare(X, y, kind, **options)), l2=l2)


def test_the_most_probable_class_wins_whatever_the_threshold():
    X, y = load_wine(return_X_y=True, as_frame=True)
    X = X.iloc[:, :3]
    problem = problem_of(X, y, "one_vs_all", l2=2.0, positive=1)
    rows = pd.concat([X, X.head(1) * np.nan])
    result = with_predictions(problem, problem.descend(), rows, threshold=0.9)

    scaled = (X - X.mean()) / X.std(ddof=0)
    each = LogisticRegression(C=0.5, solver="newton-cholesky", tol=1e-12)
    oracle = OneVsRestClassifier(each).fit(scaled, y)
    assert list(result["predicted target"][:-1]) == list(map(str, oracle.predict(scaled)))
    for k, model in enumerate(oracle.estimators_):
        assert_allclose(result[f"P({k}) (exact)"][:-1], model.predict_proba(scaled)[:, 1], 1e-7)
    assert_allclose(result["P(1) (descent)"], result["P(1) (exact)"], rtol=1e-4)
    assert result.iloc[-1, :-1].isna().all()

    answer = predict_rows(problem, problem.descend(), X).iloc[70]
    shares = class_shares(answer, problem.examples.target.classes)["share"]
    assert_allclose(shares, oracle.predict_proba(scaled)[70], rtol=1e-7)


def test_the_interval_of_a_log_target_is_turned_back(houses):
    X = houses[["size", "age"]]
    problem = problem_of(X, houses["price"], log_target=True)
    answers = predict_rows(problem, problem.descend(), X)
    oracle = sm.OLS(np.log(houses["price"]), sm.add_constant(X)).fit().get_prediction()
    expected = np.exp(oracle.summary_frame()[["mean", "obs_ci_lower", "obs_ci_upper"]])
    assert_allclose(answers[["exact", "low", "high"]], expected, rtol=1e-9)


@pytest.mark.parametrize("fill", [False, True])
def test_the_note_says_what_a_new_label_counted_as(fill):
    rng = np.random.default_rng(0)
    streets = [f"s{k}" for k in range(30) for _ in range(12 if k < 5 else 2)]
    X = pd.DataFrame({"street": streets, "town": rng.choice(["Ash", "Elm"], 110)})
    problem = problem_of(X, rng.normal(size=110), pool_labels=True, fill=fill)
    rows = pd.DataFrame({"street": ["s29", "new", "s1", "s1"], "town": ["Ash"] * 3 + ["new"]})
    answers = predict_rows(problem, problem.descend(), rows)

    rare, new_street, known, new_town = answers["exact"]
    assert new_street == rare
    assert new_town == known if fill else np.isnan(new_town)
    assert list(answers["note"]) == [
        "",
        "street has a new label, so it was counted as “any other”",
        "",
        "town has a new label, so it was counted as the baseline label"
        if fill
        else "town has a label that the training rows do not have",
    ]
    assert remarks_on(problem, rows)[0] == (0 if fill else 1)
