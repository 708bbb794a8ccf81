"""The pictures of the Multivariate path."""

from collections.abc import Iterable

import streamlit as st

from core import DataError
from core.common.arrays import Vector
from core.common.wording import listing, number, quote, x_symbols
from core.teaching.lessons import Readings, features
from core.teaching.lessons.lines import walk
from core.teaching.pictures import paths, worked
from core.teaching.pictures.scene import padded
from core.textbook.scaling import SCALINGS

from ...analysis import Analysis
from ...charts import Mark, Scale, bar_chart, contour_chart, line_chart, scatter_chart, trough_chart
from ...charts.colours import EXACT, OWN
from ...latex import MOST_SHOWN, factor, first_few, matrix, tex
from .visit import Visit

HEIGHT = 300
MOST_OFFERED_ROWS = 30


def _pick_row(visit: Visit, analysis: Analysis, most: int) -> int:
    numbers = [analysis.scene.row_number(i) for i in range(min(analysis.examples.m, most))]
    return numbers.index(int(visit.slider("Row", numbers, numbers[0])))


def _name_columns(analysis: Analysis) -> None:
    names = analysis.examples.encoder.names
    pairs = zip(x_symbols(len(names))[: MOST_SHOWN - 1], names, strict=False)
    meanings = listing(f"{x} is {quote(name)}" for x, name in pairs)
    st.caption(f"After the ones in X, {meanings}.")


def contributions(visit: Visit) -> Readings:
    analysis = visit.analysis()
    row = features.Row(analysis.problem, _pick_row(visit, analysis, MOST_OFFERED_ROWS))
    title = "weight × feature: its part of the prediction"
    bar_chart(row.bars, title, EXACT).show("The parts of one row's prediction.")
    return {"n": len(row.x) - 1, "prediction": row.prediction, "actual": row.actual}


def _show_product(parts: dict[str, str]) -> None:
    """Matrices side by side, each with its name below. On a narrow screen they wrap."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for name, numbers in parts.items():
            st.latex(rf"\underset{{\textstyle {name}}}{{{numbers}}}", width="content")


def _spell_out(factors: Vector, names: Iterable[str], result: float) -> None:
    products = [rf"{factor(x)} \times {name}" for x, name in zip(factors, names, strict=True)]
    total = " + ".join(first_few(products, r"\cdots"))
    st.markdown(f"The orange row says: ${total} = {tex(result)}$")


def design_matrix(visit: Visit) -> Readings:
    analysis = visit.analysis()
    at = _pick_row(visit, analysis, worked.SHOWN_ROWS)
    row, X = features.Row(analysis.problem, at), worked.first_rows(analysis.problem)[0]
    _show_product(
        {
            r"\text{first rows of } X": matrix(X, at),
            r"\theta": matrix(row.weights),
            r"X\theta": "= " + matrix(features.predictions(analysis.problem, len(X)), at),
        }
    )
    _spell_out(row.x, map(factor, row.weights), row.prediction)
    _name_columns(analysis)
    return {"columns": len(row.x)}


def valley(visit: Visit) -> Readings:
    steps = int(visit.slider("Steps of descent", (3, 10, 30, 100, 1000, 10_000, 100_000), 30))
    analysis = visit.analysis()
    trials = analysis.result(paths.scaling_trials, analysis.problem)
    if "none" not in trials:
        raise DataError("Without scaling, its features are beyond a computer's numbers.")
    maps = st.container(horizontal=True, gap="large")
    for key, title in {"none": "Without scaling", "zscore": "With scaling"}.items():
        landscape, path, _ = analysis.result(walk, trials[key].problem, steps, True)
        with maps.container(width=HEIGHT + 50, gap="xsmall"):
            st.markdown(f"**{title}:** {trials[key].steps} steps")
            contour_chart(
                landscape, analysis.parameters, {"descent": path}, height=HEIGHT + 30
            ).show(f"{title}: the contours, and the path of descent.")
    st.caption(
        "Orange is descent, and the cross is the bottom. The intercept moves too, but is not on "
        "these maps. While it lags behind, the path can slide past the cross."
    )
    raw, scaled = trials["none"], trials["zscore"]
    return {
        "raw_J": raw.problem.exact.cost,
        "J": scaled.problem.exact.cost,
        "raw_condition": raw.condition,
        "condition": scaled.condition,
    }


def scalings(visit: Visit) -> Readings:
    by_name = {SCALINGS[key].capitalize(): key for key in reversed(SCALINGS)}
    name = visit.choice("Scaling", list(by_name), next(iter(by_name)))
    visit.sandbox.settings["scaling"] = by_name[name]
    analysis = visit.analysis()
    problem, (first, second, *_) = analysis.problem, analysis.scene.axes
    points, ends = features.scaled_pair(problem, analysis.scene)
    x, y = Scale(first.title, ends), Scale(second.title, ends)
    with st.container(width=HEIGHT + 60):
        scatter_chart(points, x, y, EXACT, HEIGHT + 40, [Mark(x=0), Mark(y=0)]).show(
            "The rows, placed by two features after scaling."
        )
    return {"shift": worked.shifts(problem.basis)[0], "scale": problem.basis.scale[0]}


def pick_candidate(visit: Visit, label: str, found: dict[str, features.Candidate]) -> Readings:
    plain = next(iter(found))
    chosen = visit.choice(label, list(found), plain, format_func=quote)
    costs = {name: candidate.cost for name, candidate in found.items()}
    return {"chosen": chosen, "costs": costs, "J": costs[chosen], "plain_J": costs[plain]}


def new_features(visit: Visit) -> Readings:
    analysis = visit.analysis()
    scene, target = analysis.scene, analysis.settings.target
    found = analysis.result(features.with_new_features, analysis.problem, scene)
    readings, ends = pick_candidate(visit, "New feature", found), padded(scene.y, 0.15)
    line_chart(
        {"a perfect prediction": features.diagonal(ends)},
        Scale(f"real {target}", ends),
        Scale(f"predicted {target}", ends),
        EXACT,
        HEIGHT,
        points=found[readings["chosen"]].against_actual(scene),
    ).show("Each row's prediction against its real value.")
    return readings


def solve(visit: Visit) -> Readings:
    analysis = visit.analysis()
    step, size = analysis.result(worked.work_exact_step, analysis.problem), len(analysis.parameters)
    if size < 2:
        raise DataError("No feature varies.")
    at = int(visit.slider("Equation", range(1, min(size, MOST_SHOWN) + 1), 1)) - 1
    _show_product(
        {
            r"X^\top X": matrix(step.square, at),
            r"\theta": matrix(step.change),
            r"X^\top y": "= " + matrix(step.right, at),
        }
    )
    _spell_out(
        step.square[at], (analysis.notation.latex(j, size) for j in range(size)), step.right[at]
    )
    st.caption(
        "The top left entry pairs the ones with themselves, so it counts the "
        f"{analysis.examples.m:,} rows. {step.finding}"
    )
    _name_columns(analysis)
    return {}


def twins(visit: Visit) -> Readings:
    analysis = visit.analysis()
    found, (_, first, second) = features.Twins(analysis.problem), analysis.notation.names(3)
    stops = found.stops
    readings = found.readings(visit.slider(f"Weight {first}", stops, stops[len(stops) // 2]))
    ends = stops[0], stops[-1]
    with st.container(width=2 * HEIGHT):
        trough_chart(
            found.level(0),
            [found.level(ring) for ring in (-4, -3, -2, -1, 1, 2, 3, 4)],
            Scale(f"{first}: weight of the first copy", ends, roomy=True),
            Scale(f"{second}: weight of the second copy", ends, roomy=True),
            Mark(readings["first"], readings["second"], f"J = {number(readings['J'], 5)}", OWN),
            HEIGHT,
        ).show("The cost over the two copies' weights has straight contours.")
    st.caption("The blue line is the floor. The cost rises on both sides of it.")
    return readings
