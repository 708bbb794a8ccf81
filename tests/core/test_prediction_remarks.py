"""Each row without a prediction has its cause, and every remark is true of its rows."""

import numpy as np
import pandas as pd
import pytest

import core
from core.prediction import predict_rows, remarks_on, with_predictions

ROWS = pd.DataFrame(
    {"size": [90, None, 90, 90], "age": [10, 10, -1, 10], "town": ["Bray", "Bray", "Bray", "Dale"]}
)


def problem_for(frame, target="price", kind="linear", **options):
    return core.Problem(core.Design(core.prepare(frame, frame[target], kind, **options), 1))


@pytest.mark.parametrize(
    ("fill", "lacking", "blank"), [(False, 3, "blank"), (True, 2, "filled")], ids=["kept", "filled"]
)
def test_each_cause_is_named_once_with_its_rows(houses, fill, lacking, blank):
    built = [core.Engineered("sqrt", ("age",)), core.Engineered("log", ("size",))]
    problem = problem_for(houses, features=["size", "town", *built], fill=fill)
    amount, remarks = remarks_on(problem, ROWS)
    assert amount == lacking
    assert {(remark.subject, remark.cause, *remark.rows) for remark in remarks} == {
        ("size", blank, 1),
        ("√age", "undefined", 2),
        ("town", "unseen", 3),
    }


def test_the_class_follows_the_threshold(houses):
    problem = problem_for(houses, "sold", "logistic", features=["age"])
    answers = predict_rows(problem, problem.descend(), houses, threshold=0.3)
    assert answers["exact"].between(0.3, 0.5).any()
    np.testing.assert_array_equal(answers["class"] == "yes", answers["exact"] >= 0.3)


def test_answers_never_overwrite_the_learners_columns(houses):
    problem = problem_for(houses, features=["size"])
    typed = pd.DataFrame({"prediction note": list("abcd")})
    result = with_predictions(problem, problem.descend(), ROWS, as_typed=typed)
    assert list(result["prediction note"]) == list("abcd")
    assert result["prediction note (new)"][1] == "size is blank or unreadable"
