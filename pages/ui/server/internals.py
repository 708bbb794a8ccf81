"""Every use of a private part of Streamlit or Starlette.

Each is an improvement that the app can run without. If a newer version has moved what one needs,
that one is logged and skipped.
"""

import asyncio
import functools
import inspect
import logging
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import streamlit as st

REFUSED = "application/x-refused"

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
def vet_uploads(
    admit: Callable[[int], AbstractContextManager[object]], refusing: type[Exception]
) -> None:
    """Streamlit receives a whole file before the app hears of it. So it is received inside
    `admit(length)`. If that is `refusing`, a file of type REFUSED has the reason instead.
    """
    from starlette.formparsers import MultiPartParser

    parse = inspect.unwrap(MultiPartParser.parse)

    @functools.wraps(parse)
    async def parse_if_admitted(parser: Any) -> Any:
        most, refusal = st.get_option("server.maxUploadSize") * 2**20, None
        with ExitStack() as stack:
            try:
                admitted = admit(int(parser.headers.get("content-length", most)))
                await asyncio.to_thread(stack.enter_context, admitted)
            except refusing as error:
                refusal, parser.on_part_data = str(error), lambda *chunk: None
            form = await parse(parser)
            for upload in form.values():
                hand_over_an_upload(upload, refusal)
            return form

    MultiPartParser.parse = parse_if_admitted  # type: ignore[method-assign, assignment]


@if_possible
def hand_over_an_upload(upload: Any, refusal: str | None) -> None:
    if refusal:
        upload.headers = {"content-type": REFUSED}
        upload.file.write(refusal.encode())
        upload.file.seek(0)
    # This trims the buffer to its length, so that Streamlit's read shares it and makes no copy.
    upload.file._file.getvalue()


@if_possible
def drop_an_upload(file_id: str) -> None:
    """Streamlit would keep its copy until the session ends."""
    context = _run_context()
    context.uploaded_file_mgr.remove_file(context.session_id, file_id)


@if_possible
def drop_served_downloads() -> None:
    """Streamlit keeps each for two more runs of a page. This counts as one."""
    _server().media_file_mgr.remove_orphaned_files()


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
