"""Colours, and a short way to write a layered chart.

Fields have fixed names and the numbers travel apart from the spec. So no column name can
break a chart, and a new fit redraws one without rebuilding it.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import streamlit as st

Spec = dict[str, Any]
# Named data sets, each a mapping of fields to arrays or single values.
Data = Mapping[str, Any]

# Each is legible on both the light and the dark background.
DESCENT, EXACT, GREY, WRONG = "#E0701A", "#3584E4", "#868C94", "#E5484D"
TEAL, PURPLE = "#1A9E8F", "#A565D6"
CLASS_COLOURS = [TEAL, PURPLE]
# Colour is never the only cue: the exact solution is also dashed, or a cross.
DASHED = [7, 4]
DASHES = [[1, 0], DASHED, [2, 3], [10, 3, 2, 3], [14, 4], [4, 8]]
NUMBERS = ",.8~g"
YEARS_UNMARKED = "abs(datum.value) < 1e4 ? replace(datum.label, ',', '') : datum.label"
CANVAS = {"usermeta": {"embedOptions": {"renderer": "canvas"}}}  # Many cells draw faster so.
CONFIG = {
    "aria": False,  # The chart as a whole has a text alternative.
    "axis": {
        "titleLimit": 330,
        "labelOverlap": "greedy",
        "labelSeparation": 6,
        "grid": False,
        "domain": True,
        "ticks": True,
        "domainColor": "#8888",
        "tickColor": "#8888",
        "labelPadding": 3,
        "titlePadding": 8,
    },
    "legend": {
        "orient": "bottom",
        "title": None,
        "labelLimit": 220,
        "symbolOpacity": 1,
        "offset": 4,
        "padding": 0,
    },
    "view": {"stroke": None},
}


def axis(title: str, domain: Sequence[float] | None = None, **scale: Any) -> Spec:
    fixed: Spec = (
        {} if domain is None else {"domain": [float(end) for end in domain], "nice": False}
    )
    ticks = {"format": NUMBERS, "labelExpr": YEARS_UNMARKED, "tickCount": 5}
    fixed |= {} if scale.get("type") == "log" else {"zero": False}
    return {"type": "quantitative", "title": title, "scale": fixed | scale, "axis": ticks}


def category_axis() -> Spec:
    return {"type": "nominal", "sort": None, "title": None, "axis": {"labelLimit": 150}}


def with_ticks(spec: Spec, **ticks: Any) -> Spec:
    return spec | {"axis": spec["axis"] | ticks}


def steps_axis(last: int) -> Spec:
    """A long run gets a log scale, or its early steps would vanish."""
    if last <= 100:
        return with_ticks(axis("step", nice=False), tickMinStep=1)
    decades = [0, *(10**power for power in range(8))]
    return with_ticks(
        axis("step (log scale)", type="symlog", nice=False), values=decades, tickCount=9
    )


def log_axis(title: str) -> Spec:
    """Labelled at powers of ten."""
    spec = axis(f"{title} (log scale)", type="log", nice=False, padding=10)
    return with_ticks(spec, values=[10.0**power for power in range(-6, 13)], tickCount=20)


def size_axis(title: str, values: np.ndarray) -> Spec:
    """For costs and errors: a log scale where they span a wide range above zero."""
    least, greatest = np.min(values), np.max(values)
    if least > 0 and greatest / 30 > least:
        return axis(f"{title} (log scale)", type="log", nice=False, padding=18)
    return axis(title, padding=18, nice=False)


def layer(data: str, mark: str, encoding: Spec | None = None, **style: Any) -> Spec:
    """A mark on the fields x and y of a named data set. A channel set to None is left out."""
    channels = {"x": field("x"), "y": field("y")} | (encoding or {})
    return {
        "data": {"name": data},
        "mark": {"type": mark, "clip": True, "tooltip": None, "aria": False} | style,
        "encoding": {name: value for name, value in channels.items() if value is not None},
    }


def field(name: str, kind: str = "quantitative", **more: Any) -> Spec:
    return {"field": name, "type": kind} | more


def where(spec: Spec, condition: str) -> Spec:
    return spec | {"transform": [*spec.get("transform", []), {"filter": condition}]}


def lines(data: str, **style: Any) -> Spec:
    """Separate `line`s, each drawn in its own `order`."""
    return layer(
        data, "line", {"detail": field("line", "nominal"), "order": field("order")}, **style
    )


def series(names: Sequence[str], colours: Sequence[str], second_cue: str = "strokeDash") -> Spec:
    """Channels that tell each `name` apart by colour, and by dash or shape."""
    cues = DASHES if second_cue == "strokeDash" else ["circle", "triangle-up", "square", "diamond"]
    legend: Spec = {"columns": min(len(names), 2), "title": None}
    if second_cue == "strokeDash":
        legend |= {"symbolType": "stroke", "symbolSize": 500, "symbolStrokeWidth": 2}
    return {
        channel: field(
            "name", "nominal", scale={"domain": list(names), "range": list(looks)}, legend=legend
        )
        for channel, looks in (("color", colours), (second_cue, cues[: len(names)]))
    }


def shading(data: str, colours: Sequence[str]) -> Spec:
    """Cells coloured by their `p`, from 0 to 1."""
    stops = np.linspace(0, 1, len(colours)).tolist()
    fill = field("p", scale={"domain": stops, "range": colours, "interpolate": "rgb"}, legend=None)
    corners = {"x2": {"field": "x2"}, "y2": {"field": "y2"}}
    return layer(data, "rect", corners | {"fill": fill}, opacity=0.35)


def labels(data: str, **style: Any) -> Spec:
    return layer(
        data,
        "text",
        {"text": field("name", "nominal")},
        **({"fontSize": 12, "clip": False} | style),
    )


def rule_label(data: str, colour: str) -> Spec:
    """The `name` of an upright rule, beside its top."""
    text = labels(data, color=colour, align="right", dx=-5)
    text["encoding"]["y"] = {"value": 10}
    return text


def readout(data: str, colour: str) -> Spec:
    """A line of `text` above the chart's top left corner."""
    corner = {"x": {"value": 0}, "y": {"value": -10}, "text": field("text", "nominal")}
    return layer(
        data, "text", corner, color=colour, align="left", fontSize=14, fontWeight=600, clip=False
    )


def rule(data: str, channel: str, **style: Any) -> Spec:
    """A line across the whole chart, at a given x or a given y."""
    return layer(data, "rule", {"y" if channel == "x" else "x": None}, **style)


def chart(layers: Sequence[Spec], x: Spec, y: Spec, height: int = 280, **more: Any) -> Spec:
    def placed(spec: Spec) -> Spec:
        encoding = dict(spec["encoding"])
        for name, scale in (("x", x), ("y", y)):
            if "field" in encoding.get(name, {}):
                encoding[name] = encoding[name] | scale
        return spec | {"encoding": encoding}

    return {"layer": [placed(spec) for spec in layers], "height": height} | more


def panels(charts: Sequence[Spec], width: int = 270, **more: Any) -> Spec:
    """Charts that share controls. They sit in a row, and wrap on a narrow screen."""
    fit = f"max(1, floor(containerSize()[0] / {width + 62}))"
    return {
        # Without this name (which is never fetched) the browser takes a `concat` for plain Vega.
        "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
        "concat": [each | {"width": width} for each in charts],
        "columns": {"signal": fit},
        "spacing": 16,
        "autosize": {"type": "pad"},
        "resolve": {"scale": dict.fromkeys(("color", "shape", "strokeDash"), "independent")},
    } | more


def draw(spec: Spec, data: Data, alt: str, **options: Any) -> Any:
    """`alt` is part of the spec, so changing numbers belong in the sentence under the chart."""
    datasets = {name: _arrow(columns) for name, columns in data.items()}
    whole = spec | {
        "datasets": datasets,
        "config": CONFIG,
        "padding": {"bottom": 2, "top": 4, "right": 4},
    }
    return st.vega_lite_chart(spec=whole, width="stretch", alt=alt, **options)


def _arrow(columns: Mapping[str, Any]) -> bytes:
    arrays = np.broadcast_arrays(*map(np.atleast_1d, columns.values()))
    # Whole numbers travel as floats: JavaScript cannot mix 64-bit integers with others.
    typed = [a.astype(float) if a.dtype.kind in "iu" else a for a in arrays]
    table, sink = pa.table(dict(zip(columns, typed, strict=True))), pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue().to_pybytes()


def draw_histogram(
    edges: np.ndarray, counts: np.ndarray, title: str, colour: str, height: int
) -> None:
    bars = layer(
        "bins", "rect", {"x2": {"field": "x2"}, "y2": {"datum": 0}}, color=colour, opacity=0.8
    )
    spec = chart(
        [bars], axis(title, nice=False), with_ticks(axis("rows", zero=True), tickMinStep=1), height
    )
    draw(spec, {"bins": {"x": edges[:-1], "x2": edges[1:], "y": counts}}, f"Histogram of {title}.")
