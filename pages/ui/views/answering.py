"""An exercise on the page: its question, the form for an answer, and what is said of that."""

from typing import Any

import streamlit as st

from core import DataError
from core.common.typed_numbers import typed_number
from core.teaching.practice import Exercise, Feedback

from ..widgets import table


def ask(exercise: Exercise, key: str, closed: bool = False) -> Feedback | None:
    """The marking of an answer, in the run in which it is given. A `closed` form takes none."""
    st.markdown(exercise.question)
    if exercise.table is not None:
        table(list(exercise.table.columns), exercise.table.itertuples(index=False))
    with st.form(f"exercise.{key}", border=False):
        answer: Any = None
        if exercise.choices:
            answer = st.radio("Your answer", exercise.choices, index=None, key=f"choice.{key}")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            typed = [
                st.text_input(blank, key=f"blank.{key}.{i}", width=110, autocomplete="off")
                for i, blank in enumerate(exercise.blanks)
            ]
            asked = st.form_submit_button("Check", type="primary", disabled=closed)
    if closed or not asked:
        return None
    try:
        return exercise.mark([typed_number(t) for t in typed if t.strip()] if typed else answer)
    except DataError as error:
        st.warning(str(error))
        return None


def tell(right: bool, message: str) -> None:
    if right:
        st.success(message, icon=":material/check_circle:")
    else:
        st.warning(message, icon=":material/lightbulb:")


def tell_marking(feedback: Feedback) -> None:
    tell(feedback.correct, f"**{'Correct' if feedback.correct else 'Not yet'}.** {feedback.reason}")
