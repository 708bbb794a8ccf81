"""The script is run under a log target, one against all, pooled labels and momentum."""

import io
import json
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

from core import Design, Problem, prepare
from core.export import Export, coefficients_table
from core.solving.methods import METHODS
from core.validation import exact_fit, hold_out

pytestmark = pytest.mark.filterwarnings("error::DeprecationWarning", "error::FutureWarning")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the script, or the notebook's cells, and gives its variables and what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(export, notebook=False):
        zipfile.ZipFile(io.BytesIO(export.archive())).extract(export.data_name)
        cells = json.loads(export.notebook())["cells"]
        variables = {}
        for source in (
            [c["source"] for c in cells if c["cell_type"] == "code"]
            if notebook
            else [export.script()]
        ):
            exec(source, variables)
        return variables, capsys.readouterr().out

    return run


def export_of(frame, kind, case, solver="momentum", l2=0.0, held_out=False, **options):
    examples = prepare(frame.drop(columns="y"), frame["y"], kind, **options)
    problem = Problem(Design(hold_out(examples)[0] if held_out else examples), l2=l2)
    descent = problem.descend(iterations=40, method=METHODS[solver])
    return Export(problem, descent, frame, "mine.csv", case)


def flowers(labels):
    X, y = load_iris(return_X_y=True, as_frame=True)
    return X.assign(y=np.array(labels)[y])


@pytest.mark.parametrize("notebook", [False, True])
@pytest.mark.parametrize("labels", [["=a", 'b "{0}"', "NA"], [10, 0, 2.5], [10, 0, 2]])
def test_every_class_is_fitted_as_by_scikit_learn(run, labels, notebook):
    frame = flowers(labels)
    X = frame.drop(columns="y")
    export = export_of(frame, "one_vs_all", X.iloc[60].to_dict(), l2=1.0, positive=labels[0])
    found, printed = run(export, notebook)

    scaled = (X - X.mean()) / X.std(ddof=0)
    oracle = OneVsRestClassifier(LogisticRegression(solver="newton-cholesky", tol=1e-12))
    oracle.fit(scaled, [labels.index(label) for label in frame["y"]])
    assert list(found["classify"](X)) == [labels[k] for k in oracle.predict(scaled)]
    shares = found["probabilities"].loc[labels] / found["probabilities"].sum()
    assert_allclose(shares, oracle.predict_proba(scaled)[60], rtol=1e-7)
    assert "DIFFERENT" not in printed and printed.count("The same cost as in the app") == 3
    assert "the same class for 150 of 150 rows" in printed

    table = coefficients_table(export.descent, exact_fit(export.problem))
    assert_allclose(table.iloc[:, 1], found["coefficients"].iloc[:, 0], rtol=1e-7)
    assert_allclose(table.iloc[:, 2:], found["by_class"], rtol=1e-7)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("shown", ["a", "c"])
def test_a_class_that_separates_still_leaves_every_row_classified(run, shown):
    frame = flowers(["a", "b", "c"])
    export = export_of(frame, "one_vs_all", None, positive=shown, held_out=True)
    found, printed = run(export)
    assert list(found["classify"](frame)) == list(exact_fit(export.problem).classify(frame))
    assert re.findall(r"same cost as in the app: (\w)", printed)[-2:] == ["b", "c"]


@pytest.mark.parametrize("solver", METHODS)
@pytest.mark.parametrize("street", ["s1", "s29", "a new one"])
def test_a_log_target_with_pooled_labels(run, solver, street):
    rng = np.random.default_rng(0)
    streets = [f"s{k}" for k in range(30) for _ in range(12 if k < 5 else 2)]
    frame = pd.DataFrame({"size": rng.uniform(1, 4, 110), "street": streets})
    frame["y"] = np.exp(frame["size"] + rng.normal(0, 0.3, 110))
    case = {"size": 2.0, "street": street}
    export = export_of(frame, "linear", case, solver, log_target=True, pool_labels=True)
    found, printed = run(export)

    def columns(table):
        return np.column_stack([table["size"], *(table["street"] == f"s{k}" for k in range(5))])

    oracle = LinearRegression().fit(columns(frame), np.log(frame["y"]))
    expected = np.exp(oracle.predict(columns(pd.DataFrame([case]))))
    assert_allclose(found["predictions"]["the normal equation"], expected, rtol=1e-9)
    assert printed.count("The same as in the app") == 2
    titles = coefficients_table(export.descent, export.problem.exact).columns
    assert titles[-1] == "the normal equation: log(y)"


def test_a_new_label_counts_as_the_baseline_when_blanks_are_filled(run):
    frame = pd.DataFrame({"town": list("aabbcc"), "y": [1.0, 3, 5, 6, 9, 8]})
    found, _ = run(export_of(frame, "linear", {"town": "new"}, fill=True, pool_labels=True))
    assert found["predictions"]["the normal equation"] == pytest.approx(2)
