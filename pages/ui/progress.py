"""Which exercises this visitor has solved. It lasts as long as the browser tab."""

import streamlit as st


def solved(page: str) -> set[str]:
    return st.session_state.setdefault("solved", {}).setdefault(page, set())


def mark_solved(page: str, exercise: str) -> None:
    solved(page).add(exercise)
