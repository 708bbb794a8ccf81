"""A page's table and settings, spelled as parts of its address.

An address ends up in histories and logs. So one's own table is named there only by a
fingerprint, and its columns and labels only by their positions.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import quote, unquote

from core import Engineered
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


def _labels_of(text: str) -> tuple[tuple[str, ...], ...]:
    """'town|Bray,town|Cole'."""
    return tuple(tuple(map(unquote, pair.split("|"))) for pair in filter(None, text.split(",")))


READERS: dict[str, Callable[[str], Any]] = {
    "target": str,
    "features": lambda text: tuple(dict.fromkeys(map(_feature, filter(None, text.split(","))))),
    "positive": str,
    "all_classes": _switch,
    "log_target": _switch,
    "fill": _switch,
    "hold_out": _switch,
    "degree": int,
    "scaling": str,
    "centre": _switch,
    "l2": float,
    "solver": str,
    "alpha": _or_auto,
    "iterations": _or_auto,
    "threshold": float,
    "start": lambda text: tuple(map(float, text.split(","))),
    "merged_labels": _labels_of,
    "dropped_labels": _labels_of,
    "split_labels": _labels_of,
    "test_file": _switch,
}


def _spell(value: Any) -> str:
    match value:
        case None:
            return "auto"
        case bool():
            return "on" if value else "off"
        case ((str(), str()), *_):
            return ",".join("|".join(quote(name, safe=" ") for name in pair) for pair in value)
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
        choices.reset(**_translated(choices, changes, _name_at))


def publish_table(identity: str, example: str, **settings: str) -> None:
    """An untouched example needs no name, unless the learner has other tables that it could be."""
    if identity not in CATALOGUE:
        address.publish({"table": identity} | settings)
    elif settings or identity != example or address.has_place() or store.current().tables:
        address.publish({"data": identity} | settings)


def publish_settings(choices: Choices) -> None:
    publish_table(choices.identity, choices.topic.example, **_spelled(choices))


def _spelled(choices: Choices) -> dict[str, str]:
    changes = _translated(choices, choices.changes, _position_of)
    return {
        name: _spell(changes[name])
        for name in READERS
        if name in changes and (changes[name] is not None or READERS[name] is _or_auto)
    }


def _position_of(names: Sequence[str], name: str) -> tuple[str, str]:
    return name, str(names.index(name) + 1)


def _name_at(names: Sequence[str], position: str) -> tuple[str, str]:
    name = dict(enumerate(names, 1))[int(position)]
    return name, name


def _translated(
    choices: Choices,
    changes: dict[str, Any],
    translate: Callable[[Sequence[str], str], tuple[str, str]],
) -> dict[str, Any]:
    """Names as positions, or the reverse. A setting that names what is not there is left out.

    `translate` finds a column or a label in a list, and gives its name and its translation.
    """
    if choices.identity in CATALOGUE:
        return changes
    profile, kind = choices.source.profile, choices.topic.kind
    columns = list(profile.columns)

    def column(given: str) -> str:
        return translate(columns, given)[1]

    def feature(choice: Choice) -> Choice:
        if isinstance(choice, str):
            return column(choice)
        return replace(choice, columns=tuple(map(column, choice.columns)))

    def label_of(pair: tuple[str, str]) -> tuple[str, str]:
        name, translation = translate(columns, pair[0])
        return translation, translate(profile.categories(name), pair[1])[1]

    def positive(given: str) -> str:
        chosen = changes.get("target")
        target = translate(columns, chosen)[0] if chosen else profile.target(kind)
        return translate(choices.labels(target), given)[1]

    ways: dict[str, Callable[[Any], Any]] = {
        "target": column,
        "features": lambda features: tuple(map(feature, features)),
        "positive": positive,
        "merged_labels": lambda pairs: tuple(map(label_of, pairs)),
        "dropped_labels": lambda pairs: tuple(map(label_of, pairs)),
        "split_labels": lambda pairs: tuple(map(label_of, pairs)),
    }
    translated = {}
    for name, value in changes.items():
        with suppress(KeyError, ValueError):
            translated[name] = ways[name](value) if name in ways and value is not None else value
    return translated
