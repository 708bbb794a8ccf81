"""Building a feature from others, and seeing whether it helps on unseen rows."""

import streamlit as st

import core
from core.data.columns import strength
from core.data.engineering import OPERATIONS
from core.data.features import Choice
from core.teaching.pictures.comparing import standing
from core.teaching.pictures.refitted import feature_finding
from core.validation import Score, compare_features

from ...analysis import Analysis
from ...charts.colours import GREY, PURPLE
from ...sources import Source
from ...waiting import working
from ...widgets import notice, remembered
from .parts import UNSEEN, error_bars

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
        name
        for name in analysis.choices.possible_features(analysis.settings)
        if profiles[name].kind == "number"
    ]
    # The model's own come first, and of those the most telling.
    s = analysis.settings
    numbers.sort(key=lambda x: (x not in s.features, -strength(profiles[x], profiles[s.target])))
    if not numbers:
        raise core.DataError("A new feature is built from number columns, and this table has none.")
    first, second, third = st.columns(3)
    one_column = "power" if (analysis.source.table.frame[numbers[0]] < 0).any() else "sqrt"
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
) -> tuple[Score, Score]:
    return compare_features(problem, source.table.frame, others, recipe)


def build_feature(analysis: Analysis) -> None:
    recipe, choices = _recipe(analysis), analysis.choices
    others = tuple(feature for feature in analysis.settings.features if feature != recipe)
    if not others:
        raise core.DataError("This is the only feature. Add another to compare it with.")
    with working("Cross-validating"):
        scores = analysis.result(_compared, analysis.overall, analysis.source, others, recipe)
    without, with_it = scores
    error_bars({"Without it": (without.error, GREY), "With it": (with_it.error, PURPLE)})
    notice(feature_finding(recipe, without, with_it, analysis.family.error_name))
    if recipe in analysis.settings.features:
        st.button("Remove it from the model", on_click=choices.drop_features, args=(str(recipe),))
    else:
        st.button(
            "Add it to the model",
            type="primary" if standing(with_it, without).kind == "better" else "secondary",
            on_click=choices.add_feature,
            args=(recipe,),
        )
    note = f"Each bar is the exact fit's {analysis.family.error_name} on unseen rows. {UNSEEN}"
    if analysis.settings.degree > 1:
        note += " Powers may already do its job, so try it at degree 1 too."
    st.caption(note)
