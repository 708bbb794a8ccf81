"""The Home page."""

import streamlit as st

from core.common.wording import count, quote
from core.teaching.practice import TITLES

from .. import notation, sources, stage, work_menu
from ..lessons import lesson
from ..navigation import page_path
from ..progress import solved
from ..settings import Choices
from ..topics import TOPICS, Topic
from ..uploads import take_file, uploader
from ..workspace import files, store
from ..workspace.inputs import scratch
from ..workspace.saved import MEGABYTE

STAGE = stage.Parts(
    panels=("data", "map"),
    dials=("alpha",),
    tools=("play", "edit", "start", "bowl"),
    table=False,
    height=220,
)


def home() -> None:
    welcome, upload = st.columns([3, 2], gap="medium", vertical_alignment="center")
    with welcome:
        st.title("Regression Lab", anchor=False)
        st.markdown(
            "Watch :orange[**gradient descent**] and the :blue[**exact solution**] fit the same "
            "data, side by side. Play with the example, then bring your own file."
        )
        _next_step()
    with upload:
        _upload()
    topic = TOPICS["linear"]
    example = scratch().setdefault("example", stage.Sandbox(Choices(topic, topic.example)))
    stage.show(example, STAGE)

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


def _next_step() -> None:
    def remaining(topic: Topic) -> list[str]:
        return [key for key in TITLES[topic.key] if key not in solved(topic.key)]

    topic = next(filter(remaining, TOPICS.values()), None)
    page, label, link = "solvers", "Every exercise is solved. Next: race the solvers", {}
    if topic and solved(topic.key):
        page, exercise = topic.key, remaining(topic)[0]
        label = f"Next exercise: {TITLES[page][exercise]}"
        link = {"tab": "Practise", "exercise": exercise}
    elif topic:
        begun = any(map(solved, TOPICS))
        page, label = topic.key, f"{'Go on to' if begun else 'Start with'} {topic.title.lower()}"
    st.container(key="onwards").page_link(
        page_path(page),
        label=label,
        icon=":material/arrow_forward:",
        icon_position="right",
        query_params=link,
    )


def _upload() -> None:
    uploader(
        "Your own CSV, text or Excel file, or saved work",
        "upload",
        take_file,
    )
    if refusal := store.refusal():
        st.error(refusal)
    workspace = store.current()
    if workspace.current in workspace.tables:
        _say_if_ready(str(workspace.current))


def _own_data() -> None:
    st.header("Your own data", anchor=False)
    workspace = store.current()
    for identity in workspace.newest_first():
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.page_link(
                page_path("data"),
                label=quote(workspace.tables[identity].file.name, 40),
                icon=":material/table:",
                query_params={"table": identity},
                width="stretch",
            )
            work_menu.remove_button(identity)
    st.caption(
        "Your settings, your progress and your tables of up to "
        f"{files.KEPT_BYTES // MEGABYTE} MB are kept in this browser for your next visit. The "
        "computer that runs this app holds them in memory, for you alone, until a few minutes "
        "after you close this tab."
    )
    work_menu.forget_button()


def _say_if_ready(identity: str) -> None:
    """A table that is still in the browser is not fetched just for this."""
    file = store.current().tables[identity].file
    if not files.is_here(file):
        return
    try:
        with st.spinner("Reading the table"):
            rows = len(sources.find(identity).table.frame)
    except sources.Unreadable as error:
        st.error(f"{quote(file.name)} could not be used. {error} Open it below to try another way.")
    else:
        st.success(f"{quote(file.name)} is ready on every page, with {count(rows, 'row')}.")
