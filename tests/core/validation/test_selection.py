import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes, load_wine
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression

import core
from core.validation import forward_search, rank_features, splits


def problem_of(frame, target, features, l2=0.0, **options):
    examples = core.prepare(frame, frame[target], features=features, **options)
    return core.Problem(core.Design(examples), l2=l2)


@pytest.mark.parametrize(
    ("target", "options"),
    [
        ("price", {}),
        ("price", {"l2": 9.0, "log_target": True}),
        ("sold", {"kind": "logistic", "l2": 2.0}),
        ("band", {"kind": "one_vs_all", "l2": 1.0}),
    ],
)
def test_a_gain_is_the_difference_of_two_real_scores(houses, random, target, options):
    houses = houses.assign(
        noise=random.normal(size=80), band=pd.qcut(houses["price"], 3, labels=list("abc"))
    )
    houses.loc[::9, "age"] = np.nan

    def error(*features):
        return core.cross_validate(
            houses[list(features)], houses[target], fill=True, **options
        ).error

    problem = problem_of(houses, target, ["size", "town"], **options)
    ranking, base = (
        rank_features(problem, houses, ["size", "town"], ["age", "noise"]),
        error("size", "town"),
    )
    expected = {"size": error("town") - base, "town": error("size") - base}
    expected |= {name: base - error("size", "town", name) for name in ("age", "noise")}
    assert ranking.error == pytest.approx(base)
    assert ranking.gains == pytest.approx(expected, abs=1e-5 * base)
    assert list(ranking.gains) == sorted(expected, key=expected.get, reverse=True)


def test_forward_search_finds_what_scikit_learn_finds():
    frame = load_diabetes(as_frame=True).frame
    names = list(frame.columns[:-1])
    problem = problem_of(frame, "target", ["age"])
    found = forward_search(problem, frame, names, most=4)
    oracle = SequentialFeatureSelector(
        LinearRegression(),
        n_features_to_select=4,
        scoring="neg_mean_squared_error",
        cv=splits(problem.examples),
    ).fit(frame[names], frame["target"])
    assert set(found.features) == set(oracle.get_feature_names_out())
    alone = core.cross_validate(frame[found.features], frame["target"])
    assert (found.errors[0], found.errors[-1]) == pytest.approx((alone.baseline, alone.error))


def test_a_search_takes_no_copy_and_ends_by_itself(houses):
    houses = houses.assign(feet=houses["size"] * 10.8, same=1.0)
    found = forward_search(
        problem_of(houses, "price", ["age"]), houses, ["same", "age", "town", "size", "feet"]
    )
    assert len(found.features) == 3 and {"age", "town"} < set(found.features)


def test_a_search_among_classes_ends_on_its_real_score():
    frame = load_wine(as_frame=True).frame
    problem = problem_of(frame, "target", ["ash"], kind="one_vs_all")
    found = forward_search(problem, frame, list(frame.columns[:-1]))
    alone = core.cross_validate(
        frame[found.features], frame["target"], kind="one_vs_all", l2=found.l2
    )
    assert found.errors[-1] == pytest.approx(alone.error, rel=1e-4)
    assert alone.error < 0.15 * alone.baseline
