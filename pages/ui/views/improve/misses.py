"""What the model missed: the pattern, the worst rows, and those that pull hardest at it."""

from functools import partial

import streamlit as st

from core.assessment import is_skewed
from core.common.wording import count, quote, sentences
from core.misses import misses
from core.teaching.pictures import diagnosis

from ... import tables
from ...analysis import Analysis
from ...charts import Mark, Scale, histogram_chart, scatter_chart
from ...charts.colours import EXACT
from ...waiting import working
from ...widgets import notice, remembered, showing
from ...workspace import store
from ...workspace.value import Row
from .parts import line, pick_part

ROWS_LISTED = 6
WORST, INFLUENTIAL = "The worst misses", "The most influential"


def show(analysis: Analysis) -> None:
    if not analysis.family.classifies:
        _residuals(analysis)
        _offer_log(analysis)
    _rows(analysis)


def _residuals(analysis: Analysis) -> None:
    scene, stage = analysis.scene, st.container()
    target = diagnosis.fitted_name(analysis.examples.target)
    against = {f"predicted {target}": None} | {axis.title: axis for axis in scene.axes}
    title = st.selectbox("Plot against", width=320, **remembered("residuals", list(against)))
    found = analysis.result(diagnosis.residuals, analysis.problem, scene, against[title])
    left, right = stage.columns([3, 2])
    miss_title = f"actual − predicted {target}"
    with left:
        chart = scatter_chart(
            found.points, Scale(title), Scale(miss_title), EXACT, 280, [Mark(y=0)]
        )
        chart.show("The residuals of the exact fit.")
    with right:
        histogram_chart(*found.histogram, miss_title, EXACT, 280).show("The residuals' spread.")
    with stage:
        notice(found.finding)
        st.caption(sentences("A residual is what the exact fit missed on one row.", scene.note))


def _offer_log(analysis: Analysis) -> None:
    s, choices = analysis.settings, analysis.choices
    skewed = analysis.result(is_skewed, analysis.examples) and choices.has_logarithm(s.target)
    if not (skewed or s.log_target):
        return
    st.toggle(
        f"Fit the logarithm of {quote(s.target)}",
        **showing(f"logged.{choices.key}", s.log_target, lambda on: choices.change(log_target=on)),
    )
    st.caption(
        sentences(
            "It has a long tail upwards, so a few large rows rule the fit." if skewed else "",
            "On a log scale, a 10% miss counts the same for every row. The scores stay in the "
            "target's own units, so they can be compared.",
        )
    )


def _rows(analysis: Analysis) -> None:
    source, problem = analysis.source, analysis.overall
    st.header("Rows to look at", anchor=False)
    part = pick_part("misses", [WORST, INFLUENTIAL])
    with working("Weighing each row"):
        found = analysis.result(misses, problem, analysis.fit)
    rows = found.worst(ROWS_LISTED) if part == WORST else found.most_influential(ROWS_LISTED)
    listed = diagnosis.missed_rows(analysis.scene, found, rows)
    with st.container(gap="xsmall"):
        for missed in listed:
            row = source.edited.row(missed.number - 1)
            with line(f"row-{missed.number}", missed.miss, missed.cells, wrap=False):
                st.button(
                    "Leave out",
                    f"leave.{source.identity}.{row}",
                    on_click=partial(_edit, source.identity, left_out=(row,)),
                )
    if not listed:
        st.markdown("There is none: the fit is perfect, or has no minimum to move.")
    st.caption(
        "Influence is Cook's distance: how far all the predictions move if the row is left out. "
        "Above 1, one row is steering the fit. Leave a row out if it is a mistake or does not "
        "belong, and not because it is hard."
    )
    _left_out(analysis)


def _left_out(analysis: Analysis) -> None:
    source = analysis.source
    if not (rows := source.left_out):
        return
    st.markdown(
        f"**{count(len(rows), 'row')} left out.** Scores are now of other rows than before, so a "
        "lower one does not show that the model is better. A test set that you leave as it is can "
        "show that."
    )
    with st.container(horizontal=True):
        st.button("Undo", icon=":material/undo:", on_click=tables.undo, args=(source.identity,))
        st.button("Put all back", on_click=partial(_edit, source.identity, put_back=rows))


def _edit(identity: str, left_out: tuple[Row, ...] = (), put_back: tuple[Row, ...] = ()) -> None:
    with store.refusing():
        tables.edit(identity, left_out=left_out, put_back=put_back)
