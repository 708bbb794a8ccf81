"""The cost: against the steps of a descent, and as a map."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from core import Problem
from core.teaching.pictures.contours import Columns
from core.teaching.pictures.landscape import Landscape

from .colours import DESCENT, EXACT, GREY
from .figure import Data, Figure, Plane, Scale
from .library import alt
from .marks import Mark, lines, lowest, told_apart
from .plain import Curves, line_chart, named_lines


def cost_scale(costs: np.ndarray, problem: Problem) -> tuple[Scale, list[Mark]]:
    """A scale for the costs, and a line at the problem's minimum, if it has one."""
    if problem.exact.status != "converged":
        return Scale.of_costs(costs), []
    # A perfect fit's cost is rounding, which would stretch a log scale without end.
    least = problem.exact.cost if problem.exact.cost > 1e-14 * costs.max() else 0.0
    minimum = Mark(y=least, label="exact minimum", colour=EXACT)
    return Scale.of_costs(np.append(costs, least)), [minimum]


def cost_chart(curve: Columns) -> Figure:
    """The cost y at each step x."""
    x, y = Scale.of_steps(curve["x"][-1]), Scale.of_costs(curve["y"])
    return line_chart({"gradient descent": curve}, x, y, DESCENT, 220)


def _contour_layers(plane: Plane) -> list[alt.Chart]:
    return [
        lines(plane, "contours").mark_line(color=GREY, strokeWidth=1, opacity=0.7, clip=True),
        plane.at("path").mark_line(color=DESCENT, strokeWidth=2, clip=True).encode(order="order:Q"),
        plane.at("path").mark_circle(color=DESCENT, size=22, opacity=1, clip=True),
        told_apart(plane.at("paths").mark_line(strokeWidth=1.8, clip=True)),
        lowest(plane),
    ]


def contour_chart(
    landscape: Landscape,
    names: Sequence[str],
    paths: Curves,
    colours: Sequence[str] = (),
    height: int = 410,
) -> Figure:
    """One path is drawn step by step. Several need `colours`."""
    x, y = (
        Scale(_parameter_title(landscape.problem, names, j), ends)
        for j, ends in zip(landscape.pair, landscape.window, strict=True)
    )
    data: Data = {
        "contours": landscape.contours,
        "lowest": {"x": landscape.lowest[0], "y": landscape.lowest[1]},
        "paths" if colours else "path": named_lines(paths),
    }
    return Figure.of(_contour_layers, x, y, data, height, names=list(paths), colours=list(colours))


def _parameter_title(problem: Problem, names: Sequence[str], j: int) -> str:
    scaled = "" if problem.scaling == "none" else ", scaled"
    return f"{names[j]}{scaled}: {problem.exact.names[j]}"
