"""The heart of each page: gradient descent and the exact solution, on one stage."""

import streamlit as st

from core.common.wording import count, number, quote, sentences
from core.teaching.pictures.paths import cost_finding

from .. import stage
from ..analysis import Analysis
from ..controls import dials_of
from ..lessons import lesson
from ..widgets import explained
from . import classes, question, second_verdict

# More notes than this on how columns became numbers are put one click away.
MOST_NOTES = 3


def side_by_side(analysis: Analysis) -> None:
    with st.container():  # The stage keeps its place when the question goes.
        question.ask_target(analysis.choices, analysis.settings.target)
    under_verdict = stage.show(
        stage.Kept(analysis.choices), stage.Parts(dials=dials_of(analysis.topic))
    )
    st.caption(_reading_note(analysis))
    with st.expander("What these numbers mean"):
        st.markdown(lesson(f"{analysis.family.kind}_numbers", analysis.notation.key))
        if analysis.settings.log_target:
            st.markdown(lesson("log_target_numbers", analysis.notation.key))
        if len(encoding := analysis.examples.encoder.notes()) > MOST_NOTES:
            st.caption(sentences(*encoding))
    with under_verdict:  # Last, because these take more fits.
        with explained():
            classes.all_together(analysis)
        second_verdict.show(analysis)


def _reading_note(analysis: Analysis) -> str:
    examples, problem = analysis.examples, analysis.problem
    held = f", and tested on {analysis.held_out.m:,} more" if analysis.held_out else ""
    notes = [
        f"Fitted {quote(examples.target.name)} on {count(examples.m, 'row')}{held}.",
        analysis.scene.note,
        cost_finding(analysis.descent, analysis.exact),
        *examples.target.notes(),
    ]
    if examples.target.classes:
        notes.append(
            "In the table's scores this one model stands alone, and says "
            f"{quote(examples.target.positive)} from a probability of "
            f"{number(analysis.settings.threshold)}."
        )
    elif examples.target.labels:
        notes.append(
            f"A row is classed as {quote(examples.target.positive)} if its probability is at "
            f"least {number(analysis.settings.threshold)}."
        )
    if len(encoding := examples.encoder.notes()) <= MOST_NOTES:
        notes += encoding
    if problem.l2 and problem.design.redundancy.found:
        notes.append("Some terms are redundant; the penalty is what picks one answer.")
    return sentences(*notes)
