"""Which column a table was most likely made to predict. Each clue adds or takes away points."""

import numpy as np

from ..common.errors import DataError
from .column_names import (
    CLASS_TARGET,
    QUANTITY_TARGET,
    derived_names,
    name_weight,
    numbered_names,
    tells_of_an_event,
)
from .columns import OFTEN_BLANK, ColumnProfile

# Place. A table puts its target at one end, a little more often the last.
FIRST, LAST = 2.0, 2.25
END_OF_ITS_KIND = 0.5
# Name, beside the words of `column_names`.
DERIVED, NUMBERED, EVENT = -2.0, -1.0, 1.5
# Contents.
COUNT = -1.5  # A few different numbers make a poor quantity, and doubtful classes.
OTHER_KIND = -3.0  # Two classes where many are wanted, or the reverse.
IN_WORDS, SORTED, BLANK = 0.75, -1.0, -2.0


def likely_target(columns: list[ColumnProfile], kind: str, m: int) -> str:
    sensible = [column for column in columns if column.objection in ("", OFTEN_BLANK)]
    candidates = _candidates(sensible, kind, m)
    names = [str(column.name) for column in sensible]
    derived, numbered = derived_names(names), numbered_names(names)
    # A column worked out from another is added afterwards, and is not the table's true end.
    original = [column for column in sensible if str(column.name) not in derived] or sensible
    of_kind = [column for column in candidates if column in original] or candidates
    vocabulary = QUANTITY_TARGET if kind == "linear" else CLASS_TARGET
    if {"x", "y", "z"} <= {name.casefold() for name in names}:  # Then y is only a coordinate.
        vocabulary = vocabulary | {"y": 0.0}

    def points(column: ColumnProfile) -> float:
        name = str(column.name)
        clues = [
            (FIRST, column is original[0]),
            (LAST, column is original[-1]),
            (END_OF_ITS_KIND, column in (of_kind[0], of_kind[-1])),
            (DERIVED, name in derived),
            (NUMBERED, name in numbered),
            (BLANK, column.objection == OFTEN_BLANK),
        ]
        return _total(clues) + name_weight(name, vocabulary) + _type_points(column, kind, m)

    return max(reversed(candidates), key=points).name


def _candidates(sensible: list[ColumnProfile], kind: str, m: int) -> list[ColumnProfile]:
    if kind == "linear":
        numbers = [column for column in sensible if column.can_be_quantity]
        candidates = [column for column in numbers if column.distinct > 2] or numbers
        lack = "no number column that varies, so there is no quantity to predict"
    else:
        candidates = [column for column in sensible if _has_classes(column, sensible, m)]
        lack = "no column with a few repeated labels, such as yes and no, to predict"
    if not candidates:
        raise DataError(f"This table has {lack}.")
    return candidates


def _has_classes(column: ColumnProfile, sensible: list[ColumnProfile], m: int) -> bool:
    """Several whole numbers are more often a count, unless their place or name says otherwise."""
    if column.distinct == 2 and column.can_be_classes:
        return m > 2 or column.kind == "label"
    if not column.can_be_classes or column.distinct > m / 2:
        return False
    if column.kind == "label":
        return True
    is_whole = bool((column.values[column.known] % 1 == 0).all())
    at_an_end = column in (sensible[0], sensible[-1]) and column.distinct <= 10
    return is_whole and (at_an_end or name_weight(str(column.name), CLASS_TARGET) > 0)


def _type_points(column: ColumnProfile, kind: str, m: int) -> float:
    if kind == "linear":
        # Rows are put in order by what was set beforehand, and not by what came out.
        is_sorted = bool((np.diff(column.ranks) >= 0).all())
        return _total([(COUNT, column.distinct <= min(10, m / 3)), (SORTED, is_sorted)])
    is_two = column.distinct == 2
    clues = [
        (OTHER_KIND, is_two != (kind == "logistic")),
        (IN_WORDS, column.kind == "label"),
        (COUNT, column.kind == "number" and not is_two),
        (EVENT, is_two and tells_of_an_event(str(column.name))),
    ]
    return _total(clues)


def _total(clues: list[tuple[float, bool]]) -> float:
    return sum(points for points, holds in clues if holds)
