"""Everything else that `core` does for a page, on small, large and ten times larger tables."""

import numpy as np

import core
from core import export
from core.data.columns import strength
from core.data.profile import TableProfile
from core.inference import Uncertainty
from core.prediction import with_predictions
from core.teaching import practice
from core.teaching.stage.reel import Reel
from core.teaching.stage.terrain import Terrain

from .pages import big_csv
from .timing import Work, heading, milliseconds, row, seconds

SIZES = (1_000, 100_000, 1_000_000)


def features(m: int) -> dict[str, Work]:
    content = big_csv(m)
    frame = core.read_table(content).frame
    frame["town"] = np.random.default_rng().choice(list("abcd"), m)
    X, y = frame.drop(columns=["y", "class"]), frame["y"]
    problem = core.Problem(core.Design(core.prepare(X, y)))
    descent = problem.descend()

    def profile() -> object:
        profiles = TableProfile(frame).columns
        return [strength(profile, profiles["y"]) for profile in profiles.values()]

    return {
        "Read the file": lambda: core.read_table(content),
        "Profile the columns": profile,
        "Exact fit, with a text column": lambda: core.fit(X, y),
        "Logistic fit, with a text column": lambda: core.fit(X, frame["class"], "logistic"),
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
    }


def main() -> None:
    times = [{name: seconds(work) for name, work in features(m).items()} for m in SIZES]
    heading("Feature, ms", *(f"{m:,} rows" for m in SIZES))
    for name in times[0]:
        row(name, *(milliseconds(each[name]) for each in times))
