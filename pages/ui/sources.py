"""Where a page's table comes from: a bundled example, or the visitor's own file."""

import functools
import uuid
from dataclasses import dataclass, field

import pyarrow as pa
import streamlit as st

import core
from core.data.profile import TableProfile
from datasets import CATALOGUE, Dataset

from .cache import visitor_cache
from .server.allocator import hand_back
from .server.visitor_files import forget_downloads, visitor_files

OWN = "own"


@dataclass(frozen=True, eq=False)
class Source:
    """Settings belong to the `identity`, which outlives edits. Results belong to the `version`."""

    name: str
    packed: bytes
    options: core.ReadOptions
    table: core.Table
    profile: TableProfile
    identity: str
    dataset: Dataset | None = None
    version: str = field(default_factory=lambda: uuid.uuid4().hex)


def _pack(content: bytes) -> bytes:
    """The file is only kept in case it has to be read another way, so it is kept small."""
    sink = pa.BufferOutputStream()
    with pa.CompressedOutputStream(sink, "zstd") as stream:
        stream.write(content)
    return sink.getvalue().to_pybytes()


def _unpack(packed: bytes) -> bytes:
    return pa.CompressedInputStream(pa.BufferReader(packed), "zstd").read()


@functools.cache
def bundled(key: str) -> Source:
    """The only cache that visitors share. It holds nothing of theirs."""
    dataset = CATALOGUE[key]
    content = dataset.path.read_bytes()
    table = core.read_table(content)
    return Source(
        dataset.path.name,
        _pack(content),
        core.ReadOptions(),
        table,
        TableProfile(table.frame),
        key,
        dataset,
    )


def own() -> Source | None:
    return visitor_files().get("own")


def adopt(
    name: str,
    content: bytes,
    options: core.ReadOptions | None = None,
    replacing: Source | None = None,
) -> bool:
    """Make this the visitor's table on every page. If it cannot be read, nothing changes."""
    options = options or core.ReadOptions()
    visitor_cache().clear()  # Reading needs the room.
    forget_downloads()
    try:
        table = core.read_table(content, options)
        if len(table.frame) < 2:
            raise core.DataError("This table has only one row, and a fit needs at least 2.")
    except core.DataError as error:
        report_failure(name, error)
        return False
    packed = _pack(content)
    same = replacing is not None and replacing.dataset is None
    identity = replacing.identity if replacing and same else uuid.uuid4().hex
    visitor_files()["own"] = Source(
        name, packed, options, table, TableProfile(table.frame), identity
    )
    hand_back()
    if not same:
        visitor_files().pop("earlier", None)
        st.session_state["chosen"] = {}
    return True


def report_failure(name: str, error: core.DataError) -> None:
    st.session_state["read_error"] = name, str(error)


def set_aside_for(name: str, content: bytes) -> None:
    """Adopt a pasted or typed table, keeping the one before it within reach."""
    before = own()
    if adopt(name, content) and before:
        visitor_files()["earlier"] = before


def earlier() -> Source | None:
    return visitor_files().get("earlier")


def swap_with_earlier() -> None:
    contents = visitor_files()
    contents["own"], contents["earlier"] = contents["earlier"], contents["own"]
    st.session_state["chosen"] = {}


def find(identity: str) -> Source:
    """Streamlit keeps every widget's callback for good, so those hold an identity, not a table."""
    return bundled(identity) if identity in CATALOGUE else visitor_files()["own"]


def reread(identity: str, options: core.ReadOptions) -> None:
    source = find(identity)
    adopt(source.name, _unpack(source.packed), options, source)


def choose(page: str, key: str) -> None:
    st.session_state.setdefault("chosen", {})[page] = key


def current(page: str, example: str) -> Source:
    """The page's choice; or else the visitor's table, if there is one; or else its example."""
    key = st.session_state.get("chosen", {}).get(page, OWN)
    return bundled(key) if key in CATALOGUE else own() or bundled(example)
