"""The script's steps for one against all: the same fit for every class, and the winner."""

from ..solving.model import Model
from ..solving.one_vs_all import OneVsAll
from ..solving.problem import Problem
from ..textbook import redundant
from .data_code import class_literal, target_cells
from .dataset import Dataset
from .results_code import CAUSES, NO_SKLEARN, sklearn_estimator
from .solver_code import is_delicate, newton_calls, newton_steps
from .source import Section, blocks, bracketed, indented, literal, source_of

FIT = """
def fit_one_class(y, most_steps):
{solve}
    return theta_exact


labels = {labels}.to_numpy()
{most_steps}
classes = list(most_steps)
thetas = np.column_stack([fit_one_class(1.0 * (labels == k), most_steps[k]) for k in classes])
by_class = pd.DataFrame(np.column_stack(list(map(exact_basis.own_units, thetas.T))), names, classes)
print(by_class.to_string(float_format="{{:.6g}}".format))


def classify(table):
    return np.array(classes)[(exact_basis.design(table) @ thetas).argmax(axis=1)]


print(f"Right on {{np.mean(classify(data) == labels):.1%}} of the training rows.")
"""
COMPARE = """\
{costs}
for k, theta, expected in zip(classes, thetas.T, costs_in_the_app):
    J, _ = cost_and_gradient(X_exact, 1.0 * (labels == k), penalty, theta)
    if np.isclose(J, expected, rtol=1e-6, atol=0):
        print(f"The same cost as in the app: {{k}} against the rest.")
    else:
        print(f"DIFFERENT from the app: {{k}} costs {{J:.10g}}, not {{expected:.10g}}.")
        print({cause})"""
PREDICT = """\
probabilities = pd.Series(sigmoid(exact_basis.design(case)[0] @ thetas), classes)
print(probabilities.to_string(float_format="{:.10g}".format))
print(f"Predicted class: {classify(case)[0]}")"""
SKLEARN = """\
try:
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier
{no_sklearn}
else:
    model = OneVsRestClassifier({estimator})
    model.fit({columns}, [classes.index(label) for label in labels])
    same = np.array(classes)[model.predict({columns})] == classify(data)
    print(f"scikit-learn gives the same class for {{same.sum():,}} of {{m:,}} rows.")"""


def fit_every_class(problem: Problem, dataset: Dataset, fit: OneVsAll[Model]) -> Section:
    separated = fit.status == "separated"
    remarks = [
        "So far one class was told from the rest. Newton's method now does that for each class, "
        "and the highest probability wins."
    ]
    if separated:
        remarks.append(
            "A class that separates has no best weights, so it takes as many steps as the app "
            "did. Add a penalty λ."
        )
    steps = (
        f"{class_literal(dataset, label)}: {newton_steps(model)}"
        for label, model in fit.models.items()
    )
    parts = [
        FIT.format(
            solve=indented(newton_calls(problem, separated or is_delicate(problem), "most_steps")),
            labels=target_cells(dataset),
            most_steps=bracketed("most_steps = {", steps, "}"),
        )
    ]
    if separated and not is_delicate(problem):  # Otherwise the last step defined them.
        parts.insert(0, source_of(redundant.column_lengths, redundant.useful_directions))
    costs = (literal(model.cost) for model in fit.models.values())
    comparison = COMPARE.format(
        costs=bracketed("costs_in_the_app = [", costs, "]"),
        cause=literal(CAUSES["separated" if separated else "rounding"]),
    )
    return Section("One against all", remarks, blocks(*parts, comparison))


def predict_class() -> Section:
    remarks = ["Each probability comes from a model of its own, so they need not sum to 1."]
    return Section("Predict among all the classes", remarks, PREDICT)


def check_classes_with_sklearn(problem: Problem, fit: OneVsAll[Model]) -> Section:
    separated = fit.status == "separated"
    remarks = ["In practice you would call a library."]
    if separated:
        remarks.append("Where a class separates it stops elsewhere, so some rows may differ.")
    code = SKLEARN.format(
        no_sklearn=NO_SKLEARN,
        estimator=sklearn_estimator(problem, separated or is_delicate(problem))[1],
        columns="X_exact[:, 1:]" if problem.design.intercept else "X_exact",
    )
    return Section("The same with scikit-learn", remarks, code)
