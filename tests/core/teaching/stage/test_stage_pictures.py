"""What the stage is sent, read back into the data's units and checked against plain formulas."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris

import core
from core.teaching.pictures.scene import Scene
from core.teaching.stage import comparison
from core.teaching.stage.effects import effects
from core.teaching.stage.fits import Fits, ways_to_look
from core.teaching.stage.reel import Reel, cost_panel
from core.teaching.stage.terrain import Terrain, telling_pair
from core.teaching.stage.window import SPAN, round_ticks


def problem_for(frame, features, target, kind="linear", degree=1, **options):
    examples = core.prepare(frame[features], frame[target], kind)
    return core.Problem(core.Design(examples, degree), **options)


def fits_for(frame, problem, along=None, steps=None, **options):
    scene = Scene.of(problem.examples, frame)
    along = next(iter(ways_to_look(scene, problem))) if along is None else along
    return Fits(scene, problem, Reel.of(problem.descend(iterations=steps).run), along, **options)


def values(panel, places):
    low, high = np.transpose([panel["x"]["ends"], panel["y"]["ends"]])
    return (low + np.reshape(places, (-1, 2)) / SPAN * (high - low)).T


def role(layers, name):
    return next(layer for layer in layers if layer["role"] == name)


def test_each_frame_is_the_line_after_that_many_steps(houses):
    x, y = houses["size"] / 100, houses["price"]
    frame = pd.DataFrame({"x": x, "y": y})
    fits = fits_for(frame, problem_for(frame, ["x"], "y", scaling="none"), steps=400)
    panel, reel = fits.drawing(), fits.reel
    assert_allclose(values(panel, panel["dots"]["places"]), [x, y], atol=0.05)

    w = b = 0
    lines = []
    for _ in range(401):
        lines.append((w, b))
        misses = w * x + b - y
        w, b = w - reel.run.alpha * np.mean(misses * x), b - reel.run.alpha * np.mean(misses)
    steps = reel.steps[reel.stops]
    assert list(steps[:25]) == list(range(25)) and steps[-1] == 400
    for step, [line] in zip(steps, role(panel["overlay"], "descent")["frames"], strict=True):
        across, up = values(panel, line)
        assert_allclose(up, np.polyval(lines[step], across), atol=0.1)


@pytest.mark.parametrize("scaling", ["none", "zscore", "max"])
def test_a_ring_joins_lines_of_equal_cost_in_the_datas_own_units(houses, scaling):
    problem = problem_for(houses, ["size"], "price", scaling=scaling)
    panel = Terrain(problem, (1, 0)).drawing(Reel.of(problem.descend().run), ["b", "w"], bowl=True)
    x, y = houses[["size"]].to_numpy(), houses[["price"]].to_numpy()

    def cost(w, b):
        return np.mean((w * x + b - y) ** 2, axis=0) / 2

    assert_allclose(values(panel, panel["lowest"]), np.polyfit(x[:, 0], y, 1), rtol=2e-3)
    least, rises = problem.exact.cost, []
    for ring in panel["rings"][5:10]:
        rise = cost(*values(panel, ring)) - least
        assert_allclose(rise, rise.mean(), rtol=0.06)
        rises.append(rise.mean())
    assert rises == sorted(rises, reverse=True)

    mesh = np.array(panel["heights"]["mesh"])
    w, b = np.meshgrid(*(np.linspace(*panel[k]["ends"], len(mesh)) for k in "xy"))
    rise = cost(w.ravel(), b.ravel()) - least
    assert_allclose(mesh.ravel() / SPAN, rise / rise.max(), atol=1e-3)


def test_logistic_rings_join_equal_costs_too(houses):
    problem = problem_for(houses, ["age"], "sold", "logistic")
    panel = Terrain(problem, (1, 0)).drawing(Reel.of(problem.descend().run), ["b", "w"])
    sign = np.where(houses[["sold"]] == "yes", 1, -1)
    for ring in panel["rings"][6:10]:
        w, b = values(panel, ring)
        J = np.logaddexp(0, -sign * (w * houses[["age"]].to_numpy() + b)).mean(axis=0)
        assert_allclose(J - problem.exact.cost, (J - problem.exact.cost).mean(), rtol=0.08)


@pytest.mark.parametrize("degree", [1, 3])
def test_the_path_ends_on_the_tables_coefficients_and_starts_where_it_is_put(houses, degree):
    problem = problem_for(houses, ["size", "age"], "price", degree=degree)
    pair = list(telling_pair(problem))
    terrain = Terrain(problem, tuple(pair))
    start = terrain.plane.moved(np.zeros(problem.basis.size), np.array([1.5, -0.25]))
    assert_allclose(
        problem.descend(iterations=0, start=start).coefficients.iloc[pair], [1.5, -0.25]
    )

    descent = problem.descend(iterations=7)
    panel = terrain.drawing(Reel.of(descent.run), descent.names)
    error = values(panel, panel["path"])[:, -1] - descent.coefficients.iloc[pair]
    assert (np.abs(error) <= terrain.window.size / SPAN).all()


@pytest.mark.parametrize(("degree", "threshold"), [(1, 0.5), (1, 0.8), (2, 0.3)])
def test_the_boundary_is_where_the_probability_meets_the_threshold(houses, degree, threshold):
    problem = problem_for(houses, ["size", "age"], "sold", "logistic", degree, l2=1.0)
    panel = fits_for(houses, problem, threshold=threshold).drawing()
    size, age = values(panel, role(panel["overlay"], "exact")["shape"][0])
    assert_allclose(problem.exact.predict({"size": size, "age": age}), threshold, atol=0.01)


def test_a_good_classifier_of_many_features_shows_a_boundary():
    iris = load_iris(as_frame=True)
    frame = iris.data.assign(virginica=iris.target == 2)
    problem = problem_for(frame, list(iris.data), "virginica", "logistic")
    by_score = fits_for(frame, problem).drawing()
    [boundary] = role(by_score["layers"], "boundary")["shape"]
    dots = np.array(by_score["dots"]["places"][::2])
    assert np.mean((dots > boundary[0]) == frame["virginica"]) == pytest.approx(148 / 150)

    ways = ways_to_look(Scene.of(problem.examples, frame), problem)
    along, name = list(ways.items())[1]
    assert name == "petal length (cm) and petal width (cm)"
    sliced = fits_for(frame, problem, along).drawing()
    assert role(sliced["overlay"], "exact")["shape"] and "held at their mean" in sliced["note"]


def test_a_diverging_descent_is_followed_for_its_first_swings(houses):
    problem = problem_for(houses, ["size"], "price")
    run = problem.descend(1.02 * problem.bowl.curvature.limit).run
    reel, terrain = Reel.of(run), Terrain(problem, (1, 0))
    window = terrain.window_for(reel, bowl=False)
    places = reel.thetas @ terrain.plane.reading
    assert all(map(window.holds, places[:10])) and not window.holds(places[-1])
    assert "goes on rising" in cost_panel(reel, problem.exact)["note"]


def test_a_place_becomes_a_row_and_two_handles_become_a_line(houses):
    houses["day"] = pd.date_range("2020-01-01", periods=80, freq="5D")
    problem = problem_for(houses, ["day", "age", "town"], "price")
    row = fits_for(houses, problem, (0,)).placing.new_row(31.2, 250.04, None)
    assert row.pop("age") == pytest.approx(houses["age"].mean(), abs=0.05)
    assert row == {"day": "2020-02-01T00:00:00", "town": houses["town"].mode()[0], "price": 250}

    problem = problem_for(houses, ["size"], "price")
    fits = fits_for(houses, problem, own_line=True)
    panel = fits.drawing()
    line = problem.descend(iterations=0, start=fits.placing.line_through((100, 400)))
    assert_allclose(line.predict({"size": values(panel, panel["handles"])[0]}), [100, 400])


def test_a_rare_odd_baseline_does_not_make_every_label_seem_to_matter(houses):
    houses.loc[0, ["town", "price"]] = "Abbey", -900
    problem = problem_for(houses, ["size", "age", "town"], "price")
    sizes = dict(zip(problem.exact.names[1:], effects(problem), strict=True))
    assert max(sizes, key=sizes.get) == "size"
    assert sizes["size"] == pytest.approx(
        problem.exact.coefficients["size"] * houses["size"].std(ddof=0)
    )


def test_a_long_model_shows_its_largest_effects_first(random):
    X = pd.DataFrame(random.normal(size=(200, 30)) * np.geomspace(1, 1e6, 30)).add_prefix("c")
    weights = random.permutation(30) + 1
    frame = X.assign(y=(X / X.std(ddof=0)) @ weights)
    problem = problem_for(frame, list(X), "y")
    descent, ranked = problem.descend(), list(X.columns[np.argsort(-weights)])
    for every, shown in ((False, 8), (True, 30)):
        rows = comparison.coefficient_rows(problem, descent, descent.names, False, every)
        assert [row["name"] for row in rows] == ["intercept", *ranked[:shown]]


@pytest.mark.parametrize(
    ("one", "other", "shared"),
    [
        ("234.671", "234.671", "234.671"),
        ("234.671", "234.902", "234."),
        ("2", "2.0001", "2"),
        ("120", "12.5", ""),
        ("−1.5", "1.5", ""),
        ("1.5e−07", "1.5e−09", ""),
        ("95.0%", "95.8%", "95."),
    ],
)
def test_digits_are_marked_from_the_first_that_differs(one, other, shared):
    cells = comparison.split_where_different(one, other)
    assert [cell[0] for cell in cells] == [shared, shared]
    assert ["".join(cell) for cell in cells] == [one, other]


@pytest.mark.parametrize(
    ("ends", "labels"),
    [
        ((1968, 2001), ["1970", "1980", "1990", "2000"]),
        ((-2e4, 8.2e5), ["0", "200k", "400k", "600k", "800k"]),
        ((1000.0001, 1000.00052), ["1000.0002", "1000.0003", "1000.0004", "1000.0005"]),
    ],
)
def test_ticks_are_round_and_distinct(ends, labels):
    assert list(round_ticks(ends).values())[-len(labels) :] == labels


@pytest.mark.parametrize("seed", range(40))
def test_any_table_and_any_alpha_can_be_drawn(seed):
    random = np.random.default_rng(seed)
    m, n = random.choice([3, 12, 90]), random.integers(1, 4)
    X = random.normal(size=(m, n)).round(random.choice([0, 3]))
    y = X.sum(axis=1) + random.choice([0, 1]) * random.normal(size=m) + np.arange(m) / 1e3
    X = (X + random.choice([0, 1e4])) * 10.0 ** random.integers(-9, 9, n)
    if n > 1 and seed % 3 == 0:
        X[:, 1] = X[:, 0] if seed % 2 else 7
    kind = ["linear", "logistic"][seed % 2]
    frame = pd.DataFrame(X).add_prefix("c")
    features = list(frame)
    frame["y"] = y > np.median(y) if kind == "logistic" else y * 10.0 ** random.integers(-20, 20)
    scaling = random.choice(["zscore", "none", "max"])
    problem = problem_for(frame, features, "y", kind, random.choice([1, 2]), scaling=scaling)
    scene = Scene.of(problem.examples, frame)
    for share in (1e-9, 0.5, 1.1, 1e200):
        descent = problem.descend(min(share * problem.bowl.curvature.limit, 1e300), 40)
        reel, panels = Reel.of(descent.run, hurried=share < 1), []
        for scaled in (False, True):
            terrain = Terrain(problem, telling_pair(problem), scaled)
            terrain = Terrain(problem, terrain.pair, scaled, terrain.window_for(reel, scaled))
            panels.append(terrain.drawing(reel, descent.names, scaled))
            assert all(0 <= place <= SPAN for place in panels[-1]["lowest"])
        for along in ways_to_look(scene, problem):
            panels.append(Fits(scene, problem, reel, along, own_line=True).drawing())
            assert all(0 <= place <= SPAN for place in panels[-1]["dots"]["places"])
        json.dumps([*panels, cost_panel(reel, problem.exact)], allow_nan=False)
