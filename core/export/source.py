"""Writing Python source. A user's text enters it through `literal`, and in no other way."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

WIDTH = 96
INDENT = "    "


@dataclass(frozen=True)
class Section:
    """One step of the script. The title and explanation are our own words, never a user's."""

    title: str
    explanation: str
    code: str


def literal(value: str | float | pd.Timestamp) -> str:
    """Source, on one line, that evaluates to this value."""
    if isinstance(value, str):
        text = repr(str(value))
        return text if '"' in value else f'"{text[1:-1]}"'
    if value is pd.NaT:
        return "pd.NaT"
    if isinstance(value, pd.Timestamp):
        return f"pd.Timestamp({literal(str(value).removesuffix(' 00:00:00'))})"
    return "np.nan" if pd.isna(value) else repr(float(value))


def lines(*parts: object) -> str:
    """The parts that are text, one to a line. So `wanted and "line"` is an optional line."""
    return "\n".join(part for part in parts if isinstance(part, str))


def indented(*parts: object) -> str:
    return "\n".join(line and INDENT + line for line in lines(*parts).split("\n"))


def block(opening: str, *body: object) -> str:
    return lines(opening, indented(*body))


def bracketed(opening: str, items: Iterable[str], closing: str) -> str:
    """A list, dict or call: on one line if it fits, and otherwise with a line for each item."""
    items = list(items)
    short = opening + ", ".join(items) + closing
    if len(short) <= WIDTH - len(INDENT) and "\n" not in short:
        return short
    return lines(block(opening, *(f"{item}," for item in items)), closing)
