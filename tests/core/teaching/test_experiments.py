"""The solver experiments. No test depends on how fast the machine is."""

from itertools import count

import mpmath
import numpy as np
import pytest

from core import DataError, Design, Problem, prepare
from core.teaching.experiments import (
    digits_by_conditioning,
    time_by_features,
    time_by_rows,
    variants,
)
from core.teaching.experiments.accuracy import conditioned_data, true_solution
from core.teaching.experiments.crossover import find_crossover
from core.teaching.experiments.stopwatch import Lap, correlated_data, run_lap
from core.teaching.experiments.timing import summarise


def ticking(tick):
    """A clock that moves on each time that it is read."""
    return count(0, tick).__next__


def test_a_crossover_is_interpolated_between_powers():
    sizes = [10, 100, 1_000, 10_000]
    ratios = [400 / size for size in sizes]
    measured = find_crossover(sizes, ratios, [False, False, False, True])
    assert measured.size == pytest.approx(400) and not measured.extrapolated
    assert find_crossover(sizes, ratios, [False, False, True, True]).extrapolated
    assert find_crossover(sizes, [3, 0.5, 2, 2], [False] * 4) is None


def test_forming_the_square_is_charged_to_both_methods_that_use_it():
    lap = Lap(50, 10, 30, forming=1, solving=2, row_steps=4, square_steps=8)
    assert list(lap.seconds.values()) == [3, 4, 9]
    assert list(lap.scaled_to(150, 20).seconds.values()) == [12 + 16, 24, 12 + 32]


def test_the_finding_says_how_the_crossover_is_known():
    lap = Lap(50, 10, 30, forming=1, solving=0, row_steps=30, square_steps=1)
    ahead = summarise([lap, lap.scaled_to(5_000, 1_000)], "features")
    assert "300 features (extrapolated, not measured)" in ahead.finding
    assert "no crossover" in summarise([lap, lap.scaled_to(5_000, 10)], "rows").finding


def test_the_finding_warns_of_a_busy_machine():
    lap = Lap(50, 10, 30, forming=1, solving=1, row_steps=1, square_steps=1)
    assert "busy" in summarise([lap, Lap(100, 10, 30, 90, 1, 2, 1)], "rows").finding
    assert "busy" not in summarise([lap, Lap(100, 10, 30, 2, 1, 2, 1)], "rows").finding


def test_steps_follow_the_condition_number():
    steps = []
    for correlation in (0, 0.8):
        X, y = correlated_data(2_000, 10, correlation)
        assert np.corrcoef(X.T)[4, 5] == pytest.approx(correlation, abs=0.05)
        condition = np.linalg.cond(X) ** 2
        bound = np.log(1e-6) / np.log((condition - 1) / (condition + 1))
        steps.append(run_lap(X, y, ticking(1), np.inf).k)
        assert 0.7 * bound < steps[-1] <= bound + 1
    assert steps[1] > 10 * steps[0]


@pytest.mark.parametrize("experiment", [time_by_features, time_by_rows])
def test_sizes_beyond_the_time_allowed_are_marked_extrapolated(experiment):
    shares = []
    table = experiment(0.0, seconds=250, clock=ticking(1), report=shares.append).table
    flags = table.groupby("rows")["extrapolated"].first()
    assert flags.is_monotonic_increasing and 1 <= (~flags).sum() <= 6
    assert shares == sorted(shares) and shares[-1] == 1
    with pytest.raises(DataError, match="no time"):
        experiment(seconds=1, clock=ticking(1))
    with pytest.raises(DataError, match="correlation"):
        experiment(1.0)


def test_the_truth_matches_eighty_digit_arithmetic():
    X, y = conditioned_data(1e12)
    assert np.linalg.cond(X) == pytest.approx(1e12, rel=0.01)
    with mpmath.workdps(80):
        truth = mpmath.qr_solve(mpmath.matrix(X.tolist()), mpmath.matrix(y.tolist()))[0]
        assert list(true_solution(X, y)) == [float(value) for value in truth]


def test_the_inverse_loses_digits_that_our_solver_keeps():
    result = digits_by_conditioning(300, clock=ticking(0))
    digits = result.table.pivot_table("digits", "condition", "method")
    assert (digits.loc[1.0] > 12).all()
    assert 2 < digits.loc[1e5, "Textbook inverse"] < 9 < digits.loc[1e5, "Our solver"]
    assert digits.loc[1e5, "Gradient descent"] < 2
    assert "300 steps" in result.finding
    assert digits_by_conditioning(10, seconds=0, clock=ticking(1)).table["condition"].max() == 1


def make(kind="linear", m=24, l2=2.0):
    random = np.random.default_rng(0)
    X = random.normal(size=(m, 2))
    y = X @ [1, -2] + random.normal(size=m)
    y = (y > 0) * 1.0 if kind == "logistic" else y
    return np.column_stack([np.ones(m), X]), y, Problem(Design(prepare(X, y, kind)), "none", l2=l2)


@pytest.mark.parametrize("kind", ["linear", "logistic"])
@pytest.mark.parametrize(
    ("method", "size"),
    [("Batch", 24), ("Mini-batch", 5), ("Stochastic", 1), ("Momentum", 24)],
)
def test_each_variant_matches_a_plain_loop(kind, method, size):
    X, y, problem = make(kind)
    theta, landing, random = np.zeros(3), 0, np.random.default_rng(0)
    for k in range(3):
        for rows in np.split(random.permutation(24), range(size, 24, size)):
            z = X[rows] @ theta
            errors = (z if kind == "linear" else 1 / (1 + np.exp(-z))) - y[rows]
            gradient = errors @ X[rows] / len(rows) + 2 / 24 * theta * [0, 1, 1]
            before, landing = landing, theta - 0.1 * gradient
            theta = landing + (k / (k + 3) if method == "Momentum" else 0) * (landing - before)
    result = variants(problem, 0.1, 3, 5)
    np.testing.assert_allclose(result.paths[method][-1], theta)
    last = result.table[result.table["method"] == method].iloc[-1]
    assert (last["passes"], last["cost"]) == (3, pytest.approx(problem.cost.evaluate(theta)[0]))


@pytest.mark.parametrize("alpha", [5.0, 1e300])
def test_diverging_paths_stay_finite(alpha):
    result = variants(make()[2], alpha, 50, 4)
    assert len(result.diverged) == 4 and "smaller" in result.finding
    assert all(np.isfinite(path).all() for path in result.paths.values())
    assert np.isfinite(result.table["cost"]).all()


def test_many_rows_are_sampled_and_paths_thinned():
    result = variants(make(m=20_000)[2], 0.05, 10, 16)
    assert "of the 20,000 rows" in result.note and not variants(make()[2]).note
    assert len(result.paths["Stochastic"]) == 300


@pytest.mark.parametrize("bad", [{"alpha": 0}, {"epochs": 0}, {"epochs": 1e9}, {"batch_size": 0}])
def test_bad_settings_are_refused(bad):
    with pytest.raises(DataError):
        variants(make()[2], **bad)
