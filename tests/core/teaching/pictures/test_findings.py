"""Each sentence, against figures worked out another way, on every kind of data."""

import re
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.stats import linregress
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import root_mean_squared_error

import core
from core.prediction import itemise
from core.solving.methods import METHODS, MOMENTUM
from core.teaching.pictures import (
    case,
    choosing,
    classification,
    diagnosis,
    paths,
    refitted,
    worked,
)
from core.teaching.pictures.picture import Picture
from core.teaching.pictures.scene import Scene
from core.validation import Score, affordable_degrees, splits

L2S = (0.0, 0.01, 1.0, 100.0, 10_000.0)
LINEAR, LOGISTIC = ["curved", "noise", "flat", "perfect"], ["overlapping", "coin", "even", "apart"]


def table(kind, seed=0, m=48):
    random = np.random.default_rng(seed)
    x = random.uniform(1, 9, m)
    if kind in ("flat", "even"):  # Every x has the same targets, so no slope fits better than none.
        x = np.repeat(x[: m // 2], 2)
    y = {
        "curved": 5 * np.sin(x / 1.5) + random.normal(0, 0.5, m),
        "noise": random.normal(0, 1, m),
        "flat": np.tile([-1.0, 1.0], m // 2),
        "perfect": 3 * x + 2,
        "overlapping": (x + random.logistic(0, 1.5, m) > 5).astype(int),
        "coin": random.permutation(m) % 2,
        "even": np.tile([0, 1], m // 2),
        "apart": (x > 5).astype(int),
    }[kind]
    return pd.DataFrame({"x": x, "y": y})


def problem_of(frame, degree=1, **options):
    kind = "logistic" if frame["y"].dtype.kind == "i" else "linear"
    examples = core.prepare(frame.drop(columns="y"), frame["y"], kind)
    return core.Problem(core.Design(examples, degree), **options)


def figures(text):
    found = re.findall(r"−?\d[\d,]*(?:\.\d+)?(?:e[−+]\d+)?", text)
    return [float(number.replace(",", "").replace("−", "-")) for number in found]


def figure_after(words, text):
    return figures(text.split(words, 1)[1])[0]


def about(value):
    return pytest.approx(value, rel=6e-3, abs=1e-7)


def grid_of(problem, degrees, l2s, scaling="zscore"):
    return choosing.Grid.of(problem.examples, scaling, True, degrees, l2s)


def by_degree(problem, l2):
    return grid_of(problem, affordable_degrees(problem, 12), (l2,)).along_degree(l2)


def oracle(problem, degree, l2):
    """scikit-learn's training error and cross-validated error, on the same folds."""
    x, y = problem.examples.X[:, 0], problem.examples.y

    def predict(train, test):
        powers = np.vander(x - x[train].mean(), degree + 1)[:, :-1]
        X = (powers - powers[train].mean(axis=0)) / powers[train].std(axis=0)
        if problem.family.classifies:
            model = LogisticRegression(
                C=1 / l2 if l2 else np.inf, solver="newton-cholesky", tol=1e-10
            )
            with warnings.catch_warnings(action="ignore"):
                return model.fit(X[train], y[train]).decision_function(X[test])
        rows = np.vstack([X[train], np.sqrt(l2) * np.eye(degree)])
        w = np.linalg.lstsq(rows, np.append(y[train] - y[train].mean(), np.zeros(degree)))[0]
        return y[train].mean() + X[test] @ w

    def error(z):
        if problem.family.classifies:
            return np.logaddexp(0, (1 - 2 * y) * z).mean()
        return root_mean_squared_error(y, z)

    unseen, everything = np.empty(len(y)), np.arange(len(y))
    for train, test in splits(problem.examples):
        unseen[test] = predict(train, test)
    return error(predict(everything, everything)), error(unseen)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", LINEAR + LOGISTIC)
def test_the_best_penalty_is_the_oracles(kind, seed):
    problem = problem_of(table(kind, seed), degree=2)
    grid = grid_of(problem, (2,), L2S)
    advice, found, (_, best) = choosing.advise(grid, 2, 1.0), grid.along_l2(2), grid.best
    unseen = {L2S[i]: oracle(problem, 2, L2S[i])[1] for i in np.flatnonzero(found.errors.ranked)}

    assert (0.0 in unseen) == (kind != "apart") == (not grid.unranked_note)
    assert unseen[best] == about(min(unseen.values()))
    assert figure_after(problem.family.error_name, advice.finding) == about(unseen[best])
    if advice.fix:
        assert advice.fix.options == {"l2": best}
        assert figure_after("Yours scores", advice.finding) == about(unseen[1.0])
    else:
        assert unseen[1.0] == about(unseen[best])
    assert ("perfect" in advice.finding) == (kind == "perfect")
    if kind in ("flat", "even", "curved", "apart"):
        assert ("better than guessing" in advice.finding) == (kind in ("flat", "even"))

    curves, finding = found.shrinking
    assert ("explain nothing" in finding) == (kind in ("flat", "even"))
    if "falls from" in finding:
        sizes = np.linalg.norm([curve["y"] for curve in curves.values()], axis=0)
        assert figures(finding.split("falls from")[1]) == about(sizes[[0, -1]])


def test_weights_that_a_penalty_cannot_move_are_not_said_to_shrink():
    frame = table("perfect").assign(x=lambda rows: rows["x"] * 1e4)
    finding = grid_of(problem_of(frame), (1,), L2S, "none").along_l2(1).shrinking[1]
    assert "hardly falls" in finding and "intercept" not in finding


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", [*LINEAR, *LOGISTIC[:3]])
def test_each_of_the_three_fits_has_earned_its_name(kind, seed):
    problem = problem_of(table(kind, seed, m=24 if kind in LINEAR else 48))
    fits, finding = choosing.three_fits(by_degree(problem, 0.1))
    errors = {fit: oracle(problem, int(fit.name.split()[1]), 0.1) for fit in fits}
    [best] = [fit for fit in fits if fit.role in ("Good fit", "Best of these")]

    assert errors[best][1] == about(min(unseen for _, unseen in errors.values()))
    assert figure_after("with", finding) == about(errors[best][1])
    assert best.role == "Best of these" or kind not in ("flat", "even")
    for fit, (training, unseen) in errors.items():
        assert (fit.trial.training, fit.trial.unseen) == about((training, unseen))
        worse = unseen > 1.1 * errors[best][1]
        assert (fit.role == "Underfit") == (worse and training > errors[best][0])
        assert (fit.role == "Overfit") == (worse and training <= errors[best][0])
        assert (f"with {fit.name} is" in finding) == worse


def test_of_perfect_fits_the_simplest_is_best():
    found = by_degree(problem_of(table("perfect")), 0.0)
    assert choosing.advise(found.grid, 5, 0.0).fix.options == {"degree": 1}
    assert [fit.role for fit in choosing.three_fits(found)[0]] == ["Good fit", "About as good"]


def test_fits_with_no_minimum_are_not_ranked():
    found = by_degree(problem_of(table("apart")), 0.0)
    with pytest.raises(core.DataError, match="nothing to rank"):
        choosing.three_fits(found)


def test_a_sampled_search_is_scored_on_every_row_and_can_lose():
    problem = problem_of(table("curved", m=60_000), degree=3)
    found = grid_of(problem, (3,), (3_000.0, 10_000.0))
    advice = choosing.advise(found, 3, 0.0)
    assert found.is_sampled and f"{found.errors.m:,}" in found.sample_note
    assert figure_after("Its RMSE", advice.finding) == about(oracle(problem, 3, 3_000)[1])
    assert advice.fix is None and advice.finding.endswith("so keep it.")


def test_a_rare_label_that_separates_only_the_sample_does_not_stop_the_search(random):
    frame = pd.DataFrame(random.normal(size=(6_000, 20))).add_prefix("x")
    frame = frame.assign(group="common", y=random.integers(2, size=6_000))
    for i in range(5):
        rows = slice(100 * i, 100 * i + 7)
        frame.loc[rows, "group"], frame.loc[rows, "y"] = f"rare {i}", [0, 1] * 4
    found = by_degree(problem_of(frame), 0.0)
    assert found.stops[found.best] == 1


@pytest.mark.parametrize("degree", [1, 9])
@pytest.mark.parametrize("kind", LINEAR)
def test_more_rows_ends_on_the_models_own_errors(kind, degree):
    problem = problem_of(table(kind, m=30), degree)
    sizes, errors, finding = refitted.more_rows(problem)
    training, unseen = oracle(problem, degree, 0)
    assert figures(finding) == about([30, training, unseen])
    assert (sizes[-1], errors.training[-1], errors.validation[-1]) == about((30, training, unseen))
    assert ("variance" in finding) == (kind != "perfect" and unseen > 1.2 * training)


@pytest.mark.parametrize("kind", LINEAR)
def test_the_variance_is_the_spread_of_the_drawn_curves(kind):
    frame = table(kind)
    problem = problem_of(frame, 3)
    found = refitted.variance(problem, Scene.of(problem.examples, frame))
    by_x = pd.DataFrame(found.curves).groupby("x")["y"]
    band = (by_x.quantile(0.9) - by_x.quantile(0.1)).loc[frame["x"].min() : frame["x"].max()]
    expected = [] if kind == "perfect" else [band.median(), band.max(), band.idxmax()]
    assert figures(found.finding) == about(expected)


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (4, 3, "RMSE is 25.0% lower: from 4 to 3"),
        (4, 5, "RMSE is 25.0% higher: from 4 to 5"),
        (4, 4.00001, "<0.1% higher: from 4 to 4.00001"),
        (0, 3, "more than double"),
        (1e-15, 3e-15, "perfect with or without"),
    ],
)
def test_a_new_features_effect_is_put_in_words(before, after, words):
    scores = [
        Score(error, 10, np.zeros(9), np.zeros(9), 9, 0, np.full(5, error), np.full(5, 10))
        for error in (before, after)
    ]
    assert words in refitted.feature_finding(core.Engineered("sqrt", ("x",)), *scores, "RMSE")


@pytest.mark.parametrize("steps", [1, 7, 400])
@pytest.mark.parametrize("share", [0.001, 0.5, 0.99, 1.01, 3, 40, 1e200])
@pytest.mark.parametrize("kind", LINEAR + LOGISTIC)
def test_the_story_of_the_cost_is_that_of_its_curve(kind, share, steps):
    problem = problem_of(table(kind), degree=2)
    descent = problem.descend(share * problem.bowl.curvature.limit, steps)
    finding, costs = paths.cost_finding(descent, problem.exact), descent.run.costs

    assert figures(finding)[0] == about(costs[0])
    assert ("cost fell" in finding) == (costs[-1] < costs[0] * (1 - 1e-12))
    assert ("cost rose" in finding) == (costs[-1] > costs[0] * (1 + 1e-12))
    assert share > 1 or "too large" not in finding
    assert kind == "apart" or "no lowest" not in finding
    if "99%" in finding:
        step, mark = int(figure_after("by step", finding)), 0.01 * costs[0] + 0.99 * costs[-1]
        assert costs[step] <= mark * (1 + 1e-12) and costs[:step].min() > mark * (1 - 1e-12)
    if "still above" in finding:
        assert figures(finding)[1] > figures(finding)[2] == about(problem.exact.cost)


def test_a_rise_that_momentum_causes_is_not_blamed_on_a_safe_alpha():
    problem = problem_of(table("curved"), scaling="none")
    descents = (problem.descend(iterations=k, method=MOMENTUM) for k in range(1, 120))
    findings = [paths.cost_finding(descent, problem.exact) for descent in descents]
    assert any("momentum" in finding for finding in findings)
    assert not any("too large" in finding for finding in findings)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kind", ["curved", "overlapping"])
def test_a_worked_step_is_the_step_that_the_run_took(kind, method):
    problem = problem_of(table(kind), degree=3, l2=2.0)
    run = problem.descend(iterations=9, method=METHODS[method]).run
    step = worked.work_descent_step(problem, run, 5)
    assert figures(step.finding) == pytest.approx(run.costs[4:6], rel=1e-6)
    assert (step.updated if step.rolled is None else step.rolled) == pytest.approx(run.thetas[5])


@pytest.mark.parametrize("kind", LINEAR + LOGISTIC)
def test_the_race_names_its_winner_and_a_limit_that_holds(kind):
    found = paths.race(problem_of(table(kind), degree=2))
    ends = dict(zip(found.alphas, (costs[-1] for costs in found.costs), strict=True))
    if kind in ("flat", "even"):
        assert "no slope" in found.finding
        return
    steps, winner, lowest, smallest, its_cost, limit = figures(found.finding)
    assert steps == 40 and lowest == about(ends[winner]) == about(min(ends.values()))
    assert smallest == min(ends) and its_cost == about(ends[smallest]) and its_cost > lowest
    for alpha, costs in zip(found.alphas, found.costs, strict=True):
        assert alpha > limit or (np.diff(costs) <= 1e-12).all()


@pytest.mark.parametrize("kind", ["curved", "noise", "perfect"])
def test_each_scalings_steps_are_about_those_that_descent_takes(kind):
    trials = paths.scaling_trials(problem_of(table(kind)))
    for trial in trials.values():
        arrived = trial.problem.descend().run.arrived
        assert figures(trial.steps) == pytest.approx([arrived], rel=0.15, abs=1)


def residual_finding(x, y, **options):
    frame = pd.DataFrame({"x": x, "y": y})
    problem = problem_of(frame, **options)
    return diagnosis.residuals(problem, Scene.of(problem.examples, frame), None).finding


@pytest.mark.parametrize("m", [150, 30_000])
def test_a_pattern_in_the_misses_is_named_only_where_there_is_one(random, m):
    x, noise = random.uniform(-3, 3, m), random.normal(size=m)
    assert "no clear" in residual_finding(x, 2 * x + noise)
    assert "misses curve along" in residual_finding(x, 2 * x + x**3 + noise)
    assert "misses change in size along" in residual_finding(x, 2 * x + (x + 3) * noise)
    assert "The penalty" in residual_finding(x, 2 * x + noise, l2=float(m))
    assert "perfect" in residual_finding(x, 2 * x)


def test_noise_is_seldom_taken_for_a_pattern(random):
    findings = [residual_finding(*random.normal(size=(2, 60))) for _ in range(100)]
    assert sum("no clear" in finding for finding in findings) >= 96


def test_a_plotted_sample_holds_the_extremes_and_the_worst_miss(random):
    frame = pd.DataFrame({"a": random.normal(size=9_000), "b": random.normal(size=9_000)})
    frame["y"] = 50 * frame["a"] + random.normal(size=9_000)
    frame.loc[7, "a"] = np.nan
    frame.loc[4_321, ["a", "y"]] = -0.5, 25.0  # Extreme in no column.
    problem = problem_of(frame, l2=100.0)
    scene = Scene.of(problem.examples, frame).with_worst_misses(problem)
    rows, used = set(problem.examples.table_rows(scene.rows)), frame.dropna()
    assert {*used.idxmin(), *used.idxmax(), 4_321} <= rows and len(rows) < 700

    found, miss = (
        diagnosis.residuals(problem, scene, None),
        25 - problem.exact.predict(frame)[4_321],
    )
    assert figures(found.finding.split("largest")[1]) == about([miss, 4_322])
    assert found.points["y"].max() == about(miss) and found.histogram[1].sum() == 8_999


def test_a_plotted_sample_holds_a_rare_class(random):
    frame = pd.DataFrame({"x": random.normal(size=20_000), "y": np.arange(20_000) % 530 == 0})
    frame = frame.astype({"y": int})
    assert Scene.of(problem_of(frame).examples, frame).y.sum() == frame["y"].sum() == 38


@pytest.mark.parametrize("threshold", [0.2, 0.5, 0.9])
def test_the_boundary_rings_and_counts_follow_the_threshold(random, threshold):
    frame = table("overlapping", m=200).assign(u=random.normal(size=200))
    problem, X = problem_of(frame), frame[["x", "u"]].to_numpy()
    theirs = LogisticRegression(C=np.inf, tol=1e-10).fit(X, frame["y"])
    wrong = (theirs.predict_proba(X)[:, 1] >= threshold) != frame["y"]
    picture = Picture.of(Scene.of(problem.examples, frame), threshold)
    line = picture.shape(problem.exact)

    assert theirs.predict_proba(np.c_[line["x"], line["y"]])[:, 1] == about(threshold)
    assert len(line["x"]) and list(picture.mistakes(problem.exact)["x"]) == list(frame["x"][wrong])
    assert classification.confusion(problem, threshold).wrong == wrong.sum()


@pytest.mark.parametrize("kind", LOGISTIC[:3])
def test_the_worst_loss_is_that_of_the_row_it_names(kind):
    frame = table(kind, m=2_000)
    problem, X = problem_of(frame), frame[["x"]].to_numpy()
    p = LogisticRegression(C=np.inf, tol=1e-10).fit(X, frame["y"]).predict_proba(X)[:, 1]
    losses = -np.log(np.where(frame["y"], p, 1 - p))
    finding = classification.loss_finding(problem, Scene.of(problem.examples, frame))
    middle, row, worst = figures(finding)
    assert (middle, worst, losses[int(row) - 1]) == about((np.median(losses), losses.max(), worst))


@pytest.mark.parametrize("threshold", [0.3, 0.5])
@pytest.mark.parametrize("kind", LOGISTIC)
def test_the_far_rows_effect_on_the_line_is_what_a_refit_shows(kind, threshold):
    frame = table(kind)
    examples, x, y = problem_of(frame).examples, frame[["x"]].to_numpy(), frame["y"].to_numpy()
    axis = Scene.of(examples, frame).axes[0]
    near, far = (classification.line_and_sigmoid(axis, examples, d, threshold) for d in (0, 20))
    before = LinearRegression().fit(x, y).predict(x)
    after = LinearRegression().fit(np.vstack([x, [far.far]]), [*y, 1]).predict(x)

    assert figures(near.finding)[:2] == about([before.min(), before.max()])
    assert ("but a probability" in near.finding) == (before.min() < 0 or before.max() > 1)
    assert ("no best fit" in near.finding) == (kind == "apart")
    if kind != "even":  # There, rounding decides on which side of ½ each row falls.
        line = far.finding.split(" The sigmoid")[0]
        mistakes = [np.sum((f >= threshold) != y) for f in (before, after)]
        assert [figure_after("with", line), figures(line)[-1]] == mistakes


@pytest.mark.parametrize("kind", LINEAR)
def test_an_interval_is_called_unclear_where_a_t_test_agrees(kind):
    frame = table(kind)
    finding = diagnosis.intervals(problem_of(frame)).finding
    unclear = linregress(frame["x"], frame["y"]).pvalue > 0.05
    assert ("Zero lies inside" in finding, "perfect" in finding) == (unclear, kind == "perfect")


@pytest.mark.parametrize("kind", LINEAR + LOGISTIC[:3])
def test_a_cases_largest_part_is_its_slope_times_its_distance_from_the_mean(kind):
    frame = table(kind)
    problem = problem_of(frame)
    b, w = problem.exact.coefficients
    itemised = itemise(problem.exact, problem.examples, {"x": 20.0})
    finding, part = case.parts_finding(itemised, "z", problem), w * (20 - frame["x"].mean())
    if kind in ("flat", "even"):
        assert finding.endswith("the same for this one.")
    else:
        assert figures(finding) == about([b + w * frame["x"].mean(), abs(part)])
        assert ("adds" in finding) == (part > 0)


def test_more_rows_adds_a_penalty_where_rare_labels_leave_no_curve():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=900), "town": "big"})
    y = (frame["x"] + random.logistic(size=900) > 0).to_numpy(copy=True)
    frame.loc[:119, "town"], y[:120] = np.repeat(list("abcdefghijkl"), 10), np.tile([0, 1], 60)
    problem = core.Problem(core.Design(core.prepare(frame, y, "logistic")))
    sizes, errors, finding = refitted.more_rows(problem)
    assert "the same one with λ = 1" in finding and errors.ranked.all() and len(sizes) > 5
    assert errors.validation[-1] == core.cross_validate(frame, y, kind="logistic", l2=1).error
