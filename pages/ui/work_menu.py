"""The controls that save, remove and forget the learner's work."""

from functools import partial

import streamlit as st

from core.common.wording import quote

from . import saving, sources, tables
from .downloads import download_button
from .sources import Source
from .widgets import showing
from .workspace import browser, store
from .workspace.value import LONGEST_NOTE


def save_or_remove(source: Source) -> None:
    identity = source.identity
    menu = st.expander(
        "Save" if source.dataset else "Save or remove",
        type="compact",
        icon=":material/save:",
        key=f"menu.{identity}",
        on_change="rerun",
    )
    if not menu.open:  # Hidden controls would still slow every redraw.
        return
    with menu:
        st.caption(
            "Save this table's whole file, with your edits, settings and open view. "
            "Whoever uploads it sees what you see."
        )
        st.text_area(
            "A note to show with it (optional)",
            max_chars=LONGEST_NOTE,
            **showing(
                f"note.{identity}",
                store.current().notes.get(identity, ""),
                partial(_keep_note, identity),
            ),
        )
        download_button(
            "Save to a file",
            saving.file_name(source),
            "application/octet-stream",
            saving.saver(source),
            saving.saved_size(identity),
            type="primary",
        )
        if not source.dataset:
            remove_button(identity)


def _keep_note(identity: str, note: str) -> None:
    with store.changing() as workspace:
        workspace.notes[identity] = note


def remove_button(identity: str) -> None:
    name = store.current().tables[identity].file.name
    with st.popover("Remove", type="tertiary", key=f"removing.{identity}"):
        st.button(
            f"Remove {quote(name, 30)}, with its edits and settings",
            key=f"remove.{identity}",
            icon=":material/delete:",
            wrap=True,
            on_click=tables.remove,
            args=(identity,),
        )


def forget_button() -> None:
    with st.popover("Forget everything", icon=":material/delete_forever:"):
        st.markdown("This removes all your tables, settings and progress. It cannot be undone.")
        st.button("Yes, forget everything", on_click=_forget)


def _forget() -> None:
    browser.forget_everything()
    sources.release()
