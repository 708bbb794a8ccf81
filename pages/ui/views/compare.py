"""The heart of each page: gradient descent and the exact solution, in two columns."""

from html import escape

import numpy as np
import streamlit as st

from core import DataError, Descent, Examples, Model
from core.common.wording import count, names, number, quote
from core.equation import Equation, write_equation
from core.teaching.pictures.paths import cost_curve, readable_steps
from core.teaching.pictures.picture import Picture
from core.textbook.scaling import SCALINGS
from core.validation import FOLDS, score

from ..analysis import Analysis
from ..charts import (
    cost_chart,
    fit_chart,
)
from ..charts.colours import DESCENT, EXACT
from ..widgets import facts_html, notice, percent, table_html

SHARES = {"Accuracy", "Majority baseline", "Precision", "Recall"}
MOST_CROSS_VALIDATED = 300
MEANINGS = {
    "linear": """
- **Cost J** is what both methods make small: half the mean squared error, plus any penalty.
- **R²** is the share of the target's variation that the model explains. 1 is perfect, 0 is no
  better than always guessing the mean, and below 0 is worse than that.
- **RMSE** and **MAE** are the typical size of a miss, in the target's units. RMSE is the root of
  the mean squared miss, so it minds large misses more. MAE is the plain mean.
- A **coefficient** is how much the prediction moves when its term grows by 1 and the rest stay.
""",
    "logistic": """
- **Cost J** is what both methods make small: the log loss, plus any penalty.
- **Accuracy** is the share of rows classed rightly, at a threshold of 0.5. It should beat the
  **majority baseline**, which always guesses the commoner class.
- **Precision** is the share of predicted 1s that are right; it is undefined if there are none.
  **Recall** is the share of real 1s that are found. **F1** blends the two.
- **Log loss** punishes confident mistakes. A coin toss scores 0.693, and lower is better.
- **AUC** is the chance that a random 1 scores above a random 0. Guessing gets 0.5.
- A **coefficient** is how much z moves when its term grows by 1, and g is the sigmoid.
""",
}


def side_by_side(analysis: Analysis) -> None:
    picture = analysis.picture
    left, right = st.columns(2, border=True)
    with right:  # First, so that a slow descent does not hold it back.
        st.header(f":blue[Exact: {analysis.exact.method}]", anchor=False)
        _side(analysis, picture, analysis.exact)
    with left:
        st.header(":orange[Gradient descent]", anchor=False)
        _side(analysis, picture, analysis.descent)

    st.caption(_reading_note(analysis, picture) + analysis.plot_note + _unseen_error(analysis))
    st.header("The cost at each step", anchor=False)
    cost_chart(cost_curve(analysis.run), analysis.problem).show(
        "The cost at each step, and its exact minimum."
    )
    notice(cost_story(analysis))
    with st.expander("What these numbers mean"):
        st.markdown(MEANINGS[analysis.topic.kind])


def show_fit(picture: Picture, model: Model, colour: str) -> None:
    shape = picture.shape(model)
    fit_chart(picture, shape, colour).show(f"{picture.description}, by {model.method}.")
    if not picture.shows(shape):
        st.caption(
            "No boundary is in view: the model predicts one class all over this picture."
            if picture.up
            else "The predictions are so far from the data that they are off the chart."
        )


def _side(analysis: Analysis, picture: Picture, model: Model) -> None:
    equation = _written(analysis, model)
    if isinstance(model, Descent):
        show_fit(picture, model, DESCENT)
        pace = {"Steps": f"{model.steps:,}", "α": number(model.run.alpha)}
        pace["Scaling"] = SCALINGS[analysis.settings.scaling]
    else:
        show_fit(picture, model, EXACT)
        pace = {
            "Steps": "1 solve" if analysis.problem.is_linear else f"{model.steps:,}",
            "α": "none",
        }
        pace["Scaling"] = (
            SCALINGS[analysis.settings.scaling] if analysis.problem.l2 else "no effect"
        )
    facts = {"Cost J": number(model.cost, 6)} | pace | {"Time": _duration(model.seconds)}
    facts |= _scores(analysis.metrics(model))
    if (test := analysis.held_out) is not None:
        held = analysis.result(_tested, model, test)
        wanted = ("R²", "RMSE", "Accuracy", "Log loss")
        facts |= {f"{k}, held out": v for k, v in _scores(held).items() if k in wanted}
    st.html(
        _equation(analysis, equation) + _coefficients(analysis, model, equation) + facts_html(facts)
    )


def _written(analysis: Analysis, model: Model) -> Equation:
    """Both sides are written in the same form, so that they can be compared."""
    exact = analysis.result(write_equation, analysis.exact, analysis.examples)
    if not isinstance(model, Descent):
        return exact
    return analysis.result(write_equation, model, analysis.examples, exact.centred)


def _tested(model: Model, test: Examples) -> dict[str, float]:
    with np.errstate(all="ignore"):
        return model.family.metrics(model.scores(test.values), test.y)


def _scores(metrics: dict[str, float]) -> dict[str, str]:
    return {k: percent(v) if k in SHARES else number(v, 4) for k, v in metrics.items()}


def _duration(seconds: float) -> str:
    return f"{number(seconds, 2)} s" if seconds >= 1 else f"{number(seconds * 1e3, 2)} ms"


def _equation(analysis: Analysis, equation: Equation) -> str:
    right = equation.right_side if analysis.problem.is_linear else f"g({equation.right_side})"
    return f"<p class='equation' tabindex='0'>{analysis.notation.model}(x) = {escape(right)}</p>"


def _coefficients(analysis: Analysis, model: Model, equation: Equation) -> str:
    terms = [
        f"{symbol} = {name}" if symbol and symbol != name else name
        for symbol, name in zip(
            ["", *equation.symbols, *[""] * len(model.names)], model.names, strict=False
        )
    ]
    values = [number(value, 6) for value in model.solution.coefficients]
    columns = {"Term": terms, "Name": analysis.parameters, "Coefficient": values}
    if analysis.settings.scaling != "none":
        theta = model.solution.theta if isinstance(model, Descent) else analysis.problem.optimum
        columns["Scaled"] = [number(value, 6) for value in theta]
    return table_html(list(columns), zip(*columns.values(), strict=True))


def _reading_note(analysis: Analysis, picture: Picture) -> str:
    examples = analysis.examples
    notes = [*examples.target.notes(), *examples.encoder.notes()]
    if not picture.across:
        notes.insert(0, "Each dot is a row. The nearer to the diagonal, the better its prediction.")
    elif picture.is_slice:
        shown = names(axis.name for axis in (picture.across, picture.up) if axis)
        notes.insert(0, f"The pictures are a slice along {shown}, with the rest at typical values.")
    elif picture.up:
        notes.insert(0, "The line is the decision boundary, where both classes are equally likely.")
    if analysis.settings.scaling != "none":
        notes.append(
            "**Coefficient** is in the data's own units; **Scaled** is what descent works with."
        )
    if _written(analysis, analysis.exact).centred:
        notes.append(
            "The equation is centred, so that it works on a calculator. The table multiplies it"
            " out."
        )
    if len(analysis.parameters) > 10:
        notes.append(
            f"Scroll the equation and the table to see all {len(analysis.parameters):,} terms."
        )
    if analysis.problem.l2 and analysis.problem.design.redundancy.found:
        notes.append("Some terms are redundant; the penalty is what picks one answer.")
    held = f", and tested on {analysis.held_out.m:,} others" if analysis.held_out else ""
    return " ".join(
        [f"Fitted {quote(examples.target.name)} on {count(examples.m, 'row')}{held}.", *notes]
    )


def _unseen_error(analysis: Analysis) -> str:
    if analysis.exact.status != "converged" or analysis.problem.basis.size > MOST_CROSS_VALIDATED:
        return ""
    try:
        error = analysis.result(score, analysis.problem).error
    except DataError:
        return ""
    return (
        f" On rows that it has not seen, the exact fit's "
        f"{analysis.error_name} is **{number(error)}** "
        f"({FOLDS}-fold cross-validation)."
    )


def cost_story(analysis: Analysis) -> str:
    costs = analysis.run.costs
    first, last = number(costs[0]), number(costs[-1])
    if costs[-1] > costs[0]:
        shown = readable_steps(analysis.run)
        cut = f" The chart stops at step {shown:,}." * (shown < analysis.run.steps)
        return (
            f"The cost rose from {first} to {last}. A rising cost means that α is too large.{cut}"
        )
    if analysis.descent.status == "diverged" and analysis.run.climbing:
        return f"The cost goes up as well as down, and ends at {last}. That means α is too large."
    if analysis.descent.status == "separated":
        return f"The cost fell from {first} to {last}, and would go on falling for ever."
    gap = costs - analysis.exact.cost
    close = np.flatnonzero(gap <= 0.01 * gap[0])
    if not len(close):
        return f"The cost fell from {first} to {last}, short of {number(analysis.exact.cost)}."
    story = f"The cost fell from {first} to {last}, and 99% of that came by step {close[0]:,}."
    if analysis.descent.status != "converged":
        story += " A flat curve does not prove that the weights have arrived."
    return story
