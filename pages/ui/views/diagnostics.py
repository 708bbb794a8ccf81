"""How sure the coefficients are, and what the misses look like."""

import streamlit as st

from core.common.wording import sentences
from core.teaching.pictures import diagnosis

from ..analysis import Analysis
from ..charts import Mark, Scale, histogram_chart, interval_chart, scatter_chart
from ..charts.colours import EXACT
from ..widgets import notice, remembered, table


def intervals(analysis: Analysis) -> None:
    if analysis.settings.l2:
        st.button("Set λ to 0", on_click=analysis.choices.change, kwargs={"l2": 0.0})
    found = analysis.result(diagnosis.intervals, analysis.problem)
    title = f"change in {analysis.examples.target.name} per σ of the term"
    interval_chart(found.effects, title).show("Each term's effect, with its 95% interval.")
    notice(found.finding)
    table(["Term", "Coefficient", "Standard error", "95% from", "to"], found.table.itertuples())
    drawn = len(found.effects)
    which = f"the {drawn} largest effects" if drawn < len(found.table) - 1 else "each weight"
    st.caption(
        f"The picture shows {which} per σ of the term, so that they can be compared; the table is "
        "in the data's own units. A standard error is how much the coefficient would vary from one "
        "sample of rows to the next, if the misses are independent and of equal spread."
    )


def residuals(analysis: Analysis) -> None:
    scene, target, stage = analysis.scene, analysis.examples.target.name, st.container()
    against = {f"predicted {target}": None} | {axis.title: axis for axis in scene.axes}
    title = st.selectbox("Plot against", width=320, **remembered("residuals", list(against)))
    found = analysis.result(diagnosis.residuals, analysis.problem, scene, against[title])
    left, right = stage.columns([3, 2])
    miss_title = f"actual − predicted {target}"
    with left:
        chart = scatter_chart(
            found.points, Scale(title), Scale(miss_title), EXACT, 320, [Mark(y=0)]
        )
        chart.show("The residuals of the exact fit.")
    with right:
        histogram_chart(*found.histogram, miss_title, EXACT, 320).show("The residuals' spread.")
    with stage:
        notice(found.finding)
    st.caption(sentences("A residual is what the exact fit missed on one row.", scene.note))
