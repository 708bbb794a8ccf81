"""Taking a visitor's file into memory, and choosing between it and the examples."""

from collections.abc import Callable, Iterable

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.common.wording import quote
from core.reading import MAX_BYTES
from datasets import CATALOGUE

from . import sources
from .sources import OWN, Source
from .widgets import showing

# Streamlit's web server would otherwise pass any upload over 1 MB through a temporary file.
MultiPartParser.spool_max_size = 2 * MAX_BYTES


def uploader(label: str, key: str, on_file: Callable[[str, bytes], object]) -> None:
    """An uploader that hands each file over and then forgets it."""
    turn = st.session_state.get(f"{key}.turn", 0)

    def hand_over() -> None:
        if file := st.session_state[f"{key}.{turn}"]:
            st.session_state[f"{key}.turn"] = turn + 1
            # Left alone, Streamlit keeps every upload until the session ends.
            context = get_script_run_ctx()
            if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
            on_file(file.name, file.getvalue())

    st.file_uploader(label, key=f"{key}.{turn}", on_change=hand_over)


def pick_source(page: str, example: str, offered: Iterable[str]) -> Source:
    """The sidebar's choice of data, with the uploader under it."""
    source, own = sources.current(page, example), sources.own()
    titles = {OWN: f"Yours: {own.name}"} if own else {}
    titles |= {key: CATALOGUE[key].title for key in offered}
    chosen = source.dataset.key if source.dataset else OWN
    with st.sidebar:
        st.selectbox(
            "Data",
            list(titles),
            format_func=titles.__getitem__,
            **showing(
                f"source.{page}.{own and (own.identity, own.name)}",
                chosen,
                lambda key: sources.choose(page, key),
            ),
        )
        uploader("Or your own CSV, text or Excel file", "upload", sources.adopt)
    return source


def show_read_error() -> None:
    if failure := st.session_state.pop("read_error", None):
        name, cause = failure
        st.error(f"{quote(name)} could not be used. {cause} Your earlier data is still here.")


def show_assumptions(source: Source) -> None:
    """What the file could not settle, each with a switch to the other reading."""
    confirmed = st.session_state.setdefault(f"confirmed.{source.identity}", set())
    for i, assumption in enumerate(source.table.assumptions):
        if assumption.text in confirmed:
            continue
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(assumption.text)
            st.button(
                assumption.switch_label,
                key=f"assumption.{i}",
                on_click=sources.reread,
                args=(source.identity, assumption.switch),
            )
            st.button(
                "That is right", key=f"confirm.{i}", on_click=confirmed.add, args=(assumption.text,)
            )
