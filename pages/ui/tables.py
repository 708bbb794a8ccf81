"""All that a learner can do to their tables: add, choose, read another way, edit and remove."""

import time
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import replace
from itertools import count

from core import DataError, ReadOptions
from datasets import CATALOGUE

from . import sources
from .workspace import address, files, store
from .workspace.document import check_room
from .workspace.edits import FEWEST_ROWS
from .workspace.value import Cell, Edit, File, OwnTable, Row, Workspace, fingerprint

MOST_TABLES = 50


def shown_on(page: str, example: str) -> str:
    """The page's own choice; or else the learner's current table; or else the page's example."""
    workspace = store.current()
    if (chosen := workspace.examples.get(page)) in sources.identities():
        return str(chosen)
    return str(workspace.current) if workspace.current in workspace.tables else example


def show(page: str, identity: str) -> None:
    """An example is shown on this page alone, and one's own table on them all."""
    with store.changing() as workspace:
        if identity in CATALOGUE:
            workspace.examples[page] = identity
        elif identity in workspace.tables:
            workspace.show_everywhere(identity)


def choose(page: str, identity: str) -> None:
    address.abandon_link()
    show(page, identity)


def add(name: str, content: bytes) -> None:
    """A file that is already here and untouched, or that is being asked for, is not added twice."""
    file = files.describe(name, content)
    with store.changing() as workspace:
        same = [key for key, own in workspace.tables.items() if _is_same(own, file)]
        if same:
            workspace.show_everywhere(workspace.current if workspace.current in same else same[0])
        else:
            enter(workspace, OwnTable(file))
        files.hold(file.sha256, content)
    link = address.pending_link()
    if link and fingerprint(link.parts.get("table", "")) != fingerprint(file.sha256):
        address.abandon_link()


def _is_same(own: OwnTable, file: File) -> bool:
    untouched = not own.edits and own.file.options == file.options
    return own.file.sha256 == file.sha256 and (
        files.is_gone(own.file) or (untouched and own.file.name.startswith(file.name))
    )


def enter(workspace: Workspace, table: OwnTable) -> str:
    """Add a table as the newest, under a name that no other has. Returns its identity."""
    if len(workspace.tables) >= MOST_TABLES:
        raise DataError(f"You can keep {MOST_TABLES} tables. Remove one to make room.")
    taken, name = {own.file.name for own in workspace.tables.values()}, table.file.name
    names = (f"{name} ({copy})" if copy > 1 else name for copy in count(1))
    file = replace(table.file, name=next(name for name in names if name not in taken))
    added = now_after(own.added for own in workspace.tables.values())
    return workspace.add(replace(table, file=file, added=added))


def remove(identity: str) -> None:
    address.abandon_link()
    with store.changing() as workspace:
        workspace.remove(identity)
    sources.release()


def reread(identity: str, options: ReadOptions) -> None:
    """The options are kept even if the file cannot be read with them."""
    with store.refusing(), store.changing() as workspace:
        own = workspace.tables[_own(workspace, identity)]
        own.file = replace(own.file, options=options)


def confirm(identity: str, assumption: str) -> None:
    with store.refusing(), store.changing() as workspace:
        own = workspace.tables[_own(workspace, identity)]
        own.confirmed = (*own.confirmed, assumption)


def confirmed(identity: str) -> tuple[str, ...]:
    own = store.current().tables.get(identity)
    return own.confirmed if own else ()


def edit(
    identity: str,
    cells: Iterable[tuple[Row, str, Cell]] = (),
    left_out: Iterable[Row] = (),
    put_back: Iterable[Row] = (),
    page: str | None = None,
) -> str:
    """Make one step that can be undone. Returns the table's identity, which is new for an example.

    A row under a new name is added. `Source.edited.row` gives the names of those already there.
    With a `page`, an example's copy takes its place on that page alone.
    """
    source = sources.find(identity)
    step = step_for(source, cells, left_out, put_back)
    if len(source.table.frame) - len(step.left_out) + len(step.put_back) < FEWEST_ROWS:
        raise DataError(f"A fit needs at least {FEWEST_ROWS} rows, so no more can be left out.")
    with store.changing() as workspace:
        elsewhere = workspace.current, dict(workspace.examples)
        identity = _own(workspace, identity)
        if page and source.dataset:
            workspace.current, workspace.examples = elsewhere
            workspace.examples[page] = identity
        steps = workspace.tables[identity].edits
        steps[now_after(steps)] = step
        check_room(workspace)
    return identity


def step_for(
    source: sources.Source,
    cells: Iterable[tuple[Row, str, Cell]] = (),
    left_out: Iterable[Row] = (),
    put_back: Iterable[Row] = (),
) -> Edit:
    read = source.as_read
    return Edit(read.used.sheet, len(read.frame), tuple(cells), tuple(left_out), tuple(put_back))


def undo(identity: str) -> None:
    """Take back the last edit that is in force."""
    applied = sources.find(identity).edited.applied
    with store.changing() as workspace:
        steps = workspace.tables[identity].edits
        if times := [time for time, step in steps.items() if applied and step is applied[-1]]:
            del steps[max(times)]


def _own(workspace: Workspace, identity: str) -> str:
    """An example never changes, so that links to it hold. The learner gets a copy, as it is set."""
    if identity not in CATALOGUE:
        return identity
    source = sources.bundled(identity)
    file = files.describe(source.name, source.content())
    copy = enter(workspace, OwnTable(file))
    files.hold(file.sha256, source.content())
    workspace.settings[copy] = sources.settings_with_presets(identity, workspace)
    workspace.pins[copy] = deepcopy(workspace.pins.get(identity, {}))
    return copy


def now_after(times: Iterable[int]) -> int:
    return max(time.time_ns() // 1_000_000, max(times, default=0) + 1)


def keep_new_rows(identity: str, name: str, content: bytes) -> None:
    """A file of rows to predict with this table's models. `files.content` gives its bytes."""
    file = files.describe(name, content)
    with store.changing() as workspace:
        workspace.new_rows[identity] = file
        files.hold(file.sha256, content)


def new_rows(identity: str) -> File | None:
    return store.current().new_rows.get(identity)


def reread_new_rows(identity: str, options: ReadOptions) -> None:
    with store.changing() as workspace:
        if identity in workspace.new_rows:
            workspace.new_rows[identity] = replace(workspace.new_rows[identity], options=options)


def remove_new_rows(identity: str) -> None:
    with store.changing() as workspace:
        workspace.new_rows.pop(identity, None)
