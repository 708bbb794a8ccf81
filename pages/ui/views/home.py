"""The Home page."""

import streamlit as st

from core.common.wording import count, quote

from .. import notation, sources, stage, work_menu
from ..lessons import lesson
from ..navigation import page_path
from ..settings import Choices
from ..topics import TOPICS
from ..uploads import take_file, uploader
from ..workspace import files, store
from ..workspace.inputs import scratch
from ..workspace.saved import MEGABYTE
from .learn import overview

STAGE = stage.Parts(
    panels=("data", "map"),
    dials=("alpha",),
    tools=("play", "edit", "start", "bowl"),
    table=False,
    height=220,
)
USES = {"multivariate": "Predict a number", "logistic": "Predict a class", "data": "Look at it"}


def home() -> None:
    welcome, upload = st.columns([3, 2], gap="medium", vertical_alignment="center")
    with welcome:
        st.title("Regression Lab", anchor=False)
        st.markdown(
            "Watch :orange[**gradient descent**] and the :blue[**exact solution**] fit the same "
            "data, side by side. Play with the example, then bring your own file."
        )
        overview.carry_on()
    with upload:
        _upload()
    topic = TOPICS["linear"]
    example = scratch().setdefault("example", stage.Sandbox(Choices(topic, topic.example)))
    stage.show(example, STAGE)

    st.header("A path through the course", anchor=False)
    overview.whole_path()

    left, right = st.columns([3, 2], gap="large")
    with left:
        st.header("The words you will meet", anchor=False)
        st.markdown(lesson("home", notation.current().key))
        notation.switch()
    with right:
        _own_data()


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
        st.success(f"{quote(file.name)} is ready, with {count(rows, 'row')}. What next?")
        with st.container(key="uses", horizontal=True, gap="xsmall"):
            for page, use in USES.items():
                st.page_link(page_path(page), label=use, query_params={"table": identity})
