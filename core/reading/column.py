"""A column while it is read: what it is told, what it finds, and what it has to guess."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from .grid import Cells, positions_by_text
from .table import ReadOptions, Style

# The usual ways to write that a number or a date is missing, in lower case.
MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "nat", "<na>", "null", "none", "nil", "\\n"}
    | {"missing", "unknown", "nd", "n.d.", "n/d", "k.a.", "no data", "not available", "(blank)"}
    | {"?", "??", "-", "--", "---", "–", "—", "−", ".", "..", "...", "…", ":", "$-", "$ -"}
    | {"*".ljust(stars, "*") for stars in range(1, 9)}
    | {"inf", "+inf", "-inf", "infinity", "+infinity", "-infinity", "∞", "-∞"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)
LONGEST_VALUE = 80  # No pattern is tried on a longer cell, so none can take long.


def is_missing(cell: str) -> bool:
    return " ".join(cell.lower().split()) in MISSING


@dataclass(frozen=True)
class Doubt:
    """A cell that can be read in several ways: each value of the option, with its meaning."""

    cell: str
    readings: dict[Any, str]


@dataclass
class Column:
    cells: Cells
    options: ReadOptions
    separator: str | None = None
    precedent: Style = field(default_factory=dict)  # The training column's, if these are new rows.

    values: Any = None
    style: Style = field(default_factory=dict)
    doubts: dict[str, Doubt] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)  # Each completes "In `name`, …".
    unread: dict[str, np.ndarray] = field(default_factory=dict)  # Each text now missing: its rows.

    def copy(self, **options: Any) -> "Column":
        """The same cells, not yet read, for another attempt."""
        chosen = replace(self.options, **options) if options else self.options
        return Column(self.cells, chosen, self.separator, self.precedent)

    def choose(self, option: str, cell: str, readings: dict[Any, str]) -> Any:
        """The option if it is set. Or else, in doubt, the precedent or the first reading."""
        choice = getattr(self.options, option)
        if choice not in readings:
            self.doubts[option] = Doubt(cell.strip(), readings)
            choice = self.precedent.get(option)
        self.style[option] = choice if choice in readings else next(iter(readings))
        return self.style[option]

    def finish(self, values: Any) -> "Column":
        self.values, is_blank = values, np.asarray(pd.isna(values))
        if np.count_nonzero(is_blank) > self.cells.null_count:
            by_text = positions_by_text(pc.utf8_trim_whitespace(self.cells.filter(is_blank)))
            rows = np.flatnonzero(is_blank)
            self.unread = {text: rows[at] for text, at in by_text.items()}
        return self

    def strays(self) -> dict[str, np.ndarray]:
        """The unread cells that are not just a way to write "missing"."""
        return {text: rows for text, rows in self.unread.items() if not is_missing(text)}

    def drop_rows(self, positions: list[int]) -> None:
        """`unread` still counts the rows as they were."""
        size = len(self.values) - len(positions)
        is_tail = min(positions) == size  # Then a slice will do, which copies nothing.
        kept = slice(size) if is_tail else np.delete(np.arange(len(self.values)), positions)
        left = {text: rows[~np.isin(rows, positions)] for text, rows in self.unread.items()}
        self.unread = {text: rows for text, rows in left.items() if len(rows)}
        self.values = self.values[kept]
        if isinstance(labels := self.values, pd.Categorical):
            is_used = np.bincount(labels.codes + 1, minlength=len(labels.categories) + 1)[1:] > 0
            self.values = labels.set_categories(labels.categories[is_used])
