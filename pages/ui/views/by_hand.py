"""Fitting a line by hand, and choosing where descent starts."""

import numpy as np
import streamlit as st

from core import DataError
from core.common.wording import count, number
from core.teaching.pictures.paths import frames
from core.teaching.pictures.worked import hand_fit

from ..analysis import Analysis
from ..charts import base
from ..charts.cost import contour_chart, path_marks
from ..charts.fit import Picture
from ..settings import Choices
from ..widgets import notice, showing
from .watch import map_note

HAND = base.TEAL


def _slider(name: str, label: str, ends: np.ndarray) -> base.Spec:
    step = 10.0 ** np.floor(np.log10((ends[1] - ends[0]) / 150))
    least, greatest = np.ceil(ends[0] / step) * step, np.floor(ends[1] / step) * step
    bounds = {"min": float(f"{least:.6g}"), "max": float(f"{greatest:.6g}"), "step": step}
    return {"name": name, "value": 0, "bind": {"input": "range", "name": label} | bounds}


def _computed(spec: base.Spec, **formulas: str) -> base.Spec:
    return spec | {"transform": [{"calculate": f, "as": name} for name, f in formulas.items()]}


def fit_by_hand(analysis: Analysis) -> None:
    picture, landscape = Picture.of(analysis.scene), analysis.landscape()
    if picture.across is None:
        raise DataError("Fitting by hand needs one number as the feature. Choose one.")
    b, w = analysis.parameters
    st.markdown(
        f"Move **{w}** and **{b}** to make the thin lines, your misses, as short as you can. "
        "Or click the contours to start descent from there."
    )
    points, ends, bowl = hand_fit(analysis.problem, analysis.scene, picture.across)
    guess = "b + w * datum.u"
    misses = base.layer("points", "rule", {"y2": {"field": "guess"}}, color=HAND, opacity=0.5)
    line = base.layer("ends", "line", color=HAND, strokeWidth=2.5)
    # The cost of all the rows, from the bowl's lowest point and its curvature.
    cost = (
        "datum.J + pow(datum.r11 * (b - datum.b) + datum.r12 * (w - datum.w), 2) / 2"
        " + pow(datum.r22 * (w - datum.w), 2) / 2"
    )
    reading = (
        f"'{w} = ' + format(w, ',.5~g') + ',  {b} = ' + format(b, ',.5~g')"
        f" + ',  J = ' + format({cost}, ',.5~g')"
    )
    fit = picture.chart(
        [
            _computed(line, y=guess),
            _computed(base.readout("bowl", HAND), text=reading),
        ],
        under=[_computed(misses, guess=guess)],
        from_zero=True,
    )
    yours = base.layer(
        "bowl", "point", color=HAND, shape="diamond", filled=True, size=170, opacity=1
    )
    grid = base.layer(
        "cells",
        "rect",
        {"x2": {"field": "x2"}, "y2": {"field": "y2"}},
        opacity=0,
        cursor="crosshair",
    )
    grid["params"] = [
        {
            "name": "start",
            "select": {"type": "point", "fields": ["mid_x", "mid_y"], "toggle": False},
        }
    ]
    contours, data = contour_chart(
        landscape, analysis.parameters, [*path_marks(), _computed(yours, x="w", y="b"), grid]
    )
    data |= {"points": points, "ends": ends, "bowl": bowl, "cells": landscape.cells()}
    data["path"] = landscape.project(frames(analysis.descent)[1])

    choices, key = analysis.choices, f"contours.{analysis.choices.key}"

    def start_there() -> None:
        for cell in st.session_state[key].selection["start"][:1]:
            choices.change(start=(float(f"{cell['mid_y']:.3g}"), float(f"{cell['mid_x']:.3g}")))

    sliders = [_slider("w", w, landscape.window[0]), _slider("b", b, landscape.window[1])]
    spec = base.panels([fit, contours], width=285, params=sliders)
    alt = "Your line with its misses, and its place on the contours of the cost."
    base.draw(spec, data, alt, key=key, on_select=start_there)
    notice(_story(analysis))
    st.caption(
        f"Your line is the green diamond. {map_note(analysis, landscape)}{analysis.plot_note}"
    )
    with st.expander("Type a starting point"):
        _start_boxes(choices, analysis.parameters, [float(v) for v in analysis.run.thetas[0]])


def _story(analysis: Analysis) -> str:
    (b, w), start = analysis.parameters, analysis.run.thetas[0]
    ending = "gets there" if analysis.descent.status == "converged" else "does not get there"
    return (
        f"The score to match is J = {number(analysis.exact.cost, 5)}; no line costs less. "
        f"From {w} = {number(start[1])} and {b} = {number(start[0])}, descent {ending} within "
        f"{count(analysis.run.steps, 'step')}."
    )


def _start_boxes(choices: Choices, names: list[str], start: list[float]) -> None:
    for j, column in enumerate(st.columns(2)):

        def move(value: float, j: int = j) -> None:
            choices.change(start=(*start[:j], value, *start[j + 1 :]))

        column.number_input(
            f"Starting {names[j]}", format="%g", **showing(f"start.{j}", start[j], move)
        )
