"""The first thing that an uploaded table needs: what to predict."""

from functools import partial

import streamlit as st

from ..settings import OF_THE_TARGET, Choices
from ..topics import TOPICS
from ..widgets import showing
from ..workspace import address

QUESTION = "What do you want to predict?"
# Where a target goes that is of the wrong kind for this page.
OTHER_PAGE = {"linear": TOPICS["logistic"], "logistic": TOPICS["multivariate"]}


def ask_target(choices: Choices, guess: str) -> None:
    """It stays up until a target or features are chosen, here or in the sidebar."""
    changes = choices.changes
    if choices.source.dataset or changes.get("target") == guess or "features" in changes:
        return
    profile = choices.source.profile
    possible = {*profile.targets("linear"), *profile.targets("logistic")}
    answer = partial(_answer, choices)
    with st.container(key="question", border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{QUESTION}**", width="content")
        st.selectbox(
            QUESTION,
            [name for name in profile.columns if name in possible],
            width=200,
            label_visibility="collapsed",
            **showing(f"question.{choices.key}", guess, answer),
        )
        st.button("Yes, that one", type="primary", on_click=answer, args=(guess,))
        st.caption("This is a guess, and the page already uses it.", width="content")


def _answer(choices: Choices, target: str) -> None:
    kept = {}
    if target not in choices.source.profile.targets(choices.topic.kind):
        choices = Choices(OTHER_PAGE[choices.topic.kind], choices.identity)
        address.go_to(choices.topic.key, {})
    elif target == choices.settings().target:  # What was chosen for the guess still holds.
        kept = {name: value for name, value in choices.changes.items() if name in OF_THE_TARGET}
    choices.change(target=target, **kept)
