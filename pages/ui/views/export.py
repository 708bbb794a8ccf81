"""Taking the work away: as code, as tables, or as a link."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from core.common.wording import quote
from core.export import Export, coefficients_table, cost_history, safe_csv

from ..analysis import Analysis
from ..downloads import download_button
from .predict import current_case


def downloads(analysis: Analysis) -> None:
    descent, exact, source = analysis.descent, analysis.fit, analysis.source
    export = Export(
        analysis.problem,
        descent,
        source.table.frame,
        source.name,
        current_case(analysis),
        analysis.settings.threshold,
        exact,
    )
    st.markdown(
        f"Unzip the first download and run `python {export.script_name}`, or open the notebook. "
        "With only NumPy and pandas, it fits by both methods, says whether it reached this page's "
        "numbers, and predicts the case from the Predict tab."
    )
    if analysis.settings.all_classes:
        st.markdown(
            "The script and the coefficients have Newton's fit of every class. The descent and "
            f"the cost history are those of {quote(descent.target.positive)} against the rest."
        )
    with st.container(horizontal=True):
        download_button(
            "Script, notebook and data",
            "regression.zip",
            "application/zip",
            export.archive,
            export.archive_size,
            len(source.table.frame),
            type="primary",
        )
        for label, name, table in (
            ("Coefficients", "coefficients.csv", partial(coefficients_table, descent, exact)),
            ("Cost history", "cost_history.csv", partial(cost_history, descent)),
        ):
            download_button(label, name, "text/csv", partial(_as_csv, table))
    st.caption(
        "To share this lesson, copy the address of this page. It holds the data set and settings."
        if source.dataset
        else "To pass this on with your table, use **Save or remove** in the sidebar."
    )
    if (script := st.expander("Read the script", key="script", on_change="rerun")).open:
        script.code(export.script())


def _as_csv(table: Callable[[], pd.DataFrame]) -> bytes:
    return safe_csv(table())
