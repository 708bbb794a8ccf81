"""The top of a page that shows a table: which one, and what stands in the way of showing it."""

from collections.abc import Collection
from contextlib import nullcontext
from functools import partial
from html import escape

import streamlit as st

from core.common.errors import NoRoom
from core.common.wording import count, listing, quote
from datasets import CATALOGUE

from . import links, room, sources, tables, work_menu
from .sources import Source, Unreadable
from .uploads import take_file, uploader
from .views import reading_choices
from .widgets import show_refusal, showing
from .workspace import files, store


def pick_source(page: str, example: str, offered: Collection[str]) -> Source | None:
    """Draw the sidebar's choice of table. With no table to show, say why and return None."""
    here = links.follow_table(page, example, offered)
    identity = tables.shown_on(page, example)
    with st.sidebar:
        _table_list(page, identity if here else None, offered)
        uploader("Or your own CSV, text, Excel or saved file", "upload", take_file)
        menu = st.container()
    if refusal := store.refusal():
        st.error(refusal)
    if not here:
        st.info(
            "This link was made on a table that is not in this browser. To follow it, upload "
            "the same file in the sidebar, or ask its sender for their saved work."
        )
        offer_example(page, example)
        return None
    source = _open(identity)
    if source is None:
        links.publish_table(identity, example)
        with st.container(horizontal=True, vertical_alignment="center"):
            offer_example(page, example)
            work_menu.remove_button(identity)
        return None
    with menu:
        if edits := describe_edits(source):
            st.caption(edits)
        work_menu.save_or_remove(source)
    if note := store.current().notes.get(identity):
        st.html(f"<p class='note'>{escape(note)}</p>")
    return source


def offer_example(page: str, example: str) -> None:
    st.button("Use this page's example", on_click=tables.choose, args=(page, example))


def _table_list(page: str, identity: str | None, offered: Collection[str]) -> None:
    workspace = store.current()
    titles = {key: f"Yours: {workspace.tables[key].file.name}" for key in workspace.newest_first()}
    listed = [*offered, identity] if identity in CATALOGUE else offered
    titles |= {key: CATALOGUE[key].title for key in filter(None, listed)}
    st.selectbox(
        "Data",
        list(titles),
        index=None if identity is None else 0,
        format_func=titles.__getitem__,
        **showing(f"source.{page}", identity, partial(tables.choose, page)),
    )


def _open(identity: str) -> Source | None:
    try:
        with nullcontext() if sources.is_ready(identity) else st.spinner("Reading the table"):
            source = sources.find(identity)
            room.keep_for_table(*source.table.frame.shape)
            return source
    except NoRoom as error:
        show_refusal(error, "this table")
    except files.Gone as error:
        st.info(str(error))
    except Unreadable as error:
        file, choose = error.file, partial(tables.reread, identity)
        reading_choices.refused(identity, file, error, choose)
    return None


def describe_edits(source: Source) -> str:
    """How the table on screen differs from its file, if it does."""
    edited, own = source.edited, store.current().tables.get(source.identity)
    changed = {cell[:2] for edit in edited.applied for cell in edit.cells}
    amounts = {
        ("cell", "changed"): sum(isinstance(row, int) for row, _ in changed),
        ("row", "added"): len(edited.added),
        ("row", "left out"): len(edited.frame) - len(source.table.frame),
    }
    done = [f"{count(n, noun)} {verb}" for (noun, verb), n in amounts.items() if n]
    sentences = [f"Edited: {listing(done)}."] if done else []
    if own and (aside := len(own.edits) - len(edited.applied)):
        sentences.append(
            f"Set aside: {count(aside, 'edit')} made when {quote(source.name)} was read with "
            "another sheet or other rows."
        )
    return " ".join(sentences)


def show_assumptions(source: Source) -> None:
    """What the file could not settle, each with a switch to the other reading."""
    identity = source.identity
    choose, confirm = partial(tables.reread, identity), partial(tables.confirm, identity)
    reading_choices.assumptions(
        "assumption", source.table, choose, tables.confirmed(identity), confirm
    )
