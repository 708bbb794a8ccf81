"""The heart of each page: gradient descent and the exact solution, in two columns."""

from html import escape

import numpy as np
import streamlit as st

from core import DataError, Descent, Examples, Model
from core.common.wording import count, names, number, percent, quote, sentences
from core.equation import Equation, write_equation
from core.solving.methods import METHODS
from core.teaching.pictures.paths import cost_curve, cost_finding
from core.teaching.pictures.picture import Picture
from core.textbook.scaling import SCALINGS
from core.validation import FOLDS

from ..analysis import Analysis
from ..charts import cost_chart, fit_chart
from ..charts.colours import DESCENT, EXACT
from ..lessons import lesson
from ..widgets import facts_html, notice, table_html

SHARES = {"Accuracy", "Majority baseline", "Precision", "Recall"}
HELD_OUT = {"R²", "RMSE", "Accuracy", "Log loss"}
# With more terms than this, five more fits are slow enough to wait until they are asked for.
MOST_SCORED_UNASKED = 300
# More notes than this on how columns became numbers are put one click away.
MOST_NOTES = 3


def side_by_side(analysis: Analysis) -> None:
    exact, scaling = analysis.exact, SCALINGS[analysis.settings.scaling]
    left, right = st.columns(2, border=True)
    with right:  # First, so that a slow descent does not hold it back.
        st.header(f":blue[Exact: {exact.method}]", anchor=False)
        show_fit(analysis.picture, exact, EXACT)
        pace = {
            "Steps": "1 solve" if analysis.family.is_quadratic else f"{exact.steps:,}",
            "α": "none",
            "Scaling": scaling if analysis.settings.l2 else "no effect",
        }
        _numbers(analysis, exact, analysis.problem.optimum, pace)
    with left:
        st.header(f":orange[{METHODS[analysis.settings.solver].name.capitalize()}]", anchor=False)
        descent = analysis.descent
        show_fit(analysis.picture, descent, DESCENT)
        pace = {"Steps": f"{descent.steps:,}", "α": number(descent.run.alpha), "Scaling": scaling}
        _numbers(analysis, descent, descent.solution.theta, pace)

    unseen = st.container()
    st.caption(_reading_note(analysis))
    st.header("The cost at each step", anchor=False)
    cost_chart(cost_curve(descent.run), analysis.problem).show("The cost at each step of descent.")
    notice(cost_finding(descent, exact))
    with st.expander("What these numbers mean"):
        st.markdown(lesson(f"{analysis.family.kind}_numbers", analysis.notation.key))
        if len(encoding := analysis.examples.encoder.notes()) > MOST_NOTES:
            st.caption(sentences(*encoding))
    with unseen:  # Last, because it takes five more fits.
        _show_score(analysis)


def show_fit(picture: Picture, model: Model, colour: str) -> None:
    shape = picture.shape(model)
    fit_chart(picture, shape, colour).show(f"{picture.description}, by {model.method}.")
    if why := picture.why_unseen(shape):
        st.caption(why)


def _numbers(analysis: Analysis, model: Model, theta: np.ndarray, pace: dict[str, str]) -> None:
    facts = {"Cost J": number(model.cost, 6)} | pace | {"Time": _duration(model.seconds)}
    facts |= _as_text(analysis.metrics(model))
    if analysis.held_out:
        held = analysis.result(_tested, model, analysis.held_out, analysis.settings.threshold)
        facts |= {f"{k}, held out": v for k, v in _as_text(held).items() if k in HELD_OUT}
    equation = _written(analysis, model)
    formula = escape(analysis.family.formula.format(z=equation.right_side))
    st.html(
        f"<p class='equation' tabindex='0'>{analysis.notation.model}(x) = {formula}</p>"
        + _coefficients(analysis, model, equation, theta)
        + facts_html(facts)
    )


def _written(analysis: Analysis, model: Model) -> Equation:
    """Both sides are written in the same form, so that they can be compared."""
    exact = analysis.result(write_equation, analysis.exact, analysis.examples)
    if isinstance(model, Descent):
        return analysis.result(write_equation, model, analysis.examples, exact.centred)
    return exact


def _tested(model: Model, test: Examples, threshold: float) -> dict[str, float]:
    with np.errstate(all="ignore"):
        return model.family.metrics(model.scores(test.values), test.y, threshold)


def _as_text(metrics: dict[str, float]) -> dict[str, str]:
    return {k: percent(v) if k in SHARES else number(v, 4) for k, v in metrics.items()}


def _duration(seconds: float) -> str:
    return f"{number(seconds, 2)} s" if seconds >= 1 else f"{number(seconds * 1e3, 2)} ms"


def _coefficients(analysis: Analysis, model: Model, equation: Equation, theta: np.ndarray) -> str:
    symbols = dict(enumerate(equation.symbols, 1))
    terms = [
        name if symbols.get(j, name) == name else f"{symbols[j]} = {name}"
        for j, name in enumerate(model.names)
    ]
    values = [number(value, 6) for value in model.solution.coefficients]
    columns = {"Term": terms, "Name": analysis.parameters, "Coefficient": values}
    if analysis.settings.scaling != "none":
        columns["Scaled"] = [number(value, 6) for value in theta]
    return table_html(list(columns), zip(*columns.values(), strict=True))


def _picture_note(picture: Picture) -> str:
    target, cut = picture.scene.examples.target, number(picture.threshold)
    notes = []
    if not picture.across:
        notes.append("Each dot is a row. The nearer to the diagonal, the better its prediction.")
    elif picture.is_slice:
        shown = names(axis.name for axis in picture.axes)
        notes.append(f"The pictures are a slice along {shown}, with the rest at typical values.")
    if target.labels:
        rule = f"A row is classed as {quote(target.positive)} if its probability is at least {cut}"
        notes.append(
            f"{rule}; on the decision boundary it is just that." if picture.up else f"{rule}."
        )
    return sentences(*notes, picture.scene.note)


def _reading_note(analysis: Analysis) -> str:
    examples, problem = analysis.examples, analysis.problem
    held = f", and tested on {analysis.held_out.m:,} more" if analysis.held_out else ""
    notes = [
        f"Fitted {quote(examples.target.name)} on {count(examples.m, 'row')}{held}.",
        _picture_note(analysis.picture),
        *examples.target.notes(),
    ]
    if len(encoding := examples.encoder.notes()) <= MOST_NOTES:
        notes += encoding
    if problem.scaling != "none":
        notes.append(
            "**Coefficient** is in the data's own units; **Scaled** is what descent works with."
        )
    if _written(analysis, analysis.exact).centred:
        notes.append(
            "The equation is centred, so that it works on a calculator. The table multiplies it"
            " out."
        )
    if problem.design.size > 15:
        notes.append(f"Scroll the table to see all {problem.design.size:,} terms.")
    if problem.l2 and problem.design.redundancy.found:
        notes.append("Some terms are redundant; the penalty is what picks one answer.")
    return sentences(*notes)


def _show_score(analysis: Analysis) -> None:
    problem, family = analysis.problem, analysis.family
    if analysis.exact.status != "converged":
        return
    if problem.design.size > MOST_SCORED_UNASKED and not st.toggle("Score it on unseen rows"):
        return
    try:
        trial = analysis.trial
    except DataError as error:
        st.caption(str(error))
        return
    if not trial.has_minimum:
        st.markdown(
            "There is no score on unseen rows: with some rows held back, the fit finds no minimum, "
            "as when the classes separate. A larger λ gives it one."
        )
        return
    guess = "each class's share" if family.classifies else "the mean"
    st.markdown(
        f"On unseen rows, the exact fit's {family.error_name} is **{number(trial.unseen)}**. "
        f"Always guessing {guess} scores {number(trial.guessing)}.",
        help=f"Cross-validation: the {count(trial.model.m, 'row')} are dealt into "
        f"{min(FOLDS, trial.model.m)} folds, and each is predicted by a fit to the others."
        " Lower is better.",
    )
