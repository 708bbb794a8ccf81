"""Using the model: on one typed case, or on many new rows."""

from datetime import datetime
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import core
from core.export import safe_csv
from core.inputs import needed_columns
from core.prediction import itemise, match_columns, predict_rows, with_predictions
from core.wording import count, number, quote

from ..bench import Bench
from ..charts import base
from ..locker import deferred, locker
from ..uploads import uploader
from ..widgets import notice, percent, remembered, showing, table

MOST_INPUTS, MOST_BARS, PREVIEW_ROWS = 60, 15, 200
ANY_DATE: dict[str, Any] = {
    "min_value": datetime(100, 1, 1),
    "max_value": datetime(9999, 1, 1),
    "format": "YYYY-MM-DD",
}


def current_case(bench: Bench) -> dict[str, Any]:
    """What the learner has typed, over a typical row."""
    survey, columns = bench.source.survey, needed_columns(bench.examples.encoder.features)
    typical = bench.by_data.keep(
        "typical", lambda: {name: survey.typical(name) for name in columns}
    )
    typed = _typed(bench)
    return {
        name: typed[name] if isinstance(typed.get(name), type(value)) else value
        for name, value in typical.items()
    }


def _typed(bench: Bench) -> dict[str, Any]:
    return st.session_state.setdefault("cases", {}).setdefault(bench.source.identity, {})


def _keep(typed: dict[str, Any], name: str, kind: type, new: object) -> None:
    typed[name] = None if new is None else kind(new)


def _case_inputs(bench: Bench, case: dict[str, Any]) -> None:
    typed, shown = _typed(bench), list(case.items())[:MOST_INPUTS]
    columns = [column for _ in range(0, len(shown), 4) for column in st.columns(4)]
    for column, (name, value) in zip(columns, shown, strict=False):
        key, label = f"case.{bench.source.identity}.{type(value).__name__}.{name}", quote(name)
        keep = partial(_keep, typed, name, type(value))
        if isinstance(value, pd.Timestamp):
            if bench.source.survey.has_times(name):
                column.datetime_input(
                    label, **ANY_DATE, **showing(key, value.to_pydatetime(), keep)
                )
            else:
                column.date_input(label, **ANY_DATE, **showing(key, value.date(), keep))
        elif isinstance(value, str):
            options = list(dict.fromkeys([*bench.source.survey.categories(name), value]))
            column.selectbox(label, options, accept_new_options=True, **showing(key, value, keep))
        else:
            column.number_input(
                label, format="%g", step=bench.source.survey.step(name), **showing(key, value, keep)
            )
    if len(case) > MOST_INPUTS:
        st.caption(f"The other {len(case) - MOST_INPUTS:,} columns are held at typical values.")


def one_case(bench: Bench) -> None:
    case, target = current_case(bench), bench.examples.target
    _case_inputs(bench, case)
    answer = predict_rows(bench.problem, bench.descent, case).iloc[0]
    if np.isnan(answer["exact"]):
        raise core.DataError(f"There is no prediction for this case: {quote(answer['note'], 300)}.")
    linear = bench.problem.is_linear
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
    _itemised(bench, case)


def _itemised(bench: Bench, case: dict[str, Any]) -> None:
    with np.errstate(all="ignore"):
        descent, exact = (itemise(m, bench.examples, case) for m in (bench.descent, bench.exact))
    unit = bench.examples.target.name if bench.problem.is_linear else "z"
    parts = exact.iloc[1:]
    largest = parts.iloc[np.sort(np.argsort(-parts.abs().to_numpy())[:MOST_BARS])]
    top = int(parts.abs().argmax())
    story = (
        f"An average case has {quote(unit)} = {number(exact.iloc[0])}. This one differs most"
        f" through {quote(parts.index[top])}, which"
        f" {'adds' if parts.iloc[top] >= 0 else 'takes off'} {number(abs(parts.iloc[top]))}."
    )
    layers = [base.layer("parts", "bar", color=base.EXACT), base.rule("zero", "x", color=base.GREY)]
    spec = base.chart(
        layers,
        base.axis(f"change in {unit} from an average case", zero=True),
        base.category_axis(),
        90 + 28 * len(largest),
    )
    data = {
        "parts": {"x": largest.to_numpy(), "y": np.array(largest.index, dtype=str)},
        "zero": {"x": 0.0},
    }
    base.draw(spec, data, "What each feature adds to this prediction.")
    notice(story)
    total = "prediction" if bench.problem.is_linear else "z, before the sigmoid"
    rows = [
        *zip(exact.index, descent, exact, strict=True),
        (f"Sum: {total}", descent.sum(), exact.sum()),
    ]
    table(["Part", "Gradient descent", "Exact"], rows)


def _take_rows(options: core.ReadOptions, name: str, content: bytes) -> None:
    try:
        locker()["new rows"] = name, core.read_table(content, options)
    except core.DataError as error:
        st.session_state["new rows error"] = f"{quote(name)} could not be used. {error}"


def _same_reading(bench: Bench) -> core.ReadOptions:
    """A few new rows cannot show how they write numbers and dates; the training table can."""
    used, profiles = bench.source.table.used, bench.source.survey.profiles
    columns = needed_columns(bench.examples.encoder.features)
    types = tuple((name, profiles[name].kind) for name in columns)
    return core.ReadOptions(decimal=used.decimal, date_order=used.date_order, column_types=types)


def many_rows(bench: Bench) -> None:
    frame = bench.source.table.frame
    uploader(
        "Upload new rows, with the same column names",
        "predict",
        partial(_take_rows, _same_reading(bench)),
    )
    if error := st.session_state.pop("new rows error", None):
        st.error(error)
    choices = {}
    if uploaded := locker().get("new rows"):
        choices["The uploaded rows"] = lambda: uploaded[1].frame
    blank = frame[bench.settings.target].isna()
    if blank.any():
        choices[f"The {count(int(blank.sum()), 'row')} with a blank target"] = lambda: frame[blank]
    choices["All of this table's rows"] = lambda: frame
    which = st.radio(
        "Predict for", horizontal=True, **remembered(f"rows.{id(uploaded)}", list(choices))
    )
    rows = match_columns(choices[which](), bench.examples)
    if uploaded and which == "The uploaded rows" and uploaded[1].notes:
        st.caption(" ".join(uploaded[1].notes))

    problem, descent = bench.problem, bench.descent
    preview = with_predictions(problem, descent, rows.head(PREVIEW_ROWS))
    st.download_button(
        f"Download {count(len(rows), 'row')} with predictions",
        deferred("predictions", lambda: safe_csv(with_predictions(problem, descent, rows))),
        "predictions.csv",
        "text/csv",
        on_click="ignore",
        type="primary",
    )
    st.dataframe(preview, hide_index=True, placeholder="", alt="The rows with their predictions")
    more = f" The first {PREVIEW_ROWS} are shown." * (len(rows) > PREVIEW_ROWS)
    st.caption(
        "Every row comes back in order. The last column says why one has no prediction, or"
        f" deserves doubt.{more}"
    )
