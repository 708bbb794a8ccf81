"""One against all: choosing the class on show, and how the classes fare together."""

import streamlit as st

from core import OneVsAll
from core.common.wording import names, percent, quote
from core.validation import mark
from core.verdict import more_penalty

from ..analysis import Analysis
from ..widgets import showing


def choose_class(analysis: Analysis) -> None:
    target, choices = analysis.examples.target, analysis.choices
    if target.classes:
        st.segmented_control(
            "One against all: each class has a model of its own. Show the model for",
            target.classes,
            format_func=quote,
            required=True,
            wrap=True,
            **showing(f"class.{choices.key}", target.positive, choices.show_class),
        )


def all_together(analysis: Analysis) -> None:
    """The verdict speaks of one class's model, and this of them all."""
    if not analysis.settings.all_classes:
        return
    fit, examples = analysis.fit, analysis.overall.examples
    assert isinstance(fit, OneVsAll)
    marks = analysis.result(mark, fit, examples, examples)
    words = (
        f"The most probable class wins, which is right for {percent(marks.accuracy or 0)} of the "
        "training rows."
    )
    apart = [label for label, model in fit.models.items() if model.status == "separated"]
    if apart:
        words += (
            f" For {names(apart)}, larger weights always cost less, so Newton's method only "
            "stopped somewhere. A penalty gives every class a best fit."
        )
    row = st.container(horizontal=True, vertical_alignment="center")
    row.caption(words)
    offered_by_verdict = analysis.exact.status == "separated"
    for fix in more_penalty(analysis.problem) if apart and not offered_by_verdict else ():
        row.button(fix.label, "penalty", on_click=analysis.choices.change, kwargs=fix.options)
