"""Which class is taken for which: by the threshold for two, and by the winner for many."""

import numpy as np
import streamlit as st

from core.common.wording import count, number, percent, quote, sentences
from core.solving.metrics import Confusion
from core.teaching.pictures.classification import (
    confusion,
    confusion_finding,
    precision_recall,
    roc,
    unseen_confusion,
)

from ...analysis import Analysis
from ...charts import Mark, Scale, confusion_chart, line_chart
from ...charts.colours import EXACT, GREY, WRONG
from ...judging import finished_judgement
from ...widgets import facts_html, notice, showing, table_html
from .parts import MATRIX_WIDTH, UNSEEN, pick_part
from .testing import marks_on

# A class with less than this share of the rows is rare.
RARE = 0.2
ROC, PRECISION_RECALL = "ROC curve", "Precision and recall"
SHARE = np.array([0.0, 1.0])


def classes(analysis: Analysis) -> None:
    examples, found = analysis.overall.examples, finished_judgement(analysis).assessment.score
    if found and pick_part("classes", ["Unseen rows", "Training rows"]) == "Unseen rows":
        counts: np.ndarray | None
        counts, note = unseen_confusion(examples, found), UNSEEN
    else:
        counts, note = marks_on(analysis, examples).confusion, "These are the training rows."
    assert counts is not None
    with st.container(width=MATRIX_WIDTH):
        confusion_chart(counts, examples.target.classes).show("The confusion matrix.")
    notice(confusion_finding(counts, examples.target.classes))
    st.caption(f"Each row is given the class whose model is surest. The diagonal is right. {note}")


def _curve(analysis: Analysis, c: Confusion) -> str:
    """Returns what to say of it."""
    share = c.share_of_positives
    if share < RARE and pick_part("curve", [PRECISION_RECALL, ROC]) == PRECISION_RECALL:
        x, y, curve = "recall", "precision", analysis.result(precision_recall, analysis.problem)
        guessing, yours = np.full(2, share), (c.recall, c.precision)
        note = (
            f"Only {percent(share)} of the rows are {quote(analysis.examples.target.positive)}, so "
            "accuracy and the ROC curve flatter the model. Precision asks how many of its alarms "
            "are true."
        )
    else:
        x, y, curve = "false alarm rate", "recall", analysis.result(roc, analysis.problem)
        guessing, yours = SHARE, (c.false_alarm_rate, c.recall)
        area = number(analysis.metrics(analysis.exact)["AUC"])
        note = f"The area under the ROC curve, the AUC, is {area}."
    line_chart(
        {"this model": curve, "guessing": {"x": SHARE, "y": guessing}},
        Scale(x, (0, 1), roomy=True),
        Scale(y, (0, 1), roomy=True),
        [EXACT, GREY],
        marks=[Mark(*yours, colour=WRONG)] if np.isfinite(yours).all() else [],
    ).show(f"The {y} against the {x}, with this threshold marked.")
    return note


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
        note = _curve(analysis, c)
    with right:
        yes, no = target.positive, target.negative
        false_alarms = count(c.false_positives, "false alarm")
        rows = [
            [f"Really {yes}", f"{c.true_positives:,} found", f"{c.false_negatives:,} missed"],
            [f"Really {no}", false_alarms, f"{c.true_negatives:,} right"],
        ]
        heads = ["Confusion matrix, training rows", f"Said {yes}", f"Said {no}"]
        rates = {"Accuracy": c.accuracy, "Precision": c.precision, "Recall": c.recall}
        facts = {name: percent(rate) for name, rate in rates.items()} | {"F1": number(c.f1)}
        st.html(table_html(heads, rows) + facts_html(facts))
    notice(
        f"At {number(cut)}, the exact fit finds {percent(c.recall)} of the {quote(yes)} rows, with "
        f"{false_alarms}. A lower threshold can only raise these, and a higher one only lower them."
    )
    if 1 - c.share_of_positives < RARE and len(target.labels) == 2:
        st.button(
            f"Look for the rare class, {quote(no)}, instead",
            on_click=choices.change,
            kwargs={"positive": no},
        )
    st.caption(
        sentences(
            "Every view, prediction and export of this page follows your threshold. The curve "
            "shows what others would give, and the diamond is yours.",
            note,
            "All of this is on the training rows.",
        )
    )
