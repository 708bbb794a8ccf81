"""Predictions for new rows, each with what a careful user should know about it."""

from typing import Any

import numpy as np
import pandas as pd

from .common.arrays import Matrix, Vector, in_blocks
from .common.errors import DataError
from .data.examples import Examples
from .data.features import Built, Labels, label_key
from .data.inputs import later_reading, needed_columns
from .inference import Uncertainty
from .solving.model import Model
from .solving.problem import Problem


def match_columns(frame: pd.DataFrame, examples: Examples) -> pd.DataFrame:
    """The frame with the training table's names, where they differ only in case or spacing."""
    needed = [name for name in needed_columns(examples.encoder.features) if name not in frame]
    found = {label_key(name): name for name in frame.columns}
    return frame.rename(columns={found[label_key(n)]: n for n in needed if label_key(n) in found})


def predict_rows(
    problem: Problem, descent: Model, rows: Any, threshold: float = 0.5
) -> pd.DataFrame:
    """One row of answers for each row given, in order.

    The columns are `exact`, `descent` and `note`; also `class` for logistic regression, and
    `low` and `high` (a 95% prediction interval) where least squares has one.
    """
    examples, target = problem.examples, problem.examples.target
    values = later_reading(rows, examples.encoder.features)
    exact = problem.exact.predict(rows)
    answers: dict[str, Any] = {"exact": exact, "descent": descent.predict(rows)}
    known = np.isfinite(exact)
    if not problem.is_linear:
        labels = pd.Index([target.negative, target.positive])
        answers["class"] = pd.Categorical.from_codes(
            np.where(known, exact >= threshold, -1), labels
        )
    else:
        try:
            margin = _margins(Uncertainty.of(problem), values)
            answers |= {"low": exact - margin, "high": exact + margin}
        except DataError:
            pass  # With a penalty, or no rows to spare, there is no honest interval.
    table = pd.DataFrame(answers).replace([np.inf, -np.inf], np.nan)
    return table.assign(note=_notes(examples, values, known))


def with_predictions(
    problem: Problem, descent: Model, rows: pd.DataFrame, threshold: float = 0.5
) -> pd.DataFrame:
    """The rows as they came, with the answers in new columns after their own."""
    target = problem.examples.target
    outcome = f"predicted {target.name}" if problem.is_linear else f"P({target.positive})"
    titles = {
        "exact": f"{outcome} (exact)",
        "descent": f"{outcome} (descent)",
        "class": f"predicted {target.name}",
        "low": "95% interval from",
        "high": "95% interval to",
        "note": "prediction note",
    }
    for key in titles:
        while titles[key] in rows.columns:
            titles[key] += " (new)"
    answers = predict_rows(problem, descent, rows, threshold).rename(columns=titles)
    return pd.concat([rows.reset_index(drop=True), answers], axis=1)


def _margins(uncertainty: Uncertainty, values: Matrix) -> Vector:
    with np.errstate(all="ignore"):
        parts = in_blocks(lambda block: uncertainty.prediction_margin(values[block]), values.shape)
    return np.concatenate(parts)


def _notes(examples: Examples, values: Matrix, known: np.ndarray) -> np.ndarray:
    """Why a row has no prediction, or why its prediction deserves doubt. Plain text."""
    encoder, (least, greatest) = examples.encoder, examples.extent
    notes, unseen = np.full(len(values), "", dtype=object), encoder.unseen(values)

    def add(rows: np.ndarray, remark: str) -> None:
        notes[rows] += np.where(notes[rows] == "", "", "; ").astype(object) + remark

    for j, feature in enumerate(encoder.features):
        column = values[:, j]
        blank = "has no value" if isinstance(feature, Built) else "is blank or unreadable"
        mended = "" if encoder.fills is None else ", so it was filled"
        add(~np.isfinite(column), f"{feature.name} {blank}{mended}")
        if isinstance(feature, Labels):
            add(unseen[j], f"{feature.name} has a label that the training rows do not have")
        else:
            outside = np.isfinite(column) & ((column < least[j]) | (column > greatest[j]))
            add(outside & known, f"{feature.name} is outside the range of the training rows")
    add(~known & (notes == ""), "the result is too large to compute")
    return notes


def itemise(model: Model, examples: Examples, case: Any) -> pd.Series:
    """z for one case, as z for the average case plus what each feature adds in turn.

    The parts sum to z exactly. With cross terms, a feature's part depends on those before it.
    """
    features = model.encoder.features
    values = model.encoder.filled(later_reading(case, features))[0]
    switched = np.tri(len(features) + 1, len(features), -1, dtype=bool)
    z = model.scores(np.where(switched, values, examples.typical))
    parts = np.where([False, *(values == examples.typical)], 0.0, np.diff(z, prepend=0))
    return pd.Series(parts, ["average case", *(f.name for f in features)])
