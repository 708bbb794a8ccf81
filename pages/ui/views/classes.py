"""One against all: choosing the class on show, and how the classes fare together."""

import streamlit as st

from core import OneVsAll
from core.common.wording import names, percent, quote, sentences
from core.validation import Fit, mark
from core.verdict import judge, more_penalty

from ..analysis import Analysis
from ..widgets import showing


def choose_class(analysis: Analysis) -> None:
    target, choices = analysis.examples.target, analysis.choices
    if not target.classes:
        return
    row = st.container(horizontal=True, vertical_alignment="center")
    row.markdown("Each class has a model of its own. Show:", width="content")
    row.segmented_control(
        "One against all: the class on show",
        target.classes,
        format_func=quote,
        required=True,
        wrap=True,
        label_visibility="collapsed",
        **showing(f"class.{choices.key}", target.positive, choices.show_class),
    )


def all_together(analysis: Analysis) -> None:
    """The verdict speaks of one class's model, and this of them all."""
    if not analysis.settings.all_classes:
        return
    fit, examples = analysis.fit, analysis.overall.examples
    right = percent(analysis.result(mark, fit, examples, examples).accuracy or 0)
    together = f"The most probable class wins, which is right for {right} of the training rows."
    row = st.container(horizontal=True, vertical_alignment="center")
    row.caption(sentences(together, separation_note(fit)))
    if fit.status == "separated":
        offered = analysis.result(judge, analysis.problem, analysis.descent).fixes
        for fix in (fix for fix in more_penalty(analysis.problem) if fix not in offered):
            row.button(fix.label, "penalty", on_click=analysis.choices.change, kwargs=fix.options)


def separation_note(fit: Fit) -> str:
    if not (isinstance(fit, OneVsAll) and fit.status == "separated"):
        return ""
    apart = [label for label, model in fit.models.items() if model.status == "separated"]
    return (
        f"For {'every class' if apart == fit.classes else names(apart)}, larger weights always "
        "cost less, so those probabilities are only where Newton's method stopped. A penalty λ "
        "gives every class a best fit."
    )
