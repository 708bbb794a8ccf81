"""What the reader is asked for, and what it returns."""

from dataclasses import dataclass
from typing import Literal, get_args

import pandas as pd

from ..common.errors import DataError
from ..common.wording import names, quote

ColumnType = Literal["number", "date", "label"]
DecimalMark = Literal[".", ","]
DateOrder = Literal["day", "month"]


def _check_choice(what: str, choice: str | None, choices: tuple[str, ...]) -> None:
    if choice is not None and choice not in choices:
        raise DataError(f"{quote(choice)} is not a {what}. The choices are {names(choices)}.")


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. Whatever is None is worked out from the file."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None  # " " stands for runs of whitespace
    header_row: int | None = None  # counted from 1; 0 for no header
    decimal: DecimalMark | None = None  # for columns that can be read either way
    date_order: DateOrder | None = None  # likewise
    column_types: tuple[tuple[str, ColumnType], ...] = ()

    def __post_init__(self) -> None:
        _check_choice("decimal mark", self.decimal, get_args(DecimalMark))
        _check_choice("date order", self.date_order, get_args(DateOrder))
        for _, column_type in self.column_types:
            _check_choice("column type", column_type, get_args(ColumnType))
        if self.header_row is not None and self.header_row < 0:
            raise DataError("The header row cannot be negative. Choose 0 for no header.")
        mark = self.separator
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0'):
            raise DataError(
                f"{quote(mark)} cannot be the separator. "
                "Choose one plain character, such as a comma, a semicolon or a tab."
            )


AUTOMATIC = ReadOptions()


@dataclass(frozen=True)
class Assumption:
    """A choice that the file could not settle, and the options that give the other reading."""

    text: str
    switch_label: str
    switch: ReadOptions


@dataclass(frozen=True, eq=False)
class Table:
    """A typed frame, with the receipt of everything skipped, converted or assumed."""

    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    assumptions: tuple[Assumption, ...] = ()
    sheets: tuple[str, ...] = ()
    used: ReadOptions = AUTOMATIC
