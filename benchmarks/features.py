"""Everything else that `core` does for a page, on small, large and ten times larger tables."""

from dataclasses import replace

import numpy as np

import core
from core import export
from core.assessment import Neighbours, assess
from core.inference import Uncertainty
from core.misses import misses
from core.prediction import with_predictions
from core.solving.methods import MOMENTUM
from core.teaching import practice
from core.teaching.pictures.refitted import more_rows
from core.teaching.stage.reel import Reel
from core.teaching.stage.terrain import Terrain
from core.validation import compare, hold_out, mark, rank_features
from pages.ui.workspace import files, saved
from pages.ui.workspace.document import View
from pages.ui.workspace.value import OwnTable, Workspace

from .pages import big_csv
from .timing import Work, heading, milliseconds, row, seconds

SIZES = (1_000, 100_000, 1_000_000)


def features(m: int) -> dict[str, Work]:
    content = big_csv(m)
    frame = core.read_table(content).frame
    random = np.random.default_rng()
    frame["town"] = random.choice(list("abcd"), m)
    X, y = frame.drop(columns=["y", "class"]), frame["y"]
    numbers, positive = X.drop(columns="town"), np.exp(y / 10)
    problem = core.Problem(core.Design(core.prepare(X, y)))
    descent = problem.descend()
    fewer = core.Problem(core.Design(core.prepare(X.drop(columns="x0"), y)))
    classes = core.prepare(X, frame["class"], "logistic")
    training, test = hold_out(problem.examples)
    neighbours = Neighbours(problem.design)
    trained = problem.on(training).exact
    workspace = Workspace(current="a", tables={"a": OwnTable(files.describe("a.csv", content))})
    saved_work = saved.write(workspace, View("linear", {}), lambda digest: content)

    def second_verdict(examples: core.Examples) -> object:
        fresh = core.Problem(core.Design(examples))
        return assess(fresh, fresh.exact, Neighbours(fresh.design))

    def after_a_new_penalty() -> object:
        penalised = replace(problem, l2=random.uniform(1, 10))
        return assess(penalised, penalised.exact, neighbours)

    after_a_new_penalty()
    return {
        "Read the file": lambda: core.read_table(content),
        "Suggest a target and features": lambda: core.suggest(frame, "linear"),
        "Exact fit, with a text column": lambda: core.fit(X, y),
        "The same, of the target's log": lambda: core.fit(X, positive, log_target=True),
        "Logistic fit, with a text column": lambda: core.fit(X, frame["class"], "logistic"),
        "One against all, four classes": lambda: core.fit(numbers, frame["town"], "one_vs_all"),
        "Descent with momentum": lambda: problem.descend(method=MOMENTUM),
        "The second verdict, with its fit": lambda: second_verdict(problem.examples),
        "The same, after a new λ": after_a_new_penalty,
        "The same, logistic": lambda: second_verdict(classes),
        "Compare with a pin": lambda: compare(
            problem.on(problem.examples), fewer.on(fewer.examples)
        ),
        "Hold out a test set": lambda: hold_out(problem.examples),
        "Mark the test set": lambda: mark(trained, training, test),
        "Misses and influence": lambda: misses(problem, problem.exact),
        "Rank the features": lambda: rank_features(problem, frame, list(X.columns), ["class"]),
        "The learning curve": lambda: more_rows(problem.on(problem.examples)),
        "Descent": problem.descend,
        "Fit metrics": lambda: problem.family.metrics(problem.scores(descent), problem.examples.y),
        "Standard errors": lambda: Uncertainty.of(problem).coefficients(),
        "The stage's landscape": lambda: Terrain(problem, (1, 2)).drawing(
            Reel.of(descent.run), descent.names
        ),
        "Exercises": lambda: practice.exercises("multivariate", problem, descent),
        "Check my numbers": lambda: practice.check_numbers(problem, cost="9", alpha=0.1, steps=99),
        "Predict every row, with intervals": lambda: with_predictions(problem, descent, frame),
        "Export the script and data": lambda: export.Export(problem, descent, frame, "a").archive(),
        "Save the work": lambda: saved.write(workspace, View("linear", {}), lambda digest: content),
        "Open saved work": lambda: saved.read(saved_work),
    }


def main() -> None:
    times = [{name: seconds(work) for name, work in features(m).items()} for m in SIZES]
    heading("Feature, ms", *(f"{m:,} rows" for m in SIZES))
    for name in times[0]:
        row(name, *(milliseconds(each[name]) for each in times))
