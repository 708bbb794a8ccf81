"""Predictions for new rows, each with what a careful user should know about it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from .common.arrays import BLOCK_CELLS, Mask, Matrix, Rows, Vector, in_blocks
from .common.errors import DataError
from .common.reporting import report
from .data.examples import Examples
from .data.features import POOL, Built, Date, Feature, Labels, ingredients
from .data.inputs import later_reading
from .inference import Uncertainty
from .solving.model import Model
from .solving.one_vs_all import OneVsAll
from .solving.problem import Problem
from .validation import Fit, exact_fit

Cause = Literal[
    "blank", "unseen", "undefined", "too large", "filled", "outside", "baseline", "pooled"
]
PHRASES: dict[Cause, str] = {
    "blank": "is blank or unreadable",
    "unseen": "has a label that the training rows do not have",
    "undefined": "cannot be worked out",
    "too large": "is too large to compute",
    "filled": "is blank or unreadable, so it was filled",
    "outside": "is outside the range of the training rows",
    "baseline": "has a new label, so it was counted as the baseline label",
    "pooled": f"has a new label, so it was counted as “{POOL}”",
}


@dataclass(frozen=True, eq=False)
class Remark:
    """Why some rows have no prediction, or why theirs deserve doubt."""

    subject: str  # A column, or an engineered feature.
    cause: Cause
    rows: Rows

    @property
    def phrase(self) -> str:
        return PHRASES[self.cause]

    @property
    def prevents_prediction(self) -> bool:
        return self.cause not in ("filled", "outside", "baseline", "pooled")


def predict_rows(
    problem: Problem, descent: Model, rows: Any, threshold: float = 0.5, fit: Fit | None = None
) -> pd.DataFrame:
    """One row of answers for each row given, in order.

    The columns are `exact`, `descent` and `note`; also `class` for a classifier, and `low` and
    `high` (a 95% prediction interval) where least squares has one.
    In one against all, each label also has a column `P(label)`, and `class` is the most probable.
    `fit` is `exact_fit(problem)`, if at hand.
    """
    examples, target = problem.examples, problem.examples.target
    values = later_reading(rows, examples.encoder.features)
    exact = problem.exact.predict(rows)
    answers: dict[str, Any] = {"exact": exact, "descent": descent.predict(rows)}
    if isinstance(fit := fit or exact_fit(problem), OneVsAll):
        answers |= _among_classes(fit, values, np.isfinite(exact))
    elif problem.family.classifies:
        codes = np.where(np.isfinite(exact), exact >= threshold, -1)
        labels = pd.Index([target.negative, target.positive])
        answers["class"] = pd.Categorical.from_codes(codes, labels)
    else:
        answers |= _interval(problem, values, np.isfinite(exact))

    notes = np.full(len(values), "", dtype=object)
    for remark in _remarks(examples, rows, values, np.isfinite(exact)):
        earlier = notes[remark.rows]
        earlier[earlier != ""] += "; "
        notes[remark.rows] = earlier + f"{remark.subject} {remark.phrase}"
    return pd.DataFrame(answers).replace([np.inf, -np.inf], np.nan).assign(note=notes)


def with_predictions(
    problem: Problem,
    descent: Model,
    rows: pd.DataFrame,
    threshold: float = 0.5,
    as_typed: pd.DataFrame | None = None,
    fit: Fit | None = None,
) -> pd.DataFrame:
    """The rows, or their cells `as_typed`, with the answers in new columns after their own.

    The last columns give the number that each date counted as.
    """
    target, classifies = problem.examples.target, problem.family.classifies
    outcome = f"P({target.positive})" if classifies else f"predicted {target.name}"
    titles = {
        "exact": f"{outcome} (exact)",
        "descent": f"{outcome} (descent)",
        "class": f"predicted {target.name}",
        "low": "95% interval from",
        "high": "95% interval to",
        "note": "prediction note",
    }
    answers = predict_rows(problem, descent, rows, threshold, fit)
    if target.classes:
        each = {f"P({label})": f"P({label}) (exact)" for label in target.classes}
        answers, titles = answers[["class", *each, "descent", "note"]], titles | each
    answers = answers.rename(columns=titles)
    for feature in problem.examples.encoder.features:
        if isinstance(feature, Date):
            answers[feature.title] = feature.read(rows)
    own = (rows if as_typed is None else as_typed).reset_index(drop=True)

    def unused(title: str) -> str:
        return unused(f"{title} (new)") if title in own.columns else title

    return pd.concat([own, answers.rename(columns=unused)], axis=1)


def remarks_on(problem: Problem, rows: pd.DataFrame) -> tuple[int, list[Remark]]:
    """How many of the rows have no prediction, and all that there is to say about them."""
    lacking, found = 0, defaultdict(list)
    for block in blocks_to_predict(rows):
        part = rows.iloc[block]
        is_known = np.isfinite(problem.exact.predict(part))
        lacking += int(np.count_nonzero(~is_known))
        values = later_reading(part, problem.examples.encoder.features)
        for remark in _remarks(problem.examples, part, values, is_known):
            found[remark.subject, remark.cause].append(block.start + remark.rows)
    return lacking, [Remark(*about, np.concatenate(where)) for about, where in found.items()]


def blocks_to_predict(rows: pd.DataFrame) -> Iterator[slice]:
    """Many rows are taken a part at a time, so that little memory is needed."""
    size = max(BLOCK_CELLS // rows.shape[1], 1_000)
    for start in range(0, len(rows), size):
        report(start / len(rows))
        yield slice(start, start + size)


def class_shares(answer: pd.Series, classes: tuple[str, ...]) -> pd.DataFrame:
    """From one row of answers: each class's probability, and its share of their sum."""
    probability = pd.Series([answer[f"P({label})"] for label in classes], classes)
    return pd.DataFrame({"probability": probability, "share": probability / probability.sum()})


def _among_classes(fit: OneVsAll[Model], values: Matrix, is_known: Mask) -> dict[str, Any]:
    with np.errstate(all="ignore"):
        scores = fit.scores(values)
        probabilities = {
            f"P({label})": np.where(is_known, model.output(z), np.nan)
            for (label, model), z in zip(fit.models.items(), scores, strict=True)
        }
    return {"class": fit.winners(scores, is_known), **probabilities}


def _interval(problem: Problem, values: Matrix, is_known: Mask) -> dict[str, Vector]:
    """It is even around z, so for a log target it reaches further up than down."""
    try:
        uncertainty = Uncertainty.of(problem)
    except DataError:
        return {}  # With a penalty, or no rows to spare, there is no honest interval.
    with np.errstate(all="ignore"):
        parts = in_blocks(lambda block: uncertainty.prediction_margin(values[block]), values.shape)
        z = np.where(is_known, problem.exact.scores(values), np.nan)
        margin, output = np.concatenate(parts), problem.exact.output
        return {"low": output(z - margin), "high": output(z + margin)}


def _remarks(examples: Examples, given: Any, values: Matrix, is_known: Mask) -> list[Remark]:
    encoder, (least, greatest) = examples.encoder, examples.extent
    sources = enumerate(encoder.features + ingredients(encoder.features))
    blanks = {x.name: ~np.isfinite(values[:, j]) for j, x in sources if not isinstance(x, Built)}
    found: list[tuple[str, Cause, np.ndarray]] = [
        (name, "blank", rows) if encoder.fills is None else (name, "filled", rows & is_known)
        for name, rows in blanks.items()
    ]
    filled = encoder.filled(values)
    unseen, pooled = encoder.unseen(filled), _new_to_the_pool(encoder.features, given)
    for j, feature in enumerate(encoder.features):
        x = filled[:, j]
        if isinstance(feature, Labels):
            if encoder.lenient:
                found.append((feature.name, "baseline", unseen[j] & is_known))
            else:
                found.append((feature.name, "unseen", unseen[j]))
            if j in pooled:
                found.append((feature.name, "pooled", pooled[j] & ~unseen[j] & is_known))
            continue
        found.append((feature.name, "outside", is_known & ((x < least[j]) | (x > greatest[j]))))
        if isinstance(feature, Built):
            lacks_ingredient = np.any([blanks[name] for name in feature.recipe.columns], axis=0)
            is_explained = lacks_ingredient & (encoder.fills is None)
            found.append((feature.name, "undefined", ~np.isfinite(x) & ~is_explained))

    is_unexplained = ~is_known
    for _, _, rows in found:
        is_unexplained &= ~rows
    found.append(("the result", "too large", is_unexplained))
    return [Remark(name, cause, np.flatnonzero(rows)) for name, cause, rows in found if rows.any()]


def _new_to_the_pool(features: tuple[Feature, ...], rows: Any) -> dict[int, Mask]:
    """For each pooled feature, the rows whose label the table never had."""
    pooled = {j: x.unpooled() for j, x in enumerate(features) if isinstance(x, Labels) and x.pooled}
    if not pooled:
        return {}
    values = later_reading(rows, tuple(pooled.get(j, x) for j, x in enumerate(features)))
    return {j: values[:, j] == Labels.UNSEEN for j in pooled}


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
