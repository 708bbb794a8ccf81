"""The lesson, one step of each method with this data's numbers, and the code that did it."""

import inspect
from typing import Any

import numpy as np
import streamlit as st

from core import Problem
from core.common.wording import count, number, quote, x_symbols
from core.teaching.pictures import worked
from core.textbook import linear, logistic
from core.textbook.descent import gradient_descent

from .. import notation
from ..analysis import Analysis, View
from ..lessons import lesson
from ..widgets import notice, remembered_number, table

MOST_SHOWN = 6


def tex(value: float) -> str:
    mantissa, _, exponent = number(float(value), 5).replace("−", "-").partition("e")
    mantissa = mantissa.replace(",", "{,}").replace("∞", r"\infty")
    return mantissa + (rf"\times 10^{{{int(exponent)}}}" if exponent else "")


def _factor(value: float) -> str:
    return f"({tex(value)})" if value < 0 else tex(value)


def _matrix(values: np.ndarray) -> str:
    values = values.reshape(len(values), -1)
    more = [r"\cdots"] * (values.shape[1] > MOST_SHOWN)
    rows = [" & ".join([*map(tex, row[:MOST_SHOWN]), *more]) for row in values[:MOST_SHOWN]]
    rows += [r"\vdots"] * (len(values) > MOST_SHOWN)
    return r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"


def _aligned(lines: list[str]) -> None:
    st.latex(r"\begin{aligned}" + r" \\[4pt] ".join(lines) + r"\end{aligned}")


def _columns(analysis: Analysis) -> list[str]:
    """The design matrix's columns, as many as are shown, after the column of ones."""
    return x_symbols(analysis.problem.basis.size - 1)[: MOST_SHOWN - 1]


def _legend(analysis: Analysis) -> None:
    basis, scaled = analysis.problem.basis, analysis.settings.scaling != "none"
    rows = zip(
        _columns(analysis),
        worked.term_names(analysis.problem),
        worked.shifts(basis),
        basis.scale,
        strict=False,
    )
    if scaled:
        table(["Column", "Term", "minus", "divided by"], rows)
        notes = ["These are the scaled columns that descent sees, with their own weights."]
    else:
        notes = [f"{column} is {quote(term)}." for column, term, _, _ in rows]
    notes += [f"The first {MOST_SHOWN} of {basis.size} are shown."] * (basis.size > MOST_SHOWN)
    st.caption(" ".join(notes))


def show_lesson(analysis: Analysis) -> None:
    notation.switch()
    st.markdown(lesson(analysis.topic.key, analysis.notation.key))


def descent_step(analysis: Analysis) -> None:
    problem, run, f = analysis.problem, analysis.run, analysis.notation.model
    last = max(run.steps, 1)
    selector = remembered_number(f"step.{analysis.topic.key}", last, link="step")
    step = st.number_input(f"Step to work through (1 to {last:,})", width=260, **selector)
    w = worked.work_descent_step(problem, run.theta_at(step - 1, problem.cost.evaluate), run.alpha)
    size, m = len(w.theta), analysis.examples.m
    shown = range(min(size, MOST_SHOWN))
    symbols = [analysis.notation.latex(j, size) for j in shown]
    xs = ["", *(["x"] if size == 2 else [f"x_{{{j}}}" for j in shown[1:]])]

    st.markdown("**1. Predict each row** with the current parameters, and take the errors.")
    terms = " + ".join(f"{_factor(w.theta[j])}\\,{xs[j]}" for j in shown)
    terms += r" + \cdots" * (size > MOST_SHOWN)
    st.latex(f"{f} = {terms}" if problem.is_linear else f"{f} = g({terms})")
    cells = np.column_stack([w.rows[:, 1:MOST_SHOWN], w.predictions, w.y, w.errors])
    numbers = analysis.examples.table_rows(np.arange(len(cells))) + 1
    table(
        ["Row", *_columns(analysis), f, "y", f"{f} − y"],
        ([i, *row] for i, row in zip(numbers, cells, strict=True)),
    )

    st.markdown(f"**2. Average over all {count(m, 'row')}** to get the slope of the cost.")
    slopes = []
    for j in shown:
        penalised = problem.l2 > 0 and j > 0
        formula = rf"\tfrac1m \textstyle\sum ({f} - y)\,{xs[j]}"
        formula += rf" + \tfrac\lambda m {symbols[j]}" * penalised
        sums = (
            rf"\tfrac{{{tex(w.error_sums[j])}}}{{{m}}}"
            + f" + {_factor(w.shrinkage[j])}" * penalised
        )
        slopes.append(
            rf"\tfrac{{\partial J}}{{\partial {symbols[j]}}} &= {formula} = {sums} ="
            rf" {tex(w.gradient[j])}"
        )
    _aligned(slopes)

    st.markdown(f"**3. Step downhill**, all together, with α = {number(run.alpha)}.")
    _aligned(
        [
            rf"{symbols[j]} &\leftarrow {tex(w.theta[j])} - {tex(run.alpha)} \times "
            f"{_factor(w.gradient[j])} = {tex(w.updated[j])}"
            for j in shown
        ]
    )
    notice(f"This step takes the cost from {number(w.cost, 7)} to {number(w.next_cost, 7)}.")
    _legend(analysis)


def _first_exact_step(problem: Problem) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return worked.work_exact_step(problem, np.zeros(problem.basis.size))


def exact_step(analysis: Analysis) -> None:
    problem = analysis.problem
    rows, y = worked.first_rows(problem)
    zeros = np.zeros(problem.basis.size)
    square, right, change = analysis.result(_first_exact_step, problem)
    order = ", ".join(analysis.parameters[:4]) + " and so on" * (len(zeros) > 4)
    penalty = r" + \lambda D" * (problem.l2 > 0)

    st.markdown(
        f"**1. Stack the {count(analysis.examples.m, 'row')}** into the design matrix X, "
        f"with a first "
        f"column of ones for the intercept. Here are its first {len(y)}."
    )
    st.latex(rf"X = {_matrix(rows)} \qquad y = {_matrix(y)}")
    if problem.is_linear:
        st.markdown("**2. Multiply out** the two sides of the normal equation.")
        left_side, right_side, unknown = rf"X^\top X{penalty}", r"X^\top y", r"\theta"
    else:
        st.markdown(
            "**2. Multiply out** Newton's first step. It starts from zeros, where every "
            "probability is ½, so each row's weight in W is ½ × ½."
        )
        left_side, unknown = rf"X^\top W X{penalty}", r"\Delta\theta"
        right_side = rf"X^\top (y - {analysis.notation.model})"
    st.latex(f"{left_side} = {_matrix(square)}")
    st.latex(f"{right_side} = {_matrix(right)}")
    st.markdown(f"**3. Solve** for the parameters, in the order {order}.")
    st.latex(
        rf"({left_side})\,{unknown} = {right_side} \;\Rightarrow\; {unknown} = {_matrix(change)}"
    )
    if problem.many_solutions:
        notice("This matrix has no inverse, because some columns are redundant. Many θ solve it.")
    elif problem.is_linear:
        notice(
            f"One solve gives the lowest cost, {number(analysis.exact.cost, 6)}, with no α at all."
        )
    else:
        notice(
            "This one step takes the cost from 0.6931 to"
            f" {number(problem.cost.evaluate(change)[0])}. Newton's method repeats it with fresh"
            f" weights, and ends at {number(analysis.exact.cost)}."
        )
    _legend(analysis)


def code(analysis: Analysis) -> None:
    st.markdown("This is the course in NumPy, from its source.")
    exact = (
        (linear.normal_equation,)
        if analysis.problem.is_linear
        else (logistic.newton, logistic.hessian)
    )
    parts: dict[str, tuple[Any, ...]] = {
        "Gradient descent": (gradient_descent,),
        "The cost and its gradient": (analysis.problem.family.loss.textbook,),
        "The exact side": exact,
    }
    for i, (title, objects) in enumerate(parts.items()):
        with st.expander(
            f"{title} ({objects[0].__module__.replace('.', '/')}.py)", expanded=i == 0
        ):
            st.code("\n".join(map(inspect.getsource, objects)))


VIEWS: dict[str, View] = {
    "Lesson": show_lesson,
    "One descent step": descent_step,
    "The exact step": exact_step,
    "The code": code,
}
