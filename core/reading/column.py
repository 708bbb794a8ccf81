"""A column once it has been read, and the helpers that every type of column shares."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .grid import Cells

# The usual ways to write that a number or a date is missing, in lower case.
MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "nat", "<na>", "null", "none", "nil", "\\n"}
    | {"missing", "unknown", "nd", "n.d.", "n/d", "k.a.", "no data", "not available", "(blank)"}
    | {"?", "??", "-", "--", "---", "–", "—", "−", ".", "..", "...", "…", ":", "$-", "$ -"}
    | {"*" * stars for stars in range(1, 9)}
    | {"inf", "+inf", "-inf", "infinity", "+infinity", "-infinity", "∞", "-∞"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)


@dataclass(frozen=True)
class Choice:
    """A decimal mark or a date order: the one used, and whether the cells left any doubt."""

    value: str
    doubtful_cell: str | None = None


@dataclass(frozen=True)
class Unread:
    """The cells that held some text, but are missing once read."""

    positions: np.ndarray
    texts: list[str]  # The different ones.
    text_of_cell: np.ndarray

    def where(self, test: Callable[[str], object]) -> np.ndarray:
        """Which of the cells have a text that passes the test."""
        return np.array([bool(test(text)) for text in self.texts])[self.text_of_cell]


@dataclass
class Column:
    values: np.ndarray | pd.api.extensions.ExtensionArray
    remarks: list[str] = field(default_factory=list)  # Each completes "In `name`, …".
    unread: Unread | None = None
    decimal: Choice | None = None
    date_order: Choice | None = None
    mixed_units: str = ""  # The units, listed for a note, if there were several.

    def strays(self) -> Counter[str]:
        """The unread cells that are not just a way to write "missing"."""
        if self.unread is None:
            return Counter()
        amounts = zip(self.unread.texts, np.bincount(self.unread.text_of_cell), strict=True)
        return Counter({text: int(amount) for text, amount in amounts if not is_missing(text)})


def is_missing(cell: str) -> bool:
    return " ".join(cell.lower().split()) in MISSING


def distinct(cells: Cells | pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The different texts, and which of them each cell holds. An empty cell holds ""."""
    encoded = pc.dictionary_encode(cells, null_encoding="encode")
    chunks = encoded.chunks if isinstance(encoded, pa.ChunkedArray) else [encoded]
    texts = chunks[-1].dictionary.fill_null("")
    return texts, np.concatenate([chunk.indices.to_numpy() for chunk in chunks])


def unread_cells(cells: Cells, is_unread: np.ndarray) -> Unread | None:
    if np.count_nonzero(is_unread) <= cells.null_count:
        return None
    trimmed = pc.utf8_trim_whitespace(cells.filter(is_unread).cast(pa.string()))
    has_text = pc.not_equal(trimmed, "").fill_null(False).to_numpy()
    if not has_text.any():
        return None
    texts, text_of_cell = distinct(trimmed.filter(has_text))
    return Unread(np.flatnonzero(is_unread)[has_text], texts.to_pylist(), text_of_cell)
