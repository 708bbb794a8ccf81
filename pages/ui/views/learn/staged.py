"""The steps' pictures that are parts of the live stage."""

from dataclasses import replace

import streamlit as st

from core.teaching.lessons import Readings, curves, lines

from ... import stage
from .visit import Visit

QUIET = stage.Parts(dials=(), tools=("play",), verdict=False, notes=False, table=False, height=250)


def _play(visit: Visit, parts: stage.Parts) -> Readings:
    stage.show(visit.sandbox, parts, f"step-{visit.key}")
    analysis = visit.analysis()
    if analysis.settings.scaling != "none":
        st.caption("Descent works here on scaled features: brought to one size, to speed it up.")
    return lines.descent_readings(analysis.problem, analysis.descent)


def bowl(visit: Visit) -> Readings:
    """The learner's line is the start of a descent that does not get going, and is not drawn."""
    sandbox = visit.sandbox
    if not sandbox.look.own_line:
        start, alpha = lines.standing_start(visit.analysis().problem)
        sandbox.settings |= {"start": start, "alpha": alpha, "iterations": 1}
        sandbox.turn(stage.Look(own_line=True))
    parts = replace(QUIET, panels=("data", "map"), tools=("start", "bowl"), height=280)
    with st.container(key="own-line-only"):
        stage.show(sandbox, parts, f"step-{visit.key}")
    analysis = visit.analysis()
    return lines.line_readings(analysis.problem, analysis.descent.run.thetas[0])


def descent(visit: Visit) -> Readings:
    return _play(visit, replace(QUIET, tools=("play", "start")))


def learning_rate(visit: Visit) -> Readings:
    return _play(visit, replace(QUIET, dials=("alpha",)))


def descent_of_many(visit: Visit) -> Readings:
    return _play(visit, replace(QUIET, panels=("data", "cost")))


def descent_on_classes(visit: Visit) -> Readings:
    return _play(visit, replace(QUIET, panels=("data", "cost"), dials=("l2",)))


def shrinking(visit: Visit) -> Readings:
    played = _play(visit, replace(QUIET, panels=("data", "cost"), dials=("l2",)))
    return played | curves.shrinking(visit.analysis().problem, played["alpha"])
