"""The record of everything skipped, converted or assumed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..common.wording import count, listing, names, quote
from .table import Assumption, ReadOptions

MOST_NOTES = 40
MOST_ROWS_NAMED = 5


@dataclass
class Receipt:
    options: ReadOptions
    notes: list[str] = field(default_factory=list)
    assumptions: list[Assumption] = field(default_factory=list)

    def note(self, text: str) -> None:
        self.notes.append(text)

    def skipped(self, rows: Sequence[int] | np.ndarray, reason: str) -> None:
        if len(rows):
            self.note(f"Skipped {row_list(rows)}: {reason}.")

    def note_columns(self, remarks: Iterable[tuple[str, str]]) -> None:
        """Note (column, remark) pairs, saying once what holds for several columns."""
        columns: dict[str, list[str]] = {}
        for name, remark in remarks:
            columns.setdefault(remark, []).append(name)
        for remark, shared in columns.items():
            self.note(f"In {names(shared)}, {remark}.")

    def assume(self, text: str, switch_label: str, **change: Any) -> None:
        switch = replace(self.options, **change)
        self.assumptions.append(Assumption(text, switch_label, switch, next(iter(change))))

    def summary(self) -> tuple[str, ...]:
        """Every assumption, then as many notes as anyone would read."""
        notes = [assumption.text for assumption in self.assumptions] + self.notes
        if len(notes) > MOST_NOTES:
            notes[MOST_NOTES - 1 :] = [f"And {count(len(notes) - MOST_NOTES + 1, 'more note')}."]
        return tuple(notes)


def row_list(rows: Sequence[int] | np.ndarray) -> str:
    """'row 3', 'rows 3 and 9', 'rows 1, 2, 3, 4, 5 and 20 more'."""
    shown = [str(row) for row in rows[:MOST_ROWS_NAMED]]
    if len(rows) > len(shown):
        shown.append(f"{len(rows) - len(shown):,} more")
    return f"{'row' if len(rows) == 1 else 'rows'} {listing(shown)}"


def quote_row(cells: Iterable[str]) -> str:
    return quote(", ".join(filter(None, cells)))
