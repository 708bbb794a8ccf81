"""How sure the coefficients are, and what the misses look like."""

import numpy as np
import streamlit as st

from core.common.wording import names, number, quote
from core.inference import Uncertainty
from core.teaching.pictures.distributions import histogram, residual_patterns

from ..analysis import Analysis
from ..charts import (
    Mark,
    Scale,
    histogram_chart,
    interval_chart,
    scatter_chart,
)
from ..charts.colours import EXACT
from ..widgets import notice, remembered, table

MOST_DRAWN = 25


def intervals(analysis: Analysis) -> None:
    if analysis.settings.l2:
        st.button("Set λ to 0", on_click=analysis.choices.change, kwargs={"l2": 0.0})
    found = analysis.result(Uncertainty.of, analysis.problem).coefficients()
    weights, spread = found.iloc[1:], analysis.problem.design.standard.scale
    unsure = weights.index[(weights["low"] <= 0) & (weights["high"] >= 0)]
    story = (
        f"Zero lies inside the interval for {names(unsure)}: given the other features, these rows "
        "cannot tell whether the effect is up or down."
        if len(unsure)
        else "No weight's interval includes zero, so the direction of every effect is clear."
    )
    effects = weights.mul(spread, axis=0).head(MOST_DRAWN)
    interval_chart(
        list(effects.index),
        effects["coefficient"].to_numpy(),
        effects["low"].to_numpy(),
        effects["high"].to_numpy(),
        f"change in {analysis.examples.target.name} per σ of the term",
    ).show("Each term's effect, with its 95% interval.")
    notice(story)
    table(["Term", "Coefficient", "Standard error", "95% from", "to"], found.itertuples())
    st.caption(
        "The picture scales each weight by its term's spread σ, so that they can be compared; the "
        "table is in the data's own units. A standard error is how much the coefficient would vary "
        "from one sample of rows to the next, if the misses are independent and of equal spread."
    )


def residuals(analysis: Analysis) -> None:
    scene, target = analysis.scene, analysis.examples.target.name
    predicted = analysis.exact.scores(scene.values)
    misses = scene.y - predicted
    against = {f"predicted {target}": predicted} | {axis.title: axis.values for axis in scene.axes}
    stage = st.container()
    title = st.selectbox("Plot against", width=320, **remembered("residuals", list(against)))
    bend, fan = residual_patterns(against[title], misses, scene.y)
    if bend:
        story = f"The misses curve along {quote(title)}, so a power or a product is missing."
    elif fan:
        story = f"The misses change in size along {quote(title)}, so intervals are less reliable."
    else:
        story = "The misses show no clear curve or fan here, which is what a good fit leaves."
    story += f" The largest shown is {number(misses[np.abs(misses).argmax()])}."

    left, right = stage.columns([3, 2])
    miss_title = f"actual − predicted {target}"
    with left:
        points = {"x": against[title], "y": misses, "tip": analysis.picture.tips}
        scatter_chart(points, Scale(title), Scale(miss_title), EXACT, 320, [Mark(y=0.0)]).show(
            "The residuals of the exact fit."
        )
    with right:
        histogram_chart(*histogram(misses), miss_title, EXACT, 320).show("The residuals' spread.")
    with stage:
        notice(story)
    st.caption(f"A residual is what the exact fit missed on one row.{analysis.plot_note}")
