"""The textbook against outside oracles, and each fast form against the textbook."""

from functools import partial
from itertools import islice

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal

import core
from core.solving.cost import RowCost, SummaryCost, TextbookCost
from core.solving.methods import MOMENTUM
from core.textbook import linear, logistic
from core.textbook.descent import gradient_descent
from core.verdict import judge

KINDS = {"linear": linear, "logistic": logistic}


def problem_of(random, kind, m, l2=0.0):
    X = random.normal(5, 2, (m, 3))
    y = X @ [1, -1, 0.5] - 2.5 + 2 * random.logistic(size=m)
    problem = core.Problem(
        core.Design(core.prepare(X, y > 0 if kind == "logistic" else y, kind)), l2=l2
    )
    scaled = np.column_stack([np.ones(m), (X - X.mean(axis=0)) / X.std(axis=0)])
    return problem, (scaled, problem.examples.y, np.array([0, l2, l2, l2]))


def textbook_minimum(kind, *arguments):
    if kind == "linear":
        return linear.normal_equation(*arguments)
    return list(logistic.newton(*arguments))[-1][0]


@pytest.mark.parametrize("kind", KINDS)
def test_the_textbook_matches_statsmodels(random, kind):
    _, (X, y, penalty) = problem_of(random, kind, 200)
    oracle = sm.OLS(y, X).fit() if kind == "linear" else sm.Logit(y, X).fit(disp=0, tol=1e-13)
    theta = textbook_minimum(kind, X, y, penalty)
    J, gradient = KINDS[kind].cost_and_gradient(X, y, penalty, theta)
    assert_allclose(theta, oracle.params, 1e-11)
    assert pytest.approx(oracle.ssr / 400 if kind == "linear" else -oracle.llf / 200) == J
    assert_allclose(gradient, 0, atol=1e-13)


@pytest.mark.parametrize("kind", KINDS)
def test_on_a_small_table_the_textbook_itself_runs(random, kind):
    problem, _ = problem_of(random, kind, 200, l2=2.0)
    cost, descent = problem.cost, problem.descend(0.1, 40)
    arguments = cost.X, cost.y, cost.penalty
    steps = gradient_descent(partial(KINDS[kind].cost_and_gradient, *arguments), 0.1, np.zeros(4))
    assert isinstance(cost, TextbookCost) and cost.m == 200
    assert_array_equal(descent.run.costs, [J for _, J in islice(steps, 41)])
    assert_array_equal(problem.exact.solution.theta, textbook_minimum(kind, *arguments))
    assert problem.exact.solution.by_textbook and descent.solution.by_textbook


@pytest.mark.parametrize("l2", [0.0, 300.0])
@pytest.mark.parametrize("m", [2_000, 40_000])
@pytest.mark.parametrize(("kind", "form"), [("linear", SummaryCost), ("logistic", RowCost)])
def test_the_fast_forms_equal_the_textbook(random, kind, form, m, l2):
    problem, arguments = problem_of(random, kind, m, l2)
    theta = random.normal(size=4)
    J, gradient = KINDS[kind].cost_and_gradient(*arguments, theta)
    assert type(problem.cost) is form and problem.cost.m == m
    assert_allclose(np.hstack(problem.cost.evaluate(theta)), [J, *gradient], 1e-11)
    assert_allclose(problem.optimum, textbook_minimum(kind, *arguments), 1e-9)
    assert not problem.exact.solution.by_textbook


@pytest.mark.parametrize("kind", KINDS)
def test_momentum_is_run_retraced_and_judged_like_any_descent(random, kind):
    problem, _ = problem_of(random, kind, 200)
    limit = problem.bowl.curvature.limit
    run = problem.descend(limit / 1e6, 3_000, method=MOMENTUM).run
    step = next(k for k in range(600, 3_000) if k not in run.kept)
    ahead = position = np.zeros(4)
    for k in range(step):  # So small an α has not overshot yet, so there is no restart.
        moved = ahead - limit / 1e6 * problem.cost.evaluate(ahead)[1]
        ahead, position = moved + k / (k + 3) * (moved - position), moved
    assert_allclose(run.theta_at(step, problem.cost.evaluate), ahead, 1e-12)
    for share, ending in ((0.5, "agree"), (0.6, "agree"), (20, "diverged")):
        assert judge(problem, problem.descend(share * limit, method=MOMENTUM)).kind == ending
