"""The learning curve: whether more rows would help."""

from collections.abc import Sequence

import streamlit as st

from core.common.wording import number, sentences
from core.solving.metrics import half_square
from core.teaching.pictures import refitted
from core.validation import Errors

from ...analysis import Analysis
from ...charts import Scale, error_chart
from ...waiting import working
from ...widgets import notice, table
from .parts import UNSEEN, pick_test

# With this many points, there is one for each number of rows.
EVENLY_SPACED = 30


def show(analysis: Analysis) -> None:
    test = pick_test(analysis)
    with working("Refitting on more and more rows"):
        sizes, errors, finding = analysis.result(refitted.more_rows, analysis.overall, test)
    stops = sizes.tolist()
    x = Scale("rows", kind="log" if stops[-1] > EVENLY_SPACED else "linear", ticks=stops)
    unseen = "test set" if test else "unseen rows"
    error_chart(stops, errors, x, analysis.error_title, unseen_name=unseen).show(
        f"The error on training rows and on the {unseen}, as the rows grow."
    )
    notice(finding)
    error_table(analysis, "Rows", stops, errors, bool(test))
    order = "They are taken in the table's order." if test else UNSEEN
    size, peak = analysis.problem.design.size, ""
    if analysis.family.is_quadratic and not analysis.settings.l2 and stops[0] < size:
        peak = (
            f"With no more rows than its {size:,} parameters, the model can pass through every "
            "one, so near there it tends to be at its worst on others."
        )
    st.caption(sentences("Exact fits to more and more of your rows.", order, peak))


def error_table(
    analysis: Analysis, stop_name: str, stops: Sequence[float], errors: Errors, tested: bool
) -> None:
    """A curve's figures, one click away. For least squares, also as the course plots them."""
    opened = st.expander("The curve's numbers", key=f"numbers.{stop_name}", on_change="rerun")
    if not opened.open:
        return
    sides = {"training": errors.training, "test" if tested else "unseen": errors.validation}
    columns = {f"{analysis.family.error_name}, {side}": each for side, each in sides.items()}
    if not analysis.family.classifies:
        columns |= {f"J, {side}": half_square(each) for side, each in sides.items()}
    lines = zip(stops, errors.ranked, *columns.values(), strict=True)
    with opened:
        table([stop_name, *columns], ([number(at), *rest] for at, known, *rest in lines if known))
        if not analysis.family.classifies:
            st.caption("J is RMSE² / 2: the cost without its penalty, which the course plots.")
