import numpy as np
import pytest
from numpy.testing import assert_allclose

import core
from core.solving.losses import LogLoss
from core.verdict import judge

TARGETS = {"linear": "price", "logistic": "sold"}


def problem_for(frame, kind="linear", features=("size", "age"), degree=1, **options):
    examples = core.prepare(frame[list(features)], frame[TARGETS[kind]], kind)
    return core.Problem(core.Design(examples, degree), **options)


@pytest.mark.parametrize("kind", TARGETS)
def test_gradient_and_hessian_match_finite_differences(houses, random, kind):
    cost = problem_for(houses, kind, degree=2, l2=3.0).cost
    theta, nudges = random.normal(size=6), 1e-5 * np.eye(6)
    slopes = (cost.values(theta + nudges) - cost.values(theta - nudges)) / 2e-5
    bends = [(cost.evaluate(theta + h)[1] - cost.evaluate(theta - h)[1]) / 2e-5 for h in nudges]
    assert cost.evaluate(theta)[0] == pytest.approx(cost.values(theta[None])[0], rel=1e-13)
    assert_allclose(cost.evaluate(theta)[1], slopes, 1e-5, 1e-6)
    assert_allclose(cost.hessian(theta), bends, 1e-5, 1e-7)


def test_log_loss_survives_extreme_scores():
    z, y = np.array([-1e4, -50, 0, 50, 1e4] * 2), np.repeat([0.0, 1.0], 5)
    expected = np.logaddexp(0, np.where(y == 1, -z, z))
    assert_allclose(LogLoss().each(z, y), expected, 1e-14)
    assert LogLoss().total_and_errors(z, y)[0] == pytest.approx(expected.sum(), rel=1e-14)


@pytest.mark.parametrize("kind", TARGETS)
@pytest.mark.parametrize("scaling", ["zscore", "mean", "max"])
def test_the_path_is_the_textbook_loops(houses, kind, scaling):
    X = houses[["size", "age"]].to_numpy()
    y = houses["price"].to_numpy() if kind == "linear" else (houses["sold"] == "yes").to_numpy()
    centred = X - X.mean(axis=0)
    Z = {"zscore": centred / X.std(0), "mean": centred / np.ptp(X, 0), "max": X / X.max(0)}[scaling]
    problem = problem_for(houses, kind, scaling=scaling, l2=2.0)
    run = problem.descend(0.01, 3_000).run
    w, b = np.zeros(2), 0.0
    for step in range(3_001):
        f = Z @ w + b if kind == "linear" else 1 / (1 + np.exp(-Z @ w - b))
        if step in (0, 1, 17, 2_345, 3_000):
            loss = (f - y) ** 2 / 2 if kind == "linear" else -np.log(np.where(y, f, 1 - f))
            assert run.costs[step] == pytest.approx(loss.mean() + w @ w / 80, rel=1e-10)
            assert_allclose(run.theta_at(step, problem.cost.evaluate), [b, *w], 1e-9)
        w, b = w - 0.01 * (Z.T @ (f - y) + 2 * w) / 80, b - 0.01 * np.mean(f - y)


@pytest.mark.parametrize("kind", TARGETS)
def test_defaults_converge(houses, kind):
    X, y = houses[["size", "age", "town"]], houses[TARGETS[kind]]
    descent = core.fit(X, y, kind, "gradient_descent")
    assert descent.status == "converged"
    assert_allclose(descent.coefficients, core.fit(X, y, kind).coefficients, 1e-8)


def test_the_limit_is_where_divergence_begins(houses):
    X = np.column_stack([np.ones(80), houses[["size", "age"]]])
    limit = 2 / np.linalg.eigvalsh(X.T @ X / 80)[-1]
    problem = problem_for(houses, scaling="none")
    assert problem.descend(0.99 * limit, 10).status == "unfinished"
    assert problem.descend(1.01 * limit, 10).status == "diverged"


@pytest.mark.parametrize("kind", TARGETS)
@pytest.mark.parametrize("alpha", [1e3, 1e200])
def test_divergence_stops_before_overflow(houses, kind, alpha):
    model = problem_for(houses, kind).descend(alpha, 5_000)
    assert model.status == "diverged"
    assert np.isfinite([model.cost, *model.coefficients]).all()


def test_a_flat_cost_is_not_convergence(random):
    x = random.normal(1_000, 5, 40)
    model = core.fit(x, x / 4 - 245, solver="gradient_descent", scaling="none", iterations=5_000)
    assert model.run.costs[-1] == pytest.approx(model.run.costs[-2], rel=1e-8)
    assert model.status == "unfinished"


def test_a_huge_intercept_does_not_hide_a_wrong_slope(random):
    x = random.normal(size=40)
    model = core.fit(x, 1e9 + x + random.normal(size=40), solver="gradient_descent", iterations=12)
    assert model.status == "unfinished"


@pytest.mark.parametrize(("kind", "margin"), [("linear", 0.06), ("logistic", 0.3)])
def test_the_estimate_of_steps_left_comes_true(houses, kind, margin):
    problem = problem_for(houses, kind, scaling="max")
    early, whole = problem.descend(iterations=50).run, problem.descend().run
    estimate = 50 + problem.bowl.steps_needed(early.alpha, early.thetas[-1])
    assert estimate == pytest.approx(whole.arrived, rel=margin)


def test_a_true_zero_is_not_held_to_digits():
    problem = core.Problem(core.Design(core.prepare([1, 2, 4, 7], [5, 7, 11, 17]), degree=2))
    verdict = judge(problem, problem.descend())
    assert verdict.kind == "agree"
    assert "For `x²`, both are as good as zero" in verdict.reason


def test_a_run_that_is_cut_short_says_so(houses):
    problem = problem_for(houses, scaling="none")
    model = problem.descend(iterations=100_000, progress=lambda done, planned: done > 100)
    assert model.steps < 1_000
    assert "cut short" in judge(problem, model).reason


@pytest.mark.parametrize(
    ("setup", "kind", "label"),
    [
        ({"alpha": 5.0}, "diverged", "Use a safe α"),
        ({"scaling": "none"}, "unfinished", "Turn on scaling"),
        ({"iterations": 3}, "unfinished", "Run"),
        ({"alpha": 1e-9}, "unfinished", "Use a larger"),
        ({"features": ["size", "feet"]}, "many", "Drop `feet`"),
        ({"features": ["floors"], "degree": 5}, "many", "Lower the degree to 2"),
        ({"features": ["price"], "kind": "logistic"}, "separated", "Add λ"),
    ],
)
def test_each_failure_has_a_fix_that_works(houses, setup, kind, label):
    frame = houses.assign(
        feet=houses["size"] * 10.8, floors=houses["age"] % 3, sold=houses["price"] > 280
    )

    def verdict(alpha=None, iterations=None, **options):
        problem = problem_for(frame, **options)
        return judge(problem, problem.descend(alpha, iterations))

    before = verdict(**setup)
    fix = next(fix for fix in before.fixes if fix.label.startswith(label))
    features = [name for name in setup.get("features", ["size", "age"]) if name not in fix.drop]
    assert before.kind == kind
    assert verdict(**setup | fix.options | {"features": features}).kind == "agree"
