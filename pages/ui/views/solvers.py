"""The Solvers page: the textbook's comparison, as experiments."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core.common.reporting import report
from core.common.wording import number, sentences
from core.teaching import experiments
from core.teaching.pictures.contours import Columns
from datasets import CATALOGUE

from ..analysis import Analysis
from ..cache import visitor_cache
from ..charts import Mark, Scale, contour_chart, line_chart
from ..charts.colours import DESCENT, EXACT, GREY, PURPLE, TEAL, WRONG
from ..controls import log_stops
from ..links import publish_table
from ..picker import pick_source, show_assumptions
from ..settings import Choices
from ..sources import Source
from ..topics import TOPICS
from ..waiting import working
from ..widgets import explained, notice, open_tab, remembered, table

LINEAR = TOPICS["linear"]
CORRELATIONS = {"unrelated": 0.0, "a little alike": 0.3, "much alike": 0.8}
TEXTBOOK = [
    ["Learning rate", "needs an α", "needs none"],
    ["Steps", "many: k of them", "one solve"],
    ["Work, for m rows and n features", "O(kmn), or O(kn²) once XᵀX is formed", "O(mn² + n³)"],
    ["Rule of thumb", "better past about 10,000 features", "better below that"],
    ["Logistic regression", "works as it is", "has none; Newton's method stands in"],
]


def solvers_page() -> None:
    st.title("Solvers", anchor=False)
    with st.container():
        st.caption("Which method, and when? Test the textbook's advice on this machine.")
        offered = [key for key, dataset in CATALOGUE.items() if "linear" in dataset.pages]
        if (source := pick_source("solvers", LINEAR.example, offered)) is None:
            return
    views: dict[str, Callable[[], None]] = {
        "Kinds of descent": partial(_variants, source),
        "Speed": _speed,
        "Accuracy": _accuracy,
    }
    name, tab = open_tab("tab.solvers", list(views))
    with tab, explained():
        views[name]()
    publish_table(source.identity, LINEAR.example)


def _variants(source: Source) -> None:
    show_assumptions(source)
    choices = Choices(LINEAR, source.identity)
    analysis = Analysis(choices, choices.settings())
    landscape, stage = analysis.landscape(), st.container()
    sliders: list[tuple[str, list[float], float]] = [
        ("α, as a share of the limit", [0.003, *log_stops(-2, 0), 0.6, 0.9], 0.1),
        ("Passes over the rows", [1, 3, 10, 30, 100], 10),
        ("Rows in a mini-batch", [2, 4, 8, 16, 32, 64], 8),
    ]
    chosen: list[Any] = [
        column.select_slider(label, **remembered(label, stops, default))
        for column, (label, stops, default) in zip(st.columns(3), sliders, strict=True)
    ]
    share, epochs, size = chosen
    alpha = share * analysis.problem.bowl.curvature.limit
    found = experiments.variants(analysis.problem, alpha, epochs, size)
    colours = [DESCENT, TEAL, PURPLE, WRONG]
    left, right = stage.columns(2)
    with left:
        paths = {name: landscape.project(path) for name, path in found.paths.items()}
        contour_chart(landscape, analysis.parameters, paths, colours).show(
            "The paths of four kinds of descent on one contour map."
        )
    with right:
        line_chart(
            _by_method(found.table, "passes", "cost"),
            Scale("passes over the rows", (0, epochs)),
            Scale.of_costs(found.table["cost"].to_numpy()),
            colours,
            410,
        ).show("The cost of each kind of descent, pass by pass.")
    with stage:
        notice(sentences(found.note, found.finding))
    logged = ", and its log target" if analysis.settings.log_target else ""
    st.caption(
        "**Batch** descent reads every row for each step. **Mini-batch** reads a few, and "
        "**stochastic** just one: more steps, but noisier. **Momentum** keeps part "
        f"of its last step. All use α = {number(alpha, 3)}, with the Linear page's columns and "
        f"scaling{logged}. {landscape.note}"
    )


def _by_method(results: pd.DataFrame, x: str, y: str) -> dict[str, Columns]:
    return {
        str(method): {"x": rows[x].to_numpy(), "y": rows[y].to_numpy()}
        for method, rows in results.groupby("method", sort=False)
    }


def _speed() -> None:
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        growing = st.radio(
            "Grow the number of", horizontal=True, **remembered("grow", ["features", "rows"])
        )
        alike = st.radio(
            "The features are",
            horizontal=True,
            **remembered("alike", list(CORRELATIONS), "a little alike"),
        )
        longer = st.button("Measure larger sizes (up to 8 s)")
    experiment = experiments.time_by_features if growing == "features" else experiments.time_by_rows
    results = st.session_state.setdefault("timings", {})
    if longer or (growing, alike) not in results:
        with working("Timing both methods on this machine"):
            results[growing, alike] = experiment(
                CORRELATIONS[alike], seconds=8 if longer else 0.7, report=report
            )
    found = results[growing, alike]
    marks = []
    if crossover := found.crossover:
        label = "crossover, extrapolated" if crossover.extrapolated else "crossover"
        marks.append(Mark(x=crossover.size, label=label))
    line_chart(
        _by_method(found.table[~found.table["extrapolated"]], growing, "seconds"),
        Scale.of_decades(growing),
        Scale.of_decades("seconds"),
        [EXACT, DESCENT, PURPLE],
        400,
        marks=marks,
        dotted=True,
        faint=_by_method(found.table, growing, "seconds"),
    ).show(f"The time that each method takes, as the {growing} grow.")
    notice(found.finding)
    st.caption(
        "A crossover moves from run to run, so take it to within a factor of two or three. Dots are"
        " measured here, on synthetic data; faint lines are extrapolated from each method's order"
        " of growth. Descent runs until it matches the exact answer to 6 digits. Descent on XᵀX"
        " and the normal equation both pay for forming XᵀX."
    )
    table(["The textbook's table", "Gradient descent", "Normal equation"], TEXTBOOK, words=True)


def _measure_accuracy() -> experiments.Accuracy:
    with working("Solving ever harder problems"):
        return experiments.digits_by_conditioning(report=report)


def _accuracy() -> None:
    found = visitor_cache().result(_measure_accuracy)
    line_chart(
        _by_method(found.table, "condition", "digits"),
        Scale.of_decades("condition number of X"),
        Scale("correct digits", (-0.3, 16.3)),
        [GREY, EXACT, DESCENT],
        400,
    ).show("Correct digits of three methods, as the features grow alike.")
    notice(found.finding)
    st.caption(
        "The condition number grows as the features come to look alike. Inverting XᵀX loses about "
        f"two digits for each factor of ten. Descent has {found.steps:,} steps. The data is "
        "synthetic, and the true answer is worked out in exact fractions."
    )
