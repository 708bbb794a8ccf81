"""The frame around every page."""

import functools
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path

import streamlit as st

from .server import internals
from .server.allocator import share_one_heap
from .server.visitor_memory import at_work
from .topics import TOPICS

share_one_heap()

_inside_frame = ContextVar("inside_frame", default=False)
SHEETS = (Path(__file__).with_name(name) for name in ("style.css", "improve.css"))
STYLE = f"<style>{''.join(sheet.read_text('utf-8') for sheet in SHEETS)}</style>"
OPENING = "<p class='opening'>Opening your work…</p>"


def page_path(key: str) -> str:
    return f"pages/{key}.py"


@functools.cache
def _follow_pushes() -> None:
    """A host pulls new code under the running server."""
    if st.context.url and st.get_option("server.fileWatcherType") != "none":
        root = Path(__file__).parents[2]
        internals.watch_for_new_code(root / name for name in ("core", "pages", "datasets"))


def navigate() -> None:
    _follow_pushes()
    titles = {"home": "Home", "data": "Data"}
    titles |= {key: topic.name for key, topic in TOPICS.items()} | {"solvers": "Solvers"}
    pages = {
        key: st.Page(page_path(key), title=title, url_path=key, default=key == "home")
        for key, title in titles.items()
    }
    page = st.navigation(list(pages.values()), position="top")
    st.set_page_config(page_title=f"{page.title} · Regression Lab", layout="wide")
    st.html(STYLE)
    token = _inside_frame.set(True)
    try:
        with at_work():
            _run_on_the_workspace(page.url_path or "home", page.run)
    finally:
        _inside_frame.reset(token)


def _run_on_the_workspace(key: str, draw: Callable[[], object]) -> None:
    # These import pandas, which must wait for `share_one_heap`.
    from core.common.errors import NoRoom

    from . import notation
    from .downloads import offering_downloads
    from .waiting import attending
    from .widgets import show_refusal
    from .workspace import browser, files

    unseen, bar, notices = st.container(key="unseen"), st.container(key="bar"), st.empty()
    if not browser.begin(key, unseen):
        with notices.container():
            st.html(OPENING)
            st.button("Go on without it", key="give_up", on_click=browser.give_up)
        return
    if trouble := browser.trouble():
        notices.warning(trouble)
    notation.keep_in_address()
    with attending(bar), offering_downloads():
        try:
            draw()
        except NoRoom as error:
            show_refusal(error)
            browser.finish(unseen)
        except files.InBrowser as wanted:
            st.html(OPENING)
            browser.finish(unseen, wanted.file)
        else:
            browser.finish(unseen)


def enter() -> None:
    """Every page calls this first: a deep link on a cold server skips the entry script."""
    if not _inside_frame.get():
        navigate()
        st.stop()
