"""A prediction for one typed case, and where it comes from."""

from datetime import datetime
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import core
from core.common.wording import number, quote
from core.data.inputs import needed_columns
from core.data.profile import TableProfile
from core.prediction import itemise, predict_rows

from ..analysis import Analysis
from ..cases import type_into_case, typed_case
from ..charts import (
    Mark,
    bar_chart,
    fit_chart,
)
from ..charts.colours import EXACT, WRONG
from ..widgets import notice, percent, showing, table

MOST_INPUTS, MOST_BARS = 60, 15
ANY_DATE: dict[str, Any] = {
    "min_value": datetime(100, 1, 1),
    "max_value": datetime(9999, 1, 1),
    "format": "YYYY-MM-DD",
}


def current_case(analysis: Analysis) -> dict[str, Any]:
    """What the learner has typed, over a typical row."""
    columns = tuple(needed_columns(analysis.examples.encoder.features))
    typical = analysis.result(_typical, analysis.source.profile, columns)
    typed = typed_case(analysis.source)
    return {
        name: typed[name] if isinstance(typed.get(name), type(value)) else value
        for name, value in typical.items()
    }


def _typical(profile: TableProfile, columns: tuple[str, ...]) -> dict[str, Any]:
    return {name: profile.typical(name) for name in columns}


def _case_inputs(analysis: Analysis, case: dict[str, Any]) -> None:
    shown = list(case.items())[:MOST_INPUTS]
    columns = [column for _ in range(0, len(shown), 4) for column in st.columns(4)]
    for column, (name, value) in zip(columns, shown, strict=False):
        key, label = f"case.{analysis.source.identity}.{type(value).__name__}.{name}", quote(name)
        keep = partial(type_into_case, analysis.source.identity, name)
        if isinstance(value, pd.Timestamp):
            if analysis.source.profile.has_times(name):
                column.datetime_input(
                    label, **ANY_DATE, **showing(key, value.to_pydatetime(), keep)
                )
            else:
                column.date_input(label, **ANY_DATE, **showing(key, value.date(), keep))
        elif isinstance(value, str):
            options = list(dict.fromkeys([*analysis.source.profile.categories(name), value]))
            column.selectbox(label, options, accept_new_options=True, **showing(key, value, keep))
        else:
            column.number_input(
                label,
                format="%g",
                step=analysis.source.profile.step(name),
                **showing(key, value, keep),
            )
    if len(case) > MOST_INPUTS:
        st.caption(f"The other {len(case) - MOST_INPUTS:,} columns are held at typical values.")


def one_case(analysis: Analysis) -> None:
    case, target = current_case(analysis), analysis.examples.target
    _case_inputs(analysis, case)
    answer = predict_rows(analysis.problem, analysis.descent, case).iloc[0]
    if np.isnan(answer["exact"]):
        raise core.DataError(f"There is no prediction for this case: {quote(answer['note'], 300)}.")
    linear = analysis.problem.is_linear
    outcome = quote(target.name) if linear else f"P({quote(target.positive)})"
    sides = {"descent": ":orange[Gradient descent]", "exact": ":blue[Exact]"}
    for column, (key, title) in zip(st.columns(2, border=True), sides.items(), strict=True):
        column.metric(f"{title}: {outcome}", number(answer[key], 6))
        if not linear:
            label = target.positive if answer[key] >= 0.5 else target.negative
            column.markdown(f"That is {percent(answer[key])}, so the class is {quote(label)}.")
        elif key == "exact" and "low" in answer:
            column.markdown(
                f"95% of such cases should fall from {number(answer['low'])} to"
                f" {number(answer['high'])}."
            )
    if answer["note"]:
        st.warning(
            f"Treat this with care: {quote(answer['note'], 300)}. The model has seen nothing"
            " like it."
        )
    _itemised(analysis, case)


def _itemised(analysis: Analysis, case: dict[str, Any]) -> None:
    with np.errstate(all="ignore"):
        descent, exact = (
            itemise(m, analysis.examples, case) for m in (analysis.descent, analysis.exact)
        )
    unit = analysis.examples.target.name if analysis.problem.is_linear else "z"
    parts = exact.iloc[1:]
    largest = parts.iloc[np.sort(np.argsort(-parts.abs().to_numpy())[:MOST_BARS])]
    top = int(parts.abs().argmax())
    labelled = " (with the commonest labels)" if analysis.examples.encoder.seen else ""
    story = (
        f"An average case{labelled} has "
        f"{quote(unit)} = {number(exact.iloc[0])}. This one differs most"
        f" through {quote(parts.index[top])}, which"
        f" {'adds' if parts.iloc[top] >= 0 else 'takes off'} {number(abs(parts.iloc[top]))}."
    )
    if analysis.scene.is_whole(1):
        _on_the_curve(analysis, case)
    else:
        _bars(largest, unit)
    notice(story)
    total = "prediction" if analysis.problem.is_linear else "z, before the sigmoid"
    rows = [
        *zip(exact.index, descent, exact, strict=True),
        (f"Sum: {total}", descent.sum(), exact.sum()),
    ]
    table(["Part", "Gradient descent", "Exact"], rows)


def _bars(parts: pd.Series, unit: str) -> None:
    bars = dict(zip(parts.index, parts, strict=True))
    bar_chart(bars, f"change in {unit} from an average case", EXACT).show(
        "What each feature adds to this case."
    )


def _on_the_curve(analysis: Analysis, case: dict[str, Any]) -> None:
    picture, model = analysis.picture, analysis.exact
    x = analysis.scene.position(analysis.scene.axes[0], case)
    here = Mark(x[0], model.predict(case)[0], colour=WRONG)
    fit_chart(picture, picture.shape(model), marks=[here]).show(
        "This case, as a diamond on the exact fit."
    )
