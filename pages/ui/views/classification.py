"""A classifier's probabilities, and the threshold that turns them into classes."""

import numpy as np
import streamlit as st

from core import DataError, Problem
from core.common.wording import count, number, quote
from core.solving.metrics import Confusion, roc_curve
from core.teaching.pictures.picture import Picture
from core.teaching.pictures.scene import Axis

from ..analysis import Analysis
from ..charts import (
    Mark,
    Scale,
    fit_chart,
    line_chart,
)
from ..charts.colours import EXACT, GREY, WRONG
from ..widgets import facts_html, notice, percent, remembered, table_html


def pick_axis(analysis: Analysis, label: str, besides: Axis | None = None) -> Axis:
    axes = {axis.name: axis for axis in analysis.scene.axes if axis is not besides}
    if not axes:
        raise DataError("This picture needs a number or a date among the features. Add one.")
    if len(axes) == 1:
        return next(iter(axes.values()))
    return axes[
        st.selectbox(label, width=320, **remembered(f"{label}.{analysis.choices.key}", list(axes)))
    ]


def probabilities(analysis: Analysis) -> None:
    scene, model, target = analysis.scene, analysis.exact, analysis.examples.target
    stage, controls = st.container(), st.container(horizontal=True)
    with controls:
        across = pick_axis(analysis, "Across")
        up = pick_axis(analysis, "Up", across) if len(scene.axes) > 1 else None
    pictures = [analysis.result(Picture, scene, across)]
    if up:
        pictures.append(analysis.result(Picture, scene, across, up))
    for column, picture in zip(stage.columns(len(pictures)), pictures, strict=True):
        chart = fit_chart(
            picture,
            picture.shape(model),
            height=400,
            mistakes=picture.mistakes(model),
            marks=[] if picture.up else [Mark(y=0.5)],
            probabilities=scene.probabilities(model, across, picture.up) if picture.up else None,
        )
        with column:
            chart.show(f"{picture.description}, with the mistakes ringed.")
    wrong = int(scene.misclassified(model).sum())
    with stage:
        notice(
            f"The exact fit gets {wrong:,} of these {count(len(scene.y), 'row')} wrong; they are"
            f" ringed. Where the probability of {quote(target.positive)} passes 0.5, the prediction"
            " flips."
        )
    sliced = (
        " Features that a picture does not show are held at typical values, so a row can look to be"
        " on the wrong side and still be right."
    )
    shading = " The stronger the shade, the surer the model is of that colour's class." * bool(up)
    st.caption(
        "The dashed line is the exact"
        f" fit.{shading}{sliced * pictures[0].is_slice}{analysis.plot_note}"
    )


def _roc(problem: Problem) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    z = problem.scores(problem.exact)
    x, recall = roc_curve(z, problem.examples.y)
    return problem.exact.output(z), {"x": x, "y": recall, "order": np.arange(len(x))}


def threshold(analysis: Analysis) -> None:
    target, y = analysis.examples.target, analysis.examples.y
    probability, roc = analysis.result(_roc, analysis.problem)
    cut = st.slider(
        f"Predict {quote(target.positive)} when its probability is at least",
        0.0,
        1.0,
        0.5,
        0.01,
        key="threshold",
    )
    c = Confusion.of(probability, y, cut)
    story = (
        f"At {cut:.2f}, the model finds {percent(c.recall)} of the {quote(target.positive)} rows,"
        f" at the price of {count(c.false_positives, 'false alarm')}. A lower threshold raises"
        " both."
    )
    left, right = st.columns(2)
    with left:
        diagonal = np.array([0.0, 1.0])
        line_chart(
            {"this model": roc, "guessing": {"x": diagonal, "y": diagonal}},
            Scale("false alarm rate", (-0.01, 1)),
            Scale("recall", (0, 1.01)),
            [EXACT, GREY],
            marks=[Mark(c.false_alarm_rate, c.recall, colour=WRONG)],
        ).show("The ROC curve, with this threshold marked.")
    with right:
        rows = [
            [
                f"Really {target.positive}",
                f"{c.true_positives:,} found",
                f"{c.false_negatives:,} missed",
            ],
            [
                f"Really {target.negative}",
                count(c.false_positives, "false alarm"),
                f"{c.true_negatives:,} right",
            ],
        ]
        heads = ["Confusion matrix", f"Said {target.positive}", f"Said {target.negative}"]
        rates = {"Accuracy": c.accuracy, "Precision": c.precision, "Recall": c.recall}
        facts = {name: percent(rate) for name, rate in rates.items()} | {"F1": number(c.f1, 3)}
        st.html(table_html(heads, rows) + facts_html(facts))
    notice(story)
    st.caption(
        "The ROC curve traces every threshold, and the diamond is yours. "
        f"The area under the curve, the AUC, is "
        f"{number(analysis.metrics(analysis.exact)['AUC'], 3)}."
    )
