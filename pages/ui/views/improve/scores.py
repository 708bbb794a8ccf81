"""The model's errors in one picture, and the pinned models beside it."""

import streamlit as st

from core.assessment import Assessment
from core.common.wording import count, percent, quote, sentences
from core.teaching.pictures.classification import unseen_accuracy
from core.validation import FOLDS

from ... import pins
from ...analysis import Analysis
from ...charts.colours import GOLD, GREY, PURPLE
from ...judging import Rival, finished_judgement
from ...settings import model_of
from .parts import error_bars, line


def show(analysis: Analysis) -> None:
    judgement = finished_judgement(analysis)
    _errors(analysis, judgement.assessment, judgement.rivals)
    _pinned(analysis, judgement.rivals)


def _errors(analysis: Analysis, assessment: Assessment, rivals: list[Rival]) -> None:
    examples, found = analysis.overall.examples, assessment.score
    notes = examples.blank_notes()
    if found:
        bars = {
            "Training rows": (assessment.training, GREY),
            "Unseen rows": (found.error, PURPLE),
            "Guessing": (found.baseline, GREY),
        }
        bars |= {
            f"Pin {rival.pin.number}, unseen": (rival.error, GOLD)
            for rival in rivals
            if rival.error is not None and not rival.shared_rows
        }
        name = f"{analysis.family.error_name} of {quote(examples.target.name)}"
        st.markdown(f"**The {name}.** Shorter is better.")
        error_bars(bars)
        guess = "each class's share" if examples.target.labels else "the mean"
        notes.insert(
            0,
            f"For the error on unseen rows, the {count(found.m, 'row')} are dealt into "
            f"{min(FOLDS, found.m)} folds, and each is predicted by an exact fit to the others. "
            f"Guessing ignores the features and always says {guess}.",
        )
        if examples.target.labels:
            right, commonest = unseen_accuracy(examples, found, analysis.settings.threshold)
            st.markdown(
                f"It gets **{percent(right)}** of unseen rows right. Always saying the commonest "
                f"class gets {percent(commonest)}."
            )
    st.caption(sentences(*notes))


def _pinned(analysis: Analysis, rivals: list[Rival]) -> None:
    choices, model = analysis.choices, model_of(analysis.settings)
    st.header("Pinned models", anchor=False)
    with st.container(gap="xsmall"):
        for rival in rivals:
            pin, is_yours = rival.pin, rival.pin.settings == model
            outcome = "This is your model." if is_yours else rival.sentence
            with line(f"pin-{pin.number}", f"Pin {pin.number}: {pins.describe(pin)}", outcome):
                st.button(
                    "Go back to it",
                    f"pin.return.{pin.number}",
                    disabled=is_yours,
                    on_click=pins.go_back,
                    args=(choices, pin),
                )
                st.button(
                    "Unpin",
                    f"pin.remove.{pin.number}",
                    type="tertiary",
                    on_click=pins.remove,
                    args=(choices, pin),
                )
    st.caption(
        "A pin is refitted to the table as it now is, and compared on the same rows and folds."
        if rivals
        else "Pin this model, and every later change will say whether it did better."
    )
