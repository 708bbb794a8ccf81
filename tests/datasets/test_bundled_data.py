"""The bundled data is what it says it is, and each lesson comes true."""

import numpy as np
import pandas as pd

from core import Design, Engineered, Problem, prepare, read_table
from core.validation import score
from datasets import CATALOGUE


def opened(key, **changes):
    """The problem on the first page that offers the set, which is where its lesson shows."""
    page, preset = next(iter(CATALOGUE[key].pages.items()))
    settings, frame = preset | changes, read_table(CATALOGUE[key].path).frame
    examples = prepare(
        frame,
        frame[settings["target"]],
        "logistic" if page == "logistic" else "linear",
        features=settings["features"],
        positive=settings.get("positive"),
    )
    design = Design(examples, settings.get("degree", 1))
    return Problem(design, settings.get("scaling", "zscore"), l2=settings.get("l2", 0))


def accuracy(problem):
    return np.mean((problem.scores(problem.exact) >= 0) == problem.examples.y)


def steps(problem):
    return problem.bowl.steps_needed(problem.bowl.curvature.safe_alpha)


def test_the_cars_of_1981_say_so():
    cars = pd.read_csv(CATALOGUE["cars"].path)
    assert list(cars["year"].unique()) == list(range(1970, 1983))
    assert list(cars["year"].value_counts()[[1980, 1981, 1982]]) == [29, 29, 31]
    assert cars["name"].str.startswith("honda accord").sum() == 4


def test_the_co2_record_is_credited_as_scripps_asks():
    assert CATALOGUE["co2"].licence == "CC BY 4.0"
    assert "Scripps Institution of Oceanography at UC San Diego" in CATALOGUE["co2"].source


def test_flats_diverge_at_an_alpha_of_one():
    assert opened("flats").descend().status == "converged"
    assert opened("flats").descend(1.0).status == "diverged"


def test_houses_gain_from_the_area():
    area = Engineered("product", ("frontage (m)", "depth (m)"))
    features = [*CATALOGUE["houses"].pages["multivariate"]["features"], area]
    assert score(opened("houses", features=features)).error < 0.7 * score(opened("houses")).error


def test_the_curve_is_missed_by_degree_1_and_chased_by_degree_12():
    line, cubic, wild = (score(opened("curve", degree=d)).error for d in (1, 3, 12))
    assert opened("curve").examples.m == 20
    assert min(line, wild) > 1.5 * cubic


def test_tumours_separate_with_all_30_measurements():
    assert accuracy(opened("tumours")) > 0.85
    features = list(pd.read_csv(CATALOGUE["tumours"].path).columns.drop("diagnosis"))
    assert len(features) == 30
    assert opened("tumours", features=features).exact.status == "separated"


def test_exams_have_a_best_fit_with_either_feature_or_both():
    for features in (["hours studied", "hours slept"], ["hours studied"], ["hours slept"]):
        assert opened("exam", features=features).exact.status == "converged"


def test_the_ring_needs_a_circle():
    assert accuracy(opened("ring", degree=1)) < 0.75 < 0.85 < accuracy(opened("ring"))
    *_, across, both, up = opened("ring").exact.coefficients
    least, most = np.linalg.eigvalsh([[across, both / 2], [both / 2, up]])
    assert 1 <= np.sqrt(least / most) < 1.25


def test_penguins_have_blanks_and_text():
    frame = pd.read_csv(CATALOGUE["penguins"].path)
    assert frame.isna().any(axis=None) and len(frame.select_dtypes(exclude="number").columns) > 1


def test_engel_crawls_without_scaling():
    assert opened("engel").examples.X.max() > 2_000
    assert steps(opened("engel", scaling="none")) > 10_000 * steps(opened("engel"))


def test_cars_are_slowed_by_features_that_rise_together():
    assert np.corrcoef(opened("cars").examples.X[:, :3].T).min() > 0.8
    apart = opened("cars", features=["weight (lb)", "year", "origin"])
    assert steps(opened("cars")) > 3 * steps(apart)


def test_co2_speeds_up():
    assert opened("co2").exact.coefficients.iloc[-1] > 0
    assert score(opened("co2")).error < 0.9 * score(opened("co2", degree=1)).error


def test_ice_cream_has_no_single_best_fit():
    assert opened("ice_cream").many_solutions
