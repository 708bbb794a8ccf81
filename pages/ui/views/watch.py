"""Watching descent: a replay of this run, and a race between learning rates."""

from dataclasses import replace

import streamlit as st

from core.common.wording import count, number, sentences
from core.teaching.pictures import paths
from core.teaching.pictures.landscape import Landscape, default_pair

from ..analysis import Analysis, working
from ..charts import Mark, Scale, cost_scale, line_chart, replay_chart
from ..charts.colours import DESCENT, GOLD, GREY, PURPLE, TEAL, WRONG
from ..widgets import notice, remembered

RACE_COLOURS = [GREY, GOLD, DESCENT, TEAL, WRONG, PURPLE]


def pick_landscape(analysis: Analysis) -> Landscape:
    """With more than two parameters, the learner chooses which two the contours cut through."""
    if analysis.problem.basis.size <= 2:
        return analysis.landscape()
    titles = [
        f"{p}: {term}" for p, term in zip(analysis.parameters, analysis.exact.names, strict=True)
    ]
    pair: list[int] = []
    labels = "Contours across", "Contours up"
    sides = zip(st.columns(2), labels, default_pair(analysis.problem), strict=True)
    for column, label, default in sides:
        options = [j for j in range(len(titles)) if j not in pair]
        key, usual = f"{label}.{analysis.choices.key}", default if default in options else None
        selector = remembered(key, options, usual)
        pair.append(column.selectbox(label, format_func=titles.__getitem__, **selector))
    return analysis.landscape((pair[0], pair[1]))


def replay(analysis: Analysis) -> None:
    stage, descent = st.container(), analysis.descent
    notice(paths.cost_finding(descent, analysis.exact))
    landscape = pick_landscape(analysis)
    with stage:
        replay_chart(analysis.picture, landscape, descent, analysis.parameters).show(
            "Replay of the fit, the path on the contours and the cost."
        )
    shown = paths.readable_steps(descent.run)
    extent = f"The replay covers {count(shown, 'step')}"
    extent += ", skipping more and more of the later ones." if shown > paths.FRAMES else "."
    st.caption(sentences(extent, landscape.note, analysis.scene.note))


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
