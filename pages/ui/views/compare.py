"""The heart of each page: gradient descent and the exact solution, on one stage."""

import streamlit as st

from core import DataError
from core.common.wording import count, number, quote, sentences
from core.teaching.pictures.paths import cost_finding
from core.validation import FOLDS

from .. import stage
from ..analysis import Analysis
from ..controls import dials_of
from ..lessons import lesson
from ..widgets import explained
from . import classes

# With more terms than this, five more fits are slow enough to wait until they are asked for.
MOST_SCORED_UNASKED = 300
# More notes than this on how columns became numbers are put one click away.
MOST_NOTES = 3


def side_by_side(analysis: Analysis) -> None:
    under_verdict = stage.show(
        stage.Kept(analysis.choices), stage.Parts(dials=dials_of(analysis.topic))
    )
    st.caption(_reading_note(analysis))
    with st.expander("What these numbers mean"):
        st.markdown(lesson(f"{analysis.family.kind}_numbers", analysis.notation.key))
        if len(encoding := analysis.examples.encoder.notes()) > MOST_NOTES:
            st.caption(sentences(*encoding))
    with under_verdict:  # Last, because these take more fits.
        with explained():
            classes.all_together(analysis)
        _show_score(analysis)


def _reading_note(analysis: Analysis) -> str:
    examples, problem = analysis.examples, analysis.problem
    held = f", and tested on {analysis.held_out.m:,} more" if analysis.held_out else ""
    notes = [
        f"Fitted {quote(examples.target.name)} on {count(examples.m, 'row')}{held}.",
        analysis.scene.note,
        cost_finding(analysis.descent, analysis.exact),
        *examples.target.notes(),
    ]
    if examples.target.labels:
        notes.append(
            f"A row is classed as {quote(examples.target.positive)} if its probability is at "
            f"least {number(analysis.settings.threshold)}."
        )
    if len(encoding := examples.encoder.notes()) <= MOST_NOTES:
        notes += encoding
    if problem.l2 and problem.design.redundancy.found:
        notes.append("Some terms are redundant; the penalty is what picks one answer.")
    return sentences(*notes)


def _show_score(analysis: Analysis) -> None:
    problem, family = analysis.problem, analysis.family
    if analysis.exact.status != "converged":
        return
    if problem.design.size > MOST_SCORED_UNASKED and not st.toggle("Score it on unseen rows"):
        return
    try:
        trial = analysis.trial
    except DataError as error:
        st.caption(str(error))
        return
    if not trial.has_minimum:
        st.markdown(
            "There is no score on unseen rows: with some rows held back, the fit finds no minimum, "
            "as when the classes separate. A larger λ gives it one."
        )
        return
    guess = "each class's share" if family.classifies else "the mean"
    st.markdown(
        f"On unseen rows, the exact fit's {family.error_name} is **{number(trial.unseen)}**. "
        f"Always guessing {guess} scores {number(trial.guessing)}.",
        help=f"Cross-validation: the {count(trial.model.m, 'row')} are dealt into "
        f"{min(FOLDS, trial.model.m)} folds, and each is predicted by a fit to the others."
        " Lower is better.",
    )
