"""The verdict, on the tabs that have no stage to carry it."""

import streamlit as st

from ..advice import advise
from ..analysis import Analysis

LOOKS = {
    "agree": (st.success, "check_circle"),
    "unfinished": (st.warning, "hourglass_top"),
    "many": (st.warning, "call_split"),
    "separated": (st.warning, "block"),
    "diverged": (st.error, "trending_up"),
}


def show(analysis: Analysis) -> None:
    advice = advise(analysis)
    alert, icon = LOOKS[advice.verdict.kind]
    alert(f"**{advice.verdict.headline}.** {advice.verdict.reason}", icon=f":material/{icon}:")
    if advice.remarks:
        st.caption(advice.remarks)
    if advice.fixes:
        with st.container(horizontal=True):
            for i, fix in enumerate(advice.fixes):
                st.button(
                    fix.label,
                    f"fix.{i}",
                    on_click=analysis.choices.apply,
                    args=(fix,),
                    type="primary" if advice.is_best(fix) else "secondary",
                )
