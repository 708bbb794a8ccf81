"""A step's task: a hint for a wrong answer, then the solution, then a fresh question."""

import streamlit as st

from core.teaching.practice import Exercise

from ..answering import ask, tell_marking
from .visit import Visit


def set_task(exercise: Exercise, visit: Visit) -> bool:
    """Whether it has just been solved."""
    given = ask(exercise, f"{visit.key}.{visit.turn}", closed=visit.shows_solution)
    feedback = visit.feedback = given or visit.feedback
    if feedback is None:
        return False
    if visit.shows_solution:
        st.info(feedback.solution)
    elif given or exercise.blanks or exercise.choices:  # A goal's picture may have moved on since.
        tell_marking(feedback)
    if feedback.correct or visit.shows_solution:
        st.button("Try a fresh question", on_click=visit.ask_afresh, icon=":material/refresh:")
    else:
        st.button("Show the solution", on_click=visit.reveal, icon=":material/visibility:")
    return bool(given and given.correct)
