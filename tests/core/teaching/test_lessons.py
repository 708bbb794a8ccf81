"""The path's pictures against plain NumPy, and its tasks, each of which can be solved."""

import re

import numpy as np
import pandas as pd
import pytest

import core
from core.teaching.lessons import TASKS, Board, classes, curves, features, goals, lines
from core.teaching.pictures.scene import Scene
from core.teaching.practice.goals import PENALTIES

GOALS = {name for name, task in TASKS.items() if getattr(task, "__module__", "") == goals.__name__}


def made(frame, columns, target="price", kind="linear", scaling="none"):
    examples = core.prepare(frame, frame[target], kind, features=columns)
    return core.Problem(core.Design(examples, 1), scaling), Scene.of(examples, frame)


def numbers_in(solution):
    found = re.findall(r"= (−?[\d,]*\.?\d+)", solution.rpartition("So ")[2])
    return [float(text.replace("−", "-").replace(",", "")) for text in found]


@pytest.mark.parametrize("name", sorted(TASKS.keys() - GOALS))
def test_a_hint_holds_back_the_solution_which_is_marked_right(name, houses):
    problem, questions = made(houses, ["size", "age"])[0], set()
    for turn in range(6):
        exercise = TASKS[name](Board(problem, "wb", turn, {}))
        questions.add(f"{exercise.question}{exercise.table}")
        if exercise.choices:
            marked = [exercise.mark(choice) for choice in exercise.choices]
            assert sum(feedback.correct for feedback in marked) == 1
            hints = [feedback.reason for feedback in marked if not feedback.correct]
            assert len(set(hints)) == len(hints)
        else:
            wrong = exercise.mark([1e6] * len(exercise.blanks))
            assert not wrong.correct and "So " not in wrong.reason
            assert exercise.mark(numbers_in(wrong.solution)).correct
        assert len(questions) == turn + 1 or turn > 1


@pytest.mark.parametrize("size", [1e-4, 1, 1e6])
@pytest.mark.parametrize("turn", range(3))
def test_each_goal_is_reached_by_following_its_solution(houses, size, turn):
    houses["price"] *= size
    problem, scene = made(houses, ["size"], scaling="zscore")

    def mark(name, **readings):
        return TASKS[name](Board(problem, "theta", turn, readings)).mark()

    assert not mark("reach_the_bottom", theta=np.array(lines.standing_start(problem)[0])).correct
    assert mark("reach_the_bottom", theta=problem.optimum).correct

    marked = [mark("set_the_pace", alpha=alpha) for alpha in (1, 1.5, 2.5)]
    assert [feedback.correct for feedback in marked] == [k == (turn + 1) % 3 for k in range(3)]
    solution = next(feedback.solution for feedback in marked if not feedback.correct)
    assert mark("set_the_pace", alpha=float(solution.rpartition("= ")[2][:-1])).correct

    costs = {name: found.cost for name, found in features.with_other_terms(scene).items()}
    assert sum(mark("best_candidate", costs=costs, chosen=name).correct for name in costs) == 1

    errors = curves.errors_along(problem.examples, (12,), PENALTIES)
    met = [mark("best_penalty", errors=errors, l2=l2).correct for l2 in PENALTIES]
    assert any(met) and not all(met)


def test_a_line_its_cost_and_its_step(houses):
    found, x, y = lines.Lines(*made(houses, ["size"])), houses["size"], houses["price"]
    w, b = found.opening
    readings = found.readings(w, b) | found.step(w, b)
    slope = np.mean((w * x + b - y) * x)
    assert readings["squares"] == pytest.approx(np.sum((w * x + b - y) ** 2))
    assert readings["next_w"] == pytest.approx(w - readings["alpha"] * slope)
    assert readings["next_J"] < readings["J"]
    best_w, best_b = np.polyfit(x, y, 1)
    assert found.weights[0] < best_w < found.weights[-1]
    assert found.intercepts[0] < best_b < found.intercepts[-1]


def test_a_rows_bars_add_up_to_its_prediction(random):
    frame = pd.DataFrame(random.normal(size=(40, 13)), columns=[*"abcdefghijkl", "price"])
    row = features.Row(made(frame, [*"abcdefghijkl"])[0], 5)
    X = np.column_stack([np.ones(40), frame.iloc[:, :12]])
    expected = X[5] @ np.linalg.lstsq(X, frame["price"])[0]
    assert [sum(row.bars.values()), row.prediction] == pytest.approx([expected] * 2)


def test_a_term_that_some_row_lacks_is_not_offered(houses):
    houses.loc[0, "size"] = 0
    found = features.with_other_terms(made(houses, ["size"])[1])
    assert list(found) == ["x", "x²", "√x"]
    squares = np.polyfit(np.sqrt(houses["size"]), houses["price"], 1, full=True)[1][0]
    assert found["√x"].cost == pytest.approx(squares / 160)


def test_the_slopes_of_both_costs_are_those_of_their_curves(houses):
    problem = made(houses, ["age"], "sold", "logistic", "zscore")[0]
    x, y = (houses["age"] - houses["age"].mean()) / houses["age"].std(ddof=0), problem.examples.y

    def costs(w):
        f = 1 / (1 + np.exp(-w * x))
        return np.array([np.mean((f - y) ** 2) / 2, -np.mean(np.log(np.where(y, f, 1 - f)))])

    expected = np.column_stack([costs(3), (costs(3 + 1e-6) - costs(3 - 1e-6)) / 2e-6])
    np.testing.assert_allclose([cost.at(3) for cost in classes.two_costs(problem)], expected, 1e-6)


def test_the_solvers_do_as_much_work_where_they_are_said_to():
    n = classes.break_even(1_000, 10_000)
    assert 1_000 * n**2 + n**3 == pytest.approx(10_000 * 1_000 * n, rel=0.02)
