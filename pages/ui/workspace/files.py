"""The bytes of a visitor's files. The workspace only names them."""

import hashlib
from collections.abc import Callable
from functools import partial

import pyarrow as pa

from core import DataError
from core.common.wording import quote
from core.reading.limits import MEGABYTE

from .. import room
from ..server.visitor_memory import per_visitor
from .store import Store
from .value import File

# The browser keeps files up to this size. A larger one has to be uploaded again.
KEPT_BYTES = 50 * MEGABYTE
MOST_HELD_BYTES = 400 * MEGABYTE


class InBrowser(Exception):
    """The file has to be fetched first. The frame around the page does that, and redraws it."""

    def __init__(self, file: File) -> None:
        self.file = file


class Gone(DataError):
    def __init__(self, file: File) -> None:
        why = (
            f"is over {KEPT_BYTES // MEGABYTE} MB, so this browser did not keep it"
            if file.size > KEPT_BYTES
            else "is no longer in this browser's storage"
        )
        super().__init__(
            f"{quote(file.name)} {why}. Upload it again to go on: your settings and edits are kept."
        )


class NotInBrowser(set[str]):
    """The digests of the files that the browser was asked for, and did not have."""


def describe(name: str, content: bytes) -> File:
    return File(name, hashlib.sha256(content).hexdigest(), len(content))


def hold(digest: str, content: bytes) -> None:
    """A file is only needed again to read it another way or to save it, so it is kept small."""
    store = per_visitor(Store)
    if digest in store.packed:
        return
    held = sum(file.size for key, file in store.workspace.files().items() if key in store.packed)
    if held + len(content) > MOST_HELD_BYTES:
        raise DataError(
            f"Your open files would come to over {MOST_HELD_BYTES // MEGABYTE} MB. "
            "Remove a table first."
        )
    with room.for_file(len(content)):
        store.packed[digest] = pa.compress(content, "zstd", asbytes=True)


def is_here(file: File) -> bool:
    return file.sha256 in per_visitor(Store).packed


def is_gone(file: File) -> bool:
    return not is_here(file) and (
        file.size > KEPT_BYTES or file.sha256 in per_visitor(NotInBrowser)
    )


def unpacker(file: File) -> Callable[[], bytes]:
    """What gives a file's bytes, even outside a run of the page."""
    if (packed := per_visitor(Store).packed.get(file.sha256)) is None:
        if is_gone(file):
            raise Gone(file)
        with room.for_file(2 * file.size):  # Each piece is asked for only if there is room.
            raise InBrowser(file)
    return partial(_unpack, packed, file.size)


def content(file: File) -> bytes:
    return unpacker(file)()


def _unpack(packed: bytes, size: int) -> bytes:
    with room.for_file(size):
        return pa.CompressedInputStream(pa.BufferReader(packed), "zstd").read(size)


def take_back(file: File, packed: bytes) -> bool:
    """What the browser had stored counts only if it is the very file."""
    digest, left = hashlib.sha256(), file.size
    try:
        stream = pa.CompressedInputStream(pa.BufferReader(packed), "zstd")
        while left and (block := stream.read(min(left, MEGABYTE))):
            digest.update(block)
            left -= len(block)
        intact = digest.hexdigest() == file.sha256
    except OSError:
        intact = False
    if intact:
        per_visitor(Store).packed[file.sha256] = packed
    else:
        per_visitor(NotInBrowser).add(file.sha256)
    return intact
