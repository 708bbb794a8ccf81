"""Each column: its type, its blanks, its spread, and how it relates to the target."""

import streamlit as st

from core import DataError
from core.common.wording import percent, quote
from core.data.columns import ColumnProfile, strength
from core.data.giveaways import gives_away
from core.data.profile import SAMPLE
from core.teaching.pictures.columns import Column, relation
from core.teaching.pictures.plotted import histogram

from ..charts import Scale, bar_chart, histogram_chart, scatter_chart
from ..charts.colours import GREY
from ..settings import Choices
from ..sources import Source
from ..topics import TOPICS
from ..widgets import notice, remembered, table


def _scale(column: Column) -> Scale:
    if column.labels:
        return Scale(column.feature.title, kind="labels", labels=list(column.label_counts()))
    return Scale(column.feature.title)


def _distribution(column: Column, height: int) -> None:
    title = column.feature.title
    if column.is_empty:
        st.caption(f"{quote(column.feature.name)} has no values to draw.")
    elif column.labels:
        bar_chart(column.label_counts(), "rows", GREY, height, title).show(f"Rows by {title}.")
    else:
        chart = histogram_chart(*histogram(column.values), title, GREY, height)
        chart.show(f"Histogram of {title}.")


def gallery(source: Source) -> None:
    """The spread of the last few sensible columns."""
    every = source.profile.columns.values()
    profiles = [p for p in every if not p.objection][-4:]
    for column, profile in zip(st.columns(4), profiles, strict=False):
        with column:
            _distribution(Column.of(source.table.frame, profile.name), 160)
    if 0 < len(profiles) < len(every):
        st.caption(f"{len(profiles)} of the {len(every):,} columns. **Columns** draws any of them.")


def _usual_target(source: Source) -> str | None:
    for topic in (TOPICS["multivariate"], TOPICS["logistic"]):
        try:
            return Choices(topic, source.identity).settings().target
        except DataError:
            continue
    return None


def columns(source: Source) -> None:
    frame, profiles, key = source.table.frame, source.profile.columns, source.identity
    left, right = st.columns(2)
    with right:
        selector = remembered(f"target.data.{key}", list(profiles), _usual_target(source))
        target = profiles[st.selectbox("Against the target", **selector)]
    shares = {name: strength(p, target) for name, p in profiles.items() if p is not target}
    sensible = [name for name in shares if not profiles[name].objection]
    with left:
        best = max(sensible, key=shares.__getitem__, default=None)
        name = st.selectbox("Column", **remembered(f"column.{key}", list(profiles), best))
        column = Column.of(frame, name)
        _distribution(column, 280)
    with right:
        _show_relation(source, column, Column.of(frame, target.name))
    sample = f", in a sample of {SAMPLE:,} rows" if len(frame) > SAMPLE else ""
    if best and shares[best] > 1e-9:
        notice(
            f"Of the usable columns, {quote(best)} on its own explains the most of the variation "
            f"in {quote(target.name)}: {percent(shares[best])}{sample}."
        )

    def remark(profile: ColumnProfile) -> str:
        if profile is target:
            return "the target"
        if gives_away(profile, target):
            return "gives the target away"
        return f"not a default feature: {profile.objection}" if profile.objection else ""

    rows = (
        [
            p.name,
            p.kind,
            f"{p.blanks:,}",
            percent(shares[name]) if name in sensible else "",
            remark(p),
        ]
        for name, p in profiles.items()
    )
    table(["Column", "Type", "Blanks", "Shared with the target", "Remark"], rows, words=True)
    st.caption(
        f"The share is the R² of a straight line, or of group means for labels{sample}. It can "
        "miss a curve, and flatters a column with many labels."
    )


def _show_relation(source: Source, column: Column, target: Column) -> None:
    points, rows = relation(source.table.frame, column, target, source.row_numbers)
    if not rows:
        st.caption("No row has both of these.")
        return
    scatter_chart(points, _scale(column), _scale(target), GREY, 280).show(
        f"{target.feature.name} against {column.feature.name}."
    )
    if len(points["x"]) < rows:
        st.caption(
            f"These are {len(points['x']):,} of {rows:,} rows, with the extremes among them."
        )
