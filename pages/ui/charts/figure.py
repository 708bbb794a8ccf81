"""From an Altair chart to the page, with each spec built once.

Building a chart takes Altair tens of milliseconds, too long for a slider. So a chart is written
over named data sets with fixed field names, and with a `blank` wherever a title, a range or a
colour goes. Its spec holds nothing of any visitor's, and all of them share it. Drawing fills the
blanks and sends the numbers apart, so no column name is ever parsed as a field or a formula.
"""

from __future__ import annotations

import functools
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import streamlit as st
from numpy.typing import ArrayLike

from .library import alt

# Named data sets. Each maps its fields to arrays, or to single values that are repeated.
Data = Mapping[str, Mapping[str, ArrayLike]]
ScaleKind = Literal["linear", "log", "symlog", "labels"]

YEARS_UNMARKED = "abs(datum.value) < 1e4 ? replace(datum.label, ',', '') : datum.label"
CONFIG = {
    "aria": False,  # The chart as a whole has a text alternative.
    "mark": {"tooltip": None, "aria": False},
    "view": {"stroke": None},
    "axis": {
        "titleLimit": 330,
        "titlePadding": 8,
        "labelOverlap": "greedy",
        "labelSeparation": 6,
        "labelPadding": 3,
        "grid": False,
        "domain": True,
        "domainColor": "#8888",
        "ticks": True,
        "tickColor": "#8888",
    },
    "legend": {
        "orient": "bottom",
        "title": None,
        "labelLimit": 220,
        "symbolOpacity": 1,
        "offset": 4,
        "padding": 0,
    },
}


@dataclass(frozen=True)
class Scale:
    """One side of a chart. Without `ends`, it fits the data."""

    title: str
    ends: Sequence[float] | None = None
    kind: ScaleKind = "linear"
    ticks: Sequence[float] | None = None
    labels: Sequence[str] | None = None  # Their order, if not that of the data.
    label_angle: int | None = None
    from_zero: bool = False
    whole_numbers: bool = False
    straight_below: float | None = None  # Where a symlog scale turns linear.
    roomy: bool = False  # A margin beyond the `ends` too.

    @classmethod
    def of_steps(cls, last: int) -> Scale:
        """A long run gets a log scale, or its early steps would vanish."""
        if last <= 100:
            return cls("step", (0, max(last, 1)), whole_numbers=True)
        return cls("step", (0, last), "symlog", [0, *(10**power for power in range(8))])

    @classmethod
    def of_decades(cls, title: str) -> Scale:
        return cls(title, kind="log", ticks=[10.0**power for power in range(-6, 13)])

    @classmethod
    def of_decades_from_zero(cls, title: str, least: float) -> Scale:
        """A log scale from `least` up, with a place for zero just before it."""
        ticks = [0, *(least * 100**power for power in range(9))]
        return cls(title, kind="symlog", ticks=ticks, straight_below=least / 10)

    @classmethod
    def of_costs(cls, costs: np.ndarray) -> Scale:
        """A log scale where they span a wide range above zero."""
        least, most = costs.min(), costs.max()
        ends = (least, most) if most - least > 1e-6 * most else (0, 2 * most or 1)
        return cls("cost J", ends, "log" if 0 < least < most / 30 else "linear", roomy=True)

    def blanks(self, side: str) -> dict[str, object]:
        values = {
            "title": f"{self.title} (log scale)" if "log" in self.kind else self.title,
            "ends": None if self.ends is None else [float(end) for end in self.ends],
            "ticks": None if self.ticks is None else [float(tick) for tick in self.ticks],
            "labels": self.labels,
            "label_angle": self.label_angle,
            "tick_count": 5 if self.ticks is None else 20,
            "tick_step": 1 if self.whole_numbers else None,
            "straight_below": self.straight_below,
            "from_zero": self.from_zero,
            "padding": 16 if self.roomy or (self.ends is None and not self.from_zero) else None,
        }
        return {f"{side}_{name}": value for name, value in values.items()}


def blank(name: str) -> alt.ExprRef:
    """A value that is given when the chart is drawn. None leaves the property out."""
    return alt.ExprRef(name)


@dataclass(frozen=True)
class Plane:
    """The kinds of a chart's two scales, which is all that its spec depends on."""

    x_kind: ScaleKind
    y_kind: ScaleKind

    @property
    def x(self) -> alt.X:
        return alt.X("x", **_side("x", self.x_kind))

    @property
    def y(self) -> alt.Y:
        return alt.Y("y", **_side("y", self.y_kind))

    def at(self, data: str) -> alt.Chart:
        """A layer that places the fields x and y of a named data set."""
        return named(data).encode(self.x, self.y)


def named(data: str) -> alt.Chart:
    return alt.Chart(alt.NamedData(data))


def _side(side: str, kind: ScaleKind) -> dict[str, Any]:
    # Vega-Lite allows only text as a title, so there the blank's bare name stands in.
    title = f"{side}_title"
    if kind == "labels":
        scale, axis = (
            alt.Scale(domain=blank(f"{side}_labels")),
            alt.Axis(labelLimit=150, labelFlush=False, labelAngle=blank(f"{side}_label_angle")),
        )
        return {"type": "nominal", "title": title, "sort": None, "scale": scale, "axis": axis}
    zero = blank(f"{side}_from_zero")
    scale = alt.Scale(
        type=kind,
        domain=blank(f"{side}_ends"),
        padding=blank(f"{side}_padding"),
        constant=blank(f"{side}_straight_below"),
        nice=zero,
        zero=alt.Undefined if kind == "log" else zero,
    )
    axis = alt.Axis(
        format=",.8~g",
        labelExpr=YEARS_UNMARKED,
        values=blank(f"{side}_ticks"),
        tickCount=blank(f"{side}_tick_count"),
        tickMinStep=blank(f"{side}_tick_step"),
    )
    return {"type": "quantitative", "title": title, "scale": scale, "axis": axis}


Layers = Callable[[Plane], list["alt.Chart"]]


@functools.lru_cache(maxsize=256)
def _built(layers: Layers, plane: Plane) -> tuple[tuple[str, str], ...]:
    """Each layer's data set and spec. As text, a spec cannot be changed by those who share it."""
    specs = (layer.to_dict(validate=False, context={"top_level": False}) for layer in layers(plane))
    return tuple((spec["data"]["name"], json.dumps(spec)) for spec in specs)


@dataclass(frozen=True)
class Figure:
    """A chart that is ready to show."""

    spec: Mapping[str, Any]
    data: Data

    @classmethod
    def of(
        cls, layers: Layers, x: Scale, y: Scale, data: Data, height: int, **blanks: object
    ) -> Figure:
        """Only the layers whose data is given are drawn."""
        blanks |= x.blanks("x") | y.blanks("y")
        absent = alt.Undefined

        def fill(node: dict[str, Any]) -> object:
            if node.get("expr") in blanks:
                value = blanks[node["expr"]]
                return absent if value is None else value
            if "title" in node:
                node["title"] = blanks[node["title"]] or None
            return {key: value for key, value in node.items() if value is not absent}

        built = _built(layers, Plane(x.kind, y.kind))
        drawn = [json.loads(text, object_hook=fill) for name, text in built if name in data]
        return cls({"layer": drawn, "height": height}, data)

    def show(self, alt_text: str) -> None:
        """Changing numbers belong in the sentence under a chart, not in its `alt_text`."""
        spec = {
            **self.spec,
            "datasets": {name: _arrow(columns) for name, columns in self.data.items()},
            "config": CONFIG,
            "padding": {"bottom": 2, "top": 4, "right": 4},
        }
        if "cells" in self.data:  # A canvas draws hundreds of them faster.
            spec["usermeta"] = {"embedOptions": {"renderer": "canvas"}}
        st.vega_lite_chart(spec=spec, width="stretch", alt=alt_text)


def _arrow(columns: Mapping[str, ArrayLike]) -> bytes:
    """Going by way of a DataFrame would take ten times as long."""
    arrays = np.broadcast_arrays(*map(np.atleast_1d, columns.values()))
    # Whole numbers travel as floats: JavaScript cannot mix 64-bit integers with others.
    typed = [a.astype(float) if a.dtype.kind in "iu" else a for a in arrays]
    table, sink = pa.table(dict(zip(columns, typed, strict=True))), pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue().to_pybytes()
