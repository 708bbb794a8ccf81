"""Why classification takes a sigmoid and log loss, and not a line and squared error."""

import numpy as np
import streamlit as st

from core import DataError
from core.common.wording import number, quote
from core.teaching.pictures import classification
from core.teaching.pictures.picture import Picture
from core.teaching.pictures.scene import Axis, Scene, padded

from ..analysis import Analysis
from ..charts import (
    Mark,
    Scale,
    line_chart,
    surface_chart,
)
from ..charts.colours import CLASS_COLOURS, EXACT, WRONG
from ..widgets import notice, percent
from .classification import pick_axis


def _one_feature(scene: Scene, axis: Axis) -> tuple[np.ndarray, np.ndarray]:
    known = np.isfinite(axis.values)
    x, y = axis.values[known], scene.y[known]
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        raise DataError(
            "This picture needs a feature that varies, and both classes among the plotted rows."
        )
    return x, y


def losses(analysis: Analysis) -> None:
    target = analysis.examples.target
    classes = [f"really {target.negative}", f"really {target.positive}"]
    curves = classification.loss_curves()
    line_chart(
        {
            name: {k: curves[k][curves["class"] == y] for k in "xy"}
            for y, name in enumerate(classes)
        },
        Scale(f"predicted P({target.positive})", (0, 1)),
        Scale("log loss of one row", from_zero=True),
        CLASS_COLOURS,
    ).show("Log loss is near 0 when confidently right, and soars when confidently wrong.")
    each = analysis.problem.cost.loss.each(
        analysis.exact.scores(analysis.scene.values), analysis.scene.y
    )
    notice(
        "A confident mistake costs without limit. Here the typical row costs"
        f" {number(np.median(each), 2)}, and the worst costs"
        f" {number(each.max(), 3)}.{analysis.plot_note}"
    )


def _surfaces(scene: Scene, axis: Axis) -> tuple[classification.Surface, classification.Surface]:
    return classification.loss_surfaces(*_one_feature(scene, axis))


def surfaces(analysis: Analysis) -> None:
    stage, axis = st.container(), pick_axis(analysis, "Feature")
    both = analysis.result(_surfaces, analysis.scene, axis)
    b, w = analysis.notation.names(2)
    titles = ("Squared error on the sigmoid", "Log loss")
    for column, title, surface in zip(stage.columns(2), titles, both, strict=True):
        with column:
            st.markdown(f"**{title}**")
            surface_chart(surface, f"{w}: z per σ of {axis.title}", f"{b}: z at the mean x").show(
                f"{title} over {w} and {b}."
            )
    with stage:
        notice(
            f"{percent(both[0].flat)} of the squared error surface is a nearly flat shelf, where"
            f" descent would stall. For log loss it is {percent(both[1].flat)}: one convex bowl,"
            " which slopes home."
        )
    st.caption(
        f"A sigmoid on {quote(axis.name)} alone. A deeper shade is a higher cost, and the cross is"
        f" the lowest in view.{analysis.plot_note}"
    )


def why_not_a_line(analysis: Analysis) -> None:
    target = analysis.examples.target
    distance = st.slider(
        f"Add one obvious {quote(target.positive)} row, this many data-widths out",
        0,
        30,
        0,
        key="far point",
    )
    stage, axis = st.container(), pick_axis(analysis, "Feature")
    x, y = _one_feature(analysis.scene, axis)
    far, (line, sigmoid) = classification.line_and_sigmoid(x, y, distance)
    near_line, near_sigmoid = classification.line_and_sigmoid(x, y, 0)[1]
    least, greatest = line.curve["y"].min(), line.curve["y"].max()
    story = (
        f"The far row moves the line's 0.5 crossing from {number(near_line.crossing)} to"
        f" {number(line.crossing)}, and its mistakes from {near_line.wrong} to {line.wrong}. The"
        f" sigmoid's goes from {number(near_sigmoid.crossing)} to {number(sigmoid.crossing)}."
        if distance
        else f"The line predicts from {number(least, 2)} to {number(greatest, 2)}"
        + (", which no probability can be." if least < 0 or greatest > 1 else " here.")
        + " Now move the slider to add one far row."
    )
    with stage:
        line_chart(
            {"least squares line": line.curve, "sigmoid": sigmoid.curve},
            Scale(axis.title),
            Scale(f"{target.name} = {target.positive}", padded(y, 0.3)),
            [WRONG, EXACT],
            380,
            marks=[Mark(y=0.5), *(Mark(at, 1.0, colour=WRONG) for at in far["x"])],
            points=analysis.result(Picture, analysis.scene, axis).points,
        ).show("A least squares line and a sigmoid through the labels.")
        notice(story)
    st.caption(
        f"Both use {quote(axis.name)} alone. The fewer the rows, the more one of them"
        f" matters.{analysis.plot_note}"
    )
