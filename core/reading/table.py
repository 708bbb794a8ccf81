"""What the reader is asked for, and what it returns."""

from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

from ..common.errors import DataError
from ..common.wording import names, quote

ColumnType = Literal["number", "date", "label"]
Style = dict[str, Any]  # How one column is written: its unit, and the options that it was read by.

CHOICES = {
    "decimal": (".", ","),
    "date_order": ("day", "month", "year"),
    "short_dates": ("year", "day"),
    "short_times": ("hours", "minutes"),
    "short_rows": ("keep", "skip"),
    "totals": ("keep", "skip"),
}


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. Whatever is None is worked out from the file."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None  # " " stands for runs of whitespace
    header_row: int | None = None  # counted from 1; 0 for no header
    decimal: str | None = None
    date_order: str | None = None
    column_types: tuple[tuple[str, ColumnType], ...] = ()
    missing: tuple[tuple[str, float], ...] = ()  # a column, and its stand-in for "missing"
    last_year: int | None = None  # the latest year that two digits can mean
    short_dates: str | None = None  # what the 05 of Jan 05 is
    short_times: str | None = None  # what the 22 of 22:10 is, beside 1:02:10
    multipliers: bool | None = None  # whether a rare 120k is 120,000
    row_names: bool | None = None  # whether a header one name short leaves out the first name
    short_rows: str | None = None
    totals: str | None = None
    last_row: int | None = None
    last_column: int | None = None
    turned: bool | None = None  # whether each row of the file is a column of the table

    def __post_init__(self) -> None:
        for pairs in ("column_types", "missing"):  # JSON gives them back as lists.
            object.__setattr__(self, pairs, tuple(map(tuple, getattr(self, pairs))))
        for option, choices in CHOICES.items():
            _check_choice(option, getattr(self, option), choices)
        for _, column_type in self.column_types:
            _check_choice("column_types", column_type, ("number", "date", "label"))
        for option, least, most in (
            ("header_row", 0, 10**7),
            ("last_row", 1, 10**7),
            ("last_column", 1, 10**7),
            ("last_year", 1099, 2999),
        ):
            if (value := getattr(self, option)) is not None and not least <= value <= most:
                raise DataError(f"{quote(option)} must lie between {least} and {most:,}.")
        mark = self.separator
        if mark not in (None, "::") and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0'):
            raise DataError(
                f"{quote(mark)} cannot be the separator. "
                "Choose one plain character, such as a comma, a semicolon or a tab."
            )


def _check_choice(option: str, choice: str | None, choices: tuple[str, ...]) -> None:
    if choice is not None and choice not in choices:
        raise DataError(f"{quote(option)} cannot be {quote(choice)}. Choose from {names(choices)}.")


AUTOMATIC = ReadOptions()


@dataclass(frozen=True)
class Assumption:
    """A choice that the file could not settle, and the options that give the other reading."""

    text: str
    switch_label: str
    switch: ReadOptions
    option: str = ""  # The one that the switch sets.


@dataclass(frozen=True, eq=False)
class Table:
    """A typed frame, with the receipt of everything skipped, converted or assumed."""

    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    assumptions: tuple[Assumption, ...] = ()
    sheets: tuple[str, ...] = ()
    used: ReadOptions = AUTOMATIC
    styles: dict[str, Style] = field(default_factory=dict)
    as_typed: pd.DataFrame = field(default_factory=pd.DataFrame)  # The file's text, if asked for.
    previews: dict[str, list[str]] = field(default_factory=dict)  # Its words, by encoding.
