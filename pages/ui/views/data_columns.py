"""Each column: its type, its blanks, its spread, and how it relates to the target."""

import numpy as np
import streamlit as st

from core import DataError
from core.common.arrays import sample_rows
from core.common.wording import quote
from core.data.columns import ColumnProfile, gives_away, strength
from core.data.features import Date, feature_for
from core.data.profile import SAMPLE
from core.teaching.pictures.distributions import histogram
from core.teaching.pictures.picture import row_tips
from core.teaching.pictures.scene import MOST_POINTS

from ..charts import (
    Scale,
    bar_chart,
    histogram_chart,
    scatter_chart,
)
from ..charts.colours import GREY
from ..settings import Choices
from ..sources import Source
from ..topics import TOPICS
from ..widgets import notice, percent, remembered, table

MOST_LABELS = 12


def _title(source: Source, name: str) -> str:
    feature = feature_for(name, source.profile.sample)
    return feature.title if isinstance(feature, Date) else name


def _shown(source: Source, profile: ColumnProfile, rows: np.ndarray) -> tuple[np.ndarray, Scale]:
    """A column's cells in some rows of the sample, with an axis for them."""
    if profile.kind != "label":
        return profile.values[rows], Scale(_title(source, profile.name))
    cells = source.profile.sample[profile.name].iloc[rows].astype(str)
    common = cells.value_counts().index[:MOST_LABELS]
    cells = cells.where(cells.isin(common), "(others)")
    return cells.to_numpy(str), Scale(profile.name, kind="labels")


def _distribution(source: Source, profile: ColumnProfile, height: int) -> None:
    known = np.flatnonzero(np.isfinite(profile.values))
    if not len(known):
        st.caption(f"{quote(profile.name)} has no values to draw.")
    elif profile.kind != "label":
        title = _title(source, profile.name)
        histogram_chart(*histogram(profile.values), title, GREY, height).show(
            f"Histogram of {title}."
        )
    else:
        labels, counts = np.unique(_shown(source, profile, known)[0], return_counts=True)
        bars = dict(zip(labels, counts, strict=True))
        bar_chart(bars, "rows", GREY, height, profile.name).show(f"Rows by {profile.name}.")


def gallery(source: Source) -> None:
    """The spread of the last few sensible columns."""
    profiles = [p for p in source.profile.columns.values() if not p.objection][-4:]
    for column, profile in zip(st.columns(4), profiles, strict=False):
        with column:
            _distribution(source, profile, 160)


def _usual_target(source: Source) -> str | None:
    for topic in (TOPICS["multivariate"], TOPICS["logistic"]):
        try:
            return Choices(topic, source.identity).settings().target
        except DataError:
            continue
    return None


def columns(source: Source) -> None:
    profiles, key = source.profile.columns, source.identity
    left, right = st.columns(2)
    with right:
        selector = remembered(f"target.data.{key}", list(profiles), _usual_target(source))
        target = profiles[st.selectbox("Against the target", **selector)]
    shares = {name: strength(p, target) for name, p in profiles.items() if p is not target}
    sensible = [name for name in shares if not profiles[name].objection]
    with left:
        best = max(sensible, key=shares.__getitem__, default=None)
        column = profiles[
            st.selectbox("Column", **remembered(f"column.{key}", list(profiles), best))
        ]
        _distribution(source, column, 280)
    with right:
        _relation(source, column, target)
    if best:
        notice(
            f"On its own, {quote(best)} goes most closely with {quote(target.name)}:"
            f" {percent(shares[best])} of the variation is shared."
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
    m = len(source.table.frame)
    st.caption(
        "The share is the R² of a straight line, or of group means for labels, so it can miss a"
        " curve."
        + f" It and the histograms use a sample of {SAMPLE:,} rows." * (m > SAMPLE)
        + f" The dots are a sample of {MOST_POINTS}." * (m > MOST_POINTS)
    )


def _relation(source: Source, column: ColumnProfile, target: ColumnProfile) -> None:
    both = np.flatnonzero(np.isfinite(column.values) & np.isfinite(target.values))
    if not len(both):
        st.caption("No row has both of these.")
        return
    rows = np.random.default_rng(0).permutation(both)[:MOST_POINTS]
    (x, x_axis), (y, y_axis) = _shown(source, column, rows), _shown(source, target, rows)
    table_rows = sample_rows(len(source.table.frame), SAMPLE)[rows]
    tips = row_tips(source.table.frame, table_rows, [column.name, target.name])
    order = np.lexsort((x, y))  # Labels go on their axis in the order in which they come.
    points = {"x": x[order], "y": y[order], "tip": tips[order]}
    scatter_chart(points, x_axis, y_axis, GREY, 280).show(f"{target.name} against {column.name}.")
