"""Why classification takes a sigmoid and log loss, and not a line and squared error."""

import numpy as np
import streamlit as st

from core import DataError
from core.common.wording import number, quote
from core.teaching.pictures import classification
from core.teaching.pictures.scene import Axis, Scene, padded

from ..analysis import Analysis
from ..charts import base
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
    curves["name"] = np.array(classes)[curves.pop("class")]
    line = base.layer("loss", "line", base.series(classes, base.CLASS_COLOURS), strokeWidth=2.5)
    spec = base.chart(
        [line],
        base.axis(f"predicted P({target.positive})", (0, 1)),
        base.axis("log loss of one row"),
        340,
    )
    base.draw(
        spec,
        {"loss": curves},
        "Log loss is near 0 when confidently right, and soars when confidently wrong.",
    )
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
        layers = [
            base.shading("cells", ["#BBBBBB00", "#6B5BD2"]),
            base.lines("lines", color=base.GREY, strokeWidth=1),
            base.layer(
                "lowest", "point", color=base.EXACT, shape="cross", filled=True, size=130, opacity=1
            ),
        ]
        ends = surface.cells["x"].min(), surface.cells["x2"].max()
        spec = base.chart(
            layers,
            base.axis(f"{w}: z per σ of {axis.title}", ends),
            base.axis(f"{b}: z at the mean x", ends),
            360,
        )
        with column:
            st.markdown(f"**{title}**")
            data = {"cells": surface.cells, "lines": surface.lines, "lowest": surface.lowest}
            base.draw(
                spec | base.CANVAS,
                data,
                f"{title} over {w} and {b}; {percent(surface.flat)} of it is flat.",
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
    names = ["least squares line", "sigmoid"]
    curves = {k: np.append(line.curve[k], sigmoid.curve[k]) for k in "xy"} | {
        "name": np.repeat(names, len(line.curve["x"]))
    }
    layers = [
        base.rule("half", "y", color=base.GREY, strokeDash=[2, 3]),
        base.layer("points", "circle", color=base.GREY, size=34, opacity=0.6),
        base.layer(
            "far", "point", color=base.WRONG, shape="diamond", filled=True, size=170, opacity=1
        ),
        base.layer("curves", "line", base.series(names, [base.WRONG, base.EXACT]), strokeWidth=2.5),
    ]
    x_axis = base.axis(axis.title, nice=False)
    spec = base.chart(
        layers, x_axis, base.axis(f"{target.name} = {target.positive}", padded(y, 0.3)), 380
    )
    with stage:
        base.draw(
            spec,
            {"half": {"y": 0.5}, "points": {"x": x, "y": y}, "far": far, "curves": curves},
            "A least squares line and a sigmoid through the labels.",
        )
        notice(story)
    st.caption(
        f"Both use {quote(axis.name)} alone. The fewer the rows, the more one of them"
        f" matters.{analysis.plot_note}"
    )
