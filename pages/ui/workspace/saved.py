"""One table and the work on it as a file: a zip of a JSON document and the original bytes."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Callable

import msgspec

from core import DataError
from core.reading.limits import MAX_BYTES, MEGABYTE

from .. import room
from .document import DAMAGED, Document, View, from_json, to_json
from .value import Workspace

EXTENSION = ".rlab"
DOCUMENT = "regression-lab.json"
MAX_DOCUMENT_BYTES = 20 * MEGABYTE
FIRST_NAME_AT = 30  # In any zip file.


def is_saved_work(name: str, content: bytes) -> bool:
    return name.lower().endswith(EXTENSION) or (
        content.startswith(b"PK") and content.startswith(DOCUMENT.encode(), FIRST_NAME_AT)
    )


def write(workspace: Workspace, view: View, content_of: Callable[[str], bytes]) -> bytes:
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(DOCUMENT, msgspec.json.format(to_json(workspace, view)))
        for digest in workspace.files():
            archive.writestr(f"files/{digest}", content_of(digest))
    return zipped.getvalue()


def read(zipped: bytes) -> tuple[Document, dict[str, bytes]]:
    """The document, which holds exactly one table, and its files by digest."""
    try:
        with zipfile.ZipFile(io.BytesIO(zipped)) as archive:
            document = from_json(_unzip(archive, DOCUMENT, MAX_DOCUMENT_BYTES))
            workspace = document.workspace
            if len({identity for part in workspace.by_identity() for identity in part}) != 1:
                raise DataError(DAMAGED)
            contents = {
                digest: _unzip(archive, f"files/{digest}", MAX_BYTES)
                for digest in workspace.files()
            }
    except DataError:
        raise
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError) as error:
        raise DataError(DAMAGED) from error
    intact = all(
        (hashlib.sha256(contents[digest]).hexdigest(), len(contents[digest])) == (digest, file.size)
        for digest, file in workspace.files().items()
    )
    if not (intact and workspace.tables):
        raise DataError(DAMAGED)
    return document, contents


def _unzip(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    entry = archive.getinfo(name)
    if entry.file_size > limit:
        raise DataError(f"A part of it is larger than the limit of {limit // MEGABYTE} MB.")
    # Only these two are unpacked a bounded amount at a time.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise DataError(DAMAGED)
    with room.for_file(2 * entry.file_size), archive.open(entry) as member:
        return member.read(entry.file_size + 1)
