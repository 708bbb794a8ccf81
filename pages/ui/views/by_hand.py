"""Fitting a line by hand, and choosing where descent starts."""

import streamlit as st

from core import DataError
from core.common.wording import count, number, sentences

from ..analysis import Analysis
from ..charts import hand_fit_chart
from ..settings import Choices
from ..widgets import notice, showing


def fit_by_hand(analysis: Analysis) -> None:
    picture, landscape = analysis.picture, analysis.landscape()
    if picture.across is None:
        raise DataError("Fitting by hand needs one number as the feature. Choose one.")
    b, w = analysis.parameters
    st.markdown(
        f"Move **{w}** and **{b}** to shorten the thin lines, your misses, and so lower J. "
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
    st.caption(sentences("Your line is the green diamond.", landscape.note, analysis.scene.note))
    with st.expander("Type a starting point"):
        _start_boxes(choices, analysis.parameters, analysis.descent.run.thetas[0].tolist())


def _story(analysis: Analysis) -> str:
    (b, w), start = analysis.parameters, analysis.descent.run.thetas[0]
    ending = "gets there" if analysis.descent.status == "converged" else "does not get there"
    return (
        f"The score to match is J = {number(analysis.exact.cost, 5)}; no line costs less. "
        f"From {w} = {number(start[1])} and {b} = {number(start[0])}, descent {ending} within "
        f"{count(analysis.descent.run.steps, 'step')}."
    )


def _start_boxes(choices: Choices, names: list[str], start: list[float]) -> None:
    for j, column in enumerate(st.columns(2)):

        def move(value: float, j: int = j) -> None:
            choices.change(start=(*start[:j], value, *start[j + 1 :]))

        column.number_input(
            f"Starting {names[j]}", format="%g", **showing(f"start.{j}", start[j], move)
        )
