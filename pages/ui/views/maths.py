"""One step of each method, with this data's numbers."""

import numpy as np
import streamlit as st

from core.common.wording import count, number, quote, x_symbols
from core.teaching.pictures import worked

from ..analysis import Analysis
from ..latex import MOST_SHOWN, factor, first_few, matrix, tex
from ..widgets import notice, remembered_number, table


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
    if analysis.settings.log_target or analysis.settings.all_classes:
        notes.append(f"Here y is {analysis.examples.target.meaning_of_y}.")
    if basis.size > MOST_SHOWN:
        notes.append(f"Only the first {MOST_SHOWN} of the {basis.size:,} parameters are shown.")
    st.caption(" ".join(notes))


def descent_step(analysis: Analysis) -> None:
    problem, run, f = analysis.problem, analysis.descent.run, analysis.notation.model
    last = max(run.steps, 1)
    selector = remembered_number(f"step.{analysis.topic.key}", last, link="step")
    step = st.number_input(f"Step to work through (1 to {last:,})", width=260, **selector)
    w = worked.work_descent_step(problem, run, step)
    size, m = len(w.theta), analysis.examples.m
    shown = range(min(size, MOST_SHOWN))
    symbols = [analysis.notation.latex(j, size) for j in shown]
    xs = ["", *(["x"] if size == 2 else [f"x_{{{j}}}" for j in shown[1:]])]

    st.markdown("**1. Predict each row** with the current parameters, and take the errors.")
    terms = " + ".join(f"{factor(w.theta[j])}\\,{xs[j]}" for j in shown)
    if size > MOST_SHOWN:
        terms += r" + \cdots"
    # Descent fits y, so a log target's e to the power plays no part in a step.
    st.latex(f"{f} = g({terms})" if analysis.family.classifies else f"{f} = {terms}")
    cells = np.column_stack([w.rows[:, 1:MOST_SHOWN], w.predictions, w.y, w.errors])
    numbers = analysis.source.row_numbers(analysis.examples.table_rows(np.arange(len(cells))))
    table(
        ["Row", *_columns(analysis), f, "y", f"{f} − y"],
        ([i, *row] for i, row in zip(numbers, cells, strict=True)),
    )

    st.markdown(f"**2. Average over all {count(m, 'row')}** to get the slope of the cost.")
    slopes = []
    for j in shown:
        formula = rf"\tfrac1m \textstyle\sum ({f} - y)\,{xs[j]}"
        sums = rf"\tfrac{{{tex(w.error_sums[j])}}}{{{m}}}"
        if problem.l2 and j > 0:
            formula += rf" + \tfrac\lambda m {symbols[j]}"
            sums += f" + {factor(w.shrinkage[j])}"
        slopes.append(
            rf"\tfrac{{\partial J}}{{\partial {symbols[j]}}} &= {formula} = {sums} ="
            rf" {tex(w.gradient[j])}"
        )
    _aligned(slopes)

    st.markdown(f"**3. Step downhill**, all together, with α = {number(run.alpha)}.")
    _aligned(
        [
            rf"{symbols[j]} &\leftarrow {tex(w.theta[j])} - {tex(run.alpha)} \times "
            f"{factor(w.gradient[j])} = {tex(w.updated[j])}"
            for j in shown
        ]
    )
    if w.rolled is not None:
        st.markdown("**4. Roll on** by a share of the last move. That is the momentum.")
        _aligned([rf"{symbols[j]} &\leftarrow {tex(w.rolled[j])}" for j in shown])
    notice(w.finding)
    _legend(analysis)


def exact_step(analysis: Analysis) -> None:
    problem = analysis.problem
    rows, y = worked.first_rows(problem)
    step = analysis.result(worked.work_exact_step, problem)
    order = ", ".join(first_few(analysis.parameters, "…"))
    penalty = r" + \lambda D" if problem.l2 else ""

    st.markdown(
        f"**1. Stack the {count(analysis.examples.m, 'row')}** into the design matrix X, with a "
        f"first column of ones for the intercept. Here are its first {len(y)} rows."
    )
    st.latex(rf"X = {matrix(rows)} \qquad y = {matrix(y)}")
    if analysis.family.is_quadratic:
        st.markdown("**2. Multiply out** the two sides of the normal equation.")
        left_side, right_side, unknown = rf"X^\top X{penalty}", r"X^\top y", r"\theta"
    else:
        st.markdown(
            "**2. Multiply out** Newton's first step. It starts from zeros, where every "
            "probability is ½, so each row's weight in W is ½ × ½."
        )
        left_side, unknown = rf"X^\top W X{penalty}", r"\Delta\theta"
        right_side = rf"X^\top (y - {analysis.notation.model})"
    st.latex(f"{left_side} = {matrix(step.square)}")
    st.latex(f"{right_side} = {matrix(step.right)}")
    st.markdown(f"**3. Solve** for the parameters, in the order ({order}).")
    solved = f"{unknown} = {matrix(step.change)}"
    st.latex(rf"({left_side})\,{unknown} = {right_side} \;\Rightarrow\; {solved}")
    notice(step.finding)
    _legend(analysis)
