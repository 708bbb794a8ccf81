"""The verdict, with its one-click fixes and anything else that the learner must not miss."""

import streamlit as st

from core.common.wording import names, sentences
from core.data.profile import TableProfile
from core.textbook.scaling import SCALINGS
from core.verdict import Fix, judge

from ..analysis import Analysis
from ..settings import Choices

LOOKS = {
    "agree": (st.success, "check_circle"),
    "unfinished": (st.warning, "hourglass_top"),
    "many": (st.warning, "call_split"),
    "separated": (st.warning, "block"),
    "diverged": (st.error, "trending_up"),
}


def show(analysis: Analysis) -> None:
    verdict = analysis.result(judge, analysis.problem, analysis.descent)
    alert, icon = LOOKS[verdict.kind]
    alert(f"**{verdict.headline}.** {verdict.reason}", icon=f":material/{icon}:")
    remarks, offers = _remarks(analysis)
    if remarks:
        st.caption(sentences(*remarks))
    fixes = [*verdict.fixes, *(fix for fix in offers if fix not in verdict.fixes)]
    if fixes:
        choices = analysis.choices
        with st.container(horizontal=True):
            for i, fix in enumerate(fixes):
                best = i == 0 and bool(verdict.fixes)
                st.button(
                    fix.label,
                    f"fix.{i}",
                    on_click=_apply,
                    args=(choices, fix),
                    type="primary" if best else "secondary",
                )


def _remarks(analysis: Analysis) -> tuple[list[str], list[Fix]]:
    """What changes the numbers and is easy to overlook, and the ways to undo it."""
    examples, s = analysis.examples, analysis.settings
    remarks, fixes = examples.blank_notes(), []
    remarks += examples.label_notes()
    if examples.merged or examples.dropped:
        fixes.append(Fix("Restore the labels", {"merged_labels": (), "dropped_labels": ()}))
    if s.log_target or (len(examples.target.labels) > 2 and not s.all_classes):
        remarks += examples.target.notes()

    columns = tuple(name for name in s.features if isinstance(name, str))
    giveaways = analysis.result(_giveaways, analysis.source.profile, s.target, columns)
    if giveaways and len(columns) > 1:
        remarks.append(
            f"The target can all but be read off {names(giveaways)}. If that is only known "
            "afterwards, the fit is too good to be true."
        )
        if len(giveaways) < len(columns):
            fixes.append(Fix(f"Drop {names(giveaways)}", drop=tuple(giveaways)))
    if not analysis.source.dataset and s.scaling != "none" and (s.alpha or s.l2):
        remarks.append(
            f"α and λ act on the scaled features ({SCALINGS[s.scaling]}). To match code that does "
            "not scale, choose “no scaling”."
        )
    if analysis.start is not None:
        remarks.append("Descent starts from the point that you chose.")
        fixes.append(Fix("Start from zeros again", {"start": None}))
    return remarks, fixes


def _giveaways(profile: TableProfile, target: str, columns: tuple[str, ...]) -> list[str]:
    return profile.giveaways(target, list(columns))


def _apply(choices: Choices, fix: Fix) -> None:
    choices.change(**fix.options)
    if fix.drop:
        choices.drop_features(*fix.drop)
