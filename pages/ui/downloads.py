"""Download buttons. A file is made only once it is asked for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from . import room
from .server.limit import MB
from .server.visitor_memory import per_visitor
from .waiting import working
from .widgets import explained
from .workspace import store
from .workspace.address import Address

# Streamlit makes a file behind the page, where neither progress nor a refusal can be shown.
LARGEST_MADE_AT_THE_CLICK = 10 * MB


@dataclass
class Downloads:
    """How to make each file that the page on screen offers, and the large ones that are made."""

    makers: dict[str, Callable[[], bytes]] = field(default_factory=dict)
    made: dict[str, bytes] = field(default_factory=dict)
    made_from: object = None


@contextmanager
def offering_downloads() -> Iterator[None]:
    """Around the drawing of a page, which may itself change the workspace by following a link."""
    _up_to_date().makers.clear()
    yield
    _up_to_date()


def _up_to_date() -> Downloads:
    """A file that is made stays until anything that could be in it changes."""
    downloads, state = per_visitor(Downloads), (per_visitor(Address).page, store.current())
    if downloads.made_from != state:
        downloads.made, downloads.made_from = {}, state
    return downloads


def download_button(
    label: str,
    name: str,
    mime: str,
    make: Callable[[], bytes],
    size: int = 0,
    rows: int = 0,
    cells_reread: int = 0,
    **look: Any,
) -> None:
    """`size` is about the most that the file can come to, in bytes, for its `rows`."""
    downloads, place = _up_to_date(), st.empty()
    if size <= LARGEST_MADE_AT_THE_CLICK:
        downloads.makers[name] = make
    elif name not in downloads.made:
        if place.button(label, key=f"make.{name}", icon=":material/download:", **look):
            with (
                explained(),
                room.for_download(size, rows, cells_reread),
                working("Making the file"),
            ):
                downloads.made[name] = make()
        if name not in downloads.made:
            return
    if name in downloads.made:
        label = f"Ready: download the file ({len(downloads.made[name]) / MB:,.0f} MB)"
    # Streamlit would hold `make`, and all its data, for longer than the page shows the button.
    place.download_button(
        label,
        lambda: downloads.made.get(name) or downloads.makers[name](),
        name,
        mime,
        on_click="ignore",
        icon=":material/download:",
        **look,
    )
