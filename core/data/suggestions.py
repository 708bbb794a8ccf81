"""A good start on a table that nobody has described: what to predict, and from what."""

from dataclasses import dataclass

import pandas as pd

from ..common.errors import DataError
from ..common.wording import names, quote
from .features import column_of
from .profile import TableProfile
from .target import KINDS, MOST_CLASSES


@dataclass(frozen=True)
class Suggestion:
    """`left_out` has every other column, with the reason in a few words."""

    target: str
    features: list[str]
    left_out: dict[str, str]


def suggest(frame: pd.DataFrame, kind: str = "linear", target: str | None = None) -> Suggestion:
    """The likeliest target, unless one is given, and the features to start from.

    kind: "linear", "logistic" or "one_vs_all".
    """
    if kind not in KINDS:
        raise DataError(f"kind must be 'linear', 'logistic' or 'one_vs_all', not {quote(kind)}.")
    if not isinstance(frame, pd.DataFrame):
        raise DataError("A suggestion needs a DataFrame, such as the `frame` of a table.")
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()].unique()
        raise DataError(f"More than one column is called {names(repeated)}. Rename or drop one.")
    profile = TableProfile(frame)
    if target is None:
        target = profile.target(kind)
    elif column_of(frame, target).name not in profile.targets(kind):
        needs = "numbers that vary" if kind == "linear" else f"2 to {MOST_CLASSES} different labels"
        raise DataError(f"{quote(target)} cannot be the target, which needs {needs}.")
    return Suggestion(target, profile.features(target), profile.left_out(target))
