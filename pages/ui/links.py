"""A page's table and settings, spelled as parts of its address.

An address ends up in histories and logs. So one's own table is named there only by a
fingerprint, and its columns and labels only by their positions.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from core import DataError, Engineered
from core.data.features import Choice
from datasets import CATALOGUE

from . import tables
from .settings import Choices
from .workspace import address, store
from .workspace.address import Link
from .workspace.document import checked_setting
from .workspace.value import fingerprint


def _switch(text: str) -> bool:
    return {"on": True, "off": False}[text]


def _or_auto(text: str) -> float | None:
    return None if text == "auto" else float(text)


def _feature(text: str) -> Choice:
    """A column's name, or 'log|x', 'ratio|x|y' or 'power|x|3'."""
    operation, *columns = text.split("|")
    if operation == "power" and columns:
        return Engineered(operation, tuple(columns[:-1]), float(columns[-1]))
    return Engineered(operation, tuple(columns)) if columns else text


READERS: dict[str, Callable[[str], Any]] = {
    "target": str,
    "features": lambda text: tuple(dict.fromkeys(map(_feature, filter(None, text.split(","))))),
    "positive": str,
    "fill": _switch,
    "hold_out": _switch,
    "degree": int,
    "scaling": str,
    "centre": _switch,
    "l2": float,
    "alpha": _or_auto,
    "iterations": _or_auto,
    "threshold": float,
    "start": lambda text: tuple(map(float, text.split(","))),
}


def _spell(value: Any) -> str:
    match value:
        case None:
            return "auto"
        case bool():
            return "on" if value else "off"
        case tuple():
            return ",".join(map(_spell, value))
        case Engineered("power", (column,), power):
            return f"power|{column}|{power:.15g}"
        case Engineered(operation, columns):
            return "|".join([operation, *columns])
        case _:
            return str(value)


def _sets_up_the_page(link: Link) -> bool:
    """Any other link, such as one to a tab alone, leaves the table and settings as they are."""
    return link.retraced or bool(link.parts.keys() & {"data", "table", *READERS})


def follow_table(page: str, example: str, offered: Collection[str]) -> bool:
    """Show the table that the address names. False if that is a table which is not here."""
    link = address.pending_link()
    if link and "table" in link.parts:
        link.waiting = _own_table(link.parts["table"]) is None
        if link.waiting:
            address.publish(link.parts)
            return False
    with address.following("table") as link:
        if link and _sets_up_the_page(link):
            named = link.parts.get("data", "")
            wanted = _own_table(link.parts.get("table")) or (named if named in offered else example)
            if wanted != tables.shown_on(page, example):
                tables.show(page, wanted)
    return True


def _own_table(named: str | None) -> str | None:
    """The very table; or else another copy of its file, as someone else would have."""
    identities = store.current().newest_first()
    copies = (key for key in identities if named and fingerprint(key) == fingerprint(named))
    return named if named in identities else next(copies, None)


def follow_settings(choices: Choices) -> None:
    """Whatever makes no sense is passed over."""
    with address.following("settings") as link:
        if not link or not _sets_up_the_page(link):
            return
        asked = {name: text for name, text in link.parts.items() if name in READERS}
        if asked == _spelled(choices):
            return
        changes = {}
        for name, text in asked.items():
            with suppress(KeyError, ValueError):
                changes[name] = checked_setting(name, READERS[name](text))
        if choices.identity in CATALOGUE:
            choices.reset(**changes)
            return
        positive = changes.pop("positive", None)
        choices.reset(**_renamed(changes, _numbered(list(choices.source.profile.columns))))
        if label := _numbered(_labels(choices)).get(positive or ""):
            choices.change(positive=label)


def publish_table(identity: str, example: str, **settings: str) -> None:
    """An untouched example needs no name, unless the learner has other tables that it could be."""
    if identity not in CATALOGUE:
        address.publish({"table": identity} | settings)
    elif settings or identity != example or address.has_place() or store.current().tables:
        address.publish({"data": identity} | settings)


def publish_settings(choices: Choices) -> None:
    publish_table(choices.identity, choices.topic.example, **_spelled(choices))


def _spelled(choices: Choices) -> dict[str, str]:
    changes = choices.changes
    if choices.identity not in CATALOGUE:
        columns = _numbered(list(choices.source.profile.columns))
        changes = _renamed(changes, {name: number for number, name in columns.items()})
        if label := changes.pop("positive", None):
            numbers = (number for number, it in _numbered(_labels(choices)).items() if it == label)
            changes["positive"] = next(numbers, None)
    return {
        name: _spell(changes[name])
        for name in READERS
        if name in changes and (changes[name] is not None or READERS[name] is _or_auto)
    }


def _numbered(names: Sequence[str]) -> dict[str, str]:
    return {str(number): name for number, name in enumerate(names, 1)}


def _labels(choices: Choices) -> tuple[str, ...]:
    try:
        return choices.labels(choices.settings().target)
    except DataError:
        return ()


def _renamed(changes: dict[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    """The changes with other names for their columns. A column that has none is left out."""

    def feature(choice: Choice) -> Choice:
        if isinstance(choice, str):
            return names[choice]
        return replace(choice, columns=tuple(names[column] for column in choice.columns))

    renamed = {name: value for name, value in changes.items() if name not in ("target", "features")}
    with suppress(KeyError):
        renamed["target"] = names[changes["target"]]
    with suppress(KeyError):
        renamed["features"] = tuple(map(feature, changes["features"]))
    return renamed
