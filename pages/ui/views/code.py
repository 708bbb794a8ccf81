"""The course as code, and which code really ran for this table."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from core.textbook import linear, logistic
from core.textbook.scaling import shift_and_scale

from ..analysis import Analysis

Functions = tuple[Callable[..., object], ...]


@dataclass(frozen=True)
class Listing:
    """A family's textbook functions, and what stands in for each on a large or awkward table."""

    cost: Functions
    exact: Functions
    fast_cost: str
    plain_exact: str
    careful_exact: str


LISTINGS = {
    "linear": Listing(
        (linear.cost_and_gradient,),
        (linear.normal_equation,),
        fast_cost="a small summary of the rows gave the same cost and gradient, without reading "
        "them again at each step (`core/solving/cost.py`)",
        plain_exact="This code ran on z-scores of your columns. Where rounding could reach the "
        "answer's last digits, they were then refined.",
        careful_exact="a QR factoring solved the same equation, which loses fewer digits "
        "(`core/solving/least_squares.py`)",
    ),
    "logistic": Listing(
        (logistic.sigmoid, logistic.log_loss, logistic.cost_and_gradient),
        (logistic.hessian, logistic.newton),
        fast_cost="the same sums were taken in a quicker way (`core/solving/cost.py`)",
        plain_exact="This code ran on z-scores of your columns.",
        careful_exact="a more careful Newton's method ran, which keeps its digits and notices "
        "when the classes separate (`core/solving/newton.py`)",
    ),
}


def show_code(analysis: Analysis) -> None:
    listing, exact = LISTINGS[analysis.family.kind], analysis.exact
    method = analysis.descent.run.method
    ran, stood_in = "This code ran on your table.", "This code did not run on your table. Instead,"
    st.markdown(
        "This is the course in NumPy. It fits small tables itself. A large or awkward table gets "
        "faster or more careful forms, which are tested to give the same answers."
    )
    if analysis.settings.all_classes:
        st.markdown("One against all runs it once for each class, with y = 1 for that class.")
    if analysis.settings.log_target:
        st.markdown(
            "Here its `y` is `np.log` of the target, and a prediction is `np.exp(X @ theta)`."
        )
    cost = ran if analysis.descent.solution.by_textbook else f"{stood_in} {listing.fast_cost}."
    solver = f"{stood_in} {listing.careful_exact}."
    parts: dict[str, tuple[Functions, str]] = {
        method.name.capitalize(): ((method.steps,), ran),
        "The cost and its gradient": (listing.cost, cost),
        f"Exact: {exact.method}": (
            listing.exact,
            listing.plain_exact if exact.solution.by_textbook else solver,
        ),
        "Feature scaling": ((shift_and_scale,), ran),
    }
    for i, (title, (functions, what_ran)) in enumerate(parts.items()):
        path = functions[0].__module__.replace(".", "/")
        with st.expander(f"{title} ({path}.py)", expanded=i < 2):
            st.caption(what_ran)
            st.code("\n\n".join(map(inspect.getsource, functions)))
