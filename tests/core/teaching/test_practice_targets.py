"""Exercises and checks follow the y that is fitted: a logarithm, or one class against the rest."""

import numpy as np
import pytest

import core
from core.solving.methods import MOMENTUM
from core.teaching import practice


def own_descent(x, y, predict):
    z, b, w = (x - x.mean()) / x.std(), 0.0, 0.0
    for _ in range(10):
        error = predict(b + w * z) - y
        b, w = b - 0.1 * error.mean(), w - 0.1 * (error * z).mean()
    return f"{b:.9g} {w:.9g}"


@pytest.mark.parametrize("follows_the_page", [True, False])
def test_code_is_right_only_on_the_pages_own_y(houses, follows_the_page):
    X, x = houses[["size"]], houses["size"].to_numpy()
    price = np.exp(houses["price"].to_numpy() / 100)
    logged = core.prepare(X, price, log_target=True)
    towns = core.prepare(X, houses["town"], "one_vs_all", positive="Bray")
    is_town = (houses["town"] == ("Bray" if follows_the_page else "Cole")).to_numpy()
    for examples, typed in (
        (logged, own_descent(x, np.log(price) if follows_the_page else price, lambda z: z)),
        (towns, own_descent(x, is_town, lambda z: 1 / (1 + np.exp(-z)))),
    ):
        problem = core.Problem(core.Design(examples))
        diagnosis = practice.check_numbers(problem, theta=typed, alpha=0.1, steps=10)
        assert diagnosis.right == follows_the_page


def test_many_classes_have_no_exercise_on_the_threshold(houses):
    examples = core.prepare(houses[["price"]], houses["town"], "one_vs_all", positive="Bray")
    problem = core.Problem(core.Design(examples))
    made = practice.exercises("logistic", problem, problem.descend(method=MOMENTUM))
    assert [exercise.key for exercise in made] == ["cost", "step", "shrink"]
    assert "y is 1 for `Bray`" in made[0].question
