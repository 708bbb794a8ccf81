"""The whole path at a glance, for the Home page."""

import streamlit as st

from ... import progress
from ...lessons import steps
from ...navigation import page_path
from ...topics import TOPICS
from .places import link_to


def carry_on() -> None:
    page, label, link = "solvers", "Every step is done. Next: time the solvers", None
    if found := progress.next_step():
        (page, step), verb = found, "Continue" if progress.has_begun() else "Start the course"
        label, link = f"{verb}: {step.title}", link_to(step)
    st.container(key="onwards").page_link(
        page_path(page),
        label=label,
        icon=":material/arrow_forward:",
        icon_position="right",
        query_params=link,
    )


def whole_path() -> None:
    for column, topic in zip(st.columns(4, border=True), TOPICS.values(), strict=True):
        path = steps(topic.key)
        done = progress.solved(progress.path_of(topic.key)) & path.keys()
        column.markdown(f"**{topic.name}**")
        column.progress(len(done) / len(path), f"{len(done)} of {len(path)} steps")
        listed = column.container(key=f"steps-{topic.key}")
        for number, step in enumerate(path.values(), 1):
            listed.page_link(
                page_path(topic.key),
                label=step.title,
                icon=f":material/{'check_circle' if step.key in done else f'counter_{number}'}:",
                query_params=link_to(step),
            )
