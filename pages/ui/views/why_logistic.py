"""Why classification takes a sigmoid and log loss, and not a line and squared error."""

import streamlit as st

from core.common.wording import quote, sentences
from core.teaching.pictures import classification
from core.teaching.pictures.picture import Picture

from ..analysis import Analysis
from ..charts import Mark, Scale, line_chart, surface_chart
from ..charts.colours import CLASS_COLOURS, EXACT, WRONG
from ..widgets import notice, remembered
from .probabilities import pick_axis


def losses(analysis: Analysis) -> None:
    target = analysis.examples.target
    classes = enumerate([target.negative, target.positive])
    line_chart(
        {f"really {name}": classification.loss_curve(y) for y, name in classes},
        Scale(f"predicted P({target.positive})", (0, 1)),
        Scale("log loss of one row", from_zero=True),
        CLASS_COLOURS,
    ).show("Log loss is near 0 when confidently right, and soars when confidently wrong.")
    notice(analysis.result(classification.loss_finding, analysis.problem, analysis.scene))


def surfaces(analysis: Analysis) -> None:
    stage, axis = st.container(), pick_axis(analysis, "Feature")
    both = analysis.result(classification.loss_surfaces, axis, analysis.examples)
    b, w = analysis.notation.names(2)
    titles = ("Squared error on the sigmoid", "Log loss")
    for column, title, surface in zip(stage.columns(2), titles, both, strict=True):
        with column:
            st.markdown(f"**{title}**")
            surface_chart(surface, f"{w}: z per σ of {axis.title}", f"{b}: z at the mean x").show(
                f"{title} over {w} and {b}."
            )
    with stage:
        notice(classification.surfaces_finding(*both))
    st.caption(
        f"A sigmoid on {quote(axis.name)} alone, with no penalty. A deeper shade is a higher cost, "
        "and the cross is the lowest in view."
    )


def why_not_a_line(analysis: Analysis) -> None:
    examples, target, cut = analysis.examples, analysis.examples.target, analysis.settings.threshold
    label = f"Add one far {quote(target.positive)} row, this many data-widths out"
    distance = st.select_slider(label, **remembered("far point", range(31)))
    stage, axis = st.container(), pick_axis(analysis, "Feature")
    found = analysis.result(classification.line_and_sigmoid, axis, examples, distance, cut)
    marks = [Mark(y=cut, label="threshold")]
    if found.far is not None:
        marks.append(Mark(found.far, 1.0, "added", WRONG))
    with stage:
        line_chart(
            {"least squares line": found.line, "sigmoid": found.sigmoid},
            Scale(axis.title),
            Scale(f"{target.name} = {target.positive}", (-0.3, 1.3)),
            [WRONG, EXACT],
            380,
            marks=marks,
            points=Picture(analysis.scene, axis).points,
        ).show("A least squares line and a sigmoid through the labels.")
        notice(found.finding)
    st.caption(
        sentences(
            f"Both use {quote(axis.name)} alone, with no penalty. The fewer the rows, the more one "
            "of them matters.",
            analysis.scene.note,
        )
    )
