"""The script's last steps: its results, and checking them against the app and scikit-learn."""

import pandas as pd

from ..solving.model import Descent, Model
from ..solving.problem import Problem
from .solver_code import is_delicate
from .source import Section, bracketed, literal

SHOW = """\
{names}
coefficients = pd.DataFrame({{
    {descent}: basis.own_units(theta_descent),
    {exact}: exact_basis.own_units(theta_exact),
}}, index=names)
print(coefficients.to_string(float_format="{{:.10g}}".format))

costs = {{{descent}: J_descent, {exact}: J_exact}}
for method, J in costs.items():
    print(f"Cost by {{method}}: {{J:.10g}}")"""
COMPARE = """\
{in_the_app}
reach = np.abs(Basis("none").design(data)).max(axis=0)  # How far a coefficient can move f.
dust = 1e-9 * np.abs(y).max()
for method, expected in in_the_app.items():
    ours, theirs = coefficients[method] * reach, expected["coefficients"] * reach
    same_cost = np.isclose(costs[method], expected["cost"], rtol=1e-6, atol=dust**2)
    if same_cost and np.allclose(ours, theirs, rtol=1e-6, atol=dust):
        print(f"The same as in the app: {{method}}.")
    else:
        print(f"DIFFERENT from the app: {{method}}. Its cost is {{expected['cost']:.10g}}, with")
        print(pd.Series(expected["coefficients"], names).to_string(float_format="{{:.10g}}".format))
        print({cause})"""
CAUSES = {
    "diverged": "A run that diverges magnifies rounding, so two right programs drift apart.",
    "separated": "With no best weights, each solver stops at a different place on the way.",
    "redundant": "With the same cost, these are two of the many equally good fits.",
    "rounding": "Unless you changed something, this is rounding, which the app guards against.",
}
PREDICT = """\
{case}
predictions = {{
    {descent}: {by_descent},
    {exact}: {by_exact},
}}
"""
SAY_VALUE = """\
for method, f in predictions.items():
    print(f"Prediction by {method}: {f:.10g}")"""
SAY_CLASS = """\
threshold = {threshold}
for method, f in predictions.items():
    label = {positive} if f >= threshold else {negative}
    print(f"Prediction by {{method}}: {{f:.10g}}, so {{label}}")"""
NO_SKLEARN = """\
except ImportError:
    print("To compare with it: pip install scikit-learn")"""
SKLEARN = """\
try:
    from sklearn.linear_model import {name}
{no_sklearn}
else:
    model = {estimator}
    model.fit({columns}, y)
    by_sklearn = pd.Series(exact_basis.own_units({theta}), names)
    print("By scikit-learn:")
    print(by_sklearn.to_string(float_format="{{:.10g}}".format))"""


def show_results(descent: Descent, exact: Model) -> Section:
    names = bracketed("names = [", map(literal, exact.names), "]")
    remarks = ["The coefficients are in the data's own units. The cost includes any penalty."]
    if exact.target.logged:
        remarks.append("Both are of y, the target's logarithm.")
    code = SHOW.format(names=names, descent=literal(descent.method), exact=literal(exact.method))
    return Section("The results", remarks, code)


def compare_with_app(problem: Problem, descent: Descent) -> Section:
    def entry(model: Model) -> str:
        coefficients = bracketed('"coefficients": [', map(literal, model.coefficients), "]")
        figures = [f'"cost": {literal(model.cost)}', coefficients]
        return bracketed(f"{literal(model.method)}: {{", figures, "}")

    otherwise = CAUSES["redundant" if problem.many_solutions else "rounding"]
    code = COMPARE.format(
        in_the_app=bracketed("in_the_app = {", map(entry, [descent, problem.exact]), "}"),
        cause=literal(CAUSES.get(descent.status, otherwise)),
    )
    remarks = [
        "This script is written for reading, without the app's numerical care, so on an extreme "
        "fit it can differ. It checks that 6 digits agree."
    ]
    return Section("Compare with the app", remarks, code)


def predict_case(descent: Descent, exact: Model, case: pd.DataFrame, threshold: float) -> Section:
    remarks = ["A new case takes the same steps as the training rows. Change it and run again."]
    output, say = "np.exp({})" if exact.target.logged else "{}", SAY_VALUE
    if exact.target.classes:
        remarks.append("The prediction is the probability of that one class against the rest.")
        output = "sigmoid({})"
    elif exact.family.classifies:
        remarks.append("The prediction is the probability of the positive label.")
        positive, negative = literal(exact.target.positive), literal(exact.target.negative)
        output = "sigmoid({})"
        say = SAY_CLASS.format(threshold=literal(threshold), positive=positive, negative=negative)
    cells = (f"{literal(str(name))}: [{_only_cell(column)}]" for name, column in case.items())
    code = PREDICT.format(
        case=bracketed("case = pd.DataFrame({", cells, "})"),
        descent=literal(descent.method),
        exact=literal(exact.method),
        by_descent=output.format("basis.design(case)[0] @ theta_descent"),
        by_exact=output.format("exact_basis.design(case)[0] @ theta_exact"),
    )
    return Section("Predict", remarks, code + say)


def _only_cell(column: pd.Series) -> str:
    blank_label = column.dtype == "category" and column.hasnans
    return "None" if blank_label else literal(column.iloc[0])


def check_with_sklearn(problem: Problem) -> Section:
    remarks = ["In practice you would call a library."]
    if is_delicate(problem):
        remarks.append("These columns leave the best fit hard to pin down, so it may differ.")
    name, estimator = sklearn_estimator(problem, is_delicate(problem))
    columns, theta = "X_exact[:, 1:]", "np.append(model.intercept_, model.coef_)"
    if not problem.design.intercept:
        columns, theta = "X_exact", "model.coef_.ravel()"
    code = SKLEARN.format(
        name=name, no_sklearn=NO_SKLEARN, estimator=estimator, columns=columns, theta=theta
    )
    return Section("The same with scikit-learn", remarks, code)


def sklearn_estimator(problem: Problem, delicate: bool) -> tuple[str, str]:
    """Its name, and the call that makes it."""
    name, options = _estimator(problem, delicate)
    if not problem.design.intercept:
        options.append("fit_intercept=False")
    return name, f"{name}({', '.join(options)})"


def _estimator(problem: Problem, delicate: bool) -> tuple[str, list[str]]:
    l2 = literal(problem.l2)
    if problem.family.classifies:
        solver = "newton-cg" if delicate and not problem.l2 else "newton-cholesky"
        strength = f"C=1 / {l2}" if problem.l2 else "C=np.inf"
        return "LogisticRegression", [strength, f'solver="{solver}"', "tol=1e-10"]
    return ("Ridge", [f"alpha={l2}", 'solver="svd"']) if problem.l2 else ("LinearRegression", [])
