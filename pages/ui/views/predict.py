"""A prediction for one typed case, and where it comes from."""

from datetime import datetime
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import core
from core.common.wording import contrasted, number, quote, sentences
from core.data.inputs import needed_columns
from core.data.profile import TableProfile
from core.data.target import Target
from core.prediction import class_shares, itemise, predict_rows
from core.teaching.pictures.case import derived_inputs, largest_parts, parts_finding

from ..analysis import Analysis
from ..cases import type_into_case, typed_case
from ..charts import Mark, bar_chart, fit_chart
from ..charts.colours import EXACT, WRONG
from ..widgets import notice, showing, table
from .classes import separation_note

MOST_INPUTS, MOST_UNSCROLLED, INPUTS_HEIGHT = 60, 12, 300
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
    case, cut = current_case(analysis), analysis.settings.threshold
    for_answer = st.container()
    with st.container(height=INPUTS_HEIGHT if len(case) > MOST_UNSCROLLED else "content"):
        _case_inputs(analysis, case)
    answer = predict_rows(analysis.problem, analysis.descent, case, cut, analysis.fit).iloc[0]
    if np.isnan(answer["exact"]):
        raise core.DataError(f"There is no prediction for this case: {quote(answer['note'], 300)}.")
    with for_answer:
        _answer(analysis, answer)
    if derived := derived_inputs(analysis.examples.encoder, case):
        st.markdown(derived)
    if answer["note"]:
        st.warning(f"Treat this with care: {quote(answer['note'], 300)}.")
    _itemised(analysis, case, answer["exact"])


def _answer(analysis: Analysis, answer: pd.Series) -> None:
    target, cut = analysis.examples.target, analysis.settings.threshold
    if target.classes:
        _among_classes(answer, target, separation_note(analysis.fit))
    outcome = f"P({quote(target.positive)})" if target.labels else quote(target.name)
    sides = {"descent": ":orange[Gradient descent]", "exact": ":blue[Exact]"}
    for column, (key, title) in zip(st.columns(2, border=True), sides.items(), strict=True):
        column.metric(f"{title}: {outcome}", number(answer[key], 6))
        if target.labels and not target.classes and not np.isnan(answer[key]):
            side, label = (
                ("at or above", target.positive)
                if answer[key] >= cut
                else ("below", target.negative)
            )
            column.markdown(
                f"That is {side} the threshold of {number(cut)}, so the class is {quote(label)}."
            )
        elif key == "exact" and "low" in answer:
            column.markdown(
                "95% of such cases should fall from {} to {}.".format(
                    *contrasted(answer["low"], answer["high"])
                ),
                help="If the model has the right shape, and its misses are independent, "
                "bell-shaped and of one size.",
            )
    if target.logged:
        st.caption(
            "The model gives a logarithm, and this is e to that power: a typical value, like a "
            "median."
        )


def _among_classes(answer: pd.Series, target: Target, caution: str) -> None:
    shares = class_shares(answer, target.classes)
    left, right = st.columns(2)
    with left:
        st.metric(f"Predicted {quote(target.name)}", quote(answer["class"]))
        bars = dict(zip(target.classes, shares["probability"], strict=True))
        bar_chart(bars, "probability, against the rest", EXACT).show("Each class's probability.")
    with right:
        table(["Class", "Probability", "Share of the sum"], shares.itertuples())
        st.caption(
            "The highest probability wins. Each is from that class's own exact fit, so they need "
            "not sum to 1. The shares do: scikit-learn's `OneVsRestClassifier` gives those. "
            + caution
        )
    st.header(f"{quote(target.positive)} against the rest", anchor=False)


def _itemised(analysis: Analysis, case: dict[str, Any], prediction: float) -> None:
    examples = analysis.examples
    with np.errstate(all="ignore"):
        descent, exact = (itemise(m, examples, case) for m in (analysis.descent, analysis.exact))
    unit, total = examples.target.title, "Sum: the prediction"
    if analysis.family.classifies:
        unit, total = "z", "Sum: z, before the sigmoid"
    elif examples.target.logged:
        total = "Sum: the log of the prediction"
    if analysis.scene.is_whole(1):
        _on_the_curve(analysis, case, prediction)
    else:
        bar_chart(largest_parts(exact), f"change in {unit} from an average case", EXACT).show(
            "What each feature adds to this case."
        )
    notice(parts_finding(exact, unit, analysis.problem))
    rows = [*zip(exact.index, descent, exact, strict=True), (total, descent.sum(), exact.sum())]
    table(["Part", "Gradient descent", "Exact"], rows)


def _on_the_curve(analysis: Analysis, case: dict[str, Any], prediction: float) -> None:
    [x] = analysis.scene.axes[0].feature.read(pd.DataFrame([case]))
    widened = analysis.picture.widened_to(x, prediction)
    marks = [Mark(x, prediction, "this case", WRONG)] if widened else []
    picture = widened or analysis.picture
    fit_chart(picture, picture.shape(analysis.exact), marks=marks).show(
        "This case, as a diamond on the exact fit."
    )
    if note := sentences(
        "" if widened else "This case is too far out to draw.", picture.scene.note
    ):
        st.caption(note)
