"""One raw row, followed to its row of the design matrix."""

import numpy as np
import streamlit as st

from core import DataError
from core.common.wording import names
from core.data.inputs import later_reading, needed_columns
from core.teaching.pictures.worked import follow_row, shifts
from core.textbook.scaling import SCALINGS

from ..analysis import Analysis
from ..settings import Choices
from ..sources import Source
from ..topics import TOPICS
from ..widgets import cell_text, remembered, remembered_number, table


def follow(source: Source) -> None:
    frame, (left, right, _) = source.table.frame, st.columns(3)
    numbers = source.row_numbers(np.arange(len(frame)))
    counter = remembered_number(f"row.{source.identity}", int(numbers[-1]), link="row")
    wanted = left.number_input(f"Row (1 to {numbers[-1]:,})", **counter)
    row = int(np.searchsorted(numbers, wanted))
    selector = remembered("row.page", list(TOPICS), "multivariate")
    page = right.selectbox(
        "With the settings of", format_func=lambda key: TOPICS[key].title, **selector
    )
    if numbers[row] != wanted:
        raise DataError("You have left this row out of the table.")
    choices = Choices(TOPICS[page], source.identity)
    analysis = Analysis(choices, choices.settings())
    encoder, basis, raw = analysis.examples.encoder, analysis.problem.basis, frame.iloc[[row]]

    st.markdown("**1. The cells**, as they were read.")
    columns = needed_columns(encoder.features)
    table(
        ["Column", "Cell"],
        ([name, cell_text(raw[name].iloc[0], 12) or "(blank)"] for name in columns),
    )
    values = later_reading(raw, encoder.features)
    blank = ~np.isfinite(values[0, : len(encoder.features)])
    if blank.any() and encoder.fills is None:
        missing = names(f.name for f, gone in zip(encoder.features, blank, strict=True) if gone)
        raise DataError(
            f"This row is left out, because it has no {missing}. Choose “Fill the blanks” to"
            " keep it."
        )

    st.markdown("**2. As numbers.** A label becomes 0s and 1s, and a date a count.")
    steps = zip(encoder.names, encoder.encode(values)[0], encoder.columns, strict=True)
    table(
        ["Feature", "Value"],
        ([f"{name} (filled)" if blank[j] else name, value] for name, value, (j, _) in steps),
    )

    powers = "With "
    if basis.terms.products:
        powers = "Powers, then " if basis.origin is None else "Powers of x − mean, then "
    st.markdown(f"**3. Its row of X.** {powers}{SCALINGS[analysis.settings.scaling]}.")
    journey = follow_row(analysis.problem, values)
    rows = zip(
        journey.names, journey.terms, shifts(basis), basis.scale, journey.scaled, strict=True
    )
    table(
        ["Term", "Value", "minus", "divided by", "In X"], [["intercept", 1.0, "", "", 1.0], *rows]
    )
    kept = analysis.examples.kept
    if kept is not None and row not in kept:
        st.caption(
            "This row is not in the fit: its target is blank, or it is held out or left out."
        )
