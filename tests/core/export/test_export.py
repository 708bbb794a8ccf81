"""The exported script is run, and its numbers are compared with those of `core`."""

import inspect
import io
import itertools
import os
import re
import subprocess
import sys
import zipfile
from contextlib import redirect_stdout
from dataclasses import replace

import nbformat
import numpy as np
import pandas as pd
import pytest

from core import Design, Engineered, Problem, prepare, read_table
from core.data.engineering import OPERATIONS
from core.export import Export
from core.solving.methods import MOMENTUM
from core.textbook import descent, linear, logistic
from core.textbook.scaling import SCALINGS
from core.validation import hold_out
from datasets import CATALOGUE

# A learner should not be greeted by warnings.
pytestmark = pytest.mark.filterwarnings("error::DeprecationWarning", "error::FutureWarning")

KINDS = ["linear", "logistic"]
AWKWARD = [
    "=A1*2",
    "'=A1*2",
    "-rate; @home",
    '"""\nraise SystemExit\n"""',
    "'); raise SystemExit #",
    "back\\slash\\",
    "{m} {0} %s",
    "``` ![x](y) $z$",
    "line\u2028end\r\x0c",
    " größe 面积 ",
    "intercept",
    "training row",
    "NA",
    "007",
    "7",
]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def houses(kind="linear", m=120, blanks=False):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(
        {
            "size": rng.uniform(1, 4, m),
            "age": rng.integers(1, 9, m),
            "town": rng.choice(["Ash", "Elm", "elm ", "Oak"], m),
            "sold": pd.Timestamp("2015-03-01") + pd.to_timedelta(rng.integers(0, 3000, m), "D"),
        }
    )
    z = frame["size"] - 0.3 * frame["age"] + (frame["town"] == "Oak") + 2 * rng.normal(size=m)
    frame["y"] = z if kind == "linear" else np.where(z > 1.5, "yes", "no")
    return frame.mask(rng.random(frame.shape) < 0.06) if blanks else frame


def export_of(
    frame,
    kind="linear",
    features=None,
    *,
    target="y",
    positive=None,
    fill=False,
    held_out=False,
    degree=1,
    intercept=True,
    run=None,
    case=None,
    file_name="houses.csv",
    preparing=None,
    **settings,
):
    X = frame.drop(columns=target)
    examples = prepare(
        X, frame[target], kind, features=features, positive=positive, fill=fill, **preparing or {}
    )
    examples = hold_out(examples)[0] if held_out else examples
    problem = Problem(Design(examples, degree, intercept), **settings)
    descent = problem.descend(**(run or {"iterations": 25}))
    return Export(problem, descent, frame, file_name, X.dropna().iloc[0].to_dict() | (case or {}))


def execute(export, *cells):
    zipfile.ZipFile(io.BytesIO(export.archive())).extract(export.data_name)
    variables = {}
    for cell in cells or [export.script()]:
        exec(cell, variables)
    return variables


def assert_close(found, expected, digits):
    """Each number to its own digits, unless it is next to nothing beside the others."""
    floor = 1e-10 * np.abs(expected).max()
    np.testing.assert_allclose(found, expected, rtol=10.0**-digits, atol=floor)


def printed_by(export, *cells):
    with redirect_stdout(io.StringIO()) as console:
        variables = execute(export, *cells)
    return variables, console.getvalue()


def check(export, digits=7, sklearn=True):
    (found, printed), exact = printed_by(export), export.problem.exact
    print(printed, end="")
    assert digits < 7 or printed.count("The same as in the app") == 2
    assert list(found["coefficients"].index) == exact.names
    for model in (export.descent, exact):
        assert_close(found["coefficients"][model.method], model.coefficients, digits)
        assert found["costs"][model.method] == pytest.approx(model.cost, rel=10.0**-digits)
        prediction = model.predict(pd.DataFrame([export.case]))[0]
        assert found["predictions"][model.method] == pytest.approx(prediction, rel=10.0**-digits)
    if sklearn:
        assert_close(found["by_sklearn"], exact.coefficients, 4)
    return found


@pytest.mark.parametrize(
    ("kind", "scaling", "l2", "intercept", "centre"),
    list(itertools.product(KINDS, SCALINGS, [0.0, 3.0], [True, False], [True, False])),
)
def test_every_setting(kind, scaling, l2, intercept, centre):
    settings = {"scaling": scaling, "l2": l2, "intercept": intercept, "centre": centre}
    check(export_of(houses(kind), kind, ["size", "town", "age"], degree=2, **settings))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("degree", [1, 4])
def test_one_feature(kind, scaling, degree):
    check(export_of(houses(kind), kind, ["size"], degree=degree, scaling=scaling))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("fill", [False, True])
@pytest.mark.parametrize("held_out", [False, True])
def test_labels_dates_and_blanks(kind, fill, held_out):
    frame = houses(kind, blanks=True).set_axis(range(500, 380, -1))
    frame.loc[490, "size"] = -np.inf
    export = export_of(frame, kind, fill=fill, held_out=held_out, case={"town": " OAK"})
    assert check(export)["m"] == export.descent.m < len(frame)


@pytest.mark.parametrize("blanks", [False, True])
def test_a_blank_case_is_filled(blanks):
    features = ["size", "town", "sold", Engineered("ratio", ("size", "age"))]
    case = {"size": np.nan, "town": None, "sold": pd.NaT}
    check(export_of(houses(blanks=blanks), features=features, fill=True, case=case))


@pytest.mark.parametrize("case", [{"town": "Yew"}, {"age": 0.0}])
@pytest.mark.parametrize("fill", [False, True])
def test_an_unusable_case_is_not_predicted(case, fill):
    features = ["town", Engineered("log", ("age",))]
    export = export_of(houses(), features=features, case=case, fill=fill)
    assert "predictions" not in execute(export)
    assert "predicts nothing" in export.script()


@pytest.mark.parametrize("operation", OPERATIONS)
def test_engineered_features(operation):
    built = Engineered(operation, ("size", "age")[: OPERATIONS[operation].columns], power=-1.5)
    check(export_of(houses(blanks=True), features=["size", built], fill=True))


def test_whole_numbers_do_not_overflow():
    frame = houses().assign(age=lambda frame: frame["age"] * 10**9)
    check(export_of(frame, features=["town", Engineered("product", ("age", "age"))]))


@pytest.mark.parametrize("tick", ["1234ms", "7h"])
def test_dates_with_times(tick):
    times = pd.date_range("2024-05-06 07:08", periods=120, freq=tick, tz="Asia/Tokyo")
    check(export_of(houses().assign(sold=times)))


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        (["no", "yes"], "no"),
        (["-a", "=b", "NA"], "=b"),
        ([False, True], None),
        ([-1, 1], -1),
        ([0.1, 0.2, 0.3], 0.2),
        (["007", "7"], "007"),
    ],
)
def test_any_positive_label(labels, positive, capsys):
    frame = houses().assign(y=np.random.default_rng(2).choice(labels, 120))
    export = export_of(frame, "logistic", positive=positive)
    probability = check(export)["predictions"]["gradient descent"]
    target = export.descent.target
    label = target.positive if probability >= 0.5 else target.negative
    assert f"{probability:.10g}, so {label}\n" in capsys.readouterr().out


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize(("l2", "intercept"), [(0.0, True), (0.0, False), (2.0, True)])
def test_constant_and_redundant_columns(kind, scaling, l2, intercept):
    frame = houses(kind).assign(same=0.1, zero=0, feet=lambda frame: frame["size"] * 3.28)
    features = ["size", "same", "zero", "feet", "town"]
    export = export_of(frame, kind, features, scaling=scaling, l2=l2, intercept=intercept)
    assert export.problem.design.redundancy.found
    check(export, sklearn=intercept)


@pytest.mark.parametrize("scaling", SCALINGS)
def test_powers_of_a_constant_column(scaling):
    frame = houses().assign(same=0.1)
    found = check(export_of(frame, features=["same", "size"], degree=3, scaling=scaling))
    assert not found["coefficients"]["the normal equation"].filter(like="same").any()


def test_no_feature_varies():
    check(export_of(houses().assign(town="Ash"), features=["town"]), sklearn=False)


@pytest.mark.parametrize("l2", [0.0, 0.5])
def test_more_columns_than_rows(l2):
    check(export_of(houses(m=6), degree=3, l2=l2))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("first", "gap"), [(1900, 1), (1.7e9, 86_400)])
@pytest.mark.parametrize(
    "settings", [{}, {"centre": False}, {"scaling": "none"}, {"scaling": "max"}], ids=str
)
def test_a_cubic_far_from_zero(kind, first, gap, settings):
    frame = houses(kind).assign(time=first + gap * np.arange(120))
    check(export_of(frame, kind, ["time"], degree=3, **settings))


@pytest.mark.filterwarnings("ignore:.*ill-conditioned", "ignore:.*lbfgs")
@pytest.mark.parametrize("kind", KINDS)
def test_a_penalised_cubic_in_unscaled_years(kind):
    frame = houses(kind).assign(year=1900 + np.arange(120))
    export = export_of(frame, kind, ["year"], degree=3, scaling="none", l2=1.0)
    check(export, digits=6, sklearn=False)


@pytest.mark.parametrize("completely", [True, False])
@pytest.mark.parametrize("features", [["size", "town"], ["size", "town", "twice"]])
def test_separated_classes(completely, features):
    frame = houses("logistic").assign(twice=lambda frame: 2 * frame["size"])
    frame["y"] = frame["size"] > 2 if completely else (frame["y"] == "yes") | (frame.town == "Oak")
    export = export_of(frame, "logistic", features)
    assert "The classes separate" in export.script()
    check(export, digits=4, sklearn=False)


@pytest.mark.parametrize(
    ("run", "status"),
    [
        ({"alpha": None}, "converged"),
        ({"iterations": 0}, "unfinished"),
        ({"iterations": 3, "start": np.array([-4.0, 0.1])}, "unfinished"),
        ({"alpha": 5.0, "iterations": 10_000}, "diverged"),
    ],
)
def test_the_run_is_repeated_however_it_ended(run, status):
    export = export_of(houses(), features=["size"], run=run)
    assert export.descent.status == status
    check(export)


@pytest.mark.parametrize("l2", [0.0, 500.0])
def test_a_long_descent_does_not_reread_the_rows(l2):
    run = {"alpha": 1e-4, "iterations": 8_000}
    export = export_of(houses(m=5_000), run=run, l2=l2)
    assert "np.linalg.qr" in export.script()
    check(export)


@pytest.mark.parametrize("key", CATALOGUE)
def test_bundled_data(key):
    frame = read_table(CATALOGUE[key].path).frame
    target = frame.select_dtypes("number").columns[-1]
    check(export_of(frame.head(100), target=target, l2=0.1))


@pytest.mark.parametrize("kind", KINDS)
def test_awkward_text_stays_text(kind):
    rng = np.random.default_rng(3)
    frame = pd.DataFrame(rng.normal(size=(300, len(AWKWARD) + 1)), columns=[*AWKWARD, ""])
    frame["@label"] = rng.choice(AWKWARD, 300)
    frame["+date"] = pd.date_range("2020-01-01", periods=300)
    frame["=y"] = rng.normal(size=300) if kind == "linear" else rng.choice(AWKWARD[:4], 300)
    features = [*frame.columns[:-1], Engineered("product", (AWKWARD[3], AWKWARD[4]))]
    export = export_of(
        frame, kind, features, target="=y", l2=1.0, held_out=True, file_name=AWKWARD[3]
    )
    check(export)
    cells = nbformat.reads(export.notebook().decode(), as_version=4).cells
    words = "".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert not re.search("SystemExit|```|größe", words)


@pytest.mark.parametrize(
    ("file_name", "data_name"),
    [
        ("My houses.xlsx", "My_houses_clean.csv"),
        ("../../up.csv", "up_clean.csv"),
        ("C:\\files\\größe.csv", "größe_clean.csv"),
        ('"\n*', "data_clean.csv"),
        ("n" * 300, "n" * 40 + "_clean.csv"),
    ],
)
def test_the_archive_has_plain_names(file_name, data_name):
    archive = zipfile.ZipFile(io.BytesIO(export_of(houses(), file_name=file_name).archive()))
    assert archive.namelist() == ["regression.py", "regression.ipynb", data_name]


def test_the_archive_runs_by_itself():
    export = export_of(houses(blanks=True), fill=True, degree=2)
    zipfile.ZipFile(io.BytesIO(export.archive())).extractall()
    command = [sys.executable, "-I", "-X", "utf8", "-W", "error::RuntimeWarning", "regression.py"]
    printed = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
    for model in (export.descent, export.problem.exact):
        number = re.search(f"Prediction by {model.method}: (.*)", printed)[1]
        assert float(number) == pytest.approx(model.predict(pd.DataFrame([export.case]))[0])


@pytest.mark.parametrize("kind", KINDS)
def test_the_notebook_prints_what_the_script_does(kind, capsys):
    export = export_of(houses(kind), kind, degree=2)
    notebook = nbformat.reads(export.notebook().decode(), as_version=4)
    nbformat.validate(notebook)
    execute(export, *(cell.source for cell in notebook.cells if cell.cell_type == "code"))
    printed = capsys.readouterr().out
    check(export)
    assert printed == capsys.readouterr().out


def test_scikit_learn_is_optional(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "sklearn.linear_model", None)
    check(export_of(houses()), sklearn=False)
    assert "pip install scikit-learn" in capsys.readouterr().out


def test_a_plain_fit_gets_a_plain_script():
    export = export_of(houses(), features=["size"], scaling="none")
    script = Export(export.problem, export.descent, export.frame, "houses.csv").script()
    assert not re.search("dumm|sigmoid|origin|powers|lstsq|dropna|fillna|town|Predict", script)


@pytest.mark.parametrize(
    ("kind", "functions"),
    [
        ("linear", [linear.cost_and_gradient, linear.normal_equation]),
        ("logistic", [logistic.cost_and_gradient, logistic.newton]),
    ],
)
def test_the_solvers_are_the_textbooks(kind, functions):
    script = export_of(houses(kind), kind).script()
    assert all(inspect.getsource(f) in script for f in [*functions, descent.gradient_descent])


@pytest.mark.parametrize("encoding", ["cp1252", "ascii", "utf-8"])
def test_the_script_runs_on_any_console(encoding):
    frame = houses().rename(columns={"size": "面积"})
    frame["y"] = np.where(frame["y"] > 1.5, "да", "нет")
    export = export_of(frame, "logistic", ["面积"], degree=5, l2=1.0, file_name="дома.csv")
    zipfile.ZipFile(io.BytesIO(export.archive())).extractall()
    console = os.environ | {"PYTHONIOENCODING": encoding}
    run = subprocess.run([sys.executable, "regression.py"], capture_output=True, env=console)
    assert (run.returncode, run.stderr) == (0, b"")
    assert run.stdout.count(b"The same as in the app") == 2
    assert "面积⁵".encode(encoding, "backslashreplace") in run.stdout


def test_the_script_says_when_it_differs_from_the_app():
    export = export_of(houses(), features=["size"])
    printed = printed_by(export, export.script().replace(", 25\n", ", 24\n"))[1]
    assert "DIFFERENT from the app: gradient descent" in printed
    assert f"{export.descent.coefficients.iloc[1]:.10g}" in printed
    assert "The same as in the app: the normal equation" in printed


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("l2", [0.0, 1.0])
@pytest.mark.parametrize("column", ["year", "skewed", "far"])
def test_an_extreme_fit_runs_and_claims_no_more_than_is_true(kind, l2, column):
    skewed = np.exp(3 * np.random.default_rng(0).normal(size=120))
    frame = houses(kind).assign(year=1900 + np.arange(120), skewed=skewed)
    frame["far"] = np.append(frame["size"][1:], 1e12)
    degree = 1 if column == "far" else 6
    export = export_of(frame, kind, [column], degree=degree, scaling="none", l2=l2)
    (found, printed), exact = printed_by(export), export.problem.exact
    if f"DIFFERENT from the app: {exact.method}" not in printed:
        assert found["costs"][exact.method] == pytest.approx(exact.cost, rel=1e-6)
        assert_close(found["coefficients"][exact.method], exact.coefficients, 5)


@pytest.mark.parametrize(("threshold", "label"), [(0.01, "yes"), (0.99, "no")])
def test_the_class_follows_the_threshold(threshold, label):
    export = replace(export_of(houses("logistic"), "logistic"), threshold=threshold)
    assert printed_by(export)[1].count(f", so {label}\n") == 2


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("fill", [False, True])
@pytest.mark.parametrize("action", ["merged_labels", "dropped_labels"])
@pytest.mark.parametrize("label", ["Ash", "Oak"])
def test_merged_and_dropped_labels(kind, fill, action, label):
    case = {"town": label if action == "merged_labels" else "Elm"}
    labels = {action: (("town", label),)}
    export = export_of(houses(kind, blanks=True), kind, fill=fill, preparing=labels, case=case)
    assert sum("town" in name for name in check(export)["names"]) == 1


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("iterations", [25, None])
def test_momentum(kind, iterations):
    export = export_of(houses(kind), kind, run={"method": MOMENTUM, "iterations": iterations})
    assert inspect.getsource(descent.momentum_descent) in export.script()
    check(export)


def test_a_logged_target():
    frame = houses(blanks=True).assign(y=lambda frame: np.exp(frame["y"] / 3))
    check(export_of(frame, preparing={"log_target": True}))


@pytest.mark.parametrize("case", [{"street": "new"}, {"town": "Yew"}])
def test_pooled_and_unseen_labels(case):
    frame = houses().assign(street=[f"s{i}" if i % 3 else f"main {i % 2}" for i in range(120)])
    frame.loc[:50, "town"] = "Oak"
    check(export_of(frame, fill=True, preparing={"pool_labels": True}, case=case))
