"""Saving one table with the work on it, and opening such a file."""

import copy
from collections.abc import Callable
from contextlib import suppress
from pathlib import PurePath

from core import DataError

from . import sources, tables
from .server.visitor_memory import per_visitor
from .settings import Choices
from .sources import Source
from .topics import TOPICS
from .workspace import address, files, saved, store
from .workspace.address import Address
from .workspace.document import View, check_room, checked_setting
from .workspace.value import OwnTable, Workspace


def file_name(source: Source) -> str:
    return PurePath(source.name).stem + saved.EXTENSION


def saved_size(identity: str) -> int:
    """At most. A CSV file packs to about half."""
    workspace = store.current()
    table = workspace.tables.get(identity)
    return sum(
        file.size for file in (table and table.file, workspace.new_rows.get(identity)) if file
    )


def saver(source: Source) -> Callable[[], bytes]:
    """What makes the file. It runs outside the page's run, so it is given all that it needs."""
    identity, workspace, here = source.identity, store.current(), per_visitor(Address)
    alone = Workspace(current=identity, notation=workspace.notation)
    for part, whole in zip(alone.by_identity(), workspace.by_identity(), strict=True):
        if identity in whole:
            part[identity] = copy.deepcopy(whole[identity])
    if source.dataset:
        alone.tables[identity] = OwnTable(files.describe(source.name, source.content()))
        alone.settings[identity] = sources.settings_with_presets(identity, workspace)
    if here.page in TOPICS:
        _pin_columns(alone, Choices(TOPICS[here.page], identity))

    contents = {alone.tables[identity].file.sha256: source.content}
    if rows := alone.new_rows.get(identity):
        try:
            contents[rows.sha256] = files.unpacker(rows)
        except files.Gone:
            alone.new_rows.clear()
    return lambda: saved.write(alone, View(here.page, here.place), lambda key: contents[key]())


def _pin_columns(alone: Workspace, choices: Choices) -> None:
    """A later release may suggest other columns, and the lesson must stay what it was."""
    with suppress(DataError):
        settings = choices.settings()
        changes = alone.settings.setdefault(choices.identity, {}).setdefault(choices.topic.key, {})
        for name in ("target", "features"):
            changes[name] = checked_setting(name, getattr(settings, name))


def open_saved(content: bytes) -> None:
    """It is added beside what is here, and its page is opened."""
    document, contents = saved.read(content)
    opened = document.workspace
    ((saved_as, table),) = opened.tables.items()
    with store.changing() as workspace:
        identity = tables.enter(workspace, table)
        for part, theirs in zip(workspace.by_identity(), opened.by_identity(), strict=True):
            if saved_as in theirs:
                part.setdefault(identity, theirs[saved_as])
        if opened.notation != Workspace().notation:
            workspace.notation = opened.notation
        check_room(workspace)
        for digest, file in contents.items():
            files.hold(digest, file)
    view = document.view
    if view and view.page in ("data", *TOPICS):
        address.go_to(view.page, view.place)
    else:
        address.abandon_link()
