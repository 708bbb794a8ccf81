"""A column while it is read: what it is told, what it finds, and what it has to guess."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from .cells import Cells, distinct, is_missing
from .table import ReadOptions, Style

NO_CELLS = pd.Series(dtype="str")


@dataclass
class Column:
    cells: Cells
    options: ReadOptions
    separator: str | None = None
    precedent: Style = field(default_factory=dict)  # The training column's, if these are new rows.

    values: Any = None
    style: Style = field(default_factory=dict)
    # By option: a cell that can be read in several ways, and what each value would make of it.
    doubts: dict[str, tuple[str, dict[Any, str]]] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)  # Each completes "In `name`, …".
    # By position, the text of the cells that are now missing: those such as NA, and the others.
    gaps: pd.Series = field(default_factory=lambda: NO_CELLS)
    strays: pd.Series = field(default_factory=lambda: NO_CELLS)

    def afresh(self, **options: Any) -> "Column":
        """The same cells, not yet read, for another attempt."""
        chosen = replace(self.options, **options) if options else self.options
        return Column(self.cells, chosen, self.separator, self.precedent)

    def choose(self, option: str, cell: str, readings: dict[Any, str], usual: Any = None) -> Any:
        """The option if it is set. Or else, in doubt: the usual, precedent or first reading."""
        choices = (getattr(self.options, option), usual, self.precedent.get(option), *readings)
        self.style[option] = next(choice for choice in choices if choice in readings)
        if choices[0] not in readings:
            self.doubts[option] = cell.strip(), readings
        return self.style[option]

    def finish(self, values: Any) -> "Column":
        self.values, is_blank = values, np.asarray(pd.isna(values))
        if np.count_nonzero(is_blank) > self.cells.null_count:
            rows = np.flatnonzero(is_blank)
            texts, which = distinct(pc.utf8_trim_whitespace(self.cells.filter(is_blank)))
            is_gap = np.array(list(map(is_missing, texts.to_pylist())))[which]
            is_stray = pc.not_equal(texts, "").to_numpy(False)[which] & ~is_gap
            self.gaps, self.strays = (
                pd.Series(texts.take(which[at]), rows[at], "str") if at.any() else NO_CELLS
                for at in (is_gap, is_stray)
            )
        return self

    @property
    def holds(self) -> str:
        return "date" if self.values.dtype.kind == "M" else "number"
