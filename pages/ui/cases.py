"""The case that the learner has typed in to predict. An example's is part of the address."""

import math
from contextlib import suppress
from datetime import date, datetime

import pandas as pd

from .sources import Source
from .workspace import address, store
from .workspace.value import Cell

PREFIX = "case."


def typed_case(source: Source) -> dict[str, float | str | pd.Timestamp]:
    """What was typed for each column, where it still suits that column."""
    if source.dataset:
        _follow_link(source)
    case: dict[str, float | str | pd.Timestamp] = {}
    for name, cell in store.current().cases.get(source.identity, {}).items():
        with suppress(KeyError, TypeError, ValueError):
            case[name] = _value(cell, source.profile.columns[name].kind)
            if source.dataset:
                address.publish({PREFIX + name: str(cell)})
    return case


def type_into_case(identity: str, name: str, value: float | str | date | None) -> None:
    """None goes back to the typical value."""
    with store.changing() as workspace:
        case = workspace.cases.setdefault(identity, {})
        if value is None:
            case.pop(name, None)
        elif isinstance(value, date):
            case[name] = value.isoformat()
        else:
            case[name] = value if isinstance(value, str) else float(value)


def _value(cell: Cell, kind: str) -> float | str | pd.Timestamp:
    if cell is None or (kind == "number" and not math.isfinite(float(cell))):
        raise ValueError("A case has no blanks.")
    if kind == "date":
        return pd.Timestamp(datetime.fromisoformat(str(cell)).replace(tzinfo=None))
    return float(cell) if kind == "number" else str(cell)


def _follow_link(source: Source) -> None:
    with address.following("case") as link:
        if link and (link.retraced or link.parts.keys() - {"tab", "view"}):
            parts = link.parts
            with store.changing() as workspace:
                workspace.cases[source.identity] = {
                    name: parts[PREFIX + name]
                    for name in source.profile.columns
                    if PREFIX + name in parts
                }
