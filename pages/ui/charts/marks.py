"""The layers that several charts share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from .colours import DASHED, DASHES, EXACT, GREY, INK
from .figure import Data, Plane, blank, named
from .library import alt


@dataclass(frozen=True)
class Mark:
    """A diamond at (x, y), or a line across the whole chart at only one of them."""

    x: float | None = None
    y: float | None = None
    label: str = ""
    colour: str = GREY

    @property
    def shape(self) -> str:
        return "level" if self.x is None else "upright" if self.y is None else "diamond"


def mark_data(marks: Iterable[Mark]) -> Data:
    data: dict[str, dict[str, list[Any]]] = {}
    for mark in marks:
        for field, value in vars(mark).items():
            if value is not None:
                data.setdefault(mark.shape, {}).setdefault(field, []).append(value)
    return data


def mark_layers(plane: Plane) -> list[alt.Chart]:
    colour = alt.ExprRef("datum.colour")
    level, upright = named("level").encode(plane.y), named("upright").encode(plane.x)
    diamond = plane.at("diamond")
    labels = [
        level.mark_text(color=INK, fontSize=12, align="left", baseline="top", x=4, dy=3),
        upright.mark_text(color=INK, fontSize=12, align="right", y=10, dx=-5),
        diamond.mark_text(color=INK, fontSize=12, fontWeight=600, dy=-16),
    ]
    return [
        level.mark_rule(color=colour, strokeDash=DASHED, clip=True),
        upright.mark_rule(color=colour, strokeDash=DASHED, clip=True),
        diamond.mark_point(color=colour, shape="diamond", filled=True, size=200, opacity=1),
        *(label.encode(text="label:N") for label in labels),
    ]


def rows(plane: Plane, data: str = "points") -> alt.Chart:
    """Rows of the table. Each one's `tip` names it."""
    return plane.at(data).encode(tooltip="tip:N")


def lines(plane: Plane, data: str) -> alt.Chart:
    """Separate `line`s, each drawn in its own `order`."""
    return plane.at(data).encode(detail="line:N", order="order:Q")


def cells(plane: Plane, colours: Sequence[str]) -> alt.Chart:
    """Rectangles, coloured by their `p` from 0 to 1."""
    stops = [i / (len(colours) - 1) for i in range(len(colours))]
    fill = alt.Fill("p:Q").scale(domain=stops, range=colours, interpolate="rgb").legend(None)
    return plane.at("cells").mark_rect(opacity=0.35, clip=True).encode(fill, x2="x2", y2="y2")


def lowest(plane: Plane) -> alt.Chart:
    return plane.at("lowest").mark_point(
        color=EXACT, shape="cross", filled=True, size=130, opacity=1, clip=True
    )


def told_apart(layer: alt.Chart) -> alt.Chart:
    """Lines in the blank `colours`, with a dash for each of the blank `names`, and a legend."""
    legend = alt.Legend(columns=2, symbolType="stroke", symbolSize=500, symbolStrokeWidth=2)
    return layer.encode(
        alt.Color("name:N", legend=legend).scale(domain=blank("names"), range=blank("colours")),
        alt.StrokeDash("name:N", legend=legend).scale(domain=blank("names"), range=DASHES),
        order="order:Q",
        tooltip="name:N",
    )
