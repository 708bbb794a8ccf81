"""The features that a fit opens on, and why each other column is left out."""

import numpy as np

from ..common.arrays import Mask, Matrix
from ..common.errors import DataError
from ..common.limits import MAX_DESIGN_CELLS
from .columns import OFTEN_BLANK, ROW_NUMBERS, ColumnProfile, standardised, strength
from .giveaways import determines, gives_away, parts_of

MOST_DEFAULT_FEATURES = 80
# The shares of the rows that blanks may cost: all told, and for any one column of a wide table.
MOST_ROWS_LOST, ROWS_LOST_BY_ONE_OF_MANY = 0.25, 0.05
# A term with less than this share of its variation to itself follows from others, rounding apart.
LEAST_NEWS = 1e-5

GIVEAWAY, PART = "gives the target away", "adds up to the target with others"
COSTLY_BLANKS, WEAK_LABELS = "its blanks cost too many rows", "many labels that say little"
REPEATS, CONSTANT = "repeats what other columns say", "hardly ever changes"
NO_ROOM, WEAKER = "too few rows for more features", "others say more"

Reasons = dict[str, str]


def left_out(columns: list[ColumnProfile], target: ColumnProfile, table_rows: int) -> Reasons:
    """A few words for each column, but the target, that is not a default feature."""
    others = [column for column in columns if column is not target]
    sensible = _sensible(others, target, "column")
    reasons = {column.name: column.objection for column in others if column not in sensible}
    are_classes = target.can_be_classes and target.distinct <= len(target.values) / 10
    merit = {column: _merit(column, target, are_classes) for column in sensible}
    features = sorted(sensible, key=merit.__getitem__, reverse=True)

    def leave_out(found: Reasons) -> None:
        """Something must be left to fit: with nothing else, y = 2x is a lesson and no leak."""
        if len(found) < len(features):
            reasons.update(found)
            features[:] = [column for column in features if column.name not in found]

    leave_out({c.name: GIVEAWAY for c in features if gives_away(c, target)})
    leave_out({c.name: WEAK_LABELS for c in features if c.has_many_labels and merit[c] <= 0})
    leave_out(_costly_blanks(features, target))
    # Twice as many as are wanted are enough to choose from, and bound the work on a wide table.
    leave_out({column.name: WEAKER for column in features[2 * MOST_DEFAULT_FEATURES :]})
    leave_out(dict.fromkeys(parts_of(target, features, _complete(features, target)), PART))
    leave_out(_adding_nothing(features, _complete(features, target), table_rows))
    # Again, because a subtotal or a copy among the parts hides their weights.
    leave_out(dict.fromkeys(parts_of(target, features, _complete(features, target)), PART))
    return {column.name: reasons[column.name] for column in others if column.name in reasons}


def best_number(columns: list[ColumnProfile], target: ColumnProfile) -> str:
    """The one number or date column that says most about the target."""
    numbers = [column for column in columns if column is not target and column.kind != "label"]

    def rank(column: ColumnProfile) -> tuple[bool, bool, float]:
        is_full = column.known[target.known].sum() >= (1 - MOST_ROWS_LOST) * target.known.sum()
        return not gives_away(column, target), bool(is_full), strength(column, target)

    sensible = _sensible(numbers, target, "number or date column")
    parts = parts_of(target, few := sensible[: 2 * MOST_DEFAULT_FEATURES], _complete(few, target))
    return max([c for c in sensible if c.name not in parts] or sensible, key=rank).name


def _sensible(
    columns: list[ColumnProfile], target: ColumnProfile, wanted: str
) -> list[ColumnProfile]:
    # Blanks cost nothing in the rows that have no target.
    sensible = [
        c
        for c in columns
        if not c.objection or (c.objection == OFTEN_BLANK and c.known[target.known].all())
    ]
    # With nothing else to go on, 1, 2, 3, … is more likely a real x than row numbers.
    sensible = sensible or [c for c in columns if c.objection in (ROW_NUMBERS, OFTEN_BLANK)]
    if not sensible:
        raise DataError(f"Apart from the target, this table has no {wanted} to predict from.")
    return sensible


def _merit(column: ColumnProfile, target: ColumnProfile, are_classes: bool) -> float:
    """Its strength, less what chance would give it. Rounded, so that of copies the first wins."""
    terms = len(np.unique(column.pooled[column.known])) - 1 if column.kind == "label" else 1
    by_chance = (terms + np.sqrt(2 * terms)) / max(np.count_nonzero(column.known & target.known), 1)
    return round(strength(column, target, are_classes) - by_chance, 4)


def _complete(features: list[ColumnProfile], target: ColumnProfile) -> Mask:
    return np.logical_and.reduce([column.known for column in (target, *features)])


def _costly_blanks(features: list[ColumnProfile], target: ColumnProfile) -> Reasons:
    """The fullest go in first. One of a few features is worth more rows than one of many."""
    rows, m = target.known, np.count_nonzero(target.known)
    worth = max(2 / len(features), ROWS_LOST_BY_ONE_OF_MANY) * m
    reasons: Reasons = {}
    for i, column in enumerate(sorted(features, key=lambda c: -np.count_nonzero(c.known & rows))):
        left = rows & column.known
        too_few = left.sum() < max(rows.sum() - max(worth, 2), (1 - MOST_ROWS_LOST) * m)
        loses_a_class = target.distinct == 2 and len(np.unique(target.ranks[left])) < 2
        if i and (too_few or loses_a_class) and left.sum() < rows.sum():
            reasons[column.name] = COSTLY_BLANKS
        else:
            rows = left
    return reasons


def _adding_nothing(features: list[ColumnProfile], rows: Mask, table_rows: int) -> Reasons:
    """Take the features in turn, each only if all its terms are new, so that XᵀX has an inverse."""
    m = int(np.count_nonzero(rows))
    if m < 2:
        return {}
    # A third of the rows are kept to spare, unless the table is tiny.
    pinned_down = max(2 * m // 3, min(m - 1, 10))
    room = min(pinned_down, MAX_DESIGN_CELLS // table_rows - 1)
    terms = {column: _terms(column, rows) for column in features}
    # The terms taken so far, and L⁻¹ where LLᵀ is their XᵀX. Both grow a feature at a time.
    size = min(room, sum(map(len, terms.values())))
    X, inverse, n = np.empty((size, m)), np.zeros((size, size)), 0
    taken: list[ColumnProfile] = []
    reasons: Reasons = {}
    for column, new in terms.items():
        k = len(new)
        if not new.any():
            reasons[column.name] = CONSTANT
        elif len(taken) == MOST_DEFAULT_FEATURES:
            reasons[column.name] = WEAKER
        elif n + k > room:
            reasons[column.name] = NO_ROOM if room == pinned_down else WEAKER
        else:
            shared = new @ X[:n].T @ inverse[:n, :n].T
            news = new @ new.T - shared @ shared.T
            if np.linalg.eigvalsh(news)[0] < LEAST_NEWS or _is_nested(column, taken):
                reasons[column.name] = REPEATS
                continue
            own = np.linalg.inv(np.linalg.cholesky(news))
            inverse[n : n + k, : n + k] = np.hstack([-own @ shared @ inverse[:n, :n], own])
            X[n : n + k], n = new, n + k
            taken.append(column)
    return reasons


def _terms(column: ColumnProfile, rows: Mask) -> Matrix:
    """Its columns of X, each as a row that is centred and of length 1."""
    values = column.pooled[rows]
    if column.kind != "label":
        return standardised(values)[None]
    dummies = values == np.unique(values)[1:, None]
    shares = dummies.mean(axis=1, keepdims=True)
    return (dummies - shares) / np.sqrt(len(values) * shares * (1 - shares))


def _is_nested(column: ColumnProfile, taken: list[ColumnProfile]) -> bool:
    """Such as country and continent, which pooling hides from XᵀX."""
    pairs = (sorted((column, other), key=lambda c: c.distinct) for other in taken)
    return any(
        fine.has_many_labels and coarse.kind == "label" and determines(fine, coarse)
        for coarse, fine in pairs
    )
