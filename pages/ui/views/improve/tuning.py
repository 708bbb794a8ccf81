"""The degree and λ, searched together: too simple, too flexible and about right."""

from functools import partial

import streamlit as st

from core import Model
from core.common.limits import HIGHEST_DEGREE
from core.common.wording import number, sentences
from core.teaching.pictures import choosing
from core.teaching.pictures.choosing import Grid, Sweep
from core.validation import affordable_degrees

from ...analysis import Analysis
from ...charts import Mark, Scale, error_chart, fit_chart, line_chart, search_map
from ...charts.colours import MANY_CLASS_COLOURS, PURPLE
from ...controls import L2S
from ...waiting import working
from ...widgets import notice, remembered
from .more_rows import error_table
from .parts import UNSEEN, pick_part, pick_test

SCORING = "Scoring on every row"
PENALTY_SCALE = Scale.of_decades_from_zero("λ", L2S[1])


def show(analysis: Analysis) -> None:
    parts = {"Find the best": _best, "Under and over": _three_fits, "The weights": _weights}
    if analysis.settings.all_classes:
        del parts["Under and over"], parts["The weights"]  # They are pictures of one model.
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        part, test = pick_part("tuning", list(parts)), pick_test(analysis)
    s, problem = analysis.settings, analysis.overall
    degrees = affordable_degrees(problem, HIGHEST_DEGREE if analysis.topic.degree else 1)
    # One solve gives least squares every λ at once. Newton's method needs a run for each.
    stops = L2S if problem.family.is_quadratic else [0.0, *L2S[1::2]]
    with working("Trying each setting"):
        grid = analysis.result(
            Grid.of,
            problem.examples,
            s.scaling,
            s.centre,
            tuple(degrees),
            tuple(sorted({*stops, s.l2})),
            test,
        )
    parts[part](analysis, grid)
    source = "Choosing by the test set flatters its score." if test else UNSEEN
    source = "" if parts[part] is _weights else source
    st.caption(sentences(grid.unranked_note, "These are exact fits.", source, grid.sample_note))


def _best(analysis: Analysis, grid: Grid) -> None:
    s = analysis.settings
    curve = st.container()
    if len(grid.degrees) > 1:
        left, curve = curve.columns(2)
        with left:
            st.markdown("**Stronger is better.** ★ is the best, and yours is outlined.")
            search_map(grid, (s.degree, s.l2), analysis.family.error_name).show(
                "The error on unseen rows at each degree and λ."
            )
        curve.markdown(f"**Along λ,** at your degree {s.degree}")
    along = grid.along_l2(s.degree)
    with curve:
        _show_curve(analysis, along)
    with working(SCORING):
        advice = choosing.advise(grid, s.degree, s.l2)
    tie = "A higher degree has to gain over 1% to count as better." if len(grid.degrees) > 1 else ""
    notice(sentences(advice.finding, tie))
    if advice.fix:
        apply = partial(analysis.choices.change, **advice.fix.options)
        st.button(advice.fix.label, "tuning.use", type="primary", on_click=apply)
    error_table(analysis, "λ", along.stops, along.errors, bool(grid.test))


def _show_curve(analysis: Analysis, along: Sweep) -> None:
    if not along.errors.ranked.any():
        st.markdown("No fit of this degree has a minimum.")
        return
    grid, best = along.grid, along.best
    title = analysis.error_title + (", in a sample" if grid.is_sampled else "")
    marks = [Mark(along.stops[best], along.errors.validation[best], "lowest", PURPLE)]
    unseen = "test set" if grid.test else "unseen rows"
    error_chart(along.stops, along.errors, PENALTY_SCALE, title, marks, unseen).show(
        f"The error on training rows and on the {unseen}, by λ."
    )


def _three_fits(analysis: Analysis, grid: Grid) -> None:
    s, picture = analysis.settings, analysis.picture
    sweeps = {"the penalty λ": grid.along_l2(s.degree)}
    if len(grid.degrees) > 1:
        sweeps = {"the degree": grid.along_degree(s.l2)} | sweeps
        along = sweeps[st.radio("Vary", horizontal=True, **remembered("vary", list(sweeps)))]
    else:
        [along] = sweeps.values()
    with working(SCORING):
        fits, finding = choosing.three_fits(along)
    for column, fit in zip(st.columns(max(len(fits), 2)), fits, strict=False):
        model = fit.trial.model
        assert isinstance(model, Model)
        with column:
            st.markdown(f"**{fit.role}:** {fit.name}")
            fit_chart(picture, shape := picture.shape(model)).show(f"{picture.description}.")
            errors = (
                f"{analysis.family.error_name}: {number(fit.trial.training)} on training rows, "
                f"**{number(fit.trial.unseen)}** on unseen rows."
            )
            st.caption(sentences(errors, picture.why_unseen(shape)))
    held = f"λ = {number(s.l2)}" if along.option == "degree" else f"degree {s.degree}"
    notice(sentences(finding, f"All have {held}." if analysis.topic.degree else ""))
    if analysis.scene.note:
        st.caption(analysis.scene.note)


def _weights(analysis: Analysis, grid: Grid) -> None:
    curves, finding = grid.along_l2(analysis.settings.degree).shrinking
    problem, colours = analysis.problem, MANY_CLASS_COLOURS[: len(curves)]
    y = Scale("weight" if problem.scaling == "none" else "weight of the scaled term")
    marks = [Mark(y=0), Mark(x=problem.l2, label="your λ")] if problem.l2 else [Mark(y=0)]
    line_chart(curves, PENALTY_SCALE, y, colours, marks=marks).show("The weights as λ grows.")
    terms = len(problem.design.names)
    shown = f"The lines are the {len(curves)} largest of {terms:,}." if len(curves) < terms else ""
    notice(sentences(finding, shown))
