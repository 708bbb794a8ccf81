"""Fitting a line by hand, and choosing where descent starts."""

import streamlit as st

from core import DataError
from core.common.wording import count, number

from ..analysis import Analysis
from ..charts import hand_fit_chart
from ..settings import Choices
from ..widgets import notice, showing
from .watch import map_note


def fit_by_hand(analysis: Analysis) -> None:
    picture, landscape = analysis.picture, analysis.landscape()
    if picture.across is None:
        raise DataError("Fitting by hand needs one number as the feature. Choose one.")
    b, w = analysis.parameters
    st.markdown(
        f"Move **{w}** and **{b}** to make the thin lines, your misses, as short as you can. "
        "Or click the contours to start descent from there."
    )
    choices, key = analysis.choices, f"contours.{analysis.choices.key}"

    def start_there() -> None:
        for cell in st.session_state[key].selection["start"][:1]:
            choices.change(start=(float(f"{cell['mid_y']:.3g}"), float(f"{cell['mid_x']:.3g}")))

    hand_fit_chart(picture, landscape, analysis.descent, analysis.parameters).show(
        "Your line with its misses, and its place on the contours of the cost.",
        key=key,
        on_select=start_there,
    )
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
