"""The frame around every page."""

from contextvars import ContextVar
from pathlib import Path

import streamlit as st

from .server.allocator import share_one_heap
from .server.visitor_files import forget_downloads
from .topics import TOPICS

share_one_heap()

_inside_frame = ContextVar("inside_frame", default=False)
STYLE = f"<style>{Path(__file__).with_name('style.css').read_text('utf-8')}</style>"


def page_path(key: str) -> str:
    return f"pages/{key}.py"


def navigate() -> None:
    titles = {"home": "Home", "data": "Data"}
    titles |= {key: topic.name for key, topic in TOPICS.items()} | {"solvers": "Solvers"}
    pages = [
        st.Page(page_path(key), title=title, url_path=key, default=key == "home")
        for key, title in titles.items()
    ]
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · Regression Lab", layout="wide")
    st.html(STYLE)
    forget_downloads()
    state = st.session_state
    state["just_arrived"], state["page"] = state.get("page") != page.title, page.title
    token = _inside_frame.set(True)
    try:
        page.run()
    finally:
        _inside_frame.reset(token)


def enter() -> None:
    """Every page calls this first: a deep link on a cold server skips the entry script."""
    if not _inside_frame.get():
        navigate()
        st.stop()
