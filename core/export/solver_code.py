"""The script's cost, and its two ways to the minimum."""

from ..solving.model import Descent
from ..solving.newton import MOST_STEPS
from .design_code import has_constant, standard_basis
from .plan import Plan
from .source import Section, block, bracketed, lines, literal

# A descent that would read more cells than this takes the short cut through XᵀX.
MOST_CELLS_READ = 2e8

SIGMOID = """\
def sigmoid(z):
    return np.exp(-np.logaddexp(0, -z))  # 1 / (1 + e⁻ᶻ), safe from overflow

"""
SQUARED_LOSS = "loss = (X @ theta - y) ** 2 / 2"
LOG_LOSS = """\
z = X @ theta
loss = y * np.logaddexp(0, -z) + (1 - y) * np.logaddexp(0, z)  # −log f, or −log(1 − f)"""
ENDINGS = {
    "unfinished": "The run stopped short of the minimum, and so does this one.",
    "diverged": "This α is too large, so the run diverges. That magnifies rounding, and the "
    "numbers may drift from the app's.",
    "separated": "The classes separate, so the weights grow for as long as it runs.",
}
SECOND_BASIS = "Without a penalty, scaling does not change the best fit, so use the safest."
REDUNDANT = (
    "Some columns are redundant, so many θ fit equally well. The pseudo-inverse picks the shortest."
)
DELICATE = "Forming XᵀX would lose too many digits here, so work from the factors X = QR."


def define_cost(plan: Plan) -> Section:
    linear, penalised = plan.problem.is_linear, plan.penalised
    explanation = lines(
        "The model is f = Xθ, and the cost J is half the mean squared error."
        if linear
        else "The model is f = g(Xθ), the probability that y is 1. J is the mean log loss.",
        penalised and "The penalty adds (λ/2m) Σw².",
        "The gradient is (1/m) Xᵀ(f − y)" + (" + (λ/m) w." if penalised else "."),
    )
    f = "X @ theta" if linear else "sigmoid(X @ theta)"
    code = lines(
        penalised and f"penalty = np.full(X.shape[1], {literal(plan.problem.l2)})  # λ",
        penalised and plan.intercept and "penalty[0] = 0  # The intercept is never penalised.",
        penalised and "\n",
        not linear and SIGMOID,
        block(
            "def cost(X, theta):",
            SQUARED_LOSS if linear else LOG_LOSS,
            "return loss.mean()" + " + penalty @ theta**2 / (2 * m)" * penalised,
        ),
        "\n",
        block("def gradient(X, theta):", f"return {_slope(plan, f'X.T @ ({f} - y)')}"),
    )
    return Section("Define the cost", explanation, code)


def _slope(plan: Plan, summed: str) -> str:
    return f"{summed} / m" + " + penalty * theta / m" * plan.penalised


def descend(plan: Plan, descent: Descent) -> Section:
    run, m, size = descent.run, descent.m, plan.problem.basis.size
    short_cut = plan.problem.is_linear and m > size and run.steps * m * size > MOST_CELLS_READ
    explanation = lines(
        "Repeat θ ← θ − α ∇J, which updates all of θ together.",
        "The learning rate, the start and the number of steps are those of the run in the app.",
        ENDINGS.get(descent.status),
        short_cut and "The gradient needs only XᵀX and Xᵀy, so computing them once saves time.",
    )
    slope = f"({_slope(plan, '(XtX @ theta - Xty)')})" if short_cut else "gradient(X, theta)"
    start = run.thetas[0]
    code = lines(
        f"alpha = {literal(run.alpha)}",
        bracketed("theta = np.array([", map(literal, start), "])")
        if start.any()
        else "theta = np.zeros(X.shape[1])",
        short_cut and "XtX, Xty = X.T @ X, X.T @ y",
        block(f"for _ in range({run.steps:_}):", f"theta = theta - alpha * {slope}"),
        "theta_descent = theta",
    )
    return Section("Gradient descent", explanation, code)


def solve_exactly(plan: Plan) -> Section:
    linear, redundant = plan.problem.is_linear, plan.problem.many_solutions
    equation = "(XᵀX + λD) θ = Xᵀy" if plan.penalised else "XᵀX θ = Xᵀy"
    explanation = lines(
        f"The gradient is zero where {equation}. Solving that takes no α and no steps."
        if linear
        else "Logistic regression has no normal equation. Newton's method repeats θ ← θ − H⁻¹∇J, "
        "where H is the curvature of the cost, and needs only a few steps.",
        plan.separated
        and "The classes separate, so no weights are best: larger ones always cost less. This "
        "stops once that is plain, and its numbers may differ from the app's. Add a penalty λ.",
        plan.second_basis and SECOND_BASIS,
        REDUNDANT if redundant else plan.delicate and DELICATE,
        redundant and not linear and "On many rows, the app may settle on another of them.",
    )
    code = lines(
        plan.second_basis and standard_basis(plan),
        _normal_equation(plan) if linear else _newton(plan),
        redundant
        and has_constant(plan.problem.design)
        and f"theta_exact[~{plan.exact_X}.any(axis=0)] = 0  # A column of zeros needs no weight.",
    )
    return Section("The normal equation" if linear else "Newton's method", explanation, code)


def _normal_equation(plan: Plan) -> str:
    X = plan.exact_X
    if plan.problem.many_solutions:
        return f"theta_exact = np.linalg.pinv({X}, {plan.cutoff}) @ y"
    if not plan.delicate:
        return f"theta_exact = np.linalg.solve({_square(plan, X)}, {X}.T @ y)"
    return lines(
        plan.penalised and "# The penalty acts as extra rows, each asking one weight to be 0.",
        f"Q, R = np.linalg.qr({_stacked(plan, X)})",
        f"theta_exact = np.linalg.solve(R, Q{'[-m:]' * plan.penalised}.T @ y)",
    )


def _square(plan: Plan, rows: str) -> str:
    return f"{rows}.T @ {rows}" + " + np.diag(penalty)" * plan.penalised


def _stacked(plan: Plan, rows: str) -> str:
    return f"np.vstack([np.diag(np.sqrt(penalty)), {rows}])" if plan.penalised else rows


def _newton(plan: Plan) -> str:
    X = plan.exact_X
    finished = "slope @ step < 1e-24"
    if plan.separated:
        finished = f"slope @ step < 1e-10 or m * cost({X}, theta) < np.log(2)"
    return lines(
        "theta = np.zeros(X.shape[1])",
        block(
            f"for _ in range({MOST_STEPS}):",
            f"z, slope = {X} @ theta, gradient({X}, theta)",
            f"weighted = {X} * np.sqrt(sigmoid(z) * sigmoid(-z))[:, None]",
            _newton_step(plan),
            block(f"if {finished}:", "break"),
            block(
                f"while cost({X}, theta - step) > cost({X}, theta) + 1e-12:",
                "step = step / 2  # It overshot.",
            ),
            "theta = theta - step",
        ),
        "theta_exact = theta",
    )


def _newton_step(plan: Plan) -> str:
    if plan.problem.many_solutions:
        return lines(
            f"root = np.linalg.pinv(weighted, {plan.cutoff})", "step = m * root @ (slope @ root)"
        )
    if plan.delicate or plan.separated:
        return lines(
            f'R = np.linalg.qr({_stacked(plan, "weighted")}, mode="r")  # H = RᵀR / m',
            "step = m * np.linalg.solve(R, np.linalg.solve(R.T, slope))",
        )
    return lines(f"H = ({_square(plan, 'weighted')}) / m", "step = np.linalg.solve(H, slope)")
