"""A column while it is read: what it is told, what it finds, and what it has to guess."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from .grid import Cells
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
NO_CELLS = pd.Series([], dtype="str")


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
    unread: pd.Series = field(default_factory=lambda: NO_CELLS)  # Text that is now missing.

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
            texts = pc.utf8_trim_whitespace(self.cells.filter(is_blank))
            unread = pd.Series(texts, np.flatnonzero(is_blank), dtype="str")
            self.unread = unread[unread > ""]
        return self

    def strays(self) -> pd.Series:
        """The unread cells that are not just a way to write "missing"."""
        if self.unread.empty:
            return self.unread
        return self.unread[~self.unread.isin(list(filter(is_missing, self.unread.unique())))]
