"""The verdict, with its best fix, on the tabs that have no stage to carry it."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ..advice import advise
from ..analysis import Analysis

LOOKS = {
    "agree": (st.success, "check_circle"),
    "unfinished": (st.warning, "hourglass_top"),
    "many": (st.warning, "call_split"),
    "separated": (st.warning, "block"),
    "diverged": (st.error, "trending_up"),
}


def show(analysis: Analysis, foot: DeltaGenerator) -> None:
    """Its remarks go at the `foot` of the tab."""
    advice = advise(analysis)
    alert, icon = LOOKS[advice.verdict.kind]
    with st.container(key="first-verdict", horizontal=True, vertical_alignment="center"):
        alert(f"**{advice.verdict.headline}.** {advice.verdict.reason}", icon=f":material/{icon}:")
        for fix in advice.verdict.fixes[:1]:
            st.button(fix.label, "fix", on_click=analysis.choices.apply, args=(fix,))
    if advice.remarks:
        foot.caption(advice.remarks)
