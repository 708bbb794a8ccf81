"""A classifier's probabilities, over its features."""

import streamlit as st

from core.common.wording import number, quote, sentences
from core.teaching.pictures.classification import confusion
from core.teaching.pictures.picture import Picture
from core.teaching.pictures.scene import Axis

from ..analysis import Analysis
from ..charts import fit_chart
from ..widgets import notice, remembered


def pick_axis(analysis: Analysis, label: str, besides: Axis | None = None) -> Axis:
    analysis.scene.require_axis()
    axes = {axis.name: axis for axis in analysis.scene.axes if axis is not besides}
    if len(axes) == 1:
        return next(iter(axes.values()))
    selector = remembered(f"{label}.{analysis.choices.key}", list(axes))
    return axes[st.selectbox(label, width=320, **selector)]


def probabilities(analysis: Analysis) -> None:
    scene, model, cut = analysis.scene, analysis.exact, analysis.settings.threshold
    stage, controls = st.container(), st.container(horizontal=True)
    with controls:
        across = pick_axis(analysis, "Across")
        pictures = [Picture(scene, across, threshold=cut)]
        if len(scene.axes) > 1:
            pictures.append(Picture(scene, across, pick_axis(analysis, "Up", across), cut))
    for column, picture in zip(stage.columns(len(pictures)), pictures, strict=True):
        chart = fit_chart(
            picture,
            picture.shape(model),
            height=400,
            mistakes=picture.mistakes(model),
            probabilities=scene.probabilities(model, across, picture.up) if picture.up else None,
        )
        with column:
            chart.show(f"{picture.description}, with the mistakes ringed.")

    wrong = analysis.result(confusion, analysis.problem, cut).wrong
    with stage:
        notice(
            f"The exact fit says {quote(scene.examples.target.positive)} where its probability is "
            f"at least {number(cut)}. That gets {wrong:,} of the {scene.examples.m:,} rows wrong."
        )
    notes = ["The blue dashes are the exact fit, and each dot that it gets wrong is ringed."]
    if scene.examples.target.classes:
        notes.insert(0, "This is one class against the rest, with no say for the other models.")
    if len(pictures) > 1:
        notes.append("The stronger the shade, the surer the model is of that colour's class.")
    if pictures[0].is_slice:
        notes.append(
            "Features that a picture does not show are held at typical values, so a row can look "
            "to be on the wrong side and still be right."
        )
    st.caption(sentences(*notes, scene.note))
