"""Building a feature from others, and seeing whether it helps on unseen rows."""

import streamlit as st

import core
from core.common.wording import number, quote
from core.data.engineering import OPERATIONS
from core.data.features import Choice
from core.validation import compare_features

from ..analysis import Analysis
from ..charts import (
    bar_chart,
)
from ..charts.colours import EXACT
from ..sources import Source
from ..widgets import notice, percent, remembered

LABELS = {
    "product": "one × another",
    "ratio": "one / another",
    "power": "a power",
    "sqrt": "square root",
    "log": "natural logarithm",
}


def _recipe(analysis: Analysis) -> core.Engineered:
    profiles, key = analysis.source.profile.columns, analysis.choices.key
    numbers = [
        n for n, p in profiles.items() if p.kind == "number" and n != analysis.settings.target
    ]
    numbers.sort(key=lambda name: name not in analysis.settings.features)
    if not numbers:
        raise core.DataError("A new feature is built from number columns, and this table has none.")
    first, second, third = st.columns(3)
    one_column = "power" if (profiles[numbers[0]].values < 0).any() else "sqrt"
    default = "product" if len(numbers) > 1 and len(analysis.scene.axes) > 1 else one_column
    operation = first.selectbox(
        "New feature",
        format_func=LABELS.__getitem__,
        **remembered(f"build.{key}", list(LABELS), default),
    )
    columns = [second.selectbox("Of", **remembered(f"build.of.{key}", numbers))]
    if OPERATIONS[operation].columns == 2:
        other = numbers[1 % len(numbers)]
        columns.append(third.selectbox("And", **remembered(f"build.and.{key}", numbers, other)))
    if operation == "power":
        power = third.number_input("Power", -10.0, 10.0, 2.0, 0.5, "%g", key="build.power")
        return core.Engineered(operation, tuple(columns), power)
    return core.Engineered(operation, tuple(columns))


def _compared(
    problem: core.Problem, source: Source, others: tuple[Choice, ...], recipe: core.Engineered
) -> tuple[float, float]:
    without, with_it = compare_features(problem, source.table.frame, others, recipe)
    return without.error, with_it.error


def build_feature(analysis: Analysis) -> None:
    recipe, choices = _recipe(analysis), analysis.choices
    others = tuple(feature for feature in analysis.settings.features if feature != recipe)
    if not others:
        raise core.DataError("This is the only feature. Add another to compare it with.")
    without, with_it = analysis.result(_compared, analysis.study, analysis.source, others, recipe)
    name = quote(recipe)
    change = abs(with_it / without - 1) if without else 0.0
    story = (
        f"{name} hardly changes the {analysis.error_name} on unseen rows, so it adds nothing new."
        if change < 0.01
        else f"{name} {'cuts' if with_it < without else 'raises'} the "
        f"{analysis.error_name} on unseen "
        f"rows by {percent(change)}, from {number(without)} to {number(with_it)}."
    )
    bars = {"without it": without, "with it": with_it}
    bar_chart(bars, f"{analysis.error_title} on unseen rows", EXACT).show(
        "The error without and with the new feature."
    )
    notice(story)
    if recipe in analysis.settings.features:
        st.button("Remove it from the model", on_click=choices.drop_features, args=(str(recipe),))
    else:
        st.button(
            "Add it to the model", type="primary", on_click=choices.add_feature, args=(recipe,)
        )
    st.caption(
        f"Measured by 5-fold cross-validation of the exact fit.{analysis.study_note}"
        + " Powers may already do its job, so try it at degree 1 too."
        * (analysis.settings.degree > 1)
    )
