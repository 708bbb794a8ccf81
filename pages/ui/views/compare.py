"""The heart of each page: gradient descent and the exact solution, in two columns."""

from html import escape

import numpy as np
import streamlit as st

from core import DataError, Model
from core.equation import Equation, write_equation
from core.metrics import fit_metrics
from core.pictures.paths import cost_curve, readable_steps
from core.scaling import SCALINGS
from core.validation import FOLDS, cross_validate
from core.wording import count, names, number, quote

from ..bench import Bench
from ..charts.base import DASHED, DESCENT, EXACT, draw
from ..charts.cost import cost_chart
from ..charts.fit import Picture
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


def side_by_side(bench: Bench) -> None:
    picture = Picture.of(bench.scene)
    left, right = st.columns(2, border=True)
    with right:  # First, so that a slow descent does not hold it back.
        st.header(f":blue[Exact: {bench.exact.method}]", anchor=False)
        _side(bench, picture, bench.exact)
    with left:
        st.header(":orange[Gradient descent]", anchor=False)
        _side(bench, picture, bench.descent)

    st.caption(_reading_note(bench, picture) + bench.plot_note + _unseen_error(bench))
    st.header("The cost at each step", anchor=False)
    draw(
        *cost_chart(bench.problem, cost_curve(bench.run)),
        "The cost at each step, and its exact minimum.",
    )
    notice(cost_story(bench))
    with st.expander("What these numbers mean"):
        st.markdown(MEANINGS[bench.topic.kind])


def _side(bench: Bench, picture: Picture, model: Model) -> None:
    equation = _written(bench, model)
    if model.run:
        picture.draw(model, DESCENT)
        pace = {"Steps": f"{model.steps:,}", "α": number(model.run.alpha)}
        pace["Scaling"] = SCALINGS[bench.settings.scaling]
    else:
        picture.draw(model, EXACT, strokeDash=DASHED)
        pace = {"Steps": "1 solve" if bench.problem.is_linear else f"{model.steps:,}", "α": "none"}
        pace["Scaling"] = SCALINGS[bench.settings.scaling] if bench.problem.l2 else "no effect"
    facts = {"Cost J": number(model.cost, 6)} | pace | {"Time": _duration(model.seconds)}
    facts |= _scores(bench.metrics(model))
    if (test := bench.held_out) is not None:
        with np.errstate(all="ignore"):
            held = bench.shelf_of(model).keep(
                "held", lambda: fit_metrics(bench.topic.kind, model.scores(test.values), test.y)
            )
        wanted = ("R²", "RMSE", "Accuracy", "Log loss")
        facts |= {f"{k}, held out": v for k, v in _scores(held).items() if k in wanted}
    st.html(_equation(bench, equation) + _coefficients(bench, model, equation) + facts_html(facts))


def _written(bench: Bench, model: Model) -> Equation:
    """Both sides are written in the same form, so that they can be compared."""
    exact = bench.by_problem.keep("equation", lambda: write_equation(bench.exact, bench.examples))
    if not model.run:
        return exact
    return bench.by_run.keep(
        "equation", lambda: write_equation(model, bench.examples, exact.centred)
    )


def _scores(metrics: dict[str, float]) -> dict[str, str]:
    return {k: percent(v) if k in SHARES else number(v, 4) for k, v in metrics.items()}


def _duration(seconds: float) -> str:
    return f"{number(seconds, 2)} s" if seconds >= 1 else f"{number(seconds * 1e3, 2)} ms"


def _equation(bench: Bench, equation: Equation) -> str:
    right = equation.right_side if bench.problem.is_linear else f"g({equation.right_side})"
    return f"<p class='equation' tabindex='0'>{bench.notation.model}(x) = {escape(right)}</p>"


def _coefficients(bench: Bench, model: Model, equation: Equation) -> str:
    terms = [
        f"{symbol} = {name}" if symbol and symbol != name else name
        for symbol, name in zip(
            ["", *equation.symbols, *[""] * len(model.names)], model.names, strict=False
        )
    ]
    values = [number(value, 6) for value in model.solution.coefficients]
    columns = {"Term": terms, "Name": bench.parameters, "Coefficient": values}
    if bench.settings.scaling != "none":
        theta = model.solution.theta if model.run else bench.problem.optimum
        columns["Scaled"] = [number(value, 6) for value in theta]
    return table_html(list(columns), zip(*columns.values(), strict=True))


def _reading_note(bench: Bench, picture: Picture) -> str:
    examples = bench.examples
    notes = [*examples.target.notes(), *examples.encoder.notes()]
    if not picture.across:
        notes.insert(0, "Each dot is a row. The nearer to the diagonal, the better its prediction.")
    elif picture.is_slice:
        shown = names(axis.name for axis in (picture.across, picture.up) if axis)
        notes.insert(0, f"The pictures are a slice along {shown}, with the rest at typical values.")
    elif picture.up:
        notes.insert(0, "The line is the decision boundary, where both classes are equally likely.")
    if bench.settings.scaling != "none":
        notes.append(
            "**Coefficient** is in the data's own units; **Scaled** is what descent works with."
        )
    if _written(bench, bench.exact).centred:
        notes.append(
            "The equation is centred, so that it works on a calculator. The table multiplies it"
            " out."
        )
    if len(bench.parameters) > 10:
        notes.append(
            f"Scroll the equation and the table to see all {len(bench.parameters):,} terms."
        )
    if bench.problem.l2 and bench.problem.design.redundancy.found:
        notes.append("Some terms are redundant; the penalty is what picks one answer.")
    held = f", and tested on {bench.held_out.m:,} others" if bench.held_out else ""
    return " ".join(
        [f"Fitted {quote(examples.target.name)} on {count(examples.m, 'row')}{held}.", *notes]
    )


def _unseen_error(bench: Bench) -> str:
    if bench.exact.status != "converged" or bench.problem.basis.size > MOST_CROSS_VALIDATED:
        return ""
    try:
        error = bench.by_problem.keep("cross-validation", lambda: cross_validate(bench.study))
    except DataError:
        return ""
    return (
        f" On rows that it has not seen, the exact fit's {bench.error_name} is **{number(error)}** "
        f"({FOLDS}-fold cross-validation).{bench.study_note}"
    )


def cost_story(bench: Bench) -> str:
    costs = bench.run.costs
    first, last = number(costs[0]), number(costs[-1])
    if costs[-1] > costs[0]:
        shown = readable_steps(bench.run)
        cut = f" The chart stops at step {shown:,}." * (shown < bench.run.steps)
        return (
            f"The cost rose from {first} to {last}. A rising cost means that α is too large.{cut}"
        )
    if bench.descent.status == "diverged" and bench.run.climbing:
        return f"The cost goes up as well as down, and ends at {last}. That means α is too large."
    if bench.descent.status == "separated":
        return f"The cost fell from {first} to {last}, and would go on falling for ever."
    gap = costs - bench.exact.cost
    close = np.flatnonzero(gap <= 0.01 * gap[0])
    if not len(close):
        return f"The cost fell from {first} to {last}, short of {number(bench.exact.cost)}."
    story = f"The cost fell from {first} to {last}, and 99% of that came by step {close[0]:,}."
    if bench.descent.status != "converged":
        story += " A flat curve does not prove that the weights have arrived."
    return story
