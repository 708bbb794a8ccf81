"""Too simple, too flexible and about right: by degree, by λ and by the number of rows."""

from collections.abc import Sequence

import streamlit as st

from core import Model
from core.common.wording import number, sentences
from core.teaching.pictures import choosing, refitted
from core.teaching.pictures.choosing import Sweep
from core.teaching.pictures.picture import Picture
from core.validation import FOLDS, Errors

from ..analysis import Analysis, working
from ..charts import Mark, Scale, error_chart, fit_chart, line_chart
from ..charts.colours import EXACT, PURPLE
from ..controls import L2S
from ..widgets import notice, remembered

SEARCHING, SCORING = "Cross-validating", "Scoring on every row"
UNSEEN = f"Unseen rows means {FOLDS}-fold cross-validation."


@working(SEARCHING)
def _by_degree(analysis: Analysis) -> Sweep:
    s, examples = analysis.settings, analysis.examples
    return analysis.result(choosing.by_degree, examples, s.scaling, s.centre, s.l2)


@working(SEARCHING)
def _by_penalty(analysis: Analysis) -> Sweep:
    s, design, l2s = analysis.settings, analysis.problem.design, tuple(L2S)
    return analysis.result(choosing.by_penalty, design, s.scaling, s.centre, l2s)


def _caption(analysis: Analysis, sweep: Sweep, *more: str) -> None:
    s = analysis.settings
    held = f"with λ = {number(s.l2)}" if sweep.option == "degree" else f"of degree {s.degree}"
    notes = sweep.unranked_note, f"Exact fits {held}.", UNSEEN, sweep.sample_note
    st.caption(sentences(*notes, *more))


def three_fits(analysis: Analysis) -> None:
    sweeps = {"the degree": _by_degree, "the penalty λ": _by_penalty}
    sweep = sweeps[st.radio("Vary", horizontal=True, **remembered("vary", list(sweeps)))](analysis)
    with working(SCORING):
        fits, finding = choosing.three_fits(sweep)
    for column, fit in zip(st.columns(max(len(fits), 2)), fits, strict=False):
        with column:
            st.markdown(f"**{fit.role}:** {fit.name}")
            _show_fit(analysis.picture, fit.trial.model)
            st.caption(
                f"{analysis.family.error_name}: {number(fit.trial.training)} on training rows, "
                f"**{number(fit.trial.unseen)}** on unseen rows"
            )
    notice(finding)
    _caption(analysis, sweep, analysis.scene.note)


def _show_errors(
    analysis: Analysis, x: Sequence[float], errors: Errors, scale: Scale, marks: list[Mark]
) -> None:
    title = analysis.error_title
    if marks and errors.m < analysis.examples.m:
        title += ", in a sample"
    error_chart(x, errors, scale, title, marks).show(
        f"The error on training rows and on unseen rows, by {scale.title}."
    )


def _show_sweep(analysis: Analysis, sweep: Sweep, scale: Scale) -> None:
    lowest = sweep.errors.validation[sweep.stops.index(sweep.best)]
    best = Mark(sweep.best, lowest, "best", PURPLE)
    _show_errors(analysis, sweep.stops, sweep.errors, scale, [best])


def _show_advice(analysis: Analysis, sweep: Sweep, more: str = "") -> None:
    current = getattr(analysis.settings, sweep.option)
    yours = analysis.trial
    with working(SCORING):
        advice = choosing.advise(sweep, current, yours)
    notice(sentences(advice.finding, more))
    st.button(
        f"Use {sweep.name(advice.stop)}",
        type="primary",
        disabled=advice.stop == current,
        on_click=analysis.choices.change,
        kwargs={sweep.option: advice.stop},
    )
    _caption(analysis, sweep)


def best_degree(analysis: Analysis) -> None:
    sweep = _by_degree(analysis)
    _show_sweep(analysis, sweep, Scale("degree", ticks=sweep.stops))
    _show_advice(analysis, sweep)


def best_penalty(analysis: Analysis) -> None:
    sweep, scale = _by_penalty(analysis), Scale.of_decades_from_zero("λ", L2S[1])
    left, right = st.columns(2)
    with left:
        _show_sweep(analysis, sweep, scale)
    with right:
        curves, finding = sweep.shrinking
        title = "weights, one line for each term"
        if len(curves) < len(sweep.problem.design.names):
            title = f"the {len(curves)} largest weights"
        line_chart(curves, scale, Scale(title), EXACT, 300).show("The weights as λ grows.")
    _show_advice(analysis, sweep, finding)


def more_rows(analysis: Analysis) -> None:
    whole = analysis.trial
    with working("Refitting on more and more rows"):
        sizes, errors, finding = analysis.result(refitted.more_rows, analysis.problem, whole)
    stops = sizes.tolist()
    _show_errors(analysis, stops, errors, Scale("rows", kind="log", ticks=stops), [])
    notice(finding)
    st.caption(f"Exact fits to more and more of your rows. {UNSEEN}")


def variance(analysis: Analysis) -> None:
    scene = analysis.scene
    found = analysis.result(refitted.variance, analysis.problem, scene)
    picture = Picture(scene, scene.axes[0])
    fit_chart(picture, picture.shape(analysis.exact), height=380, refits=found.curves).show(
        "Many refits around the real fit."
    )
    notice(found.finding)
    st.caption(
        sentences(
            f"Each of the {found.times} thin curves is fitted to {found.m:,} rows drawn at random "
            "from yours, with repeats. The dashed one is the real fit.",
            "Other features are held at typical values." if picture.is_slice else "",
            scene.note,
        )
    )


def _show_fit(picture: Picture, model: Model) -> None:
    shape = picture.shape(model)
    fit_chart(picture, shape, EXACT).show(f"{picture.description}, by {model.method}.")
    if why := picture.why_unseen(shape):
        st.caption(why)
