"""The Home page."""

import streamlit as st

import core
from core.common.wording import count, quote
from core.teaching.pictures.picture import Picture
from core.teaching.pictures.scene import Scene
from core.teaching.practice import TITLES

from .. import notation, sources
from ..charts import (
    fit_chart,
)
from ..lessons import lesson
from ..navigation import page_path
from ..progress import solved
from ..topics import TOPICS, Topic
from ..uploads import show_read_error, uploader

KINDS = {
    "linear": ("flats", "**Regression** predicts a number: what does a flat of this size cost?"),
    "logistic": (
        "exam",
        "**Classification** predicts a class: will this much study pass the exam?",
    ),
}


def home() -> None:
    st.title("Regression Lab", anchor=False)
    st.markdown(
        "Watch :orange[**gradient descent**] and the :blue[**exact solution**] fit the same data, "
        "side by side. Start on the examples, then bring your own file."
    )
    _next_step()
    for column, (kind, (key, question)) in zip(
        st.columns(2, border=True), KINDS.items(), strict=True
    ):
        with column:
            st.markdown(question)
            _example(kind, key)

    st.header("A path through the course", anchor=False)
    for i, (column, topic) in enumerate(
        zip(st.columns(4, border=True), TOPICS.values(), strict=True)
    ):
        done, total = len(solved(topic.key)), len(TITLES[topic.key])
        column.page_link(page_path(topic.key), label=f"**{i + 1}. {topic.name}**")
        column.caption(topic.aim)
        column.progress(done / total, f"{done} of {total} exercises")

    st.page_link(page_path("solvers"), label="**Then Solvers:** which method wins, and when")

    left, right = st.columns([3, 2], gap="large")
    with left:
        st.header("The words you will meet", anchor=False)
        st.markdown(lesson("home", notation.current().key))
        notation.switch()
    with right:
        _own_data()


def _example(kind: str, key: str) -> None:
    frame = sources.bundled(key).table.frame
    examples = core.prepare(frame.iloc[:, :1], frame.iloc[:, -1], kind)
    model = core.Problem(core.Design(examples)).exact
    picture = Picture.of(Scene(examples, frame))
    fit_chart(picture, picture.shape(model), height=230).show(f"{picture.description}.")


def _next_step() -> None:
    def remaining(topic: Topic) -> list[str]:
        return [title for key, title in TITLES[topic.key].items() if key not in solved(topic.key)]

    topic = next(filter(remaining, TOPICS.values()), None)
    page, label, link = "solvers", "Every exercise is solved. Next: race the solvers", {}
    if topic and solved(topic.key):
        page, label, link = topic.key, f"Next exercise: {remaining(topic)[0]}", {"tab": "Practise"}
    elif topic:
        begun = any(map(solved, TOPICS))
        page, label = topic.key, f"{'Go on to' if begun else 'Start with'} {topic.title.lower()}"
    if st.button(label, type="primary", icon=":material/arrow_forward:", icon_position="right"):
        st.switch_page(page_path(page), query_params=link)


def _own_data() -> None:
    st.header("Your own data", anchor=False)
    uploader("A CSV, text or Excel file, with one row for each example", "upload", sources.adopt)
    show_read_error()
    if own := sources.own():
        st.success(
            f"{quote(own.name)} is ready on every page, with {count(len(own.table.frame), 'row')}."
        )
        st.page_link(page_path("data"), label="See how it was read", icon=":material/table:")
    st.caption(
        "Your file goes to the computer that runs this app, and is kept in memory there for you "
        "alone. Closing or reloading this tab loses it, along with your exercise progress, and "
        "a few minutes later it is wiped from that memory."
    )
