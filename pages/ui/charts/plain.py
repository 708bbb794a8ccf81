"""The everyday charts: lines, dots, bars and intervals."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from core.common.wording import count, number
from core.teaching.pictures.contours import Columns, stack
from core.validation import Errors

from .colours import EXACT, GREY, PURPLE
from .figure import Data, Figure, Plane, Scale, blank
from .library import alt
from .marks import Mark, mark_data, mark_layers, rows, told_apart

# Each line's name, with its x and y.
Curves = Mapping[str, Columns]
LABELS = Scale("", kind="labels")


def named_lines(curves: Curves) -> Columns:
    parts = (
        curve | {"name": np.array(name), "order": np.arange(len(curve["x"]))}
        for name, curve in curves.items()
    )
    return stack(parts, "x", "y", "name", "order")


def _line_layers(plane: Plane) -> list[alt.Chart]:
    colour = alt.ExprRef("datum.colour")
    return [
        rows(plane).mark_circle(color=GREY, size=34, opacity=0.6, clip=True),
        told_apart(plane.at("faint").mark_line(opacity=0.3, clip=True)),
        told_apart(plane.at("series").mark_line(strokeWidth=2.2, clip=True)),
        plane.at("lines")
        .mark_line(color=blank("colour"), strokeWidth=blank("width"), clip=True)
        .encode(detail="name:N", order="order:Q", tooltip="name:N"),
        rows(plane, "dots").mark_circle(color=colour, size=50, opacity=1, clip=True),
        *mark_layers(plane),
    ]


def line_chart(
    curves: Curves,
    x: Scale,
    y: Scale,
    colours: str | Sequence[str],
    height: int = 340,
    *,
    marks: Sequence[Mark] = (),
    dotted: bool = False,
    faint: Curves | None = None,
    points: Columns | None = None,
) -> Figure:
    """With a colour for each curve there is a legend. With one for all there is none."""
    lines = named_lines(curves)
    data = {"lines" if isinstance(colours, str) else "series": lines, **mark_data(marks)}
    if dotted:
        dots = zip(lines["name"], lines["x"], lines["y"], strict=True)
        tips = [f"{name}: {number(up)} at {x.title} {number(along)}" for name, along, up in dots]
        lengths = [len(curve["x"]) for curve in curves.values()]
        shades = np.repeat(np.resize(colours, len(curves)), lengths)
        data["dots"] = lines | {"tip": np.array(tips), "colour": shades}
    if faint:
        data["faint"] = named_lines(faint)
    if points:
        data["points"] = points
    return Figure.of(
        _line_layers,
        x,
        y,
        data,
        height,
        names=list(curves),
        colour=colours,
        colours=colours,
        width=2.5 if len(curves) == 1 else 1.5,
    )


def error_chart(
    stops: Sequence[float],
    errors: Errors,
    x: Scale,
    title: str,
    marks: Sequence[Mark] = (),
    unseen_name: str = "unseen rows",
) -> Figure:
    """Training and unseen error at each stop that has both."""
    known = errors.ranked
    training, unseen = errors.training[known], errors.validation[known]
    # A wild overfit would flatten everything else, so it runs off the top.
    top = max(min(unseen.max(), max(8 * unseen.min(), 1.2 * training.max())), training.max()) or 1.0
    curves = {
        name: {"x": np.array(stops)[known], "y": np.minimum(y, 3 * top)}
        for name, y in (("training rows", training), (unseen_name, unseen))
    }
    y = Scale(title, (0, 1.1 * top))
    return line_chart(curves, x, y, [GREY, PURPLE], marks=marks, dotted=True)


def _scatter_layers(plane: Plane) -> list[alt.Chart]:
    dots = rows(plane).mark_circle(color=blank("colour"), size=32, opacity=0.65)
    # Rows with the same label would sit on top of each other.
    band = alt.Scale(domain=[-2, 2])
    dots = dots.transform_calculate(
        across="sin(datum.index * datum.index)", up="cos(datum.index * datum.index * 3)"
    )
    if plane.x_kind == "labels":
        dots = dots.encode(alt.XOffset("across:Q", scale=band))
    if plane.y_kind == "labels":
        dots = dots.encode(alt.YOffset("up:Q", scale=band))
    return [*mark_layers(plane), dots]


def scatter_chart(
    points: Columns, x: Scale, y: Scale, colour: str, height: int, marks: Sequence[Mark] = ()
) -> Figure:
    """`points` has x, y and a tip for each row."""
    data = {"points": points | {"index": np.arange(len(points["x"]))}, **mark_data(marks)}
    return Figure.of(_scatter_layers, x, y, data, height, colour=colour)


def _bin_layers(plane: Plane) -> list[alt.Chart]:
    bins = rows(plane, "bins").mark_rect(color=blank("colour"), opacity=0.8)
    return [bins.encode(x2="x2", y2=alt.datum(0))]


def histogram_chart(
    edges: np.ndarray, counts: np.ndarray, title: str, colour: str, height: int
) -> Figure:
    tips = [
        f"{count(rows, 'row')} from {number(low)} to {number(high)}"
        for rows, low, high in zip(counts, edges, edges[1:], strict=False)
    ]
    data: Data = {"bins": {"x": edges[:-1], "x2": edges[1:], "y": counts, "tip": tips}}
    x, y = Scale(title, (edges[0], edges[-1])), Scale("rows", from_zero=True, whole_numbers=True)
    return Figure.of(_bin_layers, x, y, data, height, colour=colour)


def _bar_layers(plane: Plane) -> list[alt.Chart]:
    return [rows(plane, "bars").mark_bar(color=blank("colour"), opacity=0.85)]


def bar_chart(
    bars: Mapping[str, float], title: str, colour: str, height: int = 0, labels_title: str = ""
) -> Figure:
    tips = [f"{name}: {number(value)}" for name, value in bars.items()]
    data: Data = {"bars": {"x": list(bars.values()), "y": list(bars), "tip": tips}}
    x, y = Scale(title, from_zero=True), Scale(labels_title, kind="labels")
    return Figure.of(_bar_layers, x, y, data, height or 80 + 30 * len(bars), colour=colour)


def _interval_layers(plane: Plane) -> list[alt.Chart]:
    colour = alt.ExprRef("datum.colour")
    return [
        *mark_layers(plane),
        rows(plane, "spans").mark_rule(color=colour, strokeWidth=3).encode(x2="x2"),
        rows(plane, "middles").mark_circle(color=colour, size=80, opacity=1),
    ]


def interval_chart(effects: pd.DataFrame, x: Scale, no_effect: float = 0.0) -> Figure:
    """A line from low to high for each named row, with a dot at its coefficient.

    One that takes in `no_effect` is grey.
    """
    names = list(effects.index)
    middle, low, high = effects[["coefficient", "low", "high"]].to_numpy().T
    tips = [
        f"{name}: {number(value)}, from {number(least)} to {number(most)}"
        for name, value, least, most in zip(names, middle, low, high, strict=True)
    ]
    colours = np.where((low <= no_effect) & (no_effect <= high), GREY, EXACT)
    shared: dict[str, ArrayLike] = {"y": names, "tip": tips, "colour": colours}
    data = {
        "spans": shared | {"x": low, "x2": high},
        "middles": shared | {"x": middle},
        **mark_data([Mark(x=no_effect)]),
    }
    return Figure.of(_interval_layers, x, LABELS, data, 80 + 24 * len(names))
