"""Check my numbers, against plainly written loops that share no code with core."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge

from core import DataError, Design, Problem, prepare
from core.teaching.practice import check_numbers


def make(seed, n=1, kind="linear", scaling="none", l2=0.0, m=30, degree=1):
    random = np.random.default_rng(seed)
    X = random.normal(1, random.uniform(0.5, 1.5, n), (m, n))
    y = X @ random.uniform(0.5, 1, n) + 1 + random.normal(size=m)
    y = (y > np.quantile(y, 0.4)) * 1.0 if kind == "logistic" else y
    return X, y, Problem(Design(prepare(X, y, kind), degree), scaling, True, l2)


def their_code(X, y, kind="linear", scaling="none", l2=0.0, bug=None, alpha=0.02, steps=12):
    m, n = X.shape
    shift, scale = {
        "none": (np.zeros(n), np.ones(n)),
        "zscore": (X.mean(0), X.std(0)),
        "mean": (X.mean(0), X.max(0) - X.min(0)),
        "max": (np.zeros(n), abs(X).max(0)),
    }[scaling]
    X = (X - shift) / scale

    def f(w, b):
        return X @ w + b if kind == "linear" else 1 / (1 + np.exp(-(X @ w + b)))

    def slopes(w, b):
        errors, divisor = f(w, b) - y, {"sum": 1, "double": m / 2}.get(bug, m)
        db = errors.sum() + (l2 * b if bug == "penalise b" else 0)
        return (errors @ X + l2 * w) / divisor, db / divisor

    w, b = np.zeros(n), 0.0
    for _ in range(steps - 5 * (bug == "short")):
        dw, db = slopes(w, b)
        if bug == "w first":
            w = w - alpha * dw
            b = b - alpha * slopes(w, b)[1]
        elif bug == "b first":
            b = b - alpha * db
            w = w - alpha * slopes(w, b)[0]
        else:
            w, b = w - alpha * dw, (w[0] if bug == "b from w" else b) - alpha * db
    p = f(w, b)
    losses = (p - y) ** 2 / 2 if kind == "linear" else -y * np.log(p) - (1 - y) * np.log(1 - p)
    J = (losses.sum() + l2 / 2 * (w @ w + b * b * (bug == "penalise b"))) / m
    J *= {"cost sum": m, "cost double": 2}.get(bug, 1)
    w, b = w / scale, b if bug == "b scaled" else b - w @ (shift / scale)
    return np.append(b, w), J


def typed(values, digits=8):
    return ", ".join(f"{value:.{digits - 1}e}" for value in np.atleast_1d(values))


def check(problem, theta, J=None, alpha=0.02, steps=12, digits=8):
    cost = "" if J is None else typed(J, digits)
    return check_numbers(problem, theta=typed(theta, digits), cost=cost, alpha=alpha, steps=steps)


@pytest.mark.parametrize("kind", ["linear", "logistic"])
@pytest.mark.parametrize("scaling", ["none", "zscore", "mean", "max"])
@pytest.mark.parametrize("l2", [0, 3])
def test_right_code_is_right(kind, scaling, l2):
    X, y, problem = make(1, 3, kind, scaling, l2)
    theta, J = their_code(X, y, kind, scaling, l2)
    for digits in (3, 17):
        found = check(problem, theta, J, digits=digits)
        assert (found.right, found.slip) == (True, None)
    np.testing.assert_allclose([*found.expected, found.expected_cost], [*theta, J])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("bug", "slip", "settings"),
    [
        (bug, slip, {"kind": kind, "n": n, "scaling": scaling, "l2": l2})
        for bug, slip, n, scaling, l2 in [
            ("w first", "not_simultaneous", 1, "none", 0),
            ("b first", "not_simultaneous", 3, "max", 2),
            ("b from w", "b_from_w", 1, "zscore", 0),
            ("sum", "missing_m", 2, "mean", 2),
            ("cost sum", "missing_m", 2, "none", 0),
            ("double", "missing_half", 2, "zscore", 0),
            ("cost double", "missing_half", 1, "zscore", 2),
            ("penalise b", "penalised_intercept", 4, "zscore", 5),
            ("b scaled", "half_converted", 2, "zscore", 0),
            ("short", "too_few_steps", 2, "none", 1),
        ]
        for kind in (["linear"] if "double" in bug else ["linear", "logistic"])
    ],
)
def test_each_slip_is_named(seed, bug, slip, settings):
    X, y, problem = make(seed, **settings)
    theta, J = their_code(X, y, settings["kind"], settings["scaling"], settings["l2"], bug)
    found = check(problem, theta, J)
    assert (found.right, found.slip) == (False, slip), found.message


def test_unrelated_numbers_are_not_blamed_on_a_slip():
    random, blamed = np.random.default_rng(0), 0
    for seed in range(150):
        X, y, problem = make(seed, scaling="zscore", l2=seed % 2)
        theta, J = their_code(X, y, scaling="zscore", l2=seed % 2)
        wrong = np.append(theta, J) * random.choice([0.2, 0.5, 2], 3) * random.uniform(0.7, 1.4, 3)
        digits = 2 + seed % 4
        text = (
            {"theta": typed(wrong[:2], digits)} if seed % 3 else {"cost": typed(wrong[2], digits)}
        )
        found = check_numbers(problem, alpha=0.02, steps=12, **text)
        assert not found.right
        blamed += found.slip is not None
    assert blamed <= 1


def test_b_may_come_last_unless_labels_say_otherwise():
    X, y, problem = make(2)
    (b, w), _ = their_code(X, y)
    assert "last number was read as b" in check(problem, [w, b]).message
    assert check_numbers(problem, theta=f"w = {w}, b = {b}", alpha=0.02, steps=12).right
    assert not check_numbers(problem, theta=f"w = {b}, b = {w}", alpha=0.02, steps=12).right


def test_code_without_scaling_is_right_though_the_page_scales():
    X, y, problem = make(3, 2, scaling="zscore")
    theta, J = their_code(X, y)
    found = check(problem, theta, J)
    assert found.right and "no scaling" in found.message
    np.testing.assert_allclose(found.expected, theta)
    assert check(problem, *their_code(X, y, bug="w first")).slip == "not_simultaneous"


def test_powers_scaled_in_the_courses_order_are_right():
    X, y, problem = make(3, scaling="zscore", degree=2)
    assert check(problem, *their_code(np.hstack([X, X**2]), y, scaling="zscore")).right


def test_it_admits_a_slip_that_the_digits_cannot_show():
    X, y, problem = make(4)
    theta, _ = their_code(X, y, bug="w first", alpha=1e-4)
    rough = check(problem, theta, alpha=1e-4, digits=2)
    assert rough.right and "cannot rule out updates that are not simultaneous" in rough.message
    assert check(problem, theta, alpha=1e-4).slip == "not_simultaneous"


def test_it_admits_two_slips_that_look_alike():
    X, y, problem = make(5, m=2)
    found = check(problem, their_code(X, y, bug="sum")[0])
    assert (found.right, found.slip) == (False, None)
    assert "1/m" in found.message and "½" in found.message


def test_a_right_theta_beside_a_wrong_cost():
    X, y, problem = make(6)
    theta, J = their_code(X, y)
    found = check(problem, theta, 1.37 * J)
    assert not found.right and "parameters is right" in found.message


def test_final_answers_from_scikit_learn():
    X, y, problem = make(7, 3, l2=4)
    ridge = Ridge(alpha=4).fit(X, y)
    assert check(problem, [ridge.intercept_, *ridge.coef_], alpha=None, steps=None).right
    with_ones = Ridge(alpha=4, fit_intercept=False).fit(np.column_stack([np.ones(30), X]), y)
    assert check(problem, with_ones.coef_, alpha=1e-3, steps=None).slip == "penalised_intercept"

    X, y, problem = make(7, 2, "logistic", l2=4)
    peer = LogisticRegression(C=1 / 4, tol=1e-12).fit(X, y)
    assert check(problem, [*peer.intercept_, *peer.coef_[0]], steps=None, digits=5).right


def test_a_final_answer_that_stopped_early():
    X, y, problem = make(8)
    found = check(problem, their_code(X, y, alpha=0.01, steps=400)[0], alpha=None, steps=None)
    assert found.right and "step 400. They are not the final answer" in found.message


def test_the_syllabus_example_of_b_from_w():
    X, y = np.array([[1.0], [2.0]]), np.array([300.0, 500.0])
    problem = Problem(Design(prepare(X, y)), "none")
    theta, _ = their_code(X, y, bug="b from w", alpha=0.01, steps=2_000)
    assert check(problem, theta, alpha=0.01, steps=None, digits=5).slip == "b_from_w"
    assert check_numbers(problem, theta="w = 200, b = 100", cost="0").right


def test_any_best_answer_is_right_when_features_are_redundant():
    X, y, _ = make(9)
    w, b = np.polyfit(X[:, 0], y, 1)
    problem = Problem(Design(prepare(np.hstack([X, 2 * X + 1]), y)))
    assert check(problem, [b - 3, w - 6, 3], steps=None, digits=5).right
    assert not check(problem, [b - 3, w - 6, 3.1], steps=None, digits=5).right


def test_overflow_is_put_down_to_alpha_only_when_right_code_overflows():
    _, _, problem = make(10)
    assert "too large" in check_numbers(problem, theta="nan nan", alpha=50, steps=900).message
    found = check_numbers(problem, theta="nan nan", alpha=0.2, steps=900)
    assert not found.right and "1/m" in found.message


def test_one_digit_is_too_rough_to_be_called_right():
    X, y, problem = make(11)
    assert abs(their_code(X, y, steps=1)[0]).max() < 0.5
    assert not check_numbers(problem, theta="0, 0", alpha=0.02, steps=1).right


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({}, "Type the parameters"),
        ({"theta": "1 2 3"}, "2 parameters"),
        ({"theta": "no idea"}, "no number"),
        ({"cost": "1 and 5"}, "one number"),
        ({"cost": "1", "alpha": -1, "steps": 3}, "above 0"),
        ({"cost": "1", "alpha": 1, "steps": 2.5}, "whole number"),
        ({"cost": "1", "alpha": 1e-9, "steps": 10**7, "seconds": 0}, "too long"),
    ],
)
def test_bad_input_names_its_cause(given, cause):
    with pytest.raises(DataError, match=cause):
        check_numbers(make(0)[2], **given)
