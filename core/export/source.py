"""Writing Python source. A user's text enters it through `literal`, and in no other way."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import pandas as pd

WIDTH = 96
INDENT = "    "


@dataclass(frozen=True)
class Section:
    """One step of the script. The title and remarks are our own words, never a user's."""

    title: str
    remarks: list[str]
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
    return repr(float(value)).replace("nan", "np.nan").replace("inf", "np.inf")


def source_of(*functions: Callable[..., object]) -> str:
    return blocks(*map(inspect.getsource, functions))


def blocks(*parts: str) -> str:
    """Definitions and groups of statements, two blank lines apart."""
    return "\n\n\n".join(part.strip("\n") for part in parts)


def bracketed(opening: str, items: Iterable[str], closing: str) -> str:
    """A list, dict or call: on one line if it fits, and otherwise with a line for each item."""
    items = list(items)
    short = opening + ", ".join(items) + closing
    if len(short) <= WIDTH - len(INDENT) and "\n" not in short:
        return short
    return "\n".join([opening, *(indented(f"{item},") for item in items), closing])


def indented(code: str) -> str:
    return INDENT + code.replace("\n", f"\n{INDENT}")
