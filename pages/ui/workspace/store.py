"""Where a visitor's workspace is held, and the one way to change it."""

import copy
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from core import DataError

from ..server.visitor_memory import per_visitor
from .value import Workspace


@dataclass
class Store:
    workspace: Workspace = field(default_factory=Workspace)
    # The bytes of the files that the workspace names, compressed, by digest.
    packed: dict[str, bytes] = field(default_factory=dict)
    # Why the last thing asked for was not done. It stays up until something changes.
    refusal: str = ""
    # A click starts a new run of the page at once, while the last one may still be going.
    lock: threading.RLock = field(default_factory=threading.RLock)


def current() -> Workspace:
    """The workspace, for reading only."""
    return per_visitor(Store).workspace


@contextmanager
def changing() -> Iterator[Workspace]:
    """A copy to change. It replaces the workspace whole or, if anything is raised, not at all."""
    store = per_visitor(Store)
    with store.lock:
        draft = copy.deepcopy(store.workspace)
        yield draft
        dropped = store.workspace.files().keys() - draft.files().keys()
        store.workspace, store.refusal = draft, ""
        for digest in dropped:
            store.packed.pop(digest, None)


def refuse(message: str) -> None:
    per_visitor(Store).refusal = message


@contextmanager
def refusing() -> Iterator[None]:
    """For a callback, which can draw nothing: the page shows its `DataError` later."""
    try:
        yield
    except DataError as error:
        refuse(str(error))


def refusal() -> str:
    return per_visitor(Store).refusal
