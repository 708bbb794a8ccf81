"""What the verdict says is so, and what it offers works."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn import datasets

import core
from core.common.limits import LONGEST_OFFERED_RUN
from core.solving.methods import METHODS
from core.verdict import judge


def judged(
    frame,
    target,
    kind,
    features=None,
    degree=1,
    alpha=None,
    iterations=None,
    solver="gradient_descent",
    **options,
):
    labels = {k: options.pop(k) for k in ("merged_labels", "dropped_labels") if k in options}
    features = features or [name for name in frame if name != target]
    examples = core.prepare(frame[features], frame[target], kind, **labels)
    problem = core.Problem(core.Design(examples, degree), **options)
    descent = problem.descend(alpha, iterations, patience=20_000, method=METHODS[solver])
    return judge(problem, descent), problem, descent


def pressed(fix, frame, target, kind, **setup):
    features = [x for x in setup.get("features") or frame if x != target and x not in fix.drop]
    return judged(frame, target, kind, **setup | fix.options | {"features": features})


def real_tables():
    for name, target, kind in [
        ("longley", "TOTEMP", "linear"),
        ("stackloss", "STACKLOSS", "linear"),
        ("statecrime", "murder", "linear"),
        ("grunfeld", "invest", "linear"),
        ("spector", "GRADE", "logistic"),
        ("anes96", "vote", "logistic"),
    ]:
        yield pytest.param(getattr(sm.datasets, name).load_pandas().data, target, kind, id=name)
    for name, kind in [("diabetes", "linear"), ("iris", "logistic"), ("wine", "logistic")]:
        yield pytest.param(
            getattr(datasets, f"load_{name}")(as_frame=True).frame, "target", kind, id=name
        )


SETUPS = [
    {},
    {"scaling": "none"},
    {"scaling": "max", "l2": 1.0},
    {"iterations": 3},
    {"alpha": 50.0},
    {"alpha": 1e-6},
    {"l2": 1e9},
    {"degree": 2},
]


@pytest.mark.parametrize("setup", SETUPS, ids=str)
@pytest.mark.parametrize(("frame", "target", "kind"), list(real_tables()))
def test_every_fix_does_what_it_says_on_real_tables(frame, target, kind, setup):
    verdict, problem, descent = judged(frame, target, kind, **setup)
    assert bool(verdict.fixes) == (verdict.kind != "agree")
    assert not re.search(r"\bnan\b|\binf\b", verdict.headline + verdict.reason)
    for fix in verdict.fixes:
        if (steps := fix.options.get("iterations") or 0) > 60_000:
            assert steps <= LONGEST_OFFERED_RUN  # Too long to take here.
            continue
        _, changed, after = pressed(fix, frame, target, kind, **setup)
        if steps:
            assert (after.steps, after.status) == (steps, "converged")
        elif "solver" in fix.options:
            assert after.status == "converged"
        elif "scaling" in fix.options:
            assert changed.bowl.curvature.condition < problem.bowl.curvature.condition
        elif "alpha" in fix.options:
            assert after.status != "diverged"
            assert (after.run.alpha > descent.run.alpha) == ("larger" in fix.label)
        elif "l2" in fix.options:
            assert changed.l2 != problem.l2 and not changed.many_solutions
            assert changed.exact.status == "converged"
        else:
            assert changed.design.size < problem.design.size


def test_no_run_is_offered_that_the_app_would_refuse(random):
    x = random.normal(size=50)
    frame, offered = pd.DataFrame({"x": x, "y": 3 + x + random.normal(size=50)}), []
    for alpha in np.geomspace(5e-6, 5e-5, 30):
        verdict, _, _ = judged(frame, "y", "linear", alpha=alpha, iterations=1)
        offered += [fix.options["iterations"] for fix in verdict.fixes if "Run" in fix.label]
    assert 0.9 * LONGEST_OFFERED_RUN < max(offered) <= LONGEST_OFFERED_RUN


@pytest.fixture
def groups(random):
    frame = pd.DataFrame({"x": random.normal(size=150), "group": random.choice(list("bccd"), 150)})
    frame["ok"] = np.where(frame["x"] + random.logistic(size=150) > 0, "yes", "no")
    return frame


@pytest.mark.parametrize("label", ["z", "a"], ids=["a dummy", "the baseline"])
def test_a_rare_label_is_named_as_the_cause_and_each_fix_mends_it(groups, label):
    groups.loc[:1, ["group", "ok"]] = label, "no"
    verdict, _, _ = judged(groups, "ok", "logistic")
    assert f"`group = {label}` (2 rows, `no`)" in verdict.reason
    assert "classes separate" not in verdict.headline
    merge, drop, *_ = after = [pressed(fix, groups, "ok", "logistic") for fix in verdict.fixes]
    assert [verdict.kind for verdict, _, _ in after] == ["agree"] * 4

    for (_, problem, _), by_hand in ((merge, groups.replace(label, "c")), (drop, groups[2:])):
        expected = core.fit(by_hand[["x", "group"]], by_hand["ok"], "logistic")
        assert_allclose(problem.exact.coefficients, expected.coefficients)
        assert any(label + "`" in note for note in problem.exact.notes)
    assert np.isfinite(merge[1].exact.predict(groups[:2])).all()
    assert np.isnan(drop[1].exact.predict(groups[:2])).all()


def test_a_number_that_is_seldom_off_zero_is_named(groups):
    groups["claims"] = np.where((groups["ok"] == "yes") & (groups.index < 12), groups.index + 1, 0)
    verdict, _, _ = judged(groups, "ok", "logistic")
    assert f"`claims` above 0 ({(groups['claims'] > 0).sum()} rows, `yes`)" in verdict.reason


def test_the_classes_are_said_to_separate_only_if_every_row_is_right():
    tied = pd.DataFrame({"x": [1, 2, 3, 3, 4, 5], "y": [0, 0, 0, 1, 1, 1]})
    assert judged(tied, "y", "logistic")[0].headline == "No best fit: some rows separate"
    verdict, problem, _ = judged(tied.drop(2), "y", "logistic")
    assert verdict.headline == "No best fit: the classes separate"
    assert list(problem.exact.predict(tied.drop(2)).round()) == [0, 0, 1, 1, 1]


def test_a_numpy_penalty_with_newton_unfinished_gets_a_verdict(groups, monkeypatch):
    monkeypatch.setattr("core.solving.newton.MOST_HESSIANS", 1)
    verdict, _, _ = judged(groups, "ok", "logistic", degree=3, l2=np.float64(0.5), scaling="none")
    assert verdict.headline == "No exact answer to compare with"
    assert [fix.label for fix in verdict.fixes] == ["Turn on scaling", "Use λ = 5"]


@pytest.mark.parametrize("kind", ["linear", "logistic"])
def test_time_is_the_work_that_was_done_and_not_a_lookup(groups, kind):
    design = core.Design(core.prepare(groups[["x"]], groups["ok"] == "yes", kind))
    first, again = core.Problem(design), core.Problem(design, scaling="max")
    descent = again.descend(iterations=50)
    assert first.exact.seconds == again.exact.seconds > design.seconds > 0
    assert descent.seconds == design.seconds + descent.run.seconds
