"""The script's last steps: printing the results, and checking them with scikit-learn."""

import pandas as pd

from .design_code import own_units, term_names
from .plan import Plan
from .source import Section, block, bracketed, lines, literal


def show_results(plan: Plan) -> Section:
    explanation = lines(
        bool(plan.steps) and "θ belongs to the scaled columns, so undo the scaling.",
        "The coefficients are in the data's own units.",
        plan.penalised and "The cost includes the penalty.",
    )
    coefficients = _by_method(
        plan, "own_units(theta_descent)", f"own_units(theta_exact{plan.exact_basis})"
    )
    costs = _by_method(plan, "cost(X, theta_descent)", f"cost({plan.exact_X}, theta_exact)")
    code = lines(
        own_units(plan),
        "\n",
        term_names(plan),
        bracketed("coefficients = pd.DataFrame({", coefficients, "}, index=names)"),
        'print(coefficients.to_string(float_format="{:.10g}".format))',
        "",
        bracketed("costs = {", costs, "}"),
        block("for method, J in costs.items():", 'print(f"Cost by {method}: {J:.10g}")'),
    )
    return Section("Compare the results", explanation, code)


def predict_case(plan: Plan, case: pd.DataFrame) -> Section:
    linear, target = plan.problem.is_linear, plan.problem.examples.target
    explanation = lines(
        "A new case goes through the same steps as the training rows. Change it and run again.",
        not linear and "The prediction is the probability of the positive label.",
    )
    cells = (f"{literal(str(name))}: [{_only_cell(column)}]" for name, column in case.items())
    scores = "design(case)[0] @ theta_descent", f"design(case{plan.exact_basis})[0] @ theta_exact"
    outputs = scores if linear else (f"sigmoid({z})" for z in scores)
    label = f"label = {literal(target.positive)} if f >= 0.5 else {literal(target.negative)}"
    code = lines(
        bracketed("case = pd.DataFrame({", cells, "})"),
        bracketed("predictions = {", _by_method(plan, *outputs), "}"),
        block(
            "for method, f in predictions.items():",
            not linear and label,
            'print(f"Prediction by {method}: {f:.10g}' + ('")' if linear else ', so {label}")'),
        ),
    )
    return Section("Predict", explanation, code)


def _only_cell(column: pd.Series) -> str:
    blank_label = column.dtype == "category" and column.hasnans
    return "None" if blank_label else literal(column.iloc[0])


def _by_method(plan: Plan, descent: str, exact: str) -> list[str]:
    return [f'"gradient descent": {descent}', f"{literal(plan.problem.exact.method)}: {exact}"]


def check_with_sklearn(plan: Plan) -> Section:
    explanation = lines(
        "In practice you would call a library. Given the same columns, it finds the same fit.",
        plan.separated and "Here there is no best fit, so it stops somewhere else on the way.",
        plan.delicate and "These columns are so ill-conditioned that it may lose digits.",
    )
    estimator, options = _estimator(plan)
    if not plan.intercept:
        options.append("fit_intercept=False")
    theta = "np.append(model.intercept_, model.coef_)" if plan.intercept else "model.coef_.ravel()"
    code = lines(
        block("try:", f"from sklearn.linear_model import {estimator}"),
        block("except ImportError:", 'print("To compare with it: pip install scikit-learn")'),
        block(
            "else:",
            f"model = {estimator}({', '.join(options)})",
            *_logistic_penalty(plan),
            f"model.fit({plan.exact_X}{'[:, 1:]' * plan.intercept}, y)",
            f"theta = {theta}",
            f"by_sklearn = pd.Series(own_units(theta{plan.exact_basis}), index=names)",
            'print("By scikit-learn:")',
            'print(by_sklearn.to_string(float_format="{:.10g}".format))',
        ),
    )
    return Section("The same with scikit-learn", explanation, code)


def _logistic_penalty(plan: Plan) -> list[str]:
    if plan.problem.is_linear:
        return []
    l2 = literal(plan.problem.l2)
    inverse = f"1 / {l2}" if plan.penalised else "np.inf"
    return [
        "# The penalty is alpha from scikit-learn 1.10 on, and its inverse, C, before that.",
        f'penalty = {{"alpha": {l2}}} if hasattr(model, "alpha") else {{"C": {inverse}}}',
        "model.set_params(**penalty)",
    ]


def _estimator(plan: Plan) -> tuple[str, list[str]]:
    problem, l2 = plan.problem, literal(plan.problem.l2)
    if not problem.is_linear:
        singular = problem.many_solutions or plan.separated
        solver = "newton-cg" if singular else "newton-cholesky"
        return "LogisticRegression", [f'solver="{solver}"', "tol=1e-10"]
    if plan.penalised:
        return "Ridge", [f"alpha={l2}", *['solver="svd"'] * plan.delicate]
    # By default it drops any direction a million times weaker than the strongest.
    tolerance = plan.cutoff if problem.many_solutions else "1e-15"
    return "LinearRegression", [f"tol={tolerance}"] * plan.delicate
