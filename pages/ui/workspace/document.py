"""The workspace as JSON with a version number, for the browser's storage and for saved files."""

from dataclasses import dataclass, field
from typing import Any, get_type_hints

import msgspec
import numpy as np

from core import DataError

from .value import RULES, Settings, Workspace

FORMAT, VERSION = "regression-lab", 1
# The document goes to the browser with every redraw, and comes back in one message.
MOST_BYTES = 2_000_000
SETTING_TYPES = get_type_hints(Settings)
DAMAGED = "It is damaged."
NEWER = "It was made by a newer version of Regression Lab."


@dataclass(frozen=True)
class View:
    """A page, and the parts of its address that say where on it: tab, view, exercise or step."""

    page: str
    place: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Document:
    format: str
    version: int
    workspace: Workspace
    view: View | None = None


def to_json(workspace: Workspace, view: View | None = None) -> bytes:
    return msgspec.json.encode(Document(FORMAT, VERSION, workspace, view), enc_hook=np.generic.item)


def check_room(workspace: Workspace) -> None:
    if len(to_json(workspace)) > MOST_BYTES:
        raise DataError(
            f"Your edits would come to over {MOST_BYTES // 10**6} MB, the most that can be kept. "
            "Remove a table, or make the changes in its file."
        )


def from_json(text: bytes | str) -> Document:
    """Nothing in the text is trusted. What a later release added is refused, never ignored."""
    try:
        plain = msgspec.json.decode(text, type=dict[str, Any])
        if plain.get("format") != FORMAT:
            raise DataError(DAMAGED)
        if msgspec.convert(plain.get("version"), int) > VERSION:
            raise DataError(NEWER)
        document = msgspec.convert(plain, Document, str_keys=True)
        for pages in document.workspace.settings.values():
            for page, changes in pages.items():
                pages[page] = {
                    name: msgspec.convert(value, SETTING_TYPES[name])
                    for name, value in changes.items()
                    if name in SETTING_TYPES
                }
        if _has_more(plain, msgspec.to_builtins(document, str_keys=True)):
            raise DataError(NEWER)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise DataError(DAMAGED) from error
    _drop_settings_out_of_range(document.workspace)
    return document


def checked_setting(name: str, value: Any) -> Any:
    """A setting as it will come back from storage, or a `DataError` that says why it cannot be."""
    if name in RULES:
        RULES[name](value)
    try:
        text = msgspec.json.encode(value, enc_hook=np.generic.item)
        return msgspec.json.decode(text, type=SETTING_TYPES[name], strict=False)
    except msgspec.ValidationError as error:
        raise DataError(f"That cannot be the {name}.") from error


def _has_more(given: object, understood: object) -> bool:
    if isinstance(given, list) and isinstance(understood, list | tuple):
        return any(map(_has_more, given, understood))
    if not (isinstance(given, dict) and isinstance(understood, dict)):
        return False
    return any(
        key not in understood or _has_more(value, understood[key]) for key, value in given.items()
    )


def _drop_settings_out_of_range(workspace: Workspace) -> None:
    """Ranges may narrow between releases, and that must not lock anyone out of their work."""
    for pages in workspace.settings.values():
        for changes in pages.values():
            for name in _out_of_range(changes):
                del changes[name]
    for pins_by_page in workspace.pins.values():
        for pins in pins_by_page.values():
            for time in [time for time, pin in pins.items() if _out_of_range(vars(pin.settings))]:
                del pins[time]


def _out_of_range(settings: dict[str, Any]) -> list[str]:
    found = []
    for name in settings.keys() & RULES.keys():
        try:
            RULES[name](settings[name])
        except DataError:
            found.append(name)
    return found
