"""The pictures of the Polynomial path."""

import streamlit as st

from core.common.wording import sentences
from core.teaching.lessons import Readings, curves, features
from core.teaching.lessons.curves import DEGREES
from core.teaching.pictures import refitted
from core.teaching.pictures.picture import Picture
from core.teaching.practice.goals import PENALTIES

from ...analysis import Analysis
from ...charts import Mark, Scale, bar_chart, error_chart, fit_chart, line_chart
from ...charts.colours import EXACT, OWN
from ...waiting import working
from .multivariate import HEIGHT, pick_candidate
from .visit import Visit


def _show_fit(analysis: Analysis) -> None:
    picture = analysis.picture
    fit_chart(picture, picture.shape(analysis.exact), height=HEIGHT).show("The best curve.")
    if analysis.scene.note:
        st.caption(analysis.scene.note)


def powers(visit: Visit) -> Readings:
    degree, analysis = visit.setting("degree", "Degree", DEGREES[:6]), visit.analysis()
    _show_fit(analysis)
    return {"degree": degree, "J": analysis.exact.cost}


def other_terms(visit: Visit) -> Readings:
    analysis = visit.analysis()
    scene, axis = analysis.scene, analysis.scene.axes[0]
    found = analysis.result(features.with_other_terms, scene)
    readings = pick_candidate(visit, "Term", found)
    line_chart(
        {"the best fit": found[readings["chosen"]].curve(scene)},
        Scale(f"x: {axis.title}"),
        Scale(analysis.settings.target),
        EXACT,
        HEIGHT,
        points=Picture(scene, axis).points,
    ).show("The best fit with the chosen term.")
    return readings


def _fit_and_errors(
    analysis: Analysis, degrees: tuple[int, ...], l2s: tuple[float, ...], x: Scale, now: float
) -> Readings:
    stops = l2s if len(degrees) == 1 else degrees
    with working("Cross-validating"):
        errors = analysis.result(curves.errors_along, analysis.examples, degrees, l2s)
    left, right = st.columns(2)
    with left:
        _show_fit(analysis)
    with right:
        chart = error_chart(stops, errors, x, "error (RMSE)", [Mark(x=now, colour=OWN)])
        chart.show(f"The error on training rows and on unseen rows, by {x.title}.")
    note = "The green line marks your setting. A very large error runs off the top."
    if errors.m < analysis.examples.m:
        note += f" These errors are those of a sample of {errors.m:,} rows."
    st.caption(note)
    at = stops.index(now)
    return {"errors": errors, "training": errors.training[at], "unseen": errors.validation[at]}


def degrees(visit: Visit) -> Readings:
    degree, x = visit.setting("degree", "Degree", DEGREES), Scale("degree", whole_numbers=True)
    return _fit_and_errors(visit.analysis(), DEGREES, (0.0,), x, degree) | {"degree": degree}


def penalties(visit: Visit) -> Readings:
    l2, analysis = visit.setting("l2", "Penalty λ", PENALTIES), visit.analysis()
    x = Scale.of_decades_from_zero("λ", PENALTIES[1])
    return _fit_and_errors(analysis, (analysis.settings.degree,), PENALTIES, x, l2) | {"l2": l2}


def variance(visit: Visit) -> Readings:
    visit.setting("degree", "Degree", DEGREES)
    analysis = visit.analysis()
    scene, picture = analysis.scene, analysis.picture
    found = analysis.result(refitted.variance, analysis.problem, scene)
    fit_chart(picture, picture.shape(analysis.exact), height=HEIGHT, refits=found.curves).show(
        "Many refits around the real fit."
    )
    drawn = (
        f"Each of the {found.times} thin curves is fitted to {found.m:,} rows, drawn with repeats. "
        "The dashed one is the fit to the table itself."
    )
    st.caption(sentences(drawn, found.finding, scene.note))
    return {}


def penalty(visit: Visit) -> Readings:
    visit.setting("l2", "Penalty λ", PENALTIES)
    analysis, (left, right) = visit.analysis(), st.columns([3, 2])
    with left:
        _show_fit(analysis)
    weights = dict(zip(analysis.parameters[1:], analysis.problem.optimum[1:], strict=True))
    with right:
        bar_chart(weights, "weight of each scaled power", EXACT, HEIGHT).show("The weights.")
    return curves.cost_parts(analysis.problem)
