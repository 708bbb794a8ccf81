"""What scaling does to the shape of the cost, and so to the pace of descent."""

import streamlit as st

from core.common.wording import number
from core.teaching.pictures.landscape import Landscape, default_pair
from core.teaching.pictures.paths import SCALING_STEPS, scaling_finding, scaling_map, scaling_trials
from core.textbook.scaling import SCALINGS

from ..analysis import Analysis
from ..charts import contour_chart
from ..widgets import notice, remembered, table


def before_and_after(analysis: Analysis) -> None:
    trials = analysis.result(scaling_trials, analysis.problem)
    after = "zscore" if analysis.settings.scaling == "none" else analysis.settings.scaling
    stage = st.container()
    notice(scaling_finding(trials, after))
    table(
        ["Scaling", "Condition number", "Safe α", "Steps to 6 digits"],
        (
            [SCALINGS[k], number(t.condition, 3), number(t.alpha), t.steps]
            for k, t in trials.items()
        ),
    )
    st.caption(
        "The condition number is the cost's steepest curvature over its flattest: 1 is a round "
        f"bowl. Each map is a slice through two parameters, with the first {SCALING_STEPS} steps. "
        "Its two axes span the same range, so a thin valley shows as nearly parallel lines. All "
        "of this is plain descent, from zeros."
    )
    pair, shown = _pick_landscape(analysis).pair, [key for key in ("none", after) if key in trials]
    for column, key in zip(stage.columns(2), shown, strict=False):
        with column:
            st.markdown(f"**{SCALINGS[key].capitalize()}**")
            landscape, path = analysis.result(scaling_map, trials[key].problem, pair)
            contour_chart(landscape, analysis.parameters, {"descent": path}).show(
                f"Contours and the path of descent, with {SCALINGS[key]}."
            )


def _pick_landscape(analysis: Analysis) -> Landscape:
    """With more than two parameters, the learner chooses which two the contours cut through."""
    if analysis.problem.basis.size <= 2:
        return analysis.landscape()
    titles = [
        f"{p}: {term}" for p, term in zip(analysis.parameters, analysis.exact.names, strict=True)
    ]
    pair: list[int] = []
    labels = "Contours across", "Contours up"
    sides = zip(st.columns(2), labels, default_pair(analysis.problem), strict=True)
    for column, label, default in sides:
        options = [j for j in range(len(titles)) if j not in pair]
        key, usual = f"{label}.{analysis.choices.key}", default if default in options else None
        selector = remembered(key, options, usual)
        pair.append(column.selectbox(label, format_func=titles.__getitem__, **selector))
    return analysis.landscape((pair[0], pair[1]))
