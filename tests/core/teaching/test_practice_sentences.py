"""Each sentence of an exercise or experiment follows from its own numbers, on synthetic data."""

import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict

from core import Design, Problem, prepare
from core.teaching.experiments import variants
from core.teaching.experiments.stopwatch import Lap
from core.teaching.experiments.timing import summarise
from core.teaching.practice import exercises
from core.validation import score, splits

SHAPES = ["random", "separable", "flat", "noisy"]
every_shape = pytest.mark.parametrize(
    ("shape", "seed"), [(shape, seed) for shape in SHAPES for seed in range(4)]
)


def make(shape, seed, kind="linear", n=1, m=40, degree=1, **settings):
    """Separable data has no noise. Flat data has a best model of all zeros."""
    random = np.random.default_rng(seed)
    X = random.normal(seed, 1, (m, n)) * 10.0 ** (seed * np.arange(n))
    x = X[:, 0] - seed
    noise = {"random": 0.5, "noisy": 30}.get(shape, 0) * random.normal(size=m)
    y = x + seed % 2 * x**3 + noise
    if shape == "flat":
        X, y = np.repeat(X[: m // 2], 2, axis=0), np.tile([1.0, -1.0], m // 2)
    return Problem(Design(prepare(X, y > 0 if kind == "logistic" else y, kind), degree), **settings)


def made(topic, problem, alpha=None, iterations=None):
    descent = problem.descend(alpha, iterations, patience=5_000)
    return {exercise.key: exercise for exercise in exercises(topic, problem, descent)}


def answered(exercise):
    [(index, feedback)] = [
        (i, said) for i, said in enumerate(map(exercise.mark, exercise.choices)) if said.correct
    ]
    return index, feedback


def figures(pattern, text):
    found = re.search(pattern.replace("#", r"(−?\d[\d,]*(?:\.\d+)?(?:e[+−]\d+)?)"), text)
    return [float(x.replace(",", "").replace("−", "-")) for x in found.groups()]


@every_shape
@pytest.mark.parametrize("scaling", ["zscore", "none"])
def test_the_forecast_for_alpha(shape, seed, scaling):
    exercise = made("linear", make(shape, seed, scaling=scaling)).get("alpha")
    assert (exercise is None) == (shape == "flat")
    if exercise:
        outcome, feedback = answered(exercise)
        [factor] = figures("curvature = #", feedback.reason)
        assert outcome == (factor < 0) + (factor < -1)
        assert (feedback.costs[-1] > feedback.costs[0]) == (outcome == 2)


@every_shape
def test_the_forecast_for_scaling(shape, seed):
    exercise = made("multivariate", make(shape, seed, n=2))["scaling"]
    outcome, feedback = answered(exercise)
    [scaled] = figures("about # step", exercise.question)
    if "over a trillion" in feedback.reason:
        assert outcome == 2
    else:
        raw, times = figures("about # steps?, or # times", feedback.reason)
        assert times == pytest.approx(raw / scaled, rel=0.05)
        assert outcome == (times >= 10) + (times > 100_000)


@every_shape
@pytest.mark.parametrize(("degree", "l2"), [(1, 0), (3, 0), (3, 30), (12, 0.1)])
def test_the_forecast_for_degree(shape, seed, degree, l2):
    exercise = made("polynomial", make(shape, seed, degree=degree, l2=l2), None, 1)["degree"]
    outcome, feedback = answered(exercise)
    now, other = figures("from # to #", exercise.question)
    unseen = figures(r"\(RMSE\) goes from # to #", feedback.reason)
    seen = figures("training rows from # to #", feedback.reason)
    assert outcome == 1 + (unseen[1] > 1.05 * unseen[0]) - (unseen[1] < 0.95 * unseen[0])
    low, high = (0, 1) if now < other else (1, 0)
    if "overfits" in feedback.reason:
        assert seen[high] <= seen[low] and unseen[high] > unseen[low]
    if "underfits" in feedback.reason:
        assert seen[high] <= seen[low] and unseen[high] < unseen[low]


@every_shape
@pytest.mark.parametrize("l2", [0, 0.01, 1_000])
@pytest.mark.parametrize("scaling", ["zscore", "none"])
def test_taming_a_high_degree(shape, seed, l2, scaling):
    problem = make(shape, seed, degree=12, l2=l2, scaling=scaling)
    feedback = made("polynomial", problem, None, 1)["tame"].mark()
    error, lowest = figures("unseen rows is #.*lowest is #", feedback.reason)
    assert feedback.correct == (error <= 1.1 * lowest)
    assert l2 or "Lower λ" not in feedback.reason


def test_errors_on_many_rows_are_the_whole_models():
    problem = make("random", 1, m=20_000)
    X, y, folds = problem.examples.X, problem.examples.y, splits(problem.examples)
    expected = np.sqrt(np.mean((cross_val_predict(LinearRegression(), X, y, cv=folds) - y) ** 2))
    reason = answered(made("polynomial", problem)["degree"])[1].reason
    assert figures("goes from #", reason) == [pytest.approx(expected, rel=1e-3)]

    problem = make("random", 1, m=20_000, degree=12, l2=1_000)
    reason = made("polynomial", problem, None, 1)["tame"].mark().reason
    assert figures("unseen rows is #", reason) == [pytest.approx(score(problem).error, rel=1e-3)]


@every_shape
def test_the_forecast_for_the_threshold(shape, seed):
    outcome, feedback = answered(made("logistic", make(shape, seed, "logistic"))["threshold"])
    alarms, misses, mistakes = np.reshape(figures(3 * ".*?from # to #", feedback.reason), (3, 2))
    assert list(alarms + misses) == list(mistakes)
    assert outcome == 1 + np.sign(mistakes[1] - mistakes[0])
    direction = 1 if "A lower" in feedback.reason else -1
    assert direction * np.diff(alarms) >= 0 >= direction * np.diff(misses)


@every_shape
@pytest.mark.parametrize("l2", [0, 20, 1e4])
def test_shrinking_the_weights(shape, seed, l2):
    exercise = made("logistic", make(shape, seed, "logistic", l2=l2), None, 1).get("shrink")
    assert (exercise is None) == (shape == "flat")
    if exercise and shape == "separable" and not l2:
        assert "no weights are best" in exercise.mark().reason
    elif exercise:
        feedback = exercise.mark()
        now, reference = figures("length is #, against #", feedback.reason)
        assert feedback.correct == (reference / 10 <= now <= reference / 2)
        assert ("Raise λ" in feedback.reason) == (now > reference / 2)


@pytest.mark.parametrize(
    ("topic", "key", "settings", "alpha"),
    [
        ("logistic", "shrink", {"kind": "logistic", "l2": 20}, None),
        ("polynomial", "tame", {"degree": 12}, None),
        ("linear", "quick", {}, 1.0),
    ],
)
def test_no_goal_is_met_while_descent_diverges(topic, key, settings, alpha):
    problem = make("random", 0, **settings)
    tries = [problem, *(replace(problem, l2=10.0**power) for power in range(-4, 5))]
    solved = next(p for p in tries if made(topic, p, alpha, 50)[key].mark().correct)
    feedback = made(topic, solved, 100.0, 50)[key].mark()
    assert not feedback.correct
    [limit] = figures("diverged. Keep α below #", feedback.reason)
    assert solved.descend(0.999 * limit, 50).status != "diverged"


@every_shape
@pytest.mark.parametrize("share", [1e-30, 0.1, 0.9, 1.1, 50])
@pytest.mark.parametrize("kind", ["linear", "logistic"])
def test_the_finding_on_kinds_of_descent(shape, seed, share, kind):
    problem = make(shape, seed, kind, n=2)
    found = variants(problem, share * problem.bowl.curvature.limit, 3)
    for method, rows in found.table.groupby("method"):
        if method in found.diverged:
            assert re.search(f"(?i){method}[a-z ,-]* ran away", found.finding)
        else:
            said = figures(f"from #.* # for {method.lower()}", found.finding)
            assert said == pytest.approx(list(rows["cost"].iloc[[0, -1]]), rel=1e-3)
    if share < 1 and not found.diverged:
        assert "smaller" not in found.finding


def test_a_samples_cost_is_called_a_samples():
    assert "a sample of 400 rows, the cost on them" in variants(make("random", 0, m=900)).finding


def test_the_finding_on_speed_admits_a_lead_that_does_not_last():
    lap = Lap(50, 10, 30, forming=0.01, solving=100, row_steps=4, square_steps=1)
    finding = summarise([lap, lap.scaled_to(5_000, 10)], "rows").finding
    assert "0.04 times as long" in finding and "ahead at some sizes" in finding
