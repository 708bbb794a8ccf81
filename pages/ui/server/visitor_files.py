"""Where a visitor's files are kept, and how they are dropped once the visitor has gone.

Streamlit forgets a closed session only when another one comes or goes, which on a quiet
server could be never.
"""

import gc
import threading
import time
from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from .allocator import hand_back

CHECKS = 4


def visitor_files() -> dict[str, Any]:
    if "visitor_files" not in st.session_state:
        st.session_state["visitor_files"] = contents = dict[str, Any]()
        if (context := get_script_run_ctx()) and runtime.exists():
            watch = (runtime.get_instance(), context.session_id, contents)
            threading.Thread(target=_empty_when_gone, args=watch, daemon=True).start()
    return st.session_state["visitor_files"]


def deferred(name: str, make: Callable[[], bytes]) -> Callable[[], bytes]:
    """A download for this redraw. Streamlit would hold `make`, and all its data, for longer."""
    contents = visitor_files()
    contents.setdefault("downloads", {})[name] = make
    return lambda: contents["downloads"][name]()


def forget_downloads() -> None:
    visitor_files().pop("downloads", None)


def _empty_when_gone(server: runtime.Runtime, session: str, contents: dict[str, Any]) -> None:
    """Wait as long as Streamlit would for a lost connection to come back."""
    pause, missed = max(st.get_option("server.disconnectedSessionTTL"), 1) / CHECKS, 0
    while missed <= CHECKS:
        time.sleep(pause)
        missed = 0 if server.is_active_session(session) else missed + 1
    if contents:
        contents.clear()
        gc.collect()
        hand_back()
