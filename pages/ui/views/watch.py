"""Watching descent: a replay of this run, and a race between learning rates."""

from dataclasses import replace

import numpy as np
import streamlit as st

from core.common.wording import count, number
from core.solving.curvature import round_down
from core.teaching.pictures import paths
from core.teaching.pictures.landscape import Landscape, default_pair

from ..analysis import Analysis
from ..charts import (
    Mark,
    Scale,
    line_chart,
    replay_chart,
)
from ..charts.colours import DESCENT, GOLD, GREY, PURPLE, TEAL, WRONG
from ..charts.cost import cost_scale
from ..widgets import notice, remembered
from .compare import cost_story

RACE_COLOURS = [GREY, GOLD, DESCENT, TEAL, WRONG, PURPLE]


def pick_landscape(analysis: Analysis) -> Landscape:
    """With more than two parameters, the learner chooses which two the contours cut through."""
    if analysis.problem.basis.size <= 2:
        return analysis.landscape()
    titles = [
        f"{p}: {term}" for p, term in zip(analysis.parameters, analysis.exact.names, strict=True)
    ]
    pair: list[int] = []
    sides = zip(
        st.columns(2),
        ("Contours across", "Contours up"),
        default_pair(analysis.problem),
        strict=True,
    )
    for column, label, default in sides:
        options = [j for j in range(len(titles)) if j not in pair]
        selector = remembered(
            f"{label}.{analysis.choices.key}",
            options,
            default if default in options else options[0],
        )
        pair.append(column.selectbox(label, format_func=titles.__getitem__, **selector))
    return analysis.landscape((pair[0], pair[1]))


def map_note(analysis: Analysis, landscape: Landscape) -> str:
    note = "Each contour joins points of equal cost, and the blue cross is the exact solution."
    if analysis.problem.basis.size > 2:
        note += " The map is a slice, with the other parameters at their exact values, so the path "
        note += "is its shadow and need not cross the contours squarely."
    if analysis.settings.scaling != "none":
        note += " Its axes are the weights of the scaled features, which is what descent moves."
    return note + " The contours come from a sample of the rows." * landscape.sampled


def replay(analysis: Analysis) -> None:
    stage = st.container()
    notice(cost_story(analysis))
    landscape = pick_landscape(analysis)
    with stage:
        replay_chart(analysis.picture, landscape, analysis.descent, analysis.parameters).show(
            "Replay of the fit, the path on the contours and the cost."
        )
    shown = paths.readable_steps(analysis.run)
    extent = f"The replay covers {count(shown, 'step')}"
    extent += ", skipping more and more of the later ones." if shown > paths.FRAMES else "."
    st.caption(f"{extent} {map_note(analysis, landscape)}{analysis.plot_note}")


def race(analysis: Analysis) -> None:
    problem = analysis.problem if analysis.problem.is_linear else analysis.study
    racers = analysis.result(paths.race, problem)
    limit = round_down(problem.bowl.curvature.limit, 3)
    names = [f"α = {number(racer.alpha, 3)}" for racer in racers]
    ceiling = 30 * racers[0].costs[0]
    curves = {
        name: {"x": np.arange(len(r.costs)), "y": np.minimum(r.costs, 1e3 * ceiling)}
        for r, name in zip(racers, names, strict=True)
    }
    visible = np.minimum(np.concatenate([racer.costs for racer in racers]), ceiling)
    y_axis, marks = cost_scale(visible, problem)
    y_axis = replace(
        y_axis,
        ends=(min(visible.min(), *(m.y or 0 for m in marks), ceiling), visible.max()),
        roomy=True,
    )
    ends = np.array([min(racer.costs[-1], 1e3 * ceiling) for racer in racers])
    best = racers[int(ends.argmin())]
    story = (
        f"After {paths.RACE_STEPS} steps, α = {number(best.alpha, 3)} is lowest, while "
        f"α = {number(racers[0].alpha, 3)} is still at {number(ends[0])}. "
    )
    story += (
        f"Past the limit of {number(limit, 3)}, the cost grows without end."
        if problem.is_linear
        else f"Up to {number(limit, 3)} the cost is sure to fall. Log loss flattens near its "
        "minimum, so a larger α may get away with it, until it starts to bounce."
    )

    left, right = st.columns([3, 2])
    with left:
        x_axis = Scale.of_steps(paths.RACE_STEPS)
        line_chart(curves, x_axis, y_axis, RACE_COLOURS, 400, marks=marks).show(
            "The cost at each step, for six learning rates."
        )
    with right:
        line_chart(
            {"cost": {"x": np.array([racer.alpha for racer in racers]), "y": ends}},
            Scale("α", kind="log"),
            replace(y_axis, title=f"cost after {paths.RACE_STEPS} steps"),
            DESCENT,
            marks=[Mark(x=limit, label=f"limit {number(limit, 3)}", colour=WRONG)],
            dotted=True,
        ).show("The final cost against α, with the limit marked.")
    notice(story)
    sampled = analysis.study_note * (problem is not analysis.problem)
    st.caption(f"A line that leaves the top of a chart is still rising.{sampled}")
