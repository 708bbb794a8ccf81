"""A classifier's probabilities, and the threshold that turns them into classes."""

import numpy as np
import streamlit as st

from core.common.wording import count, number, percent, quote, sentences
from core.teaching.pictures.classification import confusion, roc
from core.teaching.pictures.picture import Picture
from core.teaching.pictures.scene import Axis

from ..analysis import Analysis
from ..charts import Mark, Scale, fit_chart, line_chart
from ..charts.colours import EXACT, GREY, WRONG
from ..widgets import facts_html, notice, remembered, showing, table_html

GUESSING = {"x": np.array([0.0, 1.0]), "y": np.array([0.0, 1.0])}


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


def threshold(analysis: Analysis) -> None:
    target, cut, choices = analysis.examples.target, analysis.settings.threshold, analysis.choices
    st.slider(
        f"Predict {quote(target.positive)} when its probability is at least",
        min(cut, 0.01),
        max(cut, 0.99),
        step=0.01,
        format="%g",
        **showing(f"cut.{choices.key}", cut, lambda new: choices.change(threshold=round(new, 6))),
    )
    c = analysis.result(confusion, analysis.problem, cut)
    left, right = st.columns(2)
    with left:
        line_chart(
            {"this model": analysis.result(roc, analysis.problem), "guessing": GUESSING},
            Scale("false alarm rate", (0, 1), roomy=True),
            Scale("recall", (0, 1), roomy=True),
            [EXACT, GREY],
            marks=[Mark(c.false_alarm_rate, c.recall, colour=WRONG)],
        ).show("The ROC curve, with this threshold marked.")
    with right:
        yes, no = target.positive, target.negative
        false_alarms = count(c.false_positives, "false alarm")
        rows = [
            [f"Really {yes}", f"{c.true_positives:,} found", f"{c.false_negatives:,} missed"],
            [f"Really {no}", false_alarms, f"{c.true_negatives:,} right"],
        ]
        heads = ["Confusion matrix", f"Said {yes}", f"Said {no}"]
        rates = {"Accuracy": c.accuracy, "Precision": c.precision, "Recall": c.recall}
        facts = {name: percent(rate) for name, rate in rates.items()} | {"F1": number(c.f1)}
        st.html(table_html(heads, rows) + facts_html(facts))
    notice(
        f"At {number(cut)}, the exact fit finds {percent(c.recall)} of the {quote(yes)} rows, with "
        f"{false_alarms}. A lower threshold can only raise these, and a higher one only lower them."
    )
    st.caption(
        "Every view, prediction and export of this page follows your threshold. The ROC curve "
        "shows what others would give, and the diamond is yours. The area under it, the AUC, is "
        f"{number(analysis.metrics(analysis.exact)['AUC'])}. All of this is on the training rows."
    )
