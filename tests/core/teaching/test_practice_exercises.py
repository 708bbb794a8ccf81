"""Exercises, marked against answers worked out here from what the learner is shown."""

import re
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from core import DataError, Design, Problem, prepare
from core.solving.methods import MOMENTUM
from core.teaching.practice import TITLES, exercises

DATASETS = Path(__file__).parents[3] / "datasets"
OPENINGS = [
    (name, topic, preset)
    for name, entry in tomllib.loads((DATASETS / "catalogue.toml").read_text("utf-8")).items()
    for topic, preset in entry["pages"].items()
    if name != "co2"
]


def build(topic, X, y, degree=1, scaling="zscore", l2=0.0, **options):
    examples = prepare(X, y, "logistic" if topic == "logistic" else "linear", **options)
    return Problem(Design(examples, degree), scaling, True, l2)


def random_problem(topic, seed=0, m=40, **settings):
    random = np.random.default_rng(seed)
    n = 2 if topic == "multivariate" else 1
    X = random.normal(1, 1, (m, n)) * 10.0 ** (seed % 4 * np.arange(n))
    y = X[:, 0] + X[:, 0] ** 2 * (seed % 2) + random.normal(size=m)
    return build(topic, X, (y > 1.5) * 1 if topic == "logistic" else y, **settings)


def get(topic, key, problem, alpha=None, iterations=None, notation="wb", **options):
    descent = problem.descend(alpha, iterations, patience=5_000, **options)
    return {e.key: e for e in exercises(topic, problem, descent, notation)}[key]


def right_choice(exercise):
    (index,) = [i for i, choice in enumerate(exercise.choices) if exercise.mark(choice).correct]
    return index


def stated(exercise, name):
    value = re.search(rf"(?<!\w){name} = (−?\d+(?:\.\d+)?)", exercise.question)
    return float(value[1].replace("−", "-")) if value else 0.0


def predictions(topic, z):
    return 1 / (1 + np.exp(-z)) if topic == "logistic" else z


@pytest.mark.parametrize("topic", ["linear", "polynomial", "logistic"])
def test_cost_by_hand(topic):
    exercise = get(topic, "cost", random_problem(topic))
    x, y = exercise.table.to_numpy().T
    w = np.array([stated(exercise, "w") or stated(exercise, "w₁"), stated(exercise, "w₂")])
    f = predictions(topic, stated(exercise, "b") + w[0] * x + w[1] * x**2)
    losses = -np.log(np.where(y == 1, f, 1 - f)) if topic == "logistic" else (f - y) ** 2 / 2
    J = losses.mean() + stated(exercise, "λ") / 6 * w @ w
    assert exercise.mark((round(J, 3),)).correct
    assert not exercise.mark((J + 0.02,)).correct
    assert "Divide it by m" in exercise.mark((3 * J,)).reason


@pytest.mark.parametrize("topic", TITLES)
def test_step_by_hand(topic):
    exercise = get(topic, "step", random_problem(topic), notation="theta")
    rows = exercise.table.to_numpy()
    X, y = np.column_stack([np.ones(3), rows[:, :-1]]), rows[:, -1]
    theta = np.array([stated(exercise, name) for name in exercise.blanks])
    alpha, l2 = stated(exercise, "α"), stated(exercise, "λ")

    def step(theta):
        errors = predictions(topic, X @ theta) - y
        return alpha * (errors @ X + l2 * np.append(0, theta[1:])) / 3

    landed = theta - step(theta)
    assert exercise.mark(tuple(landed.round(3))).correct
    assert "not divided by m" in exercise.mark(tuple(theta - 3 * step(theta))).reason
    late = np.append(landed[0], (theta - step(np.append(landed[0], theta[1:])))[1:])
    assert "θ₀ changed before" in exercise.mark(tuple(late)).reason
    assert "None of the usual" in exercise.mark(tuple(landed + 7)).reason


def test_zscore_by_hand():
    exercise = get("multivariate", "zscore", random_problem("multivariate"))
    x = exercise.table["x"]
    assert exercise.mark(((x.iloc[-1] - x.mean()) / x.std(ddof=0),)).correct
    assert "m − 1" in exercise.mark(((x.iloc[-1] - x.mean()) / x.std(),)).reason


def test_years_stay_apart_when_rounded():
    problem = build("linear", np.array([[1971.0], [1976], [1982]]), [1.0, 4, 2])
    exercise = get("linear", "cost", problem)
    assert "minus 1,970, then divided by 10" in exercise.question
    assert list(exercise.table["x"]) == [0.1, 0.6, 1.2]


def test_the_forecast_for_alpha_comes_true():
    outcomes = set()
    for seed in range(15):
        problem = random_problem("linear", seed, scaling="none")
        exercise = get("linear", "alpha", problem)
        alpha = stated(exercise, "α")
        X = np.column_stack([np.ones(40), problem.examples.X])
        factors = 1 - alpha * np.linalg.eigvalsh(X.T @ X / 40)
        outcome = 2 if factors.min() < -1 else 1 if factors.min() < 0 else 0
        assert right_choice(exercise) == outcome
        costs = exercise.mark(exercise.choices[0]).costs
        assert (costs[-1] > costs[0]) == (outcome == 2)
        outcomes.add(outcome)
    assert outcomes == {0, 1, 2}


def test_the_forecast_for_scaling_follows_the_sizes_of_the_features():
    problems = [random_problem("multivariate", seed) for seed in (0, 1, 3)]
    asked = [get("multivariate", "scaling", problem) for problem in problems]
    assert [right_choice(exercise) for exercise in asked] == [0, 1, 2]


def test_the_forecast_for_degree_knows_underfitting_from_overfitting():
    x = np.linspace(-2, 2, 14)[:, None]
    noise = np.random.default_rng(0).normal(0, 0.1, 14)
    stiff = get("polynomial", "degree", build("polynomial", x, x[:, 0] ** 3 + noise / 1e6))
    loose = get("polynomial", "degree", build("polynomial", x, x[:, 0] + noise, degree=12))
    assert "underfits" in stiff.mark(stiff.choices[0]).reason
    assert "overfits" in loose.mark(loose.choices[0]).reason
    assert right_choice(stiff) == right_choice(loose) == 0


def test_the_forecast_for_the_threshold_counts_as_scikit_learn_does():
    outcomes = set()
    for seed in range(12):
        problem = random_problem("logistic", seed, scaling="none", l2=1.0)
        exercise, X, y = (
            get("logistic", "threshold", problem),
            problem.examples.X,
            problem.examples.y,
        )
        p = LogisticRegression(tol=1e-10).fit(X, y).predict_proba(X)[:, 1]
        threshold = float(re.search(r"threshold to (0\.\d)", exercise.question)[1])
        outcome = 1 + np.sign(((p >= threshold) != y).sum() - ((p >= 0.5) != y).sum())
        assert right_choice(exercise) == outcome
        outcomes.add(outcome)
    assert len(outcomes) > 1


@pytest.mark.parametrize(("name", "topic", "preset"), OPENINGS)
def test_each_goal_is_unmet_at_first_and_can_be_reached(name, topic, preset):
    frame, options = pd.read_csv(DATASETS / f"{name}.csv"), dict(preset)
    problem = build(topic, frame, frame[options.pop("target")], **options)
    opening = exercises(topic, problem, problem.descend(), "wb")
    assert {e.key: e.title for e in opening} == TITLES[topic]
    goal = opening[-1]
    assert not goal.mark(None).correct

    if goal.key == "quick":
        scaled = replace(problem, scaling="zscore")
        alphas = [share * scaled.bowl.curvature.limit for share in (0.5, 0.7, 0.8, 0.9, 0.95)]
        tries = (get(topic, "quick", scaled, alpha) for alpha in alphas)
    else:
        design = Design(problem.examples, 12) if goal.key == "tame" else problem.design
        penalties = [digit * 10.0**power for power in range(-4, 4) for digit in (1, 3)]
        tries = (get(topic, goal.key, Problem(design, l2=l2), None, 1) for l2 in [*penalties, 1e4])
    assert any(exercise.mark(None).correct for exercise in tries)


def test_converging_quickly_allows_no_short_cuts():
    problem = random_problem("linear")
    assert get("linear", "quick", problem, 1.0).mark().correct
    assert "zeros" in get("linear", "quick", problem, start=problem.optimum).mark().reason
    assert "momentum" in get("linear", "quick", problem, 1.0, method=MOMENTUM).mark().reason
    assert "λ to 0" in get("linear", "quick", replace(problem, l2=1.0), 1.0).mark().reason
    assert "diverged" in get("linear", "quick", problem, 2.5).mark().reason
    assert "overshoot" in get("linear", "quick", problem, 1.9).mark().reason


COLUMN = np.linspace(1, 2, 12)[:, None]
WAVE = np.sin(7 * COLUMN[:, 0])
ODD_DATA = {
    "two rows": (np.array([[1.0], [2.0]]), np.array([-3.0, 5.0])),
    "separated": (COLUMN, COLUMN[:, 0] - 1.5),
    "redundant": (np.hstack([COLUMN, 2 * COLUMN, COLUMN * 0]), WAVE),
    "labels": (pd.DataFrame({"![a](b)": list("abc") * 4}), WAVE),
    "no signal": (np.array([[-1.0], [1], [-1], [1]]), np.array([1.0, 1, -1, -1])),
    "huge": (COLUMN * 1e150, WAVE * 1e150),
    "tiny": (COLUMN * 1e-150, WAVE * 1e-150),
}


@pytest.mark.parametrize("topic", TITLES)
@pytest.mark.parametrize("case", ODD_DATA)
@pytest.mark.parametrize(("scaling", "l2", "alpha"), [("zscore", 0, None), ("none", 2.0, 1e3)])
def test_odd_data_gives_exercises_that_can_be_marked(topic, case, scaling, l2, alpha):
    X, y = ODD_DATA[case]
    problem = build(topic, X, y > 0 if topic == "logistic" else y, scaling=scaling, l2=l2)
    made = exercises(topic, problem, problem.descend(alpha, 50), "wb")
    assert len(made) >= 2
    for exercise in made:
        if exercise.choices:
            right_choice(exercise)
        answer = exercise.choices[0] if exercise.choices else (0.1,) * len(exercise.blanks)
        text = exercise.question + exercise.mark(answer).reason
        assert not re.search(r"undefined|∞|\bnan\b|[{}]|!\[", re.sub("`.*?`", "", text))


def test_a_missing_answer_is_asked_for():
    problem = random_problem("linear")
    with pytest.raises(DataError, match="Choose one"):
        get("linear", "alpha", problem).mark(None)
    with pytest.raises(DataError, match="2 numbers"):
        get("linear", "step", problem).mark((1.0, None))
