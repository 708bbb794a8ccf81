"""Everything that a learner has done, as plain data.

These classes are the stored format, which every later release must open. Give a new field a
default, and never rename a field or change its meaning. See docs/workspace.md.
"""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self

from msgspec import Meta

from core import DataError, ReadOptions
from core.common.limits import (
    HIGHEST_DEGREE,
    LONGEST_OFFERED_RUN,
    check_alpha,
    check_iterations,
    check_penalty,
)
from core.data.features import Choice
from core.textbook.scaling import SCALINGS

LONGEST_NOTE = 5_000

# A row of the table as it was read, counted from 1; or a name, for a row that was added.
Row = Annotated[int, Meta(ge=1, le=2**31)] | str
# A number, a label, a date in ISO form, or a blank.
Cell = float | str | None


@dataclass(frozen=True)
class Settings:
    target: str
    features: tuple[Choice, ...]
    positive: str | None = None
    fill: bool = False
    hold_out: bool = False
    degree: int = 1
    scaling: str = "zscore"
    centre: bool = True
    l2: float = 0.0
    alpha: float | None = None
    iterations: int | None = None
    start: tuple[float, ...] | None = None
    threshold: float = 0.5
    # Each is a column and one of its labels.
    merged_labels: tuple[tuple[str, str], ...] = ()
    dropped_labels: tuple[tuple[str, str], ...] = ()
    solver: Literal["gradient_descent", "momentum"] = "gradient_descent"
    log_target: bool = False
    # One against all. `positive` is then the class whose model is on show.
    all_classes: bool = False
    # A column with its label for the training rows, and again with its label for the test rows.
    split_labels: tuple[tuple[str, str], ...] = ()
    # Whether the table's `new_rows` are its test set.
    test_file: bool = False


@dataclass(frozen=True)
class Pin:
    """A model that is kept to compare with. Its score is not stored, since the table can change."""

    number: Annotated[int, Meta(ge=1, le=2**31)]
    settings: Settings


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise DataError(otherwise)


def _check_steps(iterations: float | None) -> None:
    _require(iterations is None or iterations >= 1, "Descent takes at least 1 step, or auto.")
    check_iterations(iterations, LONGEST_OFFERED_RUN)


def _check_l2(l2: float | None) -> None:
    _require(l2 is not None and l2 <= 1e12, "λ goes from 0, for none, to 1e12.")
    check_penalty(l2 or 0)


def _check_split(split: tuple[tuple[str, str], ...]) -> None:
    columns, labels = {column for column, _ in split}, {label for _, label in split}
    two_of_one = (len(split), len(columns), len(labels)) == (2, 1, 2)
    _require(not split or two_of_one, "A split names two different labels of one column.")


# The settings that have a range. Each check raises a `DataError` that says what it is.
RULES: dict[str, Callable[[Any], None]] = {
    "degree": lambda d: _require(
        d in range(1, HIGHEST_DEGREE + 1), f"The degree goes from 1 to {HIGHEST_DEGREE}."
    ),
    "scaling": lambda name: _require(name in SCALINGS, "There is no such scaling."),
    "l2": _check_l2,
    "alpha": check_alpha,
    "iterations": _check_steps,
    "threshold": lambda t: _require(0 < t < 1, "The threshold lies between 0 and 1."),
    "split_labels": _check_split,
}


@dataclass(frozen=True)
class File:
    """A file of the learner's. Its bytes are held apart, under their digest."""

    name: str
    sha256: Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
    size: Annotated[int, Meta(ge=0)]
    options: ReadOptions = field(default_factory=ReadOptions)


@dataclass(frozen=True)
class Edit:
    """One step that Undo takes back.

    Row numbers mean something else on another sheet or under another header row. So an edit
    names the sheet and the number of rows that it was made on, and applies only to those.
    """

    sheet: str | None
    rows: int
    cells: tuple[tuple[Row, str, Cell], ...] = ()
    left_out: tuple[Row, ...] = ()
    put_back: tuple[Row, ...] = ()

    def __deepcopy__(self, memo: object) -> Self:
        return self  # It cannot change, and it can be long.


@dataclass
class OwnTable:
    """`added` and the keys of `edits` are times, so that two tabs' additions fall in order."""

    file: File
    added: int = 0
    edits: dict[int, Edit] = field(default_factory=dict)
    confirmed: tuple[str, ...] = ()  # The reader's assumptions that the learner has agreed to.


@dataclass
class Workspace:
    """A table's identity is its key in `tables`, or an example's key in the catalogue."""

    tables: dict[str, OwnTable] = field(default_factory=dict)
    # Every page shows this table, except those on which an example was chosen, or edited.
    current: str | None = None
    examples: dict[str, str] = field(default_factory=dict)

    # By identity. Settings go by page within that, and hold only what the learner changed.
    settings: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    pins: dict[str, dict[str, dict[int, Pin]]] = field(default_factory=dict)  # By page, then time.
    cases: dict[str, dict[str, Cell]] = field(default_factory=dict)
    new_rows: dict[str, File] = field(default_factory=dict)
    notes: dict[str, Annotated[str, Meta(max_length=LONGEST_NOTE)]] = field(default_factory=dict)

    # The open tab, view, exercise or step of each page.
    places: dict[str, str] = field(default_factory=dict)
    # By page, then by exercise.
    progress: dict[str, dict[str, bool]] = field(default_factory=dict)
    notation: Literal["wb", "theta"] = "wb"

    def by_identity(self) -> tuple[dict[str, Any], ...]:
        """Each part that is saved, opened and removed along with a table."""
        return self.tables, self.settings, self.pins, self.cases, self.new_rows, self.notes

    def files(self) -> dict[str, File]:
        named = [*(table.file for table in self.tables.values()), *self.new_rows.values()]
        return {file.sha256: file for file in named}

    def newest_first(self) -> list[str]:
        return sorted(self.tables, key=lambda identity: -self.tables[identity].added)

    def add(self, table: OwnTable) -> str:
        """Add a table, and show it on every page. Returns its identity."""
        # Another tab may be adding the same file, unseen from here.
        identity = f"{fingerprint(table.file.sha256)}-{secrets.token_hex(3)}"
        self.tables[identity] = table
        self.show_everywhere(identity)
        return identity

    def show_everywhere(self, identity: str) -> None:
        self.current = identity
        self.examples.clear()

    def remove(self, identity: str) -> None:
        for part in self.by_identity():
            part.pop(identity, None)
        self.places = {key: place for key, place in self.places.items() if identity not in key}
        if self.current == identity:
            self.current = next(iter(self.newest_first()), None)


def fingerprint(digest_or_identity: str) -> str:
    """The start of a file's digest. The same file has the same one in anybody's workspace."""
    return digest_or_identity[:10]
