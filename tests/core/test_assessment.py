import numpy as np
import pytest

import core
from core.assessment import Neighbours, assess
from core.common.wording import number
from core.validation import exact_fit


def assessed(X, y, degree=1, l2=0.0, giveaways=(), **options):
    problem = core.Problem(core.Design(core.prepare(X, y, **options), degree), l2=l2)
    return assess(
        problem, exact_fit(problem), Neighbours(problem.design, highest_degree=12), giveaways
    )


def wave(random, m):
    x = random.uniform(-3, 3, m)
    return x, np.sin(x) + random.normal(0, 0.25, m)


def test_each_kind_of_model_gets_its_name(random):
    x, y = wave(random, 400)
    assert assessed(x, y).kind == "underfit"
    assert assessed(x, y, degree=5).kind == "good"
    assert assessed(x, y, degree=5, l2=150).kind == "underfit"
    assert assessed(*wave(random, 20), degree=12).kind == "overfit"
    assert assessed(x, random.normal(size=400)).kind == "guessing"
    assert assessed(x, 3 * x + random.normal(0, 1e-3, 400)).kind == "too good"
    assert assessed(x, x > 0, kind="logistic").kind == "unknown"
    leak = assessed(np.column_stack([x, y]), y > 0, kind="logistic", giveaways=["x₂"])
    assert (leak.kind, leak.fixes[0].drop) == ("too good", ("x₂",))


def test_a_classifier_that_is_right_55_times_in_100_is_not_good(random):
    x = random.normal(size=20_000)
    found = assessed(x, 0.25 * x + random.logistic(size=20_000) > 0, kind="logistic")
    assert (found.kind, found.headline) == ("guessing", "Hardly better than guessing")


def test_a_log_is_offered_for_a_skewed_target_that_it_suits(random):
    X = random.normal(size=(600, 3))
    found = assessed(X, np.exp(X.sum(axis=1) / 2 + random.normal(0, 0.1, 600)))
    assert found.fixes[0].options == {"log_target": True}


@pytest.mark.parametrize("seed", range(30))
def test_every_sentence_and_fix_follows_from_the_scores(seed):
    random = np.random.default_rng(seed)
    x, y = wave(random, random.choice([15, 60, 500]))
    y = [y, random.normal(size=len(y)), np.exp(2 * y)][seed % 3]
    options = {"degree": random.choice([1, 3, 9]), "l2": random.choice([0, 0.1, 100])}
    if seed % 2:
        y, options["kind"] = y > np.median(y), "logistic"
    found = assessed(x, y, **options)
    if found.score is None:
        assert core.cross_validate(x, y, **options).unsettled
        return
    error, baseline = found.score.error, found.score.baseline
    assert error == core.cross_validate(x, y, **options).error
    assert found.kind not in ("good", "underfit") or error < baseline - found.score.gain.noise
    assert found.kind != "overfit" or error > 1.1 * found.training
    assert found.kind != "guessing" or ("below guessing" in found.reason) == (error < baseline)
    after = [core.cross_validate(x, y, **options | fix.options).error for fix in found.fixes]
    assert all(each < error for each in after)
    assert not after or f"to {number(after[0])}." in found.reason


def test_a_log_that_does_harm_is_the_first_thing_to_undo(random):
    x = random.lognormal(0, 0.8, 300)
    found = assessed(x, 10 * x + random.uniform(0, 1, 300), log_target=True)
    assert found.fixes[0].options == {"log_target": False}


@pytest.mark.parametrize("kind", ["linear", "logistic"])
def test_neighbours_are_searched_once_and_advise_each_penalty_afresh(random, monkeypatch, kind):
    x, y = wave(random, 200)
    y = y + random.logistic(size=200) / 4 > 0 if kind == "logistic" else y
    design = core.Design(core.prepare(x, y, kind), 2)
    neighbours, grids, sweep = Neighbours(design, highest_degree=12), [], core.assessment.sweep
    for l2 in (0.3, 3, 10, 300):
        problem, alone = core.Problem(design, l2=l2), assessed(x, y, 2, l2, kind=kind)
        with monkeypatch.context() as patch:
            patch.setattr("core.assessment.sweep", lambda *a: grids.append(len(a[1])) or sweep(*a))
            found = assess(problem, problem.exact, neighbours)
        assert (found.reason, found.fixes) == (alone.reason, alone.fixes)
    assert sum(degrees > 1 for degrees in grids) == 1
