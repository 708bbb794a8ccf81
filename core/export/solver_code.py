"""The script's cost and its two ways to the minimum: the textbook's code, and calls to it."""

from collections.abc import Callable
from dataclasses import replace

from ..solving.model import Descent, Model
from ..solving.problem import Problem
from ..textbook import linear, logistic, redundant
from .design_code import basis_of
from .source import Section, blocks, bracketed, literal, source_of

# A descent that would read more cells than this works from a summary of the rows.
MOST_CELLS_READ = 2e8
# Beyond this condition of XᵀX, solving with it would cost digits that the script prints.
WORST_TEXTBOOK_CONDITION = 1e8
MOST_NEWTON_STEPS = 100

COSTS: dict[str, list[Callable[..., object]]] = {
    "linear": [linear.cost_and_gradient],
    "logistic": [logistic.sigmoid, logistic.log_loss, logistic.cost_and_gradient],
}
ENDINGS = {
    "converged": "The run reached the minimum.",
    "unfinished": "The run stopped short of the minimum, and so does this one.",
    "diverged": "This α is too large, so the run diverges.",
    "separated": "The classes separate, so the weights grow for as long as it runs.",
}
ON_THE_ROWS = "evaluate = partial(cost_and_gradient, X, y, penalty)"
ON_A_SUMMARY = """\
# The few rows of R have the same squared error as all of X and y, for any θ. That saves time.
R = np.linalg.qr(np.column_stack([X, y]), mode="r")
share = len(R) / m
R *= np.sqrt(share)
evaluate = partial(cost_and_gradient, R[:, :-1], R[:, -1], share * penalty)"""
DESCEND = """
{evaluate}
alpha, steps = {alpha}, {steps:_}
{start}
descent = {method}(evaluate, alpha, start)
theta_descent, J_descent = next(islice(descent, steps, None))
"""
NEWTON = "*_, (theta_exact, _) = islice(newton(X_exact, y, penalty), {steps})"
DELICATE_NEWTON = """\
D = {directions}
fit = np.zeros(D.shape[1])
try:
    for theta, _ in islice(newton(X_exact @ D, y, {penalty}), {steps}):
        fit = theta
except np.linalg.LinAlgError:
    print("Newton's method stopped early: rounding left H with no inverse.")
theta_exact = D @ fit"""
SOLVE = """
exact_basis = {basis}
X_exact = exact_basis.design(data)
{solve}
J_exact, _ = cost_and_gradient(X_exact, y, penalty, theta_exact)
"""


def is_delicate(problem: Problem) -> bool:
    """Whether the plain formulas would fail, or lose digits, on the columns as they are scaled."""
    alike = problem.bowl.curvature.condition > WORST_TEXTBOOK_CONDITION
    return alike or problem.many_solutions or problem.exact.status == "separated"


def exact_side(problem: Problem) -> Problem:
    """Without a penalty every scaling has the same best fit, so a delicate one takes the safest."""
    if problem.l2 or not is_delicate(problem):
        return problem
    return replace(problem, scaling="zscore", centre=True)


def define_cost(problem: Problem) -> Section:
    penalty = f"penalty = np.full(X.shape[1], {literal(problem.l2)})  # λ"
    if problem.design.intercept:
        penalty += "\npenalty[0] = 0  # The intercept is never penalised."
    model = problem.family.formula.format(z="Xθ")
    code = blocks(source_of(*COSTS[problem.family.kind]), penalty)
    return Section("Define the cost", [f"The model predicts {model}."], code)


def descend(problem: Problem, model: Descent) -> Section:
    run, m, size = model.run, model.m, problem.basis.size
    long = problem.family.is_quadratic and m > size and run.steps * m * size > MOST_CELLS_READ
    start = bracketed("start = np.array([", map(literal, run.thetas[0]), "])")
    calls = DESCEND.format(
        evaluate=ON_A_SUMMARY if long else ON_THE_ROWS,
        alpha=literal(run.alpha),
        steps=run.steps,
        method=run.method.steps.__name__,
        start=start if run.thetas[0].any() else "start = np.zeros(X.shape[1])",
    )
    remarks = ["α, the start and the steps are those of the run in the app.", ENDINGS[model.status]]
    return Section(model.method.capitalize(), remarks, blocks(source_of(run.method.steps), calls))


def solve_exactly(problem: Problem) -> Section:
    method, remarks = problem.family.exact_method, ["This takes no α."]
    basis = "basis"
    if (safest := basis_of(exact_side(problem))) != basis_of(problem):
        remarks.append("Without a penalty, scaling does not change the fit, so use the safest.")
        basis = safest
    if problem.many_solutions:
        remarks.append("Some columns are redundant, so many θ fit equally well. This picks one.")
    if problem.exact.status == "separated":
        remarks.append(
            "The classes separate, so no weights are best: larger ones always cost less. This "
            "takes as many steps as the app did. Add a penalty λ."
        )
    definitions, solve = _solver(problem)
    code = blocks(definitions, SOLVE.format(basis=basis, solve=solve))
    return Section(method.capitalize(), remarks, code)


def _solver(problem: Problem) -> tuple[str, str]:
    """The functions that the exact side needs, and its call to them."""
    if problem.family.is_quadratic:
        needed = [redundant.column_lengths, redundant.least_squares]
        solvers = needed if is_delicate(problem) else [linear.normal_equation]
        return source_of(*solvers), f"theta_exact = {solvers[-1].__name__}(X_exact, y, penalty)"
    newton = source_of(logistic.hessian, logistic.newton)
    if is_delicate(problem) and not problem.l2:
        newton = blocks(newton, source_of(redundant.column_lengths, redundant.useful_directions))
    return newton, newton_calls(problem, is_delicate(problem), str(newton_steps(problem.exact)))


def newton_steps(model: Model) -> int:
    """The most that the script takes. With no minimum to stop at, it stops where the app did."""
    return model.steps if model.status == "separated" else MOST_NEWTON_STEPS


def newton_calls(problem: Problem, delicate: bool, steps: str) -> str:
    if not delicate:
        return NEWTON.format(steps=steps)
    if problem.l2:  # The penalty is on θ itself, so the directions must stay as they are.
        calls = {"directions": "np.eye(X.shape[1])", "penalty": "penalty"}
    else:
        calls = {"directions": "useful_directions(X_exact)", "penalty": "np.zeros(len(fit))"}
    return DELICATE_NEWTON.format(steps=steps, **calls)
