"""What each coefficient says, and how sure it is."""

import streamlit as st

from core.common.wording import quote, sentences
from core.teaching.pictures import diagnosis
from core.teaching.pictures.diagnosis import Intervals

from ...analysis import Analysis
from ...charts import Scale, interval_chart
from ...widgets import notice, table


def _legend(analysis: Analysis, found: Intervals, weights: int) -> None:
    drawn = len(found.effects)
    st.caption(
        sentences(
            "A dot is the effect of one standard deviation (σ) more of its term.",
            ""
            if analysis.settings.l2
            else "Its line is the 95% interval, in grey if that crosses the dashes of no effect.",
            f"These are the {drawn} largest of {weights:,}." if drawn < weights else "",
            "A label's effect is against its column's baseline, the one label with no term."
            if analysis.examples.encoder.seen
            else "",
        )
    )


def intervals(analysis: Analysis) -> None:
    if analysis.settings.l2:
        st.button("Set λ to 0", on_click=analysis.choices.change, kwargs={"l2": 0.0})
    found = analysis.result(diagnosis.intervals, analysis.problem)
    title = f"change in {diagnosis.fitted_name(analysis.examples.target)} per σ of the term"
    interval_chart(found.effects, Scale(title)).show("Each term's effect, with its 95% interval.")
    _legend(analysis, found, len(found.table) - 1)
    notice(found.finding)
    table(["Term", "Coefficient", "Standard error", "95% from", "to"], found.table.itertuples())
    units = "the logarithm's units" if analysis.settings.log_target else "the data's own units"
    st.caption(
        f"The table is in {units}. A standard error is how "
        "much the coefficient would vary from one sample of rows to the next, if the misses are "
        "independent and of equal spread."
    )


def odds_ratios(analysis: Analysis) -> None:
    s, target = analysis.settings, analysis.examples.target
    found = analysis.result(diagnosis.odds_ratios, analysis.problem)
    x = Scale("odds ratio per σ", kind="log")
    interval_chart(found.effects, x, no_effect=1.0).show("Each term's odds ratio.")
    _legend(analysis, found, len(found.table))
    notice(found.finding)
    heads = ["Term", "Odds ratio", "95% from", "to"][: 2 if s.l2 else None]
    table(heads, (line[: len(heads)] for line in found.table.itertuples()))
    st.caption(
        sentences(
            f"The odds are the chance of {quote(target.positive)} over that of "
            f"{quote(target.negative)}. One more of a term multiplies them by its odds ratio, e to "
            "the power of its weight.",
            "A power cannot change while its feature is held still, so read these with care."
            if s.degree > 1
            else "",
            "The penalty pulls each ratio towards 1, and leaves no intervals." if s.l2 else "",
        )
    )
