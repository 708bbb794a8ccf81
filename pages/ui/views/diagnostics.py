"""How sure the coefficients are, and what the misses look like."""

import numpy as np
import streamlit as st

from core.common.wording import names, number, quote
from core.inference import Uncertainty
from core.teaching.pictures.distributions import histogram, residual_patterns

from ..analysis import Analysis
from ..charts import base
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
    effects = {"x": "coefficient", "low": "low", "x2": "high"}
    data = {k: (weights[column] * spread).to_numpy()[:MOST_DRAWN] for k, column in effects.items()}
    data["y"] = np.array(weights.index[:MOST_DRAWN], dtype=str)
    layers = [
        base.rule("zero", "x", color=base.GREY),
        base.layer(
            "effects",
            "rule",
            {"x": base.field("low"), "x2": {"field": "x2"}},
            color=base.EXACT,
            strokeWidth=3,
        ),
        base.layer("effects", "circle", color=base.EXACT, size=80, opacity=1),
    ]
    x_axis = base.axis(f"change in {analysis.examples.target.name} per σ of the term", padding=12)
    spec = base.chart(layers, x_axis, base.category_axis(), 80 + 30 * len(data["y"]))
    base.draw(
        spec, {"effects": data, "zero": {"x": 0.0}}, "Each term's effect, with its 95% interval."
    )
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
        dots = base.layer("misses", "circle", color=base.EXACT, size=34, opacity=0.6)
        zero = base.rule("zero", "y", color=base.GREY)
        spec = base.chart(
            [zero, dots], base.axis(title, padding=8), base.axis(miss_title, padding=8), 320
        )
        data = {"misses": {"x": against[title], "y": misses}, "zero": {"y": 0.0}}
        base.draw(spec, data, "The residuals of the exact fit.")
    with right:
        base.draw_histogram(*histogram(misses), miss_title, base.EXACT, 320)
    with stage:
        notice(story)
    st.caption(f"A residual is what the exact fit missed on one row.{analysis.plot_note}")
