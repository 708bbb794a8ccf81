"""Taking a visitor's file into memory."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import streamlit as st

from core import DataError
from core.common.errors import NoRoom
from core.common.wording import quote
from core.reading import MAX_BYTES

from . import room, saving, tables
from .server import internals
from .workspace import inputs, saved

internals.keep_uploads_off_the_disk(2 * MAX_BYTES)
internals.vet_uploads(room.for_upload, NoRoom)
_numbers = count()


@dataclass
class Uploader:
    on_file: Callable[[str, bytes], object]
    number: int = field(default_factory=lambda: next(_numbers))
    taken: set[str] = field(default_factory=set)

    def hear(self, files: list[Any]) -> None:
        """The browser goes on naming a file until its uploader is replaced."""
        refusals = []
        for file in files:
            if file.file_id not in self.taken and hasattr(file, "getvalue"):
                self.taken.add(file.file_id)
                try:
                    if file.type == internals.REFUSED:
                        raise NoRoom(file.getvalue().decode())
                    self.on_file(file.name, file.getvalue())
                except NoRoom as error:
                    refusals.append(
                        f"**There is not enough memory for {quote(file.name)}.** {error}"
                    )
                except DataError as error:
                    refusals.append(f"{quote(file.name)} could not be used. {error}")
                internals.drop_an_upload(file.file_id)
                file.close()  # Session state would hold its bytes to the end of the run.
        if refusals:
            raise DataError(" ".join(refusals))


def uploader(label: str, key: str, on_file: Callable[[str, bytes], object]) -> None:
    """It hands each file over and then forgets it. `on_file` may raise `DataError`."""
    open_now = inputs.scratch().get(key)
    if open_now is None or open_now.taken:
        open_now = inputs.scratch()[key] = Uploader(on_file)
    open_now.on_file = on_file
    # With room for one file only, a second would cancel the first on its way.
    heard = inputs.heard_by(key, f"{key}.{open_now.number}", open_now.hear)
    st.file_uploader(label, accept_multiple_files=True, **heard)


def take_file(name: str, content: bytes) -> None:
    """A table or saved work, whichever it is."""
    if saved.is_saved_work(name, content):
        saving.open_saved(content)
    else:
        tables.add(name, content)
