"""The pictures of the Linear path."""

from dataclasses import replace

import streamlit as st

from core.common.wording import number
from core.teaching.lessons import Readings
from core.teaching.lessons.lines import Lines, leap, walk
from core.teaching.pictures import paths
from core.teaching.pictures.picture import Picture

from ...analysis import Analysis
from ...charts import Mark, Scale, contour_chart, cost_scale, line_chart, squares_chart
from ...charts.colours import DESCENT, EXACT, GOLD, GREY, OWN, PURPLE, TEAL, WRONG
from ...waiting import working
from .visit import Visit

HEIGHT = 320
RACE_COLOURS = [GREY, GOLD, DESCENT, TEAL, WRONG, PURPLE]


def _set_line(visit: Visit, with_intercept: bool = True) -> tuple[Analysis, Lines, float, float]:
    analysis = visit.analysis()
    lines = Lines(analysis.problem, analysis.scene)
    (intercept, weight), (w, b) = analysis.parameters, lines.opening
    with st.container(horizontal=True, gap="large"):
        w = visit.slider(f"Weight {weight}", lines.weights, w)
        if not with_intercept:
            return analysis, lines, w, lines.middle_intercept
        return analysis, lines, w, visit.slider(f"Intercept {intercept}", lines.intercepts, b)


def _show_line(analysis: Analysis, lines: Lines, w: float, b: float, squares: bool) -> None:
    scene, (across, up) = analysis.scene, lines.window
    x, y = Scale(f"x: {scene.axes[0].title}", across), Scale(f"y: {analysis.settings.target}", up)
    misses = lines.misses(w, b) if squares else None
    points = Picture(scene, scene.axes[0]).points
    squares_chart(points, lines.line(w, b), misses, x, y, HEIGHT).show("Your line, with the rows.")
    if misses and len(misses["x"]) < analysis.examples.m:
        st.caption(f"{len(misses['x'])} of the squares are drawn. The cost counts them all.")
    elif scene.is_sample:
        st.caption(scene.note)


def own_line(visit: Visit) -> Readings:
    analysis, lines, w, b = _set_line(visit)
    _show_line(analysis, lines, w, b, squares=False)
    return lines.readings(w, b)


def squared_misses(visit: Visit) -> Readings:
    analysis, lines, w, b = _set_line(visit)
    _show_line(analysis, lines, w, b, squares=True)
    return lines.readings(w, b)


def parabola(visit: Visit) -> Readings:
    analysis, lines, w, b = _set_line(visit, with_intercept=False)
    readings, curve = lines.readings(w, b) | lines.step(w, b), lines.parabola(b)
    left, right = st.columns(2)
    with left:
        _show_line(analysis, lines, w, b, squares=True)
    marks = [
        Mark(readings["next_w"], readings["next_J"], "", DESCENT),
        Mark(w, readings["J"], "", OWN),
    ]
    with right:
        line_chart(
            {"cost": curve, "tangent": lines.tangent(w, b)},
            Scale(f"weight {analysis.parameters[1]}", (curve["x"][0], curve["x"][-1]), roomy=True),
            Scale("cost J", (0, curve["y"].max())),
            [EXACT, OWN],
            HEIGHT,
            marks=marks,
        ).show("The cost against the weight, with its tangent and one step.")
        st.caption("The green diamond is your line. One step would take it to the orange one.")
    return readings


def race(visit: Visit) -> Readings:
    analysis = visit.analysis()
    with working("Racing"):
        found = analysis.result(paths.race, analysis.problem)
    y, lowest = cost_scale(found.visible_costs, analysis.problem)
    lowest = [replace(mark, label="lowest cost") for mark in lowest]
    x = Scale.of_steps(paths.RACE_STEPS)
    line_chart(found.curves, x, y, RACE_COLOURS, HEIGHT + 60, marks=lowest).show(
        "The cost at each step, for six learning rates."
    )
    st.caption(found.finding)
    return {"limit": found.limit}


def jump(visit: Visit) -> Readings:
    steps = int(visit.slider("Steps of descent", (1, 3, 10, 30, 100, 300, 1000), 3))
    analysis = visit.analysis()
    landscape, path, reached = analysis.result(walk, analysis.problem, steps, False)
    ways = {"gradient descent": path, "normal equation": leap(landscape)}
    chart = contour_chart(landscape, analysis.parameters, ways, [DESCENT, EXACT], HEIGHT + 30)
    chart.show("Descent's path to the bottom, and the normal equation's one jump.")
    st.caption(
        f"Descent has brought the cost to {number(reached, 5)}. The jump lands at "
        f"{number(analysis.exact.cost, 5)}."
    )
    b, w = analysis.exact.coefficients
    return {"w": w, "b": b}
