import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import core
from core.equation import write_equation
from core.prediction import itemise, with_predictions
from core.teaching.pictures.landscape import Landscape
from core.teaching.pictures.paths import spaced_steps
from core.teaching.pictures.scene import Scene
from core.teaching.pictures.worked import work_exact_step


def problem_for(X, y, kind="linear", degree=1, **options):
    return core.Problem(core.Design(core.prepare(X, y, kind), degree), **options)


def test_every_row_comes_back_in_order_with_its_reason(houses):
    problem = problem_for(houses[["size", "town"]], houses["price"])
    rows = pd.DataFrame({"size": [90, None, 90, 9_000], "town": ["Bray", "Bray", "Dale", "Bray"]})
    result = with_predictions(problem, problem.descend(), rows)
    assert list(result["predicted price (exact)"].notna()) == [True, False, False, True]
    assert list(result["prediction note"]) == [
        "",
        "size is blank or unreadable",
        "town has a label that the training rows do not have",
        "size is outside the range of the training rows",
    ]


def test_the_parts_of_a_prediction_add_up(houses):
    problem = problem_for(houses[["size", "age"]], houses["price"])
    model, case = problem.exact, {"size": 150.0, "age": 3.0}
    parts = itemise(model, problem.examples, case)
    assert parts.sum() == pytest.approx(model.predict(case)[0])
    assert parts["age"] == pytest.approx(model.coefficients["age"] * (3 - houses["age"].mean()))


@pytest.mark.parametrize(
    ("low", "high", "degree"), [(0, 9, 1), (1950, 2020, 4), (1.7e9, 1.7001e9, 3), (-1e-7, -9e-8, 6)]
)
def test_the_printed_equation_works_on_a_calculator(random, low, high, degree):
    x = random.uniform(low, high, 40)
    problem = problem_for(x, 150 + 9 * np.sin(5 * (x - low) / (high - low)), degree=degree)
    text = write_equation(problem.exact, problem.examples).right_side
    typed = re.sub("([²³⁴⁵⁶])", r"**\1", text).translate(str.maketrans("·−²³⁴⁵⁶", "*-23456"))
    assert_allclose(eval(typed, {"x": x}), problem.exact.predict(x), atol=1e-3)


def test_contours_join_points_of_equal_cost(houses):
    x, y = houses["size"].to_numpy(), houses["price"].to_numpy()
    lines = Landscape(problem_for(x, y, scaling="none"), (1, 0)).contours
    J = np.mean((np.outer(lines["x"], x) + lines["y"][:, None] - y) ** 2, axis=1)
    assert len(set(lines["line"])) >= 8
    assert all(
        np.ptp(J[lines["line"] == i]) < 3e-3 * J[lines["line"] == i][0] for i in set(lines["line"])
    )


def test_the_boundary_is_where_the_probability_is_a_half(houses):
    problem = problem_for(houses[["size", "age"]], houses["sold"], "logistic", degree=2)
    scene = Scene.of(problem.examples, houses)
    line = scene.boundary(problem.exact, *scene.axes, 0.5)
    assert len(line["x"]) > 20
    assert_allclose(problem.exact.predict({"size": line["x"], "age": line["y"]}), 0.5, atol=2e-3)


def test_the_worked_normal_equation_has_the_datas_numbers(houses):
    X, y = np.column_stack([np.ones(80), houses["size"]]), houses["price"]
    step = work_exact_step(problem_for(X[:, 1], y, scaling="none", l2=7.0))
    square, right, theta = step.square, step.right, step.change
    assert_allclose(square, X.T @ X + np.diag([0, 7]))
    assert_allclose([right, square @ theta], [X.T @ y] * 2)


@pytest.mark.parametrize("last", [0, 50, 51, 400, 10**6])
def test_replays_show_the_early_steps_and_the_end(last):
    steps = spaced_steps(last, 50)
    assert (steps[-1], list(steps[:2])) == (last, [0, 1][: last + 1])
    assert (np.diff(steps) > 0).all()
