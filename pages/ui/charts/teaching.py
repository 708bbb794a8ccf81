"""Charts that only a step of the path draws."""

from __future__ import annotations

from collections.abc import Sequence

from core.teaching.pictures.contours import Columns

from .colours import EXACT, GREY, OWN, WRONG
from .figure import Figure, Plane, Scale
from .library import alt
from .marks import Mark, mark_data, mark_layers, rows
from .plain import named_lines

# The axes have different units, so only on the screen can a miss be made into a square.
FAR_SIDE = "scale('x', datum.x) + abs(scale('y', datum.y) - scale('y', datum.y2))"


def _square_layers(plane: Plane) -> list[alt.Chart]:
    squares = plane.at("misses").mark_rect(
        x2=alt.ExprRef(FAR_SIDE),
        fill=WRONG,
        fillOpacity=0.12,
        stroke=WRONG,
        strokeWidth=0.6,
        clip=True,
    )
    return [
        squares.encode(y2="y2"),
        rows(plane).mark_circle(color=GREY, size=46, opacity=0.9, clip=True),
        plane.at("line").mark_line(color=OWN, strokeWidth=3, clip=True),
    ]


def squares_chart(
    points: Columns, line: Columns, misses: Columns | None, x: Scale, y: Scale, height: int
) -> Figure:
    """The learner's line among the rows, with a square on each of the `misses`."""
    data = {"points": points, "line": line} | ({"misses": misses} if misses else {})
    return Figure.of(_square_layers, x, y, data, height)


def _trough_layers(plane: Plane) -> list[alt.Chart]:
    return [
        plane.at("contours")
        .mark_line(color=GREY, strokeWidth=1, clip=True)
        .encode(detail="name:N"),
        plane.at("floor").mark_line(color=EXACT, strokeWidth=3, clip=True),
        *mark_layers(plane),
    ]


def trough_chart(
    floor: Columns, contours: Sequence[Columns], x: Scale, y: Scale, mark: Mark, height: int
) -> Figure:
    """A cost whose lowest points make a whole line."""
    others = named_lines({str(i): contour for i, contour in enumerate(contours)})
    data = {"floor": floor, "contours": others, **mark_data([mark])}
    return Figure.of(_trough_layers, x, y, data, height)
