"""Whether the model is any good, and how it stands to the pinned ones. No click waits for this."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

import core
from core.assessment import Assessment, Neighbours, assess
from core.common.errors import NoRoom
from core.common.limits import HIGHEST_DEGREE
from core.common.reporting import stage
from core.common.wording import contrasted, count
from core.data.profile import TableProfile
from core.teaching.pictures.comparing import standing
from core.validation import Fit, Score, compare, exact_fit, score

from . import pins, room
from .analysis import Analysis, examples_of
from .cache import visitor_cache
from .settings import model_of
from .waiting import awaited_result, result_if_ready
from .workspace import browser
from .workspace.value import Pin, Settings

SCORING = "Scoring on unseen rows"


@dataclass(frozen=True)
class Rival:
    """A pin beside the learner's model. `shared_rows` is given where each has rows of its own."""

    pin: Pin
    kind: str
    sentence: str
    error: float | None = None
    shared_rows: int | None = None


@dataclass(frozen=True)
class Judgement:
    assessment: Assessment
    rivals: list[Rival]


class PinnedScores(dict[tuple[str, Settings], Score]):
    """By the table's version and the settings. They outlast a change of features."""


def judgement_if_ready(analysis: Analysis) -> Judgement | str | None:
    """It is a sentence where no judgement can be made."""
    # Streamlit's test harness would never come back for the result.
    ask = result_if_ready if browser.is_present() else awaited_result
    return ask(SCORING, *_job(analysis))


def finished_judgement(analysis: Analysis) -> Judgement:
    if isinstance(outcome := awaited_result(SCORING, *_job(analysis)), str):
        raise core.DataError(outcome)
    return outcome


def _job(analysis: Analysis) -> tuple[Hashable, Callable[[], Judgement | str]]:
    s, pinned = analysis.settings, tuple(pins.pinned(analysis.choices))
    key = analysis.topic.key, analysis.source.version, _on_same_rows(s, s), pinned
    return key, partial(_judge, analysis, pinned, visitor_cache().result(PinnedScores))


def _on_same_rows(model: Settings, yours: Settings) -> Settings:
    """That model, kept away from your test rows."""
    return replace(model_of(model), hold_out=yours.hold_out, split_labels=yours.split_labels)


def _judge(analysis: Analysis, pinned: tuple[Pin, ...], scores: PinnedScores) -> Judgement | str:
    s, problem, rivals = analysis.settings, analysis.overall, []
    highest = HIGHEST_DEGREE if analysis.topic.degree else 1
    try:
        with stage(0, 2 if pinned else 1):
            assessment = analysis.result(
                _assess,
                problem,
                analysis.result(exact_fit, problem) if s.all_classes else problem.exact,
                analysis.result(Neighbours, problem.design, s.scaling, s.centre, highest),
                analysis.source.profile,
                tuple(name for name in s.features if isinstance(name, str)),
            )
    except core.DataError as error:
        return str(error)
    keys = [(analysis.source.version, _on_same_rows(pin.settings, s)) for pin in pinned]
    if assessment.score:
        scores[analysis.source.version, _on_same_rows(s, s)] = assessment.score
    for i, (pin, key) in enumerate(zip(pinned, keys, strict=True)):
        with stage(len(pinned) + i, 2 * len(pinned)):
            try:
                rivals.append(_rival(analysis, assessment.score, pin, key, scores))
            except NoRoom as error:
                rivals.append(
                    Rival(pin, "unknown", f"There is too little memory to score it. {error}")
                )
            except core.DataError:
                rivals.append(Rival(pin, "unknown", "It cannot be scored on the table as it is."))
    for stale in {*scores.copy()} - {*keys}:
        scores.pop(stale, None)
    return Judgement(assessment, rivals)


def _assess(
    problem: core.Problem,
    fit: Fit,
    others: Neighbours,
    profile: TableProfile,
    columns: tuple[str, ...],
) -> Assessment:
    giveaways = profile.giveaways(problem.examples.target.name, list(columns))
    return assess(problem, fit, others, giveaways)


def _rival(
    analysis: Analysis,
    ours: Score | None,
    pin: Pin,
    key: tuple[str, Settings],
    scores: PinnedScores,
) -> Rival:
    s, settings = analysis.settings, key[1]

    def problem() -> core.Problem:
        examples = examples_of(analysis.source, analysis.topic.kind, settings)[0]
        design = core.Design(examples, settings.degree)
        room.keep_for_fit(design)
        return core.Problem(design, settings.scaling, settings.centre, settings.l2)

    other_class = (
        settings.positive != model_of(s).positive and len(analysis.examples.target.labels) > 2
    )
    if (settings.target, settings.all_classes) != (s.target, s.all_classes) or other_class:
        return Rival(pin, "unknown", "It predicts something else, so it cannot be compared.")
    if (theirs := scores.get(key)) is None:
        theirs = scores[key] = score(problem())
    if theirs.unsettled:
        return Rival(pin, "unknown", "It has no minimum, and so no fair score.")
    if ours is None:
        return Rival(pin, "unknown", "Yours has no fair score to compare with.", theirs.error)
    shared, rows = None, ""
    if not np.array_equal(ours.folds, theirs.folds):
        ours, theirs = compare(analysis.overall, problem())
        shared, rows = ours.m, f"On the {count(ours.m, 'row')} that both can use, "
    found, name = standing(ours, theirs), analysis.family.error_name
    sentence = f"{rows}{'your' if rows else 'Your'} unseen {name} is {found.words}"
    if found.kind not in ("same", "unknown"):
        sentence += ": {} against {}".format(*contrasted(ours.error, theirs.error))
    return Rival(pin, found.kind, f"{sentence}.", theirs.error, shared)
