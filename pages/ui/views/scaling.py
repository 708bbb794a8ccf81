"""What scaling does to the shape of the cost, and so to the pace of descent."""

import streamlit as st

from core import Problem
from core.common.wording import about, number
from core.teaching.pictures.contours import Columns
from core.teaching.pictures.landscape import Landscape
from core.teaching.pictures.paths import frames, scaling_trials
from core.textbook.scaling import SCALINGS

from ..analysis import Analysis
from ..charts import (
    contour_chart,
)
from ..widgets import notice, table
from .watch import pick_landscape

STEPS = 200


def before_and_after(analysis: Analysis) -> None:
    trials = analysis.result(scaling_trials, analysis.problem)
    after = "zscore" if analysis.settings.scaling == "none" else analysis.settings.scaling
    stage = st.container()
    raw, scaled = trials["none"], trials[after]
    notice(
        f"With no scaling, descent needs {about(raw.steps)} steps. With {SCALINGS[after]} it needs "
        f"{about(scaled.steps)}. "
        + (
            "The penalty is on the scaled weights, so the fits differ too."
            if analysis.settings.l2
            else "Both are heading for the very same fit."
        )
    )
    table(
        ["Scaling", "Condition number", "Safe α", "Steps to 6 digits"],
        (
            [SCALINGS[k], number(t.condition, 3), number(t.alpha), about(t.steps)]
            for k, t in trials.items()
        ),
    )
    st.caption(
        "The condition number is the cost's steepest curvature over its flattest: 1 is a round "
        f"bowl. Each map is a slice through two parameters, with the first {STEPS} steps. A unit "
        "is the same on both of its axes, so a thin valley shows as nearly parallel lines."
    )
    pair, names = pick_landscape(analysis).pair, analysis.parameters
    for column, key in zip(stage.columns(2), ("none", after), strict=True):
        with column:
            st.markdown(f"**{SCALINGS[key].capitalize()}**")
            landscape, path = analysis.result(_map, trials[key].problem, pair)
            contour_chart(landscape, names, {"descent": path}).show(
                f"Contours and the path of descent, with {SCALINGS[key]}."
            )


def _map(problem: Problem, pair: tuple[int, int]) -> tuple[Landscape, Columns]:
    landscape = Landscape(problem, pair, same_scale=True)
    return landscape, landscape.project(frames(problem.descend(iterations=STEPS))[1])
