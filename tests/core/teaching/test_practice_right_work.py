"""Right code, written in all the ways that learners write it, is called right.

The learners here share no code with core, and the data is synthetic.
"""

import math
import time
from decimal import ROUND_DOWN, Context
from itertools import combinations_with_replacement, count

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from core import DataError, Design, Problem, prepare
from core.common.wording import number
from core.teaching.practice import check_numbers

SCALERS = {
    "none": lambda X: (0 * X[0], 0 * X[0] + 1),
    "z-score": lambda X: (X.mean(0), X.std(0)),
    "Octave": lambda X: (X.mean(0), X.std(0, ddof=1)),
    "mean": lambda X: (X.mean(0), X.max(0) - X.min(0)),
    "min-max": lambda X: (X.min(0), X.max(0) - X.min(0)),
    "max": lambda X: (0 * X[0], abs(X).max(0)),
}
PRINTERS = {
    "NumPy": lambda v: repr(np.array(v)),
    "NumPy column": lambda v: str(np.array(v)[:, None]),
    "Python": lambda v: str(tuple(v)),
    "pandas": lambda v: str(pd.Series(v) if len(v) > 1 else v[0]),
    "Octave": lambda v: "theta =\n\n" + "\n".join(f"  {x:.4e}" for x in v),
    "the app": lambda v: ", ".join(number(x, 5) for x in v),
    "thousands": lambda v: " ".join(f"{x:,.6f}" for x in v),
    "German": lambda v: "; ".join(f"{x:,.6f}".translate(str.maketrans(",.", ".,")) for x in v),
    "truncated": lambda v: " ".join(str(Context(4, ROUND_DOWN).create_decimal(x)) for x in v),
    "rounded": lambda v: " ".join(f"{float(f'{x:.4g}'):.15g}" for x in v),
}


def check(problem, **typed):
    return check_numbers(problem, seconds=math.inf, **typed)


def make(seed, kind="linear", n=2, scaling="zscore", l2=0.0, degree=1):
    random = np.random.default_rng(seed)
    X = random.normal(1, random.uniform(0.5, 1.5, n), (30, n))
    y = X @ random.uniform(0.5, 1, n) + 1 + random.normal(size=30)
    y = (y > np.quantile(y, 0.4)) * 1.0 if kind == "logistic" else y * 10.0 ** (seed % 6)
    return X, y, Problem(Design(prepare(X, y, kind), degree), scaling, True, l2)


def powers(X, degree):
    columns = range(X.shape[1])
    terms = [t for d in range(1, degree + 1) for t in combinations_with_replacement(columns, d)]
    return np.column_stack([X[:, term].prod(axis=1) for term in terms])


def cost_of(X, y, kind, w, b, l2=0.0):
    z = X @ w + b
    p = 1 / (1 + np.exp(-z)) if kind == "logistic" else z
    losses = (p - y) ** 2 / 2 if kind == "linear" else -y * np.log(p) - (1 - y) * np.log(1 - p)
    return losses.mean() + l2 * (w @ w) / (2 * len(y))


def descend(X, y, kind, l2, alpha, steps):
    """Every (w, b) on the way."""
    path = [(np.zeros(X.shape[1], X.dtype), X.dtype.type(0))]
    for _ in range(steps):
        w, b = path[-1]
        z = X @ w + b
        errors = (z if kind == "linear" else 1 / (1 + np.exp(-z))) - y
        path.append((w - alpha * (errors @ X + l2 * w) / len(y), b - alpha * errors.mean()))
    return path


@pytest.mark.parametrize("seed", range(300))
def test_any_right_learner_is_right(seed):
    random = np.random.default_rng([seed, 1])

    def one_of(*options):
        return options[random.integers(len(options))]

    kind, l2, degree = one_of("linear", "logistic"), one_of(0, 0, 3), one_of(1, 1, 2)
    page = one_of("zscore", "none", "mean", "max")
    raw, y, problem = make(seed, kind, one_of(1, 2, 3), page, l2, degree)
    X = powers(raw, degree)
    shift, scale = SCALERS[one_of(*SCALERS)](X)
    X = (X - shift) / scale
    alpha, steps = one_of(0.003, 0.01), one_of(1, 10, 150)
    path = descend(X, y, kind, l2, alpha, steps + one_of(0, 0, 0, 1))
    J = cost_of(X, y, kind, *path[one_of(-1, -2) if len(path) > 2 else -1], one_of(l2, 0))
    w, b = path[-1]
    own = np.append(b - w @ (shift / scale), w / scale)
    theta = np.roll(one_of(own, np.append(b, w)), one_of(0, -1))
    show = PRINTERS[one_of(*PRINTERS)]
    typed = {"theta": show(list(theta)), "cost": show([J])}
    typed.pop(one_of("theta", "cost", "", ""), None)

    found = check(problem, alpha=alpha, steps=steps, **typed)
    assert (found.right, found.slip) == (True, None), (typed, found.message)
    if "theta" in typed:
        np.testing.assert_allclose(found.expected, own, rtol=0.01, atol=1e-3 * abs(own).max())


@pytest.mark.parametrize("scaler", SCALERS)
@pytest.mark.parametrize("l2", [0, 3])
def test_the_normal_equation_on_any_scaling_is_right_and_both_forms_are_given(scaler, l2):
    X, y, problem = make(4, l2=l2)
    shift, scale = SCALERS[scaler](X)
    A = np.column_stack([np.ones(30), (X - shift) / scale])
    theta = np.linalg.inv(A.T @ A + np.diag([0, l2, l2])) @ A.T @ y
    found = check(problem, theta=str(theta))
    assert found.right
    np.testing.assert_allclose(found.expected @ np.append(1, X[0]), A[0] @ theta)
    if scaler != "none":
        np.testing.assert_allclose(found.table(["b", "w₁", "w₂"]).iloc[:3, 1], theta)
        assert "scaled parameters" in found.message


def test_a_slip_in_code_that_scales_its_own_way_is_one_slip():
    X, y, problem = make(1)
    X = (X - X.mean(0)) / X.std(0, ddof=1)
    w, b = descend(X, y, "linear", 0, 0.001 * 30, 20)[-1]
    found = check(problem, theta=f"{b} {w}", alpha=0.001, steps=20)
    assert (found.right, found.slip) == (False, "missing_m")
    assert "together" not in found.message and "m − 1" in found.message


def test_scaling_the_target_too_is_right():
    X, y, problem = make(3)
    table = pd.DataFrame(np.column_stack([X, y]))
    scaled = ((table - table.mean()) / table.std()).to_numpy()
    w, b = descend(scaled[:, :2], scaled[:, 2], "linear", 0, 0.1, 1_000)[-1]
    J = cost_of(scaled[:, :2], scaled[:, 2], "linear", w, b)
    found = check(problem, theta=f"{b} {w}", cost=f"{J}", alpha=0.1, steps=1_000)
    assert found.right and "for y as well" in found.message
    np.testing.assert_allclose(found.expected, np.linalg.lstsq(np.c_[np.ones(30), X], y)[0])
    assert found.scaled_cost == pytest.approx(J)


def test_scaling_before_the_powers_is_right():
    X, y, problem = make(2, degree=3, l2=1)
    w, b = descend(powers((X - X.mean(0)) / X.std(0), 3), y, "linear", 1, 0.01, 50)[-1]
    assert check(problem, theta=f"{w}, {b}", alpha=0.01, steps=50).right


def test_leaving_dummies_unscaled_is_right(houses):
    problem = Problem(Design(prepare(houses[["size", "town"]], houses["price"])))
    X = pd.get_dummies(houses[["size", "town"]], drop_first=True, dtype=float)
    X["size"] = (X["size"] - X["size"].mean()) / X["size"].std()
    w, b = descend(X.to_numpy(), houses["price"].to_numpy(), "linear", 0, 0.1, 50)[-1]
    assert check(problem, theta=f"{b}, {w}", alpha=0.1, steps=50).right


@pytest.mark.parametrize("kind", ["linear", "logistic"])
@pytest.mark.parametrize("l2", [0, 3])
@pytest.mark.parametrize("run", [{}, {"alpha": 0.01, "steps": 100}], ids=["alone", "with a run"])
def test_the_cost_function_can_be_checked_alone(kind, l2, run):
    X, y, problem = make(6, kind, l2=l2)
    at_zeros = cost_of(X, y, kind, np.zeros(2), 0)
    found = check(problem, cost=f"{at_zeros:.4g}", **run)
    assert found.right and "every parameter at 0" in found.message
    assert found.expected_cost == pytest.approx(at_zeros)
    assert check(problem, cost=f"{30 * at_zeros:.6g}", **run).slip == "missing_m"

    for rows in (X, (X - X.mean(0)) / X.std(0)):
        J = cost_of(rows, y, kind, np.array([2, 0.2]), -1, l2)
        found = check(problem, theta="w = [2, 0.2], b = -1", cost=f"{J:.5g}", **run)
        assert found.right and "J at those parameters" in found.message
    assert check(problem, theta="-1 2 0.2", cost=f"{30 * J:.6g}", **run).slip == "missing_m"


def test_a_right_cost_does_not_make_a_wrong_descent_right():
    X, y, problem = make(6)
    w, b = descend(X, y, "linear", 0, 0.013, 20)[-1]
    J = cost_of(X, y, "linear", w, b)
    for digits in (4, 16):
        typed = " ".join(f"{x:.{digits}g}" for x in (b, *w))
        found = check(problem, theta=typed, cost=f"{J:.8g}", alpha=0.01, steps=20)
        assert not found.right and "cost function is right" in found.message


def test_separated_classes_have_a_cost_but_no_final_answer():
    X, y = np.array([[1.0], [2], [3], [4]]), np.array([0.0, 0, 1, 1])
    problem = Problem(Design(prepare(X, y, "logistic")))
    J = cost_of(X, y, "logistic", np.ones(1), -3)
    assert check(problem, cost="0.693").right
    assert check(problem, theta="-3, 1", cost=f"{J:.6f}").right
    with pytest.raises(DataError, match="no final answer"):
        check(problem, cost="0.01234")


def test_single_precision_is_right():
    X, y, problem = make(7)
    w, b = descend(X.astype("float32"), y.astype("float32"), "linear", 0, 0.01, 500)[-1]
    assert check(problem, theta=f"{float(b)} {w.tolist()}", alpha=0.01, steps=500).right


@pytest.mark.parametrize("seed", range(3))
def test_a_library_that_stops_when_it_is_close_is_right(seed):
    X, y, problem = make(seed, "logistic", l2=1)
    peer = LogisticRegression(tol=1e-3).fit(X, y)
    assert check(problem, theta=f"{peer.coef_} {peer.intercept_}", alpha=1e-9).right
    assert not check(problem, theta=f"{1.2 * peer.coef_} {peer.intercept_}", alpha=1e-9).right


def test_a_run_that_magnifies_rounding_is_not_called_wrong():
    X, y, _ = make(8, "logistic")
    X = 50 + 20 * X
    w, b = descend(X, y, "logistic", 0, 0.01, 1_000)[-1]
    problem = Problem(Design(prepare(X, y, "logistic")))
    found = check(problem, theta=f"{b} {w}", alpha=0.01, steps=1_000)
    assert found.slip is None and "cannot be checked" in found.message


@pytest.mark.parametrize("ticks", range(0, 1_500, 37))
def test_running_out_of_time_never_calls_right_work_wrong(ticks, monkeypatch):
    X, y, problem = make(1)
    X = X / abs(X).max(0)
    monkeypatch.setattr(time, "monotonic", count().__next__)
    for alpha, slip in [(0.01, None), (0.01 * 30, "missing_m")]:
        w, b = descend(X, y, "linear", 0, alpha, 10)[-1]
        try:
            found = check_numbers(problem, theta=f"{b} {w}", alpha=0.01, steps=10, seconds=ticks)
        except DataError as error:
            assert "too long" in str(error)
        else:
            assert found.right == (slip is None)
            assert found.slip == slip or "Time ran out" in found.message
