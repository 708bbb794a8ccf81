"""Every use of a private part of Streamlit or Starlette.

Each is an improvement that the app can run without. If a newer version has moved what one needs,
that one is logged and skipped.
"""

import functools
import logging
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def if_possible(act: Callable[Arguments, Result]) -> Callable[Arguments, Result | None]:
    @functools.wraps(act)
    def attempt(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result | None:
        try:
            return act(*args, **kwargs)
        except (ImportError, AttributeError, TypeError, RuntimeError):
            _warn_once(act.__name__.replace("_", " "))
            return None

    return attempt


@functools.cache
def _warn_once(what: str) -> None:
    logging.getLogger(__name__).warning("With this Streamlit, the app cannot %s.", what)


def _run_context() -> Any:
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    return get_script_run_ctx()


def _server() -> Any:
    from streamlit.runtime import get_instance

    return get_instance()


@if_possible
def keep_uploads_off_the_disk(size: int) -> None:
    """The web server would pass any upload over 1 MB through a temporary file."""
    from starlette.formparsers import MultiPartParser

    MultiPartParser.spool_max_size = max(MultiPartParser.spool_max_size, size)


@if_possible
def watch_for_new_code(packages: Iterable[Path]) -> None:
    """Have these packages imported afresh once any of their files changes.

    Streamlit watches only Python files, and only while a visitor is connected.
    """
    from streamlit.watcher import LocalSourcesWatcher

    watcher = LocalSourcesWatcher(_run_context().pages_manager)
    for package in packages:
        for path in package.rglob("*.*"):
            if "__pycache__" not in path.parts:
                watcher._register_watcher(str(path.resolve()), package.name)


@if_possible
def drop_an_upload(file_id: str) -> None:
    """Streamlit would keep its copy until the session ends."""
    context = _run_context()
    context.uploaded_file_mgr.remove_file(context.session_id, file_id)


@if_possible
def find_the_session() -> Any:
    return _server()._session_mgr.get_session_info(_run_context().session_id).session


@if_possible
def tell_if_connected(session: Any) -> bool:
    return bool(_server().is_active_session(session.id))


@if_possible
def close_a_session(session: Any) -> None:
    """With it go Streamlit's copies of what was typed, pasted, uploaded and downloaded."""
    _server()._get_async_objs().eventloop.call_soon_threadsafe(empty_a_session, session)


@if_possible
def empty_a_session(session: Any) -> None:
    """A quiet server goes on pointing at expired sessions, and at the last page that it sent."""
    server = _server()
    server.close_session(session.id)
    session.shutdown()
    session._session_state = type(session._session_state)()
    # Its sending loop lets go of that page once it has had someone else to serve.
    nobody, loop = server.connect_session(client=object(), user_info={}), server._get_async_objs()
    loop.need_send_data.set()
    loop.eventloop.call_later(0.5, server.close_session, nobody)
