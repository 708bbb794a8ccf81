"""Exercises on the data on screen, and a check of the numbers from the learner's own code."""

import numpy as np
import streamlit as st

from core import DataError, Descent, Problem
from core.common.typed_numbers import typed_number
from core.common.wording import listing, number
from core.teaching import practice
from core.teaching.pictures.paths import spaced_steps

from ..analysis import Analysis
from ..charts import cost_chart
from ..progress import mark_solved, solved
from ..waiting import working
from ..widgets import remembered, table
from ..workspace.inputs import scratch
from .answering import ask, tell, tell_marking


def _made(
    page: str, problem: Problem, descent: Descent, notation: str, turn: int
) -> dict[str, practice.Exercise]:
    return {e.key: e for e in practice.exercises(page, problem, descent, notation, turn)}


def exercises(analysis: Analysis) -> None:
    page = analysis.topic.key
    turn, style = scratch().get("turn", 0), analysis.notation.key
    made = analysis.result(_made, page, analysis.problem, analysis.descent, style, turn)
    if not made:
        raise DataError("No exercise can be made from this data. Choose one of the examples.")
    left, right = st.columns([1, 3], gap="medium")
    key = left.radio(
        "Exercise",
        format_func=practice.TITLES[page].__getitem__,
        **remembered(f"exercise.{page}", list(made), link="exercise"),
    )
    with right:
        _exercise(analysis, made[key], turn)
    left.button(
        "New numbers",
        icon=":material/refresh:",
        on_click=scratch().update,
        kwargs={"turn": turn + 1},
    )
    done = [title for k, title in practice.TITLES[page].items() if k in solved(page)]
    left.caption(
        f"Solved {len(done)} of {len(practice.TITLES[page])}"
        + (f": {listing(done)}" if done else "")
    )


def _exercise(analysis: Analysis, exercise: practice.Exercise, turn: int) -> None:
    feedback = ask(exercise, f"{analysis.choices.key}.{exercise.key}.{turn}")
    if feedback is None:
        return
    if feedback.correct:
        mark_solved(analysis.topic.key, exercise.key)
    tell_marking(feedback)
    if feedback.solution:
        st.expander("The solution").markdown(feedback.solution)
    if feedback.costs is not None:
        steps = spaced_steps(len(feedback.costs) - 1, 150)
        curve = {"x": steps, "y": feedback.costs[steps]}
        cost_chart(curve).show("The cost at each step of that run.")


def check(analysis: Analysis) -> None:
    key, names = analysis.choices.key, analysis.parameters
    st.markdown(
        "Wrote your own gradient descent? Run it on this data, from zeros and with this page's "
        "features and λ, then type what it gave. If it is off, this looks for the usual slip."
    )
    if analysis.settings.log_target or analysis.settings.all_classes:
        st.markdown(f"Your y must be this page's: {analysis.examples.target.meaning_of_y}.")
    if analysis.settings.solver == "momentum":
        st.markdown("Steps are retraced without momentum. If yours has it, check its final answer.")
    with st.form(f"check.{key}", border=False):
        theta = st.text_input(
            f"Your parameters, in the order {listing(names)}",
            key=f"check.theta.{key}",
            persist_state="session",
        )
        labels = ("Your cost J", "Your α", "Your number of steps")
        cost, alpha, steps = (
            column.text_input(label, key=f"check.{label}.{key}", persist_state="session").strip()
            for column, label in zip(st.columns(3), labels, strict=True)
        )
        asked = st.form_submit_button("Check my numbers", type="primary")
    st.caption(
        "Give the parameters, the cost or both. Leave α and steps empty to check a final answer, "
        "or your cost function alone."
    )
    if not asked:
        return
    with working("Retracing your run"):
        diagnosis = practice.check_numbers(
            analysis.problem,
            theta=theta,
            cost=cost,
            alpha=typed_number(alpha) if alpha else None,
            steps=typed_number(steps) if steps else None,
            notation=analysis.notation.key,
        )
    tell(diagnosis.right, diagnosis.message)
    right = diagnosis.table(names)
    if np.isfinite(right.to_numpy()).all():
        table(["Name", *right.columns], right.map(number, digits=8).itertuples())
