"""The second verdict: whether the model is any good, and the one thing to try next."""

from functools import partial
from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.assessment import Assessment
from core.common.wording import count, number, sentences

from .. import pins
from ..analysis import Analysis
from ..background import drop_job
from ..judging import Judgement, Rival, judgement_if_ready
from ..settings import model_of
from ..workspace import address

LOOKS = {
    "good": (st.success, "thumb_up"),
    "underfit": (st.warning, "horizontal_rule"),
    "overfit": (st.warning, "gesture"),
    "guessing": (st.warning, "casino"),
    "too good": (st.warning, "visibility"),
    "unknown": (st.info, "help"),
}
STANDINGS = {"better": "Better than", "worse": "Worse than", "noise": "About as good as"}
# With more terms than this, the refits would slow the page, so they wait until they are asked for.
MOST_JUDGED_UNASKED = 600


def show(analysis: Analysis, improving: str = "") -> None:
    """On the Improve tab, `improving` is the open view, and the model can be pinned."""
    too_large = analysis.problem.design.size > MOST_JUDGED_UNASKED
    if too_large and not improving and not st.toggle("Score it on unseen rows"):
        drop_job()
        return
    if (judgement := judgement_if_ready(analysis)) is None:
        _alert("unknown", "Is the model any good? Trying it on unseen rows…")
    elif isinstance(judgement, str):
        _alert("unknown", f"**No score on unseen rows.** {judgement}")
    else:
        _draw(analysis, judgement, improving)


def _alert(kind: str, text: str) -> DeltaGenerator:
    """Returns the row that it is in, which has room for buttons."""
    alert, icon = LOOKS[kind]
    with (row := st.container(key="second-verdict", horizontal=True, vertical_alignment="center")):
        alert(text, icon=f":material/{icon}:")
    return row


def _draw(analysis: Analysis, judgement: Judgement, improving: str) -> None:
    found, model = judgement.assessment, model_of(analysis.settings)
    others = [rival for rival in judgement.rivals if rival.pin.settings != model]
    paragraphs = [
        f"**{found.headline}.** {found.reason}",
        _figures(analysis, found),
        _against(others),
    ]
    with _alert(found.kind, "  \n".join(filter(None, paragraphs))):
        _next_step(analysis, found, improving)
        if improving:
            st.button(
                "Pin this model",
                icon=":material/keep:",
                disabled=len(others) < len(judgement.rivals),
                on_click=pins.add,
                args=(analysis.choices, analysis.settings),
            )


def _figures(analysis: Analysis, found: Assessment) -> str:
    if found.score is None:
        return ""
    name, left_out = analysis.family.error_name, len(analysis.source.left_out)
    meaning = "lower is better" if analysis.family.classifies else "a typical miss"
    return sentences(
        f"The {name} ({meaning}) is {number(found.training)} on training rows, "
        f"**{number(found.score.error)}** on unseen rows and {number(found.score.baseline)} by "
        "guessing.",
        f"None of these counts the {count(left_out, 'row')} that you left out." if left_out else "",
    )


def _against(rivals: list[Rival]) -> str:
    """The newest pin that there is something to say about."""
    for rival in reversed(rivals):
        if rival.kind in STANDINGS:
            return f"**{STANDINGS[rival.kind]} pin {rival.pin.number}.** {rival.sentence}"
    return ""


def _next_step(analysis: Analysis, found: Assessment, improving: str) -> None:
    choices = analysis.choices
    if not improving and found.kind == "unknown" and analysis.fit.status != "converged":
        return  # The first verdict offers the same penalty.
    if found.fixes:
        fix = found.fixes[0]
        kind: Literal["primary", "secondary"] = "primary" if improving else "secondary"
        st.button(fix.label, "next step", type=kind, on_click=partial(choices.apply, fix))
    elif improving in ("", "Score") and _has_features_to_choose(analysis):
        go = partial(address.go_to, analysis.topic.key, {"tab": "Improve", "view": "Features"})
        st.button("Try other features", "next step", on_click=go)


def _has_features_to_choose(analysis: Analysis) -> bool:
    return not analysis.topic.single and len(analysis.source.profile.columns) > 2
