"""A table of the workspace, or a bundled example, read and ready to fit."""

import codecs
import functools
import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

import core
from core.common.arrays import Rows
from core.common.errors import NoRoom
from core.data.profile import TableProfile
from datasets import CATALOGUE, Dataset

from . import room
from .background import drop_job
from .cache import visitor_cache
from .server.allocator import hand_back
from .server.visitor_memory import InUse, per_visitor, visitor
from .workspace import edits, files, store
from .workspace.document import checked_setting
from .workspace.edits import FEWEST_ROWS, Edited
from .workspace.value import RULES, File, Row, Workspace

LARGE_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Source:
    """Settings belong to the `identity`, which outlives edits. Results belong to the `version`.

    `table` is what gets fitted: `as_read` with the edits made, and without the rows left out.
    """

    name: str
    identity: str
    version: str
    content: Callable[[], bytes]
    options: core.ReadOptions
    as_read: core.Table
    edited: Edited
    dataset: Dataset | None = None
    table: core.Table = field(init=False)
    profile: TableProfile = field(init=False)

    def __post_init__(self) -> None:
        frame = self.edited.in_use()
        vars(self).update(table=replace(self.as_read, frame=frame), profile=TableProfile(frame))

    @property
    def left_out(self) -> tuple[Row, ...]:
        edited = self.edited
        if edited.kept is None:
            return ()
        positions = np.setdiff1d(np.arange(len(edited.frame)), edited.kept, assume_unique=True)
        return tuple(map(edited.row, positions.tolist()))

    @property
    def is_large(self) -> bool:
        return self.table.frame.size > LARGE_CELLS

    def row_numbers(self, positions: Rows) -> Rows:
        """The learner's numbers for these rows of `table`. Leaving a row out changes no other's."""
        kept = self.edited.kept
        return (np.asarray(positions) if kept is None else kept[positions]) + 1


class Unreadable(core.DataError):
    """The table stays in the workspace, since other options may read it."""

    def __init__(self, cause: str, file: File) -> None:
        super().__init__(cause)
        self.file = file


@dataclass
class LastRead(InUse):
    """Only one of a visitor's tables is held unpacked. The runs that want it share one reading."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    file: File | None = None
    outcome: core.Table | str = ""
    source: Source | None = None

    def clear(self) -> None:
        if self.lock.acquire(blocking=False):  # Or else it is being read, and so is wanted.
            self.file, self.outcome, self.source = None, "", None
            self.lock.release()


@functools.cache
def bundled(key: str) -> Source:
    """The only cache that visitors share. It holds nothing of theirs."""
    dataset, options = CATALOGUE[key], core.ReadOptions()
    path, table = dataset.path, core.read_table(dataset.path)
    return Source(
        path.name, key, key, path.read_bytes, options, table, Edited(table.frame), dataset
    )


def find(identity: str) -> Source:
    """Streamlit keeps every widget's callback for good, so those hold an identity, not a table."""
    if identity in CATALOGUE:
        return bundled(identity)
    own, last, wanted = store.current().tables[identity], per_visitor(LastRead), version(identity)
    file, content = own.file, files.unpacker(own.file)
    who, results = visitor(), visitor_cache()
    with last.lock:
        if last.file != file:
            last.file, last.outcome, last.source = None, "", None
            results.clear()  # Reading needs the room.
            hand_back(with_garbage=who.table_bytes > 8 * LARGE_CELLS)
            who.file_size, who.table_shape = 0, (0, 0)
            with room.for_reading(file.size):
                last.outcome, last.file = _read(content(), file.options), file
        if isinstance(table := last.outcome, str):
            raise Unreadable(table, file)
        if not last.source or last.source.version != wanted:
            last.source = None
            edited = edits.apply(table, (own.edits[time] for time in sorted(own.edits)))
            last.source = Source(file.name, identity, wanted, content, file.options, table, edited)
            who.file_size, who.table_shape = file.size, table.frame.shape
        return last.source


def _read(content: bytes, options: core.ReadOptions) -> core.Table | str:
    if not options.encoding:  # Or else the reader would hold a second copy, without Excel's mark.
        content = content.removeprefix(codecs.BOM_UTF8)
    try:
        table = core.read_table(content, options)
    except NoRoom:
        raise
    except core.DataError as error:
        return str(error)
    if len(table.frame) < FEWEST_ROWS:
        return f"This table has only one row, and a fit needs at least {FEWEST_ROWS}."
    return table


def is_ready(identity: str) -> bool:
    source = per_visitor(LastRead).source
    return identity in CATALOGUE or (source is not None and source.version == version(identity))


def identities() -> set[str]:
    return {*CATALOGUE, *store.current().tables}


def version(identity: str) -> str:
    """It changes whenever the table's rows may have, and is known without reading them."""
    own = store.current().tables.get(identity)
    return f"{identity}.{hash((own.file, own.added, *own.edits))}" if own else identity


def release() -> None:
    """Drop what was worked out from a table that has just been removed."""
    last, who = per_visitor(LastRead), visitor()
    with last.lock:
        last.file, last.outcome, last.source = None, "", None
    visitor_cache().clear()
    drop_job()
    who.file_size, who.table_shape = 0, (0, 0)
    hand_back(with_garbage=True)


def preset(identity: str, page: str, target: str | None) -> dict[str, Any]:
    """An example's opening settings. Those that name columns go only with its own target."""
    dataset = CATALOGUE.get(identity)
    settings = dataset.pages.get(page, {}) if dataset else {}
    if target in (None, settings.get("target")):
        return dict(settings)
    return {name: value for name, value in settings.items() if name in RULES}


def settings_with_presets(example: str, workspace: Workspace) -> dict[str, dict[str, Any]]:
    """By page, what a copy of an example needs in order to open as the example now does."""
    changes, pages = workspace.settings.get(example, {}), {}
    for page in {**CATALOGUE[example].pages, **changes}:
        changed = changes.get(page, {})
        settings = preset(example, page, changed.get("target")) | changed
        pages[page] = {name: checked_setting(name, value) for name, value in settings.items()}
    return pages
