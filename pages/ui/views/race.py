"""A race between learning rates."""

from dataclasses import replace

import streamlit as st

from core.common.wording import number
from core.teaching.pictures import paths

from ..analysis import Analysis, working
from ..charts import Mark, Scale, cost_scale, line_chart
from ..charts.colours import DESCENT, GOLD, GREY, PURPLE, TEAL, WRONG
from ..widgets import notice

RACE_COLOURS = [GREY, GOLD, DESCENT, TEAL, WRONG, PURPLE]


def race(analysis: Analysis) -> None:
    with working("Racing"):
        found = analysis.result(paths.race, analysis.problem)
    y, minimum = cost_scale(found.visible_costs, analysis.problem)
    left, right = st.columns([3, 2])
    with left:
        x = Scale.of_steps(paths.RACE_STEPS)
        line_chart(found.curves, x, y, RACE_COLOURS, 400, marks=minimum).show(
            "The cost at each step, for six learning rates."
        )
    with right:
        line_chart(
            {"cost": found.finish},
            Scale("α", kind="log"),
            replace(y, title=f"cost after {paths.RACE_STEPS} steps"),
            DESCENT,
            marks=[Mark(x=found.limit, label=f"limit {number(found.limit, 3)}", colour=WRONG)],
            dotted=True,
        ).show("The final cost against α, with the limit marked.")
    notice(found.finding)
    st.caption("Each run is plain descent from zeros. A cost far above the first is off the chart.")
