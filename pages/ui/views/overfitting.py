"""Too simple, too flexible and about right: by degree, by λ and by the number of rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import streamlit as st

import core
from core.common.limits import HIGHEST_DEGREE
from core.common.reporting import reporting_to
from core.common.wording import number, quote
from core.teaching.pictures.picture import Picture
from core.teaching.pictures.scene import Scene
from core.validation import Errors, affordable_degrees, learning_curve, refits, sweep

from ..analysis import Analysis
from ..charts import (
    Mark,
    Scale,
    fit_chart,
    line_chart,
)
from ..charts.colours import EXACT, GREY, PURPLE
from ..controls import L2S
from ..widgets import notice, progress, remembered
from .compare import show_fit

CURVES = ["training rows", "unseen rows"]
PENALTIES = L2S[1:]
MOST_WEIGHTS = 12


def _swept(problem: core.Problem, degrees: Sequence[int], l2s: Sequence[float]) -> Errors:
    with progress("Cross-validating") as report, reporting_to(report):
        errors = sweep(problem, degrees, l2s)
    return _known(errors)


def _known(errors: Errors) -> Errors:
    if errors.best is None:
        raise core.DataError("None of these fits has a minimum. Add a penalty λ.")
    both = np.array([errors.training.ravel(), errors.validation.ravel()])
    training, validation = np.nan_to_num(both, nan=np.nanmax(both))
    return Errors(training, validation, errors.m)


def _by_degree(analysis: Analysis) -> tuple[list[int], Errors]:
    degrees = affordable_degrees(analysis.study, HIGHEST_DEGREE)
    return degrees, analysis.result(_swept, analysis.study, tuple(degrees), (analysis.settings.l2,))


def _by_penalty(analysis: Analysis) -> tuple[list[float], Errors]:
    degree = analysis.settings.degree
    affordable_degrees(analysis.study, degree, needed=degree)
    return PENALTIES, analysis.result(_swept, analysis.study, (degree,), tuple(PENALTIES))


def _weights(problem: core.Problem) -> np.ndarray:
    return np.array([replace(problem, l2=l2).optimum[1:] for l2 in PENALTIES])


def _learning_curve(problem: core.Problem) -> tuple[np.ndarray, Errors]:
    affordable_degrees(problem, problem.design.degree, needed=problem.design.degree)
    with progress("Refitting on more and more rows") as report, reporting_to(report):
        sizes, errors = learning_curve(problem)
    return sizes, _known(errors)


def _refits(problem: core.Problem, scene: Scene) -> np.ndarray:
    return refits(problem, scene.along(scene.axes[0], 80)[1])


def _error_chart(
    analysis: Analysis,
    x: Sequence[float],
    errors: Errors,
    x_axis: Scale,
    best: int | None = None,
) -> None:
    both = np.array([errors.training, errors.validation])
    # A wild overfit would flatten everything else, so it runs off the top.
    lowest = errors.validation.min()
    top = min(both.max(), max(8 * lowest, 1.2 * errors.training.max())) or 1.0
    curves = {
        name: {"x": np.array(x), "y": np.minimum(y, 3 * top)}
        for name, y in zip(CURVES, both, strict=True)
    }
    marks = [] if best is None else [Mark(x[best], errors.validation[best], "best", PURPLE)]
    y_axis = Scale(analysis.error_title, (0, 1.08 * top))
    line_chart(curves, x_axis, y_axis, [GREY, PURPLE], marks=marks, dotted=True).show(
        f"The error on training rows and on unseen rows, by {x_axis.title}."
    )


def _caption(analysis: Analysis, held: str) -> None:
    st.caption(
        f"Exact fits {held}. Unseen rows means 5-fold cross-validation.{analysis.study_note}"
    )


def _refit(problem: core.Problem, degree: float, l2: float) -> core.Model:
    return replace(problem, design=core.Design(problem.examples, int(degree)), l2=l2).exact


def three_fits(analysis: Analysis) -> None:
    s = analysis.settings
    by = st.radio("Vary", horizontal=True, **remembered("vary", ["the degree", "the penalty λ"]))
    if by == "the degree":
        stops, errors = _by_degree(analysis)
        name, option, held = "degree", "degree", f"with λ = {number(s.l2)}"
        order = [0, (errors.best or 0), len(stops) - 1]
    else:
        stops, errors = _by_penalty(analysis)  # type: ignore[assignment]
        name, option, held = "λ =", "l2", f"of degree {s.degree}"
        order = [len(stops) - 1, (errors.best or 0), 0]

    picture, unseen = analysis.picture, errors.validation
    # Where an extreme is itself the best, it is shown once.
    roles = {order[0]: "Underfit", order[2]: "Overfit", (errors.best or 0): "Good fit"}
    shown = list(dict.fromkeys(order))
    for column, i in zip(st.columns(len(shown)), shown, strict=True):
        role = roles[i]
        # An extreme that does about as well as the best has not earned its bad name.
        if role != "Good fit" and unseen[i] < 1.1 * unseen[(errors.best or 0)]:
            role = "Simplest" if role == "Underfit" else "Most flexible"
        with column:
            st.markdown(f"**{role}:** {name} {number(stops[i])}")
            varied = {"degree": s.degree, "l2": s.l2} | {option: stops[i]}
            model = analysis.result(_refit, analysis.study, varied["degree"], varied["l2"])
            show_fit(picture, model, EXACT)
            st.caption(
                f"{analysis.error_name}: {number(errors.training[i], 3)} on training rows, "
                f"**{number(unseen[i], 3)}** on unseen rows"
            )
    last = order[2]
    notice(
        "The most flexible fit has the lowest training error, but on unseen rows it scores"
        f" {number(unseen[last], 3)} against {number(unseen[(errors.best or 0)], 3)}:"
        " it has learned the"
        " noise."
        if unseen[last] >= 1.1 * unseen[(errors.best or 0)]
        else (
            "Even the most flexible fit here does well on unseen rows: there are enough rows, or "
            "enough penalty, to hold it steady. Overfitting needs a higher degree or fewer rows."
        )
    )
    if order[0] == (errors.best or 0):
        st.caption("The simplest fit is already the best here, so none of them underfits.")
    _caption(analysis, held)


def best_degree(analysis: Analysis) -> None:
    degrees, errors = _by_degree(analysis)
    best = degrees[(errors.best or 0)]
    story = (
        f"Of degrees 1 to {degrees[-1]}, degree {best} does best on unseen rows, with "
        f"{analysis.error_name} {number(errors.validation[(errors.best or 0)])}. Training error "
        f"alone would "
        f"pick degree {degrees[int(errors.training.argmin())]}."
    )
    x_axis = Scale("degree", ticks=degrees)
    _error_chart(analysis, degrees, errors, x_axis, (errors.best or 0))
    notice(story)
    st.button(
        f"Use degree {best}",
        type="primary",
        disabled=best == analysis.settings.degree,
        on_click=analysis.choices.change,
        kwargs={"degree": best},
    )
    _caption(analysis, f"with λ = {number(analysis.settings.l2)}")


def best_penalty(analysis: Analysis) -> None:
    l2s, errors = _by_penalty(analysis)
    best, s = l2s[(errors.best or 0)], analysis.settings
    weights = analysis.result(_weights, analysis.study)
    largest = np.abs(weights).max(axis=1, initial=0)
    story = (
        f"λ = {number(best)} does best on unseen rows, with {analysis.error_name}"
        f" {number(errors.validation[(errors.best or 0)])}."
        " As λ grows, the largest weight shrinks from"
        f" {number(largest[0], 3)} to {number(largest[-1], 3)}, until little but the intercept is"
        " left."
    )
    x_axis = Scale.of_decades("λ")
    left, right = st.columns(2)
    with left:
        _error_chart(analysis, l2s, errors, x_axis, (errors.best or 0))
    with right:
        shown = np.argsort(-np.abs(weights[0]))[:MOST_WEIGHTS]
        names = analysis.problem.design.names
        curves = {names[j]: {"x": np.array(l2s), "y": weights[:, j]} for j in shown}
        line_chart(curves, x_axis, Scale("weights, one line for each term"), EXACT, 300).show(
            "The weights shrinking as λ grows."
        )
    notice(story)
    st.button(
        f"Use λ = {number(best)}",
        type="primary",
        disabled=best == s.l2,
        on_click=analysis.choices.change,
        kwargs={"l2": best},
    )
    _caption(analysis, f"of degree {s.degree}")


def more_rows(analysis: Analysis) -> None:
    sizes, errors = analysis.result(_learning_curve, analysis.study)
    training, unseen = errors.training[-1], errors.validation[-1]
    story = (
        f"With {sizes[-1]:,} rows, the {analysis.error_name} is {number(training, 3)} on them and "
        f"{number(unseen, 3)} on unseen rows. "
    )
    story += (
        "The gap is variance, so more rows would help."
        if unseen > 1.2 * training and unseen > 1e-9 * np.ptp(analysis.scene.y)
        else (
            "The curves have about met, so more rows would help little. What is left is bias or"
            " noise."
        )
    )
    x_axis = Scale("training rows", kind="log", ticks=sizes.tolist())
    _error_chart(analysis, sizes.tolist(), errors, x_axis)
    notice(story)
    st.caption(
        f"Exact fits to more and more rows, with 5-fold cross-validation.{analysis.study_note}"
    )


def variance(analysis: Analysis) -> None:
    scene = analysis.scene
    if not scene.axes:
        raise core.DataError("This picture needs a number or a date among the features. Add one.")
    affordable_degrees(analysis.study, analysis.settings.degree, needed=analysis.settings.degree)
    picture = analysis.result(Picture, scene, scene.axes[0])
    x = scene.along(scene.axes[0], 80)[0]
    curves = analysis.result(_refits, analysis.study, scene)
    spread = np.nan_to_num(np.subtract(*np.percentile(curves, [90, 10], axis=0)))
    story = (
        f"The refits typically differ by {number(np.median(spread), 3)}, and by"
        f" {number(spread.max(), 3)} where {quote(scene.axes[0].title)} is"
        f" {number(x[spread.argmax()], 3)}. That spread is the variance. Raise the degree to widen"
        " it, or λ to narrow it."
    )
    bundle = {"x": np.tile(x, len(curves)), "y": scene.drawable(curves).ravel()}
    bundle |= {"line": np.repeat(np.arange(len(curves)), len(x)), "order": bundle["x"]}
    fit_chart(picture, picture.shape(analysis.exact), height=380, refits=bundle).show(
        "Many refits around the real fit."
    )
    notice(story)
    st.caption(
        f"Each of the {len(curves)} thin curves is fitted to rows drawn at random from yours, with "
        f"repeats. The dashed one is the real fit.{analysis.study_note}"
        + " Other features are held at typical values."
        * picture.is_slice
    )
