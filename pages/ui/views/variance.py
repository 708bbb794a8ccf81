"""How much the fit depends on which rows it happened to get."""

import streamlit as st

from core.common.wording import sentences
from core.teaching.pictures import refitted
from core.teaching.pictures.picture import Picture

from ..analysis import Analysis
from ..charts import fit_chart
from ..widgets import notice


def variance(analysis: Analysis) -> None:
    scene = analysis.scene
    found = analysis.result(refitted.variance, analysis.problem, scene)
    picture = Picture(scene, scene.axes[0])
    fit_chart(picture, picture.shape(analysis.exact), height=380, refits=found.curves).show(
        "Many refits around the real fit."
    )
    notice(found.finding)
    st.caption(
        sentences(
            f"Each of the {found.times} thin curves is fitted to {found.m:,} rows drawn at random "
            "from yours, with repeats. The dashed one is the real fit.",
            "Other features are held at typical values." if picture.is_slice else "",
            scene.note,
        )
    )
